//! The frameworks that programs have made: their ids, their names and their streams.

use std::collections::VecDeque;

use offerlab_model::Cluster;
use offerlab_resources::Name;
use offerlab_scenario::check_actor_name;

/// How many may be on the master's books at once.
pub const MOST_FRAMEWORKS: usize = 64;
/// Mesos's `--max_completed_frameworks`: so many removed ones are still known as such.
pub(crate) const REMOVED_KEPT: usize = 50;
const NAME_CHARACTERS: usize = 24;

/// The response to one SUBSCRIBE.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stream(pub(crate) u64);

pub(crate) struct Framework {
    pub(crate) name: Name,
    pub(crate) id: String,
    /// The model has no users, but Mesos lets no framework change its own.
    pub(crate) user: String,
    pub(crate) stream: Option<Stream>,
    /// Those whose SUBSCRIBE has yet to be answered, the oldest first.
    pub(crate) waiting: VecDeque<Stream>,
}

impl Framework {
    /// The one whose id its calls must carry.
    pub(crate) fn latest_stream(&self) -> Option<Stream> {
        self.waiting.back().copied().or(self.stream)
    }
}

/// A name for the diagram that is close to what the framework calls itself.
pub(crate) fn name_for(stated: &str, cluster: &Cluster) -> Name {
    let words = stated.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("-");
    stem.truncate(NAME_CHARACTERS);
    let stem = if stem.is_empty() { "framework" } else { &stem };
    let mut names =
        std::iter::once(stem.to_owned()).chain((2..).map(|n: usize| format!("{stem}-{n}")));
    // Only the limit on actors is left out, which does not depend on the name.
    let is_free = |name: &String| {
        check_actor_name(name, &Cluster::default()).is_ok()
            && cluster.actors().iter().all(|actor| actor.to_string() != *name)
    };
    Name::new(&names.find(is_free).unwrap_or_default())
}
