//! One pass over the logs, in bounded memory. It tallies every trouble, and keeps the lines
//! around the one that will be looked into.

mod excerpt;
mod file;
mod recent;
mod repeats;
mod requests;
mod trail;
mod troubles;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use offerlab_model::TaskState;
use offerlab_wire::Narrowing;

pub(crate) use excerpt::Excerpt;
pub(crate) use file::File;
pub(crate) use trail::{Cite, Kept};
pub(crate) use troubles::{Omen, is_bad, quote};

use crate::glog::{Glog, Time};
use crate::narrowing::Filter;
use crate::release::Signs;
use crate::said::{self, Said, Side};
use recent::Recent;
use repeats::Repeats;
use requests::Requests;
use trail::{LINES_AROUND, Trail};
use troubles::{Case, Tally};

/// The master's lines about all agents together are kept within this.
const KEPT_BYTES: isize = 64_000_000;
/// An agent's log may be read before the master's shows which part of it matters.
const KEPT_OF_AGENT_LOG: usize = 20_000;
const MOST_FRAMEWORKS: usize = 10_000;
const MOST_AGENTS: usize = 100_000;

pub(crate) struct Survey {
    pub(crate) filter: Filter,
    pub(crate) files: Vec<File>,
    pub(crate) signs: Signs,
    pub(crate) tally: Tally,
    pub(crate) frameworks: BTreeMap<Box<str>, Framework>,
    agents: HashMap<Rc<str>, Agent>,
    /// The master's lines that bear on every agent.
    general: Trail,
    /// Its lines on how frameworks come and go.
    schedulers: Trail,
    requests: Requests,
    repeats: Repeats,
    focus: Option<Focus>,
    /// The agent of each task and of each operation's uuid.
    homes: Recent<Rc<str>>,
    omens: Recent<Omen>,
    /// The troubles of tasks and operations, which retries and the other log repeat.
    counted: Recent<()>,
    /// What the next `Adding framework` is about.
    subscribing: Option<Framework>,
    /// The agent of the latest ACCEPT.
    accepting: Option<Rc<str>>,
    kept_bytes: isize,
    kept_of_each_agent: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Framework {
    pub(crate) name: String,
    /// Whether it checkpoints, and its capabilities, if the log shows it subscribe.
    pub(crate) subscription: Option<(bool, String)>,
}

#[derive(Default)]
struct Agent {
    host: String,
    trail: Trail,
}

/// The first line of the highest interest.
struct Focus {
    interest: Interest,
    agent: Option<Rc<str>>,
    cite: Cite,
    time: Time,
    task: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    AnyLine,
    Work,
    TroubleOfProcess,
    TroubleOfWork,
}

/// A line that says something, with its place.
struct Entry<'a> {
    side: Side,
    said: Said<'a>,
    message: &'a str,
    cite: Cite,
    time: Time,
    agent: Option<Rc<str>>,
}

impl Survey {
    pub(crate) fn new(filter: Filter) -> Self {
        Self {
            filter,
            files: Vec::new(),
            signs: Signs::default(),
            tally: Tally::default(),
            frameworks: BTreeMap::new(),
            agents: HashMap::new(),
            general: Trail::default(),
            schedulers: Trail::default(),
            requests: Requests::default(),
            repeats: Repeats::default(),
            focus: None,
            homes: Recent::default(),
            omens: Recent::default(),
            counted: Recent::default(),
            subscribing: None,
            accepting: None,
            kept_bytes: 0,
            kept_of_each_agent: LINES_AROUND,
        }
    }

    pub(crate) fn begin(&mut self, name: &str) {
        self.repeats.begin_file();
        self.files.push(File { name: name.to_owned(), ..File::default() });
    }

    pub(crate) fn read(&mut self, text: &str) {
        let index = self.files.len().saturating_sub(1);
        let Some(file) = self.files.last_mut() else { return };
        let cite = Cite { file: index, line: file.lines };
        file.lines += 1;
        let Some(line) = Glog::read(text) else {
            file.foreign_lines += usize::from(!file.may_continue && text.contains(['{', '"']));
            return;
        };
        file.glog_lines += 1;
        file.last_glog_line = cite.line;
        file.direction +=
            line.time.cmp(&file.last_time) as isize * isize::from(file.first_time.is_some());
        file.first_time.get_or_insert(line.time);
        (file.last_time, file.may_continue) = (line.time, line.level != b'I');
        file.learn_agent(&line);
        self.signs.note(&line, text);
        let Some((side, said)) = Said::read(&line) else { return };
        let is_restart = said == Said::Started && file.has_begun;
        file.note(side, said);
        if self.repeats.is_repeat(&line) {
            file.repeated_lines += 1;
            file.is_out_of_order |= file.has_own_lines;
            return;
        }
        file.has_own_lines = true;
        let agent = if side == Side::Agent {
            file.agent.clone()
        } else {
            self.agent_of(said, line.message)
        };
        let entry = Entry { side, said, message: line.message, cite, time: line.time, agent };
        self.learn(&entry);
        let is_wanted = !self.filter.is_early(line.time) && !self.filter.is_late(line.time);
        if is_wanted && (said != Said::Started || is_restart) {
            self.judge(&entry);
        }
        let kept = Kept { cite, time: line.time, text: text.into() };
        if let Some(request) = self.requests.read(said, &kept) {
            self.files[index].needs_search = true;
            self.keep(&entry, request, is_wanted);
        }
        self.keep(&entry, kept, is_wanted);
    }

