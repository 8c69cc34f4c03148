//! One run of the program, with one plan of faults.

mod faults;
mod idle;
mod outcome;
mod rest;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::net::Ipv4Addr;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use offerlab_check::Question;
use offerlab_check::watch::{Goal, Watch};
use offerlab_model::{Actor, Fact, Link, Message, TaskKey, TaskState};
use offerlab_scenario::plan::FaultKind;
use offerlab_scenario::{Moment, Run, Step};
pub(super) use outcome::{Outcome, Violation};
use tokio::net::TcpListener;

use super::menu::Occasion;
use super::program::Program;
use super::strike::Point;
use super::{Setup, Strike};
use crate::api::{self, Route};
use crate::http::{self, Line, Request, Response, Site};
use crate::master::Master;
pub(super) use rest::QUIET_SHARE;
use rest::{Next, Rest};

/// A program that makes the run longer than this never rests.
const MOST_STEPS: usize = 5_000;
/// A program that subscribes again and again must not keep the run alive by that.
const SUBSCRIPTIONS_THAT_ARE_NEWS: usize = 3;

/// What one run is to do.
#[derive(Clone)]
pub(super) struct Order<'a> {
    pub(super) setup: &'a Setup<'a>,
    pub(super) questions: Vec<Question>,
    /// `None` for a run that is to find it out.
    pub(super) goal: Option<Goal>,
    pub(super) plan: Vec<Strike>,
    /// Whether to list where one more fault would fit.
    pub(super) lists_sequels: bool,
    /// The bits of the questions that other runs have violated, which are not worth a long wait.
    pub(super) settled: Option<&'a AtomicU64>,
    /// For a run that is to find out the goal, if it must wait longer than such runs do.
    pub(super) least_wait: Duration,
    /// After so many changes in the cluster since its last fault, a run only goes round in circles.
    pub(super) most_news: usize,
    pub(super) deadline: Option<Instant>,
}

impl Order<'_> {
    fn is_called_off(&self) -> bool {
        self.setup.interrupt.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|end| end <= Instant::now())
    }
}

/// What the sockets and the loop that drives the run share.
struct Trial {
    master: Master,
    program: Program,
    watch: Watch,
    rest: Rest,
    plan: Vec<Strike>,
    /// Of each fault that has struck.
    kinds: Vec<FaultKind>,
    last_fault_step: usize,
    /// How often each place has come up since the previous fault.
    visits: HashMap<String, usize>,
    sequels: Option<Vec<(Strike, FaultKind)>>,
    slow_link: Option<Link>,
    /// Counts what may have woken the program, and what shows that it is awake.
    traffic: u64,
    subscriptions: usize,
    /// This life of the program has yet to make a call.
    is_starting: bool,
    /// Since the last fault, and as in the order.
    news: usize,
    most_news: usize,
    /// Why the plan's next fault has not struck, if its point has come.
    misfit: Option<String>,
    /// What this life of the program has last been told of each task.
    told: BTreeMap<TaskKey, TaskState>,
    last_refusal: Option<String>,
    failure: Option<io::Error>,
}

struct Shared(RefCell<Trial>);

impl Site for Shared {
    async fn answer(&self, request: Request, line: Rc<Line>) -> Option<Response> {
        let mut trial = self.0.borrow_mut();
        let response = match api::route(&request, &trial.master.session) {
            Route::Scheduler(call) => trial.take_call(call, line),
            Route::Other(response) => Some(response),
            Route::Unknown => {
                trial.last_refusal =
                    Some(format!("A request for {} was answered 404.", request.uri().path()));
                Some(api::not_found())
            }
        };
        trial.publish();
        drop(trial);
        self.notice_traffic();
        response
    }

    fn notice_traffic(&self) {
        let mut trial = self.0.borrow_mut();
        trial.traffic += 1;
        trial.master.bell.notify_one();
    }
}

/// `on_rest` is called when the run first has nothing to do but wait. `None` if it is called off.
pub(super) fn run(order: &Order, on_rest: impl FnOnce()) -> io::Result<Option<Outcome>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    tokio::task::LocalSet::new().block_on(&runtime, async {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let shared = Rc::new(Shared(RefCell::new(Trial::start(order, listener.local_addr()?)?)));
        tokio::task::spawn_local(http::listen(listener, shared.clone()));
        drive(&shared.0, order, on_rest).await
    })
}

async fn drive(
    trial: &RefCell<Trial>,
    order: &Order<'_>,
    on_rest: impl FnOnce(),
) -> io::Result<Option<Outcome>> {
    let (bell, mut on_rest) = (trial.borrow().master.bell.clone(), Some(on_rest));
    let (mut idleness, mut verdict) = (idle::Idleness::default(), None);
    loop {
        idleness.wait(trial).await;
        if order.is_called_off() {
            return Ok(None);
        }
        let next = trial.borrow_mut().advance(order);
        trial.borrow_mut().failure.take().map_or(Ok(()), Err)?;
        match next {
            Next::Go => {}
            Next::Wait(until) => {
                on_rest
                    .take_if(|_| trial.borrow().rest.has_waited())
                    .into_iter()
                    .for_each(|tell| tell());
                // Either way it is time to look again.
                let _ = tokio::time::timeout_at(until.into(), bell.notified()).await;
            }
            Next::End(_) if let Some(outcome) = verdict => {
                return Ok(Some(trial.borrow().after_revive(outcome)));
            }
            Next::End(ending) => {
                idle::pump().await;
                let outcome = trial.borrow_mut().outcome(order, ending);
                if !trial.borrow_mut().revive(order) {
                    return Ok(Some(outcome));
                }
                verdict = Some(outcome);
            }
        }
    }
}

