//! What the worker made of a paste. "It could be read" stays apart from "Mesos would take it".

use offerlab_explain::count;
use offerlab_wire::{
    ImportReport, OperationOutcome, OperationVerdict, PasteFault, Pasted, Place, Remark, Reply,
    Rows, UnderstoodRow,
};
use yew::prelude::*;

use super::judgement::Judgement;
use crate::ui::{Button, Icon, Shared, Span, marked};

const FIRST_ROWS: usize = 6;
const MORE_ROWS: usize = 50;

/// One line, for a screen reader.
pub(super) fn headline(reply: &Reply) -> String {
    match reply {
        Reply::Failure(why) => format!("The import has failed. {why}"),
        Reply::Reading(reading) => match &reading.pasted {
            Pasted::Unreadable(fault) => format!("This cannot be read. {}", place_and_cause(fault)),
            Pasted::Mesos { report, .. } => {
                format!("{}. {}.", read_as(report), Judgement::of(report).words)
            }
            Pasted::Scenario { title, is_link, .. } => {
                let what = if *is_link {
                    "A link to an Offerlab scenario"
                } else {
                    "An Offerlab scenario"
                };
                title.as_ref().map_or(what.to_owned(), |title| format!("{what}: {title}"))
            }
            Pasted::PageLink { .. } => "A link to a part of Offerlab".to_owned(),
        },
        Reply::Diagnosis(diagnosis, _) => format!("Read as logs. {}", diagnosis.runs.headline),
        Reply::Report(_) | Reply::Output(_) | Reply::Progress(_) => String::new(),
    }
}

fn place_and_cause(PasteFault { cause, place }: &PasteFault) -> String {
    place
        .as_ref()
        .map_or(cause.clone(), |it| format!("Line {}, column {}: {cause}", it.line, it.column))
}

fn read_as(report: &ImportReport) -> String {
    format!("Read as {}", report.forms.join(", "))
}

#[derive(PartialEq, Properties)]
pub(super) struct FindingsProps {
    pub(super) reply: Shared<Reply>,
    /// Whether the paste is in the text area, where a fault can be shown.
    pub(super) is_in_box: bool,
}

#[component]
pub(super) fn Findings(FindingsProps { reply, is_in_box }: &FindingsProps) -> Html {
    match &**reply {
        Reply::Reading(reading) => match &reading.pasted {
            Pasted::Unreadable(fault) => {
                card("fault", Some(false), "This cannot be read", unreadable(fault, *is_in_box))
            }
            Pasted::Mesos { report, .. } => {
                html! { <>{ answers(report) }{ what_was_read(report) }{ outcome(report) }</> }
            }
            _ => card("own", Some(true), &headline(reply), html! { <p>{ "Load opens it." }</p> }),
        },
        _ => {
            card("fault", Some(false), "Something went wrong", html! { <p>{ headline(reply) }</p> })
        }
    }
}

pub(super) fn card(part: &'static str, is_good: Option<bool>, title: &str, content: Html) -> Html {
    let icon = is_good.map_or(Icon::INFO, |is_good| if is_good { Icon::CHECK } else { Icon::WARN });
    html! {
        <div class={classes!("finding", (is_good == Some(false)).then_some("bad"))} data-part={part}>
            <div class="row">{ icon.html() }<h3>{ title }</h3></div>
            { content }
        </div>
    }
}

fn unreadable(fault: &PasteFault, is_in_box: bool) -> Html {
    let span = fault.place.as_ref().filter(|_| is_in_box).map(|it| Span {
        line: it.line,
        column: it.column,
        length: 1,
    });
    html! {
        <>
            <p>{ marked(&place_and_cause(fault)) }</p>
            // The caret follows an unseen copy of the text, so tabs and wide letters keep it in place.
            if let Some(Place { before, after, .. }) = &fault.place {
                <pre class="excerpt" aria-hidden="true">
                    { format!("{before}{after}\n") }<span class="caret"><span>{ before }</span>{ "^" }</span>
                </pre>
            }
            <p>
                <span class="muted">{ "The open scenario is untouched. " }</span>
                if let Some(span) = span {
                    <Button class="link" onclick={move |_| span.select_in("#paste")}>{ "Go there" }</Button>
                }
            </p>
        </>
    }
}

fn answers(report: &ImportReport) -> Option<Html> {
    let row = |it: &String| html! { <li>{ marked(it) }</li> };
    let lists = list("answers", "Causes and remedies", &report.answers, row)?;
    Some(card("answers", None, "Answers", lists))
}

