//! Markdown to HTML, so that no parser ships with the page.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

use crate::terms::{Term, pieces};

/// Marks the first use of each term under each heading, and points links at the page's routes.
pub(crate) fn render(markdown: &str, glossary: &[Term]) -> String {
    let source: Vec<_> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    let (mut events, mut used) = (Vec::new(), Vec::new());
    // Terms are not marked inside headings, links and code.
    let (mut depth, mut link_end) = (0, "");
    for (at, event) in source.iter().cloned().enumerate() {
        let mut raw = |html: String| events.push(Event::InlineHtml(html.into()));
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                (depth, used) = (depth + 1, Vec::new());
                raw(format!(
                    "<h{} id=\"guide-{}\" tabindex=\"-1\">",
                    level as u8 + 1,
                    slug(&source[at..])
                ));
            }
            Event::End(TagEnd::Heading(level)) => {
                depth -= 1;
                raw(format!("</h{}>", level as u8 + 1));
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                let start = link_start(&dest_url);
                (depth, link_end) = (depth + 1, if start.is_empty() { "" } else { "</a>" });
                raw(start);
            }
            Event::End(TagEnd::Link) => {
                depth -= 1;
                raw(link_end.to_owned());
            }
            Event::Text(text) if depth == 0 => raw(mark(&text, glossary, &mut used)),
            Event::Html(text) | Event::InlineHtml(text) => raw(escape(&text)),
            other => {
                depth += i32::from(matches!(other, Event::Start(Tag::CodeBlock(_))));
                depth -= i32::from(matches!(other, Event::End(TagEnd::CodeBlock)));
                events.push(other);
            }
        }
    }
    let mut output = String::new();
    html::push_html(&mut output, events.into_iter());
    output
        .replace("<pre>", "<pre tabindex=\"0\">")
        .replace("<table>", "<div class=\"table\" tabindex=\"0\"><table>")
        .replace("</table>", "</table></div>")
}

fn mark(text: &str, glossary: &[Term], used: &mut Vec<usize>) -> String {
    let piece = |(words, term): (&str, Option<usize>)| match term {
        Some(index) => format!(
            "<span class=\"term\" tabindex=\"0\" data-term=\"{index}\">{}</span>",
            escape(words)
        ),
        None => escape(words),
    };
    pieces(text, glossary, used).into_iter().map(piece).collect()
}

/// Nothing for a file of the repository that the page cannot show.
fn link_start(destination: &str) -> String {
    let (path, anchor) = destination.split_once('#').unwrap_or((destination, ""));
    let scenario =
        path.split_once("scenarios/").and_then(|(_, name)| name.strip_suffix(".offerlab"));
    match scenario.filter(|_| !path.contains("tests/")) {
        _ if path.starts_with("http") => {
            format!("<a href=\"{}\" target=\"_blank\" rel=\"noreferrer\">", escape(destination))
        }
        Some(name) => format!("<a href=\"#scenario/{}\">", escape(name)),
        None if path.is_empty() || path.ends_with("guide.md") => {
            format!("<a href=\"#guide/{}\">", escape(anchor))
        }
        None => String::new(),
    }
}

/// The anchor that GitHub gives the heading with which `events` starts.
fn slug(events: &[Event]) -> String {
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

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
