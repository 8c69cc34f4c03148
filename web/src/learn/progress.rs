//! What the reader has finished and guessed, as it is kept in the browser.
//!
//! The first line is the format. Each other line is `done NAME`, `guess NAME INDEX`, or `late NAME`
//! for a guess that was made once the run had begun. Lines that this version does not know are kept.

use offerlab_content::{Lesson, Library};
use yew::prelude::*;

use crate::ui::storage::Storage;
use crate::ui::{Shared, use_event};

const KEY: &str = "offerlab.progress";
const HEADER: &str = "offerlab-progress 1";

#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    lines: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Guess {
    pub(super) choice: usize,
    pub(super) is_late: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Achievement {
    Finished(&'static Lesson),
    Guessed(&'static Lesson, Option<Guess>),
}

impl Progress {
    fn read(stored: &str) -> Self {
        Self { lines: stored.lines().skip(1).map(str::to_owned).collect() }
    }

    fn stored() -> Self {
        Self::read(&Storage::Lasting.text(KEY).unwrap_or_default())
    }

    fn text(&self) -> String {
        self.lines.iter().fold(HEADER.to_owned(), |text, line| text + "\n" + line)
    }

    fn has(&self, kind: &str, lesson: &Lesson) -> bool {
        self.lines.contains(&format!("{kind} {}", lesson.name))
    }

    pub(super) fn is_done(&self, lesson: &Lesson) -> bool {
        self.has("done", lesson)
    }

    pub(super) fn guess(&self, lesson: &Lesson) -> Option<Guess> {
        let start = format!("guess {} ", lesson.name);
        let choice = self.lines.iter().find_map(|line| line.strip_prefix(&start)?.parse().ok())?;
        (choice < lesson.choices.len()).then(|| Guess { choice, is_late: self.has("late", lesson) })
    }

    fn record(&mut self, achievement: Achievement) {
        match achievement {
            Achievement::Finished(lesson) if self.is_done(lesson) => {}
            Achievement::Finished(lesson) => self.lines.push(format!("done {}", lesson.name)),
            Achievement::Guessed(lesson, guess) => {
                let (start, late) =
                    (format!("guess {} ", lesson.name), format!("late {}", lesson.name));
                self.lines.retain(|line| !line.starts_with(&start) && *line != late);
                self.lines.extend(guess.map(|guess| format!("{start}{}", guess.choice)));
                self.lines.extend(guess.filter(|guess| guess.is_late).map(|_| late));
            }
        }
    }
}

/// The first lesson that is not done, or for a reader who has finished the first of all.
pub(crate) fn next_lesson(library: &'static Library) -> Option<&'static Lesson> {
    let progress = Progress::stored();
    library.lessons.iter().find(|lesson| !progress.is_done(lesson)).or(library.lessons.first())
}

/// Each change starts from what is stored, so that two tabs do not overwrite each other.
#[hook]
pub(super) fn use_progress() -> (Shared<Progress>, Callback<Achievement>) {
    let state = use_state(|| Shared::new(Progress::stored()));
    let setter = state.setter();
    use_event("storage", Callback::from(move |_| setter.set(Shared::new(Progress::stored()))));
    let setter = state.setter();
    let record = use_callback((), move |achievement, ()| {
        let mut progress = Progress::stored();
        progress.record(achievement);
        Storage::Lasting.set_text(KEY, progress.text());
        setter.set(Shared::new(progress));
    });
    ((*state).clone(), record)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_progress_opens_whole_and_keeps_what_it_does_not_know() {
        let lessons = offerlab_content::library("..".as_ref()).unwrap().lessons.leak();
        let (first, second) = (&lessons[0], &lessons[1]);
        let stored = format!(
            "offerlab-progress 1\ndone {}\nguess {} 1\ndone retired",
            first.name, second.name
        );
        let mut progress = Progress::read(&stored);
        assert_eq!((progress.is_done(first), progress.is_done(second)), (true, false));
        assert_eq!(progress.guess(first), None);
        assert_eq!(progress.guess(second), Some(Guess { choice: 1, is_late: false }));
        progress.record(Achievement::Finished(first));
        progress.record(Achievement::Finished(second));
        assert_eq!(progress.text(), format!("{stored}\ndone {}", second.name));
    }
}
