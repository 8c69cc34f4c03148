//! A program's own words, on their way into the model and back.
//!
//! Most go in as they are. A stand-in takes the place of a secret, of what a scenario cannot spell,
//! and of every new word once there are many: the model never frees a name, and stand-ins are reused.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{Hash, Hasher};

use offerlab_interop::secrets::is_secret;
use offerlab_model::World;
use offerlab_resources::{Name, is_valid_id};
use serde_json::Value as Json;

const MOST_PLAIN: usize = 20_000;
const PLAIN_BYTES: usize = 255;
const FIRST_SWEEP: usize = 1_000;
/// The second has a slash, so that Mesos refuses it as an id just as it would the original.
const STEMS: [&str; 2] = ["stand-in-", "stand/in-"];
/// An agent id that the master never issued becomes a generation of a real agent, from this one up.
const FIRST_STRANGER: usize = 1_000_000;
const STRANGERS_KEPT: usize = 10_000;
const ID_FIELDS: [&str; 4] = ["task_id", "executor_id", "operation_id", "resource_provider_id"];

#[derive(Default)]
pub(crate) struct StandIns {
    plain: HashSet<String>,
    by_word: HashMap<String, Name>,
    words: HashMap<&'static str, String>,
    next: usize,
    kept_by_last_sweep: usize,
    strangers: VecDeque<String>,
    strangers_dropped: usize,
    /// Where each volume is mounted, which the model does not keep.
    mounts: HashMap<Name, Json>,
}

