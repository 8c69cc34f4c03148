//! Long stretches in which offers only come and go, which read better as one line.

use std::ops::Range;

use offerlab_model::{Call, Fact, Message};
use offerlab_scenario::{History, Moment};

use crate::checkpoint::Checkpoint;

const SHORTEST_FLOOD: usize = 12;
const NOUNS: [&str; 3] = ["offer", "decline", "rescind"];

/// One step, or a flood.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub first: usize,
    pub last: usize,
    /// For a flood, such as `500 offers, 500 declines`.
    pub summary: Option<String>,
}

/// These steps in order. A flood that starts at one of `unfolded` is given step by step.
pub fn stretches(history: &History, steps: Range<usize>, unfolded: &[usize]) -> Vec<Stretch> {
    thread_local!(static KINDS: Checkpoint<Vec<Option<u8>>> = Checkpoint::default());
    let take_in = |kinds: &mut Vec<_>, moments: &History| {
        moments.iter().for_each(|now| kinds.push(kind(now)))
    };
    let kinds = KINDS.with(|kinds| kinds.fold(history, take_in));
    let (mut all, mut first) = (Vec::new(), steps.start);
    while first < steps.end {
        let mut counts = [0; NOUNS.len()];
        kinds[first..steps.end]
            .iter()
            .map_while(|&kind| kind)
            .for_each(|at| counts[usize::from(at)] += 1);
        let end = first + counts.iter().sum::<usize>().max(1);
        if end - first >= SHORTEST_FLOOD && !unfolded.contains(&first) {
            let parts = counts.into_iter().zip(NOUNS).filter(|(count, _)| *count > 0);
            let parts: Vec<_> = parts.map(|(count, noun)| crate::count(count, noun)).collect();
            all.push(Stretch { first, last: end - 1, summary: Some(parts.join(", ")) });
        } else {
            all.extend((first..end).map(|step| Stretch { first: step, last: step, summary: None }));
        }
        first = end;
    }
    all
}

/// An index into [`NOUNS`].
fn kind(now: &Moment) -> Option<u8> {
    let turn = now.turns.first().filter(|turn| !turn.automatic)?;
    let (Fact::Received { message, .. } | Fact::Discarded { message, .. }) =
        &turn.events.first()?.fact
    else {
        return None;
    };
    match **message {
        Message::Offer(_) => Some(0),
        Message::Call(Call::Decline { .. }) => Some(1),
        Message::Rescind(_) => Some(2),
        _ => None,
    }
}
