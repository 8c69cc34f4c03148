//! Choosing what a step's story is about.

use offerlab_model::{Action, Actor, Design, Fact, Message, OperatorCall, World};
use offerlab_scenario::{Automatic, History, Moment, Step, Turn};

use super::line::{Line, plain, quiet, span};
use super::scene::Scene;
use super::source::*;
use super::{accept, agent, belief, calls, crash, designs, driver, faults, launch};
use super::{loss, master, orders, provider, releases, rules, scheduler, timers};

pub(super) struct Beat<'a> {
    pub(super) scene: Scene<'a>,
    pub(super) line: Line,
}

impl Beat<'_> {
    pub(super) fn effect(&self) -> String {
        self.scene.slots.fill(self.line.effect)
    }
}

/// What the last step asked for, and what came of it if that matters more.
pub(super) fn beats(history: &History) -> Option<(Beat<'_>, Option<Beat<'_>>)> {
    let (now, earlier) = history.split_last()?;
    let before = &earlier.last().unwrap_or(now).world;
    let mut scene = Scene::new(before, now, 0);
    let mut sequel = None;
    let line = match now.step {
        None => start(&mut scene),
        Some(Step::Hold(kind)) => {
            // What followed by itself is no part of this.
            scene.action = None;
            scene.center_on(holder(before, kind));
            amend(&mut scene, hold(kind))
        }
        Some(Step::Release(kind)) => {
            sequel = now.turns.first().map(|_| beat(before, now, 0));
            scene.message = None;
            if sequel.is_none() {
                scene.center_on(holder(before, kind));
            }
            release(kind)
        }
        Some(Step::Wait(time)) => {
            sequel = timers::weightiest(&now.turns).map(|turn| beat(before, now, turn));
            scene.center_on(sequel.as_ref().map_or(Actor::Master, |beat| beat.scene.actor));
            let time = span(time);
            scene.slots.set("time", &time);
            scene.either("pass", time.starts_with("1 "), "passes", "pass");
            quiet(
                PACING,
                "{time} {pass}",
                "The clock moved on by {time}, and no timer fell due. Messages in flight stay \
                 where they are until you deliver them.",
            )
        }
        Some(_) => tell(&mut scene),
    };
    Some((Beat { scene, line }, death(before, now).or(sequel)))
}

fn beat<'a>(before: &'a World, now: &'a Moment, turn: usize) -> Beat<'a> {
    let mut scene = Scene::new(before, now, turn);
    Beat { line: tell(&mut scene), scene }
}

/// A death outweighs the step that led to it, even in a turn that followed by itself.
fn death<'a>(before: &'a World, now: &'a Moment) -> Option<Beat<'a>> {
    let crashed = |(index, turn): (usize, &'a Turn)| {
        turn.events.iter().find_map(|event| {
            let Fact::Crashed(cause) = &event.fact else { return None };
            let mut scene = Scene::new(before, now, index);
            scene.center_on(event.actor);
            let line = crash::tell(&mut scene, cause)?;
            Some(Beat { line: amend(&mut scene, line), scene })
        })
    };
    now.turns.iter().enumerate().find_map(crashed)
}

fn tell(s: &mut Scene) -> Line {
    let line = as_shipped(s);
    amend(s, line)
}

/// The only way into the tellings that a run of shipped Mesos, by hand and over HTTP, never needs.
fn amend(s: &mut Scene, line: Line) -> Line {
    let by_driver = s
        .involved(|one| one.info.api.is_driver())
        .and_then(|one| attempt(s, &|s| driver::retell(s, one)));
    let is_usual = s.before.design().differences(Design::SHIPPED).next().is_none();
    let line = attempt(s, &releases::retell)
        .or(by_driver)
        .or_else(|| if is_usual { None } else { attempt(s, &designs::retell) })
        .unwrap_or(line);
    s.involved(|one| one.rules.is_some())
        .and_then(|one| attempt(s, &|s| rules::retell(s, one, line)))
        .unwrap_or(line)
}

/// A telling that declines leaves the slots as they were.
fn attempt<'a>(s: &mut Scene<'a>, retell: &dyn Fn(&mut Scene<'a>) -> Option<Line>) -> Option<Line> {
    let slots = s.slots.clone();
    let line = retell(s);
    if line.is_none() {
        s.slots = slots;
    }
    line
}

