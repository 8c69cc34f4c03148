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

impl Found {
    /// As the run's own text tells it, which is all that a link holds.
    pub(super) fn in_text(run: &Run) -> Self {
        let from = run.search_start();
        let lead = run.discovery().map(|(step, discovery)| {
            let why = run
                .notes()
                .into_iter()
                .rfind(|(at, _)| *at == step)
                .map(|(_, note)| note.to_owned());
            let (steps, is_shortest) = (step.saturating_sub(from.1), discovery.is_shortest);
            Lead {
                title: discovery.title.clone(),
                is_violation: discovery.is_violation,
                branch: run.branch_index(),
                witness: Witness {
                    text: run.text(),
                    step,
                    steps,
                    is_shortest,
                    why: why.unwrap_or_default(),
                },
            }
        });
        let mut subject = run.clone();
        subject.go_to_search_start();
        Self { subject: Shared::new(subject), from, lead }
    }
}
