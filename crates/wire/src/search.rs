//! A search, and what it has found so far. The JavaScript API promises the report's serialised
//! names that `index.d.ts` lists.

use serde::{Deserialize, Serialize};

/// Search from the scenario's cursor, as its `check` lines say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchRequest {
    pub text: String,
    /// Give up at about this much memory.
    pub megabytes: usize,
    pub random: Option<Random>,
}

/// Random runs in place of the search. Through JavaScript, both must stay below 2^53.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Random {
    pub runs: u64,
    pub seed: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The worst of everything that counts. A failed expectation counts as a violation.
    pub verdict: Verdict,
    pub findings: Vec<Finding>,
    /// Why the check as a whole tested less than it says, as sentences: nothing was asked, or an
    /// allowed kind of fault never fired. With any of these, the verdict is never `Holds`.
    pub not_checked: Vec<String>,
    pub failed_expectations: Vec<FailedExpectation>,
    /// Known only once a search has covered every state. They do not affect the verdict.
    pub unfired_rules: Vec<UnfiredRule>,
    pub endings: Vec<Ending>,
    /// Set if endings were asked for: whether the list is known to be complete.
    pub has_all_endings: Option<bool>,
    /// The assumptions that every verdict rests on, as sentences.
    pub bounds: String,
    /// Over all the searches so far.
    pub states: usize,
    /// Of the search that ran last, unless that has covered every state or is random.
    pub round: Option<Round>,
    pub is_done: bool,
}

/// A search goes in rounds, and each allows its runs a little more than the last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    /// Such as "1 fault and up to 3 reorderings".
    pub bound: String,
    /// How many of its runs have been followed, and how many it has.
    pub done: usize,
    pub runs: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// As it would follow `check`.
    pub name: String,
    pub title: String,
    /// If not, it is about Mesos itself and is listed apart.
    pub counts: bool,
    /// It asks whether something is `possible`. `Holds` then means yes, and `Violated` no.
    pub is_question: bool,
    /// If not, its search has met no state yet, and it is `Unfinished`.
    pub has_started: bool,
    pub verdict: Verdict,
    /// Such as "Violated in 5 steps", or "Not checked: " and the cause.
    pub summary: String,
    /// A counterexample, or for a question an example.
    #[serde(rename = "example")]
    pub witness: Option<Witness>,
}

/// The worst comes last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Holds,
    #[default]
    Unfinished,
    /// The search found nothing because it tested nothing.
    #[serde(rename = "not-checked")]
    NotChecked,
    Violated,
}

/// An `expect` line of the scenario that does not hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedExpectation {
    /// In the text that was checked, from 1.
    pub line: usize,
    pub text: String,
    /// What is the case instead.
    pub found: String,
}

/// A rule that fired neither in the search nor before its start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnfiredRule {
    pub framework: String,
    /// In the text that was checked, from 1.
    pub line: usize,
    /// The rule's first line, such as `in Up on deadline`.
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Witness {
    /// The scenario that was checked, with the run as a new branch and the cursor at its end.
    #[serde(rename = "scenario")]
    pub text: String,
    /// The step of that branch at which it is first so. Later ones show that nothing recovers.
    pub step: usize,
    /// How many steps that is after the search's start.
    pub steps: usize,
    /// Whether no run with fewer actions of the model would do.
    pub is_shortest: bool,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// What the scheduler has seen of each operation and task.
    pub lines: Vec<String>,
    #[serde(rename = "example")]
    pub witness: Option<Witness>,
}
