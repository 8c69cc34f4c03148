//! When an [`Errand`] may be run at once.

use offerlab_model::{Actor, World};
use offerlab_scenario::plan::FaultKind;

use super::eager::Mailbox;
use super::pieces::EMPTY;
use super::{Choice, Haste, Hazards, Outcome, Space};
use crate::Problem;
use crate::errands::{self, Errand};

/// What the problem allows, worked out once.
pub(super) struct Licence {
    overlooks_errands: bool,
    can_break_at_will: bool,
}

impl Licence {
    pub(super) fn new(problem: &Problem, world: &World) -> Self {
        let overlooks_errands = problem.overlooks_errands(world);
        Self { overlooks_errands, can_break_at_will: problem.can_break_at_will() }
    }
}

impl Space {
    /// The first one, with the hazards that would make it wrong.
    pub(super) fn errand(&self, row: &[u32], haste: Haste) -> Option<(Choice, Outcome, Hazards)> {
        if !self.licence.overlooks_errands || self.budget(row).is_opening {
            return None;
        }
        let mut busy = self.queues(row).iter().enumerate().filter(|(_, queue)| **queue != EMPTY);
        busy.find_map(|(link, &queue)| {
            let head = &self.pieces.messages[self.pieces.queues.facts(queue).head];
            let (errand, name) = errands::candidate(self.problem.links[link], head)?;
            let is_own = |it: &&Mailbox| self.problem.actors[it.actor] == Actor::Agent(name);
            let agent = self.mailboxes.iter().find(is_own).filter(|it| it.inward.is_some())?;
            let hazards = match errand {
                Errand::Inert => self.is_inert(row, agent, haste).then_some(Hazards::NONE),
                Errand::Routine => self.routine(row, link, agent, haste),
            }?;
            let choice = self.delivery(link, 0, row[self.budget_at]);
            let outcome = self.private_step(row, choice, haste).filter(|it| it.is_errand)?;
            let is_run = errand == Errand::Inert || self.is_in_touch(agent, &outcome.row);
            is_run.then_some((choice, outcome, hazards))
        })
    }

    fn is_inert(&self, row: &[u32], agent: &Mailbox, haste: Haste) -> bool {
        let may_suffer = |kind| self.may_suffer(row, haste.threat, kind);
        let may_be_struck = || may_suffer(FaultKind::Lost) || may_suffer(FaultKind::Late);
        !self.pieces.parts.facts(row[agent.actor]).has_cut_checkpoint
            && (self.licence.can_break_at_will || !may_be_struck())
    }

    /// The hazards of the routine at the head of a link, unless it must wait.
    fn routine(&self, row: &[u32], link: usize, agent: &Mailbox, haste: Haste) -> Option<Hazards> {
        let sender = self.choices.routes[link].from;
        let hazards = Hazards::INTRUSION | Hazards::hang_up(sender) | Hazards::hang_up(agent.actor);
        let involved = 1 << sender | 1 << agent.actor | 1 << self.master_at;
        // The calls of a second scheduler could reach the agent before an acknowledgement.
        let is_free = (sender == agent.actor || self.master_at == 1)
            && !haste.wary_of.meets(hazards)
            && self.exposed(row, haste.threat) & involved == 0;
        is_free.then_some(hazards)
    }

    /// It is up and not cut off, and no registration of it is under way.
    fn is_in_touch(&self, agent: &Mailbox, row: &[u32]) -> bool {
        let is_plain = |&link: &usize| {
            let queue = self.queues(row)[link];
            queue == EMPTY
                || !(self.problem.links[link].late || self.pieces.queues.facts(queue).has_greeting)
        };
        agent.links.iter().all(is_plain) && self.pieces.parts.facts(row[agent.actor]).outages == 0
    }
}
