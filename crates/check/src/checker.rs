//! A whole check, a slice at a time, so that its caller can show progress and stop it.

use offerlab_scenario::Run;

use crate::search::Cut;
use crate::{
    Ending, Finding, Problem, Question, Random, Report, Search, Shape, Unsearchable, Verdict,
    Witness,
};
use crate::{witness, words};

/// So many states are searched with no reductions first, where a counterexample is a shortest one.
const PLAIN_STATES: usize = 200_000;
/// Mesos's own properties get no more than this, unless the scenario asks for them.
const STATES_APART: usize = 200_000;
/// A random run costs about as much as this many states.
const STATES_PER_RUN: usize = 100;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub reductions: bool,
    /// For each search. It is an estimate.
    pub most_bytes: usize,
    pub most_states: usize,
    /// Random runs in place of the search.
    pub random: Option<Random>,
}

impl Default for Options {
    fn default() -> Self {
        Self { reductions: true, most_bytes: 1 << 30, most_states: usize::MAX, random: None }
    }
}

/// One search, and what is kept of it once its memory is given back.
struct Stage {
    problem: Problem,
    counts: bool,
    answers: Vec<(Question, Vec<String>, Option<Witness>)>,
    progress: words::Progress,
}

pub struct Checker {
    run: Run,
    options: Options,
    stages: Vec<Stage>,
    /// The stage that is running, and its search once that has begun.
    current: usize,
    search: Option<Search>,
}

impl Checker {
    /// Checks from the run's cursor, as its `check` lines say.
    pub fn new(run: Run, options: Options) -> Result<Self, Unsearchable> {
        let (counted, apart) = Question::of(&run);
        if counted.is_empty() && apart.is_empty() {
            return Err(Unsearchable::NoRules);
        }
        let mut stages = Vec::new();
        for (questions, counts) in [(counted, true), (apart, false)] {
            if !questions.is_empty() {
                let (problem, progress) =
                    (Problem::new(&run, questions)?, words::Progress::default());
                stages.push(Stage { problem, counts, answers: Vec::new(), progress });
            }
        }
        Ok(Self { run, options, stages, current: 0, search: None })
    }

    /// Does about `states` states' worth of work. Returns whether there is more.
    pub fn advance(&mut self, states: usize) -> bool {
        let (options, Some(stage)) = (self.options, self.stages.get_mut(self.current)) else {
            return false;
        };
        let search = self.search.get_or_insert_with(|| {
            Search::new(&self.run, stage.problem.clone(), options.most_bytes)
        });
        let most_states =
            options.most_states.min(if stage.counts { usize::MAX } else { STATES_APART });
        let progress = &mut stage.progress;
        let mut has_more = true;
        if let Some(Random { runs, seed }) = options.random {
            let done = progress.random_runs.get_or_insert(0);
            for _ in 0..(states.div_ceil(STATES_PER_RUN) as u64).min(runs - *done) {
                search.random_run(seed.wrapping_add(*done));
                *done += 1;
            }
            has_more = *done < runs && !search.is_out_of_memory();
            progress.states = search.states_met();
        } else {
            has_more &= search.advance(states) && search.states() <= most_states;
            (progress.states, progress.is_exhausted) =
                (progress.states.max(search.states()), search.is_exhausted());
            progress.depth = if search.is_reduced() { progress.depth } else { search.depth() };
            if has_more && options.reductions && search.states() > PLAIN_STATES {
                search.reduce();
            }
        }
        progress.is_out_of_memory = search.is_out_of_memory();
        (progress.is_overgrown, progress.cut) = (search.is_overgrown(), search.cut());
        progress.latest_depth = search.depth();
        while let Some(found) = search.found().get(stage.answers.len()).cloned() {
            let witness = witness::tell(search, &self.run, &found);
            stage.answers.push((found.question, found.view, witness));
        }
        if !has_more || !search.has_open_questions() {
            (self.current, self.search) = (self.current + 1, None);
        }
        self.current < self.stages.len()
    }

    pub fn finish(mut self) -> Report {
        while self.advance(1 << 12) {}
        self.report()
    }

    pub fn report(&self) -> Report {
        let is_done = self.current == self.stages.len();
        let mut report = Report { bounds: words::bounds(&self.run), is_done, ..Report::default() };
        for stage in &self.stages {
            report.states += stage.progress.states;
            report.depth =
                if stage.progress.states > 0 { stage.progress.latest_depth } else { report.depth };
            for &question in &stage.problem.questions {
                let mut answers = stage.answers.iter().filter(|(asked, ..)| *asked == question);
                if question == Question::Endings {
                    let ending = |(_, lines, witness): &(_, Vec<_>, Option<_>)| Ending {
                        lines: lines.clone(),
                        witness: witness.clone(),
                    };
                    report.endings.extend(answers.map(ending));
                    report.has_all_endings = Some(stage.progress.covers(Cut::AfterFaults));
                } else {
                    report
                        .findings
                        .push(stage.finding(question, answers.next().map(|(.., witness)| witness)));
                }
            }
        }
        report.verdict = worst(&report);
        report
    }
}

fn worst(report: &Report) -> Verdict {
    let counted = report.findings.iter().filter(|it| it.counts).map(|it| it.verdict);
    let endings = (report.has_all_endings == Some(false)).then_some(Verdict::Unfinished);
    counted.chain(endings).max().unwrap_or(Verdict::Holds)
}

impl Stage {
    fn finding(&self, question: Question, answer: Option<&Option<Witness>>) -> Finding {
        let is_wanted = self.problem.shape(question) == Shape::Possibility;
        let verdict = match answer {
            // That something cannot happen must not rest on the bound for retries.
            None if !self.progress.covers(if is_wanted { Cut::None } else { Cut::AfterFaults }) => {
                Verdict::Unfinished
            }
            _ if answer.is_some() == is_wanted => Verdict::Holds,
            _ => Verdict::Violated,
        };
        let witness = answer.cloned().flatten();
        let (name, title) = words::heading(&self.problem, question);
        let summary = words::summary(verdict, is_wanted, witness.as_ref(), &self.progress);
        Finding {
            name,
            title,
            counts: self.counts,
            is_question: is_wanted,
            has_started: self.progress.states > 0 || verdict != Verdict::Unfinished,
            verdict,
            summary,
            witness,
        }
    }
}
