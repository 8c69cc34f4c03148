//! Whether what is about to be written into a scenario can be read again.

use offerlab_model::Cluster;
use offerlab_resources::Name;
use offerlab_resources::notation::Escaped;

use super::words::{Parsed, Words};
use crate::script::Statement;
use crate::{Obstacle, Step};

/// For a task, operation, volume, executor, principal or profile.
///
/// Any character will do, since the text escapes them. Mesos may still refuse the name.
pub fn check_name(text: &str) -> Result<(), String> {
    reads(&escaped_name(text)?, &Cluster::default(), |words| words.name("a name"))
}

/// As [`check_name`]: whether the role is valid is for Mesos to say.
pub fn check_role(text: &str) -> Result<(), String> {
    reads(&escaped_name(text)?, &Cluster::default(), |words| words.roles())
}

/// The keys and values on one reservation. Either may be empty.
pub fn check_labels(labels: &[(&str, &str)]) -> Result<(), String> {
    if labels.is_empty() {
        return Ok(());
    }
    let label =
        |&(key, value): &(&str, &str)| format!("{}={}", Escaped(key.into()), Escaped(value.into()));
    let written: Vec<_> = labels.iter().map(label).collect();
    reads(&written.join(","), &Cluster::default(), |words| words.labels())
}

/// For a framework, agent or provider that is to join `cluster`. Such a name is never escaped.
pub fn check_actor_name(text: &str, cluster: &Cluster) -> Result<(), String> {
    if text.is_empty() || text.starts_with('#') || text.contains(char::is_whitespace) {
        return Err("a name is one word, such as a1".to_owned());
    }
    reads(text, cluster, |words| words.new_actor())
}

fn escaped_name(text: &str) -> Result<String, String> {
    match text {
        "" => Err("a name cannot be empty".to_owned()),
        _ => Ok(Escaped(Name::new(text)).to_string()),
    }
}

fn reads<T>(
    written: &str,
    cluster: &Cluster,
    read: impl FnOnce(&mut Words) -> Parsed<T>,
) -> Result<(), String> {
    let mut words = Words::new(1, written, cluster);
    read(&mut words).and_then(|_| words.end()).map_err(|error| error.message)
}

/// The step that the text of this one stands for. It differs only in what the text leaves out,
/// such as the name of a launch that has no id.
pub(crate) fn read_back(step: &Step, cluster: &Cluster) -> Result<Step, Obstacle> {
    // These hold no word of their author's that an earlier step has not held.
    if let Step::Message { .. } | Step::Allocate | Step::Hold(_) | Step::Release(_) = step {
        return Ok(step.clone());
    }
    let refusal = |why: &str| {
        let help = "Change it, or the run could not be saved or shared.";
        Obstacle::new(format!("this cannot be written in a scenario: {why}"), help)
    };
    let written = step.to_string();
    let (entries, _) = super::sequel(&written, cluster).map_err(|error| refusal(&error.message))?;
    match entries.into_iter().next().map(|entry| entry.statement) {
        Some(Statement::Step(read)) if read.to_string() == written => Ok(read),
        _ => Err(refusal("a name or a list in it is empty, or its text would mean something else")),
    }
}
