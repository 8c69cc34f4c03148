//! An operator's request names no agent, so it waits here for the line that sends its operation.

use super::Kept;
use crate::said::Said;

/// A request that the master refuses leaves no line to say so. One this old is taken for such.
const SECONDS_TO_SEND: u64 = 2;

#[derive(Default)]
pub(super) struct Requests {
    /// The latest, how many of its kind wait, and whether some of another kind do.
    waiting: Option<(Kept, usize, bool)>,
    /// Whether the next operation that is sent comes from an ACCEPT.
    is_accepting: bool,
}

impl Requests {
    /// If this line of a master sends an operator's operation, gives the request for it.
    pub(super) fn read(&mut self, said: Said, line: &Kept) -> Option<Kept> {
        match said {
            Said::Operation { .. } => self.is_accepting = true,
            Said::Requested(_) => {
                self.waiting = Some(match self.take_fresh(line) {
                    Some((other, count, is_mixed)) => {
                        let is_alike = other.read().is_some_and(|(other, _)| other == said);
                        (line.clone(), count + 1, is_mixed || !is_alike)
                    }
                    None => (line.clone(), 1, false),
                });
            }
            Said::Sent { .. } | Said::SentWholeSet(_)
                if !std::mem::take(&mut self.is_accepting) =>
            {
                let (request, count, is_mixed) = self.take_fresh(line)?;
                self.waiting = (count > 1).then(|| (request.clone(), count - 1, is_mixed));
                return (!is_mixed).then_some(request);
            }
            _ => {}
        }
        None
    }

    fn take_fresh(&mut self, now: &Kept) -> Option<(Kept, usize, bool)> {
        self.waiting.take().filter(|(it, ..)| now.time <= it.time.plus_seconds(SECONDS_TO_SEND))
    }
}