    fn agent_of(&mut self, said: Said, message: &str) -> Option<Rc<str>> {
        use Said::*;
        match said {
            Started | Aborted(_) | Subscribing { .. } | FrameworkAdded => None,
            FrameworkTimedOut | FrameworkLeft(_) | FrameworkRemoved(_) => None,
            InvalidOffers(_) | Requested(_) => None,
            Refused { .. } => self.accepting.clone(),
            Verdict { why, .. } if why.contains("invalid offers") => None,
            Verdict { state: TaskState::Error, .. } => self.accepting.clone(),
            Verdict { task: key, .. } | OperationStatus { uuid: key, .. } | Asked { uuid: key } => {
                // Where the log starts after the work did, one agent leaves no doubt.
                let only = self.agents.keys().next().filter(|_| self.agents.len() == 1);
                self.homes.get(key).or(only).cloned()
            }
            _ => {
                let id = said::agent_of(message)?;
                let known = self.agents.get_key_value(id).map(|(id, _)| id.clone());
                known.or_else(|| {
                    let id: Rc<str> = (self.agents.len() < MOST_AGENTS).then(|| id.into())?;
                    self.agents.insert(id.clone(), Agent::default());
                    Some(id)
                })
            }
        }
    }

    /// Notes what later lines will refer to.
    fn learn(&mut self, &Entry { said, message, cite, ref agent, .. }: &Entry) {
        if let Some(agent) = agent.as_ref().and_then(|id| self.agents.get_mut(id))
            && agent.host.is_empty()
        {
            agent.host = said::host_of(message).unwrap_or_default().to_owned();
        }
        match (said, agent) {
            (Said::Subscribing { name, checkpoints, capabilities }, _) => {
                let subscription = Some((checkpoints, capabilities.to_owned()));
                self.subscribing = Some(Framework { name: name.to_owned(), subscription });
            }
            (Said::FrameworkAdded, _) => self.learn_framework(message, true),
            (Said::Accept, _) => {
                self.accepting.clone_from(agent);
                self.learn_framework(message, false);
            }
            (Said::Sent { uuid: key, .. } | Said::TaskAdded { task: key, .. }, Some(agent))
            | (Said::Asked { uuid: key }, Some(agent)) => self.homes.insert(key, agent.clone()),
            (Said::Missing(task), _) => {
                Omen::of(said, cite).into_iter().for_each(|omen| self.omens.insert(task, omen));
            }
            (Said::UnknownResource { .. }, _) => self.files[cite.file].omen = Omen::of(said, cite),
            (Said::TaskStatus { task, state }, _) if is_bad(state) => {
                let omen = self.files[cite.file].omen.take();
                omen.into_iter().for_each(|omen| self.omens.insert(task, omen));
            }
            _ => {}
        }
        if let Said::Launched { task, .. } | Said::Assigned(task) = said {
            // Its id is being used again.
            self.omens.remove(task);
        }
    }

    fn learn_framework(&mut self, message: &str, is_added: bool) {
        let (Some(id), Some(name)) =
            (said::framework_of(message), said::framework_name_of(message))
        else {
            return;
        };
        if !self.frameworks.contains_key(id) && self.frameworks.len() < MOST_FRAMEWORKS {
            let subscribed = self.subscribing.take_if(|it| is_added && it.name == name);
            let unknown = || Framework { name: name.to_owned(), subscription: None };
            self.frameworks.insert(id.into(), subscribed.unwrap_or_else(unknown));
        }
    }

