//! DRF's tie-break: how many offers each role has had, and each framework within it.

use std::collections::BTreeSet;

use offerlab_resources::Name;

use super::Books;
use super::drf::{Level, Node, parent, path};
use crate::SharedMap;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Allocations {
    counts: SharedMap<Node, u32>,
    /// Each role that is subscribed to or above one that is, by its parent and then its count.
    /// It follows from the counts and the frameworks, and spares a look at every role.
    line: SharedMap<(Option<Name>, u32, Name), ()>,
}

impl Allocations {
    pub(super) fn of(&self, node: Node) -> u32 {
        self.counts.get(&node).copied().unwrap_or(0)
    }

    /// The roles just below `parent`, each with its count, the lowest first.
    pub(super) fn below(&self, parent: Option<Name>) -> impl Iterator<Item = (u32, Name)> {
        let from_first = self.line.range((parent, 0, Name::new(""))..).map(|(&key, ())| key);
        from_first.take_while(move |key| key.0 == parent).map(|(_, count, role)| (count, role))
    }

    pub(super) fn count(&mut self, framework: Name, role: Name) {
        path(framework, role).for_each(|node| self.set(node, self.of(node).saturating_add(1)));
    }

    pub(super) fn uncount(&mut self, framework: Name, role: Name) {
        path(framework, role).for_each(|node| self.set(node, self.of(node).saturating_sub(1)));
    }

    /// Keeps only the order of the counts.
    pub(super) fn rank(&mut self) {
        let before = self.counts.clone();
        let counts: BTreeSet<u32> = before.values().copied().collect();
        for (&node, &count) in before.iter() {
            let rank = 1 + counts.range(..count).count() as u32;
            if rank != count {
                self.set(node, rank);
            }
        }
    }

    /// Puts roles in line that a framework has subscribed to.
    pub(super) fn enrol<'a>(&mut self, roles: impl IntoIterator<Item = &'a Name>) {
        for &role in roles {
            for role in std::iter::successors(Some(role), |&role| parent(role)) {
                let place = (parent(role), self.of((role, Level::Subtree)), role);
                if self.line.contains_key(&place) {
                    break;
                }
                self.line.insert(place, ());
            }
        }
    }

    fn set(&mut self, node: Node, count: u32) {
        let old = match count {
            0 => self.counts.remove(&node),
            _ => self.counts.insert(node, count),
        };
        if let (role, Level::Subtree) = node
            && let parent = parent(role)
            && self.line.remove(&(parent, old.unwrap_or(0), role)).is_some()
        {
            self.line.insert((parent, count, role), ());
        }
    }
}

impl Books {
    /// Forms the line afresh, once a framework has given up a role.
    pub(super) fn line_up(&mut self) {
        self.allocations.line.clear();
        self.allocations.enrol(self.frameworks.values().flat_map(|record| &record.info.roles));
    }

    /// `tryUntrackFrameworkUnderRole` and `DRFSorter::remove`. A framework leaves a role once it is
    /// neither subscribed to it nor holds anything under it, and a role leaves with its last
    /// framework. Their counts go with them.
    pub(super) fn forget_departed(&mut self, clients: impl IntoIterator<Item = (Name, Name)>) {
        let is_subscribed = |(framework, role): &(Name, Name)| {
            self.frameworks.get(framework).is_some_and(|record| record.info.roles.contains(role))
        };
        let leaving = clients.into_iter().filter(|client| !is_subscribed(client));
        let mut departed: BTreeSet<_> = leaving.flat_map(|(f, role)| path(f, role)).collect();
        if departed.is_empty() {
            return;
        }
        let frameworks = self.frameworks.iter();
        let subscribed = frameworks.flat_map(|(&f, it)| it.info.roles.iter().map(move |&r| (f, r)));
        let holders = self.agents.values().flat_map(|agent| agent.held.keys().copied());
        for (framework, role) in subscribed.chain(holders) {
            path(framework, role).for_each(|node| _ = departed.remove(&node));
        }
        departed.into_iter().for_each(|node| self.allocations.set(node, 0));
    }
}
