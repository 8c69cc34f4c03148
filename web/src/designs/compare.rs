//! The run on two releases or under two designs, side by side.

use offerlab_explain::compare::compare;
use offerlab_explain::design::{departures, neighbours};
use offerlab_explain::release;
use offerlab_model::{Design, Release};
use offerlab_scenario::link;
use yew::prelude::*;

use super::flip::{self, replayed};
use super::rivals::Rivals;
use super::sides::Sides;
use crate::run::{Action, Desk, comparing, use_dispatch};
use crate::ui::{Button, Dialog, Icon, Select, Shared, browser, use_copy};

#[derive(PartialEq, Properties)]
pub(crate) struct CompareProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) on_close: Callback<()>,
}

/// The run's design and its rival, or else what it was flipped from, or else the latest release.
/// The older release goes first, and within one release what shipped.
pub(crate) fn opening_pair(desk: &Desk) -> [Design; 2] {
    let own = desk.run.cluster().design;
    let latest = own.on(own.release.max(Release::LATEST));
    let others = [desk.run.rival(), flip::original(desk).cluster().design, latest];
    let mut pair = [others.into_iter().find(|other| *other != own).unwrap_or(own), own];
    pair.sort_by_key(|design| (design.release, !design.is_shipped()));
    pair
}

#[component]
pub(crate) fn Compare(CompareProps { desk, on_close }: &CompareProps) -> Html {
    let original = use_memo((), |()| flip::original(desk));
    let dispatch = use_dispatch();
    let designs = desk.compared.unwrap_or_default();
    let opening = *use_memo((), |()| designs);
    let url = use_memo(designs, |&pair| comparing(pair, &link::encode(&original.text())));
    let (copy, has_copied) = use_copy(AttrValue::from(browser::page_address() + &url));
    let first = use_memo(designs[0], |&design| replayed(&original, design));
    let second = use_memo(designs[1], |&design| replayed(&original, design));
    let comparison = use_memo(designs, |_| {
        compare([first.run.branch().moments(), second.run.branch().moments()])
    });

    let pick = |side: usize| {
        dispatch.calling(move |dispatch, design| {
            let mut pair = designs;
            pair[side] = design;
            dispatch.send(Action::Compare(Some(pair)));
            // The dialog may be scrolled to the button that was clicked, far below the verdict.
            browser::reveal(".compare .pair");
        })
    };
    let on_open = dispatch.calling({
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
        true => "Both sides are the same. Choose another release or design for one.".to_owned(),
        false => comparison.verdict(),
    };
    html! {
        <Dialog title="Compare two releases or designs" class="wide tall" focus=".pair > :last-child > :last-child select" {on_close}>
            <div class="compare">
                <div class="pair">
                    { picker(["First release", "First design"], designs[0], opening, pick(0)) }
                    { picker(["Second release", "Second design"], designs[1], opening, pick(1)) }
                </div>
                <div class="verdict row">
                    <p class="grow" role="status">{ verdict }</p>
                    <Button class="btn sm" onclick={copy}>
                        { if has_copied == Some(true) { Icon::CHECK.with("Copied") } else { Icon::LINK.with("Copy link") } }
                    </Button>
                </div>
                if !are_alike {
                    <Sides key={format!("{designs:?}")} sides={[Shared(first.clone()), Shared(second)]}
                        comparison={Shared(comparison)} {on_open} />
                }
                <Rivals key={format!("{:?}", designs[0])} first={Shared(first)} chosen={designs[1]} on_pick={pick(1)} />
            </div>
        </Dialog>
    }
}

/// Each option is a whole design, and the list stays the same whichever is chosen.
fn picker(
    [release_name, name]: [&'static str; 2],
    chosen: Design,
    opening: [Design; 2],
    on_pick: Callback<Design>,
) -> Html {
    let mut designs = vec![chosen.shipped()];
    let single = neighbours(chosen.shipped()).into_iter().map(|(_, design)| design);
    for design in single.chain(opening.map(|it| it.on(chosen.release))).chain([chosen]) {
        if !designs.contains(&design) {
            designs.push(design);
        }
    }
    let options: Vec<_> = designs.iter().copied().map(departures).collect();
    let selected = designs.iter().position(|&design| design == chosen);
    let releases: Vec<_> = Release::ALL.iter().copied().map(release::title).collect();
    html! {
        <div class="side">
            <div>
                <span class="muted small">{ release_name }</span>
                <Select name={release_name} options={releases} selected={Some(chosen.release as usize)}
                    on_pick={on_pick.reform(move |at: usize| chosen.on(Release::ALL[at]))} />
            </div>
            <div>
                <span class="muted small">{ name }</span>
                <Select {name} {options} {selected} on_pick={on_pick.reform(move |at: usize| designs[at])} />
            </div>
        </div>
    }
}
