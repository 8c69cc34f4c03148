//! A search in the worker. Its results outlast a reload, and say when they no longer apply.

use std::cell::RefCell;
use std::rc::Rc;

use offerlab_scenario::{Run, new_scenario};
use offerlab_wire::{Reply, Report, Request, SearchRequest, Verdict};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::claims;
use super::results::states;
use super::settings::Settings;
use crate::run::{Action, Desk, Dispatch, Mode, Tab, Typed, Worker, digest, rules, use_dispatch};
use crate::ui::storage::{Storage, use_tab_state};
use crate::ui::{Button, Icon, Shared, browser, use_stable};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(super) request: SearchRequest,
    /// The branch and step that it started from.
    pub(super) from: (usize, usize),
    fingerprint: u64,
    pub(super) report: Report,
    pub(super) status: Status,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Status {
    Running,
    Done,
    Stopped,
    Failed(String),
}

/// From the run on show to the one that a search starts from, or to why there is none.
pub(crate) type Target = Callback<Shared<Run>, Result<Shared<Run>, &'static str>>;

#[derive(Clone, PartialEq)]
pub(crate) struct Search {
    /// The latest, for the lesson that is open or else for the playground.
    pub(super) job: Option<Shared<Job>>,
    /// Whether a new search would be of something else.
    pub(super) is_stale: bool,
    /// Why none can start. What was typed and cannot be read must not seem to have been checked.
    pub(super) obstacle: Option<String>,
    /// How far a search has come that is running, wherever it was started.
    pub(crate) underway: Option<Underway>,
    pub(super) settings: Settings,
    pub(super) on_settings: Callback<Settings>,
    pub(crate) start: Callback<()>,
    stop: Callback<()>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Underway {
    /// The address of the place where it was started.
    pub(crate) address: String,
    pub(crate) summary: String,
}

impl Search {
    pub(crate) fn is_running(&self) -> bool {
        self.job.as_ref().is_some_and(|job| job.status == Status::Running)
    }

    pub(super) fn is_due(&self) -> bool {
        self.obstacle.is_none() && (self.job.is_none() || self.is_stale)
    }

    /// Whether it has ended, and all that counts holds for what is on show.
    pub(crate) fn holds(&self) -> bool {
        self.job.as_ref().filter(|job| job.status == Status::Done && !self.is_stale).is_some_and(
            |job| {
                job.report.findings.iter().any(|it| it.counts)
                    && job.report.verdict == Verdict::Holds
            },
        )
    }
}

/// Of all that a verdict depends on, which leaves out titles, notes and other branches.
fn fingerprint(run: &Run) -> u64 {
    let (branch, start) = run.search_start();
    let moments = run.branches()[branch].moments()[..=start].iter();
    let steps: Vec<_> =
        moments.filter_map(|moment| Some(moment.step.as_ref()?.to_string())).collect();
    let checks = run.branches().iter().flat_map(|branch| &branch.checks);
    let failures: Vec<_> = checks.filter(|it| it.failure.is_some()).map(|it| &it.text).collect();
    digest(&(new_scenario("", run.cluster()), run.plan().to_string(), steps, failures))
}

/// With several frameworks, the Rules tab may be showing another's.
fn editor_name(desk: &Desk, tab: Tab) -> String {
    let frameworks = &desk.subject().cluster().frameworks;
    let owner = frameworks.iter().map(|one| one.info.name).find(|&name| {
        desk.drafts.get::<Typed>(&rules::draft_key(name)).is_some_and(|it| !it.is_readable)
    });
    match owner.filter(|_| frameworks.len() > 1) {
        Some(owner) => format!("the rules of {owner}"),
        None => tab.label().to_owned(),
    }
}

fn storage_key(mode: Mode) -> String {
    mode.lesson()
        .map_or("offerlab.search".to_owned(), |lesson| format!("offerlab.search/{}", lesson.name))
}

/// The latest search of this page load, wherever it was started.
struct Latest {
    key: String,
    address: String,
    job: Shared<Job>,
    worker: Option<Worker>,
}

#[derive(Clone)]
struct Runner {
    latest: Rc<RefCell<Option<Latest>>>,
    redraw: UseForceUpdateHandle,
}

impl Runner {
    fn start(&self, mode: Mode, job: Job) {
        let address = mode.lesson().map_or("#check".to_owned(), |it| format!("#learn/{}", it.name));
        let request = Request::Search(job.request.clone());
        self.latest.replace(Some(Latest {
            key: storage_key(mode),
            address,
            job: Shared::new(job),
            worker: None,
        }));
        let runner = self.clone();
        let worker =
            Worker::start(Callback::from(move |(_, reply)| runner.update(|job| job.hear(reply))));
        worker.iter().for_each(|worker| worker.ask(0, &request, &[]));
        self.latest
            .borrow_mut()
            .iter_mut()
            .zip(worker)
            .for_each(|(it, worker)| it.worker = Some(worker));
        self.update(|_| ());
    }

