//! What happens when nothing is in flight: the model's timers fire at once, and the program's own
//! are waited for.

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use offerlab_check::watch;
use offerlab_model::{Action, Actor, Millis, TaskState, Timer};

use super::{Order, Trial};
use crate::explore::menu::Occasion;
use crate::explore::processes::Activity;
use crate::explore::strike::Point;

/// Each round fires, once, the timers that run for at most this many seconds. As in a search, a
/// timer of an hour or more never fires.
const ROUNDS: [u64; 6] = [1, 5, 15, 90, 660, 3_599];
/// An ordinary fault is repaired after so many rounds: long enough for a false offer to go out.
const SHORT_ROUNDS: usize = 2;
/// While the program is waited for, it gets a heartbeat and its offers at this interval.
const TICK: Duration = Duration::from_millis(500);
/// For each piece of news, timer, round or tick. A DECLINE with no filter would otherwise loop for ever.
const ALLOCATIONS: usize = 2;
/// In multiples of the patience. Many copies start at once, so each takes longer than the first two did.
const LONGEST_START: u32 = 5;
/// An agent that aborts at every start is given up after so many.
const MOST_REPAIRS: usize = 5;
const MOST_RESTARTS: usize = 5;
/// The shares of the patience for a program that probably has nothing more to do, and for a slow link.
pub(crate) const QUIET_SHARE: u32 = 6;
const SLOW_SHARE: u32 = 2;
/// In multiples of the patience.
const LONGEST_RUN: u32 = 10;

pub(super) enum Next {
    Go,
    Wait(Instant),
    End(Ending),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// After this long with no change in the cluster.
    Rest(Duration),
    Restless,
}

pub(super) struct Rest {
    /// Some clients see an event only once the next has arrived.
    pub(super) owes_heartbeat: bool,
    start: Instant,
    last_news: Instant,
    last_tick: Instant,
    /// Since the last news.
    rounds: usize,
    ticks: usize,
    allocations_left: usize,
    /// Those of the current round that have yet to fire, the next one last.
    due: Vec<(Actor, Timer)>,
    /// When each timer that a program races against was first seen.
    races: HashMap<Timer, Instant>,
    /// The program has had its time, so that it loses those races.
    has_given_up: bool,
    is_outage: bool,
    has_ever_waited: bool,
    /// There has been news while a link was slow and the program was being waited for.
    has_outwaited_link: bool,
    repairs: usize,
    restarts: usize,
    /// How many steps there were at the first rest after the last news.
    pub(super) story_end: Option<usize>,
}

impl Rest {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        Self {
            owes_heartbeat: false,
            start: now,
            last_news: now,
            last_tick: now,
            rounds: 0,
            ticks: 0,
            allocations_left: ALLOCATIONS,
            due: Vec::new(),
            races: HashMap::new(),
            has_given_up: false,
            is_outage: false,
            has_ever_waited: false,
            has_outwaited_link: false,
            repairs: 0,
            restarts: 0,
            story_end: None,
        }
    }

    pub(super) fn hear_news(&mut self) {
        self.has_outwaited_link |= self.ticks > 0;
        (self.last_news, self.last_tick) = (Instant::now(), Instant::now());
        (self.rounds, self.ticks, self.story_end) = (0, 0, None);
        self.due.clear();
        self.allocations_left = ALLOCATIONS;
    }

    pub(super) fn take_allocation(&mut self) -> bool {
        self.allocations_left.checked_sub(1).map(|left| self.allocations_left = left).is_some()
    }

    pub(super) fn hear_of_fault(&mut self, is_outage: bool) {
        self.hear_news();
        self.is_outage |= is_outage;
        (self.has_outwaited_link, self.has_given_up, self.repairs) = (false, false, 0);
    }

    /// Whether what goes on now is more than the offers and retries of a cluster that waits.
    pub(super) fn is_eventful(&self) -> bool {
        self.rounds <= SHORT_ROUNDS && self.ticks == 0
    }

    pub(super) fn age(&self) -> Duration {
        self.start.elapsed()
    }

    /// Whether the program has ever had to be waited for, other than to start.
    pub(super) fn has_waited(&self) -> bool {
        self.has_ever_waited
    }
}

/// These bound how long a program may take, so they follow its time and not the model's.
fn is_race(timer: Timer) -> bool {
    matches!(timer, Timer::FailoverTimeout { .. } | Timer::OfferTimeout { .. })
}

