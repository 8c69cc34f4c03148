//! How much of an actor the properties see.

use std::sync::Arc;

use offerlab_model::{Actor, Event, Executor, Task, TaskState, World};
use offerlab_resources::{Name, Resources};
use offerlab_scenario::plan::Property;

use super::owners;
use crate::Problem;

/// What `Monitor::look` reads of an actor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sight {
    Outline,
    Whole,
}

/// What an owner has, and what runs on it. It is empty for the master and for a scheduler.
#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Outline {
    total: Resources,
    work: Vec<Work>,
}

#[derive(PartialEq, Eq, Hash)]
struct Work {
    executor: Option<Arc<Executor>>,
    /// Each running task, with its group.
    tasks: Vec<(Arc<Task>, Option<Vec<Name>>)>,
}

impl Outline {
    pub(crate) fn of(world: &World, actor: Actor) -> Self {
        match actor {
            Actor::Agent(name) if let Some(agent) = world.agent(name) => {
                let all = agent.memory.iter().flat_map(|it| it.workload.containers.values());
                let work = all.map(|container| {
                    let group = |id| container.groups.iter().find(|it| it.contains(&id)).cloned();
                    let running =
                        container.tasks.iter().filter(|it| it.state == TaskState::Running);
                    let is_live = container.started && !container.exited;
                    Work {
                        executor: container.executor.clone().filter(|_| is_live),
                        tasks: running.map(|it| (it.task.clone(), group(it.task.key.id))).collect(),
                    }
                });
                let work = work.filter(|it| it.executor.is_some() || !it.tasks.is_empty());
                Self { total: owners::own_total(agent), work: work.collect() }
            }
            Actor::Provider(name) => {
                let stored = world.provider(name).map(|it| &it.stored).filter(|it| !it.removed);
                Self { total: stored.map(|it| it.total.clone()).unwrap_or_default(), work: vec![] }
            }
            _ => Self::default(),
        }
    }

    fn volumes(&self) -> Resources {
        self.total.filter(|resource| resource.volume.is_some())
    }
}

impl Problem {
    pub(crate) fn sight(&self, actor: Actor) -> Sight {
        let is_owner = matches!(actor, Actor::Agent(_) | Actor::Provider(_));
        let is_whole = (is_owner && self.asks(Property::StatusesAcknowledged))
            || self.asked_claims().any(|(_, claim)| claim.condition.reads(actor));
        if is_whole { Sight::Whole } else { Sight::Outline }
    }

    /// Whether a violation could be missed if this step of one actor came before those of others.
    ///
    /// A property that compares agents counts their tasks, or asks whether a volume still exists.
    /// Two more look at an agent's total as the master moves.
    pub(crate) fn can_time(&self, actor: Actor, events: &[Event], worlds: [&World; 2]) -> bool {
        let [before, after] = worlds.map(|world| Outline::of(world, actor));
        let master_looks =
            self.asks(Property::OffersAreReal) || self.asks(Property::FinishedMeansStored);
        before.work != after.work
            || !after.volumes().contains(&before.volumes())
            || (master_looks && before.total != after.total)
            || self.asked_claims().any(|(_, claim)| claim.condition.can_time(actor, events, worlds))
    }
}
