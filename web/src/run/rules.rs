//! Putting a scheduler's rules on a cluster.

use offerlab_model::Cluster;
use offerlab_model::rules::Rules;
use offerlab_resources::Name;
use offerlab_scenario::plan::Plan;
use offerlab_scenario::{Diagnostic, Run, new_scenario};

use super::UNTITLED;

/// For a scenario whose shipped title no longer describes its rules.
pub(crate) const STOCK_TITLE: &str = "My scheduler";

/// Why rules cannot be put in force.
#[derive(Debug)]
pub(crate) enum Misfit {
    /// Lines count from the first of the rules.
    Rules(Vec<Diagnostic>),
    /// The rules can be read, but a `check` line names something that they lack.
    Property { line: String, why: String },
}

/// The key of the draft in which a framework's rules are typed.
pub(crate) fn draft_key(framework: Name) -> String {
    format!("typed/rules/{framework}")
}

/// The lines between `rules` and `end`.
pub(crate) fn source(scenario: &str) -> &str {
    let block = scenario.split_once("\nrules ").and_then(|(_, rest)| rest.split_once('\n'));
    block.and_then(|(_, rest)| rest.get(..=rest.find("\nend\n")?)).unwrap_or_default()
}

pub(crate) fn of(run: &Run, framework: Name) -> Option<&Rules> {
    run.cluster().frameworks.iter().find(|one| one.info.name == framework)?.rules.as_ref()
}

/// What to say if other rules cost this run more than the offer that every run starts with.
pub(crate) fn loss_of_steps(run: &Run) -> Option<&'static str> {
    let has_steps = run.branches().len() > 1 || run.branch().len() > 1;
    has_steps.then_some("With other rules, the run starts again from step 0.")
}

/// The run's title and cluster with other rules, before any step.
pub(crate) fn replace(
    run: &Run,
    framework: Name,
    source: Option<&str>,
    plan: &Plan,
) -> Result<Run, Misfit> {
    let mut cluster = Cluster::clone(run.cluster());
    for one in cluster.frameworks.iter_mut().filter(|one| one.info.name == framework) {
        (one.rules, one.idle) = (None, one.idle.filter(|_| source.is_none()));
    }
    let mut text = new_scenario(run.title().unwrap_or(UNTITLED), &cluster);
    let (above, own) = (text.lines().count() + 1, source.unwrap_or_default());
    if let Some(at) = own.lines().position(|line| line.split_whitespace().next() == Some("end")) {
        let (message, help) = ("`end` is added for you".into(), "Remove this line.".into());
        let error = Diagnostic { line: at + 1, column: 1, length: 3, message, help };
        return Err(Misfit::Rules(vec![error]));
    }
    if source.is_some() {
        let line_end = if own.ends_with('\n') { "" } else { "\n" };
        text += &format!("rules {framework}\n{own}{line_end}end\n\n");
    }
    let within_rules = |error: Diagnostic| match error.line.saturating_sub(above) {
        line if (1..=own.lines().count()).contains(&line) => Diagnostic { line, ..error },
        line => {
            Diagnostic { line: line.min(own.lines().count()).max(1), column: 1, length: 0, ..error }
        }
    };
    let whole = format!("{text}{plan}");
    Run::open(&whole).map_err(|errors| match (Run::open(&text), errors.first()) {
        (Ok(_), Some(error)) => Misfit::Property {
            line: whole.lines().nth(error.line.saturating_sub(1)).unwrap_or_default().to_owned(),
            why: error.sentences(),
        },
        (bare, _) => Misfit::Rules(bare.err().into_iter().flatten().map(within_rules).collect()),
    })
}
