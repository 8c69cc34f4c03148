//! What each actor believes.

use offerlab_explain::state::{Badge, BadgeKind, Bar, Card, SegmentKind, cards, is_anyone_wrong};
use offerlab_model::Actor;
use yew::prelude::*;

use crate::state::{Msg, Overlay, Panel};
use crate::view::View;
use crate::view::icon::Icon;
use crate::view::markup::{
    Attributes, bold, div, explained, fragment, group, list, span, tag, text,
};

impl View<'_> {
    pub(in crate::view) fn key(&self) -> Html {
        let swatch =
            |class: &'static str, inner: Html| tag("span", "bar", &[tag("i", class, &[inner])]);
        let entries = [
            (swatch("", Html::default()), "Unreserved", ""),
            (swatch("seg reserved", Html::default()), "Reserved", ", confirmed"),
            (swatch("seg speculated", Html::default()), "Speculated", ""),
            (swatch("seg false", Icon::WARN.html()), "False", " belief"),
            (tag("i", "task", &[]), "Task", " staging"),
            (tag("i", "task running", &[]), "Running", ""),
        ];
        let unfold = (!self.layout.panel_open).then(|| {
            let class = if self.suggestion == crate::view::Suggestion::Send {
                "btn sm next wide-only"
            } else {
                "btn sm wide-only"
            };
            let (label, panel) = if self.state.attempt.is_some() {
                ("Open the lesson", Panel::Lesson)
            } else {
                ("Open the builder", Panel::Builder)
            };
            self.send.button(class, Icon::RIGHT.with(label), Msg::ShowPanel(panel))
        });
        let title = tag(
            "h2",
            "",
            &[text("What each actor believes"), span("narrow-only", " (reserved / total)")],
        );
        let entries = entries.map(|(swatch, label, more)| {
            tag("li", "", &[swatch, tag("span", "", &[explained(label), span("spare", more)])])
        });
        let legend = tag("ul", "", &entries).attr("aria-label", "Legend");
        div("key", &[list(unfold), title, self.agent_tabs(), legend])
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
                let wrong = is_anyone_wrong(run.history(), name).then(warning);
                self.send.tab(
                    fragment(&[list(wrong), text(name.as_str())]),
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
            fragment(&[span("", &card.actor.to_string()), list(marks.into_iter().flatten())]);
        let name = format!(
            "Open {}{}",
            card.title,
            card.status.as_ref().map_or(String::new(), |status| format!(": {status}"))
        );
        self.send.named_button("rail", &name, content, Some(Msg::Show(card.actor)))
    }

    fn card(&self, card: &Card, moved: bool) -> Html {
        let Card { actor, title, .. } = card;
        let faults = fragment(&[
            Icon::BOLT.small(),
            tag("span", "wide-only row", &[text("Faults"), Icon::DOWN.small()]),
        ]);
        let status = card.status.as_ref().map(|status| span("state bad", status));
        let armed = card
            .armed
            .iter()
            .map(|fault| tag("p", "armed", &[Icon::BOLT.small(), span("", fault)]));
        let opener = |class, name: String, content, overlay| {
            self.send.named_button(class, &name, content, Some(Msg::Open(overlay)))
        };
        let inspect = opener(
            "inspect",
            format!("{title}: what it stores"),
            text(title),
            Overlay::Details(*actor),
        );
        let faults = opener(
            if self.suggests_fault(*actor) { "btn next sm" } else { "btn quiet sm" },
            format!("Faults of {title}"),
            faults,
            Overlay::Faults(*actor),
        );
        let lead = status.unwrap_or_else(|| tag("span", "wide-only", &[explained(&card.lead)]));
        let parts = [
            tag("header", "", &[tag("h3", "", &[inspect]), faults]),
            div(
                "versions",
                &[lead, list(card.badges.iter().map(badge)), span("wide-only", &card.trail)],
            ),
            list(card.bars.iter().map(bar)),
            list(armed),
        ];
        tag("article", if moved { "card acted" } else { "card" }, &parts).attr("aria-label", title)
    }
}

fn warning() -> Html {
    tag("span", "warn", &[Icon::WARN.small()])
        .attr("role", "img")
        .attr("aria-label", "Someone is wrong about")
}

pub(super) fn badge(badge: &Badge) -> Html {
    let (class, title) = match badge.kind {
        BadgeKind::Current => ("ver", ""),
        BadgeKind::New => ("ver new", "Drawn in this step"),
        BadgeKind::Stale => ("ver stale", "Stale: no longer the current one"),
    };
    let icon = (badge.kind == BadgeKind::Stale).then(|| Icon::WARN.html());
    let owner = badge.owner.map(|owner| span("owner", &format!("{owner} ")));
    tag("span", class, &[list(icon), tag("span", "", &[list(owner), text(badge.name.as_str())])])
        .attr("title", title)
}

/// Where room is short, `60 of 100 GB` loses its total.
fn caption(words: &str) -> Html {
    let parts =
        words.split_once(" of ").and_then(|(amount, rest)| Some((amount, rest.split_once(' ')?)));
    match parts.filter(|(_, (total, _))| total.starts_with(|c: char| c.is_ascii_digit())) {
        Some((amount, (total, rest))) => {
            fragment(&[text(amount), span("spare", &format!(" of {total}")), text(" "), text(rest)])
        }
        None => text(words),
    }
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
        tag("i", class, &[list(icon)]).attr("style", &place(segment.at, segment.width))
    });
    let tasks = bar.tasks.iter().map(|task| {
        let class = if task.is_running { "task running" } else { "task" };
        tag("i", class, &[span("", &task.name)])
            .attr("style", &place(task.at, task.width))
            .attr("title", task.name.as_str())
    });
    let users: String = bar
        .tasks
        .iter()
        .map(|task| {
            format!(", task {} {}", task.name, if task.is_running { "running" } else { "staging" })
        })
        .collect();
    let amount =
        [tag("span", "wide-only", &[caption(&bar.caption)]), span("narrow-only", &bar.brief)];
    let amount = tag("span", if bar.is_wrong { "amount warn" } else { "amount" }, &amount)
        .attr("title", &bar.caption);
    let owner = tag("span", "wide-only", &[explained(if bar.is_owner { "· owner" } else { "" })]);
    let picture = tag("span", "bar", &[list(segments), list(tasks)])
        .attr("role", "img")
        .attr("aria-label", &format!("{}: {}{users}", bar.name, bar.caption));
    let class = if bar.is_tracked { "res" } else { "res untracked" };
    div(class, &[tag("p", "", &[bold(&bar.name), owner, amount]), picture])
}
