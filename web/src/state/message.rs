//! What the user can do, and what the state can ask of the browser in return.

use offerlab_model::{Actor, Design, Link};
use offerlab_scenario::Step;

use crate::route::Route;
use crate::worker::{Fields, Reply};
use crate::{calls_form, cluster_form, draft, gallery};

#[derive(Clone)]
pub(crate) enum Msg {
    // Opening and editing the scenario.
    Navigate(Route),
    /// In place of that under `?embed`, with the fragment.
    Embed(String),
    /// After a reload, with the text that the editor could not read.
    Resume(Option<String>),
    /// Whether the deferred code has arrived.
    CodeFetched(bool),
    /// The library, if both it and the deferred code have.
    LibraryFetched(Option<String>),
    OpenScenario(&'static gallery::Entry),
    /// The text of a scenario with no steps.
    NewCluster(String),
    Type(String),
    DiscardTyping,
    Write(Words, String),
    Redesign(Design),
    Compare(super::CompareMsg),
    Check(super::CheckMsg),
    Import(super::ImportMsg),
    Export(super::ExportMsg),
    /// The worker's answer to either.
    Converted(Reply),

    // Moving through the run.
    Act(Step),
    Send,
    Step,
    /// A step of Play.
    Tick,
    Back,
    GoTo(usize),
    GoToBranch(usize),
    CycleBranch {
        forward: bool,
    },
    RunToEnd,
    TogglePlay,
    WatchFromStart,
    ChooseMessage {
        forward: bool,
    },
    ActOnChosen {
        drop: bool,
    },

    // Forms.
    ResetDraft,
    EditDraft(draft::Edit),
    EditCalls(calls_form::Field, String),
    EditCluster(cluster_form::Edit),

    Lesson(super::LessonMsg),

    // What is on show.
    Show(Actor),
    ShowPanel(Panel),
    FoldPanel,
    ShowEarlier,
    Unfold(usize),
    UnfoldFlood(usize),
    ToggleAllMessages,
    Open(Overlay),
    OpenAt(Overlay, Anchor),
    FaultsOfLastActor,
    Close,
    DismissBanner,
    Search(String),
    Copied(bool),
    ToggleTheme,
    Resize(u32),
    Do(Effect),
}

impl Msg {
    /// Whether it only moves through the run.
    pub(crate) fn is_transport(&self) -> bool {
        matches!(self, Self::Back | Self::Step | Self::TogglePlay | Self::GoTo(_) | Self::RunToEnd)
    }
}

#[derive(Clone)]
pub(crate) enum Effect {
    /// Write the run to the address bar.
    Save,
    /// The same, as a new entry of the browser's history.
    SaveAsNew,
    Copy(String),
    FetchCode,
    /// And the code with it.
    FetchLibrary,
    /// In place of any search that is running.
    Search(crate::search::Request),
    /// A request of Import or Export.
    Convert(Fields),
    /// Go on with Compare's search, once the browser has had a turn.
    TryNextDesign,
    StoreTheme,
    StoreProgress,
    ScrollTo(&'static str),
    /// Bring the first match to the top of its box, and focus it.
    Reveal(String),
    Focus(String),
    /// If the focus was lost, give it to the suggested button.
    KeepFocus,
    SelectText {
        area: &'static str,
        line: usize,
        column: usize,
        length: usize,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Panel {
    Lesson,
    Check,
    Rules,
    Builder,
    Calls,
    Cluster,
    Text,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlay {
    Gallery,
    Lessons,
    Guide,
    Share,
    Import,
    Export,
    /// The builder's ACCEPT.
    DraftJson,
    Design,
    Compare,
    Keys,
    About,
    NotModelled,
    /// The top bar's buttons, on a phone.
    More,
    Fates,
    Faults(Actor),
    Details(Actor),
    Message(Link, usize),
    /// The message that a step of the history delivered or dropped.
    PastMessage(usize),
    Timers,
    Branches,
    AddOperation,
}

/// The box of the button that opened a menu, in pixels of the window.
#[derive(Clone, Copy)]
pub(crate) struct Anchor {
    pub(crate) left: i32,
    pub(crate) top: i32,
    pub(crate) bottom: i32,
    /// Whether there is more room above it than below.
    pub(crate) opens_upward: bool,
}

/// The parts of a scenario that its author writes freely.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Words {
    Title,
    Description,
    Note(usize),
}
