//! A search's progress, its bounds and its verdicts.

use offerlab_explain::count;
use offerlab_scenario::Run;
use offerlab_wire::{FailedExpectation, Finding, Report, Verdict, Witness};
use yew::prelude::*;

use super::search::{Job, Search, Status};
use crate::run::{Action, Desk, Dispatch, Found, Lead, Mode, use_dispatch};
use crate::ui::{Button, Icon, Section, Shared, browser, notice, quoted};

const APART: &str = "These are about Mesos, so they do not count against your scheduler. They get \
                     only a short search. One that holds here may break with other calls or faults.";
const UNFIRED: &str = "Each has a mistake, or answers a fault that these bounds do not allow.";

#[derive(PartialEq, Properties)]
pub(crate) struct ResultsProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) search: Search,
}

#[component]
pub(crate) fn Results(ResultsProps { desk, search }: &ResultsProps) -> Html {
    let dispatch = use_dispatch();
    // A search's start and its end come into view, unless the user has gone on to change things.
    let (was_running, is_stale) = (use_mut_ref(|| false), search.is_stale);
    use_effect_with(search.is_running(), move |&is_running| {
        if (was_running.replace(is_running) || is_running) && !is_stale {
            browser::reveal(".outcome");
            browser::reveal(".outcome .violated");
        }
    });
    // It says why Start is disabled.
    use_effect_with(search.obstacle.is_some(), |&is_there| {
        if is_there {
            browser::reveal(".obstacle");
        }
    });
    let obstacle = search.obstacle.as_ref().map(|why| notice("No search can start.", why, None));
    let Some(job) = &search.job else {
        return html! { <div class="boxed obstacle">{ obstacle }</div> };
    };
    let (report, shown) = (&job.report, desk.lead().map(|lead| lead.witness.clone()));
    let stale = search.is_stale.then(|| match desk.mode {
        Mode::Check => {
            let text = job.request.text.clone();
            let onclick = dispatch.calling(move |dispatch, _| go_back_to(dispatch, &text));
            let back = html! { <Button class="link" {onclick}>{ "Go back to that" }</Button> };
            notice(
                "Out of date.",
                "These results are of the scenario as it was, or from another start. ",
                Some(back),
            )
        }
        _ => notice("Out of date.", "The rules have changed. Search again.", None),
    });
    html! {
        <div class={classes!("outcome", search.is_stale.then_some("stale"))}>
            <div class="boxed obstacle">{ obstacle }{ stale }</div>
            { progress(job) }
            { gaps(report) }
            { endings(&Rows { dispatch: &dispatch, job, shown: &shown }) }
            <Tallied {job} counts=true {shown} />
            { unfired_rules(report) }
        </div>
    }
}

/// What keeps the check as a whole from passing, whatever its properties say.
fn gaps(report: &Report) -> Html {
    let failures =
        report.failed_expectations.iter().map(|FailedExpectation { line, text, found }| {
            notice(
                "An expectation fails.",
                &format!("Line {line} says `{text}`, but {found}."),
                None,
            )
        });
    let causes = report.not_checked.iter().map(|cause| notice("Not checked.", cause, None));
    html! { <div class="boxed gaps">{ for failures.chain(causes) }</div> }
}

fn unfired_rules(report: &Report) -> Html {
    let rules = report.unfired_rules.iter().map(|rule| {
        html! { <li>{ format!("Line {}: ", rule.line) }<code>{ &rule.text }</code></li> }
    });
    html! {
        if !report.unfired_rules.is_empty() {
            <Section title="Rules that never fired">
                <p class="muted small about">{ UNFIRED }</p>
                <ul class="small unfired">{ for rules }</ul>
            </Section>
        }
    }
}

fn go_back_to(dispatch: &Dispatch, text: &str) {
    if let Ok(run) = Run::open(text) {
        dispatch.checkpoint();
        dispatch.send(Action::Open(Shared::new(run)));
        dispatch.offer_undo("This is the scenario that was searched.");
    }
}

