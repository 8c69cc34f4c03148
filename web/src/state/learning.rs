//! Being in a lesson.

use std::rc::Rc;

use offerlab_scenario::Run;
use offerlab_scenario::link::LinkError;

use super::challenging::Challenge;
use super::{Attempt, Effect, LessonMsg, Overlay, Panel, State};
use crate::learn::{Assessment, Lesson, Study};
use crate::view::PHONE_WIDTH;

impl State {
    /// `run` is the reader's work so far, from the address.
    #[inline(never)]
    pub(super) fn enter_lesson(&mut self, lesson: &'static Lesson, run: Option<Run>) {
        let Ok(study) = Study::new(lesson) else { return };
        let (run, assessment) = (run.unwrap_or_else(|| study.start.clone()), Assessment::default());
        let attempt = Attempt {
            challenge: study.fewest.map(|_| Challenge::default()),
            study,
            assessment,
            assessed: None,
            is_finished: false,
            hints_shown: 0,
            is_showing: false,
        };
        self.replace_run(run, Some(attempt));
        (self.panel, self.panel_open) = (Panel::Lesson, Some(true));
    }

    #[inline(never)]
    pub(super) fn open_lesson(&mut self, name: &str, link: Option<Result<String, LinkError>>) {
        let Some(lesson) = self.library.lessons.iter().find(|lesson| lesson.name == name) else {
            return self.refuse_link("This link names a lesson that the tutorial does not have.");
        };
        let run = link.as_ref().and_then(|link| Run::open(link.as_ref().ok()?).ok());
        let is_readable = run.is_some();
        self.enter_lesson(lesson, run);
        match link {
            Some(Err(error)) => self.refuse_link(&error.to_string()),
            Some(Ok(text)) if !is_readable => self.open(&text, false),
            _ => {}
        }
    }

    /// The first lesson that is not done, or the list of them all for a reader who has finished.
    #[inline(never)]
    pub(super) fn enter_tutorial(&mut self) {
        let next = self.library.lessons.iter().find(|lesson| !self.progress.is_done(lesson));
        next.or(self.library.lessons.first())
            .into_iter()
            .for_each(|lesson| self.enter_lesson(lesson, None));
        if next.is_none() {
            self.open_overlay(Overlay::Lessons, None);
        }
    }

    #[inline(never)]
    pub(super) fn in_lesson(&mut self, message: LessonMsg) -> Vec<Effect> {
        if matches!(message, LessonMsg::ShowMe) && self.is_repairing() {
            return self.show_repair();
        }
        let Some(attempt) = &mut self.attempt else { return Vec::new() };
        let lesson = attempt.study.lesson;
        match message {
            LessonMsg::Guess(choice) => {
                self.progress.set_guess(lesson, Some(choice));
                vec![Effect::StoreProgress]
            }
            LessonMsg::Hint => {
                attempt.hints_shown += 1;
                vec![Effect::KeepFocus, Effect::ScrollTo(".lesson-help")]
            }
            LessonMsg::GoBack | LessonMsg::ShowMe => {
                let is_on_course = attempt.assessment.next.is_some();
                let step = if is_on_course {
                    self.run.position()
                } else {
                    attempt.study.way_back(self.run.history())
                };
                let show = matches!(message, LessonMsg::ShowMe);
                let effects = self.go_to(self.run.branch_index(), step);
                self.playing = show;
                self.attempt.iter_mut().for_each(|attempt| attempt.is_showing = show);
                effects
            }
            LessonMsg::Restart => {
                self.progress.set_guess(lesson, None);
                self.enter_lesson(lesson, None);
                vec![Effect::StoreProgress, Effect::SaveAsNew]
            }
        }
    }

    /// Judges the run afresh if the cursor has moved.
    #[inline(never)]
    pub(super) fn review(&mut self) -> Vec<Effect> {
        let Some(attempt) = &mut self.attempt else { return Vec::new() };
        attempt.is_showing &= self.playing;
        if attempt
            .assessed
            .replace(self.run.now().clone())
            .is_some_and(|old| Rc::ptr_eq(&old, self.run.now()))
        {
            return Vec::new();
        }
        let of_challenge = self.assess_challenge();
        let Some(attempt) = &mut self.attempt else { return Vec::new() };
        let new = of_challenge.unwrap_or_else(|| attempt.study.assess(self.run.history()));
        let old = std::mem::replace(&mut attempt.assessment, new);
        let current = attempt.assessment.current();
        if current != old.current() {
            attempt.hints_shown = 0;
        }
        let finishes = current.is_none() && !std::mem::replace(&mut attempt.is_finished, true);
        let strays =
            attempt.assessment.dead_end.is_some() && old.dead_end.is_none() && !attempt.is_finished;
        if finishes {
            self.progress.finish(attempt.study.lesson);
        }
        let breaks =
            attempt.challenge.is_some() && current > old.current() && old.current().is_some();
        if finishes || strays || breaks {
            (self.playing, self.panel_open) = (false, Some(true));
        }
        // The builder and the calls are only visited, but the editor keeps the panel while it is in use.
        if self.typed.is_none()
            && (finishes || self.panel != Panel::Rules)
            && (finishes || strays || self.panel != Panel::Text || self.width <= PHONE_WIDTH)
        {
            self.panel = Panel::Lesson;
        }
        if finishes || strays || breaks {
            vec![Effect::StoreProgress, Effect::ScrollTo(".lesson-help")]
        } else {
            Vec::new()
        }
    }
}
