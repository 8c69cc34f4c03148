//! Links give back their scenario, or say exactly what is wrong with them.

use offerlab_scenario::link::{LinkError, decode, encode};
use offerlab_scenario::{Run, limits};
use proptest::prelude::*;

use crate::scenarios::{faults, files_under};

fn sample() -> String {
    std::fs::read_to_string(crate::repository("web/scenarios/provider-fails-reserve.offerlab"))
        .unwrap()
}

fn percent_encoded(text: &str) -> String {
    text.bytes().map(|byte| format!("%{byte:02X}")).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: crate::cases(128) as u32,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_round_trips(text in "(?s).{1,200}") {
        let url = format!("https://example.org/lab/?a=b{}", encode(&text));
        prop_assert_eq!(decode(&url), Ok(text.clone()));
        prop_assert_eq!(decode(&format!("#s={}", percent_encoded(&text))), Ok(text));
    }

    #[test]
    fn noise_is_never_taken_for_a_scenario(noise in "[-_%=> A-Za-z0-9é]{0,80}") {
        let link = format!("#v1={noise}");
        prop_assert!(matches!(decode(&link), Err(LinkError::Cut | LinkError::Damaged)));
    }
}

#[test]
fn a_link_cut_at_any_length_is_called_cut() {
    let link = encode(&sample());
    for length in 2..link.len() {
        assert_eq!(decode(&link[..length]), Err(LinkError::Cut), "at {length}");
    }
}

#[test]
fn a_changed_character_never_gives_another_scenario() {
    let (text, link) = (sample(), encode(&sample()));
    let mut damaged = 0;
    for at in 4..link.len() {
        let other = if &link[at..=at] == "A" { "g" } else { "A" };
        match decode(&format!("{}{other}{}", &link[..at], &link[at + 1..])) {
            Err(LinkError::Damaged) => damaged += 1,
            // A change can make the stream seem to go on, or fall on padding bits.
            Err(error) => assert_eq!(error, LinkError::Cut),
            Ok(decoded) => assert_eq!(decoded, text),
        }
    }
    assert!(damaged > link.len() * 9 / 10, "{damaged} of {}", link.len());
    assert_eq!(decode(&format!("{}…{}", &link[..99], &link[120..])), Err(LinkError::Damaged));
    assert_eq!(decode("#s=%FF"), Err(LinkError::Damaged));
}

#[test]
fn a_link_survives_mail_and_chat() {
    let (text, link) = (sample(), encode(&sample()));
    let lines: Vec<_> = link.as_bytes().chunks(72).map(String::from_utf8_lossy).collect();
    for mangled in [
        lines.join("\r\n"),
        lines.join("\n> "),
        lines.join("%20"),
        format!("  <https://example.org/{link}>\n"),
        format!("({link})."),
        format!("{link}=="),
        format!("https://example.org/%23v1%3D{}", percent_encoded(&link[4..])),
        link[1..].to_owned(),
        lines.join("=\r\n").replacen('=', "=3D", 1),
        lines.join("\u{200b}"),
        lines.join("%250A").replace('=', "%253D"),
        link.replace('_', "\\_").replace('-', "%5C-"),
        link.replace('#', "#check/0.1/"),
        link.replace('#', "#check%2F"),
        link.replace("#v", "#v\n"),
        format!("{link}?utm_source=x"),
    ] {
        assert_eq!(decode(&mangled).as_ref(), Ok(&text), "{mangled}");
    }
}

#[test]
fn other_links_are_told_apart() {
    assert_eq!(decode(&encode(&sample()).replace("#v1", "#v2")), Err(LinkError::Newer(2)));
    for link in ["", "#", "https://example.org/", "#learn", "#v0=abc", "#vx=abc"] {
        assert_eq!(decode(link), Err(LinkError::NoScenario), "{link}");
    }
}

#[test]
fn a_link_may_hold_up_to_the_limit() {
    let most = "a".repeat(limits::TEXT_BYTES);
    assert_eq!(decode(&encode(&most)).map(|text| text.len()), Ok(limits::TEXT_BYTES));
    assert_eq!(decode(&encode(&format!("{most}a"))), Err(LinkError::TooLarge));
    assert_eq!(decode(&format!("#s={most}a")), Err(LinkError::TooLarge));
}

#[test]
fn gallery_links_are_short() {
    for (path, text) in files_under("web/scenarios") {
        let url = format!("https://example.org/offerlab/{}", encode(&text));
        assert!(url.len() < 2000, "{}: {}", path.display(), url.len());
    }
}

/// What opening a link comes to, in the words of `tests/links/links.txt`.
fn outcome(link: &str) -> String {
    let text = match decode(link) {
        Ok(text) => text,
        Err(error) => return format!("{error:?}"),
    };
    assert_eq!(faults(&text), [""; 0], "{text}");
    let run = Run::open(&text).unwrap();
    let (branch, last) = (run.branch(), run.now().step.as_ref());
    let last = last.map_or("the start".to_owned(), ToString::to_string);
    format!("step {} of {} on {}, after {last}", run.position(), branch.len(), branch.name)
}

#[test]
fn links_that_were_once_made_still_open_the_same() {
    let text = std::fs::read_to_string(crate::repository("tests/links/links.txt")).unwrap();
    let entries: Vec<_> = text.split("\n\n").skip(1).collect();
    assert!(entries.len() >= 12, "entries are only ever added");
    for entry in entries {
        let [name, link, expected] = entry.lines().collect::<Vec<_>>()[..] else {
            panic!("{entry}")
        };
        assert_eq!(outcome(link), expected, "{name}");
    }
}

#[test]
fn a_stored_counterexample_counts_filters_as_its_search_did() {
    for (marker, freed) in [("searched", "a2"), ("searched 2", "a1")] {
        let text = format!(
            "offerlab 1\nagent a1 cpus:1\nagent a2 cpus:1\nframework f role r\nsettle\nfork B\n\
             branch B {marker}\nf decline o1 refuse 0s\nf decline o2 refuse 0s\nsettle\n\
             f decline o4 refuse 5s\nsettle\nf decline o3 refuse 5s\nsettle\n\
             master fire filter\nsettle\ncursor\n"
        );
        let run = Run::open(&text).unwrap();
        assert_eq!(run.problems().next(), None);
        let offers = run.now().world.schedulers().flat_map(|it| it.offers.values());
        assert_eq!(offers.map(|it| it.agent.name.to_string()).collect::<Vec<_>>(), [freed]);
    }
}