/// A place in a call or an event that holds a word of the program's.
enum Place<'a> {
    Word {
        text: &'a mut Json,
        is_secret: bool,
    },
    Agent(&'a mut Json),
    /// A `DiskInfo`, whose id is a word too.
    Volume(&'a mut Json),
}

fn visit(json: &mut Json, key: &str, act: &mut impl FnMut(Place)) {
    let word = |text| Place::Word { text, is_secret: false };
    match (key, json) {
        ("agent_id", Json::Object(id)) => id.values_mut().for_each(|text| act(Place::Agent(text))),
        (_, Json::Object(id)) if ID_FIELDS.contains(&key) || key == "executor_ids" => {
            id.values_mut().for_each(|text| act(word(text)))
        }
        ("disk", disk) if disk["persistence"]["id"].is_string() => act(Place::Volume(disk)),
        ("reservation" | "reservations", Json::Object(reservation)) => {
            let labels =
                reservation.get_mut("labels").and_then(|it| it.get_mut("labels")?.as_array_mut());
            for label in labels.into_iter().flatten() {
                let text = |field: &str| label[field].as_str().unwrap_or_default();
                let (is_secret, is_set) =
                    (is_secret(text("key"), text("value")), !text("value").is_empty());
                is_set.then(|| act(Place::Word { text: &mut label["value"], is_secret }));
            }
        }
        (_, Json::Array(items)) => items.iter_mut().for_each(|item| visit(item, key, act)),
        (_, Json::Object(fields)) => {
            for (field, value) in fields.iter_mut() {
                visit(
                    value,
                    if (key, &**field) == ("operations", "id") { "operation_id" } else { field },
                    act,
                );
            }
        }
        _ => {}
    }
}

impl StandIns {
    pub(crate) fn new(world: &World) -> Self {
        let plain = world.providers().map(|provider| provider.config.name.to_string()).collect();
        Self { plain, ..Self::default() }
    }

    pub(crate) fn put_into(&mut self, call: &mut Json, world: &World) {
        if self.words.len() > FIRST_SWEEP.max(2 * self.kept_by_last_sweep) {
            self.sweep(world);
        }
        visit(call, "", &mut |place| match place {
            Place::Word { text, is_secret } => drop(self.replace(text, is_secret)),
            Place::Agent(id) => *id = self.agent(id.as_str().unwrap_or_default(), world).into(),
            Place::Volume(disk) => {
                let id = self.replace(&mut disk["persistence"]["id"], false);
                if !world_has_volume(world, id) {
                    self.mounts.insert(id, disk["volume"]["container_path"].clone());
                }
            }
        });
    }

    pub(crate) fn take_out_of(&self, event: &mut Json) {
        let restore = |text: &mut Json| {
            if let Some(word) = text.as_str().and_then(|name| self.words.get(name)) {
                *text = word.as_str().into();
            }
        };
        visit(event, "", &mut |place| match place {
            Place::Word { text, .. } => restore(text),
            Place::Agent(id) => {
                let generation =
                    id.as_str().and_then(|id| id.split_once('~')?.1.parse::<usize>().ok());
                let at = generation
                    .and_then(|it| it.checked_sub(FIRST_STRANGER + self.strangers_dropped));
                if let Some(stranger) = at.and_then(|at| self.strangers.get(at)) {
                    *id = stranger.as_str().into();
                }
            }
            Place::Volume(disk) => {
                let id = disk["persistence"]["id"].as_str().map(Name::new);
                if let Some(path) =
                    id.and_then(|id| self.mounts.get(&id)).filter(|it| it.is_string())
                {
                    disk.pointer_mut("/volume/container_path")
                        .into_iter()
                        .for_each(|it| *it = path.clone());
                }
                restore(&mut disk["persistence"]["id"]);
            }
        });
    }

    fn replace(&mut self, text: &mut Json, is_secret: bool) -> Name {
        let name = self.name(text.as_str().unwrap_or_default(), is_secret);
        *text = name.as_str().into();
        name
    }

    fn name(&mut self, word: &str, is_secret: bool) -> Name {
        let can_be_plain = (1..=PLAIN_BYTES).contains(&word.len())
            && !is_secret
            && !STEMS.iter().any(|stem| word.starts_with(stem));
        if can_be_plain && self.plain.len() < MOST_PLAIN {
            self.plain.insert(word.to_owned());
        }
        if can_be_plain && self.plain.contains(word) {
            return Name::new(word);
        } else if let Some(&name) = self.by_word.get(word) {
            return name;
        }
        let stem = STEMS[usize::from(!is_secret && !is_valid_id(word))];
        let name = loop {
            self.next += 1;
            let name = Name::new(&format!("{stem}{}", self.next));
            if !self.words.contains_key(name.as_str()) {
                break name;
            }
        };
        self.by_word.insert(word.to_owned(), name);
        self.words.insert(name.as_str(), word.to_owned());
        name
    }

    fn agent(&mut self, id: &str, world: &World) -> String {
        let (name, generation) = id.split_once('~').unwrap_or((id, "1"));
        let is_issued = generation.parse().is_ok_and(|it: usize| (1..FIRST_STRANGER).contains(&it));
        if is_issued && world.agents().any(|agent| agent.config.name == name) {
            return id.to_owned();
        }
        // Neighbours with one id must stay alike, to travel in one call.
        if self.strangers.back().is_none_or(|last| last != id) {
            self.strangers.push_back(id.to_owned());
        }
        if self.strangers.len() > STRANGERS_KEPT {
            self.strangers.pop_front();
            self.strangers_dropped += 1;
        }
        let host = world.agents().next().map_or("", |agent| agent.config.name.as_str());
        format!("{host}~{}", FIRST_STRANGER + self.strangers_dropped + self.strangers.len() - 1)
    }

    /// Frees the stand-ins that the world no longer holds.
    fn sweep(&mut self, world: &World) {
        let held = Addresses::of(world);
        let is_held = |name: &Name| Addresses::of(name).is_subset(&held);
        self.by_word.retain(|_, name| is_held(name));
        self.words.retain(|name, _| is_held(&Name::new(name)));
        self.mounts.retain(|id, _| is_held(id));
        (self.next, self.kept_by_last_sweep) = (0, self.words.len());
    }
}

fn world_has_volume(world: &World, id: Name) -> bool {
    let agents = world.master().books.iter().flat_map(|books| books.agents.values());
    agents.flat_map(|agent| &agent.total).any(|it| it.volume.is_some_and(|volume| volume.id == id))
}

/// A name hashes as its address, so hashing a value shows every name in it.
#[derive(Default)]
struct Addresses(HashSet<usize>);

impl Addresses {
    fn of(value: &impl Hash) -> HashSet<usize> {
        let mut addresses = Self::default();
        value.hash(&mut addresses);
        addresses.0
    }
}

impl Hasher for Addresses {
    fn write(&mut self, _: &[u8]) {}

    fn write_usize(&mut self, address: usize) {
        self.0.insert(address);
    }

    fn finish(&self) -> u64 {
        0
    }
}
