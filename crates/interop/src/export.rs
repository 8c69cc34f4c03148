//! From a run, up to its cursor, to text for other tools.

mod accept;
mod diagram;
mod escape;
mod mermaid;
mod svg;

use std::fmt;

use offerlab_resources::Name;
use offerlab_scenario::Run;
pub use offerlab_wire::Format;

use crate::v1::events::Transcriber;
pub use escape::json as escape_json;

/// Where a curl command is aimed, unless [`Options::master`] says otherwise.
pub const DEFAULT_MASTER: &str = "http://localhost:5050";

/// A format ignores the options that are not for it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whose events, by default the first framework's. Without `accept`, also whose last ACCEPT.
    pub framework: Option<String>,
    /// Which of [`accepts`], from 1. The default is the last.
    pub accept: Option<usize>,
    /// The master's address, for curl.
    pub master: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExportError {
    NoFramework,
    NoSuchFramework { name: String, known: Vec<String> },
    NoAccept { framework: Option<String> },
    NoSuchAccept { number: usize, known: Vec<String> },
    BadMaster(String),
}

impl fmt::Display for ExportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoFramework => f.write_str("the scenario has no framework."),
            Self::NoSuchFramework { name, known } => {
                write!(f, "the scenario has no framework `{name}`. It has: {}.", known.join(", "))
            }
            Self::NoAccept { framework } => {
                let who = framework.as_deref().unwrap_or("any scheduler");
                write!(f, "no ACCEPT has been sent by {who} up to the cursor.")
            }
            Self::NoSuchAccept { number, known } => {
                write!(f, "there is no ACCEPT {number}. Up to the cursor, the run has:")?;
                known.iter().zip(1..).try_for_each(|(label, at)| write!(f, "\n  {at}. {label}"))
            }
            Self::BadMaster(address) => write!(
                f,
                "`{address}` is not a master's HTTP address. Write it like {DEFAULT_MASTER}."
            ),
        }
    }
}

impl std::error::Error for ExportError {}

/// The text ends in a line end, unless it is empty.
pub fn export(run: &Run, format: Format, options: &Options) -> Result<String, ExportError> {
    Ok(match format {
        Format::Accept => escape::json(&format!("{:#}\n", accept::chosen(run, options)?)),
        Format::Curl => accept::curl(&accept::chosen(run, options)?, options.master.as_deref())?,
        Format::Events => escape::json(&events(run, framework(run, options.framework.as_deref())?)),
        Format::Mermaid => mermaid::write(&diagram::Diagram::of(run)),
        Format::Svg => svg::write(&diagram::Diagram::of(run)),
        Format::Scenario => escape::scenario(&run.text()),
    })
}

/// A label for each ACCEPT up to the cursor, in order.
pub fn accepts(run: &Run) -> Vec<String> {
    accept::all(run).iter().map(accept::Sent::label).collect()
}

/// The frameworks, in the order in which they are declared.
pub fn frameworks(run: &Run) -> Vec<String> {
    run.cluster().frameworks.iter().map(|framework| framework.info.name.to_string()).collect()
}

/// The framework with this name, or without one the first.
pub fn framework(run: &Run, name: Option<&str>) -> Result<Name, ExportError> {
    let mut all = run.cluster().frameworks.iter().map(|framework| framework.info.name);
    match name.filter(|_| all.len() > 0) {
        None => all.next().ok_or(ExportError::NoFramework),
        Some(name) => all.find(|own| *own == name).ok_or_else(|| ExportError::NoSuchFramework {
            name: name.to_owned(),
            known: frameworks(run),
        }),
    }
}

fn events(run: &Run, framework: Name) -> String {
    let mut transcriber = Transcriber::default();
    let all = run.history().iter().flat_map(|moment| transcriber.read(moment));
    all.filter(|(to, _)| *to == framework).map(|(_, event)| format!("{event}\n")).collect()
}
