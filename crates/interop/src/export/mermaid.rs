//! The sequence diagram as Mermaid text.

use offerlab_explain::story::{Row, Shape};
use offerlab_explain::{Tone, title};
use offerlab_model::Actor;

use super::diagram::{Diagram, visible};

/// Translucent, so that they suit a dark theme too.
const WRONG: &str = "rgba(220, 38, 38, 0.12)";
const INJECTED: &str = "rgba(217, 119, 6, 0.16)";

pub(super) fn write(diagram: &Diagram) -> String {
    let mut lines = Vec::from_iter(diagram.title.map(|text| format!("title {}", escaped(text))));
    for &actor in &diagram.lanes {
        lines.push(format!("participant {} as {}", alias(diagram, actor), escaped(&title(actor))));
    }
    for row in &diagram.rows {
        let shade = match row.tone {
            Tone::Plain => None,
            Tone::Wrong => Some(WRONG),
            Tone::Injected => Some(INJECTED),
        };
        let own = statements(diagram, row);
        match shade {
            Some(colour) => {
                lines.push(format!("rect {colour}"));
                lines.extend(own.iter().map(|line| format!("  {line}")));
                lines.push("end".to_owned());
            }
            None => lines.extend(own),
        }
    }
    format!("sequenceDiagram\n  {}\n", lines.join("\n  "))
}

fn statements(diagram: &Diagram, row: &Row) -> Vec<String> {
    let note =
        |actor, text: &str| format!("Note over {}: {}", alias(diagram, actor), escaped(text));
    let (first, head) = match &row.shape {
        Shape::Arrow { link, label, detail, lost, .. } => {
            let (from, to) = (alias(diagram, link.from), alias(diagram, link.to));
            let arrow = if *lost { "--x" } else { "->>" };
            let text = if detail.is_empty() { label } else { &format!("{label} ({detail})") };
            (format!("{from}{arrow}{to}: {}", escaped(text)), link.to)
        }
        Shape::Act { label } | Shape::Fault { label } => (note(row.actor, label), row.actor),
    };
    let effect = (!row.effect.is_empty()).then(|| note(head, &row.effect));
    [first].into_iter().chain(effect).collect()
}

/// Never the actor's own name, which could be a keyword such as `end`.
fn alias(diagram: &Diagram, actor: Actor) -> String {
    let kind = match actor {
        Actor::Master => return "M".to_owned(),
        Actor::Scheduler(_) => 'S',
        Actor::Agent(_) => 'A',
        Actor::Provider(_) => 'P',
    };
    format!("{kind}{}", diagram.lane(actor))
}

/// Everything that is not known to be plain becomes one of Mermaid's `#59;` entities.
fn escaped(text: &str) -> String {
    let (mut out, mut rest) = (String::new(), visible(text).peekable());
    while let Some(c) = rest.next() {
        let is_plain = match c {
            // `wrap:` is a directive, and `style…:#…;` loses its semicolon.
            ':' => rest.peek() == Some(&' ') && !out.to_ascii_lowercase().ends_with("wrap"),
            // Mermaid spells entities with these while it works.
            'ﬂ' | '¶' => false,
            _ => !c.is_ascii() || c.is_ascii_alphanumeric() || " ,.'-_()/+=?!".contains(c),
        };
        match is_plain {
            true => out.push(c),
            false => out.push_str(&format!("#{};", u32::from(c))),
        }
    }
    out
}
