//! Which cards are open, and where each actor's lifeline runs.

use offerlab_model::Actor;

use crate::state::State;

pub(crate) const PHONE_WIDTH: u32 = 720;
const PANEL: u32 = 360;
const MARGINS: u32 = 36;
const OPEN_CARD: u32 = 220;
const RAIL: u32 = 56;

pub(super) struct Layout {
    /// Each actor, and whether its card is open.
    pub(super) columns: Vec<(Actor, bool)>,
    pub(super) panel_open: bool,
    /// The width of an open card, near enough to keep chips apart.
    card_width: u32,
}

impl Layout {
    pub(super) fn new(state: &State) -> Self {
        let (agent, framework, cluster) = (state.agent(), state.framework(), state.run.cluster());
        let actors = cluster.actors();
        let is_open = |actor| match actor {
            Actor::Master => true,
            Actor::Scheduler(name) => name == framework || actors.len() <= 4,
            Actor::Agent(name) => name == agent,
            Actor::Provider(name) => {
                cluster.providers.iter().any(|p| (p.name, p.agent) == (name, agent))
            }
        };
        let columns = actors.iter().map(|&actor| (actor, is_open(actor))).collect();
        let mut layout = Self { columns, panel_open: true, card_width: OPEN_CARD };
        let (open, rails) = layout.counts(layout.columns.len());
        // Four cards always fit beside the panel, if need be a little narrower.
        let fits =
            actors.len() <= 4 || open * OPEN_CARD + rails * RAIL + MARGINS + PANEL <= state.width;
        layout.panel_open = state.panel_open.unwrap_or(fits && state.width > PHONE_WIDTH);
        let room = state
            .width
            .saturating_sub(MARGINS + rails * RAIL + if layout.panel_open { PANEL } else { 0 });
        layout.card_width = OPEN_CARD.max(room / open.max(1));
        layout
    }

    /// The open cards and the rails among the first columns.
    fn counts(&self, first: usize) -> (u32, u32) {
        let open = self.columns[..first].iter().filter(|(_, open)| *open).count();
        (open as u32, (first - open) as u32)
    }

    pub(super) fn index(&self, actor: Actor) -> usize {
        self.columns.iter().position(|(other, _)| *other == actor).unwrap_or(0)
    }

    /// How many half cards and half rails lie left of a lifeline.
    fn halves(&self, actor: Actor) -> (u32, u32) {
        let index = self.index(actor);
        let (before, through) = (self.counts(index), self.counts(index + 1));
        (before.0 + through.0, before.1 + through.1)
    }

    /// A lifeline's place as a CSS length.
    pub(super) fn x(&self, actor: Actor) -> String {
        let (cards, rails) = self.halves(actor);
        format!("calc({cards} * var(--col) / 2 + {}px)", rails * RAIL / 2)
    }

    pub(super) fn pixels(&self, actor: Actor) -> u32 {
        let (cards, rails) = self.halves(actor);
        (cards * self.card_width + rails * RAIL) / 2
    }

    /// The style of something that reaches from one lifeline to another, and whether it points left.
    pub(super) fn between(&self, from: Actor, to: Actor) -> (String, bool) {
        let leftward = self.index(to) < self.index(from);
        let (left, right) = if leftward { (to, from) } else { (from, to) };
        (format!("--x:{};--to:{}", self.x(left), self.x(right)), leftward)
    }

    pub(super) fn style(&self) -> String {
        let (open, rails) = self.counts(self.columns.len());
        format!("--n:{open};--rails:{}px", rails * RAIL)
    }
}
