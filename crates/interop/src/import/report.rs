//! What an import found, as plain data. `offerlab import --json` prints it, so its fields are promised.

use std::fmt;

use offerlab_model::Release;
use offerlab_wire::{OperationVerdict, Remark};
use serde::Serialize;
use serde_json::Value as Json;

/// What a paste does not say about the scheduler that made it. Where it does say, the paste wins.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The default is the latest.
    pub release: Option<Release>,
    pub role: Option<String>,
    pub principal: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Import {
    /// What was left out, and then why a task waits or a framework gets no offer, with the remedy.
    pub answers: Vec<String>,
    /// Such as `curl command` and `JSON`.
    pub forms: Vec<String>,
    /// In the order of the paste.
    pub understood: Vec<Understood>,
    pub repairs: Vec<Remark>,
    pub skips: Vec<Remark>,
    /// Why Mesos would not take the paste as it stands, although it could be read.
    pub objections: Vec<Remark>,
    /// What was invented to make a cluster and a run.
    pub assumptions: Vec<String>,
    /// One for each operation or task.
    pub verdicts: Vec<OperationVerdict>,
    pub scenario: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Understood {
    pub line: usize,
    /// One line for people.
    pub summary: String,
    /// Which v1 message `json` is, such as `scheduler.Call` or `Offer`.
    pub kind: &'static str,
    pub json: Json,
    /// The agent that a log gives for an ACCEPT, which has no field for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_id: Option<String>,
}

/// Why nothing could be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ImportError {
    /// Lines and columns count from 1, and columns count characters.
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for ImportError {}
