//! A fold over a history that goes on from where it recently was, so that a step of a long run
//! costs what one of a short run does.

use std::cell::RefCell;
use std::rc::Rc;

use offerlab_scenario::{History, Moment};

/// How far behind the end the older fold is kept. Going back past it takes one fold from the start.
const LAG: usize = 128;

#[derive(Default)]
pub(crate) struct Checkpoint<T> {
    /// A step forward goes on from here.
    latest: RefCell<Fold<T>>,
    /// A step back goes on from here.
    older: RefCell<Fold<T>>,
}

type TakeIn<T> = fn(&mut T, &History);

impl<T: Clone + Default> Checkpoint<T> {
    /// What `take_in` makes of the whole history. Drop it before the next call, or it is copied.
    pub(crate) fn fold(&self, history: &History, take_in: TakeIn<T>) -> Rc<T> {
        let (mut latest, mut older) = (self.latest.borrow_mut(), self.older.borrow_mut());
        let mut base = if older.leads_to(history) { older.clone() } else { Fold::default() };
        if history.len() > base.length + 2 * LAG {
            base.advance(&history[..history.len() - LAG], take_in);
            *older = base.clone();
        }
        if !latest.leads_to(history) || latest.length < base.length {
            *latest = base;
        }
        latest.advance(history, take_in);
        latest.result.clone()
    }
}

/// The result for the first `length` moments of some history.
#[derive(Clone, Default)]
struct Fold<T> {
    length: usize,
    last: Option<Rc<Moment>>,
    result: Rc<T>,
}

impl<T: Clone> Fold<T> {
    /// Histories that share a moment share all before it.
    fn leads_to(&self, history: &History) -> bool {
        let is_shared = |last| history.get(self.length - 1).is_some_and(|it| Rc::ptr_eq(it, last));
        self.last.as_ref().is_none_or(is_shared)
    }

    fn advance(&mut self, history: &History, take_in: TakeIn<T>) {
        if history.len() > self.length {
            take_in(Rc::make_mut(&mut self.result), &history[self.length..]);
            (self.length, self.last) = (history.len(), history.last().cloned());
        }
    }
}

#[cfg(test)]
mod tests {
    use offerlab_scenario::Run;

    use super::*;

    fn two_long_branches() -> Run {
        let waits = |millis: usize| format!("wait {millis}ms\n").repeat(3 * LAG);
        let head = "offerlab 1\nagent a1 cpus:1\nframework shop role shop";
        Run::open(&format!("{head}\n{}fork B\n{}branch B\n{}", waits(1), waits(2), waits(3)))
            .unwrap()
    }

    #[test]
    fn it_gives_the_whole_fold_wherever_the_cursor_goes() {
        let run = two_long_branches();
        let take_in = |times: &mut Vec<u64>, moments: &History| {
            times.extend(moments.iter().map(|moment| moment.clock.now.0));
        };
        let checkpoint = Checkpoint::default();
        for (branch, end) in [(0, 3), (0, 6), (0, 5), (1, 6), (0, 6), (0, 1), (1, 3), (1, 0)] {
            for length in [end * LAG, end * LAG + 1, end * LAG] {
                let (history, mut whole) =
                    (&run.branches()[branch].moments()[..length], Vec::new());
                take_in(&mut whole, history);
                assert_eq!(*checkpoint.fold(history, take_in), whole);
            }
        }
    }

    #[test]
    fn a_step_reads_only_the_end_of_a_long_history() {
        let (run, checkpoint) = (two_long_branches(), Checkpoint::default());
        let moments_read = |length: usize| {
            *checkpoint.fold(&run.history()[..length], |read, moments| *read = moments.len())
        };
        moments_read(5 * LAG);
        assert_eq!(moments_read(5 * LAG + 1), 1);
        assert_eq!(moments_read(5 * LAG), LAG);
    }
}
