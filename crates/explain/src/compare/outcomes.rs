//! How two runs end, as rows that line up.

use offerlab_model::agent::Agent;
use offerlab_model::scheduler::Ending;
use offerlab_model::{Actor, Fact, Message, World};
use offerlab_resources::{Name, Resources};
use offerlab_scenario::History;

use crate::state::all_fates;
use crate::{amount, count};

/// More suppressed roles than this are only counted.
const MOST_ROLES: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct ComparisonRow {
    pub label: String,
    /// What tells it from another of the same label. It may be empty.
    pub detail: String,
    pub values: [String; 2],
}

impl ComparisonRow {
    pub fn differs(&self) -> bool {
        self.values[0] != self.values[1]
    }
}

/// The rows so far, and which sides have filled each in.
#[derive(Default)]
struct Table {
    rows: Vec<(ComparisonRow, [bool; 2])>,
    side: usize,
}

pub(super) fn outcomes(sides: [&History; 2]) -> Vec<ComparisonRow> {
    let mut table = Table::default();
    let parts: [fn(&mut Table, &History, &World); 4] = [fates, aborts, books, schedulers];
    for part in parts {
        for (side, history) in sides.into_iter().enumerate() {
            table.side = side;
            history.last().into_iter().for_each(|now| part(&mut table, history, &now.world));
        }
    }
    table.rows.into_iter().map(|(row, _)| row).collect()
}

impl Table {
    /// `otherwise` stands for a side that says nothing under this label.
    fn put(&mut self, label: &str, detail: &str, value: String, otherwise: &str) {
        let found = self.rows.iter().position(|(row, filled)| {
            !filled[self.side] && row.label == label && row.detail == detail
        });
        let at = found.unwrap_or_else(|| {
            let values = [otherwise.to_owned(), otherwise.to_owned()];
            let row = ComparisonRow { label: label.to_owned(), detail: detail.to_owned(), values };
            self.rows.push((row, [false; 2]));
            self.rows.len() - 1
        });
        let (row, filled) = &mut self.rows[at];
        (row.values[self.side], filled[self.side]) = (value, true);
    }
}

fn fates(table: &mut Table, history: &History, _: &World) {
    for fate in all_fates(history) {
        let stages: Vec<_> = fate.stages.iter().skip(1).map(|stage| stage.text.as_str()).collect();
        table.put(&fate.label, &fate.detail, stages.join(", "), "never sent");
        let mut told = fate.told;
        if fate.told_detail.starts_with("REASON_") {
            told.extend([" ", &fate.told_detail]);
        }
        let name = fate.label.split_once(' ').map_or("", |(_, name)| name);
        table.put(&format!("Told of {name}"), &fate.detail, told, "Nothing");
    }
}

fn aborts(table: &mut Table, history: &History, _: &World) {
    let mut aborted = Vec::new();
    for (event, _) in history.iter().flat_map(|moment| moment.events()) {
        let is_abort = match &event.fact {
            Fact::Crashed(cause) => cause.is_abort(),
            fact => matches!(fact, Fact::DriverEnded(Ending::Aborted)),
        };
        if is_abort && !aborted.contains(&event.actor) {
            aborted.push(event.actor);
        }
    }
    let names: Vec<_> = aborted.iter().map(Actor::to_string).collect();
    let names = if names.is_empty() { "nobody".to_owned() } else { names.join(", ") };
    table.put("Aborted", "", names, "");
}

fn books(table: &mut Table, _: &History, world: &World) {
    for agent in world.agents() {
        let name = agent.config.name;
        match &agent.memory {
            Some(memory) => reserved(table, name, &memory.own),
            None => {
                table.put(&format!("Reserved at {name}"), "", "it is down".to_owned(), "nothing")
            }
        }
        world.providers_of(name).for_each(|p| reserved(table, p.config.name, &p.stored.total));
        table.put(&format!("Books on {name}"), "", agreement(world, agent), "");
    }
}

fn reserved(table: &mut Table, owner: Name, total: &Resources) {
    let reserved: Resources = total.iter().filter(|r| r.is_dynamically_reserved()).collect();
    if !reserved.is_empty() {
        let mut value = amount::summary(&reserved);
        let volumes = reserved.iter().filter(|resource| resource.volume.is_some()).count();
        if volumes > 0 {
            value.extend([", with ", &count(volumes, "volume")]);
        }
        table.put(&format!("Reserved at {owner}"), "", value, "nothing");
    }
}

/// Whether the master and the agent have exactly what the owners have.
fn agreement(world: &World, agent: &Agent) -> String {
    let name = agent.config.name;
    let Some(memory) = &agent.memory else { return format!("{name} is down") };
    let Some(record) = world.master().books.as_ref().and_then(|books| books.agents.get(&name))
    else {
        return "the master has none".to_owned();
    };
    let mut owned = memory.own.clone();
    world.providers_of(name).for_each(|provider| owned = &owned + &provider.stored.total);
    match (record.total.matches(&owned), memory.total().matches(&owned)) {
        (true, true) => "all agree".to_owned(),
        (false, true) => "the master disagrees with the owners".to_owned(),
        (true, false) => format!("{name} disagrees with its providers"),
        (false, false) => format!("the master and {name} disagree with the owners"),
    }
}

fn schedulers(table: &mut Table, history: &History, world: &World) {
    for scheduler in world.schedulers() {
        let name = scheduler.info.name;
        let offers = history.iter().flat_map(|moment| moment.events()).filter(|(event, _)| {
            event.actor == Actor::Scheduler(name)
                && matches!(&event.fact, Fact::Received { message, .. } if matches!(**message, Message::Offer(_)))
        });
        table.put(&format!("Offers to {name}"), "", offers.count().to_string(), "");
        let record = world.master().books.as_ref().and_then(|books| books.frameworks.get(&name));
        if let Some(record) = record.filter(|record| !record.suppressed.is_empty()) {
            let roles: Vec<_> = record.suppressed.iter().map(|role| role.as_str()).collect();
            let roles = if roles.len() > MOST_ROLES {
                count(roles.len(), "role")
            } else {
                roles.join(", ")
            };
            table.put(&format!("Suppressed for {name}"), "", roles, "no role");
        }
    }
    let in_flight: usize = world.busy_links().into_iter().map(|link| world.queue(link).len()).sum();
    if in_flight > 0 {
        table.put("Still in flight", "", count(in_flight, "message"), "nothing");
    }
}
