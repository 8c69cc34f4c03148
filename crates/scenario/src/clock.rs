//! Virtual time. Only waiting moves it.

use offerlab_model::{Action, Actor, Event, Fact, Millis, SharedMap, Timer};

#[derive(Clone, Debug, Default)]
pub struct Clock {
    pub now: Millis,
    /// When each armed timer is due, and how often in a row it has fired.
    armed: SharedMap<(Actor, Timer), (Millis, u32)>,
}

impl Clock {
    /// The armed timers, the next one first.
    pub fn timers(&self) -> Vec<(Millis, Actor, Timer)> {
        let mut timers: Vec<_> = self.entries().collect();
        timers.sort_unstable();
        timers
    }

    pub fn next(&self) -> Option<(Millis, Actor, Timer)> {
        self.entries().min()
    }

    pub fn due(&self, actor: Actor, timer: Timer) -> Option<Millis> {
        self.armed.get(&(actor, timer)).map(|(due, _)| *due)
    }

    fn entries(&self) -> impl Iterator<Item = (Millis, Actor, Timer)> {
        self.armed.iter().map(|(&(actor, timer), &(due, _))| (due, actor, timer))
    }

    /// A timer that arms itself again as it fires backs off.
    pub(crate) fn record(&mut self, action: Option<&Action>, events: &[Event]) {
        let mut fired = None;
        if let Some(&Action::Fire { actor, timer }) = action {
            fired = self.armed.get(&(actor, timer)).map(|&(_, repeats)| (actor, timer, repeats));
            self.armed.remove_mut(&(actor, timer));
        }
        for Event { actor, fact } in events {
            match *fact {
                Fact::Armed(timer) => {
                    let repeats = fired
                        .filter(|f| (f.0, f.1) == (*actor, timer))
                        .map_or(0, |f| f.2.saturating_add(1));
                    let due = Millis(self.now.0.saturating_add(timer.delay(repeats).0));
                    self.armed.insert_mut((*actor, timer), (due, repeats));
                }
                Fact::Disarmed(timer) => _ = self.armed.remove_mut(&(*actor, timer)),
                _ => {}
            }
        }
    }
}