fn progress(Job { report, status, request, from, .. }: &Job) -> Html {
    let headline = match status {
        Status::Running if report.bounds.is_empty() => "Starting",
        Status::Running => "Searching",
        Status::Done => "Search ended",
        Status::Stopped => "Stopped",
        Status::Failed(_) => "Failed",
    };
    let seed = request.random.map(|random| format!(", seed {}", random.seed));
    let tally = (*status != Status::Running)
        .then(|| format!(". {}", tally(report.findings.iter().filter(|it| it.counts))));
    html! {
        <section class="progress">
            <div class="head">
                <h3><span role="status">{ headline }<span class="unseen">{ tally }</span></span></h3>
                <span class="muted small push">{ states(report) }{ seed }</span>
            </div>
            if *status == Status::Running {
                // How many rounds there are is known only at the end.
                if let Some(round) = &report.round {
                    <progress aria-label="This round" max={round.runs.to_string()} value={round.done.to_string()} />
                    <p class="small round">{ format!("Trying the runs with {}.", round.bound) }</p>
                } else {
                    <progress aria-label="Searching" />
                }
            }
            <div class="boxed" role="alert">
                if let Status::Failed(why) = status {
                    { notice("The search failed.", why, None) }
                }
            </div>
            if !report.bounds.is_empty() {
                <p class="muted small bounds">{ format!("From step {}. Bounds: {}", from.1, report.bounds) }</p>
            }
        </section>
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct TalliedProps {
    pub(super) job: Shared<Job>,
    /// Whether it lists the findings that count, or else those about Mesos itself.
    pub(super) counts: bool,
    /// The run that is on the stage.
    pub(super) shown: Option<Witness>,
}

#[component]
pub(super) fn Tallied(TalliedProps { job, counts, shown }: &TalliedProps) -> Html {
    let rows = Rows { dispatch: &use_dispatch(), job, shown };
    let findings = job.report.findings.iter().filter(|it| it.counts == *counts);
    let row = |it: &Finding| {
        let (class, icon) = match it.verdict {
            // "No" to "can this happen?" is an answer, and no alarm.
            Verdict::Violated if it.is_question => ("", Icon::CLOSE),
            Verdict::Violated => ("violated", Icon::WARN),
            Verdict::Holds => ("holds", Icon::DONE),
            Verdict::Unfinished | Verdict::NotChecked => ("unfinished", Icon::DASHED),
        };
        let is_left = !it.has_started && job.status != Status::Running;
        let summary = if is_left { "Not finished: never started" } else { &it.summary };
        let opening = it
            .witness
            .as_ref()
            .map(|witness| (&*it.title, it.verdict == Verdict::Violated, witness));
        rows.row(class, icon, (&it.title, summary), opening)
    };
    html! {
        if findings.clone().next().is_some() {
            <Section title={if *counts { "Properties" } else { "Mesos itself" }}
                control={html! { <span class="muted small push tally">{ tally(findings.clone()) }</span> }}>
                if !counts {
                    <p class="muted small about">{ APART }</p>
                }
                <ul class="verdicts">{ for findings.map(row) }</ul>
            </Section>
        }
    }
}

fn endings(rows: &Rows) -> Option<Html> {
    let report = &rows.job.report;
    let about = match (report.endings.len(), report.has_all_endings?) {
        (0, true) => "No ACCEPT has been sent, so there are none.",
        (_, true) => "All of them within the bounds, as the scheduler sees them.",
        _ => "Not finished: there may be more.",
    };
    let items = report.endings.iter().enumerate().map(|(index, ending)| {
        let name = format!("Ending {}", index + 1);
        rows.row(
            "",
            Icon::TO,
            (&ending.lines.join("\n"), &name),
            ending.witness.as_ref().map(|it| (&*name, false, it)),
        )
    });
    Some(html! {
        <Section title="How the ACCEPT can end" control={html! { <span class="muted small push">{ count(report.endings.len(), "way") }</span> }}>
            <p class="muted small about">{ about }</p>
            <ul class="verdicts endings">{ for items }</ul>
        </Section>
    })
}

struct Rows<'a> {
    dispatch: &'a Dispatch,
    job: &'a Job,
    shown: &'a Option<Witness>,
}

impl Rows<'_> {
    /// `opening` is a run to open: its title, whether it is a violation, and the run.
    fn row(
        &self,
        class: &'static str,
        icon: Icon,
        (title, summary): (&str, &str),
        opening: Option<(&str, bool, &Witness)>,
    ) -> Html {
        let is_shown = opening.is_some_and(|(.., witness)| self.shown.as_ref() == Some(witness));
        let open = opening.map(|(name, is_violation, witness)| {
            let lead = Lead { title: name.to_owned(), is_violation, branch: 0, witness: witness.clone() };
            let from = self.job.from;
            let label = match is_violation {
                _ if is_shown => "Shown here",
                true => "Open counterexample",
                false => "Open the run",
            };
            html! {
                <Button class="link push" onclick={self.dispatch.calling(move |dispatch, _| open(dispatch, lead.clone(), from))}>
                    { label }{ is_shown.then(|| Icon::TO.small()) }<span class="unseen">{ format!(": {title}") }</span>
                </Button>
            }
        });
        html! {
            <li {class} aria-current={is_shown.then_some("true")}>
                { icon.html() }
                <p>{ title }</p>
                <div class="row small"><span class="summary">{ quoted(summary) }</span>{ open }</div>
            </li>
        }
    }
}

fn open(dispatch: &Dispatch, lead: Lead, from: (usize, usize)) {
    let (Ok(mut run), desk) = (Run::open(&lead.witness.text), dispatch.desk()) else { return };
    run.go_to(run.branch_index(), usize::MAX);
    if let Some(title) = desk.subject().title() {
        run.set_title(title);
    }
    let lead = Some(Lead { branch: run.branch_index(), ..lead });
    dispatch.checkpoint();
    dispatch.send(Action::ShowFound(
        Shared::new(run),
        Shared::new(Found { subject: desk.subject().clone(), from, lead }),
    ));
}

fn tally<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let mut counts = [0; 5];
    for finding in findings {
        counts[match finding.verdict {
            Verdict::Unfinished => 3,
            Verdict::NotChecked => 4,
            _ if finding.is_question => 2,
            Verdict::Holds => 1,
            Verdict::Violated => 0,
        }] += 1;
    }
    let words = [
        "violated",
        if counts[1] == 1 { "holds" } else { "hold" },
        "answered",
        "not finished",
        "not checked",
    ];
    let parts = counts.iter().zip(words).filter(|(count, _)| **count > 0);
    parts.map(|(count, word)| format!("{count} {word}")).collect::<Vec<_>>().join(", ")
}

pub(super) fn states(report: &Report) -> String {
    format!("{} {}", thousands(report.states), if report.states == 1 { "state" } else { "states" })
}

fn thousands(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}
