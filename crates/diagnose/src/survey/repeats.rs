//! The lines that an earlier file had too, as when a log is given twice or beside its WARNING file.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::glog::Glog;

/// Later lines are not known again.
const MOST_LINES: usize = 4_000_000;

#[derive(Default)]
pub(super) struct Repeats {
    digests: Vec<u64>,
    /// How many are of earlier files. Those are sorted.
    earlier: usize,
}

impl Repeats {
    pub(super) fn begin_file(&mut self) {
        self.digests.sort_unstable();
        self.earlier = self.digests.len();
    }

    pub(super) fn is_repeat(&mut self, line: &Glog) -> bool {
        let digest = FixedState::default().hash_one((line.time, line.message));
        let is_repeat = self.digests[..self.earlier].binary_search(&digest).is_ok();
        if !is_repeat && self.digests.len() < MOST_LINES {
            self.digests.push(digest);
        }
        is_repeat
    }
}
