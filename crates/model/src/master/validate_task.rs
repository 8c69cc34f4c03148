//! `validation::task`, short of whether the resources were offered.

use offerlab_resources::{Resource, Resources, is_valid_id};

use super::Books;
use super::allocator::{MIN_CPUS, MIN_MEM};
use super::validate_conversion::{require, validate_resources, validate_volume_ids};
use crate::{Executor, Offer, Refusal, TaskInfo, TaskKey};

pub(super) fn validate_task(
    books: &Books,
    offer: &Offer,
    task: &TaskInfo,
    executor: Option<&Executor>,
) -> Result<(), Refusal> {
    validate_member(books, offer, task)?;
    let Some(executor) = executor else { return Ok(()) };
    validate_executor(books, offer, executor)?;
    require(
        !executor.resources.iter().any(Resource::is_shared),
        Refusal::ExecutorWithSharedVolume,
    )?;
    validate_together(std::slice::from_ref(task), executor)
}

pub(super) fn validate_group(
    books: &Books,
    offer: &Offer,
    tasks: &[TaskInfo],
    executor: &Executor,
) -> Result<(), Refusal> {
    require(!tasks.is_empty(), Refusal::NoResources)?;
    for task in tasks {
        validate_member(books, offer, task)?;
        let same = task.executor.as_ref().is_none_or(|own| {
            own.id == executor.key.id && executor.resources.matches(&own.resources.iter().collect())
        });
        require(same, Refusal::ExecutorDiffers(executor.key.id))?;
    }
    validate_executor(books, offer, executor)?;
    let has = |name| executor.resources.quantity(name);
    require(
        has("cpus") >= MIN_CPUS && has("mem") >= MIN_MEM && !has("disk").is_zero(),
        Refusal::ExecutorTooSmall,
    )?;
    validate_together(tasks, executor)
}

fn validate_member(books: &Books, offer: &Offer, task: &TaskInfo) -> Result<(), Refusal> {
    require(is_valid_id(&task.id), Refusal::InvalidId(task.id))?;
    let framework = books.frameworks.get(&offer.framework);
    let unreachable =
        framework.is_some_and(|record| record.unreachable_tasks.contains_key(&task.id));
    let tracked = books.task(TaskKey { framework: offer.framework, id: task.id }).is_some();
    require(!tracked && !unreachable, Refusal::TaskIdInUse(task.id))?;
    require(task.agent.is_none_or(|agent| agent == offer.agent), Refusal::WrongAgent)?;
    task.defect.map_or(Ok(()), |defect| Err(Refusal::Defective(defect)))?;
    require(!task.resources.is_empty(), Refusal::NoResources)?;
    validate_resources(&task.resources)?;
    validate_volume_ids(&task.resources.iter().collect())
}

fn validate_executor(books: &Books, offer: &Offer, executor: &Executor) -> Result<(), Refusal> {
    let id = executor.key.id;
    require(is_valid_id(&id), Refusal::InvalidId(id))?;
    validate_resources(executor.resources.as_slice())?;
    let running = books.agent(offer.agent).and_then(|agent| agent.executors.get(&executor.key));
    let same = running.is_none_or(|running| {
        (running.role, running.runs_groups) == (executor.role, executor.runs_groups)
            && running.resources.matches(&executor.resources)
    });
    require(same, Refusal::ExecutorDiffers(id))
}

/// No volume id twice, and no port or set item claimed by two members.
fn validate_together(tasks: &[TaskInfo], executor: &Executor) -> Result<(), Refusal> {
    let (mut sum, mut overlaps) = (executor.resources.clone(), false);
    for task in tasks {
        let claims = |r: &Resource| {
            sum.iter().any(|other| other.name == r.name && other.value.overlaps(&r.value))
        };
        overlaps |= task.resources.iter().any(claims);
        sum += &task.resources.iter().collect::<Resources>();
    }
    validate_volume_ids(&sum)?;
    require(!overlaps, Refusal::Overlap)
}