    fn underway(&self) -> Option<Underway> {
        let latest = self.latest.borrow();
        let Latest { address, job, .. } =
            latest.as_ref().filter(|it| it.job.status == Status::Running)?;
        let findings = job.report.findings.iter().filter(|it| it.counts && !it.is_question);
        let summary = match findings.filter(|it| it.verdict == Verdict::Violated).count() {
            0 => states(&job.report),
            violated => format!("{}, {violated} violated", states(&job.report)),
        };
        Some(Underway { address: address.clone(), summary })
    }

    fn update(&self, change: impl FnOnce(&mut Job)) {
        if let Some(Latest { key, job, worker, .. }) =
            self.latest.borrow_mut().as_mut().filter(|it| it.job.status == Status::Running)
        {
            change(job.edit());
            worker.take_if(|_| job.status != Status::Running);
            Storage::Tab.set(key, &**job);
        }
        self.redraw.force_update();
    }
}

impl Job {
    fn hear(&mut self, reply: Reply) {
        match reply {
            Reply::Report(report) if report.is_done => {
                (self.report, self.status) = (report, Status::Done)
            }
            Reply::Report(report) => self.report = report,
            Reply::Failure(why) => self.status = Status::Failed(why),
            Reply::Reading(_) | Reply::Output(_) | Reply::Progress(_) | Reply::Diagnosis(..) => {}
        }
    }

    fn stored(key: &str) -> Option<Shared<Self>> {
        let job: Self = Storage::Tab.get(key)?;
        let status =
            if job.status == Status::Running { Status::Stopped } else { job.status.clone() };
        Some(Shared::new(Self { status, ..job }))
    }
}

#[hook]
pub(crate) fn use_search(desk: &Desk, target: Target) -> Search {
    let (dispatch, key) = (use_dispatch(), storage_key(desk.mode));
    let (settings, on_settings) = use_tab_state::<Settings>("offerlab.search-settings");
    let runner = Runner { latest: use_mut_ref(|| None), redraw: use_force_update() };
    let latest =
        runner.latest.borrow().as_ref().filter(|it| it.key == key).map(|it| it.job.clone());
    let stored = use_memo((key, latest.is_some()), |(key, _)| Job::stored(key));
    let job = latest.or_else(|| Option::clone(&stored));

    let is_in_use =
        desk.mode == Mode::Check || desk.mode.lesson().is_some_and(|it| it.repair.is_some());
    let subject = is_in_use.then(|| desk.subject().clone());
    let current = use_memo(subject, |subject| {
        Some(target.emit(subject.clone()?).map(|run| fingerprint(&run)))
    });
    let obstacle = match (is_in_use.then(|| desk.unreadable_tab()).flatten(), &*current) {
        (Some(tab), _) => Some(format!(
            "What you have typed in {} cannot be read. Mend it or discard it.",
            editor_name(desk, tab)
        )),
        (_, Some(Err(why))) => Some((*why).to_owned()),
        _ => None,
    };
    let is_stale = job.as_ref().is_some_and(|job| {
        obstacle.is_some() || claims::is_pending(desk) || *current != Some(Ok(job.fingerprint))
    });

    let start = use_stable(dispatch.calling({
        let (runner, settings) = (runner.clone(), settings.clone());
        move |dispatch, ()| start(dispatch, &runner, &target, &settings)
    }));
    let underway = runner.underway();
    let stop =
        use_stable(Callback::from(move |()| runner.update(|job| job.status = Status::Stopped)));
    Search { job, is_stale, obstacle, underway, settings, on_settings, start, stop }
}

fn start(dispatch: &Dispatch, runner: &Runner, target: &Target, settings: &Settings) {
    let mode = dispatch.desk().mode;
    dispatch.send(Action::ShowTab(mode.home()));
    // A challenge's search is the same for everyone.
    let settings = if mode == Mode::Check { settings.clone() } else { Settings::default() };
    if !claims::add_pending(dispatch) || !settings.is_readable() {
        return browser::focus_soon(".panel [aria-invalid=true]");
    }
    let desk = dispatch.desk();
    let run = target.emit(desk.subject().clone()).ok().filter(|_| desk.unreadable_tab().is_none());
    if let Some((request, run)) = run.and_then(|run| Some((settings.request(run.text())?, run))) {
        let (from, fingerprint) = (run.search_start(), fingerprint(&run));
        runner.start(
            mode,
            Job { request, from, fingerprint, report: Report::default(), status: Status::Running },
        );
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct SearchButtonsProps {
    pub(crate) search: Search,
    pub(crate) is_suggested: bool,
}

/// Start and Stop each keep their place, so that a second click on one is never a click on the other.
#[component]
pub(crate) fn SearchButtons(
    SearchButtonsProps { search, is_suggested }: &SearchButtonsProps,
) -> Html {
    let is_random = search.settings.is_random && use_dispatch().desk().mode == Mode::Check;
    html! {
        <div class="row" data-heir=".stop:enabled|.start:enabled">
            <Button class={classes!("btn", "start", is_suggested.then_some("next"))}
                disabled={search.is_running() || search.obstacle.is_some()} onclick={search.start.reform(|_| ())}>
                { Icon::PLAY.with(if is_random { "Start random runs" } else { "Start search" }) }
            </Button>
            <Button class="btn icon stop" name="Stop search" disabled={!search.is_running()} onclick={search.stop.reform(|_| ())}>
                { Icon::STOP.html() }
            </Button>
        </div>
    }
}
