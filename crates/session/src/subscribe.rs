//! SUBSCRIBE and UPDATE_FRAMEWORK, which say what a framework is.

use std::collections::{BTreeSet, VecDeque};

use offerlab_interop::v1::framework;
use offerlab_model::{Actor, Cluster, FrameworkConfig, FrameworkInfo};
use offerlab_resources::Name;
use offerlab_scenario::{CallSpec, Restatement, Run, Step, new_scenario};
use serde_json::{Value as Json, json};

use crate::calls::unmodelled;
use crate::frameworks::{Framework, MOST_FRAMEWORKS, REMOVED_KEPT, name_for};
use crate::{Output, Rejection, Session, Stream};

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

impl Session {
    /// Opens a stream. As on a real master, most refusals come as an ERROR on it.
    pub fn subscribe(&mut self, call: &Json) -> Result<Stream, Rejection> {
        self.needs_master()?;
        self.counts[1] += 1;
        let (stream, body) = (Stream(self.counts[1]), &call["subscribe"]);
        let id = text(&body["framework_info"]["id"]["value"]);
        let known = self.frameworks.iter().position(|framework| framework.id == id);
        let name = known.map_or_else(|| self.new_name(body), |at| self.frameworks[at].name);
        let stated = framework::read(body, name).and_then(|stated| self.keeps_principal(stated));
        let (info, suppressed) = match stated {
            Ok(stated) => stated,
            Err(message) => {
                self.remarks.push(format!("A SUBSCRIBE was refused with an ERROR. {message}."));
                let error = json!({ "type": "ERROR", "error": { "message": message } });
                self.outputs.extend([Output::Event(stream, error), Output::End(stream)]);
                return Ok(stream);
            }
        };
        if !body["offer_constraints"].is_null() {
            self.remarks.push(format!(
                "The offer constraints of {name} are not modelled, and are ignored."
            ));
        }
        if known.is_none() {
            self.add_framework(&info, id, text(&body["framework_info"]["user"]))?;
        }
        let call = CallSpec::Subscribe(self.restatement(&info, suppressed));
        self.take(&Step::Call { framework: name, call }).map_err(unmodelled)?;
        let own = self.frameworks.iter_mut().filter(|framework| framework.name == name);
        own.for_each(|framework| framework.waiting.push_back(stream));
        Ok(stream)
    }

    /// `Master::updateFramework`.
    pub(crate) fn update_framework(&mut self, at: usize, body: &Json) -> Result<(), Rejection> {
        let (Framework { name, id, user, .. }, stated) =
            (&self.frameworks[at], &body["framework_info"]);
        let refusal = |why: String| Rejection::new(400, why);
        let read = framework::read(body, *name).and_then(|stated| self.keeps_principal(stated));
        let (info, suppressed) = read.map_err(refusal)?;
        let checkpoints = self.now().world.scheduler(*name).is_some_and(|it| it.info.checkpoint);
        if stated["id"]["value"] != **id
            || stated["user"] != **user
            || info.checkpoint != checkpoints
        {
            return Err(refusal("A framework cannot change its id, user or checkpoint".to_owned()));
        }
        let call = CallSpec::UpdateFramework(self.restatement(&info, suppressed));
        self.take(&Step::Call { framework: info.name, call }).map_err(unmodelled)
    }

    pub(crate) fn needs_master(&self) -> Result<(), Rejection> {
        match self.now().world.is_up(Actor::Master) {
            true => Ok(()),
            false => Err(Rejection::new(503, "The master is down")),
        }
    }

    fn keeps_principal<T>(&self, stated: (FrameworkInfo, T)) -> Result<(FrameworkInfo, T), String> {
        let books = self.now().world.master().books.as_ref();
        match books.and_then(|books| books.frameworks.get(&stated.0.name)) {
            Some(record) if record.info.principal != stated.0.principal => {
                Err("A framework cannot change its principal".to_owned())
            }
            _ => Ok(stated),
        }
    }

    /// Says only what has changed.
    fn restatement(&self, info: &FrameworkInfo, suppressed: BTreeSet<Name>) -> Restatement {
        let old = self.now().world.scheduler(info.name).map_or(info, |it| &it.info);
        Restatement {
            roles: (old.roles != info.roles).then(|| info.roles.clone()),
            suppressed,
            traits: (old.with_traits_of(info) != *old).then(|| info.clone()),
        }
    }

    fn new_name(&self, body: &Json) -> Name {
        // A name is never freed, and nobody reads those of a tape that is full.
        let stated = if self.tape.is_full() { "" } else { text(&body["framework_info"]["name"]) };
        let lent = self.free_names.iter().find(|name| **name == stated).or(self.free_names.first());
        lent.copied().unwrap_or_else(|| name_for(stated, self.cluster()))
    }

    fn add_framework(
        &mut self,
        info: &FrameworkInfo,
        id: &str,
        user: &str,
    ) -> Result<(), Rejection> {
        self.make_room()?;
        let mut declared = info.clone();
        declared.roles.extend(info.roles.is_empty().then(|| Name::new("*")));
        let config =
            FrameworkConfig { offline: true, is_program: true, ..FrameworkConfig::new(declared) };
        let alone = Cluster {
            frameworks: vec![config.clone()],
            agents: self.cluster().agents[..1].to_vec(),
            ..Cluster::default()
        };
        if let Some(problem) = Run::open(&new_scenario("", &alone)).err().iter().flatten().next() {
            return Err(Rejection::new(
                501,
                format!("Offerlab cannot model this: {}", problem.message),
            ));
        }
        self.tape.add_framework(config);
        self.free_names.retain(|name| *name != info.name);
        let id = match id {
            "" => format!("{}-{:04}", self.identity.master_id(), self.counts[0]),
            given => given.to_owned(),
        };
        self.counts[0] += 1;
        let (name, user) = (info.name, user.to_owned());
        self.frameworks.push(Framework { name, id, user, stream: None, waiting: VecDeque::new() });
        Ok(())
    }

    fn make_room(&mut self) -> Result<(), Rejection> {
        let now = self.now().clone();
        let is_gone = |framework: &Framework| {
            let mut workloads = now.world.agents().map(|agent| {
                agent.memory.as_ref().map_or(&agent.stored.workload, |it| &it.workload)
            });
            framework.latest_stream().is_none()
                && now
                    .world
                    .master()
                    .books
                    .iter()
                    .all(|it| !it.frameworks.contains_key(&framework.name))
                && workloads.all(|workload| !workload.frameworks.contains_key(&framework.name))
        };
        let gone: Vec<_> =
            self.frameworks.iter().filter(|it| is_gone(it)).map(|it| it.name).collect();
        if self.frameworks.len() - gone.len() >= MOST_FRAMEWORKS {
            return Err(Rejection::new(
                503,
                format!("Offerlab serves at most {MOST_FRAMEWORKS} frameworks at once"),
            ));
        }
        if self.tape.is_full() {
            for &name in &gone[..gone.len().saturating_sub(REMOVED_KEPT)] {
                self.tape.forget_framework(name);
                self.frameworks.retain(|framework| framework.name != name);
            }
        }
        Ok(())
    }
}
