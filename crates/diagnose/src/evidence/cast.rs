//! The model's names for the ids of a log, and the cluster that they make.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use offerlab_interop::import::printed_resources;
use offerlab_interop::secrets::is_secret;
use offerlab_interop::v1::read;
use offerlab_model::{
    AgentConfig, Cluster, Design, FrameworkConfig, FrameworkInfo, OperationType, ProviderConfig,
    Release, TaskKey, TaskState,
};
use offerlab_resources::{Name, Reservation, Resource};
use offerlab_scenario::{check_actor_name, check_name};
use serde_json::Value as Json;

use super::{Inventory, Work, said};
use crate::glog::Time;
use crate::said::Said;
use crate::survey::{Excerpt, Kept, Survey};

pub(crate) const AGENT: &str = "a1";
/// Stands for a provider that the log does not name.
pub(crate) const SOME_PROVIDER: &str = "?";
const DEFAULT_ROLE: &str = "default";

struct Framework {
    id: String,
    /// What it calls itself, if a line says.
    called: Option<String>,
    name: Name,
    /// Those that it has used.
    roles: BTreeSet<Name>,
}

#[derive(Default)]
pub(super) struct Cast {
    frameworks: Vec<Framework>,
    /// Each use of a task's id gets a name of its own.
    tasks: HashMap<String, Vec<(Time, TaskKey)>>,
    /// By uuid.
    pub(super) operations: HashMap<String, Name>,
    pub(super) logs_statuses_of: BTreeSet<Name>,
    pub(super) providers: HashMap<String, Name>,
    secrets: std::cell::RefCell<Vec<Name>>,
    pub(super) work: BTreeMap<Name, Work>,
    pub(super) earlier_tasks: BTreeSet<Name>,
    pub(super) assumptions: Vec<String>,
}

impl Cast {
    pub(super) fn known_framework(&self, id: &str) -> Option<Name> {
        self.frameworks.iter().find(|it| it.id == id).map(|it| it.name)
    }

    pub(super) fn framework_names(&self) -> impl Iterator<Item = Name> {
        self.frameworks.iter().map(|it| it.name)
    }

    pub(super) fn frameworks_called(&self, called: &str) -> impl Iterator<Item = Name> {
        self.frameworks
            .iter()
            .filter(move |it| it.called.as_deref() == Some(called))
            .map(|it| it.name)
    }

    pub(super) fn framework(&mut self, id: &str, called: Option<&str>) -> Name {
        self.known_framework(id).unwrap_or_else(|| {
            let is_generated = |name: &str| name.len() <= 3 && name.starts_with(['a', 'p', 'f']);
            let is_free = |name: &&str| {
                check_actor_name(name, &Cluster::default()).is_ok()
                    && !is_generated(name)
                    && self.frameworks.iter().all(|it| it.name != *name)
            };
            let numbered = format!("f{}", self.frameworks.len() + 1);
            let name = Name::new(called.filter(is_free).unwrap_or(&numbered));
            let (id, called) = (id.to_owned(), called.map(str::to_owned));
            self.frameworks.push(Framework { id, called, name, roles: BTreeSet::new() });
            name
        })
    }

    /// The role that these resources were offered to, which the framework is then known to have.
    pub(super) fn role(&mut self, framework: Name, resources: &[Resource]) -> Name {
        let role = resources.iter().find_map(|it| it.allocation);
        let role =
            role.or(resources.iter().find_map(Resource::role)).unwrap_or(Name::new(DEFAULT_ROLE));
        self.frameworks
            .iter_mut()
            .filter(|it| it.name == framework)
            .for_each(|it| _ = it.roles.insert(role));
        role
    }

    pub(super) fn name(&mut self, kind: OperationType, id: &str, line: &Kept) -> Name {
        let title = format!("`{}`", format!("{} {id}", kind.as_str()).trim_end());
        self.add_work(id, &kind.as_str().to_ascii_lowercase(), Work { title, cite: line.cite })
    }

    /// For an operation whose type no line gives. Without an id, the report calls it `words`.
    pub(super) fn name_unknown(&mut self, id: &str, words: &str, line: &Kept) -> Name {
        let title = if id.is_empty() { words.to_owned() } else { format!("`Operation {id}`") };
        self.add_work(id, "operation", Work { title, cite: line.cite })
    }

    /// Under a name that no other operation or task has: the id, if it can be.
    fn add_work(&mut self, id: &str, stem: &str, work: Work) -> Name {
        let is_usable = !id.is_empty() && check_name(id).is_ok();
        let stem = if is_usable { &format!("{id}.") } else { stem };
        let numbered = (1 + usize::from(is_usable)..).map(|number| format!("{stem}{number}"));
        let mut names =
            is_usable.then(|| id.to_owned()).into_iter().chain(numbered).map(|it| Name::new(&it));
        let name = names.find(|name| !self.work.contains_key(name)).unwrap_or(Name::new(id));
        self.work.insert(name, work);
        name
    }

