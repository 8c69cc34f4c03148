//! The page's Import and Export. Each answer is JSON text, whose types `worker.js` gives.

use offerlab_interop::export::{self, ExportError, Format};
use offerlab_interop::import::{self, Import, Outcome, Understood, Verdict};
use offerlab_resources::is_valid_role;
use offerlab_scenario::Run;
use offerlab_scenario::link::{self, LinkError};
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::*;

/// What the page shows of a list at first. No refusal may hide below that.
const ROWS_AT_A_GLANCE: usize = 6;
/// The page gets no more of any list, so that a long log stays quick.
const MOST_ROWS: usize = 500;
/// Nor more characters of one message's JSON.
const LONGEST_JSON: usize = 20_000;
/// How many characters of the faulty line are shown on each side of the fault.
const EXCERPT: usize = 36;
/// How the page's fragments begin, other than those that hold only a scenario.
const ROUTES: [&str; 4] = ["scenario", "learn", "check", "guide"];

#[wasm_bindgen]
pub struct Exchange;

#[wasm_bindgen]
impl Exchange {
    pub fn most_bytes() -> usize {
        import::PASTE_BYTES
    }

    pub fn decode(bytes: &[u8]) -> String {
        import::decode(bytes)
    }

    /// A `Reading`. An empty role or principal is left to the paste.
    pub fn read(paste: &str, role: &str, principal: &str) -> String {
        super::explain_panics();
        let given = |word: &str| Some(word.trim().to_owned()).filter(|word| !word.is_empty());
        let options = import::Options { role: given(role), principal: given(principal) };
        let own = paste.trim_start_matches('\u{feff}');
        let reading = own_scenario(own).or_else(|| own_link(own.trim())).unwrap_or_else(|| {
            match import::import(paste, &options) {
                Ok(import) => json!({ "report": report(&import), "scenario": import.scenario }),
                // That has no place in the paste.
                Err(error) if options.role.as_deref().is_some_and(|role| !is_valid_role(role)) => {
                    json!({ "fault": { "cause": error.message } })
                }
                Err(error) => fault(paste, error.line, error.column, &error.message),
            }
        });
        reading.to_string()
    }

    /// An `Output`, without its addresses.
    pub fn write(text: &str, format: &str, choice: Option<usize>) -> Result<String, String> {
        super::explain_panics();
        let run = super::open(text)?;
        let format = Format::ALL.iter().copied().find(|known| known.as_str() == format);
        let format = format.ok_or("there is no such format.")?;
        let mut options = export::Options::default();
        let (choices, chosen) = match format {
            Format::Accept | Format::Curl => {
                let accepts = export::accepts(&run);
                let chosen = choice.or(accepts.len().checked_sub(1));
                options.accept = chosen.map(|index| index + 1);
                (accepts, chosen)
            }
            Format::Events => {
                let (frameworks, chosen) = (export::frameworks(&run), choice.unwrap_or(0));
                options.framework = frameworks.get(chosen).cloned();
                (frameworks, Some(chosen))
            }
            _ => (Vec::new(), None),
        };
        let (key, words) = match export::export(&run, format, &options) {
            Ok(text) if text.is_empty() => {
                ("nothing", "No event has reached this scheduler yet.".into())
            }
            Ok(text) => ("text", text),
            Err(ExportError::NoAccept { .. }) => ("nothing", "No ACCEPT has been sent yet.".into()),
            Err(error) => ("nothing", format!("The reason: {error}")),
        };
        Ok(json!({ key: words, "choices": choices, "chosen": chosen }).to_string())
    }
}

fn own_scenario(text: &str) -> Option<Json> {
    let first = text.lines().map(str::trim).find(|it| !it.is_empty() && !it.starts_with('#'))?;
    let mut words = first.split_whitespace();
    let is_header = words.next()? == "offerlab" && words.next()?.parse::<u32>().is_ok();
    is_header.then(|| opened(text, "An Offerlab scenario"))
}

