//! The answer about logs, with what the reader of pastes can add to it.

use offerlab_interop::import::{self, Import, Options};
use offerlab_model::{Release, TaskState};
use offerlab_wire::{Diagnosis, Narrowing, OperationOutcome, OperationVerdict, Record};
use serde_json::Value as Json;

use crate::said::Said;
use crate::survey::{Excerpt, Kept, Survey};
use crate::{Input, Reader, report};

/// Logs that have been read to their end.
pub struct Logs {
    pub(crate) survey: Survey,
    /// All of them, unless they are too long for a paste.
    pub(crate) text: Option<String>,
    /// Whether they hold other messages too, such as a call in JSON.
    pub(crate) is_mixed: bool,
    pub(crate) damage: Vec<String>,
}

/// Beyond this, the logs are not read again as a paste.
const BYTES_OF_PASTE: usize = 200_000;

impl Logs {
    /// The diagnosis, and what the reader of pastes makes of the messages among the lines.
    ///
    /// `options.release` overrides the log's own, and `fallback` stands in if it shows none. The
    /// error is a sentence.
    pub fn diagnose(
        &self,
        options: &Options,
        fallback: Release,
    ) -> Result<(Diagnosis, Option<Import>), String> {
        let unknown = || {
            (
                fallback,
                format!("The lines do not point to one release, so Mesos {fallback} is assumed."),
            )
        };
        let given = options.release.map(|it| (it, format!("Mesos {it} was asked for.")));
        let (release, why) = given.or_else(|| self.survey.signs.release()).unwrap_or_else(unknown);
        let excerpt = self.survey.excerpt();
        if excerpt.is_none() && self.survey.tally.0.is_empty() && self.survey.filter.is_set() {
            return Err(
                "No line about an agent or its work is left once the logs are narrowed so."
                    .to_owned(),
            );
        }
        let mut diagnosis = report::diagnosis(&self.survey, excerpt.as_ref(), release);
        diagnosis.read.push(why);
        diagnosis.omissions.splice(..0, self.damage.iter().cloned());
        let options = Options { release: Some(release), ..options.clone() };
        if let Some(excerpt) = &excerpt {
            explain_refusal(excerpt, &options, &self.survey.filter.asked, &mut diagnosis);
        }
        // With no work and no fault to look into, the question is why no offer was of use.
        let Diagnosis { records, runs, .. } = &diagnosis;
        let is_idle = records.is_empty()
            && runs.shared.is_empty()
            && runs.alternatives.is_empty()
            && !self.survey.filter.is_set()
            && self.survey.files.iter().all(|it| !it.has_agent && it.repeated_lines == 0);
        let beside = (self.is_mixed || is_idle).then(|| self.as_paste(&options)).flatten();
        let beside = beside.filter(|it| self.is_mixed || !it.answers.is_empty());
        if excerpt.is_none() && beside.is_none() {
            diagnosis
                .omissions
                .push("No line is about an agent, so there is no scenario.".to_owned());
        }
        if self.is_mixed && beside.is_none() {
            diagnosis.omissions.push(
                "Lines that neither a master nor an agent wrote were passed over.".to_owned(),
            );
        }
        Ok((diagnosis, beside))
    }

    fn as_paste(&self, options: &Options) -> Option<Import> {
        import::import(self.text.as_ref().filter(|it| it.len() <= BYTES_OF_PASTE)?, options).ok()
    }

    /// All the fields that the import of a paste has, and `diagnosis`.
    pub fn json(&self, options: &Options) -> Result<Json, String> {
        let (diagnosis, beside) = self.diagnose(options, Release::LATEST)?;
        let mut json = match beside {
            Some(import) => serde_json::to_value(import),
            None => {
                let (understood, repairs) = self
                    .as_paste(options)
                    .map(|it| (it.understood, it.repairs))
                    .unwrap_or_default();
                let forms = [
                    ("master log", self.survey.files.iter().any(|it| it.has_master)),
                    ("agent log", self.survey.files.iter().any(|it| it.has_agent)),
                ];
                let forms: Vec<_> = forms.iter().filter(|it| it.1).map(|it| it.0).collect();
                Ok(serde_json::json!({
                    "forms": forms,
                    "understood": understood,
                    "repairs": repairs,
                    "skips": [],
                    "objections": [],
                    "assumptions": diagnosis.assumptions,
                    "verdicts": diagnosis.records.iter().map(verdict).collect::<Vec<_>>(),
                    "scenario": diagnosis.scenario,
                }))
            }
        }
        .map_err(|error| error.to_string())?;
        json["diagnosis"] = serde_json::to_value(diagnosis).map_err(|error| error.to_string())?;
        Ok(json)
    }
}

fn verdict(Record { operation, outcome, claim }: &Record) -> OperationVerdict {
    OperationVerdict {
        operation: operation.clone(),
        outcome: *outcome,
        repaired: false,
        why: claim.to_string(),
        stays: String::new(),
        told: String::new(),
        recorded: Some(claim.text.clone()),
        agrees: None,
    }
}

/// The import of bytes that are all at hand, as JSON, whether they are a paste or logs.
pub fn import_text(bytes: &[u8], options: &Options) -> Result<Json, String> {
    let mut reader = Reader::new(Narrowing::default())?;
    reader.begin("The text");
    reader.feed(bytes);
    match reader.finish()? {
        Input::Logs(logs) => logs.json(options),
        Input::Paste(text) => {
            let import = import::import(&text, options).map_err(|error| error.to_string())?;
            serde_json::to_value(import).map_err(|error| error.to_string())
        }
    }
}

/// The search leaves out what the master refused. The reader of pastes can say why it did, from
/// the lines of that ACCEPT, and its scenario shows the refusal if there is no fault to show.
fn explain_refusal(
    excerpt: &Excerpt,
    options: &Options,
    asked: &Narrowing,
    diagnosis: &mut Diagnosis,
) {
    let says =
        |line: &Kept, test: &dyn Fn(Said) -> bool| line.read().is_some_and(|(said, _)| test(said));
    let is_refusal = |said: Said| match said {
        Said::Verdict { task, state, .. } => {
            state == TaskState::Error && (asked.task.is_empty() || asked.task == task)
        }
        _ => asked.task.is_empty() && matches!(said, Said::Refused { .. }),
    };
    let accepts = excerpt.master.chunk_by(|_, next| !says(next, &|said| said == Said::Accept));
    let mut accepts = accepts
        .filter_map(|lines| Some(&lines[..=lines.iter().position(|it| says(it, &is_refusal))?]));
    let Some(lines) = accepts.next() else { return };
    let text: Vec<_> = excerpt.configuration.iter().chain(lines).map(|line| &*line.text).collect();
    let Ok(import) = import::import(&text.join("\n"), options) else { return };
    let is_agreed =
        |it: &&OperationVerdict| it.outcome == OperationOutcome::Refused && it.agrees == Some(true);
    let Some(verdict) = import.verdicts.iter().rfind(is_agreed) else { return };
    let record = diagnosis.records.iter_mut().find(|it| it.outcome == OperationOutcome::Refused);
    if let Some(record) = record.filter(|it| it.operation == verdict.operation) {
        record.claim.text += &format!(" {}", verdict.why);
    }
    let Diagnosis { runs, scenario, assumptions, .. } = diagnosis;
    if runs.shared.is_empty() && runs.alternatives.is_empty() {
        *scenario = import.scenario;
        assumptions.push("The scenario plays only the first ACCEPT with a refusal.".to_owned());
        assumptions.extend(import.assumptions);
    }
}
