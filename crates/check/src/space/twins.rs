//! The symmetry reduction: agents that differ in name alone are first used in the order of their names.
//!
//! Until a move concerns one of them, swapping two such agents gives the same state. So that move
//! need be tried only on the first, and the runs that are left out differ in names alone. This rests
//! on the model: wherever it goes through agents by name, every other order must be a choice too.

use offerlab_model::{Action, Actor, AgentConfig, AgentId, OperatorCall};
use offerlab_scenario::Run;

use super::choices::What;
use super::{Choice, Space};
use crate::Problem;
use crate::budget::Budget;

/// For each set of agents that are alike, a bit for each of them.
#[derive(Default)]
pub(crate) struct Twins(Vec<u32>);

impl Twins {
    /// There are some only before the first step, where the search can take the first offers back.
    pub(crate) fn of(run: &Run, problem: &Problem) -> Self {
        let world = &run.now().world;
        if run.position() > 0 || problem.openings.is_empty() {
            return Self::default();
        }
        let plain = world.agents().filter(|agent| {
            let mut conditions = problem.asked_claims().map(|(_, claim)| &claim.condition);
            agent.local_providers.is_empty()
                && !conditions.any(|it| it.singles_out(agent.config.name))
        });
        let mut sets: Vec<(&AgentConfig, u32)> = Vec::new();
        for config in plain.map(|agent| &*agent.config) {
            let bit = problem.bit(Actor::Agent(config.name));
            let is_twin =
                |other: &AgentConfig| *other == AgentConfig { name: other.name, ..config.clone() };
            match sets.iter_mut().find(|(other, _)| is_twin(other)) {
                Some((_, set)) => *set |= bit,
                None => sets.push((config, bit)),
            }
        }
        Self(sets.into_iter().map(|(_, set)| set).collect())
    }

    /// Those of these agents that have a twin among them.
    pub(crate) fn among(&self, agents: u32) -> u32 {
        self.0.iter().map(|set| set & agents).filter(|set| set.count_ones() > 1).sum()
    }
}

impl Space {
    /// The choice with the twins that it leaves, unless the same choice on an earlier twin stands for it.
    pub(crate) fn among_twins(&self, row: &[u32], choice: Choice, twins: &Twins) -> Option<Choice> {
        let Budget { twins: unused, is_opening, .. } = *self.budget(row);
        if unused == 0 {
            return Some(choice);
        }
        let one = |name| Some(self.problem.bit(Actor::Agent(name)));
        // `None` if it orders the agents by name, or leaves the first offers in that order.
        let concerned = match (choice.what, self.action(choice)) {
            (_, Action::Visit(visit)) if visit.is_instead == is_opening => one(visit.agent),
            _ if is_opening => None,
            (_, Action::Allocate) => None,
            (_, Action::Operator(OperatorCall::MarkAgentGone(AgentId { name, .. }))) => one(name),
            (What::Message { link, .. }, _) => {
                let route = &self.choices.routes[usize::from(link)];
                Some(1 << route.from | 1 << route.to)
            }
            // A timer of the master can name an agent, or go through them by name.
            (_, Action::Fire { actor: Actor::Master, .. }) => None,
            _ => Some(choice.mover()),
        };
        let is_later = |set: &u32| {
            let set = set & unused;
            concerned.is_some_and(|agent| agent & set & set.wrapping_sub(1) != 0)
        };
        if twins.0.iter().any(is_later) {
            return None;
        }
        let twins = concerned.map_or(0, |agent| twins.among(unused & !agent));
        let budget = Budget { twins, ..self.pieces.budgets[choice.budget] };
        Some(Choice { budget: self.pieces.budgets.id(budget), ..choice })
    }
}
