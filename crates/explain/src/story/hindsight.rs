//! Running a copy to its end, to see what becomes of operations and tasks that were valid.

use std::rc::Rc;
use std::sync::Arc;

use offerlab_model::design::Versions;
use offerlab_model::{
    Actor, Crash, Event, Fact, FailCause, LaunchRejection, Message, Submission, Task, TaskState,
};
use offerlab_resources::{DiskType, Resource};
use offerlab_scenario::{Moment, Names};

use super::line::{Slots, who};
use super::preview::{Notice, Preview, notice};
use super::{belief, crash, launch, provider};

/// A preview runs on every keystroke. What takes more deliveries than this gets no warning.
pub(super) const DELIVERIES: usize = 150;

/// Something that the master let through.
pub(super) enum Watch {
    Operation(Arc<Submission>),
    Task(Arc<Task>),
}

impl Watch {
    pub(super) fn of(fact: &Fact) -> Option<Self> {
        match fact {
            Fact::Speculated(one) | Fact::SetAside(one) => Some(Self::Operation(one.clone())),
            Fact::Booked(task) => Some(Self::Task(task.clone())),
            _ => None,
        }
    }

    fn is(&self, submission: &Arc<Submission>) -> bool {
        matches!(self, Self::Operation(own) if Arc::ptr_eq(own, submission))
    }

    fn travels_in(&self, message: &Message) -> bool {
        match (self, message) {
            (
                _,
                Message::ApplyOperation { submission, .. }
                | Message::CheckpointResources { cause: Some(submission), .. },
            ) => self.is(submission),
            (Self::Task(task), Message::Launch(launch)) => {
                launch.tasks.iter().any(|member| Arc::ptr_eq(member, task))
            }
            _ => false,
        }
    }
}

/// What has gone wrong so far, which later failures are blamed on.
#[derive(Default)]
struct Trail {
    /// The operations that providers failed or dropped.
    undone: Vec<Arc<Submission>>,
    /// The resource of the last refused publish, if it named one.
    unpublished: Option<Option<Resource>>,
    stamps_maximum: bool,
}

/// `watched` pairs each thing with the position of its operation in the call.
pub(super) fn settle(mut now: Rc<Moment>, mut watched: Vec<(usize, Watch)>, preview: &mut Preview) {
    let providers = now.world.providers().flat_map(|provider| provider.stored.operations.values());
    let undone = providers.filter(|record| {
        record.is_terminal() && record.latest.state != offerlab_model::OperationState::Finished
    });
    let mut trail = Trail {
        undone: undone.map(|record| record.submission.clone()).collect(),
        unpublished: None,
        stamps_maximum: now.world.design().versions == Versions::Maximum,
    };
    for _ in 0..DELIVERIES {
        let mut arrived = None;
        for (event, names) in now.events() {
            match &event.fact {
                Fact::Received { message, .. } => arrived = Some(&**message),
                Fact::Failed { submission, .. } | Fact::Dropped { submission, .. } => {
                    trail.undone.push(submission.clone())
                }
                Fact::PublishRefused { resource } => {
                    trail.unpublished = Some(resource.as_deref().cloned())
                }
                Fact::Crashed(cause) if event.actor == Actor::Master => {
                    preview.call = Some(aborts(event.actor, cause));
                    return;
                }
                _ => {}
            }
            watched.retain(|(position, watch)| {
                let Some(notice) = outcome(watch, event, arrived, names, &trail) else {
                    return true;
                };
                if let Some(operation) = preview.operations.get_mut(*position) {
                    operation.notice = operation.notice.take().or(notice);
                }
                false
            });
        }
        let step = now.next_delivery().filter(|_| !watched.is_empty());
        let Some(next) = step.and_then(|step| Moment::after(&[now], &step).ok()) else { return };
        now = Rc::new(next);
    }
}

fn aborts(actor: Actor, cause: &Crash) -> Notice {
    let mut slots = Slots::default();
    slots.set("who", &who(actor));
    crash::cause(&mut slots, cause);
    let culprit = match cause {
        Crash::MissingInput { missing, .. } => Some(Resource::clone(missing)),
        _ => None,
    };
    let headline = if cause.is_abort() {
        "Valid, but {who} will abort."
    } else {
        "Valid, but {who} will die."
    };
    // These three show in the call itself.
    let hindsight =
        !matches!(cause, Crash::CreateOnPool(_) | Crash::ZeroAmount(_) | Crash::DuplicateTask(_));
    Notice { hindsight, culprit, ..notice(&slots, headline, "{Check}.") }
}

