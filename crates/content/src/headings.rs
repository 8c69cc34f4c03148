//! The anchors that GitHub gives to headings, so that one link works there and in the page.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

pub(crate) fn anchors(markdown: &str) -> Vec<String> {
    let events: Vec<_> = Parser::new(markdown).collect();
    let is_heading = |at: &usize| matches!(events[*at], Event::Start(Tag::Heading { .. }));
    (0..events.len()).filter(is_heading).map(|at| anchor(&events[at..])).collect()
}

/// The anchor of the heading with which `events` starts.
pub(crate) fn anchor(events: &[Event]) -> String {
    let inside = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words = inside.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.to_lowercase()),
        _ => None,
    });
    words
        .collect::<String>()
        .replace(' ', "-")
        .replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
}
