//! The properties that apply only once everything has come to rest.

use offerlab_model::World;
use offerlab_resources::Resources;
use offerlab_scenario::plan::Property::{AgentTotalsAgree, ProviderTotalsAgree};

use super::{bit_if, owners};
use crate::Problem;
use crate::budget::Budget;
use crate::moves::{Cost, Cue, Situation};

pub(crate) fn is_asked(problem: &Problem) -> bool {
    problem.asks(AgentTotalsAgree) || problem.asks(ProviderTotalsAgree)
}

/// Nothing is in flight or waiting, and no repair is to come. Only timers and tasks can move.
pub(crate) fn is_at_rest(problem: &Problem, world: &World, budget: Budget) -> bool {
    let now = Situation { budget, is_calm: true, cue: Cue::NONE };
    let mut moves = problem.actors.iter().flat_map(|&actor| problem.local_moves(world, actor));
    world.busy_links().is_empty()
        && moves.all(|(_, terms)| {
            !matches!(terms.cost, Cost::Prompt | Cost::Repair | Cost::Owed(_))
                || terms.settle(now, problem).is_none()
        })
}

pub(crate) fn look(problem: &Problem, world: &World, budget: Budget) -> u64 {
    if !is_asked(problem) || !is_at_rest(problem, world, budget) {
        return 0;
    }
    let mut hits = 0;
    for agent in world.agents() {
        let books = world.master().books.as_ref();
        let record = books.and_then(|books| books.agent(agent.stored.id)).filter(|r| r.connected);
        let memory = agent.memory.as_ref().filter(|memory| memory.registered);
        let (Some(record), Some(memory)) = (record, memory) else { continue };
        // A status that will be sent again can still complete a disk operation.
        if record.operations.values().any(|operation| operation.holds_source()) {
            continue;
        }
        let provided = |total: &Resources| total.filter(|resource| resource.provider.is_some());
        let truth = provided(&owners::total(world, agent.config.name));
        let mut providers = world.providers_of(agent.config.name);
        hits |= bit_if(problem, AgentTotalsAgree, || !record.owned_by(None).matches(&memory.own));
        hits |= bit_if(problem, ProviderTotalsAgree, || {
            providers.all(|provider| provider.version().is_some() || provider.stored.removed)
                && [&record.total, &memory.total()]
                    .iter()
                    .any(|copy| !provided(copy).matches(&truth))
        });
    }
    hits
}
