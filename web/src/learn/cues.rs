//! What the rest of the page tells the reader of a lesson to do next.

use offerlab_scenario::{CallSpec, Step};

use super::Attempt;
use crate::run::{Suggestion, Tab};

impl Attempt {
    /// There is none while a challenge's rules are being repaired, which the search guides.
    pub(crate) fn suggestion(&self, tab: Tab, has_edited_form: bool) -> Option<Suggestion> {
        let read = if tab == Tab::Lesson { Suggestion::Nothing } else { Suggestion::ReadLesson };
        Some(match &self.assessment.next {
            _ if self.memory.is_finished || self.is_replaced => read,
            _ if self.is_repairing() => return None,
            _ if self.is_off_course() => Suggestion::GoBack,
            _ if self.guess().is_none() => read,
            _ if self.is_before_start => Suggestion::Step,
            Some(Step::Call { call: CallSpec::Accept { .. }, .. }) if tab == Tab::Builder => {
                // A form that the lesson has filled in wrongly is for the reader to change first.
                let is_flawed = self.draft_to_correct().is_some() && !has_edited_form;
                if is_flawed { Suggestion::Nothing } else { Suggestion::Send }
            }
            next => next.clone().map_or(Suggestion::Nothing, Suggestion::Take),
        })
    }

    /// For the Now line: what to do, and a few more words.
    pub(crate) fn advice(&self) -> Option<(&'static str, String)> {
        let (advice, detail) = match self.goal() {
            _ if self.is_replaced => {
                ("This is not the lesson's scenario.", "The lesson has the way back.")
            }
            _ if self.guess().is_none() => ("Make your prediction", "in the lesson."),
            None => ("Every goal is met.", "Read on in the lesson, or keep playing."),
            Some(_) if self.memory.is_finished => return None,
            Some(_) if self.is_before_start => ("Press Step.", "The lesson starts further on."),
            Some(_) if self.is_off_course() => ("Off course.", "The lesson has the way back."),
            Some(goal) => (goal.claim.text.as_str(), ""),
        };
        Some((advice, detail.to_owned()))
    }

    /// Whether the lesson has something new to say.
    pub(crate) fn calls_for_reading(&self) -> bool {
        self.memory.is_finished || self.is_replaced || self.guess().is_none()
    }
}
