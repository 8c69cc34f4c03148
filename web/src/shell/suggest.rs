//! Choosing the one filled button on the screen.

use crate::builder::{Origin, Sheet};
use crate::check::{self, Search};
use crate::learn::Attempt;
use crate::run::{Desk, Mode, Suggestion};
use crate::stage::Situation;

pub(super) fn choose(
    desk: &Desk,
    situation: &Situation,
    sheet: Option<&Sheet>,
    attempt: Option<&Attempt>,
    search: &Search,
) -> Suggestion {
    if desk.mode == Mode::Live {
        return desk.next_step().map_or(Suggestion::default(), |_| Suggestion::Step);
    }
    let is_edited = sheet.is_some_and(|sheet| sheet.origin == Origin::Edited);
    let of_lesson = attempt.and_then(|attempt| attempt.suggestion(desk.tab, is_edited));
    let of_search = || check::suggestion(desk, search, attempt.is_some_and(Attempt::is_repairing));
    of_lesson.or_else(of_search).unwrap_or_else(|| in_playground(desk, situation, sheet))
}

fn in_playground(desk: &Desk, situation: &Situation, sheet: Option<&Sheet>) -> Suggestion {
    let ready = sheet.filter(|sheet| sheet.is_ready()).map(|sheet| sheet.origin);
    let remedy = |is_urgent| situation.remedy(is_urgent).map(Suggestion::Take);
    match (ready, desk.next_step()) {
        (Some(Origin::Recorded), _) => Suggestion::Send,
        (Some(Origin::Edited), _) if situation.is_quiet() => Suggestion::Send,
        (_, Some(step)) if situation.has_button(&step) => Suggestion::Take(step),
        (_, Some(_)) => Suggestion::Step,
        (_, None) => remedy(true)
            .or(ready.map(|_| Suggestion::Send))
            .or_else(|| remedy(false))
            .unwrap_or_default(),
    }
}
