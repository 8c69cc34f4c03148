//! Each way to change the desk.

use std::rc::Rc;

use offerlab_model::{Actor, Design};
use offerlab_scenario::{Obstacle, Run, Step};

use super::{Desk, Drafts, Found, Mode, Notice, Play, Spotlight, Tab};
use crate::ui::Shared;

#[derive(Clone)]
pub(crate) enum Action {
    Act(Step),
    /// The same, and goes on playing.
    Tick(Step, Play),
    /// To a step of the branch on show.
    GoTo(usize),
    GoToBranch {
        branch: usize,
        step: usize,
    },
    RunToEnd,
    /// The same, by this step in place of the branch's next.
    RunToEndBy(Step),
    Play(Option<Play>),
    /// Plays the branch from its start.
    Replay,

    /// Another scenario, with nothing typed beside it. It ends a lesson.
    Open(Shared<Run>),
    /// The same scenario, changed. What is typed beside it stays.
    Revise(Shared<Run>),
    /// The same run with another title, description or note.
    Reword(Shared<Run>),
    /// Sets the run aside for one that a search has found.
    ShowFound(Shared<Run>, Shared<Found>),
    /// Searches start at this step of the branch on show.
    StartSearchAt(usize),
    /// The run that was found becomes the user's own.
    AdoptFound,
    Enter(Mode),
    /// The live run, as far as the server has got.
    Catch(Shared<Run>),
    /// A line for the server of a live run.
    Command(String),
    /// So many commands are on their way.
    Commanded(usize),

    /// Sets or removes a draft.
    Keep(String, Option<Rc<str>>),
    Show(Actor),
    FollowSteps(bool),
    ShowTab(Tab),
    FoldPanel,
    /// Opens or closes Compare, or changes its sides.
    Compare(Option<[Design; 2]>),
    Notify(Option<Notice>),
    ShowDescription(bool),
}

impl Action {
    pub(crate) fn moves_cursor(&self) -> bool {
        use Action::*;
        matches!(
            self,
            Act(_)
                | Tick(..)
                | GoTo(_)
                | GoToBranch { .. }
                | RunToEnd
                | RunToEndBy(_)
                | Replay
                | Play(Some(_))
                | ShowFound(..)
        )
    }
}

impl Desk {
    pub(crate) fn apply(&mut self, action: Action) {
        let Some(action) = self.steer(action) else { return };
        match action {
            Action::Act(step) => self.move_cursor(|run| run.act(&step)),
            Action::Tick(step, play) => {
                self.move_cursor(|run| run.act(&step));
                self.playing = Some(play).filter(|_| !self.has_error());
            }
            Action::GoTo(step) => self.go_to(self.run.branch_index(), step),
            Action::GoToBranch { branch, step } => self.go_to(branch, step),
            // It stops at a held wait, which is there for the user to order.
            Action::RunToEnd => self.move_cursor(|run| {
                run.go_to(run.branch_index(), usize::MAX);
                run.run_to_end()
            }),
            Action::RunToEndBy(step) => {
                self.apply(Action::Act(step));
                if !self.has_error() {
                    self.apply(Action::RunToEnd);
                }
            }
            Action::Play(play) => self.playing = play,
            Action::Replay => {
                self.go_to(self.run.branch_index(), 0);
                self.playing = Some(Play::Run);
            }

            Action::Open(run) => self.open(run),
            Action::Revise(run) => self.revise(run, None),
            Action::Reword(run) => (self.run, self.origin) = (run, None),
            Action::ShowFound(run, found) => {
                self.revise(run, Some(found));
                self.shows_description = false;
                self.spotlight.turn_to_step(self.run.now());
            }
            Action::StartSearchAt(step) => {
                self.go_to(self.run.branch_index(), step);
                self.run.edit().start_search_here();
                self.found = None;
            }
            Action::AdoptFound => (self.found, self.origin) = (None, None),
            Action::Enter(mode) => self.enter(mode),
            Action::Catch(run) => self.catch(run),
            Action::Command(line) => self.commands.push(line),
            Action::Commanded(count) => drop(self.commands.drain(..count.min(self.commands.len()))),

            Action::Keep(key, json) => self.drafts.set(key, json),
            Action::Show(actor) => self.spotlight.turn_to(actor, self.run.now()),
            Action::FollowSteps(follows) => self.spotlight.follows_action = follows,
            Action::ShowTab(tab) => (self.tab, self.is_panel_open) = (tab, Some(true)),
            Action::FoldPanel => self.is_panel_open = Some(false),
            Action::Compare(pair) => self.compared = pair,
            Action::Notify(notice) => self.notice = notice,
            Action::ShowDescription(shows) => self.shows_description = shows,
        }
    }

