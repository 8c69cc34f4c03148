//! What the schedulers hold reserved, by amount: leaks and double reservations.

use std::collections::{BTreeMap, BTreeSet};

use offerlab_model::master::Standing;
use offerlab_model::rules::Rules;
use offerlab_model::spec::OperationBody;
use offerlab_model::{Actor, Call, Event, Fact, FrameworkInfo, Message};
use offerlab_model::{Operation, OperationKind, Submission, World};
use offerlab_resources::{Name, Reservation, Resource, Resources};
use offerlab_scenario::plan::Property::{NoDoubleReservation, NoLeak, NoVolumeLost, SameVolume};

use super::{Scene, bit_if, owners};
use crate::Problem;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Past {
    /// What the master has rolled back on each agent. If the agent has it, no offer can show that.
    erased: BTreeMap<Name, Resources>,
    /// The agents that an operator has marked gone. Nobody can use or release what they hold.
    gone: BTreeSet<Name>,
    has_merged: bool,
    /// For each framework and resource, in thousandths. A rule that has not fired adds nothing.
    needs: BTreeMap<(Name, Name), u64>,
}

/// The dynamic reservations, and each volume once more on top of the disk that it is made of.
fn claims(resources: &Resources) -> Resources {
    let resources = resources.distinct();
    let reserved = resources.iter().map(Resource::bare).filter(Resource::is_dynamically_reserved);
    reserved.chain(resources.iter().filter(|one| one.volume.is_some()).cloned()).collect()
}

/// The reservation or the volume that an operation adds.
pub(crate) fn made_by(submission: &Submission) -> Resources {
    let made = claims(&submission.operation.converted());
    match submission.operation.kind {
        OperationKind::Reserve(_) => made,
        _ => made.filter(|resource| resource.volume.is_some()),
    }
}

fn gone_agents(world: &World) -> BTreeSet<Name> {
    let with = |standing| {
        let agents = world.master().registry.agents.iter();
        agents.filter(move |(_, own)| **own == standing).map(|(id, _)| id.name)
    };
    with(Standing::Gone).filter(|name| with(Standing::Admitted).all(|own| own != *name)).collect()
}

impl Scene<'_> {
    pub(super) fn watch_holdings(&mut self, Event { actor, fact }: &Event) {
        match (*actor, fact) {
            (Actor::Master, _) if self.minds_holdings() => self.watch_books(fact),
            (Actor::Scheduler(name), Fact::Sent { message, .. })
                if self.asks(NoDoubleReservation)
                    && let Message::Call(Call::Accept(accept)) = &**message =>
            {
                self.notes().holdings.note_needs(name, &accept.operations)
            }
            (_, Fact::Applied(submission))
                if self.asks(NoDoubleReservation) && self.merges(*actor, submission) =>
            {
                self.past().holdings.has_merged = true
            }
            _ => {}
        }
    }

    fn minds_holdings(&self) -> bool {
        [NoLeak, NoDoubleReservation, NoVolumeLost, SameVolume]
            .into_iter()
            .any(|property| self.asks(property))
            || self.problem.programs.iter().any(|(_, rules)| rules.goal.uninstalls)
    }

    fn watch_books(&mut self, fact: &Fact) {
        let gone = gone_agents(self.after);
        if gone != gone_agents(self.before) {
            self.past().tasks.give_up(&gone);
            self.past().holdings.gone = gone;
        }
        let (agent, before, after) = match fact {
            Fact::Overwrote { owner: Actor::Agent(agent), before, after } => {
                (*agent, claims(before), claims(after))
            }
            Fact::Speculated(submission) => {
                (submission.agent.name, Resources::new(), made_by(submission))
            }
            Fact::AgentRegistered { agent, known: false } => {
                return drop(self.past().holdings.erased.remove(&agent.name));
            }
            _ => return,
        };
        let all = &mut self.past().holdings.erased;
        let erased = &(&all.remove(&agent).unwrap_or_default() + &before) - &after;
        all.extend((!erased.is_empty()).then_some((agent, erased)));
    }

    /// Whether a RESERVE has landed on top of an equal one.
    fn merges(&self, owner: Actor, submission: &Submission) -> bool {
        let rules = submission.framework().and_then(|name| self.problem.rules(name));
        let (OperationKind::Reserve(_), Some(rules)) = (&submission.operation.kind, rules) else {
            return false;
        };
        // A program does not say which of its reservations are meant to be alike.
        if rules.rules.is_empty() {
            return false;
        }
        let total = match owner {
            Actor::Provider(name) => self.after.provider(name).map(|p| p.stored.total.clone()),
            _ => self.after.agent(submission.agent.name).map(owners::own_total),
        };
        let total: Resources = total.iter().flatten().map(Resource::bare).collect();
        submission.operation.converted().iter().any(|made| {
            let held = total.filter(|resource| resource.same_kind(made)).quantity(&made.name);
            held.thousandths() > made.quantity().thousandths().saturating_mul(sharers(rules, made))
        })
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

fn thousandths<'a>(resources: impl IntoIterator<Item = &'a Resource>, name: Name) -> u64 {
    let named = resources.into_iter().filter(|resource| resource.name == name);
    named.fold(0, |sum, resource| sum.saturating_add(resource.quantity().thousandths()))
}

