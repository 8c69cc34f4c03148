//! What each scheduler makes of each agent, from what it has sent and received.

use std::rc::Rc;

use offerlab_model::{Accept, Actor, Call, Fact, Map, Message, Offer, OperationState};
use offerlab_model::{Action, Link, TaskInfo, TaskState, World};
use offerlab_resources::{Name, Resource, Resources, Scalar, Value};
use offerlab_scenario::{History, Turn};

use super::belief::{Belief, Row, Usage, reserved};
use crate::checkpoint::Checkpoint;

/// A speculative operation that the scheduler has sent, and has heard no verdict on.
#[derive(Clone)]
struct Assumption {
    id: Option<Name>,
    consumed: Resources,
    converted: Resources,
    /// The reserved parts of the two.
    takes: Resources,
    makes: Resources,
    /// Set once an offer or a status has contradicted it.
    is_refuted: bool,
    /// Whether it is applied: it is not refuted, and its input is there.
    counts: bool,
}

/// One scheduler's picture of one agent.
#[derive(Clone, Default)]
struct Picture {
    /// The reservations and volumes that it takes to exist.
    known: Resources,
    ever_known: Resources,
    open: Vec<Assumption>,
    tasks: Vec<(Rc<TaskInfo>, bool)>,
    /// The size of each row, as of the latest offer at which the master had it in its books.
    sizes: Vec<(Row, Scalar)>,
}

#[derive(Clone, Default)]
pub(super) struct Assumptions {
    /// By framework and agent.
    places: Map<(Name, Name), usize>,
    pictures: Vec<Picture>,
    /// Each offer that has arrived, and its agent.
    offers: Vec<(Name, Name)>,
    /// Each scheduler's latest answer since it subscribed: the verb, and the offer.
    pub(super) answers: Map<Name, (&'static str, Name)>,
}

impl Assumptions {
    pub(super) fn of(history: &History) -> Rc<Self> {
        thread_local!(static LATEST: Checkpoint<Assumptions> = Checkpoint::default());
        LATEST.with(|checkpoint| checkpoint.fold(history, Self::take_in))
    }

    fn take_in(&mut self, history: &History) {
        let turns = history.iter().flat_map(|moment| moment.turns.iter().map(move |t| (moment, t)));
        for (moment, Turn { action, events, names, .. }) in turns {
            // Only in these turns does a scheduler send or receive more than an acknowledgement.
            match action {
                Action::Call { .. }
                | Action::Fire { actor: Actor::Scheduler(_), .. }
                | Action::Deliver { link: Link { to: Actor::Scheduler(_), .. }, .. } => {}
                _ => continue,
            }
            for event in events {
                let Actor::Scheduler(framework) = event.actor else { continue };
                let (Fact::Sent { message, .. } | Fact::Received { message, .. }) = &event.fact
                else {
                    continue;
                };
                match &**message {
                    Message::Offer(offer) => {
                        self.offers.push((names.of(offer.id), offer.agent.name));
                        self.offered(&moment.world, offer);
                    }
                    Message::Call(Call::Accept(accept)) => {
                        if let Some(&id) = accept.offers.first() {
                            self.accepted(framework, names.of(id), accept);
                        }
                    }
                    Message::Call(Call::Decline { offers, .. }) => {
                        if let Some(&id) = offers.first() {
                            self.answers.insert(framework, ("declined", names.of(id)));
                        }
                    }
                    Message::Subscribed => _ = self.answers.remove(&framework),
                    message => self.hear(framework, message),
                }
            }
        }
    }

    fn offered(&mut self, world: &World, offer: &Offer) {
        let record = world.master().books.as_ref().and_then(|books| books.agent(offer.agent));
        let (total, key) =
            (record.map(|record| &record.total), (offer.framework, offer.agent.name));
        let at = *self.places.entry(key).or_insert(self.pictures.len());
        if at == self.pictures.len() {
            self.pictures.push(Picture::default());
            self.pictures[at].measure(&offer.resources);
        }
        let picture = &mut self.pictures[at];
        total.into_iter().for_each(|total| picture.measure(total));
        picture.see(&offer.resources, total.is_some());
    }

