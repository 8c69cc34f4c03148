//! What each actor believes.

use offerlab_explain::state::{Badge, BadgeKind, Bar, Card, SegmentKind, cards, is_anyone_wrong};
use offerlab_model::Actor;
use yew::prelude::*;

use crate::state::{Msg, Overlay, Panel};
use crate::view::View;
use crate::view::controls::{group, span};
use crate::view::icon::Icon;

impl View<'_> {
    pub(super) fn key(&self) -> Html {
        let swatch = |class: &'static str, inner: Html| html! { <span class="bar"><i {class}>{ inner }</i></span> };
        let entries = [
            (swatch("", Html::default()), "Unreserved", ""),
            (swatch("seg reserved", Html::default()), "Reserved", ", confirmed"),
            (swatch("seg speculated", Html::default()), "Speculated", ""),
            (swatch("seg false", Icon::WARN.html()), "False", " belief"),
            (html! { <i class="task" /> }, "Task", " staging"),
            (html! { <i class="task running" /> }, "Running", ""),
        ];
        let unfold = (!self.layout.panel_open).then(|| {
            let class = if self.suggestion == crate::view::Suggestion::Send {
                "btn sm next wide-only"
            } else {
                "btn sm wide-only"
            };
            self.send.button(
                class,
                Icon::RIGHT.with("Open the builder"),
                Msg::ShowPanel(Panel::Builder),
            )
        });
        html! {
            <div class="key">
                { for unfold }
                <h2>{ "What each actor believes" }{ span("narrow-only", " (reserved / total)") }</h2>
                { self.agent_tabs() }
                <ul aria-label="Legend">
                    for (swatch, label, more) in entries { <li>{ swatch }<span>{ label }{ span("spare", more) }</span></li> }
                </ul>
            </div>
        }
    }

    fn agent_tabs(&self) -> Html {
        let run = &self.state.run;
        let agents = run
            .cluster()
            .agents
            .iter()
            .map(|agent| agent.name)
            .filter(|_| run.cluster().agents.len() > 1);
        group(
            "agent-tabs",
            agents.map(|name| {
                let wrong = is_anyone_wrong(run.cluster(), run.history(), name).then(warning);
                self.send.tab(
                    html! { <>{ for wrong }{ name.as_str() }</> },
                    name == self.state.agent(),
                    Msg::Show(Actor::Agent(name)),
                )
            }),
        )
    }

    pub(super) fn cards(&self, moved: Actor) -> Html {
        let run = &self.state.run;
        let cards = cards(run.cluster(), run.history(), self.state.agent());
        let columns = cards.iter().zip(&self.layout.columns);
        group(
            "cards",
            columns.map(
                |(card, (_, open))| {
                    if *open { self.card(card, card.actor == moved) } else { self.rail(card) }
                },
            ),
        )
    }

    fn rail(&self, card: &Card) -> Html {
        let marks = [card.is_wrong.then(warning), card.status.as_ref().map(|_| Icon::BOLT.small())];
        let content =
            html! { <>{ span("", &card.actor.to_string()) }{ for marks.into_iter().flatten() }</> };
        let name = format!(
            "Open {}{}",
            card.title,
            card.status.as_ref().map_or(String::new(), |status| format!(": {status}"))
        );
        self.send.named_button("rail", &name, content, Some(Msg::Show(card.actor)))
    }

    fn card(&self, card: &Card, moved: bool) -> Html {
        let Card { actor, title, .. } = card;
        let faults = html! { <>{ Icon::BOLT.small() }<span class="wide-only row">{ "Faults" }{ Icon::DOWN.small() }</span></> };
        let status = card.status.as_ref().map(|status| span("state bad", status));
        let armed = card
            .armed
            .iter()
            .map(|fault| html! { <p class="armed">{ Icon::BOLT.small() }{ span("", fault) }</p> });
        html! {
            <article class={classes!("card", moved.then_some("acted"))} aria-label={title.clone()}>
                <header>
                    <h3>{ self.send.named_button("inspect", &format!("{title}: what it stores"), title.into(), Some(Msg::Open(Overlay::Details(*actor)))) }</h3>
                    { self.send.named_button("btn quiet sm", &format!("Faults of {title}"), faults, Some(Msg::Open(Overlay::Faults(*actor)))) }
                </header>
                <div class="versions">
                    { status.unwrap_or_else(|| span("wide-only", &card.lead)) }
                    { for card.badges.iter().map(badge) }
                    { span("wide-only", &card.trail) }
                </div>
                <div>{ for card.bars.iter().map(bar) }</div>
                { for armed }
            </article>
        }
    }
}

fn warning() -> Html {
    html! { <span class="warn" role="img" aria-label="Someone is wrong about">{ Icon::WARN.small() }</span> }
}

pub(super) fn badge(badge: &Badge) -> Html {
    let (class, title) = match badge.kind {
        BadgeKind::Current => ("ver", None),
        BadgeKind::New => ("ver new", Some("Drawn in this step")),
        BadgeKind::Stale => ("ver stale", Some("Stale: no longer the current one")),
    };
    let icon = (badge.kind == BadgeKind::Stale).then(|| Icon::WARN.html());
    let owner = badge.owner.map(|owner| span("owner", &format!("{owner} ")));
    html! { <span {class} {title}>{ for icon }<span>{ for owner }{ badge.name.as_str() }</span></span> }
}

fn bar(bar: &Bar) -> Html {
    // Tenths of a percent, since printing a float would cost more wasm than it is worth.
    let place =
        |at: f32, width: f32| format!("--at:{};--w:{}", (at * 10.0) as u32, (width * 10.0) as u32);
    let segments = bar.segments.iter().map(|segment| {
        let (class, icon) = match segment.kind {
            SegmentKind::Reserved => ("seg reserved", None),
            SegmentKind::Speculated => ("seg speculated", None),
            SegmentKind::False => ("seg false", Some(Icon::WARN.small())),
        };
        html! { <i {class} style={place(segment.at, segment.width)}>{ for icon }</i> }
    });
    let tasks = bar.tasks.iter().map(|task| {
        let class = if task.is_running { "task running" } else { "task" };
        html! { <i {class} style={place(task.at, task.width)} title={task.name.as_str()}>{ span("", &task.name) }</i> }
    });
    let users: String = bar
        .tasks
        .iter()
        .map(|task| {
            format!(", task {} {}", task.name, if task.is_running { "running" } else { "staging" })
        })
        .collect();
    html! {
        <div class={classes!("res", (!bar.is_tracked).then_some("untracked"))}>
            <p>
                <b>{ &bar.name }</b>{ span("wide-only", if bar.is_owner { "· owner" } else { "" }) }
                <span class={classes!("amount", bar.is_wrong.then_some("warn"))} title={bar.caption.clone()}>
                    { span("wide-only", &bar.caption) }{ span("narrow-only", &bar.brief) }
                </span>
            </p>
            <span class="bar" role="img" aria-label={format!("{}: {}{users}", bar.name, bar.caption)}>{ for segments }{ for tasks }</span>
        </div>
    }
}
