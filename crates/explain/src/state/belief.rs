//! What one actor takes an agent's resources to be, and how that compares with the truth.

use offerlab_model::{Actor, Map, OperationRecord, TaskState, Uuid, World};
use offerlab_resources::{Name, Resource, Resources, Scalar};

use super::truth::{Truth, own_total};
use crate::amount;

/// One resource name of one owner. `provider` is `None` for the agent's own.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Row {
    pub(super) name: Name,
    pub(super) provider: Option<Name>,
}

impl Row {
    pub(super) fn of(resource: &Resource) -> Self {
        Self { name: resource.name, provider: resource.provider }
    }

    pub(super) fn all(world: &World, agent: Name) -> Vec<Self> {
        let own = world.agent(agent).into_iter().flat_map(|agent| &agent.config.resources);
        let provided = world.providers_of(agent).flat_map(|provider| &provider.config.resources);
        let mut rows: Vec<Self> = Vec::new();
        for row in own.chain(provided).map(Self::of) {
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
        rows.sort_by_key(|row| amount::rank(row.name));
        rows
    }

    pub(super) fn amount(self, resources: &Resources) -> Scalar {
        resources.iter().filter(|r| Self::of(r) == self).map(Resource::quantity).sum()
    }

    fn reserved(self, resources: &Resources) -> Resources {
        reserved(&resources.filter(|resource| Self::of(resource) == self))
    }
}

/// The reserved part, without disk sources: a disk that changes its type is still the same space.
pub(super) fn reserved(resources: &Resources) -> Resources {
    let reserved = resources.iter().filter(|resource| resource.is_reserved());
    reserved.map(|r| Resource { source: None, allocation: None, ..r.clone() }).collect()
}

fn sum(resources: &Resources) -> Scalar {
    resources.iter().map(Resource::quantity).sum()
}

/// A task, as far as the actor knows.
#[derive(Clone)]
pub(super) struct Usage {
    pub(super) name: Name,
    pub(super) resources: Resources,
    pub(super) is_running: bool,
}

#[derive(Default)]
pub(super) struct Belief {
    /// The owners that it has a picture of.
    pub(super) owners: Vec<Option<Name>>,
    pub(super) total: Resources,
    /// What its unconfirmed operations take and make.
    pub(super) consumed: Resources,
    pub(super) converted: Resources,
    /// The sources of disk operations whose result it has yet to hear.
    pub(super) set_aside: Resources,
    pub(super) tasks: Vec<Usage>,
    /// A scheduler's picture is partial: of reservations it has only ever known these.
    pub(super) ever_known: Option<Resources>,
}

/// One row of a belief, set against the truth.
#[derive(Default)]
pub(super) struct JudgedRow {
    pub(super) confirmed: Resources,
    pub(super) speculated: Resources,
    pub(super) imagined: Resources,
    /// Unreserved by an operation that the owner has not confirmed.
    pub(super) released: Scalar,
    /// Counted as unreserved, although the owner has it reserved.
    pub(super) overlooked: Scalar,
    /// Whether the owner has a volume where this belief has bare disk.
    pub(super) overlooks_volume: bool,
    pub(super) capacity: Scalar,
    /// The owner's capacity, if this belief's is stale.
    pub(super) real_capacity: Option<Scalar>,
}

impl JudgedRow {
    pub(super) fn is_wrong(&self) -> bool {
        !self.imagined.is_empty() || !self.overlooked.is_zero() || self.real_capacity.is_some()
    }
}

impl Belief {
    /// That of the master, the agent or one of its providers. A scheduler keeps no total.
    pub(super) fn of(world: &World, actor: Actor, agent: Name) -> Self {
        let mut belief = Self::default();
        match actor {
            Actor::Master => belief.read_master(world, agent),
            Actor::Agent(_) => belief.read_agent(world, agent),
            Actor::Provider(name) => {
                if let Some(provider) = world.provider(name).filter(|p| !p.stored.removed) {
                    belief.owners.push(Some(name));
                    belief.total = provider.stored.total.clone();
                }
            }
            Actor::Scheduler(_) => {}
        }
        belief
    }

