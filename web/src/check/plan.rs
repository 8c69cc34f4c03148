//! Changes to the scenario's `check` lines.

use offerlab_scenario::plan::{Allowance, FaultKind, Plan, Property};
use offerlab_scenario::{CallSpec, Run, Step, parse_plan};
use yew::Callback;

use crate::run::{Action, Dispatch, Mode, Notice};

/// Through the parser, so that the scenario is sure to read back. An error is a sentence or two.
pub(super) fn write(dispatch: &Dispatch, lines: &str) -> Result<(), String> {
    let desk = dispatch.desk();
    let mut run = desk.subject().clone();
    let plan = parse_plan(lines, run.cluster()).map_err(|error| error.sentences())?;
    let mistakes_before = mistakes(&run).len();
    run.edit().set_plan(plan);
    // One that the text already had must not stand in the way of other changes.
    if let Some(mistake) = mistakes(&run).into_iter().nth(mistakes_before) {
        return Err(mistake);
    }
    if desk.found.is_some() {
        dispatch.checkpoint();
    }
    dispatch.send(Action::Revise(run));
    Ok(())
}

/// What the text shows to be wrong with the user's own conditions, in sentences.
fn mistakes(run: &Run) -> Vec<String> {
    let mut start = run.clone();
    start.go_to_search_start();
    let errors = start.condition_errors();
    errors.iter().map(|error| error.sentences()).collect()
}

fn change(dispatch: &Dispatch, how: impl FnOnce(&mut Plan)) {
    let mut plan = dispatch.desk().subject().plan().clone();
    how(&mut plan);
    if let Err(why) = write(dispatch, &plan.to_string()) {
        dispatch
            .send(Action::Notify(Some(Notice::error(format!("That cannot be checked: {why}")))));
    }
}

/// A callback that makes this change.
pub(super) fn changing<E: 'static>(
    dispatch: &Dispatch,
    how: impl Fn(&mut Plan, E) + 'static,
) -> Callback<E> {
    dispatch.calling(move |dispatch, event| change(dispatch, |plan| how(plan, event)))
}

/// Goes to Check, to ask how the latest ACCEPT can end.
pub(crate) fn list_endings(dispatch: &Dispatch) {
    let run = dispatch.desk().run.clone();
    let is_accept = |step: &Option<Step>| {
        matches!(step, Some(Step::Call { call: CallSpec::Accept { .. }, .. }))
    };
    let sent = run.history().iter().rposition(|moment| is_accept(&moment.step));
    dispatch.checkpoint();
    dispatch.send(Action::StartSearchAt(sent.unwrap_or(0)));
    dispatch.send(Action::Enter(Mode::Check));
    change(dispatch, |plan| plan.endings = true);
}

/// Those that count, whether or not the plan names them.
pub(super) fn chosen_properties(plan: &Plan) -> &[Property] {
    if plan.properties.is_empty() { Property::OF_SCHEDULER } else { &plan.properties }
}

pub(super) fn toggle(plan: &mut Plan, property: Property) {
    let old = chosen_properties(plan);
    let is_chosen = |one: &Property| old.contains(one) != (*one == property);
    plan.properties = Property::ALL.iter().copied().filter(is_chosen).collect();
    if plan.properties == Property::OF_SCHEDULER {
        plan.properties.clear();
    }
}

pub(super) fn allow(plan: &mut Plan, kinds: &[FaultKind], count: u8) {
    plan.faults = plan.allowances();
    // Naming a kind narrows the default. A second fault would make the search far longer.
    if count > 0 && plan.faults == Plan::default().allowances() {
        plan.faults.clear();
    }
    match plan.faults.iter_mut().find(|one| one.kinds == kinds) {
        Some(allowance) => allowance.count = count,
        None => plan.faults.push(Allowance { count, kinds: kinds.to_vec() }),
    }
    plan.faults.retain(|one| one.count > 0);
    if plan.faults.is_empty() {
        plan.faults.push(Allowance { count: 0, kinds: Vec::new() });
    }
}
