//! What messages, states and owners are called.

use offerlab_model::{Actor, Message};
use offerlab_resources::Name;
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

/// The agent, or the provider if there is one.
pub(super) fn owner(agent: Name, provider: Option<Name>) -> Actor {
    provider.map_or(Actor::Agent(agent), Actor::Provider)
}
