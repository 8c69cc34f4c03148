//! Dominant resource fairness: who is asked first (`DRFSorter`).

use std::collections::BTreeMap;

use offerlab_resources::{Name, Resources, Scalar, Value};

use super::Books;
use crate::Map;

/// A framework, and one of its roles.
pub(super) type Client = (Name, Name);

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

/// The order in which a depth-first walk of the role tree would meet the clients now.
pub(super) struct Order<'a> {
    books: &'a Books,
    /// Of the nodes that have one. The bits of a non-negative double sort as the number does.
    shares: BTreeMap<Node, u64>,
}

impl<'a> Order<'a> {
    pub(super) fn new(books: &'a Books, weights: &Map<Name, Scalar>) -> Self {
        Self { books, shares: shares(books, weights) }
    }

    /// The first client that `takes`. It looks at no client behind that one.
    pub(super) fn first(&self, takes: &impl Fn(Client) -> bool) -> Option<Client> {
        let mut holders = BTreeMap::<_, Vec<_>>::new();
        for &node in self.shares.keys().filter(|node| node.1 == Level::Subtree) {
            holders.entry(parent(node.0)).or_default().push(node);
        }
        self.first_below(None, &holders, takes)
    }

    /// `holders` are the roles that have a share, by their parent. The others are already in line.
    fn first_below(
        &self,
        role: Option<Name>,
        holders: &BTreeMap<Option<Name>, Vec<Node>>,
        takes: &impl Fn(Client) -> bool,
    ) -> Option<Client> {
        let own = role.map(|role| (role, Level::Own));
        let others = holders.get(&role).into_iter().flatten().copied().chain(own);
        let mut others: Vec<_> = others.map(|node| self.rank_of(node)).collect();
        others.sort_unstable();
        let line = self.books.allocations.below(role);
        let line = line.map(|(count, child)| (0, count, (child, Level::Subtree)));
        let mut line = line.filter(|rank| !self.shares.contains_key(&rank.2)).peekable();
        let mut others = others.into_iter().peekable();
        let mut children = std::iter::from_fn(|| {
            line.next_if(|rank| others.peek().is_none_or(|other| rank < other))
                .or_else(|| others.next())
        });
        children.find_map(|(.., (role, level))| match level {
            Level::Subtree => self.first_below(Some(role), holders, takes),
            _ => self.first_framework(role, takes),
        })
    }

    fn first_framework(&self, role: Name, takes: &impl Fn(Client) -> bool) -> Option<Client> {
        let subscribed = self.books.frameworks.iter().filter(|(_, f)| f.info.roles.contains(&role));
        let takers = subscribed.map(|(&name, _)| (name, role)).filter(|&client| takes(client));
        takers.min_by_key(|&(name, _)| self.rank_of((role, Level::Framework(name))))
    }

    pub(super) fn sort(&self, clients: &mut [Client]) {
        clients.sort_by_cached_key(|&(framework, role)| {
            path(framework, role).map(|node| self.rank_of(node)).collect::<Vec<_>>()
        });
    }

    /// Which of these would be first under some naming: one client for each such framework.
    pub(super) fn leaders(&self, clients: Vec<Client>) -> Vec<Client> {
        let (mut leaders, mut subtrees) = (Vec::new(), vec![(clients, 0)]);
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

    fn rank(&self, (framework, role): Client, depth: usize) -> Option<Rank> {
        path(framework, role).nth(depth).map(|node| self.rank_of(node))
    }

    fn rank_of(&self, node: Node) -> Rank {
        (self.shares.get(&node).copied().unwrap_or(0), self.books.allocations.of(node), node)
    }
}

fn shares(books: &Books, weights: &Map<Name, Scalar>) -> BTreeMap<Node, u64> {
    let mut held = BTreeMap::<Node, Resources>::new();
    for (&(framework, role), resources) in books.agents.values().flat_map(|agent| agent.held.iter())
    {
        path(framework, role).for_each(|node| *held.entry(node).or_default() += resources);
    }
    if held.is_empty() {
        return BTreeMap::new();
    }
    let total: Resources = books.agents.values().flat_map(|agent| &agent.total).collect();
    let share = |(node, held): (Node, Resources)| {
        let weight =
            weights.get(&node.0).filter(|_| node.1 == Level::Subtree).map_or(1.0, |w| w.to_f64());
        (node, (dominant_share(&held, &total) / weight).to_bits())
    };
    held.into_iter().map(share).filter(|&(_, share)| share != 0).collect()
}

pub(super) fn parent(role: Name) -> Option<Name> {
    role.rsplit_once('/').map(|(parent, _)| Name::new(parent))
}

/// From the root down.
pub(super) fn path(framework: Name, role: Name) -> impl Iterator<Item = Node> {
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

#[cfg(test)]
mod tests;