    fn accepted(&mut self, framework: Name, offer: Name, accept: &Accept) {
        self.answers.insert(framework, ("accepted", offer));
        let agent = self.offers.iter().rfind(|(name, _)| *name == offer);
        let Some(&at) = agent.and_then(|&(_, agent)| self.places.get(&(framework, agent))) else {
            return;
        };
        let picture = &mut self.pictures[at];
        for operation in &accept.operations {
            picture
                .tasks
                .extend(operation.tasks().iter().map(|task| (Rc::new(task.clone()), false)));
            if operation.is_speculative() {
                let (consumed, converted) = (operation.consumed(), operation.converted());
                let (takes, makes) = (reserved(&consumed), reserved(&converted));
                let id = operation.id();
                picture.open.push(Assumption {
                    id,
                    consumed,
                    converted,
                    takes,
                    makes,
                    is_refuted: false,
                    counts: true,
                });
                picture.redo(picture.open.len() - 1);
            }
        }
    }

    fn hear(&mut self, framework: Name, message: &Message) {
        for ((_, agent), &at) in self.places.iter().filter(|((name, _), _)| *name == framework) {
            let picture = &mut self.pictures[at];
            let is_here = |named: Option<offerlab_model::AgentId>| {
                named.is_none_or(|named| named.name == *agent)
            };
            match message {
                Message::OperationUpdate(update) if is_here(update.agent) => {
                    update.id.into_iter().for_each(|id| picture.settle(id, update.status.state));
                }
                Message::TaskUpdate(update) => picture.move_task(update.task.id, update.state),
                Message::Call(Call::Teardown) => picture.tasks.clear(),
                _ => {}
            }
        }
    }

    pub(super) fn has_had_offer(&self, framework: Name, agent: Name) -> bool {
        self.places.contains_key(&(framework, agent))
    }

    /// It has no owners until the scheduler has had an offer from the agent.
    pub(super) fn belief(&self, framework: Name, agent: Name, rows: &[Row]) -> Belief {
        let Some(&at) = self.places.get(&(framework, agent)) else { return Belief::default() };
        let picture = &self.pictures[at];
        let ever_known = Some(picture.ever_known.clone());
        let mut belief = Belief { total: picture.known.clone(), ever_known, ..Belief::default() };
        for row in rows
            .iter()
            .filter(|row| !picture.size(**row).is_zero() || !row.amount(&picture.known).is_zero())
        {
            let rest = Value::Scalar(picture.size(*row) - row.amount(&picture.known));
            belief
                .total
                .insert(&Resource { provider: row.provider, ..Resource::new(row.name, rest) });
            belief.owners.push(row.provider);
        }
        for assumption in picture.open.iter().filter(|assumption| assumption.counts) {
            belief.consumed += &assumption.consumed;
            belief.converted += &assumption.converted;
        }
        for &(ref task, is_running) in &picture.tasks {
            let resources = task.resources.iter().collect();
            belief.tasks.push(Usage { name: task.id, resources, is_running });
        }
        belief
    }
}

impl Picture {
    fn measure(&mut self, total: &Resources) {
        for row in total.iter().map(Row::of) {
            self.sizes.retain(|(other, _)| *other != row);
            self.sizes.push((row, row.amount(total)));
        }
    }

    fn size(&self, row: Row) -> Scalar {
        self.sizes.iter().find(|(other, _)| *other == row).map_or(Scalar::ZERO, |&(_, size)| size)
    }

    /// Applies the assumptions from this one on, as far as their inputs are there.
    fn redo(&mut self, first: usize) {
        for assumption in &mut self.open[first..] {
            assumption.counts = !assumption.is_refuted && self.known.contains(&assumption.takes);
            if assumption.counts {
                self.known -= &assumption.takes;
                self.known += &assumption.makes;
            }
        }
        self.ever_known += &(&self.known - &self.ever_known);
    }