impl Trial {
    fn start(order: &Order, address: std::net::SocketAddr) -> io::Result<Self> {
        let setup = order.setup;
        let run = open(setup).map_err(io::Error::other)?;
        let watch = Watch::new(&run, order.questions.clone(), order.goal.unwrap_or(Goal::UNKNOWN));
        let master =
            Master::start(&run, address).map_err(|why| io::Error::other(why.to_string()))?;
        let mut program = Program::new(setup.command, address, master.bell.clone())?;
        program.start().map_err(|cause| {
            let name = setup.command.first().map(|name| name.to_string_lossy()).unwrap_or_default();
            io::Error::other(format!("cannot start {name}: {cause}"))
        })?;
        let mut trial = Self {
            master,
            program,
            watch: watch.map_err(io::Error::other)?,
            rest: Rest::new(),
            plan: order.plan.clone(),
            kinds: Vec::new(),
            last_fault_step: 0,
            visits: HashMap::new(),
            sequels: order.lists_sequels.then(Vec::new),
            slow_link: None,
            traffic: 0,
            subscriptions: 0,
            is_starting: true,
            news: 0,
            most_news: order.most_news,
            misfit: None,
            told: BTreeMap::new(),
            last_refusal: None,
            failure: None,
        };
        // What the scenario has left in flight is no part of the program's run.
        while trial.next_link().is_some_and(|link| trial.master.session.deliver(link))
            && trial.steps() < MOST_STEPS
        {}
        trial.publish();
        Ok(trial)
    }

    fn steps(&self) -> usize {
        self.master.session.tape().lines().len()
    }

    /// Its changes then no longer count as news, so it is timed out like one that has stopped.
    fn is_circling(&self) -> bool {
        self.news > self.most_news
    }

    fn next_link(&self) -> Option<Link> {
        self.master
            .session
            .now()
            .world
            .busy_links()
            .into_iter()
            .find(|link| Some(*link) != self.slow_link)
    }

    /// Does one thing. The program is idle.
    fn advance(&mut self, order: &Order) -> Next {
        self.master.notice_closed_streams();
        let session = &self.master.session;
        let next = if self.steps() >= MOST_STEPS || session.tape().is_full() {
            Next::End(rest::Ending::Restless)
        } else if let Some(link) = self.next_link() {
            let place =
                Point::place_of_message(session.now(), link, &session.now().world.queue(link)[0]);
            if self.strike(place, Occasion::Message(link)).is_none() {
                self.master.session.deliver(link);
            }
            Next::Go
        } else if session.pending_allocation().is_some() && self.rest.take_allocation() {
            self.master.session.allocate();
            Next::Go
        } else {
            self.at_rest(order)
        };
        self.publish();
        next
    }

    /// Sends the events of the latest steps, and shows those steps to the properties.
    fn publish(&mut self) {
        if self.master.flush() {
            self.traffic += 1;
            self.rest.owes_heartbeat = true;
        }
        self.last_refusal = self.master.take_remarks().pop().or(self.last_refusal.take());
        let (mut has_news, mut subscriptions) = (false, 0);
        self.master.session.read_steps(|history| {
            self.watch.see(history);
            let Some(moment) = history.last() else { return };
            has_news |= is_news(moment);
            for (event, _) in moment.events() {
                let Actor::Scheduler(name) = event.actor else { continue };
                let Fact::Received { message, .. } = &event.fact else { continue };
                match &**message {
                    _ if moment.world.scheduler(name).is_none_or(|it| !it.is_program) => {}
                    Message::Subscribed => subscriptions += 1,
                    Message::TaskUpdate(update) => _ = self.told.insert(update.task, update.state),
                    _ => {}
                }
            }
        });
        self.subscriptions += subscriptions;
        let most = SUBSCRIPTIONS_THAT_ARE_NEWS + self.kinds.len();
        self.news += usize::from(has_news);
        if (has_news && !self.is_circling()) || (subscriptions > 0 && self.subscriptions <= most) {
            self.rest.hear_news();
        }
    }
}

/// Whether the cluster has changed. Offers, retries and reconciliation can go on for ever.
fn is_news(moment: &Moment) -> bool {
    matches!(moment.step, Some(Step::Task { .. }))
        || moment.events().any(|(event, _)| {
            matches!(
                event.fact,
                Fact::Speculated(_)
                    | Fact::Booked(_)
                    | Fact::Applied(_)
                    | Fact::TaskChanged { .. }
                    | Fact::AgentRegistered { .. }
                    | Fact::AgentRemoved { .. }
                    | Fact::Crashed(_)
                    | Fact::FrameworkRemoved(_)
            )
        })
}

/// The scenario, at the step from which programs take over.
pub(super) fn open(setup: &Setup) -> Result<Run, String> {
    let opened = Run::open_for_programs(setup.text, setup.release);
    let mut run =
        opened.map_err(|problems| problems.iter().map(ToString::to_string).collect::<String>())?;
    run.go_to_search_start();
    Ok(run)
}
