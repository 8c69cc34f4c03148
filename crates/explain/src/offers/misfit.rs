//! Why a task fits none of its offers.

use offerlab_resources::{Resource, Resources, Scalar, Value};

use super::Answer;
use crate::{amount, count, story};

/// What to call an agent's free resources, where they stand for an offer.
pub const POSSIBLE_OFFER: &str = "possible offer";

#[derive(Clone, Debug, Default)]
pub struct Need {
    pub resources: Resources,
    /// Ports that may have any number.
    pub any_ports: usize,
}

impl Need {
    fn has_ports(&self, offer: &Resources) -> bool {
        let all = self.resources.quantity("ports") + Scalar::whole(self.any_ports as u64);
        self.any_ports == 0 || offer.quantity("ports") >= all
    }

    pub fn summary(&self) -> String {
        match (self.resources.is_empty(), self.any_ports) {
            (_, 0) => amount::summary(&self.resources),
            (true, ports) => count(ports, "port"),
            (_, ports) => format!("{}, {}", amount::summary(&self.resources), count(ports, "port")),
        }
    }
}

/// The standard resource that this name is a slip for.
pub fn meant_resource(name: &str) -> Option<&'static str> {
    let meant = match name.trim().to_ascii_lowercase().as_str() {
        "cpu" | "cpus" | "cores" => "cpus",
        "mem" | "mems" | "memory" | "ram" => "mem",
        "disk" | "disks" => "disk",
        "port" | "ports" => "ports",
        "gpu" | "gpus" => "gpus",
        _ => return None,
    };
    (meant != name).then_some(meant)
}

/// `None` if one of `offers` would do, or there is none. `noun` is `offer`, or what stands for one.
pub fn misfit(who: &str, need: &Need, offers: &[Resources], noun: &str) -> Option<Answer> {
    let fits = |offer: &Resources| offer.contains(&need.resources) && need.has_ports(offer);
    if offers.is_empty() || offers.iter().any(fits) {
        return None;
    }
    let supply = Supply { offers, noun };
    let missing = need.resources.iter().filter(|it| !offers.iter().any(|offer| offer.holds(it)));
    let mut missing: Vec<_> = missing.collect();
    missing.sort_by_key(|it| amount::rank(it.name));
    let mut lacks: Vec<_> = missing.into_iter().map(|it| supply.lack(it)).collect();
    if !offers.iter().any(|offer| need.has_ports(offer)) {
        let has_some = offers.iter().any(|offer| !offer.quantity("ports").is_zero());
        let lack = if has_some { supply.too_few() } else { supply.none("ports") };
        lacks.push((format!("{}, but {lack}", count(need.any_ports, "port")), PORTS.to_owned()));
    }
    if lacks.is_empty() {
        let all = format!("{}, but no one {noun} has all of that", need.summary());
        lacks.push((all, SMALLER.to_owned()));
    }
    let (causes, mut remedies): (Vec<_>, Vec<_>) = lacks.into_iter().unzip();
    remedies.dedup();
    Some(Answer {
        cause: format!("{who} needs {}.", causes.join(". It also needs ")),
        remedy: remedies.join(" "),
    })
}

const SMALLER: &str = "Ask for less, or make room on one agent: offers of two agents cannot be \
     joined.";
const PORTS: &str = "Use a port from the offer, or add the port to an agent's `--resources`. A \
     port that is in use, or reserved for another role, is not offered.";

struct Supply<'a> {
    offers: &'a [Resources],
    noun: &'a str,
}

impl Supply<'_> {
    fn none(&self, name: &str) -> String {
        match self.offers.len() {
            1 => format!("the {} has no `{name}`", self.noun),
            _ => format!("each {} is without `{name}`", self.noun),
        }
    }

    fn too_few(&self) -> String {
        format!("{} has too few", self.best("largest"))
    }

    fn best(&self, quality: &str) -> String {
        match self.offers.len() {
            1 if self.noun != POSSIBLE_OFFER => format!("the {}", self.noun),
            _ => format!("the {quality} {}", self.noun),
        }
    }

    /// What follows "needs", and the remedy.
    fn lack(&self, wanted: &Resource) -> (String, String) {
        let (name, want) = (wanted.name, amount::one(wanted));
        let plain = |it: &Resource| Resource::new(it.name, it.value.clone());
        let amounts = |offer: &Resources| -> Resources {
            offer.iter().filter(|it| it.name == name).map(plain).collect()
        };
        let is_scalar = matches!(wanted.value, Value::Scalar(_));
        let otherwise = if name == "ports" { PORTS } else { SMALLER };
        let largest = self.offers.iter().map(amounts).max_by_key(|it| it.quantity(&name));
        let largest = largest.unwrap_or_default();
        if largest.is_empty() {
            let remedy = match (meant_resource(&name), name.as_str()) {
                (Some(meant), _) => format!("Mesos calls it `{meant}`."),
                (_, "gpus") => "Only a framework with GPU_RESOURCES is offered gpus.".to_owned(),
                (_, "cpus" | "mem" | "disk" | "ports") => otherwise.to_owned(),
                _ => "An agent has a custom resource only if its `--resources` lists it.".into(),
            };
            return (format!("{want}, but {}", self.none(&name)), remedy);
        }
        let Some(ample) = self.offers.iter().find(|it| amounts(it).holds(&plain(wanted))) else {
            let best = self.best(if is_scalar { "largest" } else { "widest" });
            let cause = format!("{want}, but {best} has only {}", amount::summary(&largest));
            return (cause, otherwise.to_owned());
        };
        let others = ample.filter(|it| !it.same_kind(wanted));
        let cause = match story::differences(wanted, &others).first() {
            Some((_, own, theirs)) => {
                format!("{want} {own}, but there is enough only with what is {theirs}")
            }
            None => format!("{want}, but that disk can only be taken whole"),
        };
        (cause, "Copy each resource from the offer, with its reservation and its disk.".to_owned())
    }
}