/// The step as it goes in shipped Mesos, with schedulers on the HTTP API.
fn as_shipped(s: &mut Scene) -> Line {
    match (s.action, s.message) {
        (Some(Action::Drop { .. }), Some((link, message))) => loss::dropped(s, link, message),
        (Some(Action::Delay { .. }), _) => loss::delayed(),
        (Some(&Action::Duplicate { link, position }), _) => orders::duplicates(s, link, position),
        (Some(&Action::Visit(visit)), _) => orders::visits(s, visit),
        (_, Some((link, message))) => match (link.to, message) {
            (Actor::Scheduler(name), _) => scheduler::receives(s, name, message),
            (Actor::Master, Message::Call(call)) => calls::received(s, call),
            (Actor::Master, _) => master::receives(s, message),
            (Actor::Agent(name), _) => agent::receives(s, name, link.from, message),
            (Actor::Provider(_), _) => provider::receives(s, message),
        },
        (Some(Action::Call { .. } | Action::Acknowledge { .. }), _) => calls::sent(s),
        (Some(Action::Continue { task, .. }), _) => launch::continues(s, *task),
        (Some(Action::EndTask { task, failed, .. }), _) => launch::ends(s, *task, *failed),
        (Some(Action::Fire { timer, .. }), _) => timers::fires(s, *timer),
        (Some(Action::Fault(fault)), _) => faults::strikes(s, *fault),
        (Some(Action::Operator(OperatorCall::Apply { operation, .. })), _) => {
            accept::by_operator(s, operation)
        }
        (Some(Action::Operator(call)), _) => faults::marks_gone(s, call),
        _ if belief::offers(s) => plain(
            ALLOCATE,
            "offers {offers}",
            "The master's allocator gives what is free on each agent to the framework with the \
             smallest share of the cluster. {Offered}.",
        ),
        _ => quiet(
            ALLOCATE,
            "has nothing to offer",
            "The master's allocator ran and made no offer. Whatever is free is too small, \
             filtered, or wanted by no connected framework.",
        ),
    }
}

fn start(s: &mut Scene) -> Line {
    if belief::offers(s) {
        plain(
            OFFER,
            "starts",
            "The master tracks every agent's resources and offers what is free to schedulers, \
             which choose what to run. {Offered}, and you decide when each message arrives.",
        )
    } else {
        plain(
            ALLOCATE,
            "starts",
            "The cluster has started, but the master has made no offer. It needs an agent with \
             enough free resources, and a subscribed scheduler that wants them.",
        )
    }
}

/// On whose lifeline a hold is drawn. It applies to all of that kind.
fn holder(world: &World, kind: Automatic) -> Actor {
    let first = match kind {
        Automatic::Allocation => None,
        Automatic::Acknowledgements => {
            world.schedulers().next().map(|one| Actor::Scheduler(one.info.name))
        }
        Automatic::Launches | Automatic::Operations => {
            world.agents().next().map(|one| Actor::Agent(one.config.name))
        }
    };
    first.unwrap_or(Actor::Master)
}

fn hold(kind: Automatic) -> Line {
    match kind {
        Automatic::Operations => quiet(
            DESIGN,
            "holds operations",
            "From now on an operation that has to wait for garbage collection stays there until \
             you continue it. In shipped Mesos none ever has to.",
        ),
        Automatic::Allocation => quiet(
            ALLOCATE,
            "holds allocation",
            "From now on the master makes offers only when you run its allocator. In Mesos that \
             runs once a second, so other events can come first.",
        ),
        Automatic::Acknowledgements => quiet(
            ACKNOWLEDGE,
            "holds acknowledgements",
            "From now on acknowledgements travel like other messages, and a scheduler without \
             rules sends one only when you say so. Until it arrives, the status is sent again.",
        ),
        Automatic::Launches => quiet(
            RUN,
            "holds launches",
            "From now on a launch stops at each of its two waits on the agent. Operations do not \
             queue behind it, so they can overtake it there.",
        ),
    }
}

fn release(kind: Automatic) -> Line {
    match kind {
        Automatic::Operations => quiet(
            DESIGN,
            "releases operations",
            "An operation that has to wait for garbage collection passes that wait at once again. \
             None was waiting there, and in shipped Mesos none ever does.",
        ),
        Automatic::Allocation => quiet(
            ALLOCATE,
            "releases allocation",
            "The master's allocator runs after every step again. It has nothing to offer just now.",
        ),
        Automatic::Acknowledgements => quiet(
            ACKNOWLEDGE,
            "releases acknowledgements",
            "Schedulers acknowledge each status at once again. None was waiting for that.",
        ),
        Automatic::Launches => quiet(
            RUN,
            "releases launches",
            "Launches pass their waits on the agent at once again. None was waiting there.",
        ),
    }
}
