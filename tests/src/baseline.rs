//! The checker's graph as a stateright model: the cross-check, and the baseline for speed.

use offerlab_check::{Move, Node, Problem, Question, Shape};
use offerlab_scenario::Run;
use stateright::{Checker, Model, Property};

pub struct Baseline {
    start: Node,
    problem: Problem,
    /// The questions that one state can answer. stateright has no "can still reach".
    questions: Vec<Question>,
}

/// What an exhausted graph holds.
#[derive(Debug, PartialEq, Eq)]
pub struct Census {
    pub states: usize,
    /// The safety properties that some state violates, and the possibilities that some state shows.
    pub answered: Vec<Question>,
}

type Test = fn(&Baseline, &Node) -> bool;

/// stateright takes plain functions and fixed names, so each question is known by its place.
macro_rules! tests {
    ($($at:literal)*) => {
        [$((stringify!($at), (|model, node| node.hits & model.questions[$at].bit() == 0) as Test),)*]
    };
}
const TESTS: [(&str, Test); 32] =
    tests!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);

pub fn is_of_one_state(problem: &Problem, question: Question) -> bool {
    matches!(problem.shape(question), Shape::Safety | Shape::Possibility)
}

impl Model for Baseline {
    type State = Node;
    type Action = Move;

    fn init_states(&self) -> Vec<Node> {
        vec![self.start.clone()]
    }

    fn actions(&self, node: &Node, moves: &mut Vec<Move>) {
        moves.append(&mut node.moves(&self.problem));
    }

    fn next_state(&self, node: &Node, chosen: Move) -> Option<Node> {
        node.after(&self.problem, &chosen).ok()
    }

    fn within_boundary(&self, node: &Node) -> bool {
        node.retries() <= self.problem.retries
    }

    fn properties(&self) -> Vec<Property<Self>> {
        let asked = TESTS.iter().take(self.questions.len());
        // It would stop once every property had failed.
        let go_on = Property::always("exhausted", |_, _| true);
        asked.map(|&(name, test)| Property::always(name, test)).chain([go_on]).collect()
    }
}

/// stateright's breadth-first search.
pub fn census(run: &Run, problem: &Problem, threads: usize) -> Census {
    let mut questions = problem.questions.clone();
    questions.retain(|&question| is_of_one_state(problem, question));
    let model = Baseline {
        start: Node::start(run, problem),
        problem: problem.clone(),
        questions: questions.clone(),
    };
    let checker = model.checker().threads(threads).spawn_bfs().join();
    let found = checker.discoveries();
    let answered = questions.iter().zip(TESTS).filter(|(_, (name, _))| found.contains_key(name));
    Census {
        states: checker.unique_state_count(),
        answered: answered.map(|(&question, _)| question).collect(),
    }
}