    pub(super) fn identify(&mut self, uuid: &str, operation: Name) {
        self.operations.insert(uuid.to_owned(), operation);
        self.logs_statuses_of.insert(operation);
    }

    pub(super) fn launch(&mut self, framework: Name, task: &str, line: &Kept) -> Name {
        let id = self.name(OperationType::Launch, task, line);
        self.tasks.entry(task.to_owned()).or_default().push((line.time, TaskKey { framework, id }));
        id
    }

    /// The latest use of the id, allowing for a second between the clocks of two machines.
    pub(super) fn task(&self, task: &str, line: &Kept) -> Option<TaskKey> {
        let uses = self.tasks.get(task)?;
        let latest = uses.iter().rfind(|(time, _)| *time <= line.time);
        let soon = uses.first().filter(|(time, _)| *time <= line.time.plus_seconds(1));
        latest.or(soon).map(|(_, key)| *key)
    }

    /// A list as JSON or as Mesos prints it, from the start of `text`.
    pub(super) fn resources(&self, text: &str) -> Option<Vec<Resource>> {
        let list: Vec<Json> = match text.starts_with('[') {
            true => serde_json::Deserializer::from_str(text).into_iter().next()?.ok()?,
            false => printed_resources(text)?,
        };
        list.iter().map(|json| read::resource(json).ok().map(|it| self.adopt(it))).collect()
    }

    /// Makes both forms of a resource alike, and hides its secrets.
    fn adopt(&self, mut resource: Resource) -> Resource {
        let of_provider =
            resource.source.as_mut().filter(|it| it.id.is_some() || it.profile.is_some());
        let is_provided = of_provider.map(|source| source.root = None).is_some();
        let known = resource.provider.and_then(|id| self.providers.get(&*id).copied());
        let some = (is_provided || resource.provider.is_some()).then(|| Name::new(SOME_PROVIDER));
        resource.provider = known.or(some);
        for reservation in &mut resource.reservations {
            if let Reservation::Dynamic { labels, .. } = reservation {
                let secrets = labels.iter_mut().filter(|(key, value)| is_secret(key, value));
                secrets.for_each(|(_, value)| *value = self.stand_in(*value));
                labels.sort_unstable();
            }
        }
        resource
    }

    /// Equal secrets get equal stand-ins, so that reservations still match as they did.
    fn stand_in(&self, secret: Name) -> Name {
        let mut secrets = self.secrets.borrow_mut();
        let at = secrets.iter().position(|it| *it == secret).unwrap_or(secrets.len());
        if at == secrets.len() {
            secrets.push(secret);
        }
        Name::new(&format!("hidden-{}", at + 1))
    }

    pub(super) fn cluster(
        &mut self,
        survey: &Survey,
        excerpt: &Excerpt,
        inventory: &Inventory,
        release: Release,
    ) -> Cluster {
        if self.frameworks.is_empty() {
            self.framework("", None);
        }
        if !self.secrets.borrow().is_empty() {
            self.assumptions
                .push("Labels that look like secrets have stand-ins for their values.".to_owned());
        }
        let mut frameworks = Vec::new();
        for Framework { id, name, roles, .. } in &self.frameworks {
            let roles =
                if roles.is_empty() { [Name::new(DEFAULT_ROLE)].into() } else { roles.clone() };
            let subscription = survey.frameworks.get(&**id).and_then(|it| it.subscription.as_ref());
            let (checkpoint, partition_aware) = match subscription {
                Some((checkpoints, has)) => (*checkpoints, has.contains("PARTITION_AWARE")),
                None => {
                    self.assumptions.push(format!(
                        "The log does not show `{name}` subscribe, so whether it checkpoints and \
                         is partition-aware is guessed from its statuses."
                    ));
                    guess_traits(excerpt)
                }
            };
            // The master took each call, so the framework had whatever that needed.
            let info = FrameworkInfo {
                checkpoint,
                partition_aware,
                shared_resources: true,
                reservation_refinement: true,
                gpu_resources: inventory.own.iter().any(|it| it.name == "gpus"),
                ..FrameworkInfo::new(*name, roles.clone())
            };
            frameworks.push(FrameworkConfig { suppressed: roles, ..FrameworkConfig::new(info) });
        }
        let agent = Name::new(AGENT);
        let providers = inventory.providers.iter().map(|(name, resources)| ProviderConfig {
            name: *name,
            agent,
            resources: resources.clone(),
            scripted: true,
        });
        Cluster {
            design: Design::of(release),
            agents: vec![AgentConfig::new(agent, inventory.own.clone())],
            providers: providers.collect(),
            frameworks,
            ..Cluster::default()
        }
    }
}

/// Whether a framework checkpoints, and whether it is partition-aware.
fn guess_traits(excerpt: &Excerpt) -> (bool, bool) {
    let all = || said(&excerpt.master).chain(said(&excerpt.agent)).map(|(said, ..)| said);
    let is_lost = |said| matches!(said, Said::TaskStatus { state, .. } | Said::Verdict { state, .. } if state == TaskState::Lost);
    (all().all(|said| said != Said::NotCheckpointing), !all().any(is_lost))
}
