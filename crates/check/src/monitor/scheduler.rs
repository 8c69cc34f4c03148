//! The properties of a scheduler, and that of its V0 driver.

use std::collections::{BTreeMap, BTreeSet};

use offerlab_model::rules::{Footing, Goal, Rules};
use offerlab_model::scheduler::Connection;
use offerlab_model::spec::OperationBody;
use offerlab_model::{Actor, Call, Cluster, Event, Fact, Message, OperationKind, Submission};
use offerlab_model::{Task, TaskState, World};
use offerlab_resources::{Name, Reservation, Resource, Resources, Scalar, Value};
use offerlab_scenario::plan::Property::*;

use super::{Scene, bit_if, owners};
use crate::Problem;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Past {
    /// How many tasks of each framework have finished, up to what its goal asks for.
    finished: BTreeMap<Name, usize>,
    /// The volumes on which a task has run, and whose work is not done.
    data: BTreeSet<Volume>,
    /// What the master has rolled back. If an agent has one, no offer can show that.
    erased: BTreeSet<Resource>,
    /// The roles that each V0 scheduler has told its driver to suppress.
    suppressed: BTreeMap<Name, BTreeSet<Name>>,
}

/// Its agent, its role and its id.
type Volume = (Name, Option<Name>, Name);

fn volumes<'a>(
    agent: Name,
    resources: impl IntoIterator<Item = &'a Resource>,
) -> impl Iterator<Item = Volume> {
    resources.into_iter().filter_map(move |one| Some((agent, one.role(), one.volume?.id)))
}

/// Each reservation and each volume, whatever its amount.
fn kinds(resources: &Resources) -> BTreeSet<Resource> {
    let all = resources.iter().flat_map(|resource| [resource.clone(), resource.bare()]);
    all.filter(Resource::is_converted)
        .map(|kind| kind.with_value(Value::Scalar(Scalar::default())))
        .collect()
}

fn counts(goal: Goal, task: &Task) -> bool {
    task.resources.iter().any(|resource| match goal.footing {
        Footing::Anything => true,
        Footing::Reservation => resource.is_dynamically_reserved(),
        Footing::Volume => resource.volume.is_some(),
    })
}

impl Scene<'_> {
    pub(super) fn watch_scheduler(&mut self, Event { actor, fact }: &Event) {
        match (*actor, fact) {
            (Actor::Agent(agent), Fact::TaskChanged { task, state, .. }) => {
                let rules = self.problem.rules(task.framework);
                // One step can both admit a task and start it.
                let worlds = [self.before, self.after];
                let known = worlds.into_iter().find_map(|world| owners::task(world, agent, *task));
                if let Some((rules, task)) = rules.zip(known) {
                    self.task_changed(agent, rules, task, *state);
                }
            }
            (Actor::Master, _) if self.asks(NoLeak) => self.watch_books(fact),
            (_, Fact::Applied(submission)) => self.applied(*actor, submission),
            (Actor::Scheduler(name), _) if self.asks(SuppressionSurvives) => {
                self.watch_driver(name, fact)
            }
            _ => {}
        }
    }

    fn watch_books(&mut self, fact: &Fact) {
        let (erased, known) = match fact {
            Fact::Overwrote { owner: Actor::Agent(_), before, after } => {
                (kinds(before), kinds(after))
            }
            Fact::Speculated(submission) => {
                (BTreeSet::new(), kinds(&submission.operation.converted()))
            }
            Fact::AgentRegistered { known: false, .. } => {
                return self.past().scheduler.erased.clear();
            }
            _ => return,
        };
        let all = &mut self.past().scheduler.erased;
        *all = &(&*all | &erased) - &known;
    }

    fn task_changed(&mut self, agent: Name, rules: &Rules, task: &Task, state: TaskState) {
        if state == TaskState::Running && self.asks(NoVolumeLost) {
            self.past().scheduler.data.extend(volumes(agent, &task.resources));
        } else if state == TaskState::Finished && rules.goal.finishes {
            let past = &mut self.past().scheduler;
            volumes(agent, &task.resources).for_each(|volume| _ = past.data.remove(&volume));
            let finished = past.finished.entry(task.key.framework).or_default();
            *finished = (*finished + usize::from(counts(rules.goal, task))).min(rules.instances);
        }
    }

    fn applied(&mut self, owner: Actor, submission: &Submission) {
        let (agent, rules) =
            (submission.agent.name, submission.framework().and_then(|f| self.problem.rules(f)));
        match (&submission.operation.kind, rules) {
            (OperationKind::Destroy(destroyed), _) if self.asks(NoVolumeLost) => {
                for volume in volumes(agent, destroyed) {
                    let had_data = self.past().scheduler.data.remove(&volume);
                    self.require(NoVolumeLost, !had_data);
                }
            }
            (OperationKind::Reserve(_), Some(rules)) if self.asks(NoDoubleReservation) => {
                let total = match owner {
                    Actor::Provider(name) => {
                        self.after.provider(name).map(|p| p.stored.total.clone())
                    }
                    _ => self.after.agent(agent).map(owners::own_total),
                };
                let total: Resources = total.iter().flatten().map(Resource::bare).collect();
                let is_single = |made: &Resource| {
                    let held =
                        total.filter(|resource| resource.same_kind(made)).quantity(&made.name);
                    held.thousandths()
                        <= made.quantity().thousandths().saturating_mul(sharers(rules, made))
                };
                self.require(
                    NoDoubleReservation,
                    submission.operation.converted().iter().all(is_single),
                );
            }
            _ => {}
        }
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

/// How many instances make a reservation that looks like this one.
fn sharers(rules: &Rules, made: &Resource) -> u64 {
    let Some(Reservation::Dynamic { labels: own, .. }) = made.reservations.last() else { return 1 };
    let is_alike = rules.operations().any(|spec| {
        matches!(&spec.body, OperationBody::Reserve { labels, .. }
            if labels.len() == own.len() && labels.iter().all(|label| own.contains(label)))
    });
    if is_alike { rules.instances as u64 } else { 1 }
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

    pub(super) fn look(&self, problem: &Problem, world: &World) -> u64 {
        let goal = bit_if(problem, NotStuck, || {
            problem
                .programs
                .iter()
                .all(|(info, rules)| self.has_reached_goal(info.name, rules, world))
        });
        goal | bit_if(problem, NoLeak, || !self.has_spare_reservation(problem, world))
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

    /// Whether an owner holds a reservation or a volume of one of the schedulers that nothing uses.
    fn has_spare_reservation(&self, problem: &Problem, world: &World) -> bool {
        let is_ours = |role| problem.programs.iter().any(|(info, _)| info.roles.contains(&role));
        world.agents().any(|agent| {
            let excused = kinds(&(&owners::in_use(agent) + &problem.foreign));
            let held = kinds(&owners::total(world, agent.config.name));
            held.difference(&excused)
                .any(|kind| kind.role().is_some_and(is_ours) && !self.erased.contains(kind))
        })
    }
}
