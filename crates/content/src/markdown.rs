//! Markdown to HTML, so that no parser ships with the page.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use crate::headings::anchor;
use crate::links::{Site, Target};
use crate::terms::{Term, pieces};

/// The `tabindex` lets a keyboard scroll what is too wide.
const SCROLLER: &str = "<div class=\"scroller\" tabindex=\"0\">";

pub(crate) struct Renderer<'a> {
    pub(crate) site: &'a Site<'a>,
    pub(crate) glossary: &'a [Term],
}

impl Renderer<'_> {
    /// Marks the first use of each term under each heading, and points links at the page's routes.
    /// Links are relative to the file `from`.
    pub(crate) fn html(&self, markdown: &str, from: &str) -> Result<String, String> {
        let source: Vec<_> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
        let (mut events, mut used_terms) = (Vec::new(), Vec::new());
        let (mut open_termless_tags, mut link_end) = (0, "");
        for (at, event) in source.iter().cloned().enumerate() {
            match &event {
                Event::Start(tag) if is_termless(tag.to_end()) => open_termless_tags += 1,
                Event::End(tag) if is_termless(*tag) => open_termless_tags -= 1,
                _ => {}
            }
            match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    used_terms.clear();
                    let (tag, anchor) = (heading_tag(level), anchor(&source[at..]));
                    events.push(raw(format!("<{tag} id=\"guide-{anchor}\" tabindex=\"-1\">")));
                }
                Event::End(TagEnd::Heading(level)) => {
                    events.push(raw(format!("</{}>", heading_tag(level))));
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    let start = link_start(self.site.target(&dest_url, from)?);
                    link_end = if start.is_some() { "</a>" } else { "" };
                    events.extend(start.map(raw));
                }
                Event::End(TagEnd::Link) => events.push(raw(link_end)),
                Event::Start(Tag::Table(_) | Tag::CodeBlock(_)) => {
                    events.extend([raw(SCROLLER), event]);
                }
                Event::End(TagEnd::Table | TagEnd::CodeBlock) => {
                    events.extend([event, raw("</div>")]);
                }
                Event::Text(text) if open_termless_tags == 0 => {
                    events.push(raw(self.mark_terms(&text, &mut used_terms)));
                }
                Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
                other => events.push(other),
            }
        }
        let mut output = String::new();
        html::push_html(&mut output, events.into_iter());
        Ok(output)
    }

    fn mark_terms(&self, text: &str, used: &mut Vec<usize>) -> String {
        let piece = |(words, term): (&str, Option<usize>)| match term {
            Some(index) => format!(
                "<span class=\"term\" tabindex=\"0\" data-term=\"{index}\">{}</span>",
                escape(words)
            ),
            None => escape(words),
        };
        pieces(text, self.glossary, used).into_iter().map(piece).collect()
    }
}

fn is_termless(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Heading(_) | TagEnd::Link | TagEnd::CodeBlock)
}

/// One level down, since the page has an `h1` of its own.
fn heading_tag(level: HeadingLevel) -> String {
    format!("h{}", level as u8 + 1)
}

fn link_start(target: Target) -> Option<String> {
    match target {
        Target::Route(route) => Some(format!("<a href=\"{}\">", escape(&route))),
        Target::External(url) => {
            Some(format!("<a href=\"{}\" target=\"_blank\" rel=\"noreferrer\">", escape(&url)))
        }
        Target::Unpublished => None,
    }
}

fn raw(html: impl Into<String>) -> Event<'static> {
    Event::InlineHtml(html.into().into())
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
