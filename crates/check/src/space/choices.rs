//! [`crate::Node::moves`] on a row, and the moves that a search may leave out.

use std::rc::Rc;

use offerlab_model::{Action, Actor, World};

use super::pieces::{EMPTY, Interner};
use super::{Space, Table};
use crate::Problem;
use crate::moves::{Cost, Cue, Handling, Situation, Terms};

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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub(super) what: What,
    /// What is left afterwards.
    pub(super) budget: u32,
    pub(crate) is_fault: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    All,
    FaultFree,
    /// Once no fault is left, one order stands for all where the order cannot matter.
    Reduced {
        /// Whether a master that aborts, and so loses what it has sent, is ruled out.
        trusts_master: bool,
    },
}

/// An actor's moves: first those that are free in some situation, then the faults.
struct Local {
    moves: Box<[(u32, Terms)]>,
    faults_at: usize,
    is_prompt: bool,
}

pub(super) struct Memo {
    pub(super) actions: Interner<Action>,
    /// By the actor's part, and who is down. Many parts have the same moves.
    local_of: Table<(u32, u64), u32>,
    local_ids: Table<Vec<(u32, Terms)>, u32>,
    locals: Vec<Local>,
    /// By link: the slot of its receiver, and how a message on it can go wrong.
    links: Vec<(usize, Vec<(Handling, Terms)>)>,
    /// Scratch space, by actor.
    current: Vec<(u32, Cue)>,
}

