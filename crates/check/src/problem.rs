//! What one search is asked: where it starts, within which bounds, and which questions.

use std::collections::BTreeMap;
use std::fmt;

use offerlab_model::rules::Rules;
use offerlab_model::{Actor, Fact, FrameworkInfo, Link, World};
use offerlab_resources::{Name, Resources};
use offerlab_scenario::plan::{Allowance, Claim, Mode, Property};
use offerlab_scenario::{Diagnostic, History, Run};

use crate::budget::Budget;

/// Each has a bit in a `u32`.
const MOST_ACTORS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Property(Property),
    /// An index into the plan's claims.
    Claim(usize),
    Endings,
}

/// What it means when a state has a question's bit set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The property is violated here.
    Safety,
    /// The thing can happen.
    Possibility,
    /// This is a target, and one must stay within reach without a further fault.
    Recovery,
    /// The search has an answer of its own for this question.
    Special,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub questions: Vec<Question>,
    pub(crate) claims: Vec<Claim>,
    /// The narrowest first.
    pub(crate) allowances: Vec<Allowance>,
    /// States in which a scheduler has retried more often are out of bounds.
    pub retries: usize,
    pub(crate) actors: Vec<Actor>,
    pub(crate) links: Vec<Link>,
    /// The moves that only the first state has.
    pub(crate) openings: Vec<offerlab_model::Action>,
    pub(crate) programs: Vec<(std::sync::Arc<FrameworkInfo>, Rules)>,
    /// What others had reserved on each agent before the search began, which no scheduler here can leak.
    pub(crate) foreign: BTreeMap<Name, Resources>,
    /// The bits of the questions, and of those that they rest on.
    asked: u64,
    /// The bits of the questions that a single state answers.
    pub(crate) alarms: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unsearchable {
    TooLarge,
    /// Only a scheduler's properties are asked for.
    NoRules,
    /// From [`Run::condition_errors`].
    Conditions(Vec<Diagnostic>),
}

impl fmt::Display for Unsearchable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "a search is limited to {MOST_ACTORS} actors"),
            Self::NoRules => {
                f.write_str("the properties of a scheduler need a framework with `rules`")
            }
            Self::Conditions(errors) => {
                let all: Vec<_> = errors.iter().map(Diagnostic::to_string).collect();
                f.write_str(all.join(" ").trim_end_matches('.'))
            }
        }
    }
}

impl Unsearchable {
    /// With a closing mark.
    pub fn sentence(&self) -> String {
        let text = self.to_string();
        if text.ends_with('?') { text } else { text + "." }
    }
}

impl std::error::Error for Unsearchable {}

impl Question {
    pub fn bit(self) -> u64 {
        1 << match self {
            Self::Property(property) => property as usize,
            Self::Endings => Property::ALL.len(),
            Self::Claim(index) => Property::ALL.len() + 1 + index,
        }
    }

    /// Those that count, and those about Mesos that are listed apart.
    pub fn of(run: &Run) -> (Vec<Self>, Vec<Self>) {
        let plan = run.plan();
        let has_rules = run.cluster().frameworks.iter().any(|framework| framework.rules.is_some());
        let (chosen, apart) = match &plan.properties[..] {
            [] => (Property::OF_SCHEDULER, Property::OF_MESOS),
            chosen => (chosen, &[][..]),
        };
        let applies =
            |property: &&Property| has_rules || !Property::OF_SCHEDULER.contains(property);
        let mut counted: Vec<_> =
            chosen.iter().filter(applies).map(|&p| Self::Property(p)).collect();
        counted.extend((0..plan.claims.len()).map(Self::Claim));
        counted.extend(plan.endings.then_some(Self::Endings));
        (counted, apart.iter().map(|&property| Self::Property(property)).collect())
    }
}

