//! Who believes what at the cursor, with resources in v1 JSON.

use offerlab_interop::v1::write::{Spelling, seconds};
use offerlab_model::Actor;
use offerlab_model::scheduler::Connection;
use offerlab_resources::Resources;
use offerlab_scenario::{Run, label};
use serde_json::{Value as Json, json};

pub(super) fn of(run: &Run) -> Json {
    let now = run.now();
    let (world, names) = (&now.world, &now.names);
    let v1 = |resources: &Resources| Spelling::default().resources(resources);
    let schedulers = world.schedulers().map(|scheduler| {
        let mut offers: Vec<_> = scheduler.offers.keys().map(|&id| names.of(id).as_str()).collect();
        offers.sort_by_key(|name| (name.len(), *name));
        json!({
            "name": *scheduler.info.name,
            "subscribed": scheduler.connection == Connection::Subscribed,
            "offers": offers,
        })
    });
    let records = world.master().books.iter().flat_map(|books| books.agents.values());
    let records = records.map(|agent| {
        json!({ "name": *agent.id.name, "connected": agent.connected, "resources": v1(&agent.total) })
    });
    let agents = world.agents().map(|agent| {
        let tasks = agent.running_tasks();
        let tasks = tasks.map(|task| json!({ "framework": *task.framework, "id": *task.id }));
        json!({
            "name": *agent.config.name,
            "up": agent.memory.is_some(),
            "resources": v1(&agent.memory.as_ref().map(|own| own.total()).unwrap_or_default()),
            "tasks": tasks.collect::<Json>(),
        })
    });
    let providers = world.providers().map(|provider| {
        json!({
            "name": *provider.config.name,
            "up": provider.memory.is_some(),
            "resources": v1(&provider.stored.total),
        })
    });
    let in_flight = world.busy_links().into_iter().flat_map(|link| {
        world.queue(link).iter().map(move |message| {
            let words: Vec<_> = label(message, names).iter().map(|word| word.as_str()).collect();
            let (from, to) = (link.from.to_string(), link.to.to_string());
            json!({ "from": from, "to": to, "label": words.join(" ") })
        })
    });
    json!({
        "step": run.position(),
        "seconds": seconds(now.clock.now),
        "schedulers": schedulers.collect::<Json>(),
        "master": { "up": world.is_up(Actor::Master), "agents": records.collect::<Json>() },
        "agents": agents.collect::<Json>(),
        "providers": providers.collect::<Json>(),
        "inFlight": in_flight.collect::<Json>(),
    })
}
