//! From a run to what a person reads: plain data for the page to draw and the CLI to print.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

pub mod amount;
mod checkpoint;
pub mod compare;
pub mod design;
pub mod floods;
pub mod offers;
pub mod release;
pub mod state;
pub mod story;
pub mod waits;

/// How a piece of text should look. Colour never stands alone: each has an icon too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    /// Something was refused, failed, or is believed falsely.
    Wrong,
    /// A fault that the user injected.
    Injected,
}

/// `1 step`, `3 steps`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// An actor as its card is headed: `Scheduler shop`, `Master`, `Agent a1`, `Provider p1`.
pub fn title(actor: offerlab_model::Actor) -> String {
    use offerlab_model::Actor::*;
    match actor {
        Scheduler(name) => format!("Scheduler {name}"),
        Master => "Master".to_owned(),
        Agent(name) => format!("Agent {name}"),
        Provider(name) => format!("Provider {name}"),
    }
}
