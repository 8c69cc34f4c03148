//! What an import found, as plain data. `offerlab import --json` prints it, so its fields are promised.

use std::fmt;

use serde::Serialize;
use serde_json::Value as Json;

/// What a paste does not say about the scheduler that made it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub role: Option<String>,
    pub principal: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Import {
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
    pub verdicts: Vec<Verdict>,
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Remark {
    /// Where it first applies.
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    /// Such as `RESERVE r1` or `LAUNCH web`.
    pub operation: String,
    pub outcome: Outcome,
    /// Mesos would not take the call as it was pasted, so the outcome is that of the repaired call.
    pub repaired: bool,
    /// A sentence or two. For a mismatch, it names the field.
    pub why: String,
    /// What stays behind on the agent.
    pub stays: String,
    /// What the model predicts that the scheduler hears.
    pub told: String,
    /// What the log says of it, if the paste is a log.
    pub recorded: Option<String>,
    /// Whether that agrees with the prediction.
    pub agrees: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Applied,
    /// By the master.
    Refused,
    /// The master took it, and the agent or the provider did not.
    Failed,
    /// The paste holds too little to predict it.
    Unknown,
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
