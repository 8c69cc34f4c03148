//! The sequence diagram above Now: which steps get a row, and which are folded away.

use std::collections::BTreeMap;
use std::rc::Rc;

use offerlab_explain::count;
use offerlab_explain::floods::{Stretch, stretches};
use offerlab_explain::story::{Row, row};
use offerlab_model::Cluster;
use offerlab_scenario::{Moment, Run};
use web_sys::Element;
use yew::prelude::*;

use super::layout::Layout;
use super::popup::Opener;
use super::row::StepRow;
use crate::ui::{Button, Icon, Shared};

/// A history shorter than this is shown whole.
const FOLD_FROM: usize = 25;
const SHORTEST_FOLD: usize = 3;
/// From this length on, only a page or two of rows is drawn, since a frame costs what it draws.
const PAGED_FROM: usize = 80;
const ROWS_PER_PAGE: usize = 12;
/// How many more each "earlier steps" shows.
const MORE_PAGES: usize = 4;

/// What the user has opened.
#[derive(Clone, Default)]
struct Unfolded {
    /// It says nothing about another scenario.
    of: Option<Rc<Cluster>>,
    pages: usize,
    /// The first steps of folded rows, and of floods of offers.
    folds: Vec<usize>,
    floods: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Fold {
    Earlier,
    Flood,
    Steps,
}

enum Line {
    Step(usize, Rc<Row>),
    Folded { first: usize, last: usize, label: String, fold: Fold },
}

/// The rows on show by step, each with the moment that it tells of. A step adds only one.
type Told = BTreeMap<usize, (Rc<Moment>, Rc<Row>)>;

fn lines(run: &Run, decisive: Option<usize>, unfolded: &Unfolded, told: &mut Told) -> Vec<Line> {
    let (history, last) = (run.history(), run.position());
    // The latest step and the decisive one always have rows of their own.
    let decisive = decisive.filter(|&step| (1..last).contains(&step));
    let before = decisive.unwrap_or(last);
    let mut all = stretches(history, 1..before, &unfolded.floods);
    all.extend(stretches(history, before.max(1)..before + 1, &[]));
    // What follows the decisive step only shows that nothing recovers, and would push it out of view.
    let aftermath = (before + 1..last).len();
    let hides_aftermath = aftermath > 1 && !unfolded.folds.contains(&(before + 1));
    if decisive.is_some() {
        all.extend(stretches(
            history,
            if hides_aftermath { last..last } else { before + 1..last },
            &unfolded.floods,
        ));
        all.extend(stretches(history, last..last + 1, &[]));
    }
    // Whole pages, so that a row keeps its place in a fold as the history grows.
    let pages = if all.len() < PAGED_FROM { 0 } else { all.len() / ROWS_PER_PAGE };
    let hidden = pages.saturating_sub(1 + unfolded.pages * MORE_PAGES) * ROWS_PER_PAGE;

    let mut earlier = std::mem::take(told);
    let mut tell = |step: usize| {
        let known = earlier.remove(&step).filter(|(moment, _)| Rc::ptr_eq(moment, &history[step]));
        let entry =
            known.unwrap_or_else(|| (history[step].clone(), Rc::new(row(&history[..=step]))));
        told.entry(step).or_insert(entry).1.clone()
    };
    let rows: Vec<_> = all[hidden..].iter().map(|stretch| (stretch, tell(stretch.first))).collect();
    let folds = |(it, row): &(&Stretch, Rc<Row>)| {
        all.len() >= FOLD_FROM
            && it.first < before
            && it.summary.is_none()
            && row.is_quiet
            && !row.is_fault
    };

    let mut lines = Vec::new();
    if let Some(&Stretch { last, .. }) = all[..hidden].last() {
        lines.push(Line::Folded {
            first: 1,
            last,
            label: count(last, "earlier step"),
            fold: Fold::Earlier,
        });
    }
    for group in rows.chunk_by(|a, b| folds(a) && folds(b)) {
        match *group {
            [(&Stretch { first, last, summary: Some(ref summary) }, _)] => {
                lines.push(Line::Folded { first, last, label: summary.clone(), fold: Fold::Flood });
            }
            [(&Stretch { first, .. }, _), .., (&Stretch { last, .. }, _)]
                if group.len() >= SHORTEST_FOLD && !unfolded.folds.contains(&first) =>
            {
                let label = format!("{} steps that change no belief", group.len());
                lines.push(Line::Folded { first, last, label, fold: Fold::Steps });
            }
            _ => lines.extend(group.iter().map(|(it, row)| Line::Step(it.first, row.clone()))),
        }
    }
    if hides_aftermath {
        let label = count(aftermath, "later step");
        let fold = Line::Folded { first: before + 1, last: last - 1, label, fold: Fold::Steps };
        lines.insert(lines.len().saturating_sub(1), fold);
    }
    lines
}

#[derive(PartialEq, Properties)]
pub(super) struct HistoryProps {
    pub(super) run: Shared<Run>,
    pub(super) layout: Rc<Layout>,
    /// In a counterexample, the step that settles its outcome.
    #[prop_or_default]
    pub(super) decisive: Option<usize>,
    pub(super) open: Opener,
}

#[component]
pub(super) fn History(HistoryProps { run, layout, decisive, open }: &HistoryProps) -> Html {
    let (state, told) = (use_state(Unfolded::default), use_mut_ref(Told::new));
    let of = Some(run.cluster().clone());
    let unfolded =
        if state.of == of { (*state).clone() } else { Unfolded { of, ..Unfolded::default() } };

    // Its column is reversed, so it stays at the latest step unless the user has scrolled it.
    let scrolled = use_mut_ref(|| None::<Element>);
    use_effect_with(run.clone(), {
        let scrolled = scrolled.clone();
        move |_| scrolled.take().into_iter().for_each(|it| it.set_scroll_top(0))
    });
    let onscroll =
        use_callback((), move |event: Event, ()| _ = scrolled.replace(event.target_dyn_into()));

    let lines = lines(run, *decisive, &unfolded, &mut told.borrow_mut());
    let items = lines.into_iter().map(|line| match line {
        Line::Step(step, row) => html! {
            <StepRow key={step} {step} {row} {layout} is_latest={step == run.position()}
                is_decisive={*decisive == Some(step)} {open} />
        },
        Line::Folded { first, last, label, fold } => {
            let (state, mut opened) = (state.setter(), unfolded.clone());
            match fold {
                Fold::Earlier => opened.pages += 1,
                Fold::Flood => (opened.pages, _) = (opened.pages + 1, opened.floods.push(first)),
                Fold::Steps => opened.folds.push(first),
            }
            html! {
                <li key={format!("fold {first}")} class="step folded">
                    <span class="no">{ format!("{first}–{last}") }</span>
                    <Button class="fold" onclick={move |_| state.set(opened.clone())}>
                        { Icon::RIGHT.small() }{ label }
                    </Button>
                </li>
            }
        }
    });
    let shows_decisive = decisive.is_some_and(|step| step <= run.position());
    html! {
        <div class={classes!("history", shows_decisive.then_some("decided"))} {onscroll}>
            <ol aria-label="Steps so far">{ for items }</ol>
        </div>
    }
}
