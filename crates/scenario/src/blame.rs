//! Finds the earlier word that is the likely cause of a step that is not possible.
//!
//! `launch web cpu:4` is a valid line, and a scenario may send it to show Mesos's refusal. If it is
//! a typo, nothing fails until a later line waits for the launch. Only then is the word blamed.

mod mentions;
mod vocabulary;

use offerlab_model::Cluster;
use offerlab_resources::Name;

use crate::script::{Entry, Statement};
use crate::{CallSpec, Diagnostic, OperationSpec, Step};
use mentions::{Kind, Mention, mentions};
use vocabulary::{Doubt, Vocabulary};

/// `entries` lead up to the one that failed, which is the last.
pub(crate) fn blame(
    cluster: &Cluster,
    entries: &[&Entry],
    failure: &Diagnostic,
) -> Option<Diagnostic> {
    let (failed, earlier) = entries.split_last()?;
    let Statement::Step(step) = &failed.statement else { return None };
    if let Some(word) = unknown_product(failed, failure) {
        return Some(Diagnostic {
            message: failure.message.clone(),
            help: failure.help.clone(),
            ..word
        });
    }
    let calls = causes(awaited(step)?, earlier);
    let vocabulary = Vocabulary::of(cluster, entries);
    let declared = earlier.iter().copied().filter(|entry| is_declaration(entry));
    let (mention, Doubt { message, help }) = declared
        .chain(calls)
        .flat_map(mentions)
        .find_map(|mention| Some((mention, vocabulary.doubt(&mention)?)))?;
    // It has no line number, since lines move.
    let help = format!("{help} A later step fails, perhaps for this reason: {}.", failure.message);
    Some(Diagnostic { message, help, ..mention.place() })
}

/// An ACCEPT fails as a whole, but a `from` that names nothing has a line of its own.
fn unknown_product(failed: &Entry, failure: &Diagnostic) -> Option<Diagnostic> {
    let is_meant = |it: &Mention| {
        it.kind == Kind::Product && failure.message.starts_with(&format!("`from {}`", it.name))
    };
    mentions(failed).iter().find(|it| is_meant(it)).map(Mention::place)
}

/// An actor's line, or a block of rules.
fn is_declaration(entry: &Entry) -> bool {
    matches!(entry.statement, Statement::Declaration)
}

/// The words by which a step names what it waits for. `None` if no call could have made it possible.
fn awaited(step: &Step) -> Option<Vec<Name>> {
    Some(match step {
        Step::Message { message, .. } => message.words.clone(),
        Step::Task { task: subject, .. } | Step::Resume { operation: subject, .. } => {
            vec![subject.name]
        }
        Step::Fault { operation: Some(name), .. }
        | Step::Call { call: CallSpec::Acknowledge { subject: name, .. }, .. } => vec![*name],
        Step::Call { .. } | Step::Fire { .. } => Vec::new(),
        _ => return None,
    })
}

/// The call that sent one of `named`, with those that made its inputs. Failing that, the calls since
/// the latest that sent any operation: an earlier one may have been wrong on purpose.
fn causes<'a>(named: Vec<Name>, earlier: &[&'a Entry]) -> Vec<&'a Entry> {
    let sends = |entry: &Entry, name: Name| {
        let has_name = |it: &OperationSpec| it.tasks().iter().any(|task| task.id == name);
        operations(entry).iter().any(|it| it.name == name || has_name(it))
    };
    let sender = |name| earlier.iter().copied().rfind(|entry| sends(entry, name));
    if let Some(call) = named.into_iter().find_map(sender) {
        let inputs = mentions(call).into_iter().filter(|it| it.kind == Kind::Product);
        let mut calls: Vec<_> = inputs.filter_map(|it| sender(it.name)).chain([call]).collect();
        calls.sort_by_key(|entry| entry.line);
        calls.dedup_by_key(|entry| entry.line);
        return calls;
    }
    let latest = earlier.iter().rposition(|entry| !operations(entry).is_empty());
    let is_call = |entry: &&Entry| {
        matches!(entry.statement, Statement::Step(Step::Call { .. } | Step::Operator { .. }))
    };
    earlier[latest.unwrap_or(0)..].iter().copied().filter(is_call).collect()
}

fn operations(entry: &Entry) -> &[OperationSpec] {
    match &entry.statement {
        Statement::Step(Step::Call { call: CallSpec::Accept { operations, .. }, .. }) => operations,
        Statement::Step(Step::Operator { operation, .. }) => std::slice::from_ref(operation),
        _ => &[],
    }
}
