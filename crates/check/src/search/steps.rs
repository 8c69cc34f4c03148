//! The steps that the search tries in a state, with the reductions that leave some out.

use offerlab_model::{Action, AgentFault, Fault};

use super::{Cut, Search};
use crate::coverage::Taken;
use crate::space::{Choice, Haste, Hazards, Outcome, Row, Scope, Threat, Urge};

/// What the steps have shown besides their states.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) cut: Cut,
    /// Those that the coverage lacks.
    pub(super) taken: Vec<Taken>,
}

pub(super) struct Step {
    /// An executor's choice to report TASK_STARTING, which is put off until the step that uses it.
    pub(super) prelude: Option<Choice>,
    pub(super) choice: Choice,
    pub(super) row: Row,
    pub(super) hazards: Hazards,
    pub(super) is_usual: bool,
    /// It is a fault, or comes after one.
    pub(super) is_faulty: bool,
}

impl Search {
    pub(super) fn haste(&self, wary_of: Hazards) -> Option<Haste> {
        let (most_retries, threat) = (self.space.problem.retries, Threat::Faults);
        self.is_reduced.then_some(Haste { wary_of, most_retries, threat, changes_looks: true })
    }

    /// The state itself, if it has no step that may be taken at once.
    pub(super) fn rested<'a>(&self, row: &'a [u32]) -> Option<&'a [u32]> {
        let haste = self.haste(Hazards::NONE)?;
        self.space.eager_steps(row, haste).next().is_none().then_some(row)
    }

    /// `ahead` are the state's hazards, and `choices` is room to work in.
    pub(super) fn each_step(
        &self,
        row: &[u32],
        ahead: Hazards,
        choices: &mut Vec<Choice>,
        notes: &mut Notes,
        mut visit: impl FnMut(Step, &mut Notes),
    ) {
        let (space, haste) = (&self.space, self.haste(Hazards::NONE));
        choices.clear();
        space.choices(row, Scope::All, choices);
        // A step that would be eager but for the faults to come is the usual one.
        let unafraid = haste.filter(|_| !space.budget(row).is_spent());
        let unafraid = unafraid.map(|haste| Haste { threat: Threat::Breaks, ..haste });
        let leads: Vec<_> =
            unafraid.into_iter().flat_map(|it| space.eager_steps(row, it)).collect();
        let usual = leads.first().copied().or_else(|| haste.and_then(|_| self.usual(choices)));
        let leaders: u32 = leads.iter().map(|lead| lead.mover()).sum();
        let leaders = if ahead.meets(Hazards::INTRUSION) { 0 } else { leaders };
        let mut take = |from: &[u32], prelude: Option<Choice>, choice: Choice| {
            let is_usual = prelude.is_none() && Some(choice) == usual;
            let Some(choice) = space.among_twins(from, choice, &self.twins) else { return };
            let outcome = space.step(from, choice);
            let follows_fault = space.has_spent_a_fault(from);
            let is_faulty =
                follows_fault || (choice.is_fault() && space.has_spent_a_fault(&outcome.row));
            if prelude.is_some() && space.will_report_starting(&outcome.row, choice) {
                return;
            } else if space.retries(&outcome.row) > space.problem.retries {
                let cut = if is_faulty { Cut::AfterFaults } else { Cut::WithoutFault };
                return notes.cut = notes.cut.max(cut);
            }
            self.note(notes, choice, &outcome, follows_fault);
            // The last fault can wait for an eager step that it does not touch. A timer cannot: it
            // may be free by then, and no hazard is carried back across a free timer.
            let can_wait = leaders & !outcome.touched != 0
                && space.budget(&outcome.row).is_spent()
                && !matches!(space.action(choice), Action::Fire { .. });
            if !can_wait {
                let hazards = space.hazards(from, choice, &outcome, Threat::Faults);
                let row = outcome.row;
                visit(Step { prelude, choice, row, hazards, is_usual, is_faulty }, notes);
            }
        };
        for &choice in choices.iter() {
            if !self.is_prelude(choice) {
                take(row, None, choice);
            } else if let Some(prelude) = space.among_twins(row, choice, &self.twins) {
                let (from, mut next) = (space.step(row, prelude).row, Vec::new());
                space.choices(&from, Scope::All, &mut next);
                let own = next.into_iter().filter(|it| it.mover() == prelude.mover());
                own.for_each(|choice| take(&from, Some(prelude), choice));
            }
        }
    }

    fn is_prelude(&self, choice: Choice) -> bool {
        self.is_reduced
            && choice.urge == Urge::Optional
            && matches!(
                self.space.action(choice),
                Action::Fault(Fault::Agent(_, AgentFault::ReportStartingOnce))
            )
    }

    /// The step that playing would take. Every recovery may count on it.
    fn usual(&self, choices: &[Choice]) -> Option<Choice> {
        let is_sure = |it: &Choice| {
            it.urge < Urge::Timer || (it.urge == Urge::Timer && !self.is_slow_filter(*it))
        };
        choices.iter().copied().filter(is_sure).min_by_key(|it| it.urge)
    }

    pub(super) fn note(
        &self,
        notes: &mut Notes,
        choice: Choice,
        step: &Outcome,
        follows_fault: bool,
    ) {
        let Some(sighting) = step.sighting else { return };
        let taken = Taken { sighting, is_fault: choice.is_fault(), follows_fault };
        if !self.coverage.has(taken) && !notes.taken.contains(&taken) {
            notes.taken.push(taken);
        }
    }

    /// The actions by which the search reached a state.
    pub(super) fn path_to(&self, mut id: u32) -> Vec<Action> {
        let mut choices = Vec::new();
        while let Some(parent) = self.ways.origins(id).next().filter(|_| id != 0) {
            let way = self.way(parent.state, id);
            debug_assert!(way.is_some(), "no step leads from a state to its child");
            choices.extend(way.into_iter().flatten().rev());
            id = parent.state;
        }
        choices.into_iter().rev().map(|it| self.space.action(it)).collect()
    }

    /// Nothing records which hazards were known when the way was found, so each set is tried.
    fn way(&self, from: u32, to: u32) -> Option<Vec<Choice>> {
        let (from, to, mut steps) = (self.rows.get(from), self.rows.get(to), Vec::new());
        let (choices, notes) = (&mut Vec::new(), &mut Notes::default());
        self.each_step(&from, Hazards::INTRUSION, choices, notes, |step, _| steps.push(step));
        let rested = self.rested(&from);
        Hazards::all_sets().find_map(|wary_of| {
            steps.iter().find_map(|step| {
                let (mut row, mut way) = (step.row.clone(), Vec::from_iter(step.prelude));
                way.push(step.choice);
                if let Some(haste) = self.haste(wary_of) {
                    self.space.hurry(rested, &mut row, haste, |choice, _| way.push(choice));
                }
                (row == to).then_some(way)
            })
        })
    }
}
