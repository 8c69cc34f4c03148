//! A scheduler that follows rules: its state, what it remembers, and what it waits for.

use offerlab_model::rules::{Act, Instance, Memory, Rule, Trigger, Whose};
use offerlab_model::scheduler::Connection;
use offerlab_model::{Actor, Millis, Timer};
use offerlab_resources::Name;
use offerlab_scenario::Moment;

use super::cards::{Badge, BadgeKind, Card};
use super::fields::Sheet;
use super::stalls::Stalls;
use super::time::span;

/// Its states take the place of its offers, which move to the trail.
pub(super) fn show_states(card: &mut Card, memory: &Memory, holds_offers: bool) {
    if holds_offers {
        let offers: Vec<_> = card.badges.iter().map(|badge| badge.name.as_str()).collect();
        let gap = if card.trail.is_empty() { "" } else { "; " };
        card.trail = format!("holds {}{gap}{}", offers.join(", "), card.trail);
    }
    let has_several = memory.instances.len() > 1;
    card.lead = if has_several { "No version; states" } else { "No version; state" }.to_owned();
    let badge = |(at, name): (usize, Name)| Badge {
        owner: has_several.then(|| Name::new(&format!("#{}", at + 1))),
        name,
        kind: BadgeKind::Current,
    };
    card.badges = memory.state_names().enumerate().map(badge).collect();
}

pub(super) fn details(now: &Moment, actor: Actor, memory: &Memory, sheets: [&mut Sheet; 2]) {
    let (rules, [stored, volatile]) = (&memory.rules, sheets);
    for (at, instance) in memory.instances.iter().enumerate() {
        let whose = of_instance(memory, at);
        let sheet = if rules.stores_state { &mut *stored } else { &mut *volatile };
        sheet.put(&format!("State{whose}"), &rules.states[instance.state].name);
        if let Some(agent) = instance.agent {
            sheet.put(&format!("Agent of the last ACCEPT{whose}"), &agent);
        }
        for (variable, value) in rules.variables.iter().zip(&instance.values) {
            let sheet = if variable.is_stored { &mut *stored } else { &mut *volatile };
            let value = if *value == 0 { "none".to_owned() } else { value.to_string() };
            sheet.put(&format!("Ids{whose}"), &format_args!("${}: {value}", variable.name));
        }
        if let Some(due) = deadline(memory, at).and_then(|timer| now.clock.due(actor, timer)) {
            let left = span(Millis(due.0.saturating_sub(now.clock.now.0)));
            volatile.put(&format!("Deadline{whose}"), &format_args!("in {left}"));
        }
    }
}

pub(super) fn deadline_label(now: &Moment, actor: Actor, instance: usize) -> Option<String> {
    let Actor::Scheduler(name) = actor else { return None };
    let memory = now.world.scheduler(name)?.rules.as_ref()?;
    let state = memory.state_names().nth(instance)?;
    Some(format!("{name} reaches the deadline{} in {state}", of_instance(memory, instance)))
}

fn of_instance(memory: &Memory, at: usize) -> String {
    if memory.instances.len() > 1 { format!(" of instance {}", at + 1) } else { String::new() }
}

fn deadline(memory: &Memory, instance: usize) -> Option<Timer> {
    let after = memory.rules.states[memory.instances[instance].state].deadline?;
    Some(Timer::Deadline { instance, after })
}

/// What each instance waits for. With `for_offers`, those that only an offer is sure to help.
pub(super) fn waits(stalls: &mut Stalls, for_offers: bool) {
    let schedulers = stalls.now.world.schedulers();
    for scheduler in schedulers.filter(|one| one.connection == Connection::Subscribed) {
        let Some(memory) = &scheduler.rules else { continue };
        for at in 0..memory.instances.len() {
            wait(stalls, scheduler.info.name, memory, at, for_offers);
        }
    }
}

fn wait(stalls: &mut Stalls, name: Name, memory: &Memory, at: usize, for_offers: bool) {
    let (instance, actor) = (&memory.instances[at], Actor::Scheduler(name));
    let state = memory.rules.states[instance.state].name;
    let who = match memory.instances.len() {
        1 => crate::title(actor),
        _ => format!("Instance {} of {name}", at + 1),
    };
    let rules = || memory.rules.rules.iter().filter(|rule| rule.applies_in(instance.state));
    let timer = deadline(memory, at).filter(|_| rules().any(|r| r.trigger == Trigger::Deadline));
    let ways = || {
        rules().filter(|rule| {
            ![Trigger::Deadline, Trigger::Uninstall].contains(&rule.trigger)
                && moves(rule, instance)
        })
    };
    let wants_offer = ways().any(|rule| matches!(rule.trigger, Trigger::Offer(_)));
    if for_offers != (wants_offer && timer.is_none()) {
        return;
    }
    let mut events: Vec<String> = Vec::new();
    for rule in ways() {
        events.extend(Some(event(rule, memory, instance)).filter(|one| !events.contains(one)));
    }
    if let Some(timer) = timer {
        let remedy = "It has a rule for when its deadline passes.";
        stalls.add(format!("{who} waits in state {state}."), remedy, stalls.wait(actor, timer));
    } else if events.is_empty() {
        let reason = format!("{who} has no rule left that leads on from state {state}.");
        stalls.add(reason, "No offer, status or deadline can change that.", None);
    } else {
        let remedy = format!("Only {} can move it on.", events.join(" or "));
        stalls.add(format!("{who} waits in state {state}, with no deadline."), &remedy, None);
    }
}

/// Declining, sweeping and asking leave an instance where it is.
fn moves(rule: &Rule, instance: &Instance) -> bool {
    rule.actions.iter().any(|act| match act {
        Act::Goto(state) => *state != instance.state,
        Act::Teardown => true,
        Act::Accept { operations, .. } => !operations.is_empty(),
        _ => false,
    })
}

fn event(rule: &Rule, memory: &Memory, instance: &Instance) -> String {
    let words = match rule.trigger {
        Trigger::Task(Whose::Named(id), ..) | Trigger::Operation(Whose::Named(id), _) => {
            return format!("the right status of {}", instance.fill(&memory.rules, id));
        }
        Trigger::Task(..) => "a task's status",
        Trigger::Operation(..) => "an operation's status",
        Trigger::Offer(_) => "an offer that fits a rule",
        Trigger::Rescind => "a RESCIND",
        Trigger::Deadline => "a deadline",
        Trigger::Subscribed => "a new subscription",
        Trigger::Uninstall => "an uninstall",
        Trigger::AgentLost => "the loss of its agent",
    };
    words.to_owned()
}
