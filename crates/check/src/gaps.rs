//! The ways in which a check can test less than it says, and the rules that it never used.

use offerlab_model::rules::Rules;
use offerlab_resources::Name;
use offerlab_scenario::Run;
use offerlab_scenario::plan::{FaultKind, Property};
use offerlab_wire::UnfiredRule;

use crate::Question;
use crate::coverage::{Coverage, Deed};
use crate::moves::PATIENCE;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Gap {
    /// A clause, such as "the scheduler never acts".
    pub(crate) cause: String,
    /// Only a gap of the check as a whole has one.
    pub(crate) remedy: Option<&'static str>,
    /// If not, searching on may still close it.
    pub(crate) is_certain: bool,
}

impl Gap {
    /// For a gap of the check as a whole.
    pub(crate) fn sentences(&self) -> Option<String> {
        let mut cause = self.cause.chars();
        let first = cause.next()?.to_ascii_uppercase();
        Some(format!("{first}{}. {}", cause.as_str(), self.remedy?))
    }
}

pub(crate) struct Survey<'a> {
    pub(crate) run: &'a Run,
    pub(crate) coverage: &'a Coverage,
    /// Whether the search has met every state within its bounds.
    pub(crate) is_complete: bool,
}

impl Survey<'_> {
    /// An example speaks for itself, however little the scheduler does.
    pub(crate) fn gaps(&self, question: Question, has_example: bool) -> Vec<Gap> {
        let mut gaps = Vec::new();
        if let Question::Claim(index) = question {
            let (condition, world) =
                (&self.run.plan().claims[index].condition, &self.run.now().world);
            let missing = self.coverage.census.missing(condition, world);
            gaps.extend(missing.into_iter().map(|cause| self.gap(cause, None)));
        }
        if !has_example {
            let gap = self.idleness(question).or_else(|| self.refusal(question));
            gaps.extend(gap.or_else(|| self.late_start()));
            gaps.extend(self.endless_deadline());
        }
        gaps.extend(self.unfired_faults());
        gaps
    }

    fn gap(&self, cause: String, remedy: Option<&'static str>) -> Gap {
        Gap { cause, remedy, is_certain: self.is_complete }
    }

    fn programs(&self) -> impl Iterator<Item = (Name, &Rules)> {
        let frameworks = self.run.cluster().frameworks.iter();
        frameworks.filter_map(|it| Some((it.info.name, it.rules.as_ref()?)))
    }

    fn has_done(&self, framework: Option<Name>, least: Deed) -> bool {
        let mut deeds = self.coverage.deeds.iter();
        deeds.any(|&(name, deed)| deed >= least && framework.is_none_or(|own| own == name))
    }

    fn idleness(&self, question: Question) -> Option<Gap> {
        const BY_RULES: &str = "Look at the rules that never fired, and at what the offers hold.";
        const BY_STEPS: &str = "Give a framework rules, or make a call before the search starts.";
        let has_rules = self.programs().next().is_some();
        let remedy = Some(if has_rules { BY_RULES } else { BY_STEPS });
        let has_operations = self.programs().any(|(_, rules)| rules.operations().next().is_some());
        let least = if has_operations { Deed::Operation } else { Deed::Request };
        let (framework, least) = match question {
            Question::Property(one) if Property::OF_SCHEDULER.contains(&one) => {
                let mut names = self.programs().map(|(name, _)| Some(name));
                (names.find(|&name| !self.has_done(name, Deed::Operation))?, Deed::Operation)
            }
            Question::Endings => (None, Deed::Operation),
            Question::Claim(_) if !has_rules && self.coverage.census.has_operator_call => {
                return None;
            }
            _ => (None, least),
        };
        let who = framework.map_or("the scheduler".to_owned(), |it| format!("the scheduler {it}"));
        let what = match least {
            Deed::Operation if self.has_done(framework, Deed::Upkeep) => {
                "it sends no ACCEPT with an operation or a task"
            }
            _ => "it makes no call that asks for anything",
        };
        let cause = format!("{who} never acts: {what}");
        (!self.has_done(framework, least)).then(|| self.gap(cause, remedy))
    }

    /// A scheduler that is given nothing has nothing to leak, to lose or to run twice.
    fn refusal(&self, question: Question) -> Option<Gap> {
        const REMEDY: &str = "Play the run to see why.";
        let Question::Property(property) = question else { return None };
        let (name, _) = self.programs().find(|(name, _)| !self.coverage.served.contains(name))?;
        let cause = format!("every operation and task of the scheduler {name} is refused");
        Property::OF_SCHEDULER.contains(&property).then(|| self.gap(cause, Some(REMEDY)))
    }

    /// What a rule does on such a deadline is never seen.
    fn endless_deadline(&self) -> Option<Gap> {
        let mut states = self.programs().flat_map(|(_, rules)| &rules.states);
        let state = states.find(|state| state.deadline.is_some_and(|time| time >= PATIENCE))?;
        let cause = format!(
            "the deadline of the state {} never fires, since it is an hour or more",
            state.name
        );
        Some(Gap { cause, remedy: Some("Make it 59m or less."), is_certain: true })
    }

    /// A search from the end of a run misses all that could have gone wrong on the way there. It
    /// counts only if the text asks for that start, and a fault or a call then happens.
    fn late_start(&self) -> Option<Gap> {
        const REMEDY: &str = "Start it earlier: put a line `search from here` above the steps.";
        let (run, coverage) = (self.run, self.coverage);
        let has_work = match run.has_chosen_start() {
            true => !coverage.faults.is_empty() || coverage.most_done >= Some(Deed::Request),
            false => coverage.most_done_without_fault == Some(Deed::Operation),
        };
        let is_at_rest = run.position() > 0 && run.now().world.busy_links().is_empty();
        let is_late = is_at_rest || (run.has_followed_a_rule() && !run.has_chosen_start());
        let what = match self.programs().next() {
            Some(_) if is_late && !has_work => "the scheduler has done its work",
            _ if !coverage.has_moved => "nothing more can happen",
            _ => return None,
        };
        let cause = format!("the search starts at step {}, where {what}", run.position());
        Some(self.gap(cause, Some(REMEDY)))
    }

    /// A line that names no kind asks for whichever can happen.
    fn unfired_faults(&self) -> Vec<Gap> {
        let (fired, mut gaps) = (&self.coverage.faults, Vec::new());
        for allowance in self.run.plan().faults.iter().filter(|it| it.count > 0) {
            if allowance.kinds.is_empty() && !fired.iter().any(|&kind| allowance.covers(kind)) {
                let remedy = "Write `check faults 0` if none is meant to.";
                gaps.push(self.gap("no fault can ever occur".to_owned(), Some(remedy)));
            }
            let unfired = allowance.kinds.iter().filter(|kind| !fired.contains(kind));
            gaps.extend(unfired.map(|&kind| self.unfired(kind)));
        }
        gaps
    }

    fn unfired(&self, kind: FaultKind) -> Gap {
        let cause = format!("no `{}` fault can ever occur", kind.as_str());
        let needs_provider =
            matches!(kind, FaultKind::Provider | FaultKind::Capacity | FaultKind::Quirk);
        if needs_provider && self.run.cluster().providers.is_empty() {
            return Gap {
                cause: format!("{cause}, since the cluster has no provider"),
                remedy: Some("Declare a provider, or take that kind out of `check faults`."),
                is_certain: true,
            };
        }
        let remedy = "Nothing that it could strike happens after the start. Start earlier, or \
                      take that kind out of `check faults`.";
        self.gap(cause, Some(remedy))
    }

    pub(crate) fn unfired_rules(&self) -> Vec<UnfiredRule> {
        let mut unfired = Vec::new();
        for (framework, program) in self.programs().filter(|_| self.is_complete) {
            let lines = self.run.rule_lines(framework);
            for ((at, rule), line) in program.rules.iter().enumerate().zip(lines) {
                // Of two rules with one heading, the first always wins.
                let is_shadowed = program.rules[..at].iter().any(|it| it.heading == rule.heading);
                if is_shadowed || !self.coverage.rules.contains(&(framework, rule.heading)) {
                    let (framework, text) = (framework.to_string(), rule.heading.to_string());
                    unfired.push(UnfiredRule { framework, line, text });
                }
            }
        }
        unfired
    }
}

/// What the `check` lines ask for in vain, whatever a search would find.
pub(crate) fn unasked(run: &Run, counted: &[Question]) -> Option<String> {
    let is_left_out = |&property: &Property| !counted.contains(&Question::Property(property));
    let sentences = if counted.is_empty() {
        "Nothing of yours was checked: the scenario has no rules, and no `check` line asks \
         anything. Give a framework rules, or add a line such as `check mesos`."
    } else if run.plan().properties.iter().any(is_left_out) {
        "The properties of a scheduler were not checked, since no framework has rules. Give a \
         framework rules, or leave those properties out."
    } else {
        return None;
    };
    Some(sentences.to_owned())
}
