//! Runs in parallel, each on a thread of its own.
//!
//! Most of a run can be spent waiting for a timer of the program's. Such a run gives up its core.

use std::collections::HashSet;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};

use super::trial::{self, Order, Outcome};

/// Short waits for the program leave gaps, which a second run on each core fills.
const BUSY_PER_CORE: usize = 2;
const RUNS_PER_CORE: usize = 16;

type Done<T> = (T, io::Result<Option<Outcome>>);

enum Note<T> {
    Resting(usize),
    Done(usize, Box<Done<T>>),
}

/// `T` tells the caller what a run was for.
pub(super) struct Pool<'scope, 'env, T> {
    scope: &'scope Scope<'scope, 'env>,
    channel: (Sender<Note<T>>, Receiver<Note<T>>),
    most_busy: usize,
    most: usize,
    busy: HashSet<usize>,
    running: usize,
    started: usize,
}

impl<'scope, 'env, T: Send + 'scope> Pool<'scope, 'env, T> {
    pub(super) fn new(scope: &'scope Scope<'scope, 'env>, jobs: Option<usize>) -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (most_busy, most) =
            (cores * BUSY_PER_CORE, jobs.unwrap_or(cores * RUNS_PER_CORE).max(1));
        Self {
            scope,
            channel: mpsc::channel(),
            most_busy,
            most,
            busy: HashSet::new(),
            running: 0,
            started: 0,
        }
    }

    pub(super) fn has_room(&self) -> bool {
        self.busy.len() < self.most_busy && self.running < self.most
    }

    pub(super) fn is_idle(&self) -> bool {
        self.running == 0
    }

    pub(super) fn start(&mut self, purpose: T, order: Order<'env>) -> io::Result<()> {
        let (id, sender) = (self.started, self.channel.0.clone());
        // A send fails only once the pool is gone, and then nobody asks.
        thread::Builder::new().spawn_scoped(self.scope, move || {
            let outcome = trial::run(&order, || _ = sender.send(Note::Resting(id)));
            _ = sender.send(Note::Done(id, Box::new((purpose, outcome))));
        })?;
        self.busy.insert(id);
        (self.started, self.running) = (id + 1, self.running + 1);
        Ok(())
    }

    /// Waits until a run ends or begins to rest. It must not be idle.
    pub(super) fn wait(&mut self) -> Option<Done<T>> {
        let (id, done) = match self.channel.1.recv().ok()? {
            Note::Resting(id) => (id, None),
            Note::Done(id, done) => (id, Some(*done)),
        };
        self.busy.remove(&id);
        self.running -= usize::from(done.is_some());
        done
    }
}
