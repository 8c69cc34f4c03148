//! From an address to a desk.

use offerlab_content::{Lesson, Library};
use offerlab_scenario::link::LinkError;
use offerlab_scenario::{Diagnostic, Run};

use super::route::Route;
use super::{Desk, Found, GuidePlace, Mode, Notice, SCENARIO_DRAFT, Tab, Typed};
use crate::ui::Shared;

pub(super) const WELCOME: &str = include_str!("../../welcome.offerlab");

pub(crate) fn lesson_address(lesson: &Lesson) -> String {
    format!("#learn/{}", lesson.name)
}

/// The run that the reader is given. What follows a `cursor` line only fills the builder.
pub(crate) fn lesson_start(lesson: &Lesson) -> Result<Run, Vec<Diagnostic>> {
    Run::open(lesson.start.split_once("\ncursor\n").map_or(&*lesson.start, |(given, _)| given))
}

/// Why an address opens nothing.
enum Refusal {
    Link(String),
    /// The link is whole, and its text has an error.
    Text(String, Vec<Diagnostic>),
}

fn read(link: Result<String, LinkError>) -> Result<Run, Refusal> {
    let text = link.map_err(|error| Refusal::Link(error.to_string()))?;
    Run::open(&text).map_err(|errors| Refusal::Text(text, errors))
}

fn lacks(what: &str) -> Refusal {
    Refusal::Link(format!("This link names {what}."))
}

impl Desk {
    /// What a first visit lands on: an offer in hand, and the builder ready.
    pub(super) fn welcome() -> Self {
        #[expect(clippy::expect_used, reason = "the text is a constant, and the tests open it")]
        let run = Run::open(WELCOME).expect("the welcome scenario is valid");
        Self { origin: Some("#".to_owned()), ..Self::new(Shared::new(run)) }
    }

    /// An address that cannot be opened leaves the run as it is, and says why.
    pub(super) fn follow(&mut self, fragment: &str, library: &'static Library) {
        let route = Route::parse(fragment);
        self.compared = None;
        if let Route::Compare(pair, rest) = route {
            self.follow(&rest, library);
            match pair {
                _ if self.has_error() || self.guide.is_some() => {}
                Ok(pair) => self.compared = Some(pair),
                Err(why) => {
                    self.notice =
                        Some(Notice::error(format!("The link's comparison cannot be made: {why}")))
                }
            }
            return;
        }
        if let Route::Guide(path) = route {
            // A visit that began in the guide has no run to go back to, however far it has come.
            let depth = self.guide.as_ref().map_or(1, |it| it.depth + u32::from(it.depth > 0));
            (self.guide, self.playing) = (Some(GuidePlace { path, depth }), None);
            return;
        }
        self.guide = None;
        let holds_run = route != Route::Check(None, None);
        match self.open_route(route, library) {
            Ok(()) if holds_run => {
                self.origin = Some(format!("#{}", fragment.trim_start_matches('#')))
            }
            Ok(()) => {}
            Err(refusal) => self.refuse(refusal),
        }
    }

    fn open_route(&mut self, route: Route, library: &'static Library) -> Result<(), Refusal> {
        match route {
            Route::Welcome => self.open_in(Mode::Playground, read(Ok(WELCOME.to_owned()))?),
            Route::Link(link) => match read(link)? {
                run if run.discovery().is_some() => self.open_in_check(run, None),
                run => self.open_to_read(run),
            },
            Route::Scenario(name) => {
                let entry = library.gallery.iter().find(|entry| entry.name == name);
                let entry = entry.ok_or_else(|| lacks("a scenario that is not in the gallery"))?;
                let mut run = read(Ok(entry.text.clone()))?;
                if run.is_for_checking() {
                    run.pin_search_start();
                }
                run.go_to(0, 0);
                self.open_to_read(run);
            }
            Route::Lesson(name, link) => {
                let lesson = library.lessons.iter().find(|lesson| lesson.name == name);
                let lesson =
                    lesson.ok_or_else(|| lacks("a lesson that the tutorial does not have"))?;
                let start =
                    lesson_start(lesson).map_err(|_| lacks("a lesson that cannot be read"))?;
                self.open_in(Mode::Learn(lesson), start);
                if let Some(link) = link {
                    self.run = Shared::new(read(link)?);
                }
            }
            Route::Live => self.open_in(Mode::Live, read(Ok(WELCOME.to_owned()))?),
            Route::Check(None, _) => self.enter(Mode::Check),
            Route::Check(Some(link), from) => self.open_in_check(read(link)?, from),
            // The store has chosen a lesson for the first, and `follow` has dealt with the others.
            Route::Tutorial | Route::Guide(_) | Route::Compare(..) => {}
        }
        Ok(())
    }

    fn open_in(&mut self, mode: Mode, run: Run) {
        let changes_mode = self.mode.lesson().is_some() || mode.lesson().is_some();
        self.open(Shared::new(run));
        // The link of the mode that was left returns to what was typed there.
        self.notice.take_if(|_| changes_mode);
        if mode != self.mode {
            self.enter(mode);
        }
    }

    /// `from` is where the search began that found this run, if the address says so.
    fn open_in_check(&mut self, mut run: Run, from: Option<(usize, usize)>) {
        if let Some((branch, step)) = from.filter(|&from| from != run.search_start()) {
            let cursor = (run.branch_index(), run.position());
            run.go_to(branch, step);
            run.start_search_here();
            run.go_to(cursor.0, cursor.1);
        }
        let found = (from.is_some() || run.discovery().is_some())
            .then(|| Shared::new(Found::in_text(&run)));
        if run.is_for_checking() {
            run.pin_search_start();
        }
        let has_description = !run.description().is_empty();
        self.open_in(Mode::Check, run);
        // On a phone, what was found matters more than the panel.
        self.is_panel_open.take_if(|_| found.is_some());
        (self.found, self.shows_description) = (found, has_description);
    }

    fn open_to_read(&mut self, run: Run) {
        let has_words = !run.description().is_empty() || !run.notes().is_empty();
        let is_worth_introducing = has_words || run.position() > 1;
        self.open_in(Mode::Playground, run);
        self.shows_description = is_worth_introducing;
    }

    fn refuse(&mut self, refusal: Refusal) {
        let why = match refusal {
            Refusal::Link(why) => why,
            Refusal::Text(text, errors) => {
                if !self.mode.tabs().contains(&Tab::Text) {
                    self.enter(Mode::Playground);
                }
                let typed = serde_json::to_string(&Typed::unreadable(text, &self.run));
                self.drafts.set(SCENARIO_DRAFT.to_owned(), typed.ok().map(Into::into));
                (self.tab, self.is_panel_open) = (Tab::Text, Some(true));
                let first = errors.first().map(ToString::to_string).unwrap_or_default();
                format!("The scenario in this link cannot be read: {first}")
            }
        };
        self.notice = Some(Notice::error(format!("{why} The run below is not from the link.")));
    }
}
