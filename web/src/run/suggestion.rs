//! The one filled button on the screen. The root chooses it, and each feature asks whether it is theirs.

use std::mem::discriminant;

use offerlab_scenario::{CallSpec, Step};

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) enum Suggestion {
    Send,
    /// The button that takes this step, or in a lesson the one that leads to it.
    Take(Step),
    /// The Step button, for a recorded step that has no button of its own on screen.
    Step,
    /// The way back from a dead end in a lesson.
    GoBack,
    /// The way from a form to what the lesson has to say.
    ReadLesson,
    /// Before a search that would have nothing of the user's to check.
    PickStrategy,
    Search,
    /// Of a run that a search has found.
    Replay,
    #[default]
    Nothing,
}

impl Suggestion {
    pub(crate) fn takes(&self, step: &Step) -> bool {
        matches!(self, Self::Take(own) if own == step)
    }

    /// Whether it is a call of this type, whatever its fields.
    pub(crate) fn is_call_like(&self, call: &CallSpec) -> bool {
        matches!(self, Self::Take(Step::Call { call: own, .. }) if discriminant(own) == discriminant(call))
    }
}
