//! The names that mean something in a scenario, and what is odd about one that does not.

use std::collections::BTreeSet;

use offerlab_model::Cluster;
use offerlab_resources::Name;

use super::mentions::{Kind, Mention, mentions};
use crate::diagnostic::{excerpt, nearest, suggest};
use crate::script::{Entry, Statement};
use crate::{CallSpec, Step};

/// The resources that Mesos itself knows. An agent may declare any other.
const USUAL_RESOURCES: &[&str] = &["cpus", "mem", "disk", "ports", "gpus"];

pub(super) struct Doubt {
    pub(super) message: String,
    pub(super) help: String,
}

#[derive(Default)]
pub(super) struct Vocabulary {
    resources: BTreeSet<Name>,
    providers: BTreeSet<Name>,
    agents: BTreeSet<Name>,
    /// Those of frameworks, with their ancestors.
    roles: BTreeSet<Name>,
    static_roles: BTreeSet<Name>,
    /// What calls and rules mention.
    used: BTreeSet<Name>,
}

impl Vocabulary {
    pub(super) fn of(cluster: &Cluster, entries: &[&Entry]) -> Self {
        let mut known = Self {
            providers: cluster.providers.iter().map(|provider| provider.name).collect(),
            agents: cluster.agents.iter().map(|agent| agent.name).collect(),
            ..Self::default()
        };
        let own = cluster.agents.iter().flat_map(|agent| &agent.resources);
        for resource in own.chain(cluster.providers.iter().flat_map(|it| &it.resources)) {
            known.resources.insert(resource.name);
            known.static_roles.extend(resource.reservations.iter().map(|it| it.role()));
        }
        let later_roles = entries.iter().filter_map(|entry| match &entry.statement {
            Statement::Step(Step::Call {
                call: CallSpec::UpdateFramework(crate::Restatement { roles, .. }),
                ..
            }) => roles.as_ref(),
            _ => None,
        });
        for role in cluster.frameworks.iter().map(|it| &it.info.roles).chain(later_roles).flatten()
        {
            known.roles.extend(role.match_indices('/').map(|(at, _)| Name::new(&role[..at])));
            known.roles.insert(*role);
        }
        let all = entries
            .iter()
            .filter(|entry| matches!(entry.statement, Statement::Step(_) | Statement::Declaration));
        known.used = all
            .flat_map(|it| mentions(it))
            .filter(|it| !it.is_declared)
            .map(|it| it.name)
            .collect();
        known
    }

    pub(super) fn doubt(&self, mention: &Mention) -> Option<Doubt> {
        let name = mention.name;
        let (known, lack, remedy) = match mention.kind {
            _ if mention.is_declared => return self.doubt_declared(mention),
            Kind::Resource => (&self.resources, "no agent has a resource", "Give an agent some."),
            Kind::Provider => (
                &self.providers,
                "the cluster has no provider",
                "Declare it, as in `provider p1 on a1 disk:1024`.",
            ),
            Kind::Agent => (&self.agents, "the cluster has no agent", "Declare it."),
            Kind::Role if name == "*" || name == "none" || self.static_roles.contains(&name) => {
                return None;
            }
            Kind::Role => (&self.roles, "no framework has the role", "Give it to a framework."),
            Kind::Product => return None,
        };
        (!known.contains(&name)).then(|| Doubt {
            message: format!("{lack} `{}`", excerpt(&name)),
            help: if known.is_empty() { remedy.to_owned() } else { suggest(&name, &texts(known)) },
        })
    }

    /// Any name may be declared, so one is doubted only if it is unused and nearly another.
    fn doubt_declared(&self, &Mention { kind, name, .. }: &Mention) -> Option<Doubt> {
        let (likely, problem) = match kind {
            Kind::Resource => (USUAL_RESOURCES.to_vec(), "Mesos gives no meaning to a resource"),
            Kind::Role => (texts(&self.roles), "no framework has the role"),
            _ => return None,
        };
        if likely.contains(&name.as_str()) || self.used.contains(&name) {
            return None;
        }
        let meant = nearest(&name, &likely)?;
        Some(Doubt {
            message: format!("{problem} `{}`", excerpt(&name)),
            help: format!("Did you mean `{meant}`?"),
        })
    }
}

fn texts(names: &BTreeSet<Name>) -> Vec<&'static str> {
    names.iter().map(|name| name.as_str()).collect()
}
