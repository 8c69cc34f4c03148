//! How two replays of a run end, where they part, and their steps.

use offerlab_explain::compare::{Comparison, ComparisonRow};
use offerlab_explain::floods::stretches;
use offerlab_explain::story::{Shape, row, why};
use offerlab_explain::{Tone, count, design};
use offerlab_scenario::{History, Redesigned};
use yew::prelude::*;

use crate::ui::{Button, Icon, Section, Shared};

const STEPS_PER_PAGE: usize = 20;
/// Beyond so many rows, those that are alike are left out first.
const OUTCOMES_PER_PAGE: usize = 40;
const MOST_SKIPPED: usize = 5;

#[derive(PartialEq, Properties)]
pub(super) struct SidesProps {
    pub(super) sides: [Shared<Redesigned>; 2],
    pub(super) comparison: Shared<Comparison>,
    /// Gets a side, and the step at which to open it.
    pub(super) on_open: Callback<(usize, usize)>,
}

/// How much the user has asked to see.
#[derive(Clone, Copy, Default)]
struct Extent {
    shows_start: bool,
    extra_pages: usize,
}

#[component]
pub(super) fn Sides(props: &SidesProps) -> Html {
    let extent = use_state(Extent::default);
    let run = &props.sides[0].run;
    let scope = match run.branches().len() {
        1 => "at the end of the run".to_owned(),
        _ => format!("at the end of branch {}", run.branch().name),
    };
    html! {
        <>
            <Section title="Outcome" aside={scope}>{ props.outcomes(&extent) }</Section>
            if props.comparison.parting.is_some() {
                <Section title="Where they part"><div class="pair">{ props.parting(0) }{ props.parting(1) }</div></Section>
            }
            <Section title="Steps"><div class="pair">{ props.steps(0, &extent) }{ props.steps(1, &extent) }</div></Section>
        </>
    }
}

fn widen(extent: &UseStateHandle<Extent>, label: String, to: Extent) -> Html {
    let extent = extent.setter();
    html! { <Button class="link small" onclick={move |_| extent.set(to)}>{ label }</Button> }
}

fn show_more(extent: &UseStateHandle<Extent>, label: String) -> Html {
    widen(extent, label, Extent { extra_pages: extent.extra_pages + 1, ..**extent })
}

impl SidesProps {
    fn title(&self, side: usize) -> String {
        design::title(
            self.sides[side].run.cluster().design,
            self.sides[1 - side].run.cluster().design,
        )
    }

    fn history(&self, side: usize) -> &History {
        self.sides[side].run.branch().moments()
    }

    fn parting_step(&self, side: usize) -> Option<usize> {
        self.comparison.parting?[side]
    }

    fn outcomes(&self, extent: &UseStateHandle<Extent>) -> Html {
        let (all, most) = (&self.comparison.outcomes, OUTCOMES_PER_PAGE * (1 + extent.extra_pages));
        let shown: Vec<_> =
            all.iter().filter(|row| all.len() <= most || row.differs()).take(most).collect();
        let hidden = all.len() - shown.len();
        html! {
            <>
                <table class="outcomes">
                    <thead><tr>{ for ["What".to_owned(), self.title(0), self.title(1)].map(|it| html! { <th scope="col">{ it }</th> }) }</tr></thead>
                    <tbody>{ for shown.into_iter().map(outcome) }</tbody>
                </table>
                { (hidden > 0).then(|| show_more(extent, count(hidden, "more row"))) }
            </>
        }
    }

    fn parting(&self, side: usize) -> Html {
        let (history, step) = (self.history(side), self.parting_step(side));
        html! {
            <div class="parting">
                if let Some(step) = step {
                    <div class="line">{ step_line(&history[..=step]) }</div>
                    <p>{ why(&history[..=step]).text }</p>
                    <p class="muted small">{ &self.comparison.sent_only[side] }</p>
                } else {
                    <p>{ "Nothing more happens." }</p>
                }
                { self.open_button(side, step.unwrap_or(history.len() - 1)) }
            </div>
        }
    }

