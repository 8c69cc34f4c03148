//! Finding a way to a lesson's goals from wherever the reader is, by following its solution loosely.

use std::mem::discriminant;
use std::rc::Rc;

use offerlab_model::Action;
use offerlab_resources::Name;
use offerlab_scenario::{CallSpec, History, Moment, Step, Verb};

use super::Study;

/// Beyond the solution's own length.
const SPARE_STEPS: usize = 30;

/// A step of the solution.
#[derive(Clone)]
pub(super) struct Move {
    step: Step,
    /// It answers offers that were in hand, so any that are in hand will do.
    takes_any_offer: bool,
}

impl Move {
    pub(super) fn all(moments: &History) -> Vec<Self> {
        let step = |pair: &[Rc<Moment>]| {
            let mut step = pair[1].step.clone()?;
            let takes_any_offer = offers_of(&mut step).is_some_and(|(framework, offers)| {
                !offers.is_empty()
                    && offers.iter().all(|offer| in_hand(&pair[0], framework).contains(offer))
            });
            Some(Self { step, takes_any_offer })
        };
        moments.windows(2).filter_map(step).collect()
    }

    /// Whether the reader has done this, under whatever names and amounts.
    fn is_like(&self, step: &Step) -> bool {
        match (&self.step, step) {
            (Step::Call { call: own, .. }, Step::Call { call, .. }) => {
                discriminant(own) == discriminant(call)
            }
            (Step::Wait(_), Step::Wait(_)) => true,
            (own, _) => nameless(own) == nameless(step),
        }
    }

    fn take(&self, history: &History) -> Option<Moment> {
        let mut step = self.step.clone();
        if let Some((framework, offers)) = offers_of(&mut step).filter(|_| self.takes_any_offer) {
            let held = in_hand(history.last()?, framework);
            if !offers.iter().all(|offer| held.contains(offer)) {
                *offers = Some(held).filter(|held| !held.is_empty())?;
            }
        }
        Moment::after(history, &step).or_else(|_| Moment::after(history, &nameless(&step))).ok()
    }
}

impl Study {
    /// The steps that reach every goal, doing as little of the solution over again as will serve.
    pub(super) fn route(&self, history: &History) -> Option<Vec<Step>> {
        let is_choice = |at: usize| {
            !matches!(self.solution[at].step, Step::Message { verb: Verb::Deliver, .. })
        };
        let starts = (0..=self.solution.len()).rev().filter(|&at| at == 0 || is_choice(at - 1));
        let mut again = starts.map(|at| self.follow(history, self.solution[at..].to_vec()));
        self.direct_route(history).or_else(|| again.find_map(|route| route))
    }

    /// The same, by those steps of the solution that the reader has not taken.
    pub(super) fn direct_route(&self, history: &History) -> Option<Vec<Step>> {
        let mut rest = self.solution.clone();
        for step in
            history.iter().skip(self.start.position() + 1).filter_map(|moment| moment.step.as_ref())
        {
            if let Some(at) = rest.iter().position(|planned| planned.is_like(step)) {
                rest.remove(at);
            }
        }
        self.follow(history, rest)
    }

    fn follow(&self, history: &History, mut moves: Vec<Move>) -> Option<Vec<Step>> {
        let (mut history, mut steps) = (history.to_vec(), Vec::new());
        for _ in 0..moves.len() + SPARE_STEPS {
            let met = self.met(&history);
            if !met.contains(&false) {
                return Some(steps);
            } else if self.miss(&history, &met).is_some() {
                return None;
            }
            let next = next_moment(&history, &mut moves)?;
            // As the page's own buttons would name it.
            let clicked = next.turns.first().filter(|_| {
                matches!(
                    next.step,
                    Some(Step::Message { .. } | Step::Task { .. } | Step::Resume { .. })
                )
            });
            steps.push(
                clicked
                    .and_then(|turn| history.last()?.describe(&turn.action))
                    .or(next.step.clone())?,
            );
            history.push(Rc::new(next));
        }
        None
    }
}

/// The first move that is possible. One that is not a delivery jumps no queue while anything is in flight.
fn next_moment(history: &History, moves: &mut Vec<Move>) -> Option<Moment> {
    let now = history.last()?;
    let delivery = now.next_delivery();
    for at in 0..moves.len() {
        if at > 0 && delivery.is_some() && !matches!(moves[at].step, Step::Message { .. }) {
            break;
        } else if let Some(next) = moves[at].take(history) {
            moves.remove(at);
            return Some(next);
        }
    }
    // Only a filter is worth waiting out, and only for an offer that a move needs.
    let wait = || {
        let (_, actor, timer) =
            now.clock.next().filter(|_| moves.iter().any(|planned| planned.takes_any_offer))?;
        now.describe(&Action::Fire { actor, timer })
            .filter(|_| matches!(timer, offerlab_model::Timer::FilterExpiry { .. }))
    };
    Moment::after(history, &delivery.or_else(wait)?).ok()
}

/// A message step with only the upper-case words of its label: its kind, and not its names.
pub(super) fn nameless(step: &Step) -> Step {
    let mut step = step.clone();
    if let Step::Message { message, .. } = &mut step {
        message.words.retain(|word| word.starts_with(|c: char| c.is_ascii_uppercase()));
    }
    step
}

fn offers_of(step: &mut Step) -> Option<(Name, &mut Vec<Name>)> {
    match step {
        Step::Call {
            framework,
            call: CallSpec::Accept { offers, .. } | CallSpec::Decline { offers, .. },
        } => Some((*framework, offers)),
        _ => None,
    }
}

fn in_hand(now: &Moment, framework: Name) -> Vec<Name> {
    now.world.scheduler(framework).map_or(Vec::new(), |scheduler| {
        scheduler.offers.keys().map(|&id| now.names.of(id)).collect()
    })
}
