//! What a check has found so far, as plain data.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub endings: Vec<Ending>,
    /// Set if endings were asked for: whether the list is known to be complete.
    pub has_all_endings: Option<bool>,
    /// The assumptions that every verdict rests on, as sentences.
    pub bounds: String,
    /// Over all the searches so far.
    pub states: usize,
    /// Of the search that ran last.
    pub depth: usize,
    pub is_done: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// As it would follow `check`.
    pub name: String,
    pub title: String,
    /// If not, it is about Mesos itself and is listed apart.
    pub counts: bool,
    pub verdict: Verdict,
    /// Such as "Violated in 5 steps".
    pub summary: String,
    /// A counterexample, or for `possible` an example.
    pub witness: Option<Witness>,
}

/// The worst comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Holds,
    Unfinished,
    Violated,
}

impl Verdict {
    /// As the JavaScript API promises it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Unfinished => "unfinished",
            Self::Violated => "violated",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// The scenario that was checked, with the run as a new branch and the cursor at its end.
    pub text: String,
    /// The step of that branch at which it is first so. Later ones show that nothing recovers.
    pub step: usize,
    /// How many steps that is after the search's start.
    pub steps: usize,
    /// Whether no run with fewer actions of the model would do.
    pub is_shortest: bool,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// What the scheduler has seen of each operation and task.
    pub lines: Vec<String>,
    pub witness: Option<Witness>,
}

impl Report {
    /// Of everything that counts.
    pub fn verdict(&self) -> Verdict {
        let counted =
            self.findings.iter().filter(|finding| finding.counts).map(|finding| finding.verdict);
        let endings = (self.has_all_endings == Some(false)).then_some(Verdict::Unfinished);
        counted.chain(endings).max().unwrap_or(Verdict::Holds)
    }
}
