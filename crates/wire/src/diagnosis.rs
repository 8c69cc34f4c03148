//! Logs, and what was made of them. Sentences set code between backticks.
//!
//! `offerlab import --json` prints a [`Diagnosis`], so its fields are promised.

use serde::{Deserialize, Serialize};

use crate::{ImportRequest, OperationOutcome};

/// An import that may turn out to be of whole logs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiagnosisRequest {
    pub import: ImportRequest,
    /// One for each `Blob` that is posted with the request.
    pub files: Vec<String>,
    pub narrowing: Narrowing,
}

/// The part of the logs to look at. An empty field leaves nothing out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Narrowing {
    pub task: String,
    /// An id, its end such as `S12`, or a host name.
    pub agent: String,
    /// An id, its end such as `0002`, or a name.
    pub framework: String,
    pub since: String,
    pub until: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// What was read, and which release wrote it.
    pub read: Vec<String>,
    /// What the report does not cover.
    pub omissions: Vec<String>,
    /// All that went wrong, by cause, the commonest first.
    pub troubles: Vec<Trouble>,
    /// Which agent and which lines the rest is about.
    pub focus: String,
    /// What those lines say outright of each operation and task.
    pub records: Vec<Record>,
    pub runs: Runs,
    /// What was made up to get a cluster and a run.
    pub assumptions: Vec<String>,
    /// Empty if the logs hold too little for one.
    pub scenario: String,
}

/// A sentence, and the lines that it rests on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub text: String,
    /// Such as `line 12`, or with several files `master.log:12`.
    pub lines: Vec<String>,
}

impl std::fmt::Display for Claim {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.lines.is_empty() {
            true => f.write_str(&self.text),
            false => write!(f, "{} ({}).", self.text.trim_end_matches('.'), self.lines.join(", ")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trouble {
    pub cause: String,
    pub count: usize,
    /// The first few.
    pub examples: Vec<Example>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    pub claim: Claim,
    /// What to narrow the logs to, to look into it.
    pub narrowing: Narrowing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// Such as `RESERVE r1` or `LAUNCH web`.
    pub operation: String,
    pub outcome: OperationOutcome,
    pub claim: Claim,
}

/// The runs of the model with the fewest faults that agree with the lines.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runs {
    /// How the search ended.
    pub headline: String,
    /// The first line that no run explains. The rest then holds for the lines before it.
    pub unexplained: Option<Claim>,
    /// What happens in every one of them.
    pub shared: Vec<Claim>,
    /// The further faults of each. There are none if all have the same.
    pub alternatives: Vec<Vec<Claim>>,
    /// Which log would tell them apart.
    pub advice: Vec<String>,
}
