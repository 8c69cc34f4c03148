//! The runs without a fault, which give the goal.

use std::thread;
use std::time::Duration;

use offerlab_check::Question;
use offerlab_check::watch::Goal;
use offerlab_scenario::plan::Property::{NoVolumeLost, SameVolume};

use crate::explore::Failure;
use crate::explore::pool::Pool;
use crate::explore::trial::{Order, Outcome, QUIET_SHARE};

pub(super) const RUNS: usize = 2;
/// After a fault, a program may do all its work so many times over, and a little more.
const RECOVERIES: usize = 4;
const SPARE_NEWS: usize = 20;

pub(super) struct Baseline {
    pub(super) goal: Goal,
    pub(super) repeats_itself: bool,
    /// For [`Order::most_news`].
    pub(super) most_news: usize,
    /// It destroys its volumes when its work is done.
    cleans_up: bool,
}

fn outcomes(order: &Order, runs: usize) -> Result<Vec<Outcome>, Failure> {
    let failure = |cause: std::io::Error| Failure::Setup(cause.to_string());
    thread::scope(|scope| {
        let (mut pool, mut started, mut outcomes) =
            (Pool::new(scope, order.setup.jobs), 0, Vec::new());
        while outcomes.len() < runs {
            if started < runs && pool.has_room() {
                pool.start((), order.clone()).map_err(failure)?;
                started += 1;
            } else if let Some(((), outcome)) = pool.wait() {
                outcomes.push(outcome.map_err(failure)?.ok_or(Failure::CutShort)?);
            }
        }
        Ok(outcomes)
    })
}

pub(super) fn take(order: &Order) -> Result<Baseline, Failure> {
    let data_lost = Question::Property(NoVolumeLost);
    let outcomes = outcomes(&Order { questions: vec![data_lost], ..order.clone() }, RUNS)?;
    if let Some((why, absent)) = outcomes.iter().find_map(|it| Some((it.absence.clone()?, it))) {
        let hint = match outcomes.iter().any(|it| it.absence.is_none()) {
            true => " Another copy did subscribe. If two cannot run at once, pass --jobs 1.",
            false => "",
        };
        return Err(Failure::NeverSubscribed { why: why + hint, output: absent.output.clone() });
    } else if let Some(idle) = outcomes.iter().find(|it| it.reached.tasks == 0) {
        return Err(Failure::NoTask {
            text: idle.text(idle.story_end),
            output: idle.output.clone(),
        });
    } else if let Some(restless) = outcomes.iter().find(|it| it.is_restless) {
        return Err(Failure::Restless {
            text: restless.text(restless.story_end),
            output: restless.output.clone(),
        });
    }
    let mut goal =
        outcomes.iter().fold(outcomes[0].reached, |goal, it| goal.shared_with(it.reached));
    let repeats_itself = outcomes.iter().all(|it| it.reached == goal);
    if let Some(tasks) = order.setup.tasks {
        (goal.tasks, goal.most_launches) = (tasks, goal.most_launches.max(tasks));
        if goal.finished > 0 {
            (goal.finished, goal.most_finished) = (tasks, goal.most_finished.max(tasks));
        }
    }
    let cleans_up = goal.is_passing && outcomes.iter().any(|it| !it.violations.is_empty());
    let most_news = SPARE_NEWS + RECOVERIES * outcomes.iter().map(|it| it.news).max().unwrap_or(0);
    Ok(Baseline { goal, repeats_itself, most_news, cleans_up })
}

impl Baseline {
    /// Why a question cannot be asked of this program.
    pub(super) fn excuse(&self, question: Question) -> Option<String> {
        let Question::Property(property @ (NoVolumeLost | SameVolume)) = question else {
            return None;
        };
        if self.cleans_up {
            Some("the program destroys its volumes even without a fault".to_owned())
        } else if property == SameVolume && self.goal.most_launches > 1 {
            Some("with several tasks, nothing shows which one a relaunch replaces".to_owned())
        } else {
            None
        }
    }

    /// The first runs end soon after the program falls silent, so it may have had more tasks to come.
    /// `least_wait` is how long a run took that had more.
    pub(super) fn doubt_goal(
        &self,
        order: &Order,
        least_wait: Duration,
    ) -> Result<Option<String>, Failure> {
        if least_wait < order.setup.patience / QUIET_SHARE {
            return Ok(None);
        }
        let patient = Order { goal: None, least_wait, questions: Vec::new(), ..order.clone() };
        let most = match outcomes(&patient, 1) {
            Err(Failure::CutShort) => return Ok(None),
            outcomes => outcomes?.iter().map(|it| it.reached.most_launches).max().unwrap_or(0),
        };
        let doubt = format!(
            "given more time, the program runs {most} tasks even without a fault. Say how many it is to run with --tasks"
        );
        Ok((most > self.goal.most_launches).then_some(doubt))
    }
}
