//! A scheduler's goal, and the property of its V0 driver.

use std::collections::{BTreeMap, BTreeSet};

use offerlab_model::rules::{Footing, Goal, Rules};
use offerlab_model::scheduler::Connection;
use offerlab_model::{Actor, Call, Cluster, Event, Fact, Message};
use offerlab_model::{Task, TaskKey, TaskState, World};
use offerlab_resources::Name;
use offerlab_scenario::plan::Property::*;

use super::{Scene, bit_if, holdings, owners};
use crate::Problem;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Past {
    /// How many tasks of each framework have finished, up to what its goal asks for.
    finished: BTreeMap<Name, usize>,
    /// The frameworks that have been asked to uninstall, and whether each has sent TEARDOWN since.
    uninstalling: BTreeMap<Name, bool>,
    /// The roles that each V0 scheduler has told its driver to suppress.
    suppressed: BTreeMap<Name, BTreeSet<Name>>,
}

fn counts(goal: Goal, task: &Task) -> bool {
    task.resources.iter().any(|resource| match goal.footing {
        Footing::Anything => true,
        Footing::Reservation => resource.is_dynamically_reserved(),
        Footing::Volume => resource.volume.is_some(),
    })
}

impl<'a> Scene<'a> {
    pub(super) fn watch_scheduler(&mut self, Event { actor, fact }: &Event) {
        match (*actor, fact) {
            (Actor::Agent(agent), Fact::TaskChanged { task, state: TaskState::Finished, .. }) => {
                if let Some((rules, task)) = self.ruled_task(agent, *task)
                    && rules.goal.finishes
                    && counts(rules.goal, task)
                {
                    let all = &mut self.past().scheduler.finished;
                    let finished = all.entry(task.key.framework).or_default();
                    *finished = (*finished + 1).min(rules.instances);
                }
            }
            (Actor::Scheduler(name), Fact::UninstallAsked) => {
                self.past().scheduler.uninstalling.insert(name, false);
            }
            (Actor::Scheduler(name), Fact::Sent { message, .. })
                if **message == Message::Call(Call::Teardown) =>
            {
                self.past().scheduler.uninstalling.entry(name).and_modify(|sent| *sent = true);
            }
            (Actor::Scheduler(name), _) if self.asks(SuppressionSurvives) => {
                self.watch_driver(name, fact)
            }
            _ => {}
        }
    }

    /// A task on an agent that has moved, if its framework has rules.
    pub(super) fn ruled_task(&self, agent: Name, task: TaskKey) -> Option<(&'a Rules, &'a Task)> {
        // One step can both admit a task and start it.
        let worlds = [self.before, self.after];
        let known = worlds.into_iter().find_map(|world| owners::task(world, agent, task));
        self.problem.rules(task.framework).zip(known)
    }

    fn watch_driver(&mut self, name: Name, fact: &Fact) {
        let Some(now) = self.after.scheduler(name).filter(|s| s.info.api.is_driver()) else {
            return;
        };
        let call = match fact {
            Fact::NotSent { call, .. } => &**call,
            Fact::Sent { message, .. } if let Message::Call(call) = &**message => call,
            Fact::Crashed(_) | Fact::DriverEnded(_) => {
                return drop(self.past().scheduler.suppressed.remove(&name));
            }
            _ => return,
        };
        let was_running =
            self.before.scheduler(name).is_some_and(|s| s.connection != Connection::Offline);
        let all = &mut self.past().scheduler.suppressed;
        let mut asked = all.remove(&name).unwrap_or_default();
        let mut survives = true;
        match call {
            Call::Subscribe { suppressed, .. } if was_running => survives = *suppressed == asked,
            Call::Subscribe { suppressed, .. } | Call::UpdateFramework { suppressed, .. } => {
                asked = suppressed.clone()
            }
            Call::Suppress(roles) => {
                asked.extend(if roles.is_empty() { &now.info.roles } else { roles })
            }
            Call::Revive(roles) => asked.retain(|role| !roles.is_empty() && !roles.contains(role)),
            _ => {}
        }
        all.extend((!asked.is_empty()).then_some((name, asked)));
        self.require(SuppressionSurvives, survives);
    }
}

impl Past {
    pub(super) fn start(&mut self, cluster: &Cluster, problem: &Problem) {
        let drivers = cluster.frameworks.iter().filter(|f| f.info.api.is_driver() && !f.offline);
        for framework in
            drivers.filter(|f| problem.asks(SuppressionSurvives) && !f.suppressed.is_empty())
        {
            self.suppressed.insert(framework.info.name, framework.suppressed.clone());
        }
    }

    pub(super) fn is_uninstalling(&self, framework: Name) -> bool {
        self.uninstalling.contains_key(&framework)
    }

    /// Being stuck and being starved have one target, and differ in the ways to it that count.
    pub(super) fn look(&self, problem: &Problem, world: &World, held: &holdings::Past) -> u64 {
        let goal = bit_if(problem, NotStuck, || {
            problem.programs.iter().all(|(info, rules)| match self.uninstalling.get(&info.name) {
                None => self.has_reached_goal(info.name, rules, world),
                Some(&has_torn_down) => {
                    let mut tasks = world.agents().flat_map(owners::running);
                    has_torn_down
                        && tasks.all(|task| task.key.framework != info.name)
                        && !held.has_spare(problem, world, info)
                }
            })
        });
        goal | bit_if(problem, NotStarved, || goal != 0)
    }

    fn has_reached_goal(&self, framework: Name, rules: &Rules, world: &World) -> bool {
        let tasks = world.agents().flat_map(owners::running);
        let running =
            tasks.filter(|task| task.key.framework == framework && counts(rules.goal, task));
        let reached = match rules.goal.finishes {
            true => self.finished.get(&framework).copied().unwrap_or(0),
            false => running.count(),
        };
        reached >= rules.instances
    }
}
