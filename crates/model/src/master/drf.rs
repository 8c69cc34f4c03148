//! Dominant resource fairness: who is asked first (`DRFSorter`).

use offerlab_resources::{Name, Resources, Scalar, Value};

use super::Books;
use crate::Map;

/// A place in the role tree.
pub(super) type Node = (Name, Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Level {
    Subtree,
    /// The role's own frameworks, which compete as one with its child roles.
    Own,
    Framework(Name),
}

/// Sorts (framework, role) pairs as a depth-first walk of the role tree would meet them.
pub(super) fn order(
    books: &Books,
    weights: &Map<Name, Scalar>,
    clients: Vec<(Name, Name)>,
) -> impl Iterator<Item = (Name, Name)> + use<> {
    let mut ranked = match clients[..] {
        [] => Vec::new(),
        [only] => vec![(Vec::new(), only)],
        _ => rank(books, weights, clients),
    };
    // The first usually takes all there is, so they are not sorted ahead. No two tie.
    std::iter::from_fn(move || {
        let first = (0..ranked.len()).min_by_key(|&at| &ranked[at].0)?;
        Some(ranked.swap_remove(first).1)
    })
}

/// A node's share, its count of allocations, and the node.
type Rank = (u64, u32, Node);

fn rank(
    books: &Books,
    weights: &Map<Name, Scalar>,
    clients: Vec<(Name, Name)>,
) -> Vec<(Vec<Rank>, (Name, Name))> {
    let total: Resources = books.agents.values().flat_map(|agent| &agent.total).collect();
    let mut held = Map::<Node, Resources>::new();
    for (&(framework, role), resources) in books.agents.values().flat_map(|agent| agent.held.iter())
    {
        path(framework, role).for_each(|node| *held.entry(node).or_default() += resources);
    }
    let rank = |node: Node| {
        let weight =
            weights.get(&node.0).filter(|_| node.1 == Level::Subtree).map_or(1.0, |w| w.to_f64());
        let share = held.get(&node).map_or(0.0, |held| dominant_share(held, &total)) / weight;
        // The bits of a non-negative double sort as the number does.
        (share.to_bits(), books.allocations.get(&node).copied().unwrap_or(0), node)
    };
    let mut ranked = Vec::new();
    for (framework, role) in clients {
        ranked.push((path(framework, role).map(rank).collect::<Vec<_>>(), (framework, role)));
    }
    ranked
}

pub(super) fn count_allocation(books: &mut Books, framework: Name, role: Name) {
    for node in path(framework, role) {
        let count = books.allocations.get(&node).map_or(1, |count| count.saturating_add(1));
        books.allocations.insert(node, count);
    }
}

/// Keeps only the order of the counts.
pub(super) fn rank_allocations(books: &mut Books) {
    let mut counts: Vec<u32> = Vec::new();
    let before = books.allocations.clone();
    before.iter().for_each(|(_, n)| counts.extend(Some(n).filter(|n| !counts.contains(n))));
    for (&node, &count) in before.iter() {
        let rank = 1 + counts.iter().filter(|other| **other < count).count() as u32;
        if rank != count {
            books.allocations.insert(node, rank);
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