/// What a launch asks for, with its executors.
fn launched(operation: &Operation) -> impl Iterator<Item = &Resource> {
    let of_group = match &operation.kind {
        OperationKind::LaunchGroup { executor, .. } => Some(executor),
        _ => None,
    };
    let tasks = operation.tasks().iter();
    let executors = tasks.clone().filter_map(|task| task.executor.as_ref()).chain(of_group);
    tasks.flat_map(|task| &task.resources).chain(executors.flat_map(|it| &it.resources))
}

impl Past {
    /// An instance needs the most that one RESERVE has taken, or that one ACCEPT has launched.
    fn note_needs(&mut self, framework: Name, operations: &[Operation]) {
        let reserves = operations.iter().filter(|it| matches!(it.kind, OperationKind::Reserve(_)));
        let launches: Vec<_> = operations.iter().flat_map(launched).cloned().collect();
        let reserves = reserves.map(|it| it.converted().iter().cloned().collect());
        for asked in reserves.chain([launches]) {
            for &Resource { name, .. } in &asked {
                let need = self.needs.entry((framework, name)).or_default();
                *need = thousandths(&asked, name).max(*need);
            }
        }
    }

    fn allowance(&self, framework: Name, rules: &Rules, name: Name) -> u64 {
        self.needs.get(&(framework, name)).map_or(0, |it| it.saturating_mul(rules.instances as u64))
    }

    pub(super) fn look(&self, problem: &Problem, world: &World) -> u64 {
        let mut frameworks = problem.programs.iter().map(|(info, _)| info);
        bit_if(problem, NoLeak, || {
            !frameworks.clone().any(|info| self.has_spare(problem, world, info))
        }) | bit_if(problem, NoDoubleReservation, || {
            !self.has_merged && !frameworks.any(|info| self.has_too_much(problem, world, info))
        })
    }

    /// What the owners on each agent hold for a framework's roles, and it could release.
    fn held(
        &self,
        problem: &Problem,
        world: &World,
        info: &FrameworkInfo,
    ) -> impl Iterator<Item = (Name, Resources)> {
        let agents = world.agents().filter(|agent| !self.gone.contains(&agent.config.name));
        agents.map(move |agent| {
            let name = agent.config.name;
            let mut held = claims(&owners::total(world, name));
            let configured = world.providers_of(name).flat_map(|one| &one.config.resources);
            held = &held - &claims(&configured.chain(&agent.config.resources).collect());
            for excused in
                [problem.foreign.get(&name), self.erased.get(&name)].into_iter().flatten()
            {
                held = &held - excused;
            }
            (name, held.filter(|one| one.role().is_some_and(|role| info.roles.contains(&role))))
        })
    }

    /// Whether some of it is used by no task and no executor.
    pub(super) fn has_spare(&self, problem: &Problem, world: &World, info: &FrameworkInfo) -> bool {
        self.held(problem, world, info).any(|(agent, held)| {
            let in_use = world.agent(agent).map(owners::in_use).unwrap_or_default();
            !(&held - &claims(&in_use)).is_empty()
        })
    }

    /// Nothing says who made a reservation, so frameworks that share a role share their allowances.
    fn has_too_much(&self, problem: &Problem, world: &World, info: &FrameworkInfo) -> bool {
        let held: Vec<_> = self.held(problem, world, info).map(|(_, held)| held).collect();
        let reserved = || held.iter().flatten().filter(|resource| resource.volume.is_none());
        let sharers = || problem.programs.iter().filter(|(f, _)| !f.roles.is_disjoint(&info.roles));
        reserved().any(|&Resource { name, .. }| {
            let allowances = sharers().map(|(it, rules)| self.allowance(it.name, rules, name));
            thousandths(reserved(), name) > allowances.fold(0, u64::saturating_add)
        })
    }
}
