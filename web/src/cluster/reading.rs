//! From the form to a cluster, and to a new run on it.

use std::sync::Arc;

use offerlab_model::{
    AgentCapability, AgentConfig, Cluster, FrameworkConfig, FrameworkInfo, Map, Millis,
    ProviderConfig, Release,
};
use offerlab_resources::notation::{self, NotationError};
use offerlab_resources::{Name, Resource, Scalar};
use offerlab_scenario::{Run, check_actor_name, new_scenario, parse_condition, parse_duration};

use super::form::{
    AGENT_AMOUNTS, APIS, ClusterForm, FLAGS, Field, HTTP_EXECUTORS, Member, PROVIDER_AMOUNTS, Place,
};
use crate::run::{names_in, rules};

/// A field that cannot be read.
#[derive(Debug, PartialEq)]
pub(super) struct Flaw {
    pub(super) place: Place,
    pub(super) field: Field,
    pub(super) sentence: String,
}

struct Reader {
    cluster: Cluster,
    flaws: Vec<Flaw>,
}

pub(super) fn plain_framework(name: Name) -> FrameworkConfig {
    FrameworkConfig::new(FrameworkInfo::new(name, [name].into()))
}

fn duration(text: &str) -> Result<Option<Millis>, String> {
    let read =
        || parse_duration(text).map_err(|_| "a time is written like 30s, 10m or 7d".to_owned());
    (!text.is_empty()).then(read).transpose()
}

fn weights(text: &str) -> Result<Map<Name, Scalar>, String> {
    let pair = |pair: &Name| {
        pair.split_once('=').and_then(|(role, weight)| Some((role.into(), weight.parse().ok()?)))
    };
    let pairs = names_in::<Vec<_>>(text).iter().map(pair).collect::<Option<_>>();
    pairs.ok_or_else(|| "a weight is written role=2".to_owned())
}

impl Reader {
    fn read<T>(
        &mut self,
        (place, member): (Place, &Member),
        field: Field,
        how: impl FnOnce(&str, &Cluster) -> Result<T, String>,
    ) -> Option<T> {
        let text = member.text(field).trim();
        let owner = if place == Place::Master { "the master" } else { member.text(Field::Name) };
        let blame = |why| match field {
            Field::Name => format!("In the name `{text}`, {why}."),
            Field::Cpus | Field::Mem | Field::Disk => {
                format!("In {} of {owner}, {why}.", field.column().name)
            }
            _ => format!("In `{text}` of {owner}, {why}."),
        };
        how(text, &self.cluster)
            .map_err(|why| self.flaws.push(Flaw { place, field, sentence: blame(why) }))
            .ok()
    }

    fn name(&mut self, of: (Place, &Member)) -> Name {
        self.read(of, Field::Name, check_actor_name);
        of.1.text(Field::Name).trim().into()
    }

    fn resources(&mut self, of: (Place, &Member), amounts: &[Field]) -> Vec<Resource> {
        let mut resources = Vec::new();
        for &field in amounts {
            let value = self.read(of, field, |text, _| field.column().read(text)).flatten();
            resources.extend(value.map(|value| Resource::new(field.column().name, value)));
        }
        let others = self.read(of, Field::Others, |text, _| {
            notation::parse(&text.replace(' ', "")).map_err(|error| error.message)
        });
        resources.extend(others.into_iter().flatten());
        resources
    }

    fn agent(&mut self, at: usize, member: &Member) {
        let of = (Place::Agent(at), member);
        let (agent, resources) =
            (self.name(of), self.resources(of, AGENT_AMOUNTS).iter().collect());
        let lacks = AgentCapability::ALL
            .into_iter()
            .filter(|it| !member.ticked.contains(it.as_str()))
            .collect();
        let http_executors = member.ticked.contains(HTTP_EXECUTORS);
        self.cluster.agents.push(AgentConfig { name: agent, resources, lacks, http_executors });
        for (own, provider) in member.providers.iter().enumerate() {
            let of = (Place::Provider(at, own), provider);
            let (name, resources) = (self.name(of), self.resources(of, PROVIDER_AMOUNTS));
            let scripted = provider.ticked.contains("scripted");
            self.cluster.providers.push(ProviderConfig { name, agent, resources, scripted });
        }
    }

    fn framework(&mut self, at: usize, member: &Member, old: &Run) {
        let of = (Place::Framework(at), member);
        let mut config = plain_framework(self.name(of));
        FLAGS.iter().for_each(|(label, flag)| *flag(&mut config) = member.ticked.contains(*label));
        config.rules = member.was.and_then(|name| rules::of(old, name)).cloned();
        config.suppressed = names_in(member.text(Field::Suppressed));
        config.idle = self.read(of, Field::Idle, |text, _| duration(text)).flatten();
        let info = Arc::make_mut(&mut config.info);
        info.roles = names_in(member.text(Field::Roles));
        info.api = APIS
            .iter()
            .find(|(_, label)| *label == member.text(Field::Api))
            .map_or(info.api, |it| it.0);
        info.principal =
            Some(member.text(Field::Principal).trim()).filter(|it| !it.is_empty()).map(Name::new);
        info.failover_timeout = self
            .read(of, Field::Timeout, |text, _| duration(text))
            .flatten()
            .unwrap_or(info.failover_timeout);
        let minimums = self.read(of, Field::MinimumOffer, |text, _| {
            text.split_whitespace()
                .map(|one| one.parse().map_err(|error: NotationError| error.message))
                .collect()
        });
        info.min_offer = minimums.filter(|all: &Vec<_>| !all.is_empty());
        self.cluster.frameworks.push(config);
    }
}

