//! Which agent and framework the page is about, where there are several.

use offerlab_model::{Actor, Cluster, Fact, Message};
use offerlab_resources::Name;
use offerlab_scenario::{Moment, Step};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spotlight {
    agent: Option<Name>,
    framework: Option<Name>,
    /// Whether each step turns it. That opens and shuts cards, so the user must ask for it.
    pub(crate) follows_action: bool,
}

impl Spotlight {
    pub(super) fn following(follows_action: bool) -> Self {
        Self { follows_action, ..Self::default() }
    }

    /// The agent that the bars describe.
    pub(crate) fn agent(self, cluster: &Cluster) -> Name {
        chosen(self.agent, cluster.agents.iter().map(|agent| agent.name))
    }

    /// The framework whose calls and rules the panel is for.
    pub(crate) fn framework(self, cluster: &Cluster) -> Name {
        chosen(self.framework, cluster.frameworks.iter().map(|framework| framework.info.name))
    }

    pub(super) fn turn_to(&mut self, actor: Actor, now: &Moment) {
        match actor {
            Actor::Scheduler(name) => self.framework = Some(name),
            Actor::Agent(name) => self.agent = Some(name),
            Actor::Provider(name) => {
                self.agent = now.world.provider(name).map(|it| it.config.agent)
            }
            Actor::Master => {}
        }
    }

    /// To whoever the step that led to this moment was about.
    pub(super) fn turn_to_step(&mut self, now: &Moment) {
        if let Some(Step::Fault { fault, .. }) = now.step {
            self.turn_to(fault.actor(), now);
        }
        for event in now.turns.first().iter().flat_map(|turn| &turn.events) {
            match &event.fact {
                Fact::Received { link, message } => {
                    self.turn_to(link.from, now);
                    self.turn_to(link.to, now);
                    if let Message::Offer(offer) = &**message {
                        self.agent = Some(offer.agent.name);
                    }
                }
                Fact::Speculated(submission) => self.agent = Some(submission.agent.name),
                _ => {}
            }
        }
    }
}

/// `wanted` if it is among `names`, and otherwise the first of them.
fn chosen(wanted: Option<Name>, mut names: impl Iterator<Item = Name> + Clone) -> Name {
    let found = names.clone().find(|&name| Some(name) == wanted);
    found.or_else(|| names.next()).unwrap_or(Name::new(""))
}
