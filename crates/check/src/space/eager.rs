//! The partial-order reduction: steps that may be taken at once, since their time cannot matter.
//!
//! A scheduler, or an agent with no provider, hears from the master alone. While it has mail no
//! timer can fall due, and others can only add to that mail. So its next delivery is the same
//! whenever it happens, provided that
//!
//! - no fault that may still come can strike it or its connection;
//! - it touches no other actor, and no property can tell when it happened;
//! - it gives the same state before or after each move that the actor can make by itself;
//! - no other actor intrudes, as a master does that aborts. The search watches for such [`Hazards`].
//!
//! Every run can then be reordered to take that delivery first, and still reach the same
//! violations, the same quiet states, and the same dead ends or ones beyond them. Each such step
//! uses up mail or a wait, so they cannot put off the other actors for ever.

use offerlab_model::{Actor, Link};
use offerlab_scenario::plan::FaultKind;

use super::choices::What;
use super::pieces::EMPTY;
use super::{Choice, Hazards, Outcome, Row, Space, Urge};
use crate::Problem;
use crate::moves::{Cost, Terms};

/// An actor that can make more moves in a row than this is not tried for all their orders.
const MOST_OWN_MOVES: usize = 3;

/// Where the mail of one actor lies.
pub(super) struct Mailbox {
    pub(super) actor: usize,
    /// The link from the master, unless another can fill without a fault.
    pub(super) inward: Option<usize>,
    late: Option<usize>,
    /// All that it has.
    pub(super) links: Vec<usize>,
}

impl Mailbox {
    pub(super) fn all(problem: &Problem) -> Vec<Self> {
        let is_client = |(_, it): &(_, &Actor)| matches!(it, Actor::Scheduler(_) | Actor::Agent(_));
        let find = |link| problem.links.iter().position(|it| *it == link);
        let mailbox = |(actor, &own): (usize, &Actor)| {
            let inward = Link::new(Actor::Master, own);
            let has_one = problem.links.iter().all(|it| it.to != own || it.from == Actor::Master);
            Self {
                actor,
                inward: find(inward).filter(|_| has_one),
                late: find(Link { late: true, ..inward }),
                links: (0..problem.links.len())
                    .filter(|&at| problem.links[at].touches(own))
                    .collect(),
            }
        };
        problem.actors.iter().enumerate().filter(is_client).map(mailbox).collect()
    }
}

