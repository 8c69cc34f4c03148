//! The live run: it delivers, allocates and waits by itself, unless it is paused.

use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use offerlab_model::{Actor, Millis};
use offerlab_scenario::{Step, parse_steps};
use offerlab_session::Rejection;
use offerlab_wire::live::{Pace, Status, Update};
use tokio::sync::watch;

use super::News;
use crate::api::Call;
use crate::http::{Line, Response, refuse};
use crate::master::{Master, refusal_remark};

/// Mesos's `--allocation_interval`.
const ALLOCATION_INTERVAL: u64 = 1_000;
/// After so many steps the sockets get their turn.
const STEPS_AT_ONCE: usize = 200;
const HELP: &str = "Type `pause`, `pause at accept`, `resume`, `link`, or a scenario's step, such as \
    `a1 restart`, `a1 fail task ID` or `drop master -> a1 RESERVE`.";
const REMARKS_KEPT: usize = 5;
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

pub(super) struct Running {
    pub(super) master: Master,
    title: String,
    status: Status,
    /// A moment in real time, and the model's time then.
    anchor: (Instant, Millis),
    last_allocation: Millis,
    steps_told: usize,
    first_revision: u64,
    pub(super) revision: watch::Sender<u64>,
    tell: Box<dyn FnMut(News)>,
}

impl Running {
    pub(super) fn new(
        mut master: Master,
        title: String,
        pace: Pace,
        tell: Box<dyn FnMut(News)>,
    ) -> Self {
        // The story begins after the steps that set the cluster up.
        master.session.read_steps(|_| {});
        let steps_told = master.session.tape().lines().len();
        let now = master.session.now().clock.now;
        let first_revision =
            SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        Self {
            master,
            title,
            status: Status { pace, ..Status::default() },
            anchor: (Instant::now(), now),
            last_allocation: now,
            steps_told,
            first_revision,
            revision: watch::Sender::new(first_revision),
            tell,
        }
    }

    /// Where the model's clock should stand.
    fn time(&self) -> Millis {
        Millis(self.anchor.1.0 + self.anchor.0.elapsed().as_millis() as u64)
    }

    pub(super) fn take_call(&mut self, call: Result<Call, Rejection>, line: Rc<Line>) -> Response {
        self.advance();
        if self.status.pace != Pace::Paused {
            let time = self.time();
            self.master.session.wait_towards(time);
        }
        let kind = call.as_ref().ok().map(|call| call.kind().to_owned());
        let has_operations =
            call.as_ref().is_ok_and(|call| call.json["accept"]["operations"].is_array());
        let answer = call.and_then(|call| self.master.take(call, line));
        match &answer {
            Ok(_) if has_operations && self.status.pace == Pace::UntilAccept => {
                self.set_pace(Pace::Paused)
            }
            Ok(_) => {}
            Err(rejection) => self.remark(refusal_remark(kind.as_deref(), rejection)),
        }
        self.master.bell.notify_one();
        answer.unwrap_or_else(refuse)
    }

    /// Does what is due, and says when there will be more to do.
    pub(super) fn advance(&mut self) -> Instant {
        self.master.notice_closed_streams();
        let is_running = self.status.pace != Pace::Paused;
        let is_behind = is_running && (0..STEPS_AT_ONCE).all(|_| self.take_next());
        self.publish();
        let session = &self.master.session;
        let allocation = session
            .pending_allocation()
            .map(|_| Millis(self.last_allocation.0 + ALLOCATION_INTERVAL));
        let due = session.next_timer().into_iter().chain(allocation).min().filter(|_| is_running);
        let sleep = match due {
            _ if is_behind => Duration::ZERO,
            Some(due) => Duration::from_millis(due.0.saturating_sub(self.time().0)),
            None => LONGEST_SLEEP,
        };
        let wake = Instant::now() + sleep.min(LONGEST_SLEEP);
        self.master.keep_beating().map_or(wake, |beat| beat.min(wake))
    }

    /// Says whether there was anything to do.
    fn take_next(&mut self) -> bool {
        let time = self.time();
        if self.deliver_next() {
            return true;
        }
        let session = &mut self.master.session;
        if let Some(action) = session.due_break() {
            return session.act(&action);
        } else if session.next_timer().is_some_and(|due| due <= time) {
            return session.wait_towards(time);
        }
        let has_waited = time.0 >= self.last_allocation.0 + ALLOCATION_INTERVAL;
        let is_due = session.pending_allocation().is_some_and(|is_urgent| is_urgent || has_waited);
        if is_due {
            session.wait_towards(time);
            session.allocate();
            self.last_allocation = time;
        }
        is_due
    }

