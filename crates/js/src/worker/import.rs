//! The page's Import, which takes Offerlab's own texts as well as Mesos's.

mod report;

use offerlab_interop::import::{self, PASTE_BYTES};
use offerlab_resources::is_valid_role;
use offerlab_scenario::link::{self, LinkError, Recognised};
use offerlab_scenario::{Run, parse_release};
use offerlab_wire::{ImportRequest, PasteFault, Pasted, Place, Reading};

/// How many characters of the faulty line are shown on each side of the fault.
const EXCERPT: usize = 36;
/// How the page's fragments begin, other than those that hold only a scenario.
const ROUTES: [&str; 5] = ["scenario", "learn", "check", "guide", "compare"];

pub(super) fn read_text(request: &ImportRequest) -> Reading {
    let pasted = too_large(request.paste.len()).unwrap_or_else(|| read(&request.paste, request));
    Reading { pasted, file_text: None }
}

fn too_large(bytes: usize) -> Option<Pasted> {
    (bytes > PASTE_BYTES).then(|| {
        let [size, limit] = [bytes, PASTE_BYTES].map(|it| it.div_ceil(100_000) as f64 / 10.0);
        let cause =
            format!("This has {size} MB, and the limit is {limit} MB. Take the part that matters.");
        unreadable(cause, None)
    })
}

fn read(paste: &str, request: &ImportRequest) -> Pasted {
    let paste = paste.trim_start_matches('\u{feff}');
    match link::recognise(paste) {
        Recognised::Scenario => scenario(paste, false),
        Recognised::Link(_) if let Some(fragment) = page_fragment(paste) => {
            Pasted::PageLink { fragment }
        }
        Recognised::Link(Ok(text)) => scenario(&text, true),
        Recognised::Link(Err(LinkError::NoScenario)) | Recognised::Other => mesos(paste, request),
        Recognised::Link(Err(error)) => unreadable(error.to_string(), None),
    }
}

fn page_fragment(link: &str) -> Option<String> {
    let (_, fragment) = link.trim().split_once('#')?;
    let is_route = ROUTES.contains(&fragment.split('/').next()?);
    (is_route && !fragment.contains(char::is_whitespace)).then(|| format!("#{fragment}"))
}

fn scenario(text: &str, is_link: bool) -> Pasted {
    match Run::open(text).map_err(|errors| errors.into_iter().next()) {
        Ok(run) => {
            let title = run.title().map(str::to_owned);
            Pasted::Scenario { scenario: text.to_owned(), title, is_link }
        }
        Err(Some(error)) if is_link => {
            unreadable(format!("The scenario in this link has an error: {error}"), None)
        }
        Err(Some(error)) => {
            unreadable(error.sentences(), Some(place(text, error.line, error.column)))
        }
        Err(None) => unreadable("This scenario has an error.".to_owned(), None),
    }
}

pub(super) fn options(request: &ImportRequest) -> import::Options {
    let given = |word: &str| Some(word.trim().to_owned()).filter(|word| !word.is_empty());
    import::Options {
        release: parse_release(&request.release).ok(),
        role: given(&request.role),
        principal: given(&request.principal),
    }
}

pub(super) fn of_import(import: import::Import) -> Pasted {
    Pasted::Mesos { report: Box::new(report::of(&import)), scenario: import.scenario }
}

fn mesos(paste: &str, request: &ImportRequest) -> Pasted {
    let options = options(request);
    match import::import(paste, &options) {
        Ok(import) => of_import(import),
        // That has no place in the paste.
        Err(error) if options.role.as_deref().is_some_and(|role| !is_valid_role(role)) => {
            unreadable(error.message, None)
        }
        Err(error) => unreadable(error.message, Some(place(paste, error.line, error.column))),
    }
}

pub(super) fn unreadable(cause: String, place: Option<Place>) -> Pasted {
    Pasted::Unreadable(PasteFault { cause, place })
}

fn place(text: &str, line: usize, column: usize) -> Place {
    let faulty = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let at = column.saturating_sub(1);
    let start = at.saturating_sub(EXCERPT);
    let mut rest = faulty.chars().skip(start);
    let mut before = String::from(if start > 0 { "…" } else { "" });
    before.extend(rest.by_ref().take(at - start));
    let mut after: String = rest.by_ref().take(EXCERPT).collect();
    after.extend(rest.next().map(|_| '…'));
    Place { line, column, before, after }
}
