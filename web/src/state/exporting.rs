//! The Export dialog, and the builder's View as JSON. The worker writes the text.

use offerlab_scenario::Run;
use wasm_bindgen::JsValue;

use super::{Effect, Overlay, State};
use crate::worker::{Fields, Reply};

#[derive(Default)]
pub(crate) struct Exporting {
    pub(crate) format: Format,
    /// An `Output`, as `crates/js/worker.js` describes it.
    pub(crate) output: Option<Reply>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Accept,
    Curl,
    Events,
    Mermaid,
    Svg,
    Scenario,
    /// The page writes this one itself.
    Iframe,
}

#[derive(Clone, Copy)]
pub(crate) enum ExportMsg {
    Format(Format),
    /// Which ACCEPT, or which framework.
    Choose(usize),
    /// An export stops at the cursor, so this moves it.
    ToEnd,
}

impl Format {
    /// The worker's name for it.
    fn name(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Curl => "curl",
            Self::Events => "events",
            Self::Mermaid => "mermaid",
            Self::Svg => "svg",
            Self::Scenario | Self::Iframe => "scenario",
        }
    }

    fn is_of_an_accept(self) -> bool {
        matches!(self, Self::Accept | Self::Curl)
    }
}

impl State {
    #[inline(never)]
    pub(super) fn open_export(&mut self) -> Vec<Effect> {
        self.open_overlay(Overlay::Export, None);
        self.exporting.output = None;
        let focus = Effect::Focus(".export [aria-pressed=true]".to_owned());
        vec![self.export(&self.run.text(), self.exporting.format, None), focus]
    }

    #[inline(never)]
    pub(super) fn in_export(&mut self, message: ExportMsg) -> Vec<Effect> {
        let Exporting { format, output } = &mut self.exporting;
        let choice = match message {
            ExportMsg::ToEnd => {
                self.go_to(self.run.branch_index(), usize::MAX);
                let mut effects = self.open_export();
                effects.push(Effect::Save);
                return effects;
            }
            ExportMsg::Choose(choice) => Some(choice),
            ExportMsg::Format(new) => {
                let old = std::mem::replace(format, new);
                let shown = output.take().and_then(Result::ok);
                let keeps = old.is_of_an_accept() && new.is_of_an_accept();
                shown.filter(|_| keeps).map(|shown| shown.number("chosen"))
            }
        };
        self.copied = None;
        vec![self.export(&self.run.text(), self.exporting.format, choice)]
    }

    #[inline(never)]
    pub(super) fn open_draft_json(&mut self) -> Vec<Effect> {
        self.open_overlay(Overlay::DraftJson, None);
        self.exporting.output = None;
        match self.run_with_draft() {
            Ok(run) => vec![self.export(&run.text(), Format::Accept, None)],
            Err(why) => {
                self.exporting.output = Some(Ok(Fields::of(&[("nothing", why.into())])));
                self.is_asking = false;
                Vec::new()
            }
        }
    }

    /// A copy of the run, in which Send has been pressed.
    fn run_with_draft(&self) -> Result<Run, String> {
        let mut run = self.run.clone();
        for step in self.steps_to_send()? {
            run.act(&step).map_err(|why| format!("This cannot be sent now: {}.", why.message))?;
        }
        Ok(run)
    }

    fn export(&mut self, text: &str, format: Format, choice: Option<usize>) -> Effect {
        let choice = choice.map_or(JsValue::UNDEFINED, |choice| (choice as u32).into());
        let details = [("text", text.into()), ("format", format.name().into()), ("choice", choice)];
        self.ask("export", &details)
    }
}