/// `Some` once the event decides it, holding a notice unless it went well.
fn outcome(
    watch: &Watch,
    event: &Event,
    arrived: Option<&Message>,
    names: &Names,
    trail: &Trail,
) -> Option<Option<Notice>> {
    let mut slots = Slots::default();
    slots.stamps_maximum = trail.stamps_maximum;
    let (mut culprit, mut hindsight) = (None, true);
    let text = match (&event.fact, watch) {
        (Fact::Applied(submission), _) if watch.is(submission) => return Some(None),
        (Fact::Crashed(cause), _) if arrived.is_some_and(|message| watch.travels_in(message)) => {
            return Some(Some(aborts(event.actor, cause)));
        }
        (Fact::Lost { link, message }, _) if watch.travels_in(message) => {
            slots.set("to", &who(link.to));
            "It will be lost on its way, because {to} will be down or cut off."
        }
        (Fact::Failed { submission, cause }, _) if watch.is(submission) => {
            provider::failed(&mut slots, cause);
            hindsight = *cause != FailCause::NotAMountDisk;
            "{Who} will fail it {cause}."
        }
        (Fact::StreamClosed(submission), _) if watch.is(submission) => {
            "{Who} will fail to store it, and close its stream."
        }
        (Fact::Dropped { submission, cause }, _) if watch.is(submission) => {
            provider::dropped(&mut slots, *cause, event.actor, names);
            "{Who} will drop it: {cause}."
        }
        (Fact::LaunchRejected { launch, cause }, Watch::Task(task))
            if launch.tasks.iter().any(|member| Arc::ptr_eq(member, task)) =>
        {
            launch::rejected(&mut slots, cause, names);
            culprit = match cause {
                LaunchRejection::NotCheckpointed(resource) => Some(Resource::clone(resource)),
                LaunchRejection::VersionMismatch { owner: Actor::Provider(name), .. } => {
                    task.resources.iter().find(|one| one.provider == Some(*name)).cloned()
                }
                _ => None,
            };
            "{Who} will drop it: {cause}."
        }
        (Fact::TaskChanged { task: key, state, .. }, Watch::Task(task)) if *key == task.key => {
            if *state == TaskState::Running {
                return Some(None);
            }
            slots.set("state", state);
            match &trail.unpublished {
                Some(resource) => {
                    provider::refused_publish(&mut slots, resource.as_ref());
                    culprit = resource.clone();
                    let is_own = |wanted: &Resource| {
                        task.resources.iter().any(|own| {
                            own.provider.is_some() && own.quantity() == wanted.quantity()
                        })
                    };
                    hindsight =
                        resource.as_ref().and_then(Resource::disk_type) != Some(DiskType::Raw);
                    if hindsight && !resource.iter().all(is_own) {
                        "The provider is asked to publish the disks of all the agent's tasks together, and will refuse: {cause}."
                    } else {
                        "The provider will refuse to publish that disk: {cause}."
                    }
                }
                None => "{Who} will report {state} for it before it runs.",
            }
        }
        _ => return None,
    };
    slots.set("who", &who(event.actor));
    let headline = match watch {
        Watch::Operation(submission) => {
            slots.set("name", &submission.operation.name);
            "Valid, but {name} will not take effect."
        }
        Watch::Task(task) => {
            slots.set("name", &task.key.id);
            "Valid, but {name} will not start."
        }
    };
    let mut found = Notice { hindsight, ..notice(&slots, headline, text) };
    // The root cause says more than the check that catches it.
    if let Some(root) = trail.undone.iter().find(|one| belief::feeds(one, culprit.as_slice())) {
        slots.set("root", &root.operation.name);
        slots.set("owner", &super::scene::owner(root));
        found.text =
            slots.fill("Its disk comes from {root}, which {owner} does not apply. ") + &found.text;
    }
    Some(Some(Notice { culprit, ..found }))
}
