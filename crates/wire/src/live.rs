//! What `offerlab serve` tells the page about its run.

use serde::{Deserialize, Serialize};

/// `GET`, with `?revision=N&steps=N` for what the page has. It waits for news.
pub const RUN_PATH: &str = "/offerlab/run";
/// `POST`, with steps or with [`Pace::command`].
pub const COMMAND_PATH: &str = "/offerlab/command";
/// The `name` of the `meta` element that the server adds to the page.
pub const META_NAME: &str = "offerlab-live";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pace {
    #[default]
    Running,
    /// It runs until a scheduler sends an ACCEPT with an operation, and then pauses.
    UntilAccept,
    Paused,
}

impl Pace {
    pub const ALL: [Self; 3] = [Self::Running, Self::UntilAccept, Self::Paused];

    pub fn command(self) -> &'static str {
        match self {
            Self::Running => "resume",
            Self::UntilAccept => "pause at accept",
            Self::Paused => "pause",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub pace: Pace,
    /// How many schedulers are subscribed.
    pub subscribed: usize,
    /// The run goes on, but its steps are no longer written down.
    pub is_full: bool,
    /// The latest calls that were refused, and the like, the oldest first.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Update {
    /// It never repeats, even in another process.
    pub revision: u64,
    /// The scenario's text before its steps.
    pub head: String,
    /// How many steps come before `steps`. It is 0 if the page's revision was of another process.
    pub from: usize,
    pub steps: Vec<String>,
    pub status: Status,
}
