//! What an actor has stored, and what a crash would lose.

use offerlab_model::agent::{Agent, ResourceState, Workload};
use offerlab_model::master::{Master, Standing};
use offerlab_model::{Actor, Call, Offer, TaskState, Version};
use offerlab_resources::Resources;
use offerlab_scenario::{Moment, Names};

use super::fields::{Field, MOST, Sheet};

#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    /// It survives a crash.
    pub stored: Vec<Field>,
    /// A crash would lose it.
    pub volatile: Vec<Field>,
}

pub fn details(now: &Moment, actor: Actor) -> Details {
    let (world, names) = (&now.world, &*now.names);
    let (mut stored, mut volatile) = (Sheet::default(), Sheet::default());
    match actor {
        Actor::Scheduler(name) => {
            if let Some(scheduler) = world.scheduler(name) {
                stored.put("Framework id", &name);
                stored.names("Roles", &scheduler.info.roles);
                scheduler.info.principal.iter().for_each(|name| stored.put("Principal", name));
                if let Some(memory) = &scheduler.rules {
                    super::rules::details(now, actor, memory, [&mut stored, &mut volatile]);
                }
                scheduler.offers.values().for_each(|held| offer(&mut volatile, held, names));
                volatile.names(
                    "Roles that its driver remembers as suppressed",
                    &scheduler.driver.suppressed,
                );
                if scheduler.driver.owes_update {
                    volatile.put("To send once registered", &"UPDATE_FRAMEWORK");
                }
                for call in &scheduler.owed {
                    if let Call::Acknowledge { task: name, .. }
                    | Call::AcknowledgeOperation { id: name, .. } = call
                    {
                        volatile.put("Statuses to acknowledge", name);
                    }
                }
            }
        }
        Actor::Master => master(world.master(), names, &mut stored, &mut volatile),
        Actor::Agent(name) => {
            world.agent(name).iter().for_each(|it| agent(it, names, &mut stored, &mut volatile));
        }
        Actor::Provider(name) => {
            if let Some(provider) = world.provider(name) {
                list(&mut stored, "Total", &provider.stored.total);
                provider.stored.operations.values().for_each(|r| stored.record("Operations", r));
                match (provider.stored.counter, provider.version()) {
                    (Some(count), _) => stored.version("Version", &"", count, names),
                    (_, Some(version)) => volatile.version("Version", &"", version, names),
                    _ => {}
                }
            }
        }
    }
    Details { stored: stored.0, volatile: volatile.0 }
}

fn list(sheet: &mut Sheet, name: &str, resources: &Resources) {
    resources.iter().for_each(|resource| sheet.put(name, resource));
    if resources.is_empty() {
        sheet.put(name, &"none");
    }
}

fn offer(sheet: &mut Sheet, offer: &Offer, names: &Names) {
    let Offer { id, framework, agent, resources, .. } = offer;
    sheet.put("Offers", &format_args!("{} of {agent} to {framework}: {resources}", names.of(*id)));
}

fn master(master: &Master, names: &Names, stored: &mut Sheet, volatile: &mut Sheet) {
    for (id, standing) in master.registry.agents.iter() {
        let standing = match standing {
            Standing::Admitted => "admitted",
            Standing::Unreachable => "unreachable",
            Standing::Gone => "gone",
        };
        stored.put("Registry of agents", &format_args!("{id}: {standing}"));
    }
    let Some(books) = &master.books else { return };
    let link = |connected| if connected { "connected" } else { "disconnected" };
    for record in books.agents.values() {
        let id = record.id;
        list(volatile, &format!("Total of {id}, {}", link(record.connected)), &record.total);
        let versions = format!("Versions on {id}");
        volatile.version(&versions, &id.name, record.version, names);
        for (provider, &(_, version)) in record.providers.iter() {
            volatile.version(&versions, provider, version, names);
        }
        record.operations.values().for_each(|r| volatile.record(&format!("Operations on {id}"), r));
        for known in record.tasks.values() {
            volatile.task(&format!("Tasks on {id}"), &known.task, known.state);
        }
        for (key, executor) in record.executors.iter() {
            let line = format_args!("{}: {}", key.id, executor.resources);
            volatile.put(&format!("Executors on {id}"), &line);
        }
    }
    books.offers.values().for_each(|outstanding| offer(volatile, outstanding, names));
    for (name, record) in books.frameworks.iter() {
        volatile.put(
            &format!("Framework {name}"),
            &if record.deactivated { "deactivated" } else { link(record.connected) },
        );
        volatile.names(&format!("Suppressed roles of {name}"), &record.suppressed);
        let heading = format!("Filters of {name}");
        let filters =
            || record.filters.iter().flat_map(|(key, all)| all.iter().map(move |one| (key, one)));
        for ((role, agent), filter) in filters().take(MOST) {
            volatile.put(&heading, &format_args!("{agent}, role {role}: {}", filter.resources));
        }
        volatile.more(&heading, filters().count());
    }
    volatile.names("Frameworks torn down", &books.removed_frameworks);
}

fn agent(agent: &Agent, names: &Names, stored: &mut Sheet, volatile: &mut Sheet) {
    let nothing = ResourceState::default();
    let committed = agent.stored.committed.as_ref().unwrap_or(&nothing);
    stored.put("Agent id", &agent.stored.id);
    list(stored, "Reservations and volumes", &committed.resources);
    committed.operations.iter().for_each(|record| stored.record("Operations", record));
    if let Some(target) = &agent.stored.target {
        list(stored, "Interrupted checkpoint", &target.state.resources);
    }
    stored.names("Providers", &agent.stored.providers);
    let Some(memory) = &agent.memory else {
        return workload(stored, &agent.stored.workload, &Workload::default());
    };
    let kept = memory.workload.checkpointed();
    workload(stored, &kept, &Workload::default());
    volatile.version("Version", &"", memory.version, names);
    for (name, copy) in memory.providers.iter() {
        match copy.version {
            Some(Version::NO_VERSION) => list(volatile, &format!("Copy of {name}"), &copy.total),
            Some(version) => {
                list(volatile, &format!("Copy of {name} at {}", names.of(version)), &copy.total)
            }
            None => {}
        }
    }
    for record in memory.operations.values().filter(|r| !committed.operations.contains(r)) {
        volatile.record("Operations", record);
    }
    for waiting in agent.pending().iter().filter_map(|one| one.operation()) {
        let operation = &waiting.operation;
        volatile.put(
            "Operations that wait",
            &format_args!("{} {}", operation.operation_type(), operation.name),
        );
    }
    workload(volatile, &memory.workload, &kept);
}

fn workload(sheet: &mut Sheet, all: &Workload, except: &Workload) {
    for task in all.launches().flat_map(|launch| &launch.tasks) {
        sheet.task("Launches that wait", task, TaskState::Staging);
    }
    for (_, container) in all.containers.iter().filter(|(k, _)| !except.containers.contains_key(*k))
    {
        container.tasks.iter().for_each(|known| sheet.task("Tasks", &known.task, known.state));
    }
    for (key, stream) in all.streams.iter().filter(|(key, _)| !except.streams.contains_key(*key)) {
        for update in &stream.updates {
            sheet.put("Unacknowledged statuses", &format_args!("{}: {}", key.id, update.state));
        }
    }
}
