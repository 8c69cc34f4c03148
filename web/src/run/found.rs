//! A run that a search has found, while it is on show.

use offerlab_scenario::Run;
use offerlab_wire::Witness;
use serde::{Deserialize, Serialize};

use crate::ui::Shared;

pub(crate) struct Found {
    /// What it took the place of, and what a search still starts from.
    pub(crate) subject: Shared<Run>,
    /// The branch and step at which its search began.
    pub(crate) from: (usize, usize),
    /// A link does not hold this.
    pub(crate) lead: Option<Lead>,
}

/// What the search says of it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub(crate) title: String,
    pub(crate) is_violation: bool,
    /// The branch of the run that holds what was found.
    pub(crate) branch: usize,
    pub(crate) witness: Witness,
}
