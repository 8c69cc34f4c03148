//! What a session does when nobody steers it.

use offerlab_model::{Action, Actor, Break, Link, Millis};
use offerlab_scenario::Step;

use crate::Session;

/// Shorter spans are not written down, or every other step would be a wait.
const GRAIN: u64 = 100;

impl Session {
    /// Takes an action of the model, and says whether it was possible.
    pub fn act(&mut self, action: &Action) -> bool {
        self.now().describe(action).is_some_and(|step| self.take(&step).is_ok())
    }

    /// Delivers the first message on a link, if there is one.
    pub fn deliver(&mut self, link: Link) -> bool {
        self.act(&Action::Deliver { link, position: 0 })
    }

    /// The break that a lost message has made certain, or that must end a stream which would
    /// otherwise wait for ever for the answer to a lost SUBSCRIBE.
    pub fn due_break(&self) -> Option<Action> {
        let now = self.now();
        let is_waiting = |client| {
            let mut frameworks = self.frameworks.iter();
            frameworks.any(|it| Actor::Scheduler(it.name) == client && !it.waiting.is_empty())
        };
        let is_cut_off =
            |client| matches!(client, Actor::Agent(name) if now.world.is_partitioned(name));
        let due = now.breaks.iter().filter(|&(&client, &outlook)| {
            (outlook == Break::Certain || is_waiting(client)) && !is_cut_off(client)
        });
        due.filter_map(|(&client, _)| now.world.break_of(client)).next()
    }

    /// Whether the allocator would offer something now, and if so whether Mesos would run it at once.
    pub fn pending_allocation(&self) -> Option<bool> {
        self.now().world.allocation().map(|_| self.is_allocation_urgent)
    }

    pub fn allocate(&mut self) {
        self.is_allocation_urgent = false;
        if let Some(action) = self.now().world.allocation() {
            self.act(&action);
        }
    }

    /// When the next timer falls due.
    pub fn next_timer(&self) -> Option<Millis> {
        self.now().clock.next().map(|(due, ..)| due)
    }

    /// Moves the clock towards `time`, but not past the next timer. Says whether that fired.
    pub fn wait_towards(&mut self, time: Millis) -> bool {
        let (now, due) = (self.now().clock.now, self.next_timer().filter(|due| *due <= time));
        let span = match due {
            Some(due) => due.0.saturating_sub(now.0),
            None => time.0.saturating_sub(now.0) / GRAIN * GRAIN,
        };
        (due.is_some() || span > 0) && self.take(&Step::Wait(Millis(span))).is_ok() && due.is_some()
    }
}
