//! The properties, over one run that a real program takes part in.
//!
//! A search knows whether a goal is still within reach. Here nobody does, so whoever drives the run
//! decides when it has waited long enough, and what is unmet then is violated.

mod menu;
mod tally;

use std::sync::Arc;

use offerlab_model::rules::{self, Program, Rules};
use offerlab_model::{Call, Fault, SchedulerFault, World};
use offerlab_scenario::plan::{Mode, Property};
use offerlab_scenario::{Census, History, Run};

pub use menu::{faults, fits, repairs};
pub use tally::{Goal, Tally};

use crate::monitor::{Monitor, Scene};
use crate::problem::reserved_by_others;
use crate::{Problem, Question, Shape, words};

pub const STUCK: Question = Question::Property(Property::NotStuck);
pub const STARVED: Question = Question::Property(Property::NotStarved);
pub const EXTRA_TASK: Question = Question::Property(Property::NoExtraTask);

/// The questions that a scenario's `check` lines ask of a program, or why they cannot be asked.
pub fn questions(run: &Run) -> Result<Vec<Question>, String> {
    let plan = run.plan();
    let needs_search = |line: &str| {
        Err(format!(
            "`check {line}` needs a search of every ordering, which a program does not get"
        ))
    };
    let is_of_rest =
        |it: &&Property| matches!(it, Property::AgentTotalsAgree | Property::ProviderTotalsAgree);
    if let Some(property) = plan.properties.iter().find(is_of_rest) {
        return needs_search(property.as_str());
    } else if plan.claims.iter().any(|claim| claim.mode == Mode::Possible) {
        return needs_search("possible");
    } else if plan.endings {
        return needs_search("endings");
    }
    let properties =
        if plan.properties.is_empty() { Property::OF_SCHEDULER } else { &plan.properties };
    let properties = properties.iter().map(|&property| Question::Property(property));
    Ok(properties.chain((0..plan.claims.len()).map(Question::Claim)).collect())
}

pub struct Watch {
    problem: Problem,
    monitor: Option<Monitor>,
    goal: Goal,
    /// What the monitors need to know of a scheduler. It has no rule.
    stand_in: Rules,
    tally: Tally,
    census: Census,
    steps: usize,
    /// What the latest state meets of what must be met in the end.
    met: u64,
    /// The same just before the program tore down or hung up, unless it has come back since.
    met_at_parting: u64,
    breaches: Vec<(Question, usize)>,
}

impl Watch {
    /// For a session that goes on from the cursor of `run`.
    pub fn new(run: &Run, questions: Vec<Question>, goal: Goal) -> Result<Self, String> {
        let mut problem = Problem::new(run, questions).map_err(|why| why.to_string())?;
        problem.foreign = reserved_by_others(run.history(), &[]);
        let program = Program {
            goal: rules::Goal { finishes: true, ..rules::Goal::default() },
            instances: goal.most_launches,
            ..Program::default()
        };
        Ok(Self {
            problem,
            monitor: None,
            goal,
            stand_in: Rules(Arc::new(program)),
            tally: Tally::default(),
            census: Census::of(run.history()),
            steps: 0,
            met: 0,
            met_at_parting: 0,
            breaches: Vec::new(),
        })
    }

    /// Takes in the last step of `history`.
    pub fn see(&mut self, history: &History) {
        let [.., earlier, moment] = history else { return };
        let programs = moment.world.schedulers().filter(|scheduler| scheduler.is_program);
        self.problem.programs =
            programs.map(|it| (it.info.clone(), self.stand_in.clone())).collect();
        self.steps += 1;
        let mut world = earlier.world.clone();
        for turn in &moment.turns {
            let before = world.clone();
            if world.apply(&turn.action).is_err() {
                return;
            }
            self.note_parting(&turn.action);
            self.tally.see(&world, &turn.events);
            let problem = &self.problem;
            let monitor = self
                .monitor
                .get_or_insert_with(|| Monitor::observing(&history[..history.len() - 1], problem));
            let hits = Scene::new(problem, &before, &world, monitor).see(&turn.events).0
                | monitor.look(problem, &world);
            self.judge(hits);
            if !self.problem.claims.is_empty() {
                for event in &turn.events {
                    self.census.see(event);
                    self.census.see_holdings(&world, event.actor);
                }
            }
        }
    }

    fn note_parting(&mut self, action: &offerlab_model::Action) {
        use offerlab_model::Action;
        match action {
            Action::Call { call: Call::Subscribe { .. }, .. } => self.met_at_parting = 0,
            Action::Call { call: Call::Teardown, .. }
            | Action::Fault(Fault::Scheduler(_, SchedulerFault::Disconnect)) => {
                self.met_at_parting |= self.met
            }
            _ => {}
        }
    }

    /// The monitors count tasks by framework, but a program may make a new framework at each start.
    fn judge(&mut self, hits: u64) {
        let mut hits = hits & !(STUCK.bit() | STARVED.bit() | EXTRA_TASK.bit());
        hits |= if self.tally.meets(self.goal) { STUCK.bit() } else { 0 };
        hits |= if self.tally.exceeds(self.goal) { EXTRA_TASK.bit() } else { 0 };
        self.met = hits;
        for &question in &self.problem.questions {
            let is_new = self.breaches.iter().all(|(known, _)| *known != question);
            if is_new && hits & question.bit() != 0 && self.problem.shape(question) == Shape::Safety
            {
                self.breaches.push((question, self.steps));
            }
        }
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    pub fn has_reached_goal(&self) -> bool {
        self.tally.meets(self.goal)
    }

    /// What has been violated for good, each with its step.
    pub fn breaches(&self) -> &[(Question, usize)] {
        &self.breaches
    }

    /// What must come true in the end, and has not.
    pub fn unmet(&self) -> Vec<Question> {
        // A program that only passes through its goal takes its tasks with it when it goes.
        let met = self.met | if self.goal.is_passing { self.met_at_parting } else { 0 };
        let is_unmet = |question: &Question| {
            self.problem.shape(*question) == Shape::Recovery && met & question.bit() == 0
        };
        self.problem.questions.iter().copied().filter(is_unmet).collect()
    }

    /// For each of the user's conditions, what it names that this run never had.
    pub fn unseen(&self, world: &World) -> Vec<(Question, Vec<String>)> {
        let claims = self.problem.asked_claims();
        claims
            .map(|(question, claim)| (question, self.census.missing(&claim.condition, world)))
            .collect()
    }

    /// The name that follows `check`, and the title.
    pub fn heading(&self, question: Question) -> (String, String) {
        words::heading(&self.problem, question)
    }

    /// What is so when the question is violated, as a clause.
    pub fn violation(&self, question: Question) -> String {
        match question {
            STUCK => self.tally.shortfall(self.goal),
            EXTRA_TASK => self.tally.excess(self.goal),
            Question::Property(Property::NoLeak) => {
                "a volume or an amount of reserved resources is held, and no task uses it"
                    .to_owned()
            }
            Question::Property(Property::NoDoubleReservation) => {
                "more is reserved than the program's tasks need".to_owned()
            }
            Question::Claim(index) if self.problem.shape(question) == Shape::Recovery => {
                format!("`{}` has not come true", self.problem.claims[index].text)
            }
            _ => words::what(&self.problem, question),
        }
    }
}
