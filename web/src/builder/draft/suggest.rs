//! Filling the form in, so that it is never empty and usually right.

use offerlab_explain::story::preview;
use offerlab_model::design::TwoProviders;
use offerlab_model::{
    Action, AgentCapability, Call, Difference, Fact, Message, OperationType, OperatorCall,
};
use offerlab_resources::{DiskType, Name, Resource, Resources, Scalar, Value};
use offerlab_scenario::{Moment, Run};

use super::{Draft, DraftOperation, Part, Setting, Source, Standing};
use crate::run::{Column, DEFAULT_FILTER, unused_name};

const TASK_NAMES: [&str; 4] = ["web", "api", "db", "cache"];
/// How far back to look for names that have been used.
const NAMED_STEPS: usize = 1000;

impl Draft {
    /// The form of the ACCEPT that led to this moment, if one did.
    pub(crate) fn sent_in(moment: &Moment, all: &[Source]) -> Option<Self> {
        let turn = moment.turns.first()?;
        let Action::Call { call: Call::Accept(accept), .. } = &turn.action else { return None };
        let source =
            |&id| all.iter().find(|source| source.name() == Some(turn.names.of(id))).cloned();
        let sources: Vec<_> = accept.offers.iter().map(source).collect::<Option<_>>()?;
        let first = sources.first()?;
        let operations = accept
            .operations
            .iter()
            .map(|operation| DraftOperation::showing(operation, first))
            .collect();
        let refuse = accept.refuse.map_or(DEFAULT_FILTER.to_owned(), |after| {
            Scalar::from_thousandths(after.0).to_string()
        });
        Some(Self { sources, operations, refuse })
    }

    pub(crate) fn empty(source: Source) -> Self {
        Self { sources: vec![source], operations: Vec::new(), refuse: DEFAULT_FILTER.to_owned() }
    }

    /// RESERVE and LAUNCH, or whichever of them makes sense.
    pub(crate) fn starting_from(source: Source, run: &Run) -> Self {
        let launches = source.standing != Standing::Operator;
        let mut draft = Self::empty(source);
        if !draft.offered().iter().any(Resource::is_dynamically_reserved) || !launches {
            draft.insert(0, OperationType::Reserve, run);
        }
        if launches {
            draft.insert(draft.operations.len(), OperationType::Launch, run);
        }
        draft
    }

    /// What is left of the offers before the operation at `index`.
    pub(super) fn left_before(&self, index: usize, run: &Run) -> Resources {
        let earlier = Self { operations: self.operations[..index].to_vec(), ..self.clone() };
        let step = earlier.steps().ok().filter(|_| index > 0).and_then(|mut steps| steps.pop());
        let left = step
            .and_then(|step| preview(run.history(), &step).ok()?.operations.pop())
            .map(|last| last.left);
        left.unwrap_or_else(|| self.offered())
    }

    pub(super) fn insert(&mut self, index: usize, kind: OperationType, run: &Run) {
        let Some(source) = self.sources.first() else { return };
        let (left, taken) = (self.left_before(index, run), self.taken_names(run));
        let fresh =
            |stem: &str| unused_name(stem, &|name| taken.iter().any(|other| *other == name));
        let mut operation = DraftOperation::blank(kind, fresh(stem(kind)), source);
        match kind {
            OperationType::Launch => operation.parts.push(self.new_task(&left, run)),
            OperationType::LaunchGroup => {
                operation.parts.extend([self.new_executor(&left, run), self.new_task(&left, run)])
            }
            _ => {
                let input = usual_input(kind, &left, run.cluster().design.two_providers);
                if gets_feedback(source, run) {
                    operation.set(Setting::Id, operation.name.as_str());
                }
                operation.set(
                    Setting::Volume,
                    if taken.contains(&"data".into()) { fresh("data").as_str() } else { "data" },
                );
                if let Some(disk) = input.first() {
                    operation.set(Setting::By, Column::of(disk).show(&share(disk, 25).value));
                    operation.set(
                        Setting::Profile,
                        if disk.source.is_some_and(|s| s.profile.is_none()) { "fast" } else { "" },
                    );
                }
                operation.parts.push(Part::new("", false, &input));
            }
        }
        if operation.word(Setting::Role).is_none() {
            let role =
                run.cluster().frameworks.iter().find_map(|framework| framework.info.roles.first());
            operation.set(Setting::Role, role.map_or("", |role| role.as_str()));
        }
        self.operations.insert(index, operation);
    }

    /// A quarter of the unreserved cpus and mem or half of the reserved, and any reserved disk.
    pub(super) fn new_task(&self, left: &Resources, run: &Run) -> Part {
        let taken = self.taken_names(run);
        let is_taken = |name: &str| taken.iter().any(|other| *other == name);
        let id = TASK_NAMES
            .into_iter()
            .find(|name| !is_taken(name))
            .unwrap_or_else(|| unused_name("task", &is_taken).as_str());
        let best = |name| {
            left.iter()
                .filter(|r| r.name == name)
                .max_by_key(|r| (r.volume.is_some(), r.is_reserved()))
        };
        let mut resources: Vec<_> = ["cpus", "mem"]
            .into_iter()
            .filter_map(best)
            .map(|r| share(r, if r.is_reserved() { 50 } else { 25 }))
            .collect();
        let disk =
            best("disk").filter(|disk| disk.is_dynamically_reserved() || disk.volume.is_some());
        resources.extend(
            disk.filter(|disk| disk.disk_type() != Some(DiskType::Raw)).map(|disk| share(disk, 67)),
        );
        Part::new(id, false, &resources)
    }

