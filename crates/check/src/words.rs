//! Properties, verdicts and bounds in plain words.

use offerlab_model::World;
use offerlab_model::rules::{Act, Program, Rule, State, Uninstall};
use offerlab_resources::Name;
use offerlab_scenario::Run;
use offerlab_scenario::plan::{Allowance, Claim, FaultKind, Mode, Plan, Property};

use crate::moves::PATIENCE;
use crate::progress::Progress;
use crate::search::{Cut, Halt};
use crate::{Problem, Question, Verdict, Witness};

/// What has happened when it does not hold.
#[rustfmt::skip]
fn violation(property: Property) -> &'static str {
    use Property::*;
    match property {
        NotStuck =>
            "the goal is out of reach, even if nothing else goes wrong",
        NoLeak =>
            "a volume or an amount of reserved resources that no task uses can no longer be released",
        NoDoubleReservation =>
            "the scheduler has reserved twice for one instance: the two reservations have merged, or the extra one can no longer be released",
        NoVolumeLost =>
            "a volume is destroyed while its framework still needs the data that a task wrote to it",
        NotStarved =>
            "the scheduler waits for an offer that it has told the master not to make. A REVIVE would save it",
        OneTaskPerVolume =>
            "two tasks run on one volume that is not shared",
        NoExtraTask =>
            "more tasks run than the scheduler has instances",
        SameVolume =>
            "a task starts without the volume that holds the data of its instance, or on the volume of another instance",
        TasksUseStoredResources =>
            "a task starts on a reservation or volume that its owner did not have when it checked",
        LaunchFollowsOperations =>
            "a task starts although an earlier operation of its ACCEPT, whose result it uses, never took effect",
        TasksFitReservations =>
            "running tasks use more of a reservation or volume than its owner holds",
        FinishedMeansStored =>
            "the master hears OPERATION_FINISHED for a result that the owner does not have",
        AppliedOnce =>
            "one component converts resources a second time for the same operation",
        FailedStaysFailed =>
            "an operation has both taken effect and been reported dropped or failed",
        NoStaleOperation =>
            "a provider carries out an operation that was stamped with another version than its own",
        NoAgentAbort =>
            "the agent aborts although its disk is sound",
        ProviderTotalsAgree =>
            "everything is at rest, yet the master's or the agent's copy differs from what the provider has",
        AgentTotalsAgree =>
            "everything is at rest, yet the master's books differ from what the agent has stored",
        LaunchesKeepOrder =>
            "a launch overtakes another for the same executor, splits its group, or outlives its KILL",
        OffersAreReal =>
            "the master offers something that its owner does not have. That is what speculation means",
        SuppressionSurvives =>
            "the V0 driver re-registers with other suppressed roles than its scheduler asked for",
        NoNeedlessDrop =>
            "the agent drops a task for its version, although all that it uses exists",
        OperationsAnswered =>
            "an operation with an id can no longer get a terminal status to its scheduler",
        StatusesAcknowledged =>
            "a status can no longer be acknowledged, so its sender keeps it for ever",
        TasksAnswered =>
            "a task can no longer start, and its scheduler will not be told",
    }
}

/// The name that follows `check`, and the title.
pub(crate) fn heading(problem: &Problem, question: Question) -> (String, String) {
    match question {
        Question::Property(one) => (one.as_str().to_owned(), one.title().to_owned()),
        Question::Endings => {
            ("endings".to_owned(), "The ways in which the ACCEPT can end".to_owned())
        }
        Question::Claim(index) => {
            let Claim { mode, text, .. } = &problem.claims[index];
            (format!("{} {text}", mode.as_str()), format!("{}: {text}", mode.title()))
        }
    }
}

/// What is so once the question is answered, as a clause.
pub(crate) fn what(problem: &Problem, question: Question) -> String {
    match question {
        Question::Endings => "nothing more will change what the scheduler has seen".to_owned(),
        Question::Property(one) => violation(one).to_owned(),
        Question::Claim(index) => match &problem.claims[index] {
            Claim { mode: Mode::Always, text, .. } => format!("the condition `{text}` is false"),
            Claim { mode: Mode::Eventually, text, .. } => {
                format!("`{text}` can no longer come true")
            }
            Claim { text, .. } => format!("the condition `{text}` is true"),
        },
    }
}

/// `end` is the world at the end of the run, and `step` the one at which it first is so.
pub(crate) fn why(problem: &Problem, question: Question, end: &World, step: usize) -> String {
    let what = what(problem, question);
    let when = if step == 0 { "From the start".to_owned() } else { format!("With step {step}") };
    let mut why = format!("{when}, {what}.");
    if question == Question::Property(Property::NotStuck) {
        for scheduler in end.schedulers() {
            let Some(memory) = &scheduler.rules else { continue };
            if memory.uninstall != Uninstall::NotAsked {
                why += &format!(
                    " An uninstall of {} must end with TEARDOWN, no task and nothing reserved.",
                    scheduler.info.name
                );
            }
            let mut states: Vec<_> = memory.instances.iter().map(|one| one.state).collect();
            states.dedup();
            why.extend(
                states.into_iter().map(|state| ends_in(scheduler.info.name, &memory.rules, state)),
            );
        }
        if !end.busy_links().is_empty() {
            why += " Messages never stop, so nothing comes to rest and no timer fires.";
        }
    }
    why
}