    /// Events go first, so that no queue grows with the size of a reconciliation.
    fn deliver_next(&mut self) -> bool {
        let links = self.master.session.now().world.busy_links();
        let link =
            links.iter().find(|link| matches!(link.to, Actor::Scheduler(_))).or(links.first());
        link.is_some_and(|&link| self.master.session.deliver(link))
    }

    fn publish(&mut self) {
        self.master.flush();
        self.master.take_remarks().into_iter().for_each(|remark| self.remark(remark));
        let (session, told) = (&mut self.master.session, self.steps_told);
        let written = session.tape().lines().len();
        session.read_steps(|history| {
            if self.steps_told < written {
                self.steps_told += 1;
                (self.tell)(News::Step(self.steps_told, history));
            }
        });
        let (subscribed, is_full) = (session.streams().count(), session.tape().is_full());
        if is_full && !self.status.is_full {
            let limit = format!(
                "The story, the page and links end here, after {written} steps. The master goes on."
            );
            (self.tell)(News::Remark(&limit));
        }
        if (told, self.status.subscribed, self.status.is_full) != (written, subscribed, is_full) {
            (self.status.subscribed, self.status.is_full) = (subscribed, is_full);
            self.revise();
        }
    }

    fn revise(&self) {
        self.revision.send_modify(|revision| *revision += 1);
    }

    fn remark(&mut self, remark: String) {
        if self.status.remarks.last() != Some(&remark) {
            (self.tell)(News::Remark(&remark));
            self.status.remarks.push(remark);
            self.status.remarks.drain(..self.status.remarks.len().saturating_sub(REMARKS_KEPT));
            self.revise();
        }
    }

    fn set_pace(&mut self, pace: Pace) {
        if self.status.pace == Pace::Paused {
            self.anchor = (Instant::now(), self.master.session.now().clock.now);
            self.last_allocation = self.last_allocation.min(self.anchor.1);
        } else if pace == Pace::Paused {
            (self.tell)(News::Remark("The run is paused."));
        }
        self.status.pace = pace;
        self.revise();
    }

    /// A pace, or steps. They are taken in order, up to one that is not possible.
    pub(super) fn command(&mut self, text: &str) -> Result<(), String> {
        self.master.bell.notify_one();
        if let Some(&pace) = Pace::ALL.iter().find(|pace| pace.command() == text.trim()) {
            self.set_pace(pace);
            return Ok(());
        }
        for step in
            parse_steps(text, self.master.session.cluster()).map_err(|why| why.sentences())?
        {
            match step {
                Some(Step::Call { framework, .. })
                    if self.master.session.programs().any(|it| it == framework) =>
                {
                    return Err(format!("{framework} is a real program, and makes its own calls."));
                }
                Some(step) => self.master.session.take(&step).map_err(|why| why.to_string())?,
                None => _ = (0..STEPS_AT_ONCE).all(|_| self.deliver_next()),
            }
            self.publish();
            // A `wait` puts the model ahead of real time, for good.
            let now = self.master.session.now().clock.now;
            if now > self.time() {
                self.anchor = (Instant::now(), now);
            }
        }
        Ok(())
    }

    pub(super) fn take_typed(&mut self, line: &str) {
        if line.trim() == "link" {
            (self.tell)(News::Text(&self.master.session.tape().text(&self.title)));
        } else if line.trim() == "help" {
            (self.tell)(News::Remark(HELP));
        } else if let Err(why) = self.command(line) {
            (self.tell)(News::Remark(&format!("Not done: {why}")));
        }
    }

    /// For a page that has so many steps, as of this revision.
    pub(super) fn update(&self, revision: u64, steps: usize) -> Update {
        let (tape, own) = (self.master.session.tape(), *self.revision.borrow());
        let from = if (self.first_revision..=own).contains(&revision) {
            steps.min(tape.lines().len())
        } else {
            0
        };
        Update {
            revision: own,
            head: tape.head(&self.title),
            from,
            steps: tape.lines()[from..].to_vec(),
            status: self.status.clone(),
        }
    }
}
