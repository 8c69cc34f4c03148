//! The free moves on which a scheduler may not count when it has to recover.

use offerlab_model::rules::Act;
use offerlab_model::{Action, Fault, Millis, SchedulerFault, Timer};
use offerlab_scenario::plan::Property;

use super::Search;
use crate::moves::PATIENCE;
use crate::space::Choice;
use crate::{Problem, Question};

/// A scheduler that has work and waits for a filter of this length to expire is starved.
const SLOW_FILTER: Millis = Millis::seconds(60);

impl Problem {
    /// Whether some rule sets a filter that is slow, and that the search lets expire.
    pub(super) fn has_slow_filters(&self) -> bool {
        let rules = self.programs.iter().flat_map(|(_, program)| &program.rules);
        rules.flat_map(|rule| &rule.actions).any(|act| {
            matches!(act, Act::Accept { refuse: Some(time), .. } | Act::Decline { refuse: Some(time) }
                if (SLOW_FILTER..PATIENCE).contains(time))
        })
    }

    /// Whether [`Search::is_vain_hope`] can be true of any move.
    pub(super) fn has_vain_hopes(&self, question: Question) -> bool {
        question == Question::Property(Property::NotStarved)
            || self.programs.iter().any(|(_, rules)| rules.goal.uninstalls)
    }
}

impl Search {
    /// An uninstall may never come, so it rescues nobody.
    pub(super) fn is_vain_hope(&self, question: Question, choice: Choice) -> bool {
        match self.space.action(choice) {
            Action::Fault(Fault::Scheduler(_, SchedulerFault::Uninstall)) => true,
            _ => {
                question == Question::Property(Property::NotStarved) && self.is_slow_filter(choice)
            }
        }
    }

    pub(super) fn is_slow_filter(&self, choice: Choice) -> bool {
        matches!(self.space.action(choice),
            Action::Fire { timer: Timer::FilterExpiry { after, .. }, .. } if after >= SLOW_FILTER)
    }
}
