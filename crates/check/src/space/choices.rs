//! [`crate::Node::moves`] on a row.

use offerlab_model::{Action, World};
use smallvec::SmallVec;

use super::Space;
use super::pieces::EMPTY;
use super::tables::{Cache, Interner};
use crate::Problem;
use crate::budget::Budget;
use crate::moves::{Cost, Cue, Handling, Situation, Terms, is_first_wait};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum What {
    Message {
        handling: Handling,
        link: u8,
        position: u8,
    },
    /// An index into the table of actions.
    Local(u32),
}

/// How surely a choice comes, most surely first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urge {
    /// A scenario does it by itself.
    Prompt,
    Due,
    Timer,
    Optional,
    Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub(super) what: What,
    /// What is left afterwards.
    pub(super) budget: u32,
    /// The slot of the actor that moves, or that the message is for.
    pub(super) actor: u8,
    pub(crate) urge: Urge,
}

impl Choice {
    pub(crate) fn is_fault(self) -> bool {
        self.urge == Urge::Fault
    }

    /// A bit for its actor.
    pub(crate) fn mover(self) -> u32 {
        1 << self.actor
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    All,
    FaultFree,
}

/// An actor's moves.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Local {
    /// First those that are free in some situation, then the faults.
    pub(super) moves: Box<[(u32, Terms)]>,
    faults_at: usize,
    is_prompt: bool,
    pub(super) first_wait: Option<u32>,
}

impl Local {
    pub(super) fn free(&self) -> &[(u32, Terms)] {
        &self.moves[..self.faults_at]
    }
}

pub(super) struct Route {
    /// The slots of its ends.
    pub(super) from: usize,
    pub(super) to: usize,
    mishaps: Vec<(Handling, Terms)>,
}

#[derive(Default)]
pub(super) struct Memo {
    pub(super) actions: Interner<Action>,
    /// By the actor's part, and who is down. Many parts have the same moves.
    local_of: Cache<(u32, u64), u32>,
    locals: Interner<Local>,
    /// By link.
    pub(super) routes: Vec<Route>,
}

impl Memo {
    pub(super) fn new(problem: &Problem, world: &World) -> Self {
        let routes = problem.links.iter().map(|&link| Route {
            from: problem.slot(link.from),
            to: problem.slot(link.to),
            mishaps: problem.mishaps(world, link),
        });
        Self { routes: routes.collect(), ..Self::default() }
    }

    pub(super) fn settle(&mut self) {
        self.actions.settle();
        self.local_of.settle();
        self.locals.settle();
    }
}

impl Space {
    pub(crate) fn action(&self, choice: Choice) -> Action {
        match choice.what {
            What::Message { handling, link, position } => {
                handling.action(self.problem.links[usize::from(link)], position.into())
            }
            What::Local(action) => self.choices.actions[action].clone(),
        }
    }

    /// A free choice of any action, such as a call that the scheduler would never make.
    pub(crate) fn choice_of(&self, row: &[u32], action: Action) -> Choice {
        let what = What::Local(self.choices.actions.id(action));
        Choice { what, budget: row[self.budget_at], actor: self.master_at as u8, urge: Urge::Due }
    }

    pub(super) fn delivery(&self, link: usize, position: usize, budget: u32) -> Choice {
        let (actor, handling) = (self.choices.routes[link].to as u8, Handling::Deliver);
        let what = What::Message { handling, link: link as u8, position: position as u8 };
        Choice { what, budget, actor, urge: Urge::Due }
    }