impl Memo {
    pub(super) fn new(problem: &Problem, world: &World) -> Self {
        let links =
            problem.links.iter().map(|&link| (problem.slot(link.to), problem.mishaps(world, link)));
        Self {
            actions: Interner::new(),
            local_of: Table::default(),
            local_ids: Table::default(),
            locals: Vec::new(),
            links: links.collect(),
            current: Vec::new(),
        }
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
    pub(crate) fn choice_of(&mut self, row: &[u32], action: Action) -> Choice {
        let what = What::Local(self.choices.actions.id(action));
        Choice { what, budget: row[self.budget_at], is_fault: false }
    }

    /// Appends to `out`: deliveries in the order of `settle`, other free moves, and faults.
    pub(crate) fn choices(&mut self, row: &[u32], scope: Scope, out: &mut Vec<Choice>) {
        self.look_up_locals(row);
        let (start, mut same) = (out.len(), row[self.budget_at]);
        let mut budget = self.pieces.budgets[same];
        let is_opening = std::mem::take(&mut budget.is_opening);
        if is_opening {
            same = self.pieces.budgets.id(budget);
        }
        let only = match scope {
            Scope::Reduced { trusts_master } if budget.is_spent() && !is_opening => {
                if let Some(action) = self.private_move() {
                    return out.push(Choice {
                        what: What::Local(action),
                        budget: same,
                        is_fault: false,
                    });
                }
                self.scheduler_with_mail(row).filter(|_| trusts_master)
            }
            _ => None,
        };
        for (link, &queue) in self.queues(row).iter().enumerate() {
            if queue != EMPTY && only.is_none_or(|only| only == self.choices.links[link].0) {
                out.extend((0..self.pieces.queue_facts(queue).deliverable).map(|position| {
                    Choice {
                        what: What::Message {
                            handling: Handling::Deliver,
                            link: link as u8,
                            position: position as u8,
                        },
                        budget: same,
                        is_fault: false,
                    }
                }));
            }
        }
        for action in self.problem.openings.iter().filter(|_| is_opening) {
            let what = What::Local(self.choices.actions.id(action.clone()));
            out.push(Choice { what, budget: same, is_fault: false });
        }
        let memo = &self.choices;
        let is_calm = out.len() == start
            && memo.current.iter().all(|(id, _)| !memo.locals[*id as usize].is_prompt);
        let has_faults = scope != Scope::FaultFree && !budget.is_spent();
        if has_faults {
            self.note_cues(row);
        }
        let (memo, problem, pieces) = (&self.choices, &*self.problem, &mut self.pieces);
        let mut offer = |what, terms: Terms, cue, wants_fault: bool| {
            let price = terms.settle(Situation { budget, is_calm, cue }, problem);
            if let Some((after, is_fault)) = price.filter(|(_, is_fault)| *is_fault == wants_fault)
            {
                let budget = if after == budget { same } else { pieces.budgets.id(after) };
                out.push(Choice { what, budget, is_fault });
            }
        };
        for (slot, &(id, cue)) in memo.current.iter().enumerate() {
            let local = &memo.locals[id as usize];
            let free = if only.is_none_or(|only| only == slot) { local.faults_at } else { 0 };
            local.moves[..free]
                .iter()
                .for_each(|&(id, terms)| offer(What::Local(id), terms, cue, false));
        }
        if !has_faults {
            return;
        }
        for &(id, cue) in &memo.current {
            memo.locals[id as usize]
                .moves
                .iter()
                .for_each(|&(id, terms)| offer(What::Local(id), terms, cue, true));
        }
        let deliveries: Vec<_> = out[start..].iter().map(|choice| choice.what).collect();
        for what in deliveries {
            let What::Message { link, position, .. } = what else { break };
            let queue = &pieces.queues[row[self.links_at + usize::from(link)]];
            let message = &pieces.messages[queue[usize::from(position)]];
            let cue = Cue::of(problem.links[usize::from(link)], message);
            for &(handling, terms) in &memo.links[usize::from(link)].1 {
                let price = terms.settle(Situation { budget, is_calm, cue }, problem);
                out.extend(price.map(|(after, is_fault)| Choice {
                    what: What::Message { handling, link, position },
                    budget: pieces.budgets.id(after),
                    is_fault,
                }));
            }
        }
    }

    fn look_up_locals(&mut self, row: &[u32]) {
        let outages = self.outages(row);
        let mut node = None;
        self.choices.current.clear();
        for (slot, &part) in row[..self.links_at].iter().enumerate() {
            let known = self.choices.local_of.get(&(part, outages)).copied();
            let id = known.unwrap_or_else(|| {
                let problem = Rc::clone(&self.problem);
                let world = &node.get_or_insert_with(|| self.node(row)).world;
                let id = self.choices.add_local(problem.local_moves(world, problem.actors[slot]));
                self.choices.local_of.insert((part, outages), id);
                id
            });
            self.choices.current.push((id, Cue::NONE));
        }
    }

    fn note_cues(&mut self, row: &[u32]) {
        for (at, &queue) in self.queues(row).iter().enumerate() {
            if let Some(&head) = self.pieces.queues[queue].first() {
                let cue = Cue::of(self.problem.links[at], &self.pieces.messages[head]);
                self.choices.current[self.choices.links[at].0].1.0 |= cue.0;
                let link = self.problem.links[at];
                self.choices.current[self.problem.slot(link.from)].1.0 |= Cue::of_sender(link).0;
            }
        }
    }

    fn private_move(&self) -> Option<u32> {
        let locals = self.choices.current.iter().map(|(id, _)| &self.choices.locals[*id as usize]);
        let mut moves = locals
            .filter(|local| local.is_prompt)
            .flat_map(|local| &local.moves[..local.faults_at]);
        moves.find(|(_, terms)| terms.is_private).map(|(action, _)| *action)
    }

    /// A scheduler hears from the master alone. So while it has mail, nothing that others do can
    /// get ahead of its next move, and no timer can fire.
    fn scheduler_with_mail(&self, row: &[u32]) -> Option<usize> {
        let mut links = self.queues(row).iter().zip(&self.choices.links);
        let is_scheduler = |slot: usize| matches!(self.problem.actors[slot], Actor::Scheduler(_));
        links.find(|(queue, (to, _))| **queue != EMPTY && is_scheduler(*to)).map(|(_, (to, _))| *to)
    }
}

impl Memo {
    fn add_local(&mut self, moves: Vec<(Action, Terms)>) -> u32 {
        let mut moves: Vec<_> =
            moves.into_iter().map(|(action, terms)| (self.actions.id(action), terms)).collect();
        let is_fault = |(_, terms): &(u32, Terms)| matches!(terms.cost, Cost::Fault(..));
        moves.sort_by_key(is_fault);
        *self.local_ids.entry(moves).or_insert_with_key(|moves| {
            self.locals.push(Local {
                moves: moves[..].into(),
                faults_at: moves.partition_point(|one| !is_fault(one)),
                is_prompt: moves.iter().any(|(_, terms)| terms.cost == Cost::Prompt),
            });
            self.locals.len() as u32 - 1
        })
    }
}
