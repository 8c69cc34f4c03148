//! What the stage tells the reader of a lesson to do next.

use offerlab_scenario::{CallSpec, Step};

use super::{Suggestion, View};
use crate::state::{Attempt, Panel};

impl View<'_> {
    #[inline(never)]
    pub(super) fn suggest_in_lesson(&self, attempt: &Attempt) -> Suggestion {
        let has_guessed = self.state.progress.guess(attempt.study.lesson).is_some();
        match (&attempt.assessment.dead_end, attempt.assessment.next.clone()) {
            _ if attempt.is_finished => Suggestion::Nothing,
            (Some(dead_end), _) => Suggestion::GoBack(dead_end.way_back),
            _ if !has_guessed => Suggestion::Nothing,
            // A form that the lesson has filled in wrongly is for the reader to change first.
            (_, Some(Step::Call { call: CallSpec::Accept { .. }, .. }))
                if self.state.panel == Panel::Builder =>
            {
                if self.state.draft_to_correct().is_some() && !self.draft.is_edited {
                    Suggestion::Nothing
                } else {
                    Suggestion::Send
                }
            }
            (_, next) => next.map_or(Suggestion::Nothing, Suggestion::Take),
        }
    }

    #[inline(never)]
    pub(super) fn lesson_advice(&self, attempt: &Attempt) -> Option<(&'static str, String)> {
        let lesson = attempt.study.lesson;
        Some(match attempt.assessment.current() {
            _ if self.state.progress.guess(lesson).is_none() => {
                ("Make your prediction", "in the lesson.".to_owned())
            }
            None => ("Every goal is met.", "Read on in the lesson, or keep playing.".to_owned()),
            Some(_) if attempt.is_finished => return None,
            Some(_) if attempt.assessment.dead_end.is_some() => {
                ("Off course.", "The lesson has the way back.".to_owned())
            }
            Some(goal) => (lesson.goals.get(goal)?.claim.text, String::new()),
        })
    }
}
