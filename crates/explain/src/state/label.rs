//! What a message is called on an arrow or a chip.

use offerlab_model::Message;
use offerlab_scenario::{Names, label};

/// `RUNNING` for `TASK_RUNNING`, and `FAILED` for `OPERATION_FAILED`.
pub(super) fn bare(state: &'static str) -> &'static str {
    state.split_once('_').map_or(state, |(_, rest)| rest)
}

/// Such as `RESERVE r1`, `r1 FAILED` or `web RUNNING`.
pub fn short_label(message: &Message, names: &Names) -> String {
    let mut words: Vec<_> = label(message, names).iter().map(|word| word.as_str()).collect();
    if let (Message::TaskUpdate(_) | Message::OperationUpdate(_), Some(state)) =
        (message, words.last_mut())
    {
        *state = bare(state);
    }
    words.join(" ")
}
