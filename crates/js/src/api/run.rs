//! A run that JavaScript drives, and the events that it has yet to take.

use offerlab_explain::story;
use offerlab_interop::export::{self, Format};
use offerlab_interop::v1::{call, events::Transcriber};
use offerlab_model::Action;
use offerlab_resources::Name;
use offerlab_scenario::link::{self, Recognised};
use offerlab_scenario::{Diagnostic, Run, Step, parse_condition};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::*;

use super::{ApiSearch, JsResult, plain, read_options, release, state};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LoadOptions {
    mesos: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExportOptions {
    framework: Option<String>,
    accept: Option<usize>,
    master: Option<String>,
}

#[wasm_bindgen]
pub struct ApiRun {
    run: Run,
    transcriber: Transcriber,
    /// How many moments the transcriber has read. The cursor only ever moves forward.
    transcribed: usize,
    untaken: Vec<(Name, Json)>,
}

#[wasm_bindgen]
impl ApiRun {
    /// From a scenario's text, or a link to one.
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str, options: &str) -> JsResult<Self> {
        crate::explain_panics();
        let LoadOptions { mesos } = read_options(options)?;
        let text = match link::recognise(source) {
            Recognised::Link(decoded) => decoded?,
            // The reader says what is wrong with any other text.
            Recognised::Scenario | Recognised::Other => source.to_owned(),
        };
        let run = Run::open_on(&text, release(mesos)?).map_err(|all| listed(all.iter()))?;
        if run.problems().next().is_some() {
            return Err(listed(run.problems()));
        }
        Ok(Self { run, transcriber: Transcriber::default(), transcribed: 0, untaken: Vec::new() })
    }

    pub fn actions(&self) -> Vec<String> {
        let now = self.run.now();
        let resizes = self.run.cluster().actors().into_iter().flat_map(|a| now.world.resizes(a));
        let mut lines = Vec::new();
        for action in now.world.actions().into_iter().chain(resizes) {
            let step = match action {
                Action::Fire { actor, timer } => Some(now.fire(actor, timer)),
                _ => now.describe(&action),
            };
            lines.extend(step.map(|step| step.to_string()).filter(|line| !lines.contains(line)));
        }
        lines
    }

    pub fn apply(&mut self, steps: &str) -> JsResult<()> {
        self.run.play(steps).map_err(|problem| match steps.trim().contains('\n') {
            true => JsError::new(&problem.to_string()),
            false => placeless(&problem),
        })
    }

    /// By way of the steps' text, so that the run is sure to replay from its own.
    pub fn send(&mut self, call: &str) -> JsResult<()> {
        self.transcribe();
        let steps = call::steps(serde_json::from_str(call)?, &self.run, &self.transcriber)?;
        let lines: Vec<_> = steps.iter().map(Step::to_string).collect();
        self.run.play(&lines.join("\n")).map_err(|problem| placeless(&problem))
    }

    #[wasm_bindgen(js_name = takeEvents)]
    pub fn take_events(&mut self, framework: Option<String>) -> JsResult<JsValue> {
        let framework = export::framework(&self.run, framework.as_deref())?;
        self.transcribe();
        let own = self.untaken.extract_if(.., |(to, _)| *to == framework);
        plain(own.map(|(_, event)| event).collect())
    }

    pub fn state(&self) -> JsResult<JsValue> {
        plain(state::of(&self.run))
    }

    pub fn holds(&self, condition: &str) -> JsResult<bool> {
        let condition = parse_condition(condition, self.run.cluster());
        Ok(condition.map_err(|problem| placeless(&problem))?.holds(self.run.history()))
    }

    pub fn expectations(&self) -> JsResult<JsValue> {
        let checks = self.run.branches().iter().flat_map(|branch| &branch.checks).map(|check| {
            json!({
                "line": check.opened_line,
                "text": check.text,
                "holds": check.failure.is_none(),
                "found": check.failure,
            })
        });
        plain(checks.collect())
    }

    pub fn story(&self) -> JsResult<JsValue> {
        let history = self.run.history();
        let steps = (1..history.len()).map(|at| {
            let action = history[at].step.as_ref().map(Step::to_string);
            json!({ "step": at, "action": action, "why": story::why(&history[..=at]).text })
        });
        plain(steps.collect())
    }

    pub fn search(&self, options: &str) -> JsResult<ApiSearch> {
        ApiSearch::new(self.run.clone(), options)
    }

    pub fn link(&self) -> String {
        link::encode(&self.run.text())
    }

    pub fn export(&self, format: &str, options: &str) -> JsResult<String> {
        let format = Format::from_name(format).ok_or_else(|| {
            let known: Vec<_> = Format::ALL.iter().map(|format| format.as_str()).collect();
            JsError::new(&format!(
                "there is no format `{format}`. Use one of: {}.",
                known.join(", ")
            ))
        })?;
        let ExportOptions { framework, accept, master } = read_options(options)?;
        Ok(export::export(&self.run, format, &export::Options { framework, accept, master })?)
    }

    fn transcribe(&mut self) {
        for moment in self.run.history().iter().skip(self.transcribed) {
            self.untaken.extend(self.transcriber.read(moment));
            self.transcribed += 1;
        }
    }
}

fn listed<'a>(problems: impl Iterator<Item = &'a Diagnostic>) -> JsError {
    JsError::new(&problems.map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
}

pub(super) fn placeless(problem: &Diagnostic) -> JsError {
    JsError::new(&problem.sentences())
}
