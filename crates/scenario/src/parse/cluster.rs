//! The lines that declare a cluster.

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_model::scheduler::Api;
use offerlab_model::{
    AgentCapability, AgentConfig, Cluster, FrameworkConfig, FrameworkInfo, Millis, ProviderConfig,
};
use offerlab_resources::{Name, Resource, Value, is_valid_role};

use super::words::{Parsed, Words, find_actor};
use crate::diagnostic::{excerpt, suggest};
use crate::{budget, limits};

pub(super) const DECLARATIONS: &[&str] =
    &["agent", "provider", "framework", "offer-timeout", "weight"];

/// Words that could stand where an actor's name does, and are not keywords of a line.
const RESERVED: &[&str] =
    &["offerlab", "early", "late", "not", "ever", "never", "offer", "offers", "operation"];

const FRAMEWORK_OPTIONS: &[&str] = &[
    "role",
    "principal",
    "partition-aware",
    "checkpoint",
    "shared-resources",
    "refinement",
    "gpu-resources",
    "failover-timeout",
    "min-offer",
    "suppressed",
    "offline",
    "v0-driver",
    "single-role",
    "no-multi-role",
    "numbered-roles",
    "idle",
    "program",
];

/// The options of a framework that it may change later.
const TRAITS: &[&str] = &[
    "partition-aware",
    "shared-resources",
    "refinement",
    "gpu-resources",
    "failover-timeout",
    "min-offer",
    "no-multi-role",
];

/// Beyond ASCII, whatever can be seen will do, but for typographic quotes and dashes.
fn may_name_actor(c: char) -> bool {
    match c {
        '-' | '_' | '.' => true,
        '\u{ad}' | '\u{2000}'..='\u{206f}' | '\u{feff}' => false,
        _ if c.is_ascii() => c.is_ascii_alphanumeric(),
        _ => !c.is_control() && !c.is_whitespace(),
    }
}

