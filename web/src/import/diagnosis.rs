//! What the worker made of logs, and the fields that narrow them.

use offerlab_wire::{
    Claim, Diagnosis, Example, Narrowing, OperationOutcome, Record, Reply, Runs, Trouble,
};
use yew::prelude::*;

use super::reading::card;
use crate::ui::{Button, Shared, TextField, marked};

#[derive(PartialEq, Properties)]
pub(super) struct NarrowerProps {
    pub(super) narrowing: Narrowing,
    pub(super) on_narrow: Callback<Narrowing>,
}

#[component]
pub(super) fn Narrower(NarrowerProps { narrowing, on_narrow }: &NarrowerProps) -> Html {
    let field =
        |label: &'static str, placeholder: &'static str, of: fn(&mut Narrowing) -> &mut String| {
            let mut now = narrowing.clone();
            let value = of(&mut now).clone();
            let on_input = on_narrow.reform(move |text: String| {
                let mut next = now.clone();
                *of(&mut next) = text;
                next
            });
            html! { <TextField {label} {value} {placeholder} {on_input} /> }
        };
    html! {
        <div class="narrower">
            <p class="muted small">{ "Narrow the logs" }</p>
            { field("Task", "any", |it| &mut it.task) }
            { field("Agent", "any", |it| &mut it.agent) }
            { field("Since", "17:12", |it| &mut it.since) }
            { field("Until", "17:15", |it| &mut it.until) }
            { field("Framework", "any", |it| &mut it.framework) }
            <div>
                <Button class="btn sm" disabled={*narrowing == Narrowing::default()}
                    onclick={on_narrow.reform(|_| Narrowing::default())}>{ "Show all" }</Button>
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct DiagnosedProps {
    pub(super) reply: Shared<Reply>,
    pub(super) on_narrow: Callback<Narrowing>,
}

#[component]
pub(super) fn Diagnosed(DiagnosedProps { reply, on_narrow }: &DiagnosedProps) -> Html {
    let Reply::Diagnosis(diagnosis, _) = &**reply else { return Html::default() };
    let Diagnosis { read, omissions, troubles, focus, records, runs, assumptions, .. } =
        &**diagnosis;
    let summary = html! {
        <>
            if troubles.is_empty() {
                <p>{ "No line reports a refusal, a failure or a lost connection." }</p>
            }
            { for troubles.iter().map(|it| trouble(it, on_narrow)) }
        </>
    };
    let search = html! { <>{ explanations(runs) }{ list("Assumed", assumptions) }</> };
    html! {
        <>
            { card("logs", Some(true), "Read as logs", html! { <>{ list("Read", read) }{ list("Left out", omissions) }</> }) }
            { card("troubles", Some(troubles.is_empty()), "What went wrong", summary) }
            if !focus.is_empty() {
                { card("records", None, focus, html! { <ul>{ for records.iter().map(record) }</ul> }) }
                { card("runs", None, "What could have written this", search) }
            }
        </>
    }
}

fn list(title: &str, lines: &[impl ToString]) -> Html {
    html! {
        if !lines.is_empty() {
            <h4>{ title }</h4>
            <ul>{ for lines.iter().map(|line| html! { <li>{ marked(&line.to_string()) }</li> }) }</ul>
        }
    }
}

fn trouble(Trouble { cause, count, examples }: &Trouble, on_narrow: &Callback<Narrowing>) -> Html {
    let example = |Example { claim, narrowing }: &Example| {
        let to = narrowing.clone();
        html! {
            <li>
                { marked(&format!("{claim} ")) }
                if *narrowing != Narrowing::default() {
                    <Button class="link" onclick={on_narrow.reform(move |_| to.clone())}>{ "Look into it" }</Button>
                }
            </li>
        }
    };
    html! { <><h4>{ format!("{count} × {cause}") }</h4><ul>{ for examples.iter().map(example) }</ul></> }
}

fn record(Record { operation, outcome, claim }: &Record) -> Html {
    let outcome = match outcome {
        OperationOutcome::Applied => "applied",
        OperationOutcome::Refused => "refused",
        OperationOutcome::Failed => "failed",
        OperationOutcome::Unknown => "not known",
    };
    html! { <li><b>{ format!("{operation}: {outcome}. ") }</b>{ marked(&claim.to_string()) }</li> }
}

fn explanations(Runs { headline, unexplained, shared, alternatives, advice }: &Runs) -> Html {
    let alternative =
        |(at, claims): (usize, &Vec<Claim>)| list(&format!("Run{} has", at + 1), claims);
    html! {
        <>
            <p>{ marked(headline) }</p>
            if let Some(claim) = unexplained {
                <p class="warn">{ marked(&claim.to_string()) }</p>
            }
            { list(if alternatives.is_empty() { "In that run" } else { "In all of them" }, shared) }
            { for alternatives.iter().enumerate().map(alternative) }
            { list("What would tell them apart", advice) }
        </>
    }
}