fn what_was_read(report: &ImportReport) -> Html {
    let lists = html! {
        <>
            { list("understood", "Understood", &report.understood, understood) }
            { list("repairs", "Repaired", &report.repairs, remark) }
            { list("skips", "Skipped", &report.skips, remark) }
        </>
    };
    card("read", Some(true), &read_as(report), lists)
}

fn outcome(report: &ImportReport) -> Html {
    let (Judgement { is_taken, words }, at_odds) = (Judgement::of(report), report.totals.at_odds);
    let operations =
        if report.has_trouble_first { "Operations, trouble first" } else { "Operations" };
    let lists = html! {
        <>
            if at_odds > 0 {
                <p class="warn">{ format!("The log and the model disagree about {}.", count(at_odds, "operation")) }</p>
            }
            { list("objections", "Objections", &report.objections, remark) }
            { list("verdicts", operations, &report.verdicts, verdict) }
            { list("assumptions", "Invented, to make a run of it", &report.assumptions, |it| html! { <li>{ marked(it) }</li> }) }
        </>
    };
    card("judged", is_taken, &words, lists)
}

fn list<T>(
    name: &'static str,
    title: &'static str,
    all: &Rows<T>,
    row: fn(&T) -> Html,
) -> Option<Html> {
    let rows: Vec<_> = all.first.iter().map(row).collect();
    (!rows.is_empty()).then(|| html! { <List {name} {title} {rows} total={all.total} /> })
}

#[derive(PartialEq, Properties)]
struct ListProps {
    name: &'static str,
    title: &'static str,
    rows: Vec<Html>,
    /// The worker sends only the start of a very long list.
    total: usize,
}

/// The first rows of one of the report's lists, and a button for more.
#[component]
fn List(ListProps { name, title, rows, total }: &ListProps) -> Html {
    let most = use_state(|| FIRST_ROWS);
    let shown = rows.len().min(*most);
    let label = match (rows.len() - shown, total - shown) {
        (0, 0) => "That is all".to_owned(),
        (0, left) => format!("offerlab import --json lists the other {left}"),
        (some, left) if left <= MORE_ROWS => format!("Show {some} more"),
        (some, left) => format!("Show {} more of {left}", some.min(MORE_ROWS)),
    };
    html! {
        <div data-list={*name}>
            <h4>{ title }<span class="muted">{ format!(" {total}") }</span></h4>
            <ul>{ for rows[..shown].iter().cloned() }</ul>
            // The button stays once it has been used, and so keeps the focus.
            if rows.len() > FIRST_ROWS {
                <button type="button" class="link small" aria-disabled={(shown == rows.len()).then_some("true")}
                    onclick={move |_| most.set(shown + MORE_ROWS)}>{ label }</button>
            }
        </div>
    }
}

fn at_line(line: usize, content: Html) -> Html {
    html! { <li class="placed"><span class="place">{ format!("Line {line} ") }</span>{ content }</li> }
}

fn remark(Remark { line, text }: &Remark) -> Html {
    at_line(*line, html! { <p>{ marked(text) }</p> })
}

fn understood(UnderstoodRow { line, summary, kind, json }: &UnderstoodRow) -> Html {
    let details = html! {
        <details>
            <summary>{ marked(summary) }<span class="kind">{ format!(" {kind} as JSON") }</span></summary>
            <pre class="excerpt" tabindex="0">{ json }</pre>
        </details>
    };
    at_line(*line, details)
}

fn verdict(it: &OperationVerdict) -> Html {
    let (class, outcome) = match it.outcome {
        OperationOutcome::Applied => ("ver", "applied"),
        OperationOutcome::Refused => ("ver stale", "refused"),
        OperationOutcome::Failed => ("ver stale", "failed"),
        OperationOutcome::Unknown => ("ver", "unknown"),
    };
    let agreement = it.agrees.map(|agrees| match agrees {
        true => html! { <span class="muted">{ " The model agrees." }</span> },
        false => html! { <b class="warn">{ " The model disagrees." }</b> },
    });
    let field = |label: &'static str, words: &str, after: Option<Html>| {
        (!words.is_empty())
            .then(|| html! { <div><dt>{ label }</dt><dd>{ marked(words) }{ after }</dd></div> })
    };
    html! {
        <li>
            <div class="row">
                <code>{ &it.operation }</code>{ " " }<span {class}>{ outcome }{ it.repaired.then_some(" once repaired") }</span>
            </div>
            <dl>
                { field("Why", &it.why, None) }
                { field("Stays behind", &it.stays, None) }
                { field("Scheduler hears", &it.told, None) }
                { field("The log says", it.recorded.as_deref().unwrap_or_default(), agreement) }
            </dl>
        </li>
    }
}
