//! Dominant resource fairness: who is asked first (`DRFSorter`).

use std::collections::{BTreeMap, BTreeSet};

use offerlab_resources::{Name, Resources, Scalar, Value};

use super::Books;
use crate::{Map, SharedMap};

/// A place in the role tree.
pub(super) type Node = (Name, Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Level {
    Subtree,
    /// The role's own frameworks, which compete as one with its child roles.
    Own,
    Framework(Name),
}

/// A node's share, its count of allocations, and the node.
type Rank = (u64, u32, Node);

/// Pairs of framework and role, in the order in which a depth-first walk of the role tree would
/// meet them now. The first usually takes all there is, so they are not sorted ahead.
pub(super) struct Order {
    clients: Vec<(Name, Name)>,
    /// Of the nodes that hold something. The bits of a non-negative double sort as the number does.
    shares: Map<Node, u64>,
    allocations: SharedMap<Node, u32>,
}

impl Order {
    pub(super) fn new(
        books: &Books,
        weights: &Map<Name, Scalar>,
        clients: Vec<(Name, Name)>,
    ) -> Self {
        let shares = if clients.len() > 1 { shares(books, weights) } else { Map::new() };
        Self { clients, shares, allocations: books.allocations.clone() }
    }

    /// Who would be first under some naming: one client for each such framework.
    pub(super) fn leaders(&self) -> Vec<(Name, Name)> {
        let (mut leaders, mut subtrees) = (Vec::new(), vec![(self.clients.clone(), 0)]);
        while let Some((clients, depth)) = subtrees.pop() {
            if let [client] = clients[..] {
                if leaders.iter().all(|(framework, _)| *framework != client.0) {
                    leaders.push(client);
                }
                continue;
            }
            let ranks = clients.iter().filter_map(|&one| Some((self.rank(one, depth)?, one)));
            let lowest = ranks.clone().map(|((share, count, _), _)| (share, count)).min();
            let mut tied = BTreeMap::<Node, Vec<_>>::new();
            for ((.., node), client) in ranks.filter(|(rank, _)| Some((rank.0, rank.1)) == lowest) {
                tied.entry(node).or_default().push(client);
            }
            subtrees.extend(tied.into_values().rev().map(|clients| (clients, depth + 1)));
        }
        leaders
    }

    fn rank(&self, (framework, role): (Name, Name), depth: usize) -> Option<Rank> {
        let node = path(framework, role).nth(depth)?;
        let share = self.shares.get(&node).copied().unwrap_or(0);
        Some((share, self.allocations.get(&node).copied().unwrap_or(0), node))
    }
}

impl Iterator for Order {
    type Item = (Name, Name);

    /// Goes down the tree, keeping those under the lowest node at each depth. No two tie at the end.
    fn next(&mut self) -> Option<(Name, Name)> {
        let (mut leaders, mut depth) = ((0..self.clients.len()).collect::<Vec<_>>(), 0);
        while leaders.len() > 1 {
            let mut lowest = None;
            for at in std::mem::take(&mut leaders) {
                let rank = self.rank(self.clients[at], depth)?;
                if lowest.is_none_or(|lowest| rank < lowest) {
                    lowest = Some(rank);
                    leaders.clear();
                }
                leaders.extend((lowest == Some(rank)).then_some(at));
            }
            depth += 1;
        }
        leaders.pop().map(|at| self.clients.swap_remove(at))
    }
}

fn shares(books: &Books, weights: &Map<Name, Scalar>) -> Map<Node, u64> {
    let total: Resources = books.agents.values().flat_map(|agent| &agent.total).collect();
    let (mut held, mut shares) = (Map::<Node, Resources>::new(), Map::new());
    for (&(framework, role), resources) in books.agents.values().flat_map(|agent| agent.held.iter())
    {
        path(framework, role).for_each(|node| *held.entry(node).or_default() += resources);
    }
    for (&node, held) in held.iter() {
        let weight =
            weights.get(&node.0).filter(|_| node.1 == Level::Subtree).map_or(1.0, |w| w.to_f64());
        shares.insert(node, (dominant_share(held, &total) / weight).to_bits());
    }
    shares
}

pub(super) fn count_allocation(books: &mut Books, framework: Name, role: Name) {
    for node in path(framework, role) {
        let count = books.allocations.get(&node).map_or(1, |count| count.saturating_add(1));
        books.allocations.insert_mut(node, count);
    }
}

/// `tryUntrackFrameworkUnderRole` and `DRFSorter::remove`. A framework leaves a role once it is
/// neither subscribed to it nor holds anything under it, and a role leaves with its last framework.
/// Their counts go with them.
pub(super) fn forget_if_departed(books: &mut Books, (framework, role): (Name, Name)) {
    if books.frameworks.get(&framework).is_some_and(|record| record.info.roles.contains(&role)) {
        return;
    }
    let subscribed =
        books.frameworks.iter().flat_map(|(&name, f)| f.info.roles.iter().map(move |&r| (name, r)));
    let holders = books.agents.values().flat_map(|agent| agent.held.keys().copied());
    let mut departed: Vec<_> = path(framework, role).collect();
    for (framework, role) in subscribed.chain(holders) {
        path(framework, role).for_each(|node| departed.retain(|other| *other != node));
    }
    for node in departed {
        books.allocations.remove_mut(&node);
    }
}

pub(super) fn uncount_allocation(books: &mut Books, framework: Name, role: Name) {
    for node in path(framework, role) {
        match books.allocations.get(&node).copied() {
            Some(count @ 2..) => books.allocations.insert_mut(node, count - 1),
            _ => _ = books.allocations.remove_mut(&node),
        }
    }
}

/// Keeps only the order of the counts.
pub(super) fn rank_allocations(books: &mut Books) {
    let before = books.allocations.clone();
    let counts: BTreeSet<u32> = before.iter().map(|(_, &count)| count).collect();
    for (&node, &count) in before.iter() {
        let rank = 1 + counts.range(..count).count() as u32;
        if rank != count {
            books.allocations.insert_mut(node, rank);
        }
    }
}

/// From the root down.
fn path(framework: Name, role: Name) -> impl Iterator<Item = Node> {
    let ancestors = role.as_str().match_indices('/').map(move |(at, _)| Name::new(&role[..at]));
    let subtrees = ancestors.chain([role]).map(|subtree| (subtree, Level::Subtree));
    subtrees.chain([(role, Level::Own), (role, Level::Framework(framework))])
}

fn dominant_share(held: &Resources, total: &Resources) -> f64 {
    let scalars = held.iter().filter(|resource| matches!(resource.value, Value::Scalar(_)));
    let names =
        scalars.map(|resource| resource.name).filter(|name| !total.quantity(name).is_zero());
    names
        .map(|name| held.quantity(&name).to_f64() / total.quantity(&name).to_f64())
        .fold(0.0, f64::max)
}
