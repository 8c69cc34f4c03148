//! Everything that the page remembers, and how each message changes it.

mod attempt;
mod challenging;
mod checking;
mod comparing;
mod designing;
mod embedding;
mod exporting;
mod fetching;
mod findings;
mod importing;
mod learning;
mod message;
mod opening;
mod planning;
mod stepping;

use offerlab_model::Actor;
use offerlab_resources::Name;
use offerlab_scenario::{Diagnostic, Run, link};

pub(crate) use attempt::{Attempt, LessonMsg};
pub(crate) use comparing::{CompareMsg, Comparing};
pub(crate) use embedding::Embedded;
pub(crate) use exporting::{ExportMsg, Format};
pub(crate) use findings::{CheckMsg, Job, Lead, Status};
pub(crate) use importing::{Attachment, ImportMsg};
pub(crate) use message::{Anchor, Effect, Msg, Overlay, Panel, Words};
pub(crate) use planning::{PlanEdit, Setting, chosen_properties};

use crate::calls_form::CallsForm;
use crate::cluster_form::ClusterForm;
use crate::draft::Draft;
use crate::learn::Progress;
use crate::library::Library;

pub(crate) struct State {
    pub(crate) run: Run,
    /// The lesson that the run belongs to.
    pub(crate) attempt: Option<Attempt>,
    pub(crate) progress: Progress,
    /// Empty until it has been fetched.
    pub(crate) library: Library,
    /// Whether the code that a first visit goes without has been fetched.
    has_deferred_code: bool,
    /// The messages that wait for either.
    pub(crate) waiting: Vec<Msg>,
    /// The address of the run that was left in the other mode, Learn or Playground.
    pub(crate) other_mode: Option<String>,
    flipped: Option<designing::Flipped>,
    pub(crate) comparing: Option<Comparing>,
    pub(crate) checking: findings::Checking,
    pub(crate) importing: importing::Importing,
    pub(crate) exporting: exporting::Exporting,
    /// The number of the latest request of either, and whether its reply is still to come.
    request: u32,
    pub(crate) is_asking: bool,
    /// Whether the address has `?embed`, and the player once its code has arrived.
    pub(crate) is_embedded: bool,
    pub(crate) embedded: Option<Embedded>,
    pub(crate) playing: bool,
    pub(crate) dark: bool,
    pub(crate) width: u32,
    pub(crate) panel: Panel,
    /// The user's choice. Without one, the panel folds away when the cards need its room.
    pub(crate) panel_open: Option<bool>,
    pub(crate) overlay: Option<Overlay>,
    /// Where a menu opens.
    pub(crate) anchor: Option<Anchor>,
    pub(crate) banner: Option<Banner>,
    pub(crate) framing: Framing,
    /// The builder's form once it has been edited. Until then it follows the run.
    pub(crate) draft: Option<Draft>,
    unsent: Option<opening::Unsent>,
    pub(crate) calls: CallsForm,
    pub(crate) cluster: Option<ClusterForm>,
    pub(crate) typed: Option<Typed>,
    /// The field of Share that is being typed in, whose text the run keeps only trimmed.
    pub(crate) writing: Option<(Words, String)>,
    pub(crate) copied: Option<bool>,
    pub(crate) search: String,
}

pub(crate) enum Banner {
    /// The author's description, and the way to the start.
    Introduction {
        seen: bool,
    },
    Error(String),
    /// What a change of design could not repeat.
    Skipped(String),
}

/// What the diagram shows of a run.
#[derive(Default)]
pub(crate) struct Framing {
    pub(crate) agent: Option<Name>,
    pub(crate) framework: Option<Name>,
    /// An index into the chips, set by the arrow keys.
    pub(crate) chosen: Option<usize>,
    pub(crate) all_messages: bool,
    pub(crate) extra_pages: usize,
    /// The first steps of the folded rows that have been opened.
    pub(crate) unfolded: Vec<usize>,
    /// The same for floods of offers.
    pub(crate) unfolded_floods: Vec<usize>,
}

/// The editor's text as the user left it.
pub(crate) struct Typed {
    pub(crate) text: String,
    pub(crate) errors: Vec<Diagnostic>,
    /// The run may have changed since this text was last read.
    pub(crate) is_behind: bool,
}

