//! A paste, and what was made of it. Sentences set code between backticks.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportRequest {
    pub paste: String,
    /// Of the scheduler that made the paste. An empty one is left to the paste.
    pub role: String,
    pub principal: String,
    /// As a `mesos` line has it. An empty one is the latest.
    pub release: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub pasted: Pasted,
    /// The text of the files that were read, if they are a paste that is short enough to edit.
    pub file_text: Option<String>,
}

/// What a paste turned out to be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Pasted {
    /// Calls, offers, resources or a log, and the scenario that was made of them.
    Mesos {
        report: Box<ImportReport>,
        scenario: String,
    },
    /// A scenario that opens, or a link to one.
    Scenario {
        scenario: String,
        title: Option<String>,
        is_link: bool,
    },
    /// A link to a part of the page, such as a lesson. The fragment has its `#`.
    PageLink {
        fragment: String,
    },
    Unreadable(PasteFault),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PasteFault {
    pub cause: String,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Lines and columns count from 1, and columns count characters.
    pub line: usize,
    pub column: usize,
    /// Some of the line before the column, and from it on.
    pub before: String,
    pub after: String,
}

/// An import, cut down to what a page can show quickly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportReport {
    /// What was left out, and then why a task waits or a framework gets no offer.
    pub answers: Rows<String>,
    /// Such as `curl command` and `JSON`.
    pub forms: Vec<String>,
    pub understood: Rows<UnderstoodRow>,
    pub repairs: Rows<Remark>,
    pub skips: Rows<Remark>,
    /// Why Mesos would not take the paste as it stands, although it could be read.
    pub objections: Rows<Remark>,
    /// What was invented to make a cluster and a run.
    pub assumptions: Rows<String>,
    pub verdicts: Rows<OperationVerdict>,
    /// The verdicts were reordered, since trouble would have been out of sight.
    pub has_trouble_first: bool,
    pub totals: Totals,
}

/// The start of a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rows<T> {
    pub first: Vec<T>,
    /// The length of the whole list.
    pub total: usize,
}

/// How many of all the verdicts are of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub refused: usize,
    pub failed: usize,
    pub unknown: usize,
    /// The log and the model disagree.
    pub at_odds: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnderstoodRow {
    pub line: usize,
    pub summary: String,
    /// Which v1 message `json` is, such as `scheduler.Call` or `Offer`.
    pub kind: String,
    /// Indented, and cut if it is very long.
    pub json: String,
}

/// `offerlab import --json` prints it, so its fields are promised.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    /// Where it first applies.
    pub line: usize,
    pub text: String,
}

/// `offerlab import --json` prints it, so its fields are promised.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OperationVerdict {
    /// Such as `RESERVE r1` or `LAUNCH web`.
    pub operation: String,
    pub outcome: OperationOutcome,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OperationOutcome {
    Applied,
    /// By the master.
    Refused,
    /// The master took it, and the agent or the provider did not.
    Failed,
    /// The paste holds too little to predict it.
    Unknown,
}
