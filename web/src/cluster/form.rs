//! The cluster as it is typed. Every field is text, so that a mistake stays as it was made.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use offerlab_model::scheduler::Api;
use offerlab_model::{AgentCapability, AgentConfig, Cluster, FrameworkConfig, MasterConfig};
use offerlab_resources::{Name, Resource, notation};
use offerlab_scenario::Duration;
use serde::{Deserialize, Serialize};

use crate::run::{Column, unused_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Field {
    Name,
    /// These three are the plain, unreserved amounts.
    Cpus,
    Mem,
    Disk,
    /// Whatever the amounts leave out, in the scenario's notation.
    Others,
    Roles,
    Api,
    Principal,
    Suppressed,
    /// Alternatives, with spaces between them.
    MinimumOffer,
    /// As `role=weight`, with commas between.
    Weights,
    /// A framework's failover timeout, or the master's offer timeout.
    Timeout,
    /// The filter with which a framework that has no work declines each offer.
    Idle,
}

pub(super) const AGENT_AMOUNTS: &[Field] = &[Field::Cpus, Field::Mem, Field::Disk];
pub(super) const PROVIDER_AMOUNTS: &[Field] = &[Field::Disk];

pub(super) const APIS: [(Api, &str); 4] = [
    (Api::Http, "v1 HTTP"),
    (Api::SingleRoleHttp, "v1 HTTP, single role"),
    (Api::Driver, "V0 driver"),
    (Api::SingleRoleDriver, "V0 driver, single role"),
];

pub(super) const HTTP_EXECUTORS: &str = "All executors use HTTP";

/// A framework's options, each with the way to its field.
type Flag = (&'static str, fn(&mut FrameworkConfig) -> &mut bool);
pub(super) const FLAGS: [Flag; 6] = [
    ("Checkpoints its tasks", |config| &mut Arc::make_mut(&mut config.info).checkpoint),
    ("PARTITION_AWARE", |config| &mut Arc::make_mut(&mut config.info).partition_aware),
    ("RESERVATION_REFINEMENT", |config| {
        &mut Arc::make_mut(&mut config.info).reservation_refinement
    }),
    ("SHARED_RESOURCES", |config| &mut Arc::make_mut(&mut config.info).shared_resources),
    ("GPU_RESOURCES", |config| &mut Arc::make_mut(&mut config.info).gpu_resources),
    ("Starts unsubscribed", |config| &mut config.offline),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Master,
    Agent(usize),
    /// Its agent's index, and its own.
    Provider(usize, usize),
    Framework(usize),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Member {
    texts: BTreeMap<Field, String>,
    /// The labels of its boxes that are ticked.
    pub(super) ticked: BTreeSet<String>,
    pub(super) providers: Vec<Member>,
    /// A framework's name in the run, by which it keeps its rules.
    pub(super) was: Option<Name>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ClusterForm {
    pub(super) master: Member,
    pub(super) agents: Vec<Member>,
    pub(super) frameworks: Vec<Member>,
}

#[derive(Clone)]
pub(super) enum Edit {
    AddAgent,
    /// On the agent with this index.
    AddProvider(usize),
    AddFramework,
    Remove(Place),
    Type(Place, Field, String),
    Toggle(Place, &'static str),
}

impl Field {
    /// The column of an amount.
    pub(super) fn column(self) -> Column {
        Column::scalar(Name::new(match self {
            Self::Cpus => "cpus",
            Self::Mem => "mem",
            _ => "disk",
        }))
    }
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

impl Member {
    pub(super) fn text(&self, field: Field) -> &str {
        self.texts.get(&field).map_or("", String::as_str)
    }

    fn with(mut self, field: Field, text: impl ToString) -> Self {
        self.texts.insert(field, text.to_string());
        self
    }

    fn owning(name: Name, resources: &[Resource], amounts: &[Field]) -> Self {
        let mut others: Vec<_> =
            resources.iter().map(|it| Resource { provider: None, ..it.clone() }).collect();
        let mut member = Self::default().with(Field::Name, name);
        for &field in amounts {
            let is_plain =
                |it: &mut Resource| !it.is_reserved() && Column::of(it) == field.column();
            if let Some(plain) = others.extract_if(.., is_plain).next() {
                member = member.with(field, field.column().show(&plain.value));
            }
        }
        if others.is_empty() { member } else { member.with(Field::Others, notation::List(&others)) }
    }

    fn of_agent(agent: &AgentConfig, cluster: &Cluster) -> Self {
        let providers = cluster.providers.iter().filter(|provider| provider.agent == agent.name);
        let capabilities = AgentCapability::ALL.into_iter().filter(|it| !agent.lacks.contains(it));
        Self {
            ticked: capabilities
                .map(AgentCapability::as_str)
                .chain(agent.http_executors.then_some(HTTP_EXECUTORS))
                .map(str::to_owned)
                .collect(),
            providers: providers
                .map(|it| Self {
                    ticked: it.scripted.then(|| "scripted".to_owned()).into_iter().collect(),
                    ..Self::owning(it.name, &it.resources, PROVIDER_AMOUNTS)
                })
                .collect(),
            ..Self::owning(agent.name, agent.resources.as_slice(), AGENT_AMOUNTS)
        }
    }

    fn of_framework(config: &FrameworkConfig) -> Self {
        let (info, mut copy) = (&config.info, config.clone());
        let ticked =
            FLAGS.iter().filter(|(_, flag)| *flag(&mut copy)).map(|(label, _)| (*label).to_owned());
        Self { ticked: ticked.collect(), was: Some(info.name), ..Self::default() }
            .with(Field::Name, info.name)
            .with(Field::Roles, joined(&info.roles, ", "))
            .with(
                Field::Api,
                joined(APIS.iter().find(|(api, _)| *api == info.api).map(|it| it.1), ""),
            )
            .with(Field::Principal, joined(info.principal, ""))
            .with(Field::Timeout, Duration(info.failover_timeout))
            .with(Field::Suppressed, joined(&config.suppressed, ", "))
            .with(Field::MinimumOffer, joined(info.min_offer.iter().flatten(), " "))
            .with(Field::Idle, joined(config.idle.map(Duration), ""))
    }

    fn of_master(MasterConfig { offer_timeout, weights }: &MasterConfig) -> Self {
        Self::default().with(Field::Timeout, joined(offer_timeout.map(Duration), "")).with(
            Field::Weights,
            joined(weights.iter().map(|(role, weight)| format!("{role}={weight}")), ", "),
        )
    }
}

impl ClusterForm {
    pub(super) fn of(cluster: &Cluster) -> Self {
        Self {
            master: Member::of_master(&cluster.master),
            agents: cluster.agents.iter().map(|agent| Member::of_agent(agent, cluster)).collect(),
            frameworks: cluster.frameworks.iter().map(Member::of_framework).collect(),
        }
    }

    fn member_mut(&mut self, place: Place) -> Option<&mut Member> {
        match place {
            Place::Master => Some(&mut self.master),
            Place::Agent(at) => self.agents.get_mut(at),
            Place::Provider(agent, at) => self.agents.get_mut(agent)?.providers.get_mut(at),
            Place::Framework(at) => self.frameworks.get_mut(at),
        }
    }

    fn fresh_name(&self, stem: &str) -> Name {
        let providers = || self.agents.iter().flat_map(|agent| &agent.providers);
        let all = || self.agents.iter().chain(providers()).chain(&self.frameworks);
        unused_name(stem, &|name| all().any(|member| member.text(Field::Name).trim() == name))
    }

    pub(super) fn apply(&mut self, edit: Edit) -> Option<()> {
        let remove =
            |members: &mut Vec<Member>, at| _ = (at < members.len()).then(|| members.remove(at));
        match edit {
            Edit::AddAgent => {
                let ticked = AgentCapability::ALL.map(|it| it.as_str().to_owned()).into();
                let agent =
                    Member { ticked, ..Member::default() }.with(Field::Name, self.fresh_name("a"));
                self.agents
                    .push(agent.with(Field::Cpus, 4).with(Field::Mem, 8).with(Field::Disk, 100));
            }
            Edit::AddProvider(agent) => {
                let provider = Member::default()
                    .with(Field::Name, self.fresh_name("p"))
                    .with(Field::Disk, 100);
                self.agents.get_mut(agent)?.providers.push(provider);
            }
            Edit::AddFramework => {
                let mut config = super::reading::plain_framework(self.fresh_name("f"));
                let info = Arc::make_mut(&mut config.info);
                (info.checkpoint, info.partition_aware) = (true, true);
                self.frameworks.push(Member { was: None, ..Member::of_framework(&config) });
            }
            Edit::Remove(Place::Master) => {}
            Edit::Remove(Place::Agent(at)) => remove(&mut self.agents, at),
            Edit::Remove(Place::Provider(agent, at)) => {
                remove(&mut self.agents.get_mut(agent)?.providers, at)
            }
            Edit::Remove(Place::Framework(at)) => remove(&mut self.frameworks, at),
            Edit::Type(place, field, text) => _ = self.member_mut(place)?.texts.insert(field, text),
            Edit::Toggle(place, label) => {
                let ticked = &mut self.member_mut(place)?.ticked;
                if !ticked.remove(label) {
                    ticked.insert(label.to_owned());
                }
            }
        }
        Some(())
    }
}