impl State {
    pub(crate) fn new(dark: bool, width: u32, progress: Progress) -> Self {
        Self {
            run: opening::welcome(),
            attempt: None,
            progress,
            library: Library::default(),
            has_deferred_code: false,
            waiting: Vec::new(),
            other_mode: None,
            flipped: None,
            comparing: None,
            checking: findings::Checking::default(),
            importing: importing::Importing::default(),
            exporting: exporting::Exporting::default(),
            request: 0,
            is_asking: false,
            is_embedded: false,
            embedded: None,
            playing: false,
            dark,
            width,
            panel: Panel::Builder,
            panel_open: None,
            overlay: None,
            anchor: None,
            banner: None,
            framing: Framing::default(),
            draft: None,
            unsent: None,
            calls: CallsForm::default(),
            cluster: None,
            typed: None,
            writing: None,
            copied: None,
            search: String::new(),
        }
    }

    pub(crate) fn title(&self) -> &str {
        self.run.title().unwrap_or("Untitled scenario")
    }

    /// The address that restores this state, given the run's text.
    pub(crate) fn fragment(&self, text: &str) -> String {
        let link = link::encode(text);
        match &self.attempt {
            Some(attempt) if attempt.study.start.text() == text => attempt.study.lesson.address(),
            Some(attempt) => link.replacen('#', &format!("{}/", attempt.study.lesson.address()), 1),
            None => self.playground_address(link),
        }
    }

    /// A link from outside the tutorial keeps the mode.
    pub(crate) fn playground_address(&self, link: String) -> String {
        match self.checking.shown.as_ref().map(|shown| shown.from) {
            _ if !self.checking.is_on => link,
            Some((branch, step)) => link.replacen('#', &format!("#check/{branch}.{step}/"), 1),
            None => link.replacen('#', "#check/", 1),
        }
    }

    /// The agent that the bars describe.
    pub(crate) fn agent(&self) -> Name {
        chosen(self.framing.agent, self.run.cluster().agents.iter().map(|agent| agent.name))
    }

    /// The framework whose card is open, and whose calls the panel makes.
    pub(crate) fn framework(&self) -> Name {
        chosen(
            self.framing.framework,
            self.run.cluster().frameworks.iter().map(|framework| framework.info.name),
        )
    }

    pub(crate) fn current_draft(&self) -> Draft {
        let edited = self.draft.clone().and_then(|draft| draft.following(&self.run));
        let planned = self.attempt.as_ref().and_then(|attempt| attempt.assessment.next.as_ref());
        let planned = self.draft_to_correct().or(planned);
        edited
            .unwrap_or_else(|| Draft::suggested(&self.run, planned, self.framework(), self.agent()))
    }

    pub(crate) fn reduce(&mut self, message: Msg) -> Vec<Effect> {
        let mut effects = self.apply(message);
        self.forget_replaced_lead();
        if self.attempt.is_some() {
            effects.extend(self.review());
        }
        effects
    }

