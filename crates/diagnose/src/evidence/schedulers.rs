//! How schedulers leave and come back, in a master's lines.

use std::collections::BTreeSet;

use offerlab_resources::Name;

use super::{Cast, LoggedCall};
use crate::said::{self, Said};

#[derive(Default)]
pub(super) struct Schedulers {
    away: BTreeSet<Name>,
    /// Those that have yet to find a new master. The model's do so by themselves.
    searching: BTreeSet<Name>,
}

impl Schedulers {
    /// `next` is the line after it. A framework that has done nothing on the agent is passed over.
    pub(super) fn read(
        &mut self,
        said: Said,
        next: Option<(Said, &str)>,
        cast: &Cast,
    ) -> Option<LoggedCall> {
        match said {
            Said::Started => {
                self.searching = &cast.framework_names().collect() - &self.away;
                None
            }
            Said::FrameworkLeft(id) => {
                cast.known_framework(id).filter(|it| self.away.insert(*it)).map(LoggedCall::Leave)
            }
            Said::FrameworkRemoved(id) => cast.known_framework(id).map(LoggedCall::Remove),
            Said::Subscribing { name, .. } => {
                let framework = match next {
                    Some((Said::FrameworkAdded, message)) => {
                        cast.known_framework(said::framework_of(message)?)?
                    }
                    // The line has no id, and several frameworks may have one name.
                    _ => cast.frameworks_called(name).max_by_key(|it| self.away.contains(it))?,
                };
                self.away.remove(&framework);
                (!self.searching.remove(&framework)).then_some(LoggedCall::Subscribe(framework))
            }
            _ => None,
        }
    }
}