fn own_link(text: &str) -> Option<Json> {
    let (address, fragment) = text.split_once('#')?;
    if address.contains(char::is_whitespace) || !(address.is_empty() || address.contains('/')) {
        return None;
    }
    if ROUTES.contains(&fragment.split('/').next()?) && !fragment.contains(char::is_whitespace) {
        return Some(json!({ "own": "An Offerlab link", "fragment": format!("#{fragment}") }));
    }
    let cause = match link::decode(text) {
        Ok(scenario) => match super::open(&scenario) {
            Ok(_) => return Some(opened(&scenario, "An Offerlab link")),
            Err(error) => format!("The scenario in this link has an error: {error}"),
        },
        Err(LinkError::NoScenario) => return None,
        Err(error) => error.to_string(),
    };
    Some(json!({ "fault": { "cause": cause } }))
}

fn opened(text: &str, what: &str) -> Json {
    match Run::open(text).map_err(|errors| errors.into_iter().next()) {
        Ok(run) => {
            let title = run.title().map(|title| format!(": {title}")).unwrap_or_default();
            json!({ "own": format!("{what}{title}"), "scenario": text })
        }
        Err(Some(it)) => fault(text, it.line, it.column, &format!("{}. {}", it.message, it.help)),
        Err(None) => json!({ "fault": { "cause": "This scenario has an error." } }),
    }
}

fn fault(text: &str, line: usize, column: usize, cause: &str) -> Json {
    let faulty = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let at = column.saturating_sub(1);
    let start = at.saturating_sub(EXCERPT);
    let mut rest = faulty.chars().skip(start);
    let mut before = String::from(if start > 0 { "…" } else { "" });
    before.extend(rest.by_ref().take(at - start));
    let mut after: String = rest.by_ref().take(EXCERPT).collect();
    after.extend(rest.next().map(|_| '…'));
    json!({ "fault": { "line": line, "column": column, "cause": cause, "before": before, "after": after } })
}

fn report(import: &Import) -> Json {
    let verdicts = || import.verdicts.iter();
    let with_outcome = |outcome| verdicts().filter(|verdict| verdict.outcome == outcome).count();
    let mut listed: Vec<_> = verdicts().collect();
    let is_trouble = |it: &Verdict| {
        matches!(it.outcome, Outcome::Refused | Outcome::Failed) || it.agrees == Some(false)
    };
    let is_sorted = listed.iter().skip(ROWS_AT_A_GLANCE).any(|it| is_trouble(it));
    if is_sorted {
        listed.sort_by_key(|it| !is_trouble(it));
    }
    json!({
        "forms": import.forms,
        "understood": first(&import.understood).iter().map(understood).collect::<Json>(),
        "repairs": first(&import.repairs),
        "skips": first(&import.skips),
        "objections": first(&import.objections),
        "assumptions": first(&import.assumptions),
        "verdicts": first(&listed),
        "hasTroubleFirst": is_sorted,
        "totals": {
            "understood": import.understood.len(),
            "repairs": import.repairs.len(),
            "skips": import.skips.len(),
            "objections": import.objections.len(),
            "assumptions": import.assumptions.len(),
            "verdicts": import.verdicts.len(),
            "refused": with_outcome(Outcome::Refused),
            "failed": with_outcome(Outcome::Failed),
            "unknown": with_outcome(Outcome::Unknown),
            "atOdds": verdicts().filter(|verdict| verdict.agrees == Some(false)).count(),
        },
    })
}

fn first<T>(rows: &[T]) -> &[T] {
    &rows[..rows.len().min(MOST_ROWS)]
}

fn understood(it: &Understood) -> Json {
    let mut text = format!("{:#}", it.json);
    if let Some((end, _)) = text.char_indices().nth(LONGEST_JSON) {
        text.replace_range(end.., "\n… offerlab import --json prints the rest.");
    }
    json!({ "line": it.line, "summary": it.summary, "kind": it.kind, "json": text })
}
