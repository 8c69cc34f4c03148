//! The run under two designs, side by side.

use offerlab_explain::compare::compare;
use offerlab_explain::design::{neighbours, title};
use offerlab_model::Design;
use offerlab_scenario::Run;
use yew::prelude::*;

use super::flip::{self, replayed};
use super::rivals::Rivals;
use super::sides::Sides;
use crate::run::{Desk, use_dispatch};
use crate::ui::{Dialog, Select, Shared, browser};

#[derive(PartialEq, Properties)]
pub(crate) struct CompareProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) on_close: Callback<()>,
}

/// The run's design and its rival, or else what it was flipped from. Shipped Mesos goes first.
fn opening_pair(run: &Run, original: &Run) -> [Design; 2] {
    let own = run.cluster().design;
    let other = if run.rival() == own { original.cluster().design } else { run.rival() };
    if own == Design::SHIPPED { [own, other] } else { [other, own] }
}

#[component]
pub(crate) fn Compare(CompareProps { desk, on_close }: &CompareProps) -> Html {
    let original = use_memo((), |()| flip::original(desk));
    let opening = opening_pair(&desk.run, &original);
    let designs = use_state(|| opening);
    let first = use_memo(designs[0], |&design| replayed(&original, design));
    let second = use_memo(designs[1], |&design| replayed(&original, design));
    let comparison = use_memo(*designs, |_| {
        compare([first.run.branch().moments(), second.run.branch().moments()])
    });

    let pick = |side: usize| {
        let designs = designs.clone();
        Callback::from(move |design| {
            let mut pair = *designs;
            pair[side] = design;
            designs.set(pair);
            // The dialog may be scrolled to the button that was clicked, far below the verdict.
            browser::reveal(".compare .pair");
        })
    };
    let on_open = use_dispatch().calling({
        let (sides, original, on_close) =
            ([first.clone(), second.clone()], original.clone(), on_close.clone());
        move |dispatch, (side, step): (usize, usize)| {
            let mut chosen = (*sides[side]).clone();
            chosen.run.go_to(chosen.run.branch_index(), step);
            on_close.emit(());
            flip::adopt(dispatch, chosen, &original);
        }
    });
    let are_alike = designs[0] == designs[1];
    let verdict = match are_alike {
        true => "Both sides have the same design. Choose another for one of them.".to_owned(),
        false => comparison.verdict(),
    };
    html! {
        <Dialog title="Compare two designs" class="wide tall" focus=".pair > :last-child select" {on_close}>
            <div class="compare">
                <div class="pair">
                    { picker("First design", designs[0], opening, pick(0)) }
                    { picker("Second design", designs[1], opening, pick(1)) }
                </div>
                <p class="verdict" role="status">{ verdict }</p>
                if !are_alike {
                    <Sides key={format!("{:?}", *designs)} sides={[Shared(first.clone()), Shared(second)]}
                        comparison={Shared(comparison)} {on_open} />
                }
                <Rivals key={format!("{:?}", designs[0])} first={Shared(first)} chosen={designs[1]} on_pick={pick(1)} />
            </div>
        </Dialog>
    }
}

/// Each option is a whole design, and the list stays the same whichever is chosen.
fn picker(
    name: &'static str,
    chosen: Design,
    opening: [Design; 2],
    on_pick: Callback<Design>,
) -> Html {
    let mut designs = vec![Design::SHIPPED];
    let single = neighbours(Design::SHIPPED).into_iter().map(|(_, design)| design);
    for design in single.chain(opening).chain([chosen]) {
        if !designs.contains(&design) {
            designs.push(design);
        }
    }
    let options: Vec<_> = designs.iter().copied().map(title).collect();
    let selected = designs.iter().position(|&design| design == chosen);
    html! {
        <div>
            <span class="muted small">{ name }</span>
            <Select {name} {options} {selected} on_pick={on_pick.reform(move |at: usize| designs[at])} />
        </div>
    }
}
