//! Which plans are run, and in what order.

mod agenda;
mod baseline;

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use offerlab_check::Question;
use offerlab_check::watch::{self, Goal, Watch};

use offerlab_scenario::plan;

use super::cases::Case;
use super::pool::Pool;
use super::program::Orphanage;
use super::trial::{self, Order, Outcome};
use super::{Failure, Progress, Property, Report, Setup, Strike, Verdict};
use agenda::Agenda;

enum Job {
    Explore(Vec<Strike>),
    /// A suspect's plan with one fault left out.
    Shrink(Vec<Strike>),
    /// By the index of its question.
    Confirm(usize),
}

pub fn explore(setup: &Setup, on_progress: impl FnMut(Progress)) -> Result<Report, Failure> {
    let run = trial::open(setup).map_err(Failure::Setup)?;
    let asked = watch::questions(&run).map_err(Failure::Setup)?;
    let watch = Watch::new(&run, asked.clone(), Goal::UNKNOWN).map_err(Failure::Setup)?;
    let (_orphanage, settled) = (Orphanage::open(), AtomicU64::new(0));
    let mut order = Order {
        setup,
        questions: asked.clone(),
        goal: None,
        plan: Vec::new(),
        lists_sequels: false,
        settled: None,
        least_wait: Duration::ZERO,
        most_news: usize::MAX,
        deadline: setup.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
    };
    let baseline = baseline::take(&order)?;
    (order.goal, order.most_news) = (Some(baseline.goal), baseline.most_news);
    order.questions.retain(|question| baseline.excuse(*question).is_none());
    let mut search = Search {
        cases: order.questions.iter().map(|_| Case::default()).collect(),
        agenda: Agenda::new(setup, run.plan().allowances()),
        shrinks: Vec::new(),
        unseen: None,
        settled: &settled,
        order,
    };
    let is_cut_short =
        search.run(on_progress).map_err(|cause| Failure::Setup(cause.to_string()))?;
    let Search { cases, agenda, unseen, order, .. } = search;
    let mut cases = order.questions.iter().zip(cases).collect::<Vec<_>>();
    let mut properties = Vec::new();
    let is_of_a_set =
        plan::Property::OF_SCHEDULER.iter().all(|&it| asked.contains(&Question::Property(it)));
    for question in asked {
        let (name, title) = watch.heading(question);
        let case = cases.iter().position(|(own, _)| **own == question).map(|at| cases.remove(at).1);
        let missing = unseen
            .iter()
            .flatten()
            .find(|(own, _)| *own == question)
            .and_then(|(_, all)| all.first());
        let verdict = match (case.map(|case| case.verdict(&title)), missing) {
            (None, _) if is_of_a_set => {
                Verdict::Inapplicable(baseline.excuse(question).unwrap_or_default())
            }
            (None, _) => Verdict::NotChecked(baseline.excuse(question).unwrap_or_default()),
            (Some(Verdict::NothingFound), Some(cause)) => Verdict::NotChecked(cause.clone()),
            (Some(Verdict::Violated(finding)), _) if question == watch::EXTRA_TASK => {
                match baseline.doubt_goal(&order, finding.took)? {
                    Some(doubt) => Verdict::NotChecked(doubt),
                    None => Verdict::Violated(finding),
                }
            }
            (Some(verdict), _) => verdict,
        };
        properties.push(Property { name, title, verdict });
    }
    let coverage = agenda.coverage(baseline::RUNS);
    Ok(Report {
        goal: baseline.goal,
        repeats_itself: baseline.repeats_itself,
        properties,
        coverage,
        is_cut_short,
    })
}

struct Search<'a> {
    /// What all runs share.
    order: Order<'a>,
    /// One for each question.
    cases: Vec<Case>,
    agenda: Agenda,
    shrinks: Vec<Vec<Strike>>,
    /// What each condition names that no run has had.
    unseen: Option<Vec<(Question, Vec<String>)>>,
    settled: &'a AtomicU64,
}

impl<'a> Search<'a> {
    /// Says whether it was cut short.
    fn run(&mut self, mut on_progress: impl FnMut(Progress)) -> std::io::Result<bool> {
        thread::scope(|scope| {
            let (mut pool, mut is_cut_short) = (Pool::new(scope, self.order.setup.jobs), false);
            loop {
                while pool.has_room()
                    && !is_cut_short
                    && let Some((job, order)) = self.next_job()
                {
                    pool.start(job, order)?;
                }
                if pool.is_idle() {
                    return Ok(is_cut_short);
                }
                let Some((job, outcome)) = pool.wait() else { continue };
                match outcome? {
                    Some(outcome) => self.take(job, &outcome),
                    None => is_cut_short = true,
                }
                let found = self.cases.iter().filter(|case| case.is_confirmed()).count();
                on_progress(Progress { found, ..self.agenda.progress() });
            }
        })
    }

    fn next_job(&mut self) -> Option<(Job, Order<'a>)> {
        let mut order = Order { settled: Some(self.settled), ..self.order.clone() };
        let mut cases = self.cases.iter_mut().enumerate();
        let job = if let Some((at, plan)) =
            cases.find_map(|(at, case)| Some((at, case.next_to_confirm()?)))
        {
            if plan.len() > 1 && self.order.setup.only.is_none() {
                let without = |left_out: usize| [&plan[..left_out], &plan[left_out + 1..]].concat();
                self.shrinks.extend((0..plan.len()).map(without));
            }
            (order.plan, order.settled) = (plan, None);
            self.publish_settled();
            Job::Confirm(at)
        } else if let Some(plan) = self.shrinks.pop() {
            order.plan = plan.clone();
            Job::Shrink(plan)
        } else {
            let has_open_question = self.cases.iter().any(|case| !case.is_confirmed());
            let (plan, lists_sequels) = has_open_question.then(|| self.agenda.next())??;
            (order.plan, order.lists_sequels) = (plan.clone(), lists_sequels);
            Job::Explore(plan)
        };
        Some((job, order))
    }

    fn publish_settled(&self) {
        let settled =
            self.order.questions.iter().zip(&self.cases).filter(|(_, case)| case.is_settled());
        self.settled
            .store(settled.fold(0, |bits, (question, _)| bits | question.bit()), Ordering::Relaxed);
    }

    fn take(&mut self, job: Job, outcome: &Outcome) {
        let unseen = self.unseen.get_or_insert_with(|| outcome.unseen.clone());
        for ((_, always), (_, here)) in unseen.iter_mut().zip(&outcome.unseen) {
            always.retain(|cause| here.contains(cause));
        }
        let against =
            |question: Question| outcome.violations.iter().find(|it| it.question == question);
        self.agenda.count_run(outcome);
        match job {
            Job::Confirm(at) => {
                self.cases[at].conclude(against(self.order.questions[at]).map(|it| (it, outcome)));
                self.publish_settled();
            }
            Job::Explore(ref plan) | Job::Shrink(ref plan) => {
                if matches!(job, Job::Explore(_)) {
                    self.agenda.take(plan, outcome);
                }
                for (&question, case) in self.order.questions.iter().zip(&mut self.cases) {
                    against(question)
                        .inspect(|it| case.suspect(&plan[..outcome.kinds.len()], it, outcome));
                }
            }
        }
    }
}
