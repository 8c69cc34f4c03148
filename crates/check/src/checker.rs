//! A whole check, a slice at a time, so that its caller can show progress and stop it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use offerlab_scenario::Run;

use crate::coverage::Coverage;
use crate::gaps::{self, Gap, Survey};
use crate::progress::Progress;
use crate::search::{Cut, Halt};
use crate::{
    Ending, FailedExpectation, Finding, Problem, Question, Random, Report, Search, Shape,
    Unsearchable, Verdict, Witness,
};
use crate::{witness, words};

/// Mesos's own properties get no more than this, unless the scenario asks for them.
const STATES_APART: usize = 200_000;
/// A random run costs about as much as this many states.
const STATES_PER_RUN: usize = 100;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Without them the search is breadth first, and each counterexample is a shortest one.
    pub reductions: bool,
    pub threads: usize,
    /// For each search. It is an estimate.
    pub most_bytes: usize,
    pub most_states: usize,
    /// Random runs in place of the search.
    pub random: Option<Random>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            reductions: true,
            threads: 1,
            most_bytes: 1 << 30,
            most_states: usize::MAX,
            random: None,
        }
    }
}

/// One search, and what is kept of it once its memory is given back.
struct Stage {
    problem: Problem,
    counts: bool,
    answers: Vec<(Question, Vec<String>, Option<Witness>)>,
    progress: Progress,
    coverage: Coverage,
}

pub struct Checker {
    run: Run,
    options: Options,
    /// Why the `check` lines ask for nothing, or for something in vain.
    unasked: Option<String>,
    stages: Vec<Stage>,
    /// The stage that is running, and its search once that has begun.
    current: usize,
    search: Option<Search>,
    stop: Arc<AtomicBool>,
}

impl Checker {
    /// Checks from [`Run::search_start`], as the run's `check` lines say.
    pub fn new(mut run: Run, options: Options) -> Result<Self, Unsearchable> {
        run.go_to_search_start();
        let (counted, apart) = Question::of(&run);
        if counted.is_empty() && apart.is_empty() {
            return Err(Unsearchable::NoRules);
        }
        let errors = run.condition_errors();
        if !errors.is_empty() {
            return Err(Unsearchable::Conditions(errors));
        }
        let unasked = gaps::unasked(&run, &counted);
        let mut stages = Vec::new();
        for (questions, counts) in [(counted, true), (apart, false)] {
            if !questions.is_empty() {
                let (problem, progress) = (Problem::new(&run, questions)?, Progress::default());
                let (answers, coverage) = (Vec::new(), Coverage::default());
                stages.push(Stage { problem, counts, answers, progress, coverage });
            }
        }
        Ok(Self { run, options, unasked, stages, current: 0, search: None, stop: Arc::default() })
    }

    /// Ends the check, with the results so far, soon after another thread sets `stop`.
    pub fn stopped_by(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Does about `states` states' worth of work. Returns whether there is more.
    pub fn advance(&mut self, states: usize) -> bool {
        let (options, Some(stage)) = (self.options, self.stages.get_mut(self.current)) else {
            return false;
        };
        let search = self
            .search
            .get_or_insert_with(|| Search::new(&self.run, stage.problem.clone(), options));
        let most_states =
            options.most_states.min(if stage.counts { usize::MAX } else { STATES_APART });
        let progress = &mut stage.progress;
        let has_more = search.heeding(&self.stop, |search| match options.random {
            Some(Random { runs, seed }) => {
                let done = progress.random_runs.get_or_insert(0);
                for _ in 0..(states.div_ceil(STATES_PER_RUN) as u64).min(runs - *done) {
                    search.random_run(seed.wrapping_add(*done));
                    *done += 1;
                }
                *done < runs && search.halt().is_none()
            }
            None => {
                search.advance(states.min(most_states).max(1)) && search.states() <= most_states
            }
        });
        progress.follow(search, most_faults(&self.run));
        while let Some(found) = search.found().get(stage.answers.len()).cloned() {
            let witness = witness::tell(search, &self.run, &found);
            stage.answers.push((found.question, found.view, witness));
        }
        stage.coverage.clone_from(search.coverage());
        if search.halt() == Some(Halt::Stopped) {
            (self.current, self.search) = (self.stages.len(), None);
        } else if !has_more || !(search.has_open_questions() || stage.doubts_an_example(&self.run))
        {
            (self.current, self.search) = (self.current + 1, None);
        }
        self.current < self.stages.len()
    }

    pub fn finish(mut self) -> Report {
        while self.advance(1 << 14) {}
        self.report()
    }

    pub fn report(&self) -> Report {
        let is_done = self.current == self.stages.len();
        let mut report = Report { bounds: words::bounds(&self.run), is_done, ..Report::default() };
        report.not_checked.extend(self.unasked.clone());
        report.failed_expectations = failed_expectations(&self.run);
        for stage in &self.stages {
            if stage.counts {
                report.not_checked.extend(stage.causes(&self.run));
                report.unfired_rules = stage.survey(&self.run).unfired_rules();
            }
            report.states += stage.progress.states;
            if stage.progress.states > 0 {
                report.round = stage.progress.round();
            }
            for &question in &stage.problem.questions {
                if question == Question::Endings {
                    let ending = |(_, lines, witness): &(_, Vec<_>, Option<_>)| Ending {
                        lines: lines.clone(),
                        witness: witness.clone(),
                    };
                    let answers = stage.answers.iter().filter(|(asked, ..)| *asked == question);
                    report.endings.extend(answers.map(ending));
                    report.has_all_endings = Some(stage.progress.covers(tolerated_cut(&self.run)));
                } else {
                    report.findings.push(stage.finding(&self.run, question));
                }
            }
        }
        report.verdict = worst(&report);
        report
    }
}

fn most_faults(run: &Run) -> usize {
    run.plan().allowances().iter().map(|one| usize::from(one.count)).sum()
}

/// A verdict may pass over runs that retry without end, but only if each fault has had its retry.
fn tolerated_cut(run: &Run) -> Cut {
    if usize::from(run.plan().retries()) < most_faults(run) { Cut::None } else { Cut::AfterFaults }
}

fn worst(report: &Report) -> Verdict {
    let counted = report.findings.iter().filter(|it| it.counts).map(|it| it.verdict);
    let endings = (report.has_all_endings == Some(false)).then_some(Verdict::Unfinished);
    let gaps = report.not_checked.first().map(|_| Verdict::NotChecked);
    let failures = report.failed_expectations.first().map(|_| Verdict::Violated);
    counted.chain(endings).chain(gaps).chain(failures).max().unwrap_or(Verdict::Holds)
}

fn failed_expectations(run: &Run) -> Vec<FailedExpectation> {
    let checks = run.branches().iter().flat_map(|branch| &branch.checks);
    let failed = checks.filter_map(|check| {
        let found = check.failure.clone()?;
        Some(FailedExpectation { line: check.line, text: check.text.clone(), found })
    });
    failed.collect()
}

impl Stage {
    fn survey<'a>(&'a self, run: &'a Run) -> Survey<'a> {
        Survey { run, coverage: &self.coverage, is_complete: self.progress.is_exhausted() }
    }

