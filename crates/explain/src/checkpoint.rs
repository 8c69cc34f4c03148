//! A fold over a history that goes on from where it recently was, so that a step of a long run
//! costs what one of a short run does.

use std::cell::RefCell;
use std::rc::Rc;

use offerlab_scenario::{History, Moment};

/// How far behind the end it is kept. Going back past it takes one fold from the start.
const LAG: usize = 128;

/// How many moments are folded in, the last of them, and the result.
pub(crate) struct Checkpoint<T>(RefCell<Option<(usize, Rc<Moment>, T)>>);

impl<T: Clone + Default> Checkpoint<T> {
    pub(crate) const fn new() -> Self {
        Self(RefCell::new(None))
    }

    /// What `take_in` makes of the whole history. Histories that share a moment share all before it.
    pub(crate) fn fold(&self, history: &History, take_in: fn(&mut T, &History)) -> T {
        let mut kept = self.0.borrow_mut();
        let (mut done, mut folded) = match &*kept {
            Some((done, last, folded))
                if history.get(done - 1).is_some_and(|it| Rc::ptr_eq(it, last)) =>
            {
                (*done, folded.clone())
            }
            _ => (0, T::default()),
        };
        if history.len() > done + 2 * LAG {
            take_in(&mut folded, &history[done..history.len() - LAG]);
            done = history.len() - LAG;
            *kept = Some((done, history[done - 1].clone(), folded.clone()));
        }
        take_in(&mut folded, &history[done..]);
        folded
    }
}

#[cfg(test)]
mod tests {
    use offerlab_scenario::Run;

    use super::*;

    #[test]
    fn it_gives_the_whole_fold_wherever_the_cursor_goes() {
        let waits = |seconds: usize| format!("wait {seconds}ms\n").repeat(3 * LAG);
        let head = "offerlab 1\nagent a1 cpus:1\nframework shop role shop";
        let run =
            Run::open(&format!("{head}\n{}fork B\n{}branch B\n{}", waits(1), waits(2), waits(3)))
                .unwrap();
        let take_in = |times: &mut Vec<u64>, moments: &History| {
            times.extend(moments.iter().map(|moment| moment.clock.now.0));
        };
        let checkpoint = Checkpoint::new();
        for (branch, end) in [(0, 3), (0, 6), (0, 5), (1, 6), (0, 6), (0, 1), (1, 3), (1, 0)] {
            let (history, mut whole) =
                (&run.branches()[branch].moments()[..=end * LAG], Vec::new());
            take_in(&mut whole, history);
            assert_eq!(checkpoint.fold(history, take_in), whole);
        }
    }
}
