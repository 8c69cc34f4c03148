//! Replacing the run: from a link, the gallery, the cluster form or the editor.

use offerlab_scenario::Run;

use super::{
    Attempt, Banner, CheckMsg, CompareMsg, Effect, Framing, ImportMsg, LessonMsg, Msg, Panel,
    PlanEdit, State, Typed, Words,
};
use crate::calls_form::CallsForm;
use crate::draft::Draft;
use crate::route::Route;

/// What a first visit lands on: an offer in hand, and the builder ready.
pub(super) fn welcome() -> Run {
    #[expect(
        clippy::expect_used,
        reason = "the text is a constant, and every browser test opens it"
    )]
    Run::open(include_str!("../../welcome.offerlab")).expect("the welcome scenario is valid")
}

/// Work that no address holds, kept until the browser returns to its run.
pub(super) struct Unsent {
    run: String,
    draft: Option<Draft>,
    text: Option<String>,
}

impl State {
    pub(super) fn navigate(&mut self, route: Route) -> Vec<Effect> {
        let (draft, text) = (self.draft.clone(), self.unreadable_text().map(str::to_owned));
        if draft.is_some() || text.is_some() {
            self.unsent = Some(Unsent { run: self.run.text(), draft, text });
        }
        let effects = self.follow_route(route);
        if let Some(Unsent { draft, text, .. }) =
            self.unsent.take_if(|it| it.run == self.run.text())
        {
            self.draft = draft;
            if self.typed.is_none() {
                self.resume(text);
            }
        }
        effects
    }

    fn follow_route(&mut self, route: Route) -> Vec<Effect> {
        self.overlay = None;
        self.waiting.clear();
        if !matches!(route, Route::Guide(_)) {
            self.checking.is_on = false;
            self.checking.form.own.take_if(|_| !matches!(route, Route::Check(Some(_), _)));
            if matches!(self.panel, Panel::Check | Panel::Rules) {
                self.panel = Panel::Builder;
            }
        }
        match route {
            Route::Check(link, from) => return self.enter_check(link, from),
            Route::Guide(anchor) => return self.open_guide(&anchor),
            Route::Welcome => self.replace_run(welcome(), None),
            Route::Link(Ok(text)) => self.open(&text, false),
            Route::Link(Err(error)) => self.refuse_link(&error.to_string()),
            Route::Scenario(name) => {
                match self.library.gallery.iter().find(|entry| entry.name == name) {
                    Some(entry) => self.open(entry.text, true),
                    None => {
                        self.refuse_link("This link names a scenario that is not in the gallery.")
                    }
                }
            }
            Route::Tutorial => {
                self.enter_tutorial();
                return vec![Effect::Save];
            }
            Route::Lesson(name, run) => self.open_lesson(&name, run),
        }
        Vec::new()
    }

    pub(super) fn refuse_link(&mut self, why: &str) {
        self.banner = Some(Banner::Error(format!("{why} The run below is not from the link.")));
    }

    pub(super) fn open(&mut self, text: &str, from_start: bool) {
        match Run::open(text) {
            Ok(mut run) => {
                if from_start {
                    run.go_to(0, 0);
                }
                let has_words = !run.description().is_empty() || !run.notes().is_empty();
                self.replace_run(run, None);
                self.banner = (has_words || self.run.position() > 1)
                    .then_some(Banner::Introduction { seen: false });
            }
            Err(errors) => {
                let first = errors.first().map(ToString::to_string).unwrap_or_default();
                self.refuse_link(&format!("The scenario in this link cannot be read: {first}"));
                self.typed = Some(Typed { text: text.to_owned(), errors, is_behind: false });
                (self.panel, self.panel_open) = (Panel::Text, Some(true));
            }
        }
    }

    /// Opens another scenario, and leaves this one in the browser's history.
    pub(super) fn open_afresh(&mut self, text: &str, from_start: bool) -> Vec<Effect> {
        (self.overlay, self.panel) =
            (None, if self.checking.is_on { Panel::Check } else { Panel::Builder });
        self.checking.form.own = None;
        self.open(text, from_start);
        self.banner.take_if(|_| !from_start);
        self.framing = Framing::default();
        vec![Effect::SaveAsNew, Effect::KeepFocus]
    }

