//! The stalls that a resource provider causes.

use offerlab_model::design::Versions;
use offerlab_model::{Actor, Fault, ProviderFault, Timer, provider};
use offerlab_resources::Name;

use super::Stalls;

impl Stalls<'_> {
    pub(super) fn providers(&mut self) {
        let world = &self.now.world;
        for provider in world.providers().filter(|provider| !provider.stored.removed) {
            let (name, agent) = (provider.config.name, provider.config.agent);
            let fault = |label, fault| self.fault(label, Fault::Provider(name, fault));
            let action = match provider.memory {
                None => continue,
                Some(provider::Memory::Away) => {
                    fault(format!("Reconnect {name}"), ProviderFault::Reconnect)
                }
                Some(provider::Memory::Subscribing) => {
                    self.wait(Actor::Provider(name), Timer::RetrySubscription)
                }
                Some(provider::Memory::Ready { version, .. }) => {
                    self.ready_provider(provider, agent, version);
                    continue;
                }
            };
            let remedy = "Its resources are not offered until it is.";
            self.add(format!("Provider {name} is not subscribed."), remedy, action);
        }
    }

    fn ready_provider(
        &mut self,
        provider: &provider::Provider,
        agent: Name,
        version: offerlab_model::Version,
    ) {
        let (world, name) = (&self.now.world, provider.config.name);
        for (&uuid, record) in provider.stored.operations.iter().filter(|(_, r)| !r.is_terminal()) {
            let operation = record.submission.operation.name;
            let finish = Fault::Provider(name, ProviderFault::Finish(uuid));
            self.add(
                format!("Provider {name} is holding {operation}."),
                "It stays pending, with no timeout, until the provider decides.",
                self.fault(format!("Finish {operation}"), finish),
            );
        }
        let record = world.master().books.as_ref().and_then(|books| books.agents.get(&agent));
        let is_behind = record.is_some_and(|record| {
            let is_predicted = world.design().versions == Versions::PredictedCounter;
            let copy = record
                .providers
                .get(&name)
                .filter(|(_, copy)| *copy == version || (is_predicted && *copy > version));
            copy.is_none_or(|(total, _)| {
                !total.is_empty() && record.owned_by(Some(name)).is_empty()
            })
        });
        if is_behind && self.is_in_touch(agent) {
            self.wrong(
                format!("The master has missed {name}'s latest report."),
                "Nothing resends it. Only a new one helps.",
                self.update_state(name),
            );
        }
    }
}