impl Trial {
    pub(super) fn at_rest(&mut self, order: &Order) -> Next {
        if std::mem::take(&mut self.rest.owes_heartbeat) {
            self.beat();
            return Next::Go;
        }
        if self.rest.rounds > SHORT_ROUNDS || self.rest.story_end.is_none() && self.rest.ticks > 0 {
            self.rest.story_end.get_or_insert(self.master.session.tape().lines().len());
        }
        let has_moved = self.fire_next()
            || self.supervise(order)
            || self.release_link(order)
            || self.begin_round()
            || self.finish_task(order);
        if has_moved { Next::Go } else { self.wait_or_end(order) }
    }

    fn beat(&mut self) {
        let streams: Vec<_> = self.master.session.streams().collect();
        self.traffic += u64::from(!streams.is_empty());
        streams.into_iter().for_each(|stream| self.master.beat(stream));
    }

    fn fire_next(&mut self) -> bool {
        let (now, rest) = (self.master.session.now().clone(), &mut self.rest);
        let timers = now.clock.timers();
        rest.races.retain(|race, _| timers.iter().any(|(.., timer)| timer == race));
        // The model's clock must not pass a timer that has yet to fire.
        let mut limit = Millis(u64::MAX);
        for &(due, actor, timer) in timers.iter().filter(|(.., timer)| is_race(*timer)) {
            let (since, span) =
                (*rest.races.entry(timer).or_insert_with(Instant::now), timer.delay(0));
            let is_lost = rest.has_given_up && span.0 <= ROUNDS[ROUNDS.len() - 1] * 1_000;
            if is_lost || since.elapsed() >= Duration::from_millis(span.0) {
                return self.master.session.take(&now.fire(actor, timer)).is_ok();
            }
            limit = limit.min(due);
        }
        while let Some((actor, timer)) = rest.due.pop() {
            if now.clock.due(actor, timer).is_some_and(|due| due < limit) {
                rest.allocations_left = ALLOCATIONS;
                return self.master.session.take(&now.fire(actor, timer)).is_ok();
            }
        }
        false
    }

    /// `keeps` is given each timer and how many seconds it runs.
    fn queue_timers(&mut self, keeps: impl Fn(Timer, u64) -> bool) {
        self.rest.allocations_left = ALLOCATIONS;
        let is_slowed = self.slow_link.is_some();
        let timers = self.master.session.now().clock.timers().into_iter().rev();
        // A retry would only queue up behind the message that is slow.
        let wanted = timers.filter(|&(.., timer)| {
            !is_race(timer)
                && (!is_slowed || is_filter(timer))
                && keeps(timer, timer.delay(0).0.div_ceil(1_000))
        });
        self.rest.due = wanted.map(|(_, actor, timer)| (actor, timer)).collect();
    }

    fn begin_round(&mut self) -> bool {
        let round = self.rest.rounds;
        let repair_round = if self.rest.is_outage { ROUNDS.len() } else { SHORT_ROUNDS };
        if round >= repair_round && self.repair() {
            self.rest.is_outage = false;
            self.rest.hear_news();
            return true;
        }
        let Some(&longest) = ROUNDS.get(round) else { return false };
        let previous = round.checked_sub(1).map_or(0, |earlier| ROUNDS[earlier]);
        self.queue_timers(|timer, seconds| {
            seconds <= longest && (seconds > previous || !is_filter(timer))
        });
        self.rest.rounds += 1;
        true
    }

    fn repair(&mut self) -> bool {
        let session = &mut self.master.session;
        let repairs = watch::repairs(&session.now().world);
        let is_due = !repairs.is_empty() && self.rest.repairs < MOST_REPAIRS;
        if is_due {
            self.rest.repairs += 1;
            repairs.iter().for_each(|action| _ = session.act(action));
        }
        // A partition's connection breaks as it heals, or it would read as a second fault.
        is_due | session.due_break().is_some_and(|action| session.act(&action))
    }

    fn supervise(&mut self, order: &Order) -> bool {
        let has_failed =
            order.setup.is_supervised && self.program.exit_status().is_some_and(|it| !it.success());
        let is_due = has_failed && self.rest.restarts < MOST_RESTARTS;
        if is_due {
            self.rest.restarts += 1;
            self.restart_program();
        }
        is_due
    }