    pub(super) fn replace_run(&mut self, run: Run, attempt: Option<Attempt>) {
        if attempt.is_some() != self.attempt.is_some() {
            self.other_mode = Some(self.fragment(&self.run.text()));
            self.panel = Panel::Builder;
        }
        // A lesson's search and the user's own have nothing to say about each other.
        self.checking.job.take_if(|_| attempt.is_some() || self.attempt.is_some());
        (self.attempt, self.checking.shown, self.checking.form.rules) = (attempt, None, None);
        (self.run, self.playing, self.banner, self.panel_open) = (run, false, None, None);
        (self.draft, self.cluster, self.typed) = (None, None, None);
        (self.framing, self.calls) = (Framing::default(), CallsForm::default());
        self.follow_action();
    }

    /// Text that cannot be read leaves the last good run on screen.
    pub(super) fn type_text(&mut self, text: String) -> Vec<Effect> {
        let was_behind = self.typed.as_ref().is_some_and(|typed| typed.is_behind);
        let (errors, effects) = match Run::open(&text) {
            Ok(run) => {
                self.cluster.take_if(|_| run.cluster() != self.run.cluster());
                (self.run, self.playing) = (run, false);
                self.banner
                    .take_if(|banner| matches!(banner, Banner::Error(_) | Banner::Skipped(_)));
                // The steps that the text lacks stay in the browser's history.
                (Vec::new(), vec![if was_behind { Effect::SaveAsNew } else { Effect::Save }])
            }
            Err(errors) => (errors, Vec::new()),
        };
        self.typed = Some(Typed { text, is_behind: was_behind && !errors.is_empty(), errors });
        effects
    }

    /// Whether the run on screen may be about to go into the browser's history.
    pub(crate) fn puts_run_away(&self, message: &Msg) -> bool {
        match message {
            Msg::Type(_) => self.typed.as_ref().is_some_and(|typed| typed.is_behind),
            Msg::Check(message) => {
                !matches!(message, CheckMsg::Heard(_) | CheckMsg::Edit(PlanEdit::Rules(_)))
            }
            _ => matches!(
                message,
                Msg::OpenScenario(_)
                    | Msg::NewCluster(_)
                    | Msg::Import(ImportMsg::Load)
                    | Msg::Lesson(LessonMsg::Restart)
                    | Msg::Redesign(_)
                    | Msg::Compare(CompareMsg::Play(..))
            ),
        }
    }

    /// Picks up where this tab was before it was reloaded.
    pub(super) fn resume(&mut self, unreadable_text: Option<String>) {
        self.banner.take_if(|banner| matches!(banner, Banner::Introduction { .. }));
        if let Some(text) = unreadable_text.filter(|text| Run::open(text).is_err()) {
            self.type_text(text);
            (self.panel, self.panel_open) = (Panel::Text, Some(true));
            self.follow_run();
        }
    }

    /// The editor's text, if the run does not hold it.
    pub(crate) fn unreadable_text(&self) -> Option<&str> {
        self.typed
            .as_ref()
            .filter(|typed| !typed.errors.is_empty())
            .map(|typed| typed.text.as_str())
    }

    pub(super) fn write(&mut self, words: Words, text: String) -> Vec<Effect> {
        match words {
            Words::Title => self.run.set_title(&text),
            Words::Description => self.run.set_description(&text),
            Words::Note(step) => self.run.set_note(step, &text),
        }
        (self.writing, self.copied) = (Some((words, text)), None);
        self.follow_run();
        vec![Effect::Save]
    }

    /// Lets the editor show the run again, unless it holds text that would be lost.
    pub(super) fn follow_run(&mut self) {
        self.typed.take_if(|typed| typed.errors.is_empty());
        self.typed.iter_mut().for_each(|typed| typed.is_behind = true);
    }
}