impl ClusterForm {
    /// The design and the rules are those of the `old` run. If that names no release, it is the latest.
    pub(super) fn read(&self, old: &Run) -> Result<Cluster, Vec<Flaw>> {
        let design = old.cluster().design;
        let is_unnamed = design.release == Release::Unreleased;
        let design = if is_unnamed { design.on(Release::LATEST) } else { design };
        let cluster = Cluster { design, ..Cluster::default() };
        let (mut reader, master) =
            (Reader { cluster, flaws: Vec::new() }, (Place::Master, &self.master));
        self.agents.iter().enumerate().for_each(|(at, agent)| reader.agent(at, agent));
        self.frameworks
            .iter()
            .enumerate()
            .for_each(|(at, framework)| reader.framework(at, framework, old));
        reader.cluster.master.offer_timeout =
            reader.read(master, Field::Timeout, |text, _| duration(text)).flatten();
        reader.cluster.master.weights =
            reader.read(master, Field::Weights, |text, _| weights(text)).unwrap_or_default();
        if reader.flaws.is_empty() { Ok(reader.cluster) } else { Err(reader.flaws) }
    }
}

pub(super) struct NewRun {
    pub(super) run: Run,
    /// The old run's conditions that name something which the new cluster lacks.
    pub(super) left_out: Vec<String>,
}

/// It keeps the `check` lines of the `old` run, and its title and description if they are the user's.
pub(super) fn new_run(cluster: &Cluster, old: &Run, keeps_words: bool) -> Result<NewRun, String> {
    let mut plan = old.plan().clone();
    let misfits =
        plan.claims.extract_if(.., |claim| parse_condition(&claim.text, cluster).is_err());
    let left_out = misfits.map(|claim| claim.text).collect();
    // Rules answer offers by themselves, so settling would play their whole run.
    let has_rules = cluster.frameworks.iter().any(|one| one.rules.is_some());
    let title = old.title().filter(|_| keeps_words).unwrap_or("My scenario");
    let text = format!(
        "{}{plan}{}",
        new_scenario(title, cluster),
        if has_rules { "" } else { "settle\n" }
    );
    let mut run = Run::open(&text).map_err(|errors| {
        errors.iter().take(1).map(|it| format!("Here, {}.", it.message)).collect::<String>()
    })?;
    if keeps_words {
        run.set_description(&old.description());
    }
    Ok(NewRun { run, left_out })
}

#[cfg(test)]
mod tests {
    use super::super::form::Edit;
    use super::*;

    fn welcome() -> Run {
        Run::open(include_str!("../../welcome.offerlab")).unwrap()
    }

    fn flawed_fields(form: &ClusterForm) -> Vec<(Place, Field)> {
        form.read(&welcome())
            .err()
            .into_iter()
            .flatten()
            .map(|flaw| (flaw.place, flaw.field))
            .collect()
    }

    #[test]
    fn every_cluster_of_the_gallery_comes_back_from_its_form() {
        for entry in offerlab_content::library("..".as_ref()).unwrap().gallery {
            let own = Run::open(&entry.text).unwrap().cluster().design;
            // A run that is started afresh on the commit gets the latest release.
            let run = Run::open_on(
                &entry.text,
                (own.release == Release::Unreleased).then_some(Release::LATEST),
            );
            let run = run.unwrap();
            let read = ClusterForm::of(run.cluster()).read(&run).unwrap();
            let reopened = new_run(&read, &run, true).unwrap().run;
            assert_eq!(
                new_scenario("t", reopened.cluster()),
                new_scenario("t", run.cluster()),
                "{}",
                entry.name
            );
            assert_eq!(reopened.plan(), run.plan(), "{}", entry.name);
        }
    }

    #[test]
    fn a_flaw_lasts_exactly_as_long_as_its_cause() {
        let mut form = ClusterForm::of(welcome().cluster());
        form.apply(Edit::AddAgent);
        form.apply(Edit::Type(Place::Agent(1), Field::Name, "a1".into()));
        form.apply(Edit::Type(Place::Agent(1), Field::Cpus, "1,5".into()));
        assert_eq!(
            flawed_fields(&form),
            [(Place::Agent(1), Field::Name), (Place::Agent(1), Field::Cpus)]
        );
        form.apply(Edit::Remove(Place::Agent(0)));
        assert_eq!(flawed_fields(&form), [(Place::Agent(0), Field::Cpus)]);
    }
}
