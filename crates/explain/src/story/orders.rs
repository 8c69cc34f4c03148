//! The steps that choose another order than the usual one.

use offerlab_model::{Link, Visit};

use super::belief;
use super::line::{Line, injected, plain};
use super::scene::Scene;
use super::source::*;

pub(super) fn visits(s: &mut Scene, visit: Visit) -> Line {
    belief::offers(s);
    s.slots.set("agent", &visit.agent);
    match (visit.is_instead, visit.framework) {
        (true, _) => plain(
            ALLOCATE,
            "offers {offers} instead",
            "The allocator could have run in another order, so the offers in flight are taken \
             back and it starts with {agent}. {Offered}.",
        ),
        (false, Some(_)) => plain(
            ALLOCATE,
            "offers {offers}",
            "The allocator visits {agent}, where no framework is ahead of {taker}. {Offered}.",
        ),
        (false, None) => plain(
            ALLOCATE,
            "offers {offers}",
            "Mesos visits the agents in random order, and here {agent} is next. {Offered}.",
        ),
    }
}

pub(super) fn duplicates(s: &mut Scene, link: Link, position: usize) -> Line {
    if let Some(message) = s.before.queue(link).get(position) {
        s.about(message);
    }
    injected(
        RETRY_TASK,
        "sends a second copy",
        "{Who} had no answer in time, and sent {msg} again while the first copy was still on its \
         way. Both will arrive.",
    )
}
