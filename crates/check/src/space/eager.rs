//! The partial-order reduction: steps that may be taken at once, since their time cannot matter.
//!
//! A scheduler, or an agent with no provider, hears from the master alone. While it has mail no
//! timer can fall due, and others can only add to that mail. So its next delivery is the same
//! whenever it happens, provided that
//!
//! - no fault that may still come can strike it or its connection;
//! - it touches no other actor, and no property can tell when it happened;
//! - it gives the same state before or after each move that the actor can make by itself;
//! - no other actor ever intrudes, as a master does that aborts. The search watches for that.
//!
//! Every run can then be reordered to take that delivery first, and still reach the same
//! violations, the same quiet states, and the same dead ends or ones beyond them. Each such step
//! uses up mail or a wait, so they cannot put off the other actors for ever.

use offerlab_model::{Actor, Link};
use offerlab_scenario::plan::FaultKind;

use super::choices::What;
use super::pieces::EMPTY;
use super::{Choice, Outcome, Row, Space, Urge};
use crate::Problem;
use crate::moves::Cost;

/// An actor that can make more moves in a row than this is not tried for all their orders.
const MOST_OWN_MOVES: usize = 3;

/// Where the mail of one actor lies.
pub(super) struct Mailbox {
    actor: usize,
    /// The link from the master, unless another can fill without a fault.
    only: Option<usize>,
    late: Option<usize>,
    /// Of its part and its links.
    slots: Vec<usize>,
}

impl Mailbox {
    pub(super) fn all(problem: &Problem) -> Vec<Self> {
        let is_client = |(_, it): &(_, &Actor)| matches!(it, Actor::Scheduler(_) | Actor::Agent(_));
        let mailbox = |(actor, &to): (usize, &Actor)| {
            let find = |late| {
                problem.links.iter().position(|it| *it == Link { late, from: Actor::Master, to })
            };
            let has_one = problem.links.iter().all(|it| it.to != to || it.from == Actor::Master);
            let links = problem.links.iter().enumerate().filter(|(_, link)| link.touches(to));
            let slots = links.map(|(at, _)| problem.actors.len() + at).chain([actor]).collect();
            Self { actor, only: find(false).filter(|_| has_one), late: find(true), slots }
        };
        problem.actors.iter().enumerate().filter(is_client).map(mailbox).collect()
    }
}

/// Which steps may be taken at once.
#[derive(Clone, Copy)]
pub(crate) struct Haste {
    /// A bit for each actor on which no other is known to intrude.
    pub(crate) trusted: u32,
    pub(crate) most_retries: usize,
    pub(crate) threat: Threat,
    /// Whether a step may change what the properties see. That could skip a moment in which
    /// something is so, but not a quiet one.
    pub(crate) changes_looks: bool,
}

/// What may still go wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Threat {
    /// Whatever the budget allows.
    Faults,
    /// Only the breaks that lost messages have made possible.
    Breaks,
    Nothing,
}

impl Space {
    /// A bit for each actor whose mail a fault could yet disturb.
    fn exposed(&self, row: &[u32], threat: Threat) -> u32 {
        use FaultKind::{Disk, Late, Link, Lost, Operator, Restart, Timer};
        let debts = self.budget(row).debts;
        let any = |kinds: &[FaultKind]| kinds.iter().any(|&it| self.may_suffer(row, threat, it));
        match threat {
            Threat::Nothing => debts.certain,
            _ if self.budget(row).is_spent() => debts.certain | debts.possible,
            _ if any(&[Lost, Link, Restart, Timer, Operator]) => u32::MAX,
            _ if any(&[Late, Disk]) => debts.certain | debts.possible | u32::MAX << self.master_at,
            _ => debts.certain | debts.possible,
        }
    }

    fn may_suffer(&self, row: &[u32], threat: Threat, kind: FaultKind) -> bool {
        threat == Threat::Faults && self.budget(row).spend(kind, &self.problem.allowances).is_some()
    }

    /// The first step that may be taken at once.
    pub(crate) fn eager_step(&self, row: &[u32], haste: Haste) -> Option<Choice> {
        let mut steps = self.mailboxes.iter().filter_map(|it| self.eager_step_of(it, row, haste));
        steps.next().map(|(choice, _)| choice)
    }

    /// Takes every step that may be taken at once, and shows each to `note`. Only the actors
    /// for which something has changed since `earlier` are tried.
    pub(crate) fn hurry(
        &self,
        earlier: &[u32],
        row: &mut Row,
        haste: Haste,
        mut note: impl FnMut(Choice, &Outcome),
    ) {
        let is_all_new = earlier[self.budget_at] != row[self.budget_at]
            || self.has_new_master(earlier) != self.has_new_master(row);
        let mut alarms = 0;
        for mailbox in &self.mailboxes {
            if !is_all_new && mailbox.slots.iter().all(|&slot| earlier[slot] == row[slot]) {
                continue;
            }
            while let Some((choice, outcome)) = self.eager_step_of(mailbox, row, haste) {
                alarms |= self.hits(row) & self.problem.alarms;
                note(choice, &outcome);
                *row = outcome.row;
            }
        }
        if alarms != 0 {
            self.add_hits(row, alarms);
        }
    }

