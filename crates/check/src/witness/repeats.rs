//! A hang is often a loop. Its ids differ from round to round, so no state comes round again.

use std::ops::Range;
use std::rc::Rc;

use offerlab_scenario::{History, Moment, Step};

/// What a step does and where it leaves the rules, without the numbers in its ids.
fn gist(moment: &Moment) -> String {
    let step = moment.step.iter().map(ToString::to_string).collect::<String>();
    let mut gist: String = step.chars().filter(|c| !c.is_ascii_digit()).collect();
    let memories = moment.world.schedulers().filter_map(|scheduler| scheduler.rules.as_ref());
    gist.extend(memories.flat_map(|memory| memory.state_names()).map(|name| name.as_str()));
    // Actors often differ only in their numbers.
    let actors = moment.turns.first().and_then(|turn| turn.events.first());
    gist + &format!("{:?}", actors.map(|event| event.actor))
}

/// The steps of the first round of the loop in which `moments` end, if they end in one.
pub(super) fn first_round(moments: &History) -> Option<Range<usize>> {
    let gists: Vec<_> = moments.iter().map(|moment| gist(moment)).collect();
    let rounds =
        (1..=gists.len() / 2).flat_map(|length| (0..gists.len()).map(move |at| at..at + length));
    let goes_on = |round: &Range<usize>| {
        let later = gists.get(round.end..).unwrap_or_default();
        let repeated = later.iter().zip(&gists[round.start..]).take_while(|(a, b)| a == b).count();
        // The last round may be cut short, or be played out in another order.
        repeated >= round.len() && later.len() - repeated < round.len()
    };
    // Two like exchanges before the run comes to rest are no loop, unless the clock drives them.
    let is_at_rest = moments.last()?.next_delivery().is_none();
    let is_driven = |round: &Range<usize>| {
        let is_message = |it: &Rc<Moment>| matches!(it.step, Some(Step::Message { .. }));
        !is_at_rest || !moments[round.clone()].iter().all(is_message)
    };
    rounds.filter(goes_on).filter(is_driven).min_by_key(|round| round.end)
}
