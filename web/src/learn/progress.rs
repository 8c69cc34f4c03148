//! What the reader has finished and guessed, as it is kept in the browser.
//!
//! The first line is the format. Each other line is `done NAME` or `guess NAME INDEX`. Lines that
//! this version does not understand are kept.

use super::Lesson;

const HEADER: &str = "offerlab-progress 1";

#[derive(Debug, Default)]
pub(crate) struct Progress {
    lines: Vec<String>,
}

impl Progress {
    /// Every visit calls it, and the rest is deferred.
    #[inline(always)]
    pub(crate) fn read(stored: &str) -> Self {
        Self { lines: stored.lines().skip(1).map(str::to_owned).collect() }
    }

    #[inline(never)]
    pub(crate) fn text(&self) -> String {
        self.lines.iter().fold(HEADER.to_owned(), |text, line| text + "\n" + line)
    }

    /// Takes in what another tab has finished meanwhile.
    #[inline(never)]
    pub(crate) fn merge(&mut self, stored: &str) {
        for line in stored.lines().filter(|line| line.starts_with("done ")) {
            self.add(line);
        }
    }

    fn add(&mut self, line: &str) {
        if !self.lines.iter().any(|own| own == line) {
            self.lines.push(line.to_owned());
        }
    }

    pub(crate) fn is_done(&self, lesson: &Lesson) -> bool {
        self.lines.iter().any(|line| line.strip_prefix("done ") == Some(lesson.name))
    }

    pub(crate) fn finish(&mut self, lesson: &Lesson) {
        self.add(&format!("done {}", lesson.name));
    }

    #[inline(never)]
    pub(crate) fn guess(&self, lesson: &Lesson) -> Option<usize> {
        let start = format!("guess {} ", lesson.name);
        self.lines
            .iter()
            .find_map(|line| line.strip_prefix(&start)?.parse().ok())
            .filter(|&index| index < lesson.choices.len())
    }

    pub(crate) fn set_guess(&mut self, lesson: &Lesson, choice: Option<usize>) {
        let start = format!("guess {} ", lesson.name);
        self.lines.retain(|line| !line.starts_with(&start));
        self.lines.extend(choice.map(|index| format!("{start}{index}")));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::{BUILT, Library};

    #[test]
    fn stored_progress_opens_whole_and_keeps_what_it_does_not_know() {
        let lessons = Library::read(BUILT).unwrap().lessons;
        let (first, second) = (&lessons[0], &lessons[1]);
        let stored = format!(
            "offerlab-progress 1\ndone {}\nguess {} 1\ndone retired",
            first.name, second.name
        );
        let mut progress = Progress::read(&stored);
        assert_eq!((progress.is_done(first), progress.is_done(second)), (true, false));
        assert_eq!((progress.guess(first), progress.guess(second)), (None, Some(1)));
        progress.merge(&format!("offerlab-progress 1\ndone {}\ndone {}", first.name, second.name));
        assert_eq!(progress.text(), format!("{stored}\ndone {}", second.name));
    }
}
