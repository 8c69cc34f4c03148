//! An excerpt in the model's terms: a cluster to start from, and what each actor was seen to do.

mod agent_log;
mod calls_behind;
mod cast;
mod inventory;
mod master_log;
mod operator;
mod schedulers;
mod stand_ins;
mod stored;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use offerlab_model::{Cluster, Operation, OperationState, Release, TaskKey, TaskState};
use offerlab_resources::{Name, Resource, Resources};

pub(crate) use cast::{AGENT, SOME_PROVIDER};
pub(crate) use inventory::Inventory;

use crate::glog::Time;
use crate::said::Said;
use crate::survey::{Cite, Excerpt, Kept, Survey};
use cast::Cast;

/// Something that an actor does, and that its log shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mark {
    /// The master takes a call from a scheduler or an operator, or loses a scheduler.
    Call(LoggedCall),
    Started,
    Aborted,
    /// The agent aborts because it cannot write a checkpoint.
    CannotStore,
    /// With the tasks that the master then misses, sorted.
    Reregistered(Vec<Name>),
    Operation(Name, OperationState),
    Task(Name, TaskState),
    Disconnected,
    Unreachable,
    /// The master takes a report from the agent, and then has this total, if the log says.
    Report(Option<Resources>),
    /// A launch goes by the first of its tasks' names.
    Assigned(Name),
    Admitted(Name),
    Rejected(Name),
    KillHeard(Name),
    ProviderState(Name, Resources),
    ProviderLeft(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LoggedCall {
    Order(Rc<Order>),
    /// One of these, which the log cannot tell apart.
    AnyOf(Rc<[Order]>),
    Kill(TaskKey),
    Acknowledge(Name),
    /// The framework's scheduler disconnects.
    Leave(Name),
    Subscribe(Name),
    /// By TEARDOWN, or when its failover timeout runs out.
    Remove(Name),
    MarkGone,
}

impl LoggedCall {
    fn any_of(orders: impl IntoIterator<Item = Order>) -> Self {
        Self::AnyOf(orders.into_iter().collect())
    }

    /// Those of its first reading.
    pub(crate) fn operations(&self) -> &[Operation] {
        match self {
            Self::Order(order) => &order.operations,
            Self::AnyOf(orders) => orders.first().map_or(&[], |order| &order.operations),
            _ => &[],
        }
    }
}

/// An operator's operation, or the part of an ACCEPT that the master took.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Order {
    /// The framework and the role of its offers. `None` is an operator.
    pub(crate) sender: Option<(Name, Name)>,
    pub(crate) operations: Vec<Operation>,
}

/// How much of a total in the log is held against the model's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Totals {
    Whole,
    /// Only how much disk it has, since some operations on it are guessed.
    DiskSize,
    Nothing,
}

#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    pub(crate) mark: Mark,
    pub(crate) cite: Cite,
    pub(crate) time: Time,
    /// For a report: how many of the master's other sightings stand before it.
    pub(crate) after: usize,
}

/// The sightings of one actor, in order.
#[derive(Clone, Default)]
pub(crate) struct Strand {
    pub(crate) sightings: Vec<Sighting>,
    /// Whether whatever the actor does must be among them.
    pub(crate) is_watched: bool,
    /// Whether that stops after the last of them, since the other log goes on.
    pub(crate) ends_early: bool,
}

impl Strand {
    pub(crate) fn has(&self, test: impl Fn(&Mark) -> bool) -> bool {
        self.sightings.iter().any(|it| test(&it.mark))
    }

    /// A status that is logged again is a retry, which says nothing new.
    fn push(&mut self, mark: Mark, line: &Kept) {
        let is_status = matches!(mark, Mark::Operation(..) | Mark::Task(..));
        if !(is_status && self.has(|earlier| *earlier == mark)) {
            self.sightings.push(Sighting { mark, cite: line.cite, time: line.time, after: 0 });
        }
    }
}

/// An operation or a task.
#[derive(Clone)]
pub(crate) struct Work {
    /// As a sentence has it, such as `` `RESERVE r1` ``.
    pub(crate) title: String,
    pub(crate) cite: Cite,
}

#[derive(Clone)]
pub(crate) struct Evidence {
    pub(crate) cluster: Cluster,
    pub(crate) inventory: Inventory,
    pub(crate) master: Strand,
    /// The allocator logs these, a little after the master has acted.
    pub(crate) reports: Strand,
    pub(crate) agent: Strand,
    pub(crate) work: BTreeMap<Name, Work>,
    /// Tasks that were launched before the lines begin.
    pub(crate) earlier_tasks: BTreeSet<Name>,
    /// The operations whose statuses the logs would show.
    pub(crate) logs_statuses_of: BTreeSet<Name>,
    /// The operations that their owner never had, by its own word.
    pub(crate) disowned: BTreeSet<Name>,
    /// Those that a report lacked, so that the master asked about them.
    pub(crate) asked_about: BTreeSet<Name>,
    pub(crate) totals: Totals,
    /// Whether the lines begin with the agent's first registration.
    pub(crate) is_whole: bool,
    pub(crate) is_cut: bool,
    pub(crate) last_line: Option<Cite>,
    pub(crate) assumptions: Vec<String>,
}

