//! What a scheduler that follows rules remembers.

use offerlab_resources::Name;

use super::{INSTANCE, Program, Rules, first_variable};
use crate::AgentId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    pub rules: Rules,
    pub instances: Vec<Instance>,
    /// How many values each variable has had. It stands in for randomness, so it outlasts restarts.
    pub made: Vec<u32>,
    pub uninstall: Uninstall,
    /// A rule has sent TEARDOWN, so the scheduler does not come back by itself.
    pub has_torn_down: bool,
}

/// A user's request to uninstall. It is kept outside the process, so it outlasts restarts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Uninstall {
    NotAsked,
    /// The rules hear of it as soon as the scheduler is subscribed.
    Asked,
    Heard,
}

/// One copy of the state machine.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    /// From 1.
    pub number: u32,
    pub state: usize,
    /// Of each variable. 0 stands for none.
    pub values: Vec<u32>,
    /// That of its last ACCEPT.
    pub agent: Option<AgentId>,
}

impl Memory {
    pub(crate) fn new(rules: Rules) -> Self {
        let made = vec![0; rules.variables.len()];
        let instance = |number| Instance { number, state: 0, values: made.clone(), agent: None };
        Self {
            instances: (1..=rules.instances as u32).map(instance).collect(),
            rules,
            made,
            uninstall: Uninstall::NotAsked,
            has_torn_down: false,
        }
    }

    /// The state of each instance.
    pub fn state_names(&self) -> impl Iterator<Item = Name> {
        self.instances.iter().map(|instance| self.rules.states[instance.state].name)
    }

    /// The most values that any variable has had beyond one for each instance.
    pub fn retries(&self) -> usize {
        let most = self.made.iter().max().map_or(0, |&most| most as usize);
        most.saturating_sub(self.instances.len())
    }
}

impl Instance {
    /// Keeps what the program stores.
    pub(super) fn restart(&mut self, program: &Program) {
        if !program.stores_state {
            (self.state, self.agent) = (0, None);
        }
        for (value, variable) in self.values.iter_mut().zip(&program.variables) {
            *value = if variable.is_stored { *value } else { 0 };
        }
    }

    /// `web-3` for `web-$id`.
    pub fn fill(&self, program: &Program, template: Name) -> Name {
        let (mut filled, mut rest) = (String::new(), template.as_str());
        while let Some((before, variable, after)) = first_variable(rest) {
            let at = program.variables.iter().position(|known| known.name == variable);
            let value =
                if variable == INSTANCE { self.number } else { at.map_or(0, |at| self.values[at]) };
            filled.extend([before, &value.to_string()]);
            rest = after;
        }
        if filled.is_empty() { template } else { Name::new(&(filled + rest)) }
    }

    pub(super) fn fill_labels(
        &self,
        program: &Program,
        labels: &[(Name, Name)],
    ) -> Vec<(Name, Name)> {
        labels.iter().map(|&(key, value)| (key, self.fill(program, value))).collect()
    }
}