    fn release_link(&mut self, order: &Order) -> bool {
        let is_over = self.rest.has_outwaited_link
            || self.rest.last_news.elapsed() >= order.setup.patience / SLOW_SHARE;
        let is_due = self.slow_link.is_some() && (is_over || self.is_gone());
        if is_due {
            self.slow_link = None;
            self.rest.hear_news();
        }
        is_due
    }

    fn finish_task(&mut self, order: &Order) -> bool {
        let session = &mut self.master.session;
        let world = &session.now().world;
        let mut endings = watch::faults(world, None).into_iter().map(|(_, action, _)| action).filter(|action| {
            matches!(action, Action::EndTask { task, failed: false, .. } if world.scheduler(task.framework).is_some_and(|it| it.is_program))
        });
        let is_time = order.setup.finishes_tasks && self.slow_link.is_none();
        endings.next().filter(|_| is_time).is_some_and(|action| session.act(&action))
    }

    pub(super) fn is_gone(&mut self) -> bool {
        self.program.exit_status().is_some() && self.master.session.streams().next().is_none()
    }

    /// How long the program may still need, since the last news.
    fn time_to_allow(&mut self, order: &Order) -> Duration {
        let (patience, quiet) = (order.setup.patience, order.setup.patience / QUIET_SHARE);
        let settled = order.settled.map_or(0, |bits| bits.load(Ordering::Relaxed));
        let unmet = self.watch.unmet();
        let is_subscribed = self.master.session.streams().next().is_some();
        let known = self
            .told
            .values()
            .filter(|state| matches!(state, TaskState::Running | TaskState::Finished))
            .count();
        match order.goal {
            _ if self.is_gone() => Duration::ZERO,
            Some(_) if self.is_starting => patience * LONGEST_START,
            _ if self.slow_link.is_some() || self.subscriptions == 0 => patience,
            None if self.watch.tally().most_tasks == 0 => patience,
            None => quiet.max(order.least_wait),
            Some(_) if unmet.iter().any(|question| question.bit() & settled == 0) => patience,
            // One that is known to get stuck may well be one that never comes back.
            Some(_) if !is_subscribed && settled & watch::STUCK.bit() == 0 => patience,
            // It has no reason to do more once it has been told that all its tasks run.
            Some(goal)
                if unmet.is_empty() && is_subscribed && known >= goal.tasks && !goal.is_passing =>
            {
                Duration::ZERO
            }
            Some(_) => quiet,
        }
    }

    fn wait_or_end(&mut self, order: &Order) -> Next {
        let (allowed, waited) = (self.time_to_allow(order), self.rest.last_news.elapsed());
        if self.rest.start.elapsed() >= order.setup.patience * LONGEST_RUN {
            return Next::End(Ending::Restless);
        } else if waited < allowed {
            return self.tick(self.rest.last_news + allowed);
        } else if !self.rest.has_given_up && !self.rest.races.is_empty() {
            self.rest.has_given_up = true;
            return Next::Go;
        }
        let is_well = self.watch.unmet().is_empty() && !self.is_gone();
        if is_well && self.strike(Point::place_of_rest(), Occasion::Rest).is_some() {
            return Next::Go;
        }
        Next::End(Ending::Rest(allowed))
    }

    fn tick(&mut self, end: Instant) -> Next {
        let next = self.rest.last_tick + TICK;
        let is_away = self.master.session.streams().next().is_none();
        let is_loading = self.is_starting && self.program.activity() == Activity::Busy;
        self.rest.has_ever_waited |=
            !is_loading && (!is_away || self.rest.last_news.elapsed() >= TICK);
        if Instant::now() < next {
            return Next::Wait(next.min(end));
        }
        (self.rest.last_tick, self.rest.ticks) = (Instant::now(), self.rest.ticks + 1);
        self.queue_timers(|_, seconds| seconds <= ROUNDS[ROUNDS.len() - 1]);
        self.beat();
        Next::Go
    }

    /// After a REVIVE in the program's name, the run gets one more short wait.
    pub(super) fn wait_once_more(&mut self, order: &Order) {
        let patience = order.setup.patience;
        self.rest.hear_news();
        self.rest.last_news = Instant::now()
            .checked_sub(patience - patience / QUIET_SHARE)
            .unwrap_or(self.rest.last_news);
    }
}

fn is_filter(timer: Timer) -> bool {
    matches!(timer, Timer::FilterExpiry { .. })
}
