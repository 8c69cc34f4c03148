//! In `tests/rules/refusals`, what is to be refused is named after the rule that it breaks.

use std::collections::BTreeSet;

use offerlab_model::{Fact, Refusal};
use offerlab_resources::Name;
use offerlab_scenario::Run;

use crate::scenarios::files_under;

/// `WrongRole { .. }` gives `wrong-role`.
fn rule(refusal: &Refusal) -> String {
    let variant = format!("{refusal:?}");
    let letters = variant.chars().take_while(char::is_ascii_alphabetic);
    let spelled = |c: char| if c.is_uppercase() { format!("-{c}") } else { c.to_string() };
    letters.map(spelled).collect::<String>()[1..].to_lowercase()
}

fn refused(run: &Run) -> Vec<(Name, String)> {
    let moments = run.branches().iter().flat_map(|branch| branch.moments());
    let facts = moments.flat_map(|moment| moment.events()).map(|(event, _)| &event.fact);
    let named = facts.filter_map(|fact| match fact {
        Fact::Refused { operation, refusal, .. } => Some((operation.name, rule(refusal))),
        Fact::TaskRefused { update, refusal, .. } => Some((update.task.id, rule(refusal))),
        _ => None,
    });
    named.collect()
}

#[test]
fn each_is_refused_by_the_rule_that_it_is_named_after() {
    let mut rules = BTreeSet::new();
    for (path, text) in files_under("tests/rules/refusals") {
        for (name, rule) in refused(&Run::open(&text).unwrap()) {
            assert_eq!(name.split('.').next(), Some(&*rule), "{}", path.display());
            rules.insert(rule);
        }
    }
    // All but three: no text can omit the offers or make an operator launch, and an unknown agent
    // is in `tests/rules/operator`.
    assert_eq!(rules.len(), 46, "{rules:?}");
}
