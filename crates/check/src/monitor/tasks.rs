//! Which tasks run, and on which volumes.

use std::collections::{BTreeMap, BTreeSet};

use offerlab_model::agent::{Agent, Container};
use offerlab_model::{Actor, Call, Event, Fact, Message, OperationKind};
use offerlab_model::{Task, TaskKey, TaskState, World};
use offerlab_resources::{Name, Resource};
use offerlab_scenario::plan::Property::*;

use super::{Input, Scene, bit_if, owners};
use crate::Problem;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Past {
    /// The instance that launched each task, where a framework has several.
    launchers: BTreeMap<TaskKey, usize>,
    /// The volumes on which a task has run, and whose work is not done.
    data: BTreeSet<Data>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Data {
    volume: Volume,
    framework: Name,
    /// `None` if no rule launched the task, or the volume is shared.
    instance: Option<usize>,
    is_destroyed: bool,
}

/// Its agent, its role and its id.
type Volume = (Name, Option<Name>, Name);

fn volumes<'a>(
    agent: Name,
    resources: impl IntoIterator<Item = &'a Resource>,
) -> impl Iterator<Item = Volume> {
    resources.into_iter().filter_map(move |one| Some((agent, one.role(), one.volume?.id)))
}

fn containers(agent: &Agent) -> impl Iterator<Item = (&TaskKey, &Container)> {
    agent.memory.iter().flat_map(|memory| memory.workload.containers.iter())
}

impl Past {
    /// An operator who marks an agent gone gives up its data, even if the machine returns.
    pub(super) fn give_up(&mut self, agents: &BTreeSet<Name>) {
        self.data.retain(|data| !agents.contains(&data.volume.0));
    }
}

impl Scene<'_> {
    /// `earlier` are the events of the same step before this one.
    pub(super) fn watch_tasks(&mut self, Event { actor, fact }: &Event, earlier: &[Event]) {
        if !self.asks(NoVolumeLost) && !self.asks(SameVolume) {
            return;
        }
        match (*actor, fact) {
            (Actor::Scheduler(framework), Fact::Sent { message, .. }) => {
                self.note_launchers(framework, message, earlier)
            }
            (Actor::Agent(agent), Fact::TaskChanged { task, state, .. }) => {
                let Some((rules, task)) = self.ruled_task(agent, *task) else { return };
                if *state == TaskState::Running {
                    self.starts(agent, task, rules.instances);
                } else if *state == TaskState::Finished && rules.goal.finishes {
                    let done = self.volumes_of(agent, task);
                    self.past().tasks.data.retain(|data| !done.contains(&data.volume));
                }
            }
            (Actor::Scheduler(framework), Fact::UninstallAsked) => {
                self.past().tasks.data.retain(|data| data.framework != framework)
            }
            (_, Fact::Applied(submission)) => {
                if let OperationKind::Destroy(destroyed) = &submission.operation.kind {
                    volumes(submission.agent.name, destroyed).for_each(|one| self.destroys(one));
                }
            }
            _ => {}
        }
    }

    fn note_launchers(&mut self, framework: Name, message: &Message, earlier: &[Event]) {
        let has_several = self.problem.rules(framework).is_some_and(|rules| rules.instances > 1);
        let instance = earlier.iter().rev().find_map(|event| match event.fact {
            Fact::Ruled { instance, .. } if has_several => Some(instance),
            _ => None,
        });
        if let (Message::Call(Call::Accept(accept)), Some(instance)) = (message, instance) {
            let tasks = accept.operations.iter().flat_map(|operation| operation.tasks());
            for key in tasks.map(|task| TaskKey { framework, id: task.id }) {
                let earlier = self.notes().tasks.launchers.insert(key, instance);
                // The other instance's task of that name may be about to start.
                if earlier.is_some_and(|earlier| earlier != instance) {
                    self.consult(Input::Shared);
                }
            }
        }
    }

    /// Those of the tasks in its group and of its executor are also the task's.
    fn resources_of(&self, agent: Name, task: &Task) -> Vec<Resource> {
        let agents = [self.before, self.after].into_iter().filter_map(|world| world.agent(agent));
        let own = agents.flat_map(containers).map(|(_, container)| container);
        let mut resources: Vec<_> = task.resources.iter().cloned().collect();
        for container in own.filter(|one| one.tasks.iter().any(|one| one.task.key == task.key)) {
            let group = container.groups.iter().find(|group| group.contains(&task.key.id));
            let members = container.tasks.iter().map(|member| &member.task);
            let members = members.filter(|one| group.is_some_and(|ids| ids.contains(&one.key.id)));
            resources.extend(members.flat_map(|member| &member.resources).cloned());
            resources.extend(container.executor.iter().flat_map(|own| &own.resources).cloned());
        }
        resources
    }

    fn volumes_of(&self, agent: Name, task: &Task) -> Vec<Volume> {
        volumes(agent, &self.resources_of(agent, task)).collect()
    }

    fn starts(&mut self, agent: Name, task: &Task, instances: usize) {
        let (framework, resources) = (task.key.framework, self.resources_of(agent, task));
        let past = self.past();
        if past.scheduler.is_uninstalling(framework) {
            return;
        }
        let instance =
            past.tasks.launchers.get(&task.key).copied().or((instances == 1).then_some(0));
        if instance.is_some() && self.asks(SameVolume) {
            let used: Vec<_> = volumes(agent, &resources).collect();
            let is_at_home = self.is_at_home(framework, instance, &used);
            self.require(SameVolume, is_at_home);
        }
        for resource in &resources {
            let instance = instance.filter(|_| !resource.is_shared());
            let data = |volume| Data { volume, framework, instance, is_destroyed: false };
            self.past().tasks.data.extend(volumes(agent, [resource]).map(data));
        }
    }

    /// Whether a task has all the data of its instance, and none of another.
    fn is_at_home(&mut self, framework: Name, instance: Option<usize>, used: &[Volume]) -> bool {
        let (world, past) = (self.owners(), self.past());
        // A scheduler is not to blame for a volume that went with its provider.
        past.tasks.data.retain(|&Data { volume, is_destroyed, .. }| {
            let exists = volumes(volume.0, &owners::total(world, volume.0)).any(|v| v == volume);
            is_destroyed || exists
        });
        past.tasks.data.iter().filter(|data| data.instance.is_some()).all(|data| {
            let is_used = used.contains(&data.volume) && !data.is_destroyed;
            is_used == ((data.framework, data.instance) == (framework, instance))
        })
    }

    fn destroys(&mut self, volume: Volume) {
        let all = &mut self.past().tasks.data;
        let lost: Vec<_> =
            all.extract_if(.., |data| data.volume == volume && !data.is_destroyed).collect();
        all.extend(lost.iter().map(|&data| Data { is_destroyed: true, ..data }));
        self.require(NoVolumeLost, lost.is_empty());
    }
}

