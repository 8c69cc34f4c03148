//! Tells a link from a scenario, wherever either may be given.

use super::{LinkError, decode};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recognised {
    /// It has a scenario's first line. The rest may still be wrong.
    Scenario,
    /// With the scenario that it holds.
    Link(Result<String, LinkError>),
    Other,
}

pub fn recognise(text: &str) -> Recognised {
    let text = text.trim_start_matches('\u{feff}').trim();
    if has_header(text) {
        return Recognised::Scenario;
    } else if !may_be_link(text) {
        return Recognised::Other;
    }
    let is_address = is_bare_word(text) && (text.starts_with('#') || text.contains("://"));
    match decode(text) {
        Err(LinkError::NoScenario) if !is_address => Recognised::Other,
        decoded => Recognised::Link(decoded),
    }
}

fn has_header(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    let mut words = first.unwrap_or_default().split_whitespace();
    words.next() == Some("offerlab") && words.next().is_some_and(|it| it.parse::<u32>().is_ok())
}

/// [`decode`] forgives so much that it would find a link in code, such as `s = Call()`.
fn may_be_link(text: &str) -> bool {
    let address = text.split_once('#').or(text.split_once("%23")).map_or(text, |(it, _)| it);
    let first_line = text.lines().next().unwrap_or_default();
    is_bare_word(address) || first_line.starts_with("v1=") || first_line.contains("#v1=")
}

/// JSON may have no spaces, but it has quotes.
fn is_bare_word(text: &str) -> bool {
    !text.contains(|c: char| c.is_whitespace() || c == '"')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::encode;

    const TEXT: &str = "offerlab 1\nagent a1 cpus:1\n";

    #[test]
    fn a_link_is_found_however_it_was_pasted() {
        let link = encode(TEXT);
        let (head, tail) = link.split_at(20);
        for pasted in [
            format!("\u{feff}{link}\n"),
            format!("https://example.org/{head}\n> {tail}"),
            format!("See \"https://example.org/{link}\""),
            format!("{}\n{tail}", &head[1..]),
            "#s=offerlab 1%0Aagent a1 cpus:1%0A".to_owned(),
        ] {
            assert_eq!(recognise(&pasted), Recognised::Link(Ok(TEXT.to_owned())), "{pasted}");
        }
        assert_eq!(recognise(head), Recognised::Link(Err(LinkError::Cut)));
        for empty in ["#learn", "https://example.org/"] {
            assert_eq!(recognise(empty), Recognised::Link(Err(LinkError::NoScenario)));
        }
    }

    #[test]
    fn a_scenario_may_mention_a_link() {
        assert_eq!(recognise(&format!("{}\n{TEXT}", encode(TEXT))), Recognised::Scenario);
    }

    #[test]
    fn code_and_files_are_neither() {
        for other in ["", "a.offerlab", "s = Call()", r#"{"u":"http://x/#s=1"}"#, "# A\nagent a1"] {
            assert_eq!(recognise(other), Recognised::Other, "{other}");
        }
    }
}
