//! A message's fields, and what an actor has stored.

use offerlab_explain::offers::{Outlook, outlook};
use offerlab_explain::state::{Field, chips, details, fields, short_label};
use offerlab_explain::title;
use offerlab_model::{Actor, Fact, Link, Message};
use offerlab_scenario::Names;
use yew::prelude::*;

use super::popup::{Inside, Popup};
use crate::run::Action;
use crate::ui::{Button, Icon, Section, marked};

pub(super) fn actor(inside: &Inside, actor: Actor) -> Html {
    let (details, open) = (details(inside.run.now(), actor), inside.open.clone());
    let outlooks = match actor {
        Actor::Scheduler(name) => outlook(inside.run.now(), name),
        _ => Vec::new(),
    };
    html! {
        <>
            <Button class="btn narrow-only" opens_dialog=true onclick={move |_| open.now(Popup::Faults(actor))}>
                { Icon::BOLT.with("Faults") }
            </Button>
            { for outlooks.iter().map(question) }
            <div class="halves">
                <Section title="Stored" aside="survives a crash">{ table(&details.stored) }</Section>
                <Section title="In memory" aside="a crash would lose it">{ table(&details.volatile) }</Section>
            </div>
        </>
    }
}

fn question(Outlook { question, answers }: &Outlook) -> Html {
    let answers = answers.iter().map(|it| html! {
        <p class="answer">{ marked(&it.cause) }{ " " }<span class="muted">{ marked(&it.remedy) }</span></p>
    });
    html! { <Section title={*question}>{ for answers }</Section> }
}

/// The dialog's title and its content.
pub(super) fn in_flight(inside: &Inside, link: Link, position: usize) -> Option<(String, Html)> {
    let now = inside.run.now();
    let chip =
        chips(now).into_iter().find(|chip| (chip.link, chip.position) == (link, position))?;
    let buttons = html! {
        <>
            <Button class="btn action" disabled={chip.behind.is_some()}
                onclick={inside.close_and(Action::Act(chip.deliver))}>{ "Deliver" }</Button>
            <Button onclick={inside.close_and(Action::Act(chip.drop))}>{ "Drop" }</Button>
            if let Some(step) = chip.delay {
                <Button onclick={inside.close_and(Action::Act(step))}>
                    { Icon::BOLT.with("Break the link, and let this arrive late") }
                </Button>
            }
        </>
    };
    Some(message(link, now.world.queue(link).get(position)?, &now.names, buttons))
}

pub(super) fn past(inside: &Inside, step: usize) -> Option<(String, Html)> {
    let go = html! {
        <Button class="btn action" onclick={inside.close_and(Action::GoTo(step))}>{ format!("Go to step {step}") }</Button>
    };
    inside.run.history().get(step)?.events().find_map(|(event, names)| match &event.fact {
        Fact::Received { link, message: sent } | Fact::Lost { link, message: sent } => {
            Some(message(*link, sent, names, go.clone()))
        }
        _ => None,
    })
}

fn message(link: Link, message: &Message, names: &Names, buttons: Html) -> (String, Html) {
    let route = format!(" from {} to {}", title(link.from), title(link.to));
    let content = html! {
        <>
            <p class="muted"><code>{ message.wire_name(link) }</code>{ route }</p>
            { table(&fields(link, message, names)) }
            <div class="calls">{ buttons }</div>
        </>
    };
    (short_label(message, names), content)
}

fn table(fields: &[Field]) -> Html {
    let row =
        |field: &Field| html! { <div><dt>{ &field.name }</dt><dd>{ &field.value }</dd></div> };
    match fields {
        [] => html! { <p class="muted">{ "Nothing." }</p> },
        _ => html! { <dl class="fields" tabindex="0">{ for fields.iter().map(row) }</dl> },
    }
}