    /// In a live run, a new step is the server's to take, and any other change makes a copy.
    fn steer(&mut self, action: Action) -> Option<Action> {
        if self.mode != Mode::Live {
            return Some(action);
        }
        let is_latest = self.run.position() == self.run.branch().len();
        match action {
            Action::Act(step) | Action::Tick(step, _) | Action::RunToEndBy(step) if is_latest => {
                self.notice.take_if(|notice| notice.is_error);
                Some(Action::Command(step.to_string()))
            }
            Action::RunToEnd if is_latest => Some(Action::Command("settle".to_owned())),
            Action::RunToEnd => Some(Action::GoTo(usize::MAX)),
            Action::Act(step) | Action::RunToEndBy(step)
                if self.run.next_step().as_ref() != Some(&step) =>
            {
                let words = "A live run cannot branch. Go to its latest step, or choose Playground to work on a copy.";
                self.notice = Some(Notice::error(words));
                None
            }
            Action::Revise(_) | Action::StartSearchAt(_) => {
                self.enter(Mode::Playground);
                Some(action)
            }
            _ => Some(action),
        }
    }

    /// The cursor follows the run, unless the user is looking back.
    fn catch(&mut self, mut run: Shared<Run>) {
        if self.run.position() < self.run.branch().len() {
            run.edit().go_to(0, self.run.position());
        } else if self.spotlight.follows_action {
            self.spotlight.turn_to_step(run.now());
        }
        self.run = run;
    }

    fn go_to(&mut self, branch: usize, step: usize) {
        self.move_cursor(|run| {
            run.go_to(branch, step);
            Ok(())
        });
    }

    fn move_cursor(&mut self, how: impl FnOnce(&mut Run) -> Result<(), Obstacle>) {
        (self.playing, self.origin) = (None, None);
        self.notice.take_if(|notice| notice.is_error);
        let size = |run: &Run| run.branches().iter().map(|branch| branch.len()).sum::<usize>();
        let before = size(&self.run);
        // Looking around must not change what is checked. A challenge has its own start.
        if self.mode == Mode::Check || (self.mode == Mode::Playground && self.run.is_for_checking())
        {
            self.run.edit().pin_search_start();
        }
        if let Err(obstacle) = how(self.run.edit()) {
            let words = format!("That is not possible now: {}.", obstacle.message);
            self.notice = Some(Notice::error(words));
        }
        // A step of the user's own makes a run that was found theirs.
        self.found.take_if(|_| size(&self.run) != before);
        if self.spotlight.follows_action {
            self.spotlight.turn_to_step(self.run.now());
        }
    }

    pub(super) fn open(&mut self, run: Shared<Run>) {
        let mode = if self.mode == Mode::Check { Mode::Check } else { Mode::Playground };
        let mut spotlight = Spotlight::following(self.spotlight.follows_action);
        spotlight.turn_to_step(run.now());
        let words = "What you typed is kept with the run that you have left.";
        *self = Self {
            mode,
            tab: mode.home(),
            spotlight,
            drafts: Drafts::default(),
            notice: self.drafts.has_typing().then(|| Notice::undoable(words)),
            // A phone's panel would cover the new run.
            is_panel_open: self.is_panel_open.filter(|is_open| !is_open),
            ..Self::new(run)
        };
    }

    fn revise(&mut self, run: Shared<Run>, found: Option<Shared<Found>>) {
        (self.run, self.found, self.playing, self.origin) = (run, found, None, None);
        self.notice.take_if(|notice| notice.is_error);
    }

    pub(super) fn enter(&mut self, mode: Mode) {
        (self.mode, self.origin, self.playing, self.guide) = (mode, None, None, None);
        if !matches!(self.tab, Tab::Text | Tab::Cluster) || !self.drafts.has_typing() {
            self.tab = mode.home();
        }
        // A lesson or a search is in the panel, so it opens even on a phone.
        self.is_panel_open = (mode != Mode::Playground).then_some(true);
        self.shows_description &= mode == Mode::Playground;
        if mode == Mode::Check && self.run.is_for_checking() {
            self.run.edit().pin_search_start();
        }
    }
}
