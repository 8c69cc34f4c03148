//! Which cards are open, and where each actor's lifeline runs.
//!
//! It depends on the cluster, the window and the user's choice, and never on the step.

use std::rc::Rc;

use offerlab_model::{Actor, Cluster};
use offerlab_resources::Name;
use offerlab_scenario::Run;
use yew::prelude::*;

use crate::run::Spotlight;

/// Below this many pixels, the stage takes the form that it has on a phone.
const COMPACT: u32 = 640;
/// Below this many, the transport's buttons keep only their icons.
const SNUG: u32 = 860;
const RAIL: u32 = 56;

/// How much a card has room to say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Density {
    /// Such as `60/100`.
    Brief,
    /// Such as `60 GB reserved`.
    Short,
    Full,
}

#[derive(PartialEq)]
pub(super) struct Layout {
    /// Each actor, and whether its card is open. A card that is shut is a rail.
    pub(super) columns: Vec<(Actor, bool)>,
    /// The agent that the bars describe.
    pub(super) agent: Name,
    pub(super) is_compact: bool,
    is_snug: bool,
    /// The width of an open card, with its margins.
    card_width: u32,
}

#[hook]
pub(super) fn use_layout(run: &Run, spotlight: Spotlight, room: u32, is_phone: bool) -> Rc<Layout> {
    use_memo((run.cluster().clone(), spotlight, room, is_phone), |(cluster, ..)| {
        Layout::new(cluster, spotlight, room, is_phone || room < COMPACT)
    })
}

impl Layout {
    fn new(cluster: &Cluster, spotlight: Spotlight, room: u32, is_compact: bool) -> Self {
        let (agent, framework) = (spotlight.agent(cluster), spotlight.framework(cluster));
        let (margins, narrowest, comfortable) =
            if is_compact { (20, 72, 88) } else { (36, 156, 200) };
        let with_frameworks = |are_all_open: bool| {
            let is_open = |actor| match actor {
                Actor::Master => true,
                Actor::Scheduler(name) => are_all_open || name == framework,
                Actor::Agent(name) => name == agent,
                Actor::Provider(name) => {
                    cluster.providers.iter().any(|it| (it.name, it.agent) == (name, agent))
                }
            };
            let columns =
                cluster.actors().into_iter().map(|actor| (actor, is_open(actor))).collect();
            let mut layout =
                Self { columns, agent, is_compact, is_snug: room < SNUG, card_width: 0 };
            let (open, rails) = layout.counts(layout.columns.len());
            layout.card_width = room.saturating_sub(margins + rails * RAIL) / open.max(1);
            layout
        };
        let roomy = with_frameworks(true);
        let fits = roomy.card_width >= comfortable || roomy.columns.len() <= 4;
        let layout = if fits { roomy } else { with_frameworks(false) };
        // Four cards fit the smallest phone. More scroll sideways anyway, and so need not be as narrow.
        let narrowest = if layout.columns.len() > 4 { narrowest.max(88) } else { narrowest };
        Self { card_width: layout.card_width.max(narrowest), ..layout }
    }

    /// The open cards and the rails among the first columns.
    fn counts(&self, first: usize) -> (u32, u32) {
        let open = self.columns.iter().take(first).filter(|(_, open)| *open).count();
        (open as u32, (first.min(self.columns.len()) - open) as u32)
    }

    pub(super) fn has_rails(&self) -> bool {
        self.columns.iter().any(|(_, open)| !open)
    }

    pub(super) fn density(&self) -> Density {
        match self.card_width {
            ..200 => Density::Brief,
            200..255 => Density::Short,
            _ => Density::Full,
        }
    }

    pub(super) fn index(&self, actor: Actor) -> usize {
        self.columns.iter().position(|(other, _)| *other == actor).unwrap_or(0)
    }

    /// The left edge of a column, or with the number of columns the picture's width.
    fn edge(&self, index: usize) -> u32 {
        let (cards, rails) = self.counts(index);
        cards * self.card_width + rails * RAIL
    }

    pub(super) fn width(&self) -> u32 {
        self.edge(self.columns.len())
    }

    /// How far a lifeline is from the left.
    pub(super) fn x(&self, actor: Actor) -> u32 {
        let index = self.index(actor);
        self.edge(index).midpoint(self.edge(index + 1))
    }

    /// The style of something that stands on a lifeline.
    pub(super) fn at(&self, actor: Actor) -> String {
        format!("--x:{}px", self.x(actor))
    }

    /// The style of something that reaches from one lifeline to another, and whether it points left.
    pub(super) fn between(&self, from: Actor, to: Actor) -> (String, bool) {
        let (from, to) = (self.x(from), self.x(to));
        (format!("left:{}px;width:{}px", from.min(to), from.abs_diff(to)), to < from)
    }

    pub(super) fn style(&self) -> String {
        format!("--col:{}px;--width:{}px", self.card_width, self.width())
    }

    pub(super) fn class(&self) -> Classes {
        let density = match self.density() {
            Density::Brief => "brief",
            Density::Short => "short",
            Density::Full => "full",
        };
        let size = if self.is_compact { Some("compact") } else { self.is_snug.then_some("snug") };
        classes!("main", density, size)
    }
}
