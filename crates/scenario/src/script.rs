//! A scenario's text, statement by statement, with the author's comments and spacing kept.

use offerlab_model::{Cluster, Design, Lanes, Release, Switch};
use offerlab_resources::Name;

use crate::plan::Plan;
use crate::{Condition, Discovery, MessageRef, Step};

/// The version in the first line of a scenario.
pub(crate) const FORMAT: u32 = 1;
/// The branch that the text starts in.
pub(crate) const TRUNK: &str = "A";

pub(crate) struct Script {
    pub(crate) cluster: Cluster,
    /// What its `design` lines say.
    pub(crate) settings: Vec<(Switch, usize)>,
    pub(crate) plan: Plan,
    /// The trunk, with the declarations, and then each `branch`.
    pub(crate) sections: Vec<(Name, Vec<Entry>)>,
    /// The comments and blank lines at the end.
    pub(crate) tail: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The comments and blank lines above it.
    pub(crate) lead: String,
    /// Its own lines, each with its line end.
    pub(crate) text: String,
    /// Where it was in the text that was opened, or 0 if it was added since.
    pub(crate) line: usize,
    pub(crate) statement: Statement,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    /// The first line, a part of the cluster, or the start of a branch.
    Declaration,
    /// Its settings are in the cluster.
    Design,
    /// A `mesos` line. Its release is in the cluster too.
    Release,
    /// How the rival differs from the design. `None` is the same release as it shipped.
    Rival(Option<Changes>),
    /// What it asks is in the plan.
    Check,
    /// The start of a branch that came from a search.
    Searched(Lanes),
    Title(String),
    Description(String),
    Step(Step),
    /// Delivers until nothing is left but links that are led by one of these.
    Settle(Vec<MessageRef>),
    Expect(Condition),
    /// Marks the moment that is `ahead` steps further on, which may be inside a `settle`.
    Marker {
        ahead: usize,
        marker: Marker,
    },
}

/// What turns one design into another.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    pub(crate) release: Option<Release>,
    pub(crate) settings: Vec<(Switch, usize)>,
}

impl Changes {
    pub(crate) fn between(from: Design, to: Design) -> Self {
        let differing = to.differences(from.on(to.release));
        Self {
            release: Some(to.release).filter(|release| *release != from.release),
            settings: differing.map(|switch| (switch, to.setting(switch))).collect(),
        }
    }

    pub(crate) fn applied_to(&self, design: Design) -> Design {
        design.on(self.release.unwrap_or(design.release)).with_all(&self.settings)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Marker {
    Note(String),
    Fork(Name),
    /// With a branch, if that is not the one that the marker stands in.
    Cursor(Option<Name>),
    /// Where a search starts.
    Search,
    Found(Discovery),
}

impl Statement {
    /// Whether it may stand above the declarations.
    pub(crate) fn is_head(&self) -> bool {
        matches!(
            self,
            Self::Declaration
                | Self::Design
                | Self::Release
                | Self::Rival(_)
                | Self::Check
                | Self::Title(_)
                | Self::Description(_)
        )
    }
}

impl Entry {
    pub(crate) fn new(statement: Statement) -> Self {
        let text = format!("{}\n", crate::print::statement(&statement));
        Self { lead: String::new(), text, line: 0, statement }
    }
}