pub(super) fn look(problem: &Problem, world: &World) -> u64 {
    bit_if(problem, OneTaskPerVolume, || world.agents().any(|a| shares_a_volume(problem, a)))
        | bit_if(problem, NoExtraTask, || {
            let mut programs = problem.programs.iter();
            programs.any(|(info, rules)| running_launches(world, info.name) > rules.instances)
        })
}

/// Whether a volume that is not shared has two users, of which one follows rules.
fn shares_a_volume(problem: &Problem, agent: &Agent) -> bool {
    let executors = containers(agent).filter(|(_, one)| one.started && !one.exited);
    let executors = executors.flat_map(|(_, container)| &container.executor);
    let users = executors
        .map(|executor| (executor.key.framework, &executor.resources))
        .chain(owners::running(agent).map(|task| (task.key.framework, &task.resources)));
    let mut taken = BTreeMap::new();
    for (framework, resources) in users {
        let has_rules = problem.rules(framework).is_some();
        for volume in volumes(agent.config.name, resources.iter().filter(|one| !one.is_shared())) {
            if taken.insert(volume, has_rules).is_some_and(|rival| rival || has_rules) {
                return true;
            }
        }
    }
    false
}

/// A task group counts as one.
pub(crate) fn running_launches(world: &World, framework: Name) -> usize {
    let own = world.agents().flat_map(containers).filter(|(key, _)| key.framework == framework);
    let count = |(_, container): (_, &Container)| {
        let running = container.tasks.iter().filter(|one| one.state == TaskState::Running);
        let group = |id| container.groups.iter().position(|group| group.contains(&id));
        running.map(|one| group(one.task.key.id)).collect::<BTreeSet<_>>().len()
    };
    own.map(count).sum()
}
