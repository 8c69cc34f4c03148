//! The cheapest ways to each state of a search, and the runs that they make up.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::Happening;

/// How many runs are told apart. What they all share is known however many there are.
const MOST_RUNS: usize = 256;
const MOST_LISTED: usize = 16;
const START: Node = 0;

pub(super) type Node = usize;
type Happenings = BTreeSet<Happening>;

pub(super) struct Edge {
    pub(super) from: Node,
    /// The index of the move among those of its state.
    pub(super) choice: usize,
    pub(super) faults: Happenings,
    pub(super) effects: Happenings,
}

/// The edges into each node.
#[derive(Default)]
pub(super) struct Graph(Vec<Vec<Edge>>);

pub(crate) struct Explanations {
    /// What happens in every run, listed or not.
    pub(crate) shared: Happenings,
    pub(crate) listed: Vec<Explanation>,
    pub(crate) count: usize,
    /// Whether there may be more than were counted.
    pub(crate) has_more: bool,
}

/// The runs that have the same faults, and lose the same operations and launches.
pub(crate) struct Explanation {
    pub(crate) happenings: Happenings,
    /// The moves of one of them.
    pub(super) choices: Option<Vec<usize>>,
}

/// What is known of the runs up to one node.
#[derive(Clone, Default, PartialEq)]
struct Account {
    shared: Happenings,
    /// The effects that each set of faults always has.
    runs: BTreeMap<Happenings, Happenings>,
    has_more: bool,
}

impl Account {
    fn after(self: &Rc<Self>, Edge { faults, effects, .. }: &Edge) -> Rc<Self> {
        if faults.is_empty() && effects.is_empty() {
            return self.clone();
        }
        let shared = &(&self.shared | faults) | effects;
        let mut next = Self { shared, runs: BTreeMap::new(), has_more: self.has_more };
        self.runs.iter().for_each(|(own, more)| next.add(&(own | faults), &(more | effects)));
        Rc::new(next)
    }

    fn add(&mut self, faults: &Happenings, effects: &Happenings) {
        if let Some(known) = self.runs.get_mut(faults) {
            known.retain(|it| effects.contains(it));
        } else if self.runs.len() < MOST_RUNS {
            self.runs.insert(faults.clone(), effects.clone());
        } else {
            self.has_more = true;
        }
    }

    /// Gives one of the two if the other adds nothing, so that most nodes share an account.
    fn merged(self: Rc<Self>, other: Rc<Self>) -> Rc<Self> {
        if Rc::ptr_eq(&self, &other) || self == other {
            return self;
        }
        let mut both = Self::clone(&self);
        both.shared.retain(|it| other.shared.contains(it));
        both.has_more |= other.has_more;
        other.runs.iter().for_each(|(faults, effects)| both.add(faults, effects));
        [self, other].into_iter().find(|it| **it == both).unwrap_or_else(|| Rc::new(both))
    }
}

impl Graph {
    pub(super) fn add(&mut self, edge: Option<Edge>) -> Node {
        self.0.push(edge.into_iter().collect());
        self.0.len() - 1
    }

    pub(super) fn join(&mut self, node: Node, edge: Edge) {
        self.0[node].push(edge);
    }

    pub(super) fn explanations(&self, ends: &[Node]) -> Explanations {
        let accounts = self.accounts(ends);
        let at_ends = ends.iter().filter_map(|end| accounts.get(end).cloned());
        let all = at_ends.reduce(Account::merged).unwrap_or_default();
        let mut runs: Vec<_> = all.runs.iter().collect();
        runs.sort_by_key(|(faults, _)| faults.len());
        let listed = runs.into_iter().take(MOST_LISTED).map(|(faults, effects)| Explanation {
            happenings: faults | effects,
            choices: self.way_to(ends, faults, &accounts),
        });
        Explanations {
            shared: all.shared.clone(),
            listed: listed.collect(),
            count: all.runs.len(),
            has_more: all.has_more,
        }
    }

    /// Retries make cycles, so it goes over the nodes until no account changes.
    fn accounts(&self, ends: &[Node]) -> HashMap<Node, Rc<Account>> {
        let no_fault = Account { runs: [Default::default()].into(), ..Account::default() };
        let mut accounts = HashMap::from([(START, Rc::new(no_fault))]);
        let (ancestors, has_cycle) = self.ancestors(ends);
        loop {
            let mut has_changed = false;
            for &node in &ancestors {
                let old = accounts.get(&node).cloned();
                let edges = self.0[node].iter();
                let ways = edges.filter_map(|edge| Some(accounts.get(&edge.from)?.after(edge)));
                let Some(new) = old.clone().into_iter().chain(ways).reduce(Account::merged) else {
                    continue;
                };
                has_changed |= old.is_none_or(|old| !Rc::ptr_eq(&old, &new));
                accounts.insert(node, new);
            }
            if !(has_cycle && has_changed) {
                return accounts;
            }
        }
    }

    /// The nodes that lead to `ends`, each after its parents unless they form a cycle, and whether
    /// some do.
    fn ancestors(&self, ends: &[Node]) -> (Vec<Node>, bool) {
        let (mut order, mut has_cycle) = (Vec::new(), false);
        let (mut is_entered, mut is_done) = (vec![false; self.0.len()], vec![false; self.0.len()]);
        let mut stack: Vec<_> = ends.iter().map(|&end| (end, false)).collect();
        while let Some((node, is_leaving)) = stack.pop() {
            if is_leaving {
                is_done[node] = true;
                order.push(node);
            } else if std::mem::replace(&mut is_entered[node], true) {
                has_cycle |= !is_done[node];
            } else {
                stack.push((node, true));
                stack.extend(self.0[node].iter().map(|edge| (edge.from, false)));
            }
        }
        (order, has_cycle)
    }

    /// The moves of a run with just these faults, found backwards from its end.
    fn way_to(
        &self,
        ends: &[Node],
        faults: &Happenings,
        accounts: &HashMap<Node, Rc<Account>>,
    ) -> Option<Vec<usize>> {
        let runs_at = |node| accounts.get(&node).into_iter().flat_map(|it| it.runs.keys());
        let end = ends.iter().find(|&&end| runs_at(end).any(|it| it == faults))?;
        let (mut choices, mut seen) = (Vec::new(), HashSet::new());
        let mut stack = vec![(*end, faults, 0, None)];
        while let Some((node, faults, depth, choice)) = stack.pop() {
            choices.truncate(depth);
            choices.extend(choice);
            if node == START && faults.is_empty() {
                choices.reverse();
                return Some(choices);
            }
            if !seen.insert((node, faults)) {
                continue;
            }
            for edge in self.0[node].iter().rev() {
                let leads_here = |it: &&Happenings| it.union(&edge.faults).eq(faults);
                let earlier = runs_at(edge.from).filter(leads_here);
                stack.extend(earlier.map(|it| (edge.from, it, choices.len(), Some(edge.choice))));
            }
        }
        None
    }
}