    fn eager_step_of(
        &self,
        mailbox: &Mailbox,
        row: &[u32],
        haste: Haste,
    ) -> Option<(Choice, Outcome)> {
        let (budget, same, queues) = (self.budget(row), row[self.budget_at], self.queues(row));
        if budget.is_opening {
            return None;
        } else if mailbox.actor > self.master_at
            && let Some(wait) = self.local(row, mailbox.actor, self.outages(row)).first_wait
            && !self.may_suffer(row, haste.threat, FaultKind::Task)
        {
            let choice = own_move(wait, mailbox.actor, same);
            return Some((choice, self.step(row, choice)));
        }
        let link = mailbox.only.filter(|&link| queues[link] != EMPTY)?;
        let is_alone = (haste.trusted & !self.exposed(row, haste.threat)) >> mailbox.actor & 1 == 1
            && !self.has_new_master(row)
            && mailbox.late.is_none_or(|late| queues[late] == EMPTY)
            && self.pieces.queues.facts(queues[link]).is_next_for_sure;
        let choice = is_alone.then(|| self.delivery(link, 0, same))?;
        let outcome = self.private_step(row, choice, haste)?;
        self.commutes(row, choice, &outcome.row, haste, MOST_OWN_MOVES).then_some((choice, outcome))
    }

    fn private_step(&self, row: &[u32], choice: Choice, haste: Haste) -> Option<Outcome> {
        let outcome = self.step(row, choice);
        let is_private = outcome.touched == choice.mover()
            && !outcome.is_timed
            && self.retries(&outcome.row) <= haste.most_retries
            && (haste.changes_looks || self.looks_alike(row, &outcome.row));
        is_private.then_some(outcome)
    }

    /// Whether a delivery, which leads to `delivered`, can swap with any moves of its receiver.
    fn commutes(
        &self,
        row: &[u32],
        delivery: Choice,
        delivered: &[u32],
        haste: Haste,
        most_moves: usize,
    ) -> bool {
        let (actor, outages) = (usize::from(delivery.actor), self.outages(row));
        let may_fail_task = self.may_suffer(row, haste.threat, FaultKind::Task);
        let moves = |row| {
            let local = self.local(row, actor, outages);
            let all = if may_fail_task { &local.moves } else { local.free() };
            all.iter().filter(|(_, it)| {
                matches!(
                    it.cost,
                    Cost::Prompt | Cost::Optional | Cost::Repair | Cost::Fault(FaultKind::Task, _)
                )
            })
        };
        moves(row).all(|&(action, terms)| {
            if most_moves == 0 || !moves(delivered).any(|other| *other == (action, terms)) {
                return false;
            }
            let own = own_move(action, actor, delivery.budget);
            let (first, second) = (self.step(row, own), self.step(delivered, own));
            let Some(both) = (first.touched == own.mover())
                .then(|| self.private_step(&first.row, delivery, haste))
                .flatten()
            else {
                return false;
            };
            let but_hits = ..self.hits_at();
            both.row[but_hits] == second.row[but_hits]
                && self.hits(&first.row) & self.problem.alarms & !self.hits(&second.row) == 0
                && self.commutes(&first.row, delivery, &both.row, haste, most_moves - 1)
        })
    }

    /// A bit for each actor on which a step has intruded, although its mail may have been hurried.
    pub(crate) fn intruded(
        &self,
        row: &[u32],
        choice: Choice,
        outcome: &Outcome,
        threat: Threat,
    ) -> u32 {
        let others = outcome.touched & !choice.mover() & !(1 << self.master_at);
        let is_exempt = || {
            choice.urge == Urge::Timer || self.budget(row).is_opening || self.has_new_master(row)
        };
        if others == 0 || is_exempt() { 0 } else { others & !self.exposed(row, threat) }
    }

    /// Such a master starts, and can abort over a framework that it knows only from agents. Nothing
    /// is hurried under it, and a master that knows every framework stays so until it goes down.
    fn has_new_master(&self, row: &[u32]) -> bool {
        self.pieces.parts.facts(row[self.master_at]).is_new_master
    }

    /// A bit for each actor whose mail can be delivered at once.
    pub(crate) fn hurried_actors(&self) -> u32 {
        self.mailboxes.iter().filter(|it| it.only.is_some()).map(|it| 1 << it.actor).sum()
    }
}

fn own_move(action: u32, actor: usize, budget: u32) -> Choice {
    Choice { what: What::Local(action), budget, actor: actor as u8, urge: Urge::Prompt }
}
