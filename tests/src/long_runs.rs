//! Long runs and large clusters, as text.

use anyhow::{Result, anyhow};
use offerlab_scenario::Run;

/// Reserves, launches, finishes and unreserves on each agent in turn, with a line for each delivery.
pub fn busy(agents: usize, roles: usize, steps: usize) -> Result<String> {
    let agent = |number| format!("agent a{number} cpus:4096;mem:8388608;disk:1048576\n");
    let agents_lines: String = (1..=agents).map(agent).collect();
    let head = format!("offerlab 1\n{agents_lines}framework shop numbered-roles team {roles}\n");
    let mut run = Run::open(&head).map_err(|errors| anyhow!("{errors:?}"))?;
    play(&mut run, "")?;
    for round in 0.. {
        let (agent, size) = (format!("a{}", round % agents + 1), "cpus:1;mem:512");
        let work = format!("reserve r{round} {size}\n  launch t{round} {size} from r{round}");
        accept(&mut run, &agent, false, &work)?;
        play(&mut run, &format!("{agent} finish task t{round}"))?;
        accept(&mut run, &agent, true, &format!("unreserve u{round} {size} from r{round}"))?;
        if run.position() >= steps {
            break;
        }
    }
    Ok(run.text())
}

/// An idle framework is offered the agent under each role, and declines. So its steps grow too.
pub fn flood(roles: usize) -> String {
    format!(
        "offerlab 1\nagent a1 cpus:4;mem:8192\nframework shop numbered-roles team {roles} idle 1h\nsettle\n"
    )
}

/// Of the agent's offers under one role: that of an offer with a reservation, or with none.
fn accept(run: &mut Run, agent: &str, is_reserved: bool, operations: &str) -> Result<()> {
    let now = run.now().clone();
    let held = || {
        now.world.schedulers().flat_map(|it| it.offers.values()).filter(|it| it.agent.name == agent)
    };
    let lead =
        held().find(|offer| offer.resources.iter().any(|it| it.is_reserved()) == is_reserved);
    let offers = held().filter(|offer| lead.is_some_and(|lead| lead.role == offer.role));
    let names: Vec<_> = offers.map(|offer| now.names.of(offer.id).as_str()).collect();
    play(run, &format!("shop accept {} refuse 0s\n  {operations}", names.join(",")))
}

fn play(run: &mut Run, steps: &str) -> Result<()> {
    run.play(steps).map_err(|error| anyhow!("{error}"))?;
    while let Some(delivery) = run.next_step() {
        run.act(&delivery).map_err(|error| anyhow!("{error}"))?;
    }
    Ok(())
}