    fn read_master(&mut self, world: &World, agent: Name) {
        let books = world.master().books.as_ref();
        let Some(record) = books.and_then(|books| books.agents.get(&agent)) else { return };
        self.total = record.total.clone();
        self.owners.push(None);
        for (&name, (total, _)) in record.providers.iter() {
            // A re-registration takes providers out of the total until the agent reports them.
            if total.is_empty() || record.total.iter().any(|r| r.provider == Some(name)) {
                self.owners.push(Some(name));
            }
        }
        self.await_all(&record.operations);
        record.tasks.values().for_each(|record| self.count(&record.task, record.state));
    }

    fn read_agent(&mut self, world: &World, name: Name) {
        let Some(agent) = world.agent(name) else { return };
        self.total = own_total(world, agent);
        self.owners.push(None);
        let mut workload = &agent.stored.workload;
        if let Some(memory) = &agent.memory {
            for (&name, copy) in memory.providers.iter().filter(|(_, c)| c.version.is_some()) {
                self.owners.push(Some(name));
                self.total += &copy.total;
            }
            self.await_all(&memory.operations);
            workload = &memory.workload;
        }
        workload.tasks().for_each(|known| self.count(&known.task, known.state));
        for task in workload.launches().flat_map(|launch| &launch.tasks) {
            self.count(task, TaskState::Staging);
        }
    }

    fn await_all(&mut self, records: &Map<Uuid, OperationRecord>) {
        for record in records.values().filter(|r| !r.is_terminal() && !r.submission.is_part()) {
            let operation = &record.submission.operation;
            if operation.is_speculative() {
                self.consumed += &operation.consumed();
                self.converted += &operation.converted();
            } else {
                self.set_aside += &operation.consumed();
            }
        }
    }

    fn count(&mut self, task: &offerlab_model::Task, state: TaskState) {
        if !state.is_terminal() {
            let (name, resources) = (task.key.id, task.resources.clone());
            self.tasks.push(Usage { name, resources, is_running: state == TaskState::Running });
        }
    }

    /// `None` if it does not track the row.
    pub(super) fn judge(&self, actor: Actor, row: Row, truth: &Truth) -> Option<JudgedRow> {
        if !self.owners.contains(&row.provider) {
            return None;
        }
        let (believed, set_aside) = (row.reserved(&self.total), row.reserved(&self.set_aside));
        // Only what fits none of the owner's totals, present or coming, is false.
        let (mut imagined, mut overlooked) = (believed.clone(), Scalar::MAX);
        for total in truth.open_to(actor) {
            let real = row.reserved(total);
            let surplus = &(&believed - &real) - &set_aside;
            let knowable = self.ever_known.as_ref().map(|known| real.intersection(known));
            let missed = &(&knowable.unwrap_or(real) - &believed) - &set_aside;
            overlooked = overlooked.min(sum(&missed) - sum(&surplus));
            imagined = imagined.intersection(&surplus);
        }
        let real = row.reserved(truth.now());
        let (sound, unconfirmed) = (&believed - &imagined, &self.converted - &self.consumed);
        let awaited = row.reserved(&unconfirmed);
        let certain = (&believed - &awaited).intersection(&real);
        let speculated = (&sound - &certain).intersection(&awaited);
        let (capacity, real_capacity) = (row.amount(&self.total), row.amount(truth.now()));
        let knows_capacity = self.ever_known.is_none() && row.amount(&self.set_aside).is_zero();
        let is_hidden = |real: &Resource| real.volume.is_some() && imagined.holds(&real.bare());
        Some(JudgedRow {
            confirmed: &sound - &speculated,
            speculated,
            released: row.amount(&unconfirmed) - sum(&awaited) - overlooked,
            overlooked,
            overlooks_volume: (&real - &believed).iter().any(is_hidden),
            imagined,
            capacity,
            real_capacity: (knows_capacity && capacity != real_capacity).then_some(real_capacity),
        })
    }

    pub(super) fn is_wrong(&self, actor: Actor, rows: &[Row], truth: &Truth) -> bool {
        rows.iter().any(|&row| self.judge(actor, row, truth).is_some_and(|v| v.is_wrong()))
    }
}

/// The first of the master and the agent whose copy is false, with a row in which it is.
pub(super) fn disagreement(world: &World, agent: Name) -> Option<(Actor, Row)> {
    let (truth, rows) = (Truth::of(world, agent), Row::all(world, agent));
    [Actor::Master, Actor::Agent(agent)].into_iter().find_map(|actor| {
        let belief = Belief::of(world, actor, agent);
        Some((actor, *rows.iter().find(|&&row| belief.is_wrong(actor, &[row], &truth))?))
    })
}
