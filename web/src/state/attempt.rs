//! What the page remembers of a lesson. Every visit asks about it, so this part is not deferred.

use std::rc::Rc;

use offerlab_scenario::{Moment, Step};

use super::State;
use super::challenging::Challenge;
use crate::learn::{Assessment, Study};

pub(crate) struct Attempt {
    pub(crate) study: Study,
    pub(crate) assessment: Assessment,
    /// The moment that the assessment is of.
    pub(super) assessed: Option<Rc<Moment>>,
    /// The goals have been met at some point, so the answer is out.
    pub(crate) is_finished: bool,
    pub(crate) challenge: Option<Challenge>,
    pub(crate) hints_shown: usize,
    /// Play follows the way to the goals.
    pub(super) is_showing: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum LessonMsg {
    Guess(usize),
    Hint,
    ShowMe,
    GoBack,
    Restart,
}

impl State {
    /// The flawed ACCEPT that a lesson starts with, while the reader is at its start.
    pub(crate) fn draft_to_correct(&self) -> Option<&Step> {
        let study = &self.attempt.as_ref()?.study;
        study.draft.as_ref().filter(|_| self.run.position() == study.start.position())
    }

    /// Whether the reader has yet to guess or move, so that the stage must not give the answer away.
    pub(crate) fn awaits_guess(&self) -> bool {
        self.attempt.as_ref().is_some_and(|Attempt { study, .. }| {
            self.progress.guess(study.lesson).is_none()
                && self.run.position() == study.start.position()
        })
    }
}
