//! The steps of a session: the first ones as scenario text, and the latest as moments.

use std::collections::BTreeSet;
use std::rc::Rc;

use offerlab_model::{Cluster, Fact, FrameworkConfig, FrameworkInfo, Message};
use offerlab_resources::Name;
use offerlab_scenario::{History, Moment, Obstacle, Step, limits, new_scenario};

/// How many steps are written down. The session goes on after that, but no link or page follows.
pub const MOST_STEPS: usize = 10_000;
/// With room for a replay that costs more, since it has every framework from the start.
const MOST_WORK: usize = limits::WORK / 2;
const MOST_BYTES: usize = limits::TEXT_BYTES / 2;
/// So far back a step can look, to name a stale offer or to tell its story.
const MOMENTS_KEPT: usize = 200;
const MOST_OFFER_NAMES: u32 = 20_000;

pub struct Tape {
    pub(crate) cluster: Cluster,
    /// The cluster as the text declares it.
    declared: Cluster,
    history: Vec<Rc<Moment>>,
    /// One for each step that is written down, with any note that follows it.
    lines: Vec<String>,
    bytes: usize,
    is_full: bool,
    /// How often the names of offers have started again from `o1`.
    pub(crate) laps: u32,
}

fn offers_in(moment: &Moment) -> impl Iterator<Item = Name> {
    moment.events().filter_map(|(event, names)| match &event.fact {
        Fact::Received { message, .. } if let Message::Offer(offer) = &**message => {
            Some(names.of(offer.id))
        }
        _ => None,
    })
}

impl Tape {
    pub(crate) fn new(cluster: Cluster) -> Self {
        let history = vec![Rc::new(Moment::start(&cluster))];
        let (declared, lines) = (cluster.clone(), Vec::new());
        Self { cluster, declared, history, lines, bytes: 0, is_full: false, laps: 0 }
    }

    pub fn now(&self) -> &Rc<Moment> {
        &self.history[self.history.len() - 1]
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    fn edit_now(&mut self, edit: impl FnOnce(&mut Moment)) {
        self.history.last_mut().map(Rc::make_mut).map(edit);
    }

    /// The steps that are written down, as text.
    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// Whether later steps are no longer written down.
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// All of the scenario's text that comes before its steps.
    pub fn head(&self, title: &str) -> String {
        let mut cluster = self.declared.clone();
        if cluster.frameworks.is_empty() {
            // A scenario needs a framework, and this one stands for the first to come.
            let info = FrameworkInfo::new("your-scheduler".into(), ["*".into()].into());
            cluster.frameworks.push(FrameworkConfig {
                offline: true,
                is_program: true,
                ..FrameworkConfig::new(info)
            });
        }
        new_scenario(title, &cluster)
    }

    pub fn text(&self, title: &str) -> String {
        self.head(title) + &self.lines.concat()
    }

    pub(crate) fn take(&mut self, step: &Step) -> Result<(), Obstacle> {
        let step = step.read_back(&self.cluster)?;
        let mut next = Moment::after(&self.history, &step)?;
        self.is_full |=
            self.lines.len() >= MOST_STEPS || next.work() > MOST_WORK || self.bytes > MOST_BYTES;
        if self.is_full {
            let renumbers = next.names.offers_named() > MOST_OFFER_NAMES;
            self.laps += u32::from(renumbers);
            next.renew(renumbers);
        } else {
            self.bytes += self.lines.push_mut(format!("{step}\n")).len();
        }
        self.history.push(Rc::new(next));
        Ok(())
    }

    /// Adds a remark of one line to the latest step.
    pub(crate) fn note(&mut self, text: &str) {
        if let Some(line) = self.lines.last_mut().filter(|_| !self.is_full) {
            line.extend(["note ", text, "\n"]);
        }
    }

    pub(crate) fn add_framework(&mut self, config: FrameworkConfig) {
        self.edit_now(|now| now.world.add_scheduler(&config));
        self.cluster.frameworks.push(config);
        self.is_full |= self.cluster.actors().len() > limits::ACTORS;
        if !self.is_full {
            self.declared = self.cluster.clone();
        }
    }

    /// Only for a tape that is full, since no text can say this.
    pub(crate) fn forget_framework(&mut self, name: Name) {
        self.edit_now(|now| now.world.forget_scheduler(name));
        self.cluster.frameworks.retain(|config| config.info.name != name);
    }

    /// Whether a step can still name this offer.
    pub(crate) fn remembers_offer(&self, name: Name) -> bool {
        self.history.iter().rev().any(|moment| offers_in(moment).any(|it| it == name))
    }

    /// Drops old moments, but for those in which an offer arrived that is still outstanding.
    pub(crate) fn shorten(&mut self) {
        let now = self.now().clone();
        let outstanding = now.world.master().books.iter().flat_map(|books| books.offers.keys());
        if self.history.len() < 2 * (MOMENTS_KEPT + outstanding.clone().count()) {
            return;
        }
        let mut live: BTreeSet<_> = outstanding.map(|&id| now.names.of(id)).collect();
        let recent = self.history.split_off(self.history.len() - MOMENTS_KEPT);
        self.history.reverse();
        self.history.retain(|moment| offers_in(moment).any(|name| live.remove(&name)));
        self.history.reverse();
        self.history.extend(recent);
    }
}