    /// Takes one assumption back, and judges those after it again.
    fn undo(&mut self, at: usize) {
        for assumption in self.open[at..].iter().rev().filter(|assumption| assumption.counts) {
            self.known -= &assumption.makes;
            self.known += &assumption.takes;
        }
        self.open[at].is_refuted = true;
        self.redo(at);
    }

    fn settle(&mut self, id: Name, state: OperationState) {
        if !state.is_terminal() {
            return;
        }
        // Of two with one id, the master refuses the later before the owner answers the earlier.
        let has_id = |assumption: &Assumption| assumption.id == Some(id);
        let at = match state {
            OperationState::Error => self.open.iter().rposition(has_id),
            _ => self.open.iter().position(has_id),
        };
        let Some(at) = at else { return };
        if state != OperationState::Finished {
            self.undo(at);
        }
        let Assumption { takes, makes, counts, .. } = self.open.remove(at);
        if state == OperationState::Finished && !counts && !self.known.contains(&makes) {
            self.known -= &takes;
            self.known += &makes;
        }
    }

    fn move_task(&mut self, id: Name, state: TaskState) {
        // TASK_ERROR is about the newest launch with this id: an earlier one may well be running.
        let has_id = |(task, _): &(Rc<TaskInfo>, bool)| task.id == id;
        let at = match state {
            TaskState::Error => self.tasks.iter().rposition(has_id),
            _ => self.tasks.iter().position(has_id),
        };
        let Some(at) = at else { return };
        if state.is_terminal() {
            self.tasks.remove(at);
        } else if state == TaskState::Running {
            self.tasks[at].1 = true;
            // Without an id, a task that runs on the result is all the confirmation there is.
            let used = reserved(&self.tasks[at].0.resources.iter().collect());
            let is_used = |made: &Resource| used.iter().any(|used| used.is_made_of(made));
            self.open.retain(|open| open.id.is_some() || !open.makes.iter().any(is_used));
        }
    }

    /// Takes in an offer. What no longer fits beside it in its row cannot be there.
    fn see(&mut self, offered: &Resources, knows_size: bool) {
        let shown = reserved(offered);
        // What it has unreserved or destroyed is evidently still there.
        while let Some(at) = self.open.iter().rposition(|open| {
            open.counts
                && !open.takes.is_empty()
                && !open.takes.intersection(&(&shown - &self.known)).is_empty()
        }) {
            self.undo(at);
        }
        if knows_size && !self.known.is_empty() {
            offered.iter().for_each(|resource| self.make_room(Row::of(resource), offered, &shown));
        }
        self.known += &(&shown - &self.known);
        self.ever_known += &(&self.known - &self.ever_known);
        // No status will ever close these, and nothing of them is left to show.
        let known = &self.known;
        let lasts = |open: &Assumption| {
            open.counts && open.makes.iter().any(|made| known.iter().any(|k| k.same_kind(made)))
        };
        self.open.retain(|open| open.id.is_some() || lasts(open));
    }

    fn make_room(&mut self, row: Row, offered: &Resources, shown: &Resources) {
        let room = self.size(row) - row.amount(offered);
        while row.amount(&self.known) > room {
            let unseen = &self.known - shown;
            let excess = row.amount(&unseen) - room;
            let is_unseen = |open: &Assumption| {
                open.counts && !row.amount(&open.makes.intersection(&unseen)).is_zero()
            };
            let Some(last) = unseen.iter().rfind(|r| Row::of(r) == row && excess > Scalar::ZERO)
            else {
                return;
            };
            match (self.open.iter().rposition(is_unseen), &last.value) {
                (Some(at), _) => self.undo(at),
                (None, &Value::Scalar(amount)) if last.volume.is_none() => {
                    self.known.remove(&last.with_value(Value::Scalar(amount.min(excess))));
                }
                (None, _) => self.known.remove(last),
            }
        }
    }
}
