//! Virtual time. Only waiting moves it.

use offerlab_model::{Action, Actor, Event, Fact, Millis, SharedMap, Timer};

#[derive(Clone, Debug, Default)]
pub struct Clock {
    pub now: Millis,
    /// When each armed timer is due, and how often in a row it has fired.
    armed: SharedMap<(Actor, Timer), (Millis, u32)>,
    /// The same timers, the next one first.
    agenda: SharedMap<(Millis, Actor, Timer), ()>,
}

impl Clock {
    /// The armed timers, the next one first.
    pub fn timers(&self) -> Vec<(Millis, Actor, Timer)> {
        self.agenda.keys().copied().collect()
    }

    pub fn next(&self) -> Option<(Millis, Actor, Timer)> {
        self.agenda.keys().next().copied()
    }

    pub fn due(&self, actor: Actor, timer: Timer) -> Option<Millis> {
        self.armed.get(&(actor, timer)).map(|(due, _)| *due)
    }

    /// Returns how often in a row it had fired.
    fn disarm(&mut self, actor: Actor, timer: Timer) -> Option<u32> {
        let (due, repeats) = self.armed.remove(&(actor, timer))?;
        self.agenda.remove(&(due, actor, timer));
        Some(repeats)
    }

    /// A timer that arms itself again as it fires backs off.
    pub(crate) fn record(&mut self, action: Option<&Action>, events: &[Event]) {
        let mut fired = None;
        if let Some(&Action::Fire { actor, timer }) = action {
            fired = self.disarm(actor, timer).map(|repeats| (actor, timer, repeats));
        }
        for Event { actor, fact } in events {
            match *fact {
                Fact::Armed(timer) => {
                    let repeats = fired
                        .filter(|f| (f.0, f.1) == (*actor, timer))
                        .map_or(0, |f| f.2.saturating_add(1));
                    let due = Millis(self.now.0.saturating_add(timer.delay(repeats).0));
                    self.disarm(*actor, timer);
                    self.armed.insert((*actor, timer), (due, repeats));
                    self.agenda.insert((due, *actor, timer), ());
                }
                Fact::Disarmed(timer) => _ = self.disarm(*actor, timer),
                _ => {}
            }
        }
    }
}
