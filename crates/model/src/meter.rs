//! A count of the work that this thread has done in collections that can grow large.
//!
//! A scenario's budget reads it, so that a refusal follows the real cost and is the same on every
//! machine. Nothing in the model depends on it. One *look* is about the cost of reading one entry.

use std::cell::Cell;

/// Adding some resources to others, or picking some of them.
pub(crate) const LOOKS_PER_SUM: usize = 16;

thread_local!(static LOOKS: Cell<usize> = const { Cell::new(0) });

/// The looks since the last call.
pub fn take() -> usize {
    LOOKS.take()
}

pub(crate) fn count(looks: usize) {
    LOOKS.set(LOOKS.get().saturating_add(looks));
}

/// For work whose amount depends on a cache, and so would differ between two plays of one text.
pub(crate) fn uncounted<T>(work: impl FnOnce() -> T) -> T {
    let before = LOOKS.get();
    let result = work();
    LOOKS.set(before);
    result
}