pub(crate) fn repeats(first: usize, last: usize) -> String {
    match first == last {
        true => format!(" Step {last} then repeats."),
        false => format!(" Steps {first} to {last} then repeat."),
    }
}

/// Where a hang leaves one instance, and which events would have moved it on.
fn ends_in(framework: Name, rules: &Program, state: usize) -> String {
    const MOST_SHOWN: usize = 2;
    let leaves = |rule: &&Rule| {
        rule.applies_in(state)
            && rule.actions.iter().any(|act| matches!(act, Act::Goto(to) if *to != state))
    };
    let trigger = |rule: &Rule| {
        let words = rule.heading.split_whitespace().skip_while(|word| *word != "on");
        format!("`{}`", words.collect::<Vec<_>>().join(" "))
    };
    let exits: Vec<_> = rules.rules.iter().filter(leaves).map(trigger).collect();
    let State { name, deadline } = rules.states[state];
    let lead = format!(" The run ends with {framework} in {name}");
    match exits.len() {
        _ if deadline.is_some_and(|time| time >= PATIENCE) => {
            format!("{lead}. A search never fires a deadline of an hour or more, as this one is.")
        }
        0 => format!("{lead}, which no rule leaves."),
        1..=MOST_SHOWN => format!("{lead}, which it leaves only {}.", exits.join(" or ")),
        all => format!("{lead}, waiting on the {all} rules that leave it."),
    }
}

pub(crate) fn summary(
    verdict: Verdict,
    is_wanted: bool,
    witness: Option<&Witness>,
    progress: &Progress,
) -> String {
    let within = match witness.map(|witness| witness.steps) {
        Some(0) => " from the start".to_owned(),
        Some(steps) => format!(" in {}", count(steps as u64, "step", "steps")),
        None => String::new(),
    };
    let sought = if is_wanted { "example" } else { "violation" };
    match (verdict, is_wanted, progress.random_runs) {
        (Verdict::Holds, true, _) => format!("Yes{within}"),
        (Verdict::Holds, ..) if progress.cut != Cut::None => {
            "Holds: searched to the bounds, which cut some retries short".to_owned()
        }
        (Verdict::Holds, ..) => "Holds: searched to the bounds".to_owned(),
        (Verdict::Violated, true, _) => "No: searched to the bounds".to_owned(),
        (Verdict::Violated, ..) => format!("Violated{within}"),
        _ if progress.states == 0 => "Not started".to_owned(),
        _ if progress.is_exhausted() => format!(
            "Not finished: no {sought} within the bound on retries. Raise it with `check retries`"
        ),
        (.., Some(runs)) => {
            format!("Not finished: no {sought} in {}", count(runs, "random run", "random runs"))
        }
        _ => {
            let cause = match progress.halt {
                Some(Halt::Overgrown) => " (filters or messages pile up without end)",
                Some(Halt::OutOfMemory) => " (out of memory)",
                _ => "",
            };
            let reach = progress.covered().map_or("so far".to_owned(), |it| format!("with {it}"));
            format!("Not finished{cause}: no {sought} {reach}")
        }
    }
}

pub(crate) fn count(number: u64, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

fn kind(kind: FaultKind) -> &'static str {
    match kind {
        FaultKind::Lost => "a lost message",
        FaultKind::Late => "a late message",
        FaultKind::Link => "a broken connection",
        FaultKind::Restart => "a restart",
        FaultKind::Provider => "a failed provider operation",
        FaultKind::Capacity => "a provider's update",
        FaultKind::Disk => "a disk fault",
        FaultKind::Task => "a task ending",
        FaultKind::Timer => "an early timer",
        FaultKind::Operator => "a deliberate removal",
        FaultKind::Quirk => "a provider's quirk",
    }
}

pub(crate) fn bounds(run: &Run) -> String {
    let (cluster, plan) = (run.cluster(), run.plan());
    let allowance = |Allowance { count: most, kinds }: &Allowance| {
        let kinds: Vec<_> = kinds.iter().map(|&one| kind(one)).collect();
        let which = if kinds.is_empty() {
            "of any kind but a deliberate removal".to_owned()
        } else {
            format!("({})", kinds.join(", or "))
        };
        format!("{} {which}", count(u64::from(*most), "fault", "faults"))
    };
    let faults: Vec<_> =
        plan.allowances().iter().filter(|one| one.count > 0).map(allowance).collect();
    let mut bounds = format!(
        "{}, {}, {}; {}",
        count(cluster.frameworks.len() as u64, "framework", "frameworks"),
        count(cluster.agents.len() as u64, "agent", "agents"),
        count(cluster.providers.len() as u64, "provider", "providers"),
        if faults.is_empty() {
            "no fault".to_owned()
        } else {
            format!("at most {}", faults.join(" and "))
        },
    );
    if cluster.frameworks.iter().flat_map(|f| &f.rules).any(|rules| !rules.variables.is_empty()) {
        let retries = count(plan.retries().into(), "retry", "retries");
        bounds +=
            &format!("; {retries} with a new id, and {} more to recover", Plan::SPARE_RETRIES);
    }
    bounds + ". Nothing beyond these is checked."
}
