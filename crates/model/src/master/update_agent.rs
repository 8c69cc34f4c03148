//! `Master::updateSlave`: the rollback for provider resources.

use offerlab_resources::Name;

use super::{AgentRecord, Running};
use crate::effects::MayCrash;
use crate::{
    Actor, AgentReport, Crash, Difference, Fact, Ignored, Message, OperationRecord, ProviderReport,
};
use crate::{Reconciliation, RescindCause};

impl AgentRecord {
    fn operations_of(&self, provider: Option<Name>) -> impl Iterator<Item = &OperationRecord> {
        self.operations.values().filter(move |record| record.submission.provider == provider)
    }

    /// An operation that is merely missing from a provider's list is no news.
    fn is_news(&self, report: &AgentReport, keeps_providers: bool) -> bool {
        let known =
            |record: &OperationRecord| self.operations.get(&record.submission.uuid) == Some(record);
        let same_provider = |(&name, reported): (&Name, &ProviderReport)| {
            self.providers.get(&name).is_some_and(|(total, version)| {
                *version == reported.version
                    && total.matches(&reported.total)
                    && self.owned_by(Some(name)).matches(&reported.total)
                    && reported.operations.iter().all(known)
            })
        };
        self.version != report.version
            || self.operations_of(None).count() != report.operations.len()
            || !report.operations.iter().all(known)
            || self.absent(report).any(|it| !keeps_providers || !self.owned_by(Some(it)).is_empty())
            || !report.providers.iter().all(same_provider)
    }

    /// The providers that the master knows and the report leaves out.
    fn absent(&self, report: &AgentReport) -> impl Iterator<Item = Name> {
        self.providers.keys().copied().filter(|name| !report.providers.contains_key(name))
    }

    /// The operations of one owner that the master holds and the owner did not list.
    fn unlisted(&self, provider: Option<Name>, listed: &[OperationRecord]) -> Vec<Reconciliation> {
        let uuids = self.operations_of(provider).map(|record| record.submission.uuid);
        let missing =
            uuids.filter(|&uuid| listed.iter().all(|record| record.submission.uuid != uuid));
        missing.map(|uuid| Reconciliation { uuid: Some(uuid), id: None, provider }).collect()
    }
}

impl Running<'_, '_> {
    /// The message has no total for the agent's own resources, so it cannot roll those back.
    pub(super) fn update_agent(&mut self, name: Name, report: &AgentReport) -> MayCrash {
        let Some(before) = self.books.agents.get(&name).cloned() else { return Ok(()) };
        let keeps_providers = before.absent(report).next().is_some()
            && self.out.differs(Difference::MasterKeepsProviders);
        if !before.is_news(report, keeps_providers) {
            self.out.ignore(Ignored::NothingChanged);
            return Ok(());
        }
        if before.version != report.version && !self.out.differs(Difference::KeepsStaleAgentVersion)
        {
            self.books.agent_mut(name).into_iter().for_each(|agent| agent.version = report.version);
        }
        let mut unlisted = before.unlisted(None, &report.operations);
        for record in
            report.operations.iter().filter(|r| !before.operations.contains_key(&r.submission.uuid))
        {
            self.add_operation(name, record.clone());
        }
        for (&provider, reported) in report.providers.iter() {
            if before.providers.contains_key(&provider) {
                unlisted.extend(before.unlisted(Some(provider), &reported.operations));
                self.overwrite_provider(&before, provider, reported)?;
            } else {
                self.add_provider(name, provider, reported);
            }
        }
        for provider in before.absent(report).filter(|_| !keeps_providers) {
            self.remove_provider(&before, provider);
        }
        // Mesos walks a hash table, which mostly gives the newest first. The order shows only where
        // one of the answers can abort the master.
        if self.out.design.has(Difference::UnknownStatusAborts) {
            unlisted.chunk_by_mut(|a, b| a.provider == b.provider).for_each(<[_]>::reverse);
        }
        if !unlisted.is_empty() {
            self.out.send(
                Actor::Agent(name),
                Message::ReconcileOperations { framework: None, operations: unlisted },
            );
        }
        // Tasks stay booked, and offers of the agent's own resources alone survive.
        self.rescind(RescindCause::ProviderUpdate, |offer| {
            offer.agent.name == name
                && offer.resources.iter().any(|resource| resource.provider.is_some())
        });
        Ok(())
    }

    /// Replaces the total outright, which also erases speculation that is still in flight.
    fn overwrite_provider(
        &mut self,
        before: &AgentRecord,
        provider: Name,
        reported: &ProviderReport,
    ) -> MayCrash {
        for record in &reported.operations {
            let uuid = record.submission.uuid;
            match before.operations.get(&uuid) {
                None if !record.is_terminal() => {
                    return Err(Crash::UnknownPendingOperation(record.submission.clone()));
                }
                Some(known) if !known.is_terminal() && record.is_terminal() => {
                    self.record_status(before.id.name, uuid, &record.latest, false)?;
                }
                _ => {}
            }
        }
        let Some(agent) = self.books.agent_mut(before.id.name) else { return Ok(()) };
        let (old, after) = (agent.owned_by(Some(provider)), reported.total.clone());
        agent.total = &(&agent.total - &old) + &after;
        agent.providers.insert(provider, (after.clone(), reported.version));
        self.out.fact(Fact::Overwrote { owner: Actor::Provider(provider), before: old, after });
        Ok(())
    }

    fn add_provider(&mut self, name: Name, provider: Name, reported: &ProviderReport) {
        if let Some(agent) = self.books.agent_mut(name) {
            agent.total += &reported.total;
            agent.providers.insert(provider, (reported.total.clone(), reported.version));
        }
        self.out.fact(Fact::ProviderAdded(provider));
        for record in &reported.operations {
            self.add_operation(name, record.clone());
            // Mesos books the input of speculative operations too, and nothing ever releases it.
            let holder = record
                .submission
                .sender
                .filter(|(framework, _)| self.books.frameworks.contains_key(framework));
            if let (Some(holder), Some(agent), false) =
                (holder, self.books.agent_mut(name), record.is_terminal())
            {
                agent.hold(holder, &record.submission.operation.consumed());
            }
        }
    }

    /// Its operations go with no status, and its tasks are left alone.
    fn remove_provider(&mut self, before: &AgentRecord, provider: Name) {
        for record in before.operations_of(Some(provider)) {
            self.remove_operation(before.id.name, record.submission.uuid);
        }
        if let Some(agent) = self.books.agent_mut(before.id.name) {
            agent.total = agent.total.filter(|resource| resource.provider != Some(provider));
            agent.providers.remove(&provider);
        }
        self.out.fact(Fact::ProviderRemoved(provider));
    }
}
