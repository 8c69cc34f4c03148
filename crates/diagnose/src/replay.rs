//! The scenario: a start that holds what came before the lines, and a branch for each explanation.

use offerlab_interop::import::rebuilding;
use offerlab_interop::v1::read::spec;
use offerlab_model::{Action, Call, Lanes, Operation, OperatorCall, World};
use offerlab_resources::Name;
use offerlab_scenario::{AgentChoice, Automatic, CallSpec, Moment, Run, Step, new_scenario};

use crate::evidence::{AGENT, Evidence};
use crate::search::Explanation;

const TITLE: &str = "Imported from a log";

/// The run from which the search starts. The error says why the model cannot hold the cluster.
pub(crate) fn start(evidence: &Evidence) -> Result<Run, String> {
    let first = |all: Vec<offerlab_scenario::Diagnostic>| {
        all.into_iter().next().map(|it| it.message).unwrap_or_default()
    };
    let mut run = Run::open(&new_scenario(TITLE, &evidence.cluster)).map_err(first)?;
    run.act(&Step::Hold(Automatic::Allocation)).map_err(|why| why.message)?;
    run.run_to_end().map_err(|why| why.message)?;
    // An old release may ignore the suppression that a framework starts with.
    for scheduler in run.now().clone().world.schedulers().filter(|it| !it.offers.is_empty()) {
        let call = CallSpec::Decline { offers: Vec::new(), refuse: None };
        play(&mut run, &Step::Call { framework: scheduler.info.name, call })?;
    }
    for (at, kind) in rebuilding(&evidence.inventory.converted).into_iter().enumerate() {
        let operation =
            Operation { name: Name::new(&format!("before{}", at + 1)), has_id: true, kind };
        play(&mut run, &Step::Operator { agent: Name::new(AGENT), operation: spec(&operation) })?;
    }
    for kind in [Automatic::Acknowledgements, Automatic::Launches] {
        run.act(&Step::Hold(kind)).map_err(|why| why.message)?;
    }
    Ok(run)
}

fn play(run: &mut Run, step: &Step) -> Result<(), String> {
    run.act(step).and_then(|()| run.run_to_end()).map_err(|why| why.message)
}

/// The world at the end of `start`, as a branch that comes from a search has it.
pub(crate) fn world(start: &Run) -> World {
    let mut world = start.now().world.clone();
    world.make_recur(Lanes::ByOwner);
    world
}

/// The text, and how many of the explanations it holds. Each has its description as a note.
pub(crate) fn scenario(
    start: &Run,
    evidence: &Evidence,
    explanations: &[(&Explanation, String)],
) -> (String, usize) {
    let (mut run, fork) = (start.clone(), start.position());
    for (at, (explanation, note)) in explanations.iter().enumerate() {
        let mut longer = run.clone();
        longer.go_to(0, fork);
        let actions = explanation.actions(evidence, &world(start));
        if actions.and_then(|actions| branch(&mut longer, at + 1, &actions)).is_some() {
            longer.set_note(longer.position(), note);
            run = longer;
        }
    }
    run.go_to(1, usize::MAX);
    (run.text(), run.branches().len() - 1)
}

fn branch(run: &mut Run, number: usize, actions: &[Action]) -> Option<()> {
    run.fork(Name::new(&format!("Run{number}")), true).ok()?;
    actions.iter().try_for_each(|action| run.act(&step(run.now(), action)?).ok())
}

fn step(now: &Moment, action: &Action) -> Option<Step> {
    let (framework, call) = match action {
        Action::Fire { actor, timer } => return Some(now.fire(*actor, *timer)),
        Action::Call { framework, call } => (*framework, call),
        Action::Operator(OperatorCall::Apply { agent, operation }) => {
            return Some(Step::Operator { agent: *agent, operation: spec(operation) });
        }
        _ => return now.describe(action),
    };
    let call = match call {
        Call::Accept(accept) => CallSpec::Accept {
            offers: accept.offers.iter().map(|&id| now.names.of(id)).collect(),
            refuse: accept.refuse,
            operations: accept.operations.iter().map(spec).collect(),
        },
        Call::Suppress(roles) => CallSpec::Suppress(roles.clone()),
        Call::Revive(roles) => CallSpec::Revive(roles.clone()),
        Call::Kill(query) => CallSpec::Kill { task: query.task, agent: AgentChoice::Remembered },
        Call::Subscribe { .. } => CallSpec::RESUBSCRIBE,
        Call::Teardown => CallSpec::Teardown,
        _ => return None,
    };
    Some(Step::Call { framework, call })
}
