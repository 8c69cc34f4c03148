//! The lessons and challenges, the guide and the gallery.

mod attempt;
mod cues;
mod gallery;
mod guide;
mod help;
mod lesson;
mod list;
mod prediction;
mod progress;
mod replay;
mod study;
mod way;

pub(crate) use attempt::{Attempt, use_attempt, use_study};
pub(crate) use gallery::Gallery;
pub(crate) use guide::Guide;
pub(crate) use help::Reminder;
pub(crate) use lesson::LessonPanel;
pub(crate) use progress::next_lesson;
pub use study::{Assessment, DeadEnd, Study};
