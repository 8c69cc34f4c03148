//! Moving the cursor, and taking steps.

use offerlab_explain::state::chips;
use offerlab_explain::waits::waiters;
use offerlab_model::{Actor, Fact, Message};
use offerlab_scenario::{Obstacle, Step};

use super::{Banner, Effect, Panel, State, cycle};
use crate::view::PHONE_WIDTH;

impl State {
    pub(super) fn act(&mut self, steps: &[Step]) -> Vec<Effect> {
        let outcome = steps.iter().try_for_each(|step| self.run.act(step));
        self.moved(outcome)
    }

    /// Sends what the builder holds. A field that cannot be read gets the focus instead.
    pub(super) fn send(&mut self) -> Vec<Effect> {
        if self.panel != Panel::Builder {
            return Vec::new();
        }
        let draft = self.current_draft();
        match self.steps_to_send() {
            Ok(steps) if steps.is_empty() => Vec::new(),
            Ok(steps) => {
                let before = self.run.position();
                draft.sources.iter().take(1).for_each(|source| self.show_source(source));
                let mut effects = self.act(&steps);
                // Send may stay on screen, with another offer.
                effects.push(Effect::Focus(".picture .btn.next".to_owned()));
                self.draft.take_if(|_| self.run.position() != before);
                effects
            }
            Err(_) => vec![Effect::Focus(".panel [aria-invalid=true]".to_owned())],
        }
    }

    pub(super) fn steps_to_send(&self) -> Result<Vec<Step>, String> {
        let draft = self.current_draft();
        let recorded = self.run.next_step().filter(|_| draft.is_recorded);
        recorded.map_or_else(|| draft.steps(), |step| Ok(vec![step]))
    }

    /// What Step takes: the run's next step, or else the end of the first wait on an agent.
    pub(crate) fn next_step(&self) -> Option<Step> {
        let wait = || waiters(self.run.now()).into_iter().find_map(|waiter| waiter.resume);
        self.run.next_step().or_else(wait)
    }

    pub(super) fn step(&mut self, keep_playing: bool) -> Vec<Effect> {
        let shown = self.attempt.as_ref().filter(|attempt| keep_playing && attempt.is_showing);
        let (is_showing, step) = (
            shown.is_some(),
            shown.map_or_else(|| self.next_step(), |attempt| attempt.assessment.next.clone()),
        );
        let effects = self.act(step.as_slice());
        let has_more = if is_showing { step.is_some() } else { self.next_step().is_some() };
        self.playing = keep_playing && has_more && !matches!(self.banner, Some(Banner::Error(_)));
        effects
    }

    pub(super) fn go_to(&mut self, branch: usize, position: usize) -> Vec<Effect> {
        self.run.go_to(branch, position);
        self.moved(Ok(()))
    }

    /// It stops at a held wait, which is there for the user to order.
    pub(super) fn run_to_end(&mut self) -> Vec<Effect> {
        self.run.go_to(self.run.branch_index(), usize::MAX);
        let outcome = self.run.run_to_end();
        self.moved(outcome)
    }

    fn moved(&mut self, outcome: Result<(), Obstacle>) -> Vec<Effect> {
        (self.playing, self.overlay, self.framing.chosen) = (false, None, None);
        self.banner.take_if(|banner| matches!(banner, Banner::Error(_)));
        if let Some(Banner::Introduction { seen }) = &mut self.banner {
            *seen = true;
        }
        self.follow_action();
        if let Err(obstacle) = outcome {
            self.banner =
                Some(Banner::Error(format!("That is not possible now: {}.", obstacle.message)));
        }
        if self.width <= PHONE_WIDTH {
            self.panel_open = None;
        }
        self.follow_run();
        vec![Effect::Save, Effect::KeepFocus]
    }

    /// Opens the cards of the framework and the agent that the step was about.
    pub(super) fn follow_action(&mut self) {
        let now = self.run.now().clone();
        if let Some(Step::Fault { fault, .. }) = now.step {
            self.show(fault.actor());
        }
        for event in now.turns.first().iter().flat_map(|turn| &turn.events) {
            match &event.fact {
                Fact::Received { link, message } => {
                    [link.from, link.to].into_iter().for_each(|actor| self.show(actor));
                    if let Message::Offer(offer) = &**message {
                        self.show(Actor::Agent(offer.agent.name));
                    }
                }
                Fact::Speculated(submission) => self.show(Actor::Agent(submission.agent.name)),
                _ => {}
            }
        }
    }

    pub(super) fn choose_message(&mut self, forward: bool) -> Vec<Effect> {
        let index = cycle(self.chosen_message(), chips(self.run.now()).len(), forward);
        self.framing.chosen = Some(index);
        vec![Effect::Focus(".msg.chosen .acts .btn:not(:disabled)".to_owned())]
    }

    /// The chip that the arrow keys have reached, starting from the one that Step would deliver.
    fn chosen_message(&self) -> usize {
        let next = self.run.next_step();
        let suggested =
            || chips(self.run.now()).iter().position(|chip| Some(&chip.deliver) == next.as_ref());
        self.framing.chosen.or_else(suggested).unwrap_or(0)
    }

    pub(super) fn act_on_chosen(&mut self, drop: bool) -> Vec<Effect> {
        match chips(self.run.now()).into_iter().nth(self.chosen_message()) {
            Some(chip) if drop => self.act(&[chip.drop]),
            Some(chip) if chip.behind.is_none() => self.act(&[chip.deliver]),
            _ => Vec::new(),
        }
    }
}
