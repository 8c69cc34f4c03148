//! What a check must know of a run's text before it searches, by line.

use offerlab_resources::{Name, notation};

use super::Run;
use crate::Diagnostic;
use crate::condition::{Mistake, Setting};
use crate::plan::Claim;

impl Run {
    /// The `check` conditions that the text shows to be wrong, for a search from the cursor.
    /// Their lines are those of [`Run::text`].
    pub fn condition_errors(&self) -> Vec<Diagnostic> {
        if self.plan.claims.is_empty() {
            return Vec::new();
        }
        let (setting, text) = (Setting::new(&self.cluster, self.history()), self.text());
        let mut lines = text.lines().zip(1..);
        let mut errors = Vec::new();
        for claim in &self.plan.claims {
            let (line, number) = lines.find(|(line, _)| states(line, claim)).unwrap_or(("", 1));
            let mistake = setting.first_mistake(&claim.condition);
            errors.extend(mistake.map(|mistake| place(mistake, claim, line, number)));
        }
        errors
    }

    /// The line of [`Run::text`] on which each rule of a framework starts.
    pub fn rule_lines(&self, framework: Name) -> Vec<usize> {
        let opens = |line: &str| {
            let mut words = line.split_whitespace();
            words.next() == Some("rules") && words.next().map(notation::unescape) == Some(framework)
        };
        let text = self.text();
        let block = text.lines().zip(1..).skip_while(|(line, _)| !opens(line));
        let starts = block.map(|(line, number)| (line.split_whitespace().next(), number));
        let rules = starts.take_while(|(word, _)| *word != Some("end"));
        rules.filter(|(word, _)| matches!(word, Some("in" | "on"))).map(|(_, line)| line).collect()
    }
}

fn states(line: &str, claim: &Claim) -> bool {
    line.split_whitespace().take(2).eq(["check", claim.mode.as_str()]) && line.contains(&claim.text)
}

/// Points at the mistake's word, or failing that at the whole condition.
fn place(mistake: Mistake, claim: &Claim, line: &str, number: usize) -> Diagnostic {
    let Mistake { word, message, help } = mistake;
    let stands_alone = |&(at, _): &(usize, &str)| {
        !claim.text[..at].ends_with(char::is_alphanumeric)
            && !claim.text[at + word.len()..].starts_with(char::is_alphanumeric)
    };
    let (at, marked) =
        claim.text.match_indices(&word).find(stands_alone).unwrap_or((0, &claim.text));
    let before = line.find(&claim.text).map_or("", |start| &line[..start + at]);
    let (column, length) = (before.chars().count() + 1, marked.chars().count());
    Diagnostic { line: number, column, length, message, help }
}
