//! Waiting until the program has done all that it does at once.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use super::Trial;
use crate::explore::processes::Activity;

const POLL: Duration = Duration::from_millis(2);
/// Where `/proc` cannot tell, a program is idle once it has been silent for this long.
const SILENCE: Duration = Duration::from_millis(25);
/// A program that is busy and silent for this long may be spinning.
const SPIN: Duration = Duration::from_millis(1_000);
/// After so many such waits in a row, it is taken to spin.
const SPINS: usize = 2;

/// Lets the connections write, and then lets them and the program's output be read.
pub(super) async fn pump() {
    tokio::task::yield_now().await;
    tokio::task::yield_now().await;
}

#[derive(Default)]
pub(super) struct Idleness {
    /// The count of traffic at which the program was last seen idle.
    seen: u64,
    spins: usize,
}

impl Idleness {
    /// A write to a loopback socket has woken its reader by the time it returns. So the program is
    /// idle if its threads have slept through one look at our own sockets, and those had nothing.
    pub(super) async fn wait(&mut self, trial: &RefCell<Trial>) {
        let (bell, mut since, mut before) =
            (trial.borrow().master.bell.clone(), Instant::now(), None);
        let (start, mut traffic) = (since, self.seen);
        if trial.borrow().traffic == self.seen {
            return;
        }
        // A program that never stops calling must not stop the cluster.
        while start.elapsed() < SPIN * 2 {
            pump().await;
            if std::mem::replace(&mut traffic, trial.borrow().traffic) != traffic {
                (since, before) = (Instant::now(), None);
                continue;
            }
            let activity = if self.spins < SPINS {
                trial.borrow().program.activity()
            } else {
                Activity::Unknown
            };
            match activity {
                Activity::Asleep(_) if before.as_ref() == Some(&activity) => {
                    self.spins = 0;
                    break;
                }
                Activity::Unknown if since.elapsed() >= SILENCE => break,
                _ if since.elapsed() >= SPIN => {
                    self.spins += 1;
                    break;
                }
                Activity::Asleep(_) if before.is_none() => before = Some(activity),
                _ => {
                    before = None;
                    let _ =
                        tokio::time::timeout(POLL.max(since.elapsed() / 2), bell.notified()).await;
                }
            }
        }
        self.seen = trial.borrow().traffic;
    }
}