impl Words<'_> {
    /// An actor whose line is faulty is still declared, so that its name causes no further errors.
    pub(super) fn declaration(&mut self, cluster: &mut Cluster) -> Parsed<()> {
        self.declare(cluster)?;
        let unit = "resources, ranges and members of sets";
        self.at_most(budget::declared(cluster), "a cluster", limits::CLUSTER_RESOURCES, unit)
    }

    fn declare(&mut self, cluster: &mut Cluster) -> Parsed<()> {
        match self.choose("a declaration", DECLARATIONS)? {
            "agent" => {
                let agent = AgentConfig::new(self.new_actor()?, Default::default());
                self.agent_details(cluster.agents.push_mut(agent))
            }
            "provider" => {
                let name = self.new_actor()?;
                self.choose("`on`, and the provider's agent", &["on"])?;
                let provider = cluster.providers.push_mut(ProviderConfig {
                    name,
                    agent: self.agent()?,
                    resources: Vec::new(),
                    scripted: false,
                });
                let own = |resource| Resource { provider: Some(name), ..resource };
                provider.resources =
                    self.configured_resources(Some(name))?.into_iter().map(own).collect();
                provider.scripted = self.option(&["scripted"])?.is_some();
                Ok(())
            }
            "framework" => {
                let info = FrameworkInfo::new(self.new_actor()?, Default::default());
                let framework = FrameworkConfig::new(info);
                self.framework_details(cluster.frameworks.push_mut(framework))
            }
            "offer-timeout" => {
                self.duration().map(|after| cluster.master.offer_timeout = Some(after))
            }
            _ => {
                let (role, weight) = (self.name("a role")?, self.amount()?);
                if weight.is_zero() {
                    return Err(self.error("a weight must be above zero", "The default is 1."));
                }
                cluster.master.weights.insert(role, weight);
                self.allow_roles(cluster.master.weights.len())
            }
        }
    }

    pub(super) fn new_actor(&mut self) -> Parsed<Name> {
        let name = self.word("a name")?;
        let is_keyword =
            [super::KEYWORDS, super::operation::VERBS, super::condition::SUBJECTS, RESERVED]
                .concat()
                .contains(&name);
        let is_plain = !name.starts_with(['-', '_', '.']) && name.chars().all(may_name_actor);
        if !is_plain || name.len() > 64 {
            Err(self.error(
                format!("`{}` cannot name an actor", excerpt(name)),
                "Use up to 64 letters, digits, - and _, such as a1.",
            ))
        } else if is_keyword || find_actor(self.cluster, name).is_some() {
            Err(self.error(format!("the name `{name}` is taken"), "Choose another."))
        } else {
            let (count, unit) = (self.cluster.actors().len(), "frameworks, agents and providers");
            self.at_most(count, "a cluster", limits::ACTORS, unit).map(|()| Name::new(name))
        }
    }

    fn agent_details(&mut self, agent: &mut AgentConfig) -> Parsed<()> {
        agent.resources = self.configured_resources(None)?.into_iter().collect();
        while let Some(option) = self.option(&["without", "http-executors"])? {
            if option == "http-executors" {
                agent.http_executors = true;
                continue;
            }
            for name in self.names("one or more capabilities")? {
                let known = AgentCapability::ALL.map(AgentCapability::as_str);
                let capability =
                    AgentCapability::ALL.into_iter().find(|capability| name == capability.as_str());
                let unknown = || {
                    self.error(
                        format!("`{}` is not a capability of agents", excerpt(&name)),
                        suggest(&name, &known),
                    )
                };
                agent.lacks.push(capability.ok_or_else(unknown)?);
            }
        }
        Ok(())
    }

    /// `validateCommandLineResources`: only operations make volumes and dynamic reservations.
    fn configured_resources(&mut self, owner: Option<Name>) -> Parsed<Vec<Resource>> {
        let resources = self.resources()?;
        for resource in &resources {
            let same_name = resources.iter().filter(|other| other.name == resource.name);
            let mixed = same_name
                .map(|other| std::mem::discriminant::<Value>(&other.value))
                .any(|kind| kind != std::mem::discriminant(&resource.value));
            let (problem, help) = if resource.is_converted() || resource.allocation.is_some() {
                (
                    "only an operation can make a dynamic reservation or a volume",
                    "Write cpus(role):1 for a static reservation.",
                )
            } else if resource.provider.is_some_and(|provider| Some(provider) != owner) {
                (
                    "this resource names another owner",
                    "Give each provider a line such as `provider p1 on a1 disk:1024`.",
                )
            } else if resource.check().is_err() {
                (
                    "Mesos would refuse this resource",
                    "Check its role, and give [details] only to disk.",
                )
            } else if mixed {
                (
                    "one name has amounts of two types",
                    "Make them all numbers, all ranges or all sets.",
                )
            } else {
                continue;
            };
            return Err(
                self.error(format!("in `{}`, {problem}", excerpt(&resource.to_string())), help)
            );
        }
        Ok(resources)
    }

    /// `team 3` is team1, team2 and team3.
    fn numbered_roles(&mut self) -> Parsed<BTreeSet<Name>> {
        let (stem, count) = (self.name("the stem of the roles' names")?, self.count()?);
        self.allow_roles(count)?;
        self.allow_levels(&stem)?;
        Ok((1..=count).map(|number| Name::new(&format!("{stem}{number}"))).collect())
    }

    fn idle_filter(&mut self) -> Parsed<Millis> {
        match self.duration()? {
            Millis(0) => Err(self.error(
                "with no filter, the same offer would come back for ever",
                "Write a time such as 5s.",
            )),
            filter => Ok(filter),
        }
    }

    /// What follows `with` in a SUBSCRIBE or an UPDATE_FRAMEWORK.
    pub(super) fn traits(&mut self) -> Parsed<FrameworkInfo> {
        let mut info = FrameworkInfo::new("".into(), BTreeSet::new());
        while let Some(option) = self.option(TRAITS)? {
            self.read_trait(option, &mut info)?;
        }
        Ok(info)
    }

    fn read_trait(&mut self, option: &str, info: &mut FrameworkInfo) -> Parsed<()> {
        match option {
            "partition-aware" => info.partition_aware = true,
            "shared-resources" => info.shared_resources = true,
            "refinement" => info.reservation_refinement = true,
            "gpu-resources" => info.gpu_resources = true,
            "failover-timeout" => info.failover_timeout = self.duration()?,
            "no-multi-role" => info.api = Api::new(info.api.is_driver(), false),
            _ => {
                info.min_offer.get_or_insert_default().push(self.resources()?.into_iter().collect())
            }
        }
        Ok(())
    }

    fn framework_details(&mut self, framework: &mut FrameworkConfig) -> Parsed<()> {
        let info = Arc::make_mut(&mut framework.info);
        let mut written: usize = self.cluster.frameworks.iter().map(|it| it.info.roles.len()).sum();
        while let Some(option) = self.option(FRAMEWORK_OPTIONS)? {
            match option {
                "role" | "numbered-roles" => {
                    let roles = if option == "role" { self.roles() } else { self.numbered_roles() };
                    let roles = roles?;
                    info.roles.extend(&roles);
                    written += roles.len();
                    self.allow_roles(written)?;
                    if let Some(role) = roles.iter().find(|role| !is_valid_role(role)) {
                        let help = "A role is * or parts joined by /, none empty, with a space, or starting with -.";
                        return Err(
                            self.error(format!("`{}` is not a valid role", excerpt(role)), help)
                        );
                    }
                }
                "principal" => info.principal = Some(self.name("a principal")?),
                "checkpoint" => info.checkpoint = true,
                "suppressed" => framework.suppressed = self.roles()?,
                "v0-driver" => info.api = Api::new(true, info.api.is_multi_role()),
                "single-role" => info.api = Api::SingleRoleDriver,
                "idle" => framework.idle = Some(self.idle_filter()?),
                "offline" => framework.offline = true,
                "program" => (framework.offline, framework.is_program) = (true, true),
                _ => self.read_trait(option, info)?,
            }
        }
        if info.roles.is_empty() {
            Err(self.error_ahead("a framework needs a role", format!("Add `role {}`.", info.name)))
        } else if !info.api.is_multi_role() && info.roles.len() > 1 {
            Err(self.error(
                "a framework without MULTI_ROLE has one role",
                "Keep one, or take out `no-multi-role`. For `single-role`, write `v0-driver`.",
            ))
        } else if !(&framework.suppressed - &info.roles).is_empty() {
            Err(self.error(
                "a framework can only suppress its own roles",
                "Add the role, or take it out of `suppressed`.",
            ))
        } else {
            Ok(())
        }
    }
}