    fn open_button(&self, side: usize, step: usize) -> Html {
        html! {
            <Button class="btn sm action" name={format!("Open at step {step}: {}", self.title(side))}
                onclick={self.on_open.reform(move |_| (side, step))}>{ format!("Open at step {step}") }</Button>
        }
    }

    fn steps(&self, side: usize, extent: &UseStateHandle<Extent>) -> Html {
        let (history, parting) = (self.history(side), self.parting_step(side));
        let split = parting.unwrap_or(history.len()).max(1);
        let rest = (split + 1).min(history.len());
        let start = if extent.shows_start { 1 } else { split };
        let rows = [start..split, split..rest, rest..history.len()]
            .map(|steps| stretches(history, steps, &[]))
            .into_iter()
            .flatten()
            .collect::<Vec<_>>();
        let most = STEPS_PER_PAGE * (1 + usize::from(extent.shows_start) + extent.extra_pages);
        let lines = rows.iter().take(most).map(|stretch| {
            html! {
                <li class={classes!("line", (parting == Some(stretch.first)).then_some("parts"))}>
                    if let Some(summary) = &stretch.summary {
                        <span class="no">{ format!("{}–{}", stretch.first, stretch.last) }</span><b>{ summary }</b>
                    } else {
                        { step_line(&history[..=stretch.first]) }
                    }
                </li>
            }
        });
        html! {
            <div class="steps">
                <ol>
                    if start > 1 {
                        <li>{ widen(extent, format!("{} in common", count(split - 1, "step")), Extent { shows_start: true, ..**extent }) }</li>
                    }
                    { for lines }
                    if let Some(next) = rows.get(most) {
                        <li>{ show_more(extent, count(history.len() - next.first, "more step")) }</li>
                    }
                </ol>
                { skipped(&self.sides[side]) }
                { self.comparison.parting.is_none().then(|| self.open_button(side, history.len() - 1)) }
            </div>
        }
    }
}

fn skipped(Redesigned { run, skipped }: &Redesigned) -> Html {
    let all = &skipped[run.branch_index()];
    let shown = all.iter().take(MOST_SKIPPED).map(|(after, step)| {
        let text = step.to_string();
        html! { <p>{ format!("Skipped after step {after}, as not possible: ") }<code>{ text.lines().next() }</code></p> }
    });
    html! {
        <div class="skipped warn small">
            { for shown }
            if all.len() > MOST_SKIPPED {
                <p>{ format!("And {} more.", all.len() - MOST_SKIPPED) }</p>
            }
        </div>
    }
}

fn outcome(row: &ComparisonRow) -> Html {
    html! {
        <tr class={row.differs().then_some("differs")}>
            <th scope="row" title={row.detail.clone()}>
                { &row.label }
                if row.differs() {
                    <span class="differs-tag">{ "differs" }</span>
                }
            </th>
            <td>{ &row.values[0] }</td>
            <td>{ &row.values[1] }</td>
        </tr>
    }
}

/// The last step of `history`, in words.
fn step_line(history: &History) -> Html {
    let row = row(history);
    let (label, place) = match &row.shape {
        _ if history.len() == 1 => ("Start", String::new()),
        Shape::Arrow { link, label, lost, .. } => {
            (&**label, format!(" {} → {}{}", link.from, link.to, if *lost { ", lost" } else { "" }))
        }
        Shape::Act { label } | Shape::Fault { label } => (&**label, format!(" at {}", row.actor)),
    };
    let is_wrong = row.tone != Tone::Plain;
    html! {
        <>
            <span class="no">{ history.len() - 1 }</span>
            <span>
                <code>{ label }</code><span class="place muted">{ place }</span>
                if !row.effect.is_empty() {
                    <span class={classes!("did", is_wrong.then_some("warn"))}>{ is_wrong.then(|| Icon::WARN.small()) }{ &row.effect }</span>
                }
            </span>
        </>
    }
}