    /// Appends to `out`: deliveries in the order of `settle`, other free moves, and faults.
    pub(crate) fn choices(&self, row: &[u32], scope: Scope, out: &mut Vec<Choice>) {
        let (budgets, start) = (&self.pieces.budgets, out.len());
        let is_opening = self.budget(row).is_opening;
        let budget = Budget { is_opening: false, ..*self.budget(row) };
        let same = if is_opening { budgets.id(budget) } else { row[self.budget_at] };
        for (link, &queue) in self.queues(row).iter().enumerate().filter(|(_, id)| **id != EMPTY) {
            let positions = 0..self.pieces.queues.facts(queue).deliverable;
            out.extend(positions.map(|position| self.delivery(link, position, same)));
        }
        let deliveries = start..out.len();
        for action in self.problem.openings.iter().filter(|_| is_opening) {
            out.push(Choice { budget: same, ..self.choice_of(row, action.clone()) });
        }
        let outages = self.outages(row);
        let locals: SmallVec<[_; 8]> =
            (0..self.links_at).map(|slot| self.local(row, slot, outages)).collect();
        let is_calm = out.len() == start && locals.iter().all(|local| !local.is_prompt);
        let priced = |what, actor: usize, terms: Terms, cue| {
            let (after, is_fault) =
                terms.settle(Situation { budget, is_calm, cue }, &self.problem)?;
            let urge = match terms.cost {
                _ if is_fault => Urge::Fault,
                Cost::Prompt => Urge::Prompt,
                Cost::Timer => Urge::Timer,
                Cost::Optional => Urge::Optional,
                _ => Urge::Due,
            };
            let budget = if after == budget { same } else { budgets.id(after) };
            Some(Choice { what, budget, actor: actor as u8, urge })
        };
        for (slot, local) in locals.iter().enumerate() {
            let free = local.free().iter().filter(|(_, it)| is_calm || it.cost != Cost::Timer);
            let free = free.filter_map(|&(id, it)| priced(What::Local(id), slot, it, Cue::NONE));
            out.extend(free.filter(|choice| !choice.is_fault()));
        }
        if scope == Scope::FaultFree || (budget.is_spent() && budget.debts.possible == 0) {
            return;
        }
        for (slot, (local, cue)) in locals.iter().zip(self.cues(row)).enumerate() {
            let all = if budget.is_spent() { local.free() } else { &local.moves }.iter();
            let all = all.filter_map(|&(id, terms)| priced(What::Local(id), slot, terms, cue));
            out.extend(all.filter(|choice| choice.is_fault()));
        }
        for at in deliveries.filter(|_| !budget.is_spent()) {
            let What::Message { link, position, .. } = out[at].what else { continue };
            let queue = &self.pieces.queues[self.queues(row)[usize::from(link)]];
            let message = &self.pieces.messages[queue[usize::from(position)]];
            let cue = Cue::of(self.problem.links[usize::from(link)], message);
            let route = &self.choices.routes[usize::from(link)];
            out.extend(route.mishaps.iter().filter_map(|&(handling, terms)| {
                priced(What::Message { handling, link, position }, route.to, terms, cue)
            }));
        }
    }

    pub(super) fn local(&self, row: &[u32], slot: usize, outages: u64) -> &Local {
        let (memo, part) = (&self.choices, row[slot]);
        let learn = || {
            let world = self.node(row).world;
            let moves = self.problem.local_moves(&world, self.problem.actors[slot]);
            let first_wait = moves.iter().find(|(action, _)| is_first_wait(&world, action));
            let first_wait = first_wait.map(|(action, _)| memo.actions.id(action.clone()));
            let mut moves: Box<_> =
                moves.into_iter().map(|(action, terms)| (memo.actions.id(action), terms)).collect();
            let is_fault = |(_, terms): &(u32, Terms)| matches!(terms.cost, Cost::Fault(..));
            moves.sort_by_key(is_fault);
            memo.locals.id(Local {
                faults_at: moves.partition_point(|one| !is_fault(one)),
                is_prompt: moves.iter().any(|(_, terms)| terms.cost == Cost::Prompt),
                first_wait,
                moves,
            })
        };
        &memo.locals[match outages {
            0 => *self.pieces.parts.facts(part).moves.get_or_init(learn),
            _ => memo.local_of.get_or((part, outages), learn),
        }]
    }

    /// By actor.
    fn cues(&self, row: &[u32]) -> SmallVec<[Cue; 8]> {
        let mut cues = SmallVec::<[Cue; 8]>::from_elem(Cue::NONE, self.links_at);
        for (at, &queue) in self.queues(row).iter().enumerate().filter(|(_, id)| **id != EMPTY) {
            let (link, route) = (self.problem.links[at], &self.choices.routes[at]);
            let head = &self.pieces.messages[self.pieces.queues.facts(queue).head];
            cues[route.to].0 |= Cue::of(link, head).0;
            cues[route.from].0 |= Cue::of_sender(link).0;
        }
        cues
    }
}