    fn answer(&self, question: Question) -> Option<&Option<Witness>> {
        self.answers.iter().find(|(asked, ..)| *asked == question).map(|(.., witness)| witness)
    }

    fn has_example(&self, question: Question) -> bool {
        self.problem.shape(question) == Shape::Possibility && self.answer(question).is_some()
    }

    fn gaps(&self, run: &Run, question: Question) -> Vec<Gap> {
        self.survey(run).gaps(question, self.has_example(question))
    }

    /// An example may rest on a misspelt name, as one of `not task wbe runs` does.
    fn doubts_an_example(&self, run: &Run) -> bool {
        let mut examples = self.problem.questions.iter().filter(|&&it| self.has_example(it));
        examples.any(|&question| self.finding(run, question).verdict == Verdict::Unfinished)
    }

    /// The gaps of the check as a whole, each once.
    fn causes(&self, run: &Run) -> Vec<String> {
        let gaps = self.problem.questions.iter().flat_map(|&question| self.gaps(run, question));
        let mut causes = Vec::new();
        for cause in gaps.filter(|gap| gap.is_certain).filter_map(|gap| gap.sentences()) {
            if !causes.contains(&cause) {
                causes.push(cause);
            }
        }
        causes
    }

    fn finding(&self, run: &Run, question: Question) -> Finding {
        let answer = self.answer(question);
        let is_wanted = self.problem.shape(question) == Shape::Possibility;
        // That something cannot happen must not rest on the bound for retries.
        let tolerated = if is_wanted { Cut::None } else { tolerated_cut(run) };
        let verdict = match answer {
            None if !self.progress.covers(tolerated) => Verdict::Unfinished,
            _ if answer.is_some() == is_wanted => Verdict::Holds,
            _ => Verdict::Violated,
        };
        let witness = answer.cloned().flatten();
        let (name, title) = words::heading(&self.problem, question);
        let summary = words::summary(verdict, is_wanted, witness.as_ref(), &self.progress);
        let finding = Finding {
            name,
            title,
            counts: self.counts,
            is_question: is_wanted,
            has_started: self.progress.states > 0 || verdict != Verdict::Unfinished,
            verdict,
            summary,
            witness,
        };
        // A counterexample stands, whatever else the search has missed.
        let is_settled = (answer.is_some() && !is_wanted) || !finding.has_started;
        if is_settled { finding } else { qualified(finding, &self.gaps(run, question)) }
    }
}

/// What is left of a finding once its gaps are taken into account.
fn qualified(finding: Finding, gaps: &[Gap]) -> Finding {
    let causes = |keep: fn(&Gap) -> bool| {
        let kept: Vec<_> = gaps.iter().filter(|gap| keep(gap)).map(|gap| &*gap.cause).collect();
        (!kept.is_empty()).then(|| kept.join("; "))
    };
    let (verdict, summary) = if finding.verdict == Verdict::Unfinished {
        let Some(names) = causes(|gap| gap.remedy.is_none()) else { return finding };
        (Verdict::Unfinished, format!("{}. In the states so far, {names}", finding.summary))
    } else if let Some(causes) = causes(|gap| gap.is_certain) {
        (Verdict::NotChecked, format!("Not checked: {causes}"))
    } else if let Some(causes) = causes(|_| true) {
        let lead = "Not finished: there is an example, but in the states so far";
        (Verdict::Unfinished, format!("{lead} {causes}"))
    } else {
        return finding;
    };
    Finding { verdict, summary, witness: None, ..finding }
}