impl Evidence {
    /// The error is a line that holds something which cannot be read.
    pub(crate) fn of(survey: &Survey, excerpt: &Excerpt, release: Release) -> Result<Self, Cite> {
        let leading = if excerpt.master.is_empty() { &excerpt.agent } else { &excerpt.master };
        let is_whole = said(leading).any(|(said, ..)| matches!(said, Said::Registered(_)));
        let mut cast = Cast::default();
        let (mut inventory, set_up) = Inventory::of(excerpt, &mut cast, is_whole);
        let (mut master, reports) = match excerpt.master.is_empty() {
            true => {
                (calls_behind::read(&excerpt.agent, &mut cast, &mut inventory)?, Strand::default())
            }
            false => master_log::read(excerpt, &mut cast, &inventory, set_up)?,
        };
        let is_guessed = operator::fill_in(&mut master, &mut inventory);
        if is_guessed {
            cast.assumptions.push(
                "A master does not log the resources of an operator's call. Each has what later \
                 calls need of it, or else a stand-in, and totals are compared only by their disk."
                    .to_owned(),
            );
        }
        let mut agent = agent_log::read(&excerpt.agent, &cast, &inventory);
        (master.ends_early, agent.ends_early) =
            (excerpt.master_ends_early, excerpt.agent_ends_early);
        if !is_whole || !master.is_watched {
            inventory.make_room(&master, &reports, is_whole);
        }
        let cluster = cast.cluster(survey, excerpt, &inventory, release);
        let disowned = disowned(excerpt, &cast);
        let asked_about = said(&excerpt.master).filter_map(|(said, ..)| match said {
            Said::Asked { uuid } => cast.operations.get(uuid).copied(),
            _ => None,
        });
        let asked_about = asked_about.collect();
        let Cast { work, earlier_tasks, logs_statuses_of, mut assumptions, .. } = cast;
        if !is_whole {
            assumptions.push(
                "The lines begin in the middle. The agent starts with what they show or use, and \
                 statuses of earlier work are left out of the search."
                    .to_owned(),
            );
        }
        let is_cut = excerpt.is_cut;
        Ok(Self {
            logs_statuses_of,
            disowned,
            asked_about,
            totals: if is_guessed || !master.is_watched { Totals::DiskSize } else { Totals::Whole },
            cluster,
            inventory,
            master,
            reports,
            agent,
            work,
            earlier_tasks,
            is_whole,
            is_cut,
            last_line: leading.last().map(|it| it.cite),
            assumptions,
        })
    }

    pub(crate) fn has_totals(&self) -> bool {
        self.reports.has(|_| true) || self.agent.has(|it| matches!(it, Mark::ProviderState(..)))
    }

    /// For lines from the middle, whose totals may owe something to what came before.
    pub(crate) fn without_totals(&self) -> Self {
        let mut evidence =
            Self { reports: Strand::default(), totals: Totals::Nothing, ..self.clone() };
        evidence.agent.sightings.retain(|it| !matches!(it.mark, Mark::ProviderState(..)));
        evidence.assumptions.push(
            "The agent's totals depend on what came before these lines, so they were not compared."
                .to_owned(),
        );
        evidence
    }

    /// Whether a total of the model's could have been logged as this one. Both are outlines.
    pub(crate) fn agree(&self, total: &Resources, logged: &Resources) -> bool {
        match self.totals {
            Totals::Whole => total.matches(logged),
            Totals::DiskSize => total.quantity("disk") == logged.quantity("disk"),
            Totals::Nothing => true,
        }
    }

    /// Whether either log has a line about the operation or the task, after the one that sends it.
    pub(crate) fn has_news_of(&self, name: Name) -> bool {
        self.has(|mark| matches!(*mark, Mark::Operation(it, _) | Mark::Task(it, _) | Mark::Assigned(it) if it == name))
    }

    /// How many operations, tasks and resources a world can hold.
    pub(crate) fn size(&self) -> usize {
        let Inventory { own, providers, converted, .. } = &self.inventory;
        let provided = providers.iter().map(|(_, list)| list.len()).sum::<usize>();
        self.work.len() + own.iter().chain(converted).count() + provided
    }

    /// Whether either log has such a mark.
    pub(crate) fn has(&self, test: impl Fn(&Mark) -> bool) -> bool {
        self.master.has(&test) || self.agent.has(&test)
    }
}

fn said(lines: &[Kept]) -> impl Iterator<Item = (Said<'_>, &str, &Kept)> {
    lines.iter().filter_map(|line| line.read().map(|(said, message)| (said, message, line)))
}

/// An owner also disowns an operation that it has forgotten, but only after a status of its own.
fn disowned(excerpt: &Excerpt, cast: &Cast) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    // A master logs the answer as a status first, and an agent afterwards.
    for (lines, own_lines) in [(&excerpt.master, 1), (&excerpt.agent, 0)] {
        let mut statuses = HashMap::new();
        for (said, ..) in said(lines) {
            match said {
                Said::OperationStatus { uuid, .. } => *statuses.entry(uuid).or_insert(0) += 1,
                Said::Disowned { uuid } if statuses.get(uuid).unwrap_or(&0) == &own_lines => {
                    names.extend(cast.operations.get(uuid));
                }
                _ => {}
            }
        }
    }
    names
}

/// What must be free for the master to take the operation.
fn needs(operation: &Operation) -> Vec<Resource> {
    match operation.operation_type().is_launch() {
        true => operation.resources(),
        false => operation.consumed().as_slice().to_vec(),
    }
}