    /// Tallies the line if it is trouble, and moves the focus to it if it deserves that.
    fn judge(&mut self, entry: &Entry) {
        let Entry { side, said, cite, time, .. } = *entry;
        let task = said.tasks().find(|task| self.filter.takes_task(task));
        let is_status = matches!(said, Said::TaskStatus { state, .. } if is_bad(state));
        let omen = task.filter(|_| is_status).and_then(|task| self.omens.get(task));
        let trouble = troubles::trouble(side, said, omen);
        let subject = task.or(said.uuid());
        let interest = match (&trouble, subject.is_some() || matches!(said, Said::Refused { .. })) {
            (Some(_), true) => Interest::TroubleOfWork,
            (Some(_), false) => Interest::TroubleOfProcess,
            (None, true) => Interest::Work,
            (None, false) => Interest::AnyLine,
        };
        let has_place = entry.agent.is_some() || side == Side::Agent;
        let is_better = has_place && self.focus.as_ref().is_none_or(|it| it.interest < interest);
        if !is_better && trouble.is_none() || !self.is_asked_about(entry, task) {
            return;
        }
        let (task, cites) = (task.unwrap_or_default(), omen.map(|omen| omen.cite));
        if let Some((cause, text)) = trouble {
            let key = subject.map(|subject| format!("{subject} {cause}"));
            if key.as_ref().is_none_or(|key| self.counted.get(key).is_none()) {
                let narrowing = narrowing_to(entry, task);
                let cites = cites.into_iter().chain([cite]).collect();
                self.tally.add(cause, Case { text, cites, narrowing });
            }
            key.into_iter().for_each(|key| self.counted.insert(&key, ()));
        }
        if is_better {
            let agent = entry.agent.clone();
            let old =
                self.focus.replace(Focus { interest, agent, cite, time, task: task.to_owned() });
            self.move_focus(old.and_then(|old| old.agent), entry);
        }
    }

    /// The trails of files that have been read already keep what they have.
    fn move_focus(&mut self, old: Option<Rc<str>>, entry: &Entry) {
        self.files[entry.cite.file].trail.lose_focus();
        if entry.side == Side::Master || old != entry.agent {
            self.general.lose_focus();
            self.schedulers.lose_focus();
            old.and_then(|id| self.agents.get_mut(&id))
                .into_iter()
                .for_each(|it| it.trail.lose_focus());
        }
    }

    fn is_asked_about(&self, entry: &Entry, task: Option<&str>) -> bool {
        let (agent, asked) = (entry.agent.as_deref().unwrap_or_default(), &self.filter.asked);
        let host = match entry.side {
            Side::Master => self.agents.get(agent).map_or("", |it| &it.host),
            Side::Agent => &self.files[entry.cite.file].host,
        };
        let is_of_framework = || {
            let id = said::framework_of(entry.message).unwrap_or_default();
            self.filter.takes_framework(id, self.frameworks.get(id).map_or("", |it| &it.name))
        };
        (asked.task.is_empty() || task.is_some())
            && self.filter.takes_agent(agent, host)
            && (asked.framework.is_empty() || is_of_framework())
    }

    fn keep(&mut self, entry: &Entry, kept: Kept, is_wanted: bool) {
        let focus = self.focus.as_ref();
        let of_agent = focus.filter(|it| it.agent == entry.agent).map(|it| it.time);
        let of_any = focus.map(|it| it.time);
        let agent = entry.agent.as_ref().and_then(|id| self.agents.get_mut(id));
        let (trail, most, focus) = match (entry.side, agent, entry.said) {
            (Side::Agent, ..) => {
                (&mut self.files[entry.cite.file].trail, KEPT_OF_AGENT_LOG, of_any)
            }
            (_, Some(agent), _) => (&mut agent.trail, self.kept_of_each_agent, of_agent),
            (.., Said::Started | Said::Aborted(_)) => (&mut self.general, LINES_AROUND, of_any),
            (.., Said::Subscribing { .. } | Said::FrameworkAdded)
            | (.., Said::FrameworkLeft(_) | Said::FrameworkRemoved(_)) => {
                (&mut self.schedulers, LINES_AROUND, of_any)
            }
            _ => return,
        };
        if matches!(entry.said, Said::Configured(_) | Said::Registered(Some(_))) {
            trail.configuration = Some(kept.clone());
        }
        let growth = if is_wanted { trail.push(kept, most, focus) } else { 0 };
        self.kept_bytes += if entry.side == Side::Master { growth } else { 0 };
        while self.kept_bytes > KEPT_BYTES && self.kept_of_each_agent > 0 {
            self.kept_of_each_agent /= 2;
            for agent in self.agents.values_mut() {
                self.kept_bytes -= agent.trail.shorten(self.kept_of_each_agent);
            }
        }
    }
}

fn narrowing_to(entry: &Entry, task: &str) -> Narrowing {
    match (task, entry.said) {
        (_, Said::FrameworkLeft(id)) => {
            Narrowing { framework: id.to_owned(), ..Narrowing::default() }
        }
        ("", _) => Narrowing {
            agent: entry.agent.as_deref().unwrap_or_default().to_owned(),
            ..Narrowing::default()
        },
        _ => Narrowing { task: task.to_owned(), ..Narrowing::default() },
    }
}