    fn apply(&mut self, message: Msg) -> Vec<Effect> {
        match message {
            _ if self.must_wait(&message) => return self.wait(message),
            Msg::CodeFetched(arrived) => return self.take_code(arrived),
            Msg::LibraryFetched(file) => return self.take_library(file),
            Msg::Resume(text) => self.resume(text),
            Msg::Navigate(route) => return self.navigate(route),
            Msg::Embed(fragment) => self.embed(fragment),
            Msg::Lesson(message) => return self.in_lesson(message),
            Msg::OpenScenario(entry) => return self.open_afresh(entry.text, true),
            Msg::NewCluster(text) => return self.open_afresh(&text, false),
            Msg::Type(text) => return self.type_text(text),
            Msg::DiscardTyping => self.typed = None,
            Msg::Write(words, text) => return self.write(words, text),
            Msg::Redesign(design) => return self.redesign(design),
            Msg::Compare(message) => return self.in_comparison(message),
            Msg::Check(message) => return self.in_check(message),
            Msg::Import(message) => return self.in_import(message),
            Msg::Export(message) => return self.in_export(message),
            Msg::Converted(reply) => self.take_reply(reply),

            Msg::Act(step) => return self.act(&[step]),
            Msg::Send => return self.send(),
            Msg::Step => return self.step(false),
            Msg::Tick => return self.step(true),
            Msg::Back => {
                return self.go_to(self.run.branch_index(), self.run.position().saturating_sub(1));
            }
            Msg::GoTo(position) => return self.go_to(self.run.branch_index(), position),
            Msg::GoToBranch(branch) => return self.go_to(branch, usize::MAX),
            Msg::CycleBranch { forward } => {
                return self.go_to(
                    cycle(self.run.branch_index(), self.run.branches().len(), forward),
                    usize::MAX,
                );
            }
            Msg::RunToEnd => return self.run_to_end(),
            Msg::TogglePlay if self.playing => self.playing = false,
            Msg::TogglePlay => return self.step(true),
            Msg::WatchFromStart => {
                let effects = self.go_to(self.run.branch_index(), 0);
                self.playing = true;
                return effects;
            }
            Msg::ChooseMessage { forward } => return self.choose_message(forward),
            Msg::ActOnChosen { drop } => return self.act_on_chosen(drop),

            Msg::ResetDraft => self.draft = None,
            Msg::EditDraft(edit) => self.edit_draft(edit),
            Msg::EditCalls(field, text) => self.calls.set(field, text),
            Msg::EditCluster(edit) => {
                self.cluster.get_or_insert_with(|| ClusterForm::new(self.run.cluster())).apply(edit)
            }

            Msg::Show(actor) => self.show(actor),
            Msg::ShowPanel(panel) => {
                (self.panel, self.panel_open, self.overlay) = (panel, Some(true), None);
                return vec![Effect::Focus(".tabs [aria-pressed=true]".to_owned())];
            }
            Msg::FoldPanel => self.panel_open = Some(false),
            Msg::ShowEarlier => self.framing.extra_pages += 1,
            Msg::Unfold(step) => self.framing.unfolded.push(step),
            Msg::UnfoldFlood(step) => {
                self.framing.unfolded_floods.push(step);
                self.framing.extra_pages += 1;
            }
            Msg::ToggleAllMessages => self.framing.all_messages ^= true,
            Msg::Open(Overlay::Import) => return self.open_import(),
            Msg::Open(Overlay::Export) => return self.open_export(),
            Msg::Open(Overlay::DraftJson) => return self.open_draft_json(),
            Msg::Open(overlay) => self.open_overlay(overlay, None),
            Msg::OpenAt(overlay, anchor) => self.open_overlay(overlay, Some(anchor)),
            Msg::FaultsOfLastActor => {
                self.open_overlay(
                    Overlay::Faults(offerlab_explain::story::why(self.run.history()).actor),
                    None,
                );
            }
            // The guide has put its own fragment in the address bar.
            Msg::Close if self.overlay.take() == Some(Overlay::Guide) => return vec![Effect::Save],
            Msg::Close => {}
            Msg::DismissBanner => self.banner = None,
            Msg::Search(query) => self.search = query,
            Msg::Copied(worked) => self.copied = Some(worked),
            Msg::ToggleTheme => {
                self.dark ^= true;
                return vec![Effect::StoreTheme];
            }
            Msg::Resize(width) => self.width = width,
            Msg::Do(effect) => return vec![effect],
        }
        Vec::new()
    }

    fn open_overlay(&mut self, overlay: Overlay, anchor: Option<Anchor>) {
        (self.overlay, self.anchor, self.playing) = (Some(overlay), anchor, false);
        (self.copied, self.writing) = (None, None);
    }

    fn open_guide(&mut self, anchor: &str) -> Vec<Effect> {
        self.open_overlay(Overlay::Guide, None);
        vec![Effect::Reveal(if anchor.is_empty() {
            ".guide h2".to_owned()
        } else {
            format!("#guide-{anchor}")
        })]
    }

    fn show(&mut self, actor: Actor) {
        match actor {
            Actor::Scheduler(name) => self.framing.framework = Some(name),
            Actor::Agent(name) => self.framing.agent = Some(name),
            Actor::Provider(name) => {
                self.framing.agent = self.run.now().world.provider(name).map(|p| p.config.agent)
            }
            Actor::Master => {}
        }
    }

    fn edit_draft(&mut self, edit: crate::draft::Edit) {
        let mut draft = self.current_draft();
        draft.apply(edit, &self.run);
        draft.sources.iter().take(1).for_each(|source| self.show_source(source));
        (self.draft, self.overlay) = (Some(draft), None);
    }

    fn show_source(&mut self, source: &crate::draft::Source) {
        self.framing.agent = Some(source.agent);
        self.framing.framework = source.framework().or(self.framing.framework);
    }
}

/// `wanted` if it is among `names`, and otherwise the first of them.
fn chosen(wanted: Option<Name>, names: impl Iterator<Item = Name> + Clone) -> Name {
    names
        .clone()
        .find(|&name| Some(name) == wanted)
        .or(names.into_iter().next())
        .unwrap_or(Name::new(""))
}

fn cycle(index: usize, count: usize, forward: bool) -> usize {
    (index + if forward { 1 } else { count.saturating_sub(1) }) % count.max(1)
}