/// Which steps may be taken at once.
#[derive(Clone, Copy)]
pub(crate) struct Haste {
    /// Those that are known to lie ahead.
    pub(crate) wary_of: Hazards,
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
    pub(super) fn exposed(&self, row: &[u32], threat: Threat) -> u32 {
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

    pub(super) fn may_suffer(&self, row: &[u32], threat: Threat, kind: FaultKind) -> bool {
        threat == Threat::Faults && self.budget(row).spend(kind, &self.problem.allowances).is_some()
    }

    /// For each actor, the first step that it may take at once.
    pub(crate) fn eager_steps(&self, row: &[u32], haste: Haste) -> impl Iterator<Item = Choice> {
        let steps = self.mailboxes.iter().filter_map(move |it| self.eager_step_of(it, row, haste));
        steps.map(|(choice, _)| choice)
    }

    /// Takes every step that may be taken at once, and shows each to `note`. Returns the hazards that
    /// would make that wrong.
    ///
    /// `rested` is a state with no such step. An actor that stands as it did there is not tried.
    pub(crate) fn hurry(
        &self,
        rested: Option<&[u32]>,
        row: &mut Row,
        haste: Haste,
        mut note: impl FnMut(Choice, &Outcome),
    ) -> Hazards {
        let (mut alarms, mut hazards) = (0, Hazards::NONE);
        let mut take = |row: &mut Row, choice, outcome: Outcome| {
            alarms |= self.hits(row) & self.problem.alarms;
            note(choice, &outcome);
            std::mem::replace(row, outcome.row)
        };
        let mut rested =
            rested.filter(|it| it[self.budget_at] == row[self.budget_at]).map(Row::from);
        loop {
            for mailbox in &self.mailboxes {
                if rested.as_ref().is_some_and(|it| self.stands_alike(mailbox, it, row)) {
                    continue;
                }
                while let Some((choice, outcome)) = self.eager_step_of(mailbox, row, haste) {
                    if matches!(choice.what, What::Message { .. }) {
                        hazards |= Hazards::INTRUSION;
                    }
                    take(row, choice, outcome);
                }
            }
            let Some((choice, outcome, own)) = self.errand(row, haste) else { break };
            hazards |= own;
            rested = Some(take(row, choice, outcome));
        }
        if alarms != 0 {
            self.add_hits(row, alarms);
        }
        hazards
    }

    fn stands_alike(&self, mailbox: &Mailbox, one: &[u32], other: &[u32]) -> bool {
        let links = mailbox.links.iter().map(|link| self.links_at + link);
        links.chain([mailbox.actor]).all(|slot| one[slot] == other[slot])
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
        let link = mailbox.inward.filter(|&link| queues[link] != EMPTY)?;
        let is_alone = self.exposed(row, haste.threat) >> mailbox.actor & 1 == 0
            && !haste.wary_of.meets(Hazards::INTRUSION)
            && mailbox.late.is_none_or(|late| queues[late] == EMPTY)
            && self.pieces.queues.facts(queues[link]).is_next_for_sure;
        let choice = is_alone.then(|| self.delivery(link, 0, same))?;
        let outcome = self.private_step(row, choice, haste)?;
        let commutes = self.commutes(mailbox, [row, &outcome.row], choice, haste, MOST_OWN_MOVES);
        commutes.then_some((choice, outcome))
    }

    pub(super) fn private_step(
        &self,
        row: &[u32],
        choice: Choice,
        haste: Haste,
    ) -> Option<Outcome> {
        let outcome = self.step(row, choice);
        let is_private = outcome.touched == choice.mover()
            && !outcome.is_timed
            && self.retries(&outcome.row) <= haste.most_retries
            && (haste.changes_looks || self.looks_alike(row, &outcome.row));
        is_private.then_some(outcome)
    }

    /// What an actor can do by itself while it has mail.
    fn own_moves(
        &self,
        row: &[u32],
        mailbox: &Mailbox,
        haste: Haste,
    ) -> impl Iterator<Item = &(u32, Terms)> {
        let local = self.local(row, mailbox.actor, self.outages(row));
        let may_fail_task = self.may_suffer(row, haste.threat, FaultKind::Task);
        let all = if may_fail_task { &local.moves } else { local.free() };
        all.iter().filter(|(_, it)| {
            matches!(
                it.cost,
                Cost::Prompt | Cost::Optional | Cost::Repair | Cost::Fault(FaultKind::Task, _)
            )
        })
    }

    /// Whether a delivery, which leads from `row` to `delivered`, can swap with any moves of its receiver.
    fn commutes(
        &self,
        mailbox: &Mailbox,
        [row, delivered]: [&[u32]; 2],
        delivery: Choice,
        haste: Haste,
        most_moves: usize,
    ) -> bool {
        self.own_moves(row, mailbox, haste).all(|one| {
            if most_moves == 0 || !self.own_moves(delivered, mailbox, haste).any(|it| it == one) {
                return false;
            }
            let own = own_move(one.0, mailbox.actor, delivery.budget);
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
                && self.commutes(mailbox, [&first.row, &both.row], delivery, haste, most_moves - 1)
        })
    }

    /// A bit for each actor whose mail can be delivered at once.
    pub(super) fn hurried_actors(&self) -> u32 {
        self.mailboxes.iter().filter(|it| it.inward.is_some()).map(|it| 1 << it.actor).sum()
    }
}

fn own_move(action: u32, actor: usize, budget: u32) -> Choice {
    Choice { what: What::Local(action), budget, actor: actor as u8, urge: Urge::Prompt }
}
