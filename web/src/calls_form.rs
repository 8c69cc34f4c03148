//! The fields for a scheduler's calls other than ACCEPT.

use offerlab_model::{AgentId, Cluster};
use offerlab_resources::{Name, NameSet};
use offerlab_scenario::AgentChoice;

#[derive(Clone, Copy)]
pub(crate) enum Field {
    /// For SUPPRESS and REVIVE.
    Roles,
    Tasks,
    Operations,
    /// An index into [`agent_choices`].
    Agent,
    Provider,
    /// For UPDATE_FRAMEWORK and SUBSCRIBE.
    NewRoles,
    Suppressed,
}

#[derive(Default)]
pub(crate) struct CallsForm([String; Field::Suppressed as usize + 1]);

impl CallsForm {
    pub(crate) fn set(&mut self, field: Field, text: String) {
        self.0[field as usize] = text;
    }

    pub(crate) fn text(&self, field: Field) -> &str {
        &self.0[field as usize]
    }

    pub(crate) fn names(&self, field: Field) -> Vec<Name> {
        names(self.text(field))
    }

    pub(crate) fn roles(&self, field: Field) -> NameSet {
        self.names(field).into_iter().collect()
    }

    pub(crate) fn agent_index(&self) -> usize {
        self.text(Field::Agent).parse().unwrap_or(0)
    }
}

pub(crate) fn agent_choices(cluster: &Cluster) -> Vec<(String, AgentChoice)> {
    let fixed =
        [("The one it was sent to", AgentChoice::Remembered), ("None", AgentChoice::Omitted)];
    let named = cluster
        .agents
        .iter()
        .map(|agent| (agent.name.as_str(), AgentChoice::Named(AgentId::first(agent.name))));
    fixed.into_iter().chain(named).map(|(label, choice)| (label.to_owned(), choice)).collect()
}

/// Names with commas or spaces between them.
pub(crate) fn names(text: &str) -> Vec<Name> {
    text.split([',', ' ']).filter(|name| !name.is_empty()).map(Name::new).collect()
}
