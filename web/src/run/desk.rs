//! Everything that one entry of the browser's history stands for.

use offerlab_content::Lesson;
use offerlab_explain::waits::waiters;
use offerlab_model::Design;
use offerlab_scenario::{Run, Step, link};
use serde::{Deserialize, Serialize};

use super::{Drafts, Found, Lead, Spotlight, UNTITLED, comparing, lesson_address};
use crate::ui::Shared;

pub(crate) const LIVE_ADDRESS: &str = "#live";

#[derive(Clone)]
pub(crate) struct Desk {
    pub(crate) run: Shared<Run>,
    pub(crate) mode: Mode,
    /// Set while the run on show is one that a search has found.
    pub(crate) found: Option<Shared<Found>>,
    /// Set while the guide lies over the run.
    pub(crate) guide: Option<GuidePlace>,
    /// Set while Compare does.
    pub(crate) compared: Option<[Design; 2]>,
    pub(crate) drafts: Drafts,
    pub(crate) tab: Tab,
    /// Without a choice, it is open except on a phone.
    pub(crate) is_panel_open: Option<bool>,
    pub(crate) spotlight: Spotlight,
    pub(crate) playing: Option<Play>,
    pub(crate) notice: Option<Notice>,
    pub(crate) shows_description: bool,
    /// Lines for the server of a live run, which have yet to be sent.
    pub(crate) commands: Vec<String>,
    /// The fragment that opened this run, until the run changes. It may be far shorter than a link.
    pub(super) origin: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Mode {
    Playground,
    Check,
    Learn(&'static Lesson),
    /// The run is that of `offerlab serve`, which alone can add a step to it.
    Live,
}

/// What the panel beside the run holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Tab {
    Lesson,
    Live,
    Search,
    Rules,
    Builder,
    Calls,
    Cluster,
    Text,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Play {
    /// Repeats Step.
    Run,
    /// Follows the way to a lesson's goals.
    Solution,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GuidePlace {
    /// What follows `#guide/`.
    pub(crate) path: String,
    /// How many entries of the history lie between it and the run that it was opened from.
    pub(super) depth: u32,
}

/// A line above the run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Notice {
    pub(crate) words: String,
    pub(crate) is_error: bool,
    pub(crate) undo: Option<Undo>,
}

/// The way back to what has just been replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Undo {
    /// The entry of the history that has it. The store fills in the one that was left last.
    pub(super) entry: Option<u64>,
    /// It takes back an Undo.
    pub(crate) is_redo: bool,
}

impl Notice {
    pub(crate) fn error(words: impl Into<String>) -> Self {
        Self { words: words.into(), is_error: true, undo: None }
    }

    pub(crate) fn undoable(words: impl Into<String>) -> Self {
        Self { words: words.into(), is_error: false, undo: Some(Undo::default()) }
    }
}

impl PartialEq for Mode {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Learn(own), Self::Learn(other)) => own.name == other.name,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl Mode {
    pub(crate) fn lesson(self) -> Option<&'static Lesson> {
        if let Self::Learn(lesson) = self { Some(lesson) } else { None }
    }

    pub(crate) fn tabs(self) -> &'static [Tab] {
        match self {
            Self::Playground => &[Tab::Builder, Tab::Calls, Tab::Cluster, Tab::Text],
            Self::Check => &[Tab::Search, Tab::Rules, Tab::Cluster, Tab::Text],
            Self::Live => &[Tab::Live],
            // A challenge's scheduler makes its own calls, and every lesson has its own cluster.
            Self::Learn(lesson) if lesson.repair.is_some() => &[Tab::Lesson, Tab::Rules],
            Self::Learn(_) => &[Tab::Lesson, Tab::Builder, Tab::Calls, Tab::Text],
        }
    }

    /// The tab that it opens with.
    pub(crate) fn home(self) -> Tab {
        self.tabs()[0]
    }
}

impl Tab {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Lesson => "Lesson",
            Self::Live => "Live run",
            Self::Search => "Search",
            Self::Rules => "Rules",
            Self::Builder => "Build an ACCEPT",
            Self::Calls => "Calls",
            Self::Cluster => "Cluster",
            Self::Text => "Text",
        }
    }
}

impl GuidePlace {
    pub(super) fn address(&self) -> String {
        if self.path.is_empty() { "#guide".to_owned() } else { format!("#guide/{}", self.path) }
    }

    /// The page's name and the anchor in it. The guide's own anchors have no page before them.
    pub(crate) fn page_and_anchor(&self) -> (&str, &str) {
        let (first, rest) = self.path.split_once('/').unwrap_or((&self.path, ""));
        first.strip_suffix(".md").map_or(("guide", &self.path), |page| (page, rest))
    }
}

impl Desk {
    pub(crate) fn new(run: Shared<Run>) -> Self {
        Self {
            run,
            mode: Mode::Playground,
            found: None,
            guide: None,
            compared: None,
            drafts: Drafts::default(),
            tab: Tab::Builder,
            is_panel_open: None,
            spotlight: Spotlight::default(),
            playing: None,
            notice: None,
            shows_description: false,
            commands: Vec::new(),
            origin: None,
        }
    }

    pub(crate) fn title(&self) -> &str {
        self.run.title().unwrap_or(UNTITLED)
    }

    pub(crate) fn has_error(&self) -> bool {
        self.notice.as_ref().is_some_and(|notice| notice.is_error)
    }

    /// The user's own run, which is what a search is of.
    pub(crate) fn subject(&self) -> &Shared<Run> {
        self.found.as_ref().map_or(&self.run, |found| &found.subject)
    }

    /// What the search says of the run on show, while the cursor is in the branch that it found.
    pub(crate) fn lead(&self) -> Option<&Lead> {
        let lead = self.found.as_ref()?.lead.as_ref()?;
        (self.mode != Mode::Playground && lead.branch == self.run.branch_index()).then_some(lead)
    }

    /// What Step takes: the run's next step, or else the end of the first wait on an agent.
    pub(crate) fn next_step(&self) -> Option<Step> {
        let wait = || waiters(self.run.now()).into_iter().find_map(|waiter| waiter.resume);
        self.run.next_step().or_else(wait)
    }

    /// The fragment that opens what is on show.
    pub(crate) fn fragment(&self) -> String {
        self.guide.as_ref().map_or_else(|| self.address(), GuidePlace::address)
    }

    /// The same without the guide: this run, in this mode.
    pub(super) fn address(&self) -> String {
        let own = match (&self.origin, self.mode) {
            (_, Mode::Live) => LIVE_ADDRESS.to_owned(),
            (Some(origin), _) => origin.clone(),
            (_, Mode::Learn(lesson)) => self.link_under(&lesson_address(lesson)),
            _ => self.address_to_share(),
        };
        match self.compared {
            Some(pair) => comparing(pair, &own),
            None => own,
        }
    }

    /// A link for others holds the whole run, and leaves a lesson out.
    pub(crate) fn address_to_share(&self) -> String {
        match (self.mode, self.found.as_ref().map(|found| found.from)) {
            (Mode::Check, Some((branch, step))) => {
                self.link_under(&format!("#check/{branch}.{step}"))
            }
            (Mode::Check, None) => self.link_under("#check"),
            _ => link::encode(&self.run.text()),
        }
    }

    fn link_under(&self, path: &str) -> String {
        link::encode(&self.run.text()).replacen('#', &format!("{path}/"), 1)
    }
}
