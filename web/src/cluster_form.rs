//! The cluster editor's form.

use std::sync::Arc;

use offerlab_model::scheduler::Api;
use offerlab_model::{
    AgentCapability, AgentConfig, Cluster, FrameworkConfig, FrameworkInfo, Map, ProviderConfig,
};
use offerlab_resources::{Name, Resource, Resources, Scalar, notation};
use offerlab_scenario::{Duration, Run, new_scenario, parse_duration};

use crate::calls_form::names;
use crate::draft::Column;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Member {
    Agent(usize),
    Provider(usize),
    Framework(usize),
    Master,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Name,
    /// The plain, unreserved amount of a resource.
    Amount(&'static str),
    /// Whatever the amounts leave out, in the scenario's notation.
    Others,
    Roles,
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

/// A framework's options, each with the way to its field.
pub(crate) type Flag = fn(&mut FrameworkConfig) -> &mut bool;
pub(crate) const FLAGS: [(&str, Flag); 6] = [
    ("Checkpoints its tasks", |config| &mut Arc::make_mut(&mut config.info).checkpoint),
    ("PARTITION_AWARE", |config| &mut Arc::make_mut(&mut config.info).partition_aware),
    ("RESERVATION_REFINEMENT", |config| {
        &mut Arc::make_mut(&mut config.info).reservation_refinement
    }),
    ("SHARED_RESOURCES", |config| &mut Arc::make_mut(&mut config.info).shared_resources),
    ("GPU_RESOURCES", |config| &mut Arc::make_mut(&mut config.info).gpu_resources),
    ("Starts unsubscribed", |config| &mut config.offline),
];

#[derive(Clone)]
pub(crate) enum Edit {
    AddAgent,
    /// On the agent with this name.
    AddProvider(Name),
    AddFramework,
    Remove(Member),
    Type(Member, Field, String),
    ToggleFlag(usize, Flag),
    Api(usize, Api),
    ToggleCapability(usize, AgentCapability),
}

#[derive(Clone)]
pub(crate) struct ClusterForm {
    pub(crate) cluster: Cluster,
    /// Fields as they were typed, with what is wrong with each.
    typed: Vec<(Member, Field, String, Option<String>)>,
}

impl Member {
    /// The resources that have a field of their own.
    pub(crate) fn amounts(self) -> &'static [&'static str] {
        if let Self::Agent(_) = self { &["cpus", "mem", "disk"] } else { &["disk"] }
    }

    fn field_of(self, resource: &Resource) -> Field {
        let plain = !resource.is_reserved() && resource.source.is_none();
        self.amounts()
            .iter()
            .find(|&&name| plain && resource.name == name)
            .map_or(Field::Others, |name| Field::Amount(name))
    }
}

impl ClusterForm {
    #[inline(never)]
    pub(crate) fn new(cluster: &Cluster) -> Self {
        Self { cluster: cluster.clone(), typed: Vec::new() }
    }

    /// The text of a new scenario on this cluster, or what stands in its way.
    pub(crate) fn scenario(&self) -> Result<String, String> {
        for (member, field, text, error) in &self.typed {
            let Some(error) = error else { continue };
            let owner = match member {
                Member::Master => "the master".to_owned(),
                _ => self.text(*member, Field::Name).0,
            };
            return Err(match field {
                Field::Amount(name) => format!("In {name} of {owner}, {error}."),
                Field::Name => format!("In the name `{text}`, {error}."),
                _ => format!("In `{text}` of {owner}, {error}."),
            });
        }
        let text = new_scenario("My scenario", &self.cluster) + "settle\n";
        match Run::open(&text).err().and_then(|errors| errors.into_iter().next()) {
            Some(error) => Err(format!("Here, {}.", error.message)),
            None => Ok(text),
        }
    }

    /// A field's text, and whether it is faulty.
    pub(crate) fn text(&self, member: Member, field: Field) -> (String, bool) {
        match self.typed.iter().find(|typed| (typed.0, typed.1) == (member, field)) {
            Some((.., text, error)) => (text.clone(), error.is_some()),
            None => (self.stored_text(member, field).unwrap_or_default(), false),
        }
    }

    fn stored_text(&self, member: Member, field: Field) -> Option<String> {
        let cluster = &self.cluster;
        let mut resources = self.resources(member);
        resources.retain(|resource| member.field_of(resource) == field);
        Some(match (member, field) {
            (_, Field::Amount(_)) => Column::of(resources.first()?).show(&resources.first()?.value),
            (_, Field::Others) => {
                (!resources.is_empty()).then(|| notation::List(&resources).to_string())?
            }
            (Member::Agent(at), _) => cluster.agents.get(at)?.name.to_string(),
            (Member::Provider(at), _) => cluster.providers.get(at)?.name.to_string(),
            (Member::Master, Field::Weights) => joined(
                cluster.master.weights.iter().map(|(role, weight)| format!("{role}={weight}")),
                ", ",
            ),
            (Member::Master, _) => Duration(cluster.master.offer_timeout?).to_string(),
            (Member::Framework(at), _) => {
                let FrameworkConfig { info, suppressed, idle, .. } = cluster.frameworks.get(at)?;
                match field {
                    Field::Roles => joined(info.roles.iter().map(Name::to_string), ", "),
                    Field::Suppressed => joined(suppressed.iter().map(Name::to_string), ", "),
                    Field::MinimumOffer => {
                        joined(info.min_offer.as_ref()?.iter().map(Resources::to_string), " ")
                    }
                    Field::Idle => Duration((*idle)?).to_string(),
                    Field::Principal => info.principal?.to_string(),
                    Field::Timeout => Duration(info.failover_timeout).to_string(),
                    _ => info.name.to_string(),
                }
            }
        })
    }

    fn resources(&self, member: Member) -> Vec<Resource> {
        let own = match member {
            Member::Agent(at) => {
                self.cluster.agents.get(at).map(|agent| agent.resources.as_slice())
            }
            Member::Provider(at) => {
                self.cluster.providers.get(at).map(|provider| &provider.resources[..])
            }
            _ => None,
        };
        own.unwrap_or_default()
            .iter()
            .map(|resource| Resource { provider: None, ..resource.clone() })
            .collect()
    }

    #[inline(never)]
    pub(crate) fn apply(&mut self, edit: Edit) {
        let resources = |text: &str| text.parse::<Resources>().unwrap_or_default();
        let taken: Vec<_> = self.cluster.actors().iter().map(ToString::to_string).collect();
        let fresh = |stem: &str| {
            crate::draft::unused(stem, &|name| taken.iter().any(|other| other == name))
        };
        let cluster = &mut self.cluster;
        match edit {
            Edit::AddAgent => {
                cluster.agents.push(AgentConfig {
                    name: fresh("a"),
                    resources: resources("cpus:4;mem:8192"),
                    lacks: Vec::new(),
                });
            }
            Edit::AddProvider(agent) => {
                let resources = resources("disk:102400").as_slice().to_vec();
                cluster.providers.push(ProviderConfig { name: fresh("p"), agent, resources });
            }
            Edit::AddFramework => {
                let name = fresh("f");
                let info = FrameworkInfo {
                    checkpoint: true,
                    partition_aware: true,
                    ..FrameworkInfo::new(name, [name].into())
                };
                cluster.frameworks.push(FrameworkConfig {
                    info: Arc::new(info),
                    offline: false,
                    idle: None,
                    rules: None,
                    suppressed: Default::default(),
                });
            }
            Edit::Remove(member) => self.remove(member),
            Edit::Type(member, field, text) => {
                let error = self.store(member, field, text.trim()).err();
                self.typed.retain(|typed| (typed.0, typed.1) != (member, field));
                self.typed.push((member, field, text, error));
            }
            Edit::ToggleFlag(at, flag) => {
                cluster
                    .frameworks
                    .get_mut(at)
                    .into_iter()
                    .for_each(|framework| *flag(framework) ^= true);
            }
            Edit::Api(at, api) => {
                let Some(framework) = cluster.frameworks.get_mut(at) else { return };
                Arc::make_mut(&mut framework.info).api = api;
            }
            Edit::ToggleCapability(at, capability) => {
                let Some(agent) = cluster.agents.get_mut(at) else { return };
                if agent.lacks.extract_if(.., |lacked| *lacked == capability).count() == 0 {
                    agent.lacks.push(capability);
                }
            }
        }
    }

    fn remove(&mut self, member: Member) {
        let Cluster { agents, providers, frameworks, .. } = &mut self.cluster;
        match member {
            Member::Agent(at) if at < agents.len() => {
                let name = agents.remove(at).name;
                providers.retain(|provider| provider.agent != name);
            }
            Member::Provider(at) if at < providers.len() => drop(providers.remove(at)),
            Member::Framework(at) if at < frameworks.len() => drop(frameworks.remove(at)),
            _ => {}
        }
        self.typed.clear();
    }

    fn store(&mut self, member: Member, field: Field, text: &str) -> Result<(), String> {
        let duration =
            || parse_duration(text).map_err(|_| "a time is written like 30s, 10m or 7d".to_owned());
        let clashes = self.cluster.actors().iter().any(|actor| actor.to_string() == text)
            && self.stored_text(member, field).as_deref() != Some(text);
        match (member, field) {
            (_, Field::Name) if clashes => return Err(format!("the name {text} is taken")),
            (_, Field::Name) if text.is_empty() || text.contains([' ', '#']) => {
                return Err("a name is one word".to_owned());
            }
            (_, Field::Amount(_) | Field::Others) => self.store_resources(member, field, text)?,
            (Member::Master, Field::Weights) => {
                self.cluster.master.weights =
                    read_weights(text).ok_or("a weight is written role=2")?
            }
            (Member::Master, _) => {
                self.cluster.master.offer_timeout = (!text.is_empty()).then(duration).transpose()?
            }
            (Member::Provider(at), _) => {
                self.cluster.providers.get_mut(at).into_iter().for_each(|p| p.name = text.into())
            }
            (Member::Agent(at), _) => {
                let old = self
                    .cluster
                    .agents
                    .get_mut(at)
                    .map(|agent| std::mem::replace(&mut agent.name, text.into()));
                self.cluster
                    .providers
                    .iter_mut()
                    .filter(|p| Some(p.agent) == old)
                    .for_each(|p| p.agent = text.into());
            }
            (Member::Framework(at), _) => {
                let Some(framework) = self.cluster.frameworks.get_mut(at) else { return Ok(()) };
                let info = Arc::make_mut(&mut framework.info);
                match field {
                    Field::Roles => info.roles = names(text).into_iter().collect(),
                    Field::Principal => info.principal = (!text.is_empty()).then(|| text.into()),
                    Field::Timeout => info.failover_timeout = duration()?,
                    Field::Idle => {
                        framework.idle = (!text.is_empty()).then(duration).transpose()?
                    }
                    Field::Suppressed => framework.suppressed = names(text).into_iter().collect(),
                    Field::MinimumOffer => {
                        let minimums = text.split_whitespace().map(|one| {
                            one.parse().map_err(|error: notation::NotationError| error.message)
                        });
                        info.min_offer = Some(minimums.collect::<Result<Vec<_>, _>>()?)
                            .filter(|all| !all.is_empty());
                    }
                    _ => info.name = text.into(),
                }
            }
        }
        Ok(())
    }

    fn store_resources(&mut self, member: Member, field: Field, text: &str) -> Result<(), String> {
        let mut resources = self.resources(member);
        resources.retain(|resource| member.field_of(resource) != field);
        match field {
            Field::Amount(name) => {
                let column = Column::scalar(name.into());
                resources.splice(
                    0..0,
                    column.read(text)?.map(|value| Resource::new(column.name, value)),
                );
            }
            _ => resources
                .extend(notation::parse(&text.replace(' ', "")).map_err(|error| error.message)?),
        }
        match member {
            Member::Agent(at) => self
                .cluster
                .agents
                .get_mut(at)
                .into_iter()
                .for_each(|a| a.resources = resources.iter().collect()),
            Member::Provider(at) => self
                .cluster
                .providers
                .get_mut(at)
                .into_iter()
                .for_each(|p| p.resources = resources.clone()),
            _ => {}
        }
        Ok(())
    }
}

fn joined(items: impl Iterator<Item = String>, separator: &str) -> String {
    items.collect::<Vec<_>>().join(separator)
}

fn read_weights(text: &str) -> Option<Map<Name, Scalar>> {
    let mut weights = Map::new();
    for pair in names(text) {
        let (role, weight) = pair.split_once('=')?;
        weights.insert(role.into(), weight.parse().ok()?);
    }
    Some(weights)
}