impl Problem {
    /// The bounds come from the run's `check` lines.
    pub fn new(run: &Run, questions: Vec<Question>) -> Result<Self, Unsearchable> {
        let (plan, world): (_, &World) = (run.plan(), &run.now().world);
        if world.actors().len() > MOST_ACTORS {
            return Err(Unsearchable::TooLarge);
        }
        let mut allowances = plan.allowances();
        allowances.sort_by_key(Budget::breadth);
        let frameworks = run.cluster().frameworks.iter();
        let programs: Vec<_> =
            frameworks.filter_map(|f| Some((f.info.clone(), f.rules.clone()?))).collect();
        let mut asked = questions.iter().fold(0, |bits, question| bits | question.bit());
        if questions.contains(&Question::Property(Property::NotStarved)) {
            asked |= Question::Property(Property::NotStuck).bit();
        }
        let mut problem = Self {
            questions,
            claims: plan.claims.clone(),
            allowances,
            retries: most_retries(world) + usize::from(plan.retries()),
            actors: world.actors(),
            links: world.links(),
            openings: crate::moves::openings(run.history()),
            foreign: reserved_by_others(run.history(), &programs),
            programs,
            asked,
            alarms: 0,
        };
        let is_alarm =
            |it: &&Question| matches!(problem.shape(**it), Shape::Safety | Shape::Possibility);
        problem.alarms =
            problem.questions.iter().filter(is_alarm).fold(0, |all, it| all | it.bit());
        Ok(problem)
    }

    pub fn shape(&self, question: Question) -> Shape {
        use Property::*;
        match question {
            Question::Property(
                NotStuck | NoLeak | NoDoubleReservation | OperationsAnswered | StatusesAcknowledged
                | TasksAnswered,
            ) => Shape::Recovery,
            Question::Property(NotStarved) | Question::Endings => Shape::Special,
            Question::Property(_) => Shape::Safety,
            Question::Claim(index) => match self.claims[index].mode {
                Mode::Always | Mode::Never => Shape::Safety,
                Mode::Eventually => Shape::Recovery,
                Mode::Possible => Shape::Possibility,
            },
        }
    }

    /// A goal counts only with nothing in flight: a task that is killed on sight does not run.
    pub fn needs_quiet(&self, question: Question) -> bool {
        matches!(question, Question::Property(Property::NotStuck | Property::NotStarved))
    }

    pub(crate) fn asks(&self, property: Property) -> bool {
        self.asked & Question::Property(property).bit() != 0
    }

    pub(crate) fn asks_endings(&self) -> bool {
        self.asked & Question::Endings.bit() != 0
    }

    /// The claims that are asked, each with its question.
    pub(crate) fn asked_claims(&self) -> impl Iterator<Item = (Question, &Claim)> {
        let claims = self.claims.iter().enumerate().map(|(at, claim)| (Question::Claim(at), claim));
        claims.filter(|(question, _)| self.asked & question.bit() != 0)
    }

    pub(crate) fn slot(&self, actor: Actor) -> usize {
        self.actors.iter().position(|known| *known == actor).unwrap_or(0)
    }

    pub(crate) fn rules(&self, framework: Name) -> Option<&Rules> {
        self.programs.iter().find(|(info, _)| info.name == framework).map(|(_, rules)| rules)
    }

    pub(crate) fn tasks_finish(&self, framework: Name) -> bool {
        self.rules(framework).is_some_and(|rules| rules.goal.finishes)
    }
}

pub(crate) fn most_retries(world: &World) -> usize {
    let memories = world.schedulers().filter_map(|scheduler| scheduler.rules.as_ref());
    memories.map(|memory| memory.retries()).max().unwrap_or(0)
}

pub(crate) fn reserved_by_others(
    history: &History,
    programs: &[(std::sync::Arc<FrameworkInfo>, Rules)],
) -> BTreeMap<Name, Resources> {
    let mut reserved = BTreeMap::<_, Resources>::new();
    for (event, _) in history.iter().flat_map(|moment| moment.events()) {
        if let Fact::Speculated(submission) = &event.fact
            && programs.iter().all(|(info, _)| Some(info.name) != submission.framework())
        {
            *reserved.entry(submission.agent.name).or_default() +=
                &crate::monitor::holdings::made_by(submission);
        }
    }
    reserved
}
