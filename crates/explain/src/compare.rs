//! One run under two designs: how each ends, and where they part.

mod outcomes;
mod parting;

use offerlab_model::{Design, Release, Switch};
use offerlab_scenario::{History, Run};

pub use outcomes::ComparisonRow;

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub outcomes: Vec<ComparisonRow>,
    /// The first step of each side that the other does not match. A side that has ended has none.
    pub parting: Option<[Option<usize>; 2]>,
    /// For each side, a sentence on the messages of that step that the other lacks, or nothing.
    pub sent_only: [String; 2],
}

impl Comparison {
    pub fn ends_differently(&self) -> bool {
        self.outcomes.iter().any(ComparisonRow::differs)
    }

    /// One sentence on the whole.
    pub fn verdict(&self) -> String {
        let ending = if self.ends_differently() { "end differently" } else { "end alike" };
        match self.parting {
            Some([Some(left), Some(right)]) if left != right => {
                format!(
                    "They part at step {left} of the first and {right} of the second, and {ending}."
                )
            }
            Some([left, right]) => {
                format!("They part at step {}, and {ending}.", left.or(right).unwrap_or(0))
            }
            None if self.ends_differently() => {
                "They send the same messages, but end differently.".to_owned()
            }
            None => "They never part: every message and decision is the same.".to_owned(),
        }
    }
}

pub fn compare(sides: [&History; 2]) -> Comparison {
    let parting = parting::parting(sides);
    let moment = |side: usize| Some(&*sides[side][parting?[side]?]);
    let sent_only = [0, 1].map(|side| {
        moment(side).map(|own| parting::sent_only_here(own, moment(1 - side))).unwrap_or_default()
    });
    Comparison { outcomes: outcomes::outcomes(sides), parting, sent_only }
}

/// A design, one switch or one change of release away from another, under which a run goes differently.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rival {
    /// `None` stands for the release.
    pub switch: Option<Switch>,
    pub design: Design,
    pub ends_differently: bool,
}

/// Each other release, and then each other setting of every switch.
pub fn candidates(design: Design) -> Vec<(Option<Switch>, Design)> {
    let releases = Release::released().filter(|release| *release != design.release);
    let settings = crate::design::neighbours(design).into_iter().map(|(it, new)| (Some(it), new));
    releases.map(|release| (None, design.on(release))).chain(settings).collect()
}

/// Tries one of them on the branch that the cursor is in, which costs one replay.
pub fn rival(run: &Run, switch: Option<Switch>, design: Design) -> Option<Rival> {
    let other = run.under(design).run;
    let comparison = compare([run.branch().moments(), other.branch().moments()]);
    let ends_differently = comparison.ends_differently();
    let differs = ends_differently || comparison.parting.is_some();
    differs.then_some(Rival { switch, design, ends_differently })
}