    pub(super) fn new_executor(&self, left: &Resources, run: &Run) -> Part {
        let taken = self.taken_names(run);
        let wanted = [("cpus", 100), ("mem", 128_000), ("disk", 128_000)].into_iter().filter_map(
            |(name, thousandths)| {
                let pool = left.iter().find(|r| r.name == name && !r.is_indivisible())?;
                Some(pool.with_value(Value::Scalar(Scalar::from_thousandths(thousandths))))
            },
        );
        Part::new(
            &unused_name("e", &|name| taken.iter().any(|other| *other == name)),
            true,
            &wanted.collect::<Vec<_>>(),
        )
    }

    /// The names of operations, tasks, executors and volumes in the run and in this draft.
    pub(super) fn taken_names(&self, run: &Run) -> Vec<Name> {
        let mut names = Vec::new();
        for turn in run.history().iter().rev().take(NAMED_STEPS).flat_map(|moment| &moment.turns) {
            let mut sent: Vec<&offerlab_model::Operation> = Vec::new();
            if let Action::Operator(OperatorCall::Apply { operation, .. }) = &turn.action {
                sent.push(operation);
            }
            for event in &turn.events {
                if let Fact::Sent { message, .. } = &event.fact
                    && let Message::Call(Call::Accept(accept)) = &**message
                {
                    sent.extend(&accept.operations);
                }
            }
            for operation in sent {
                names.extend(operation.tasks().iter().map(|task| task.id).chain([operation.name]));
                names.extend(
                    operation.converted().iter().filter_map(|resource| Some(resource.volume?.id)),
                );
            }
        }
        for operation in &self.operations {
            names.extend(
                operation.parts.iter().map(|part| Name::new(&part.id)).chain([operation.name]),
            );
            names.extend(operation.word(Setting::Id));
            names.extend(
                operation.word(Setting::Volume).filter(|_| operation.kind == OperationType::Create),
            );
        }
        names
    }
}

impl DraftOperation {
    pub(super) fn blank(kind: OperationType, name: Name, source: &Source) -> Self {
        let (parts, settings) = Default::default();
        let mut operation = Self {
            kind,
            name,
            parts,
            settings,
            as_other_kinds: Vec::new(),
            shared: false,
            target: DiskType::Mount,
            shows_options: source.role().is_none(),
        };
        operation.set(Setting::Role, source.role().map_or("", Name::as_str));
        operation.set(Setting::Principal, source.principal.map_or("", Name::as_str));
        operation
    }
}

pub(super) fn stem(kind: OperationType) -> &'static str {
    match kind {
        OperationType::Reserve => "r",
        OperationType::Unreserve => "u",
        OperationType::Create => "c",
        OperationType::Destroy => "d",
        OperationType::GrowVolume => "g",
        OperationType::ShrinkVolume => "s",
        OperationType::CreateDisk | OperationType::DestroyDisk => "k",
        OperationType::Launch | OperationType::LaunchGroup => "launch",
    }
}

/// An id kills a V0 driver's process, and some agents send no status of their own.
fn gets_feedback(source: &Source, run: &Run) -> bool {
    let Some(scheduler) = source.framework().and_then(|name| run.now().world.scheduler(name))
    else {
        return true;
    };
    !scheduler.info.api.is_driver()
        && run
            .now()
            .world
            .agents()
            .all(|agent| !agent.config.lacks.contains(&AgentCapability::OperationFeedback))
        && !run.cluster().design.has(Difference::RefusesOperationIds)
}

fn usual_input(
    kind: OperationType,
    left: &Resources,
    two_providers: TwoProviders,
) -> Vec<Resource> {
    let first = |fits: &dyn Fn(&Resource) -> bool| {
        left.iter().find(|resource| fits(resource)).cloned().into_iter().collect()
    };
    match kind {
        OperationType::Reserve => {
            let free = || left.iter().filter(|resource| !resource.is_reserved());
            let mut disks = free().filter(|resource| {
                resource.provider.is_some() && resource.disk_type() != Some(DiskType::Raw)
            });
            match disks.next() {
                Some(disk) => {
                    let second = disks.find(|other| {
                        two_providers == TwoProviders::Split && other.provider != disk.provider
                    });
                    [Some(disk), second].iter().flatten().map(|disk| share(disk, 60)).collect()
                }
                None => free()
                    .filter(|r| r.name == "cpus" || r.name == "mem")
                    .map(|r| share(r, 50))
                    .collect(),
            }
        }
        OperationType::Unreserve => {
            let reserved = || {
                left.iter().filter(|resource| {
                    resource.is_dynamically_reserved() && resource.volume.is_none()
                })
            };
            reserved()
                .filter(|r| reserved().next().is_some_and(|first| first.provider == r.provider))
                .cloned()
                .collect()
        }
        OperationType::Create => {
            first(&|r| r.name == "disk" && r.is_reserved() && r.volume.is_none())
        }
        OperationType::CreateDisk => first(&|r| r.disk_type() == Some(DiskType::Raw)),
        OperationType::DestroyDisk => first(&|r| r.source.is_some_and(|disk| disk.id.is_some())),
        _ => first(&|r| r.volume.is_some()),
    }
}

/// About that share of a resource, rounded down to a figure that is easy to read.
fn share(resource: &Resource, percent: u64) -> Resource {
    let Value::Scalar(whole) = resource.value else { return resource.clone() };
    let exact = whole.thousandths() / 100 * percent;
    let steps: &[u64] = if offerlab_explain::amount::is_bytes(&resource.name) {
        &[1_024_000, 128_000, 1000]
    } else {
        &[500, 100]
    };
    let round = steps
        .iter()
        .find(|&&step| exact >= step)
        .map(|step| exact / step * step)
        .filter(|_| !resource.is_indivisible());
    resource.with_value(Value::Scalar(round.map_or(whole, Scalar::from_thousandths)))
}
