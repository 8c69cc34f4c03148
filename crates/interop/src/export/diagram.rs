//! What both forms of the sequence diagram show.

use offerlab_explain::story::{self, Row, Shape};
use offerlab_model::Actor;
use offerlab_scenario::Run;

pub(super) struct Diagram<'a> {
    pub(super) title: Option<&'a str>,
    /// The actors that take part, in the page's order. Never empty.
    pub(super) lanes: Vec<Actor>,
    /// One for each step.
    pub(super) rows: Vec<Row>,
}

impl<'a> Diagram<'a> {
    pub(super) fn of(run: &'a Run) -> Self {
        let history = run.history();
        let rows: Vec<_> = (1..history.len()).map(|step| story::row(&history[..=step])).collect();
        let mut lanes = run.cluster().actors();
        lanes.retain(|&actor| {
            let takes_part = |row: &Row| match row.shape {
                Shape::Arrow { link, .. } => link.touches(actor),
                _ => row.actor == actor,
            };
            rows.is_empty() || actor == Actor::Master || rows.iter().any(takes_part)
        });
        Self { title: run.title(), lanes, rows }
    }

    pub(super) fn lane(&self, actor: Actor) -> usize {
        self.lanes.iter().position(|&own| own == actor).unwrap_or_default()
    }
}

/// Neither form can hold a control character, a line end or a change of direction, and a name may have any.
pub(super) fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| match c {
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if super::escape::misleads(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    })
}
