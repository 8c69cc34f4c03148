//! The state of a session, and the steps that change it.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::Duration;

use offerlab_interop::v1::events::Transcriber;
use offerlab_model::scheduler::Connection;
use offerlab_model::{AgentFault, Cluster, Fault, FrameworkConfig, SchedulerFault};
use offerlab_resources::Name;
use offerlab_scenario::{Automatic, History, Moment, Obstacle, Run, Step};
use serde_json::Value as Json;

use crate::events::Trimmings;
use crate::frameworks::Framework;
use crate::stand_ins::StandIns;
use crate::{Stream, Tape};

/// What makes this master differ from any other.
#[derive(Clone, Copy, Debug)]
pub struct Identity {
    pub address: SocketAddr,
    /// Since 1970, when the model's clock stood at zero.
    pub start: Duration,
}

/// What happens to a stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    /// A `scheduler.Event`.
    Event(Stream, Json),
    /// The master ends it.
    End(Stream),
    /// Its connection breaks.
    Cut(Stream),
}

/// An HTTP status that refuses a call, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub status: u16,
    pub text: String,
}

impl Rejection {
    pub fn new(status: u16, text: impl Into<String>) -> Self {
        Self { status, text: text.into() }
    }
}

pub struct Session {
    pub(crate) tape: Tape,
    pub(crate) identity: Identity,
    pub(crate) transcriber: Transcriber,
    pub(crate) stand_ins: StandIns,
    pub(crate) trimmings: Trimmings,
    pub(crate) frameworks: Vec<Framework>,
    /// Those that the scenario declares for programs to take, in order.
    pub(crate) free_names: Vec<Name>,
    /// A digest of each executor's description, by framework, agent and id.
    pub(crate) executors: HashMap<(Name, Name, Name), u64>,
    /// Counts frameworks, streams and operations, to give each an id.
    pub(crate) counts: [u64; 3],
    pub(crate) outputs: Vec<Output>,
    pub(crate) remarks: Vec<String>,
    /// Something has happened at which Mesos allocates without waiting for its interval.
    pub(crate) is_allocation_urgent: bool,
    unread: usize,
}

impl Session {
    /// Goes on from the cursor of `run`.
    ///
    /// A framework without rules has nobody to answer its offers. If the run has no steps, it only
    /// lends its name to a program. Otherwise it disconnects.
    pub fn start(run: &Run, identity: Identity) -> Result<Self, Obstacle> {
        let is_by_hand = |it: &FrameworkConfig| it.rules.is_none() && it.idle.is_none();
        let mut cluster = Cluster::clone(run.cluster());
        let lenders = cluster.frameworks.extract_if(.., |it| is_by_hand(it) && run.position() == 0);
        let free_names = lenders.map(|config| config.info.name).collect();
        let tape = Tape::new(cluster);
        let mut session = Self {
            stand_ins: StandIns::new(&tape.now().world),
            tape,
            identity,
            transcriber: Transcriber::default(),
            trimmings: Trimmings::default(),
            frameworks: Vec::new(),
            free_names,
            executors: HashMap::new(),
            counts: [0; 3],
            outputs: Vec::new(),
            remarks: Vec::new(),
            is_allocation_urgent: false,
            unread: 0,
        };
        session.transcribe();
        run.history()
            .iter()
            .flat_map(|moment| &moment.step)
            .try_for_each(|step| session.take(step))?;
        session.take(&Step::Hold(Automatic::Allocation))?;
        let cluster = session.cluster().clone();
        let leavers = cluster.frameworks.iter().filter(|it| is_by_hand(it));
        let faults = leavers.map(|it| Fault::Scheduler(it.info.name, SchedulerFault::Disconnect));
        // Mesos's own executors have sent TASK_STARTING since 1.5.
        let is_old = cluster.design.has(offerlab_model::Difference::NoProviders);
        let agents = cluster.agents.iter().filter(|_| !is_old);
        for fault in
            faults.chain(agents.map(|it| Fault::Agent(it.name, AgentFault::ReportStarting)))
        {
            // One that is refused is already so.
            let _ = session.take(&Step::Fault { fault, operation: None });
        }
        Ok(session)
    }

    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    pub fn cluster(&self) -> &Cluster {
        &self.tape.cluster
    }

    pub fn now(&self) -> &Rc<Moment> {
        self.tape.now()
    }

    /// The frameworks that programs have made, the oldest first.
    pub fn programs(&self) -> impl Iterator<Item = Name> {
        self.frameworks.iter().map(|framework| framework.name)
    }

    /// The streams that have been told SUBSCRIBED, and are still open.
    pub fn streams(&self) -> impl Iterator<Item = Stream> {
        self.frameworks.iter().filter_map(|framework| framework.stream)
    }

    /// What the header `Mesos-Stream-Id` says of a stream: a UUID.
    pub fn stream_id(&self, Stream(number): Stream) -> String {
        format!("{}{number:012x}", self.identity.uuid_stem())
    }

    pub fn take(&mut self, step: &Step) -> Result<(), Obstacle> {
        self.tape.take(step)?;
        self.unread += 1;
        self.transcribe();
        self.close_streams(step);
        Ok(())
    }

    /// Adds a sentence to the latest step, for whoever reads the run.
    pub fn note(&mut self, sentence: &str) {
        self.tape.note(sentence);
    }

    /// The program has closed this stream, or stopped reading it.
    pub fn hang_up(&mut self, stream: Stream) {
        let owner = self.frameworks.iter().find(|it| it.latest_stream() == Some(stream));
        if let Some(name) = owner.map(|framework| framework.name) {
            let fault = Fault::Scheduler(name, SchedulerFault::Disconnect);
            // It is refused only if the framework has no connection left to lose.
            let _ = self.take(&Step::Fault { fault, operation: None });
        }
    }

    fn close_streams(&mut self, step: &Step) {
        let world = &self.tape.now().world;
        let close = if matches!(step, Step::Call { .. }) { Output::End } else { Output::Cut };
        for framework in &mut self.frameworks {
            if world.scheduler(framework.name).is_none_or(|it| it.connection == Connection::Offline)
            {
                let streams =
                    framework.stream.take().into_iter().chain(framework.waiting.drain(..));
                self.outputs.extend(streams.map(close));
            }
        }
    }

    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }

    /// What the program's author should know and no step shows, such as why a SUBSCRIBE was refused.
    pub fn take_remarks(&mut self) -> Vec<String> {
        std::mem::take(&mut self.remarks)
    }

    /// Shows each step since the last time, with some of the moments before it.
    pub fn read_steps(&mut self, mut read: impl FnMut(&History)) {
        let history = self.tape.history();
        (history.len() - self.unread..history.len()).for_each(|at| read(&history[..=at]));
        self.unread = 0;
        self.tape.shorten();
    }
}

impl Identity {
    /// The first four groups of a UUID, with their hyphens.
    pub(crate) fn uuid_stem(&self) -> String {
        let (seconds, nanos) = (self.start.as_secs() as u32, self.start.subsec_nanos());
        format!(
            "{seconds:08x}-{:04x}-4{:03x}-8{:03x}-",
            self.address.port(),
            nanos >> 18,
            nanos >> 6 & 0xfff
        )
    }

    pub(crate) fn master_id(&self) -> String {
        format!("{}{:012x}", self.uuid_stem(), 0)
    }
}
