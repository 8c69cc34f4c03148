//! The lines between `rules` and `end`: first the declarations, then the rules.

mod action;
mod trigger;

use std::sync::Arc;

use offerlab_model::rules::{Footing, Goal, INSTANCE, Program, Rule, Rules, State, Variable};
use offerlab_model::{Cluster, rules};
use offerlab_resources::Name;

use super::words::{Parsed, Words};
use crate::{Diagnostic, limits};

const DECLARATIONS: &[&str] =
    &["name", "goal", "instances", "state", "ids", "stored", "acknowledge by rule"];
const RULE_STARTS: &[&str] = &["in", "on"];

/// A `rules` block that is being read.
pub(super) struct Block {
    line: usize,
    framework: Name,
    program: Program,
    has_goal: bool,
}

impl Block {
    pub(super) fn open(words: &mut Words) -> Parsed<Self> {
        let program = Program { instances: 1, ..Program::default() };
        Ok(Self { line: words.line, framework: Self::owner(words)?, program, has_goal: false })
    }

    pub(super) fn never_ends(&self) -> Diagnostic {
        Diagnostic::at_line(self.line, "these rules never end", "Add a line `end` after them.")
    }

    fn owner(words: &mut Words) -> Parsed<Name> {
        let framework = words.framework()?;
        let mut frameworks = words.cluster.frameworks.iter();
        if frameworks.any(|f| f.info.name == framework && (f.rules.is_some() || f.idle.is_some())) {
            let message = format!("{framework} already has rules, or is idle");
            return Err(words.error(message, "Keep one of the two."));
        }
        words.end().map(|()| framework)
    }

    /// Reads any line but `end`.
    pub(super) fn read(&mut self, words: &mut Words) -> Parsed<()> {
        self.program.source.extend([words.source, "\n"]);
        match words.peek() {
            None => return Ok(()),
            Some(first) if RULE_STARTS.contains(&first) => self.rule(words)?,
            _ if self.program.rules.is_empty() => self.declaration(words)?,
            _ if DECLARATIONS.iter().any(|phrase| { *words }.eat(phrase)) => {
                let help = "Move this line up.";
                return Err(words.error_ahead("declarations come before the first rule", help));
            }
            _ => self.action(words)?,
        }
        words.end()
    }

    pub(super) fn close(self, cluster: &mut Cluster) -> Parsed<()> {
        let lacks = |what: &str, help: &str| {
            Err(Diagnostic::at_line(self.line, format!("these rules have no {what}"), help))
        };
        if self.program.states.is_empty() {
            return lacks("state", "Add a line such as `state Waiting`.");
        } else if !self.has_goal {
            return lacks("goal", "Add a line such as `goal running on reservation`.");
        }
        let own = cluster.frameworks.iter_mut().find(|f| f.info.name == self.framework);
        if let Some(framework) = own {
            framework.rules = Some(Rules(Arc::new(self.program)));
        }
        Ok(())
    }

    fn declaration(&mut self, words: &mut Words) -> Parsed<()> {
        let program = &mut self.program;
        let choices = [DECLARATIONS, RULE_STARTS, &["end"]].concat();
        match words.choose("a declaration or a rule", &choices)? {
            "name" => program.title = words.rest().to_owned(),
            "goal" if self.has_goal => {
                return Err(words.error("these rules already have a goal", "Keep one of the two."));
            }
            "goal" => {
                self.has_goal = true;
                program.goal = words.goal()?;
            }
            "instances" => {
                program.instances = words.count()?;
                if !(1..=limits::INSTANCES).contains(&program.instances) {
                    let message = format!("rules manage 1 to {} instances", limits::INSTANCES);
                    return Err(words.error(message, "Write 1 or 2."));
                }
            }
            "state" => {
                let name = words.name("the state's name")?;
                if program.states.iter().any(|state| state.name == name) {
                    return Err(
                        words.error(format!("there is already a state {name}"), "Rename one.")
                    );
                }
                let state = program.states.push_mut(State { name, deadline: None });
                if words.option(&["deadline"])?.is_some() {
                    state.deadline = Some(words.duration()?).filter(|time| time.0 > 0);
                    let zero =
                        || words.error("a deadline must be above zero", "Write one such as 20s.");
                    state.deadline.ok_or_else(zero)?;
                }
            }
            "ids" => {
                for name in words.names("one or more names for ids")? {
                    let is_plain = rules::first_variable(&format!("${name}"))
                        .is_some_and(|(_, _, rest)| rest.is_empty());
                    if !is_plain || name == INSTANCE || name == "state" {
                        let help = "Use letters, digits and _, and neither `instance` nor `state`.";
                        return Err(words.error(format!("`{name}` cannot name an id"), help));
                    }
                    if program.variables.iter().any(|known| known.name == name) {
                        return Err(
                            words.error(format!("there is already an id {name}"), "Rename one.")
                        );
                    }
                    program.variables.push(Variable { name, is_stored: false });
                }
            }
            "stored" => {
                for name in words.names("`state`, or an id")? {
                    match name == "state" {
                        true => self.program.stores_state = true,
                        false => {
                            let at = self.variable(words, name)?;
                            self.program.variables[at].is_stored = true;
                        }
                    }
                }
            }
            _ => program.acknowledges_by_rule = true,
        }
        self.check_size(words)
    }

    fn rule(&mut self, words: &mut Words) -> Parsed<()> {
        let (start, mut states) = (*words, Vec::new());
        if words.eat("in") {
            for name in words.names("one or more states")? {
                states.push(self.state(words, name)?);
            }
        }
        words.choose("`on`, and a trigger", &["on"])?;
        let trigger = self.trigger(words, &states)?;
        self.check_variables(words, &start)?;
        let heading = Name::new(words.since(&start));
        self.program.rules.push(Rule { heading, states, trigger, actions: Vec::new() });
        self.check_size(words)
    }

    fn state(&self, words: &Words, name: Name) -> Parsed<usize> {
        let known: Vec<_> = self.program.states.iter().map(|state| state.name.as_str()).collect();
        known
            .iter()
            .position(|state| name == *state)
            .ok_or_else(|| words.unknown(name, "a state", &known))
    }

    fn variable(&self, words: &Words, name: Name) -> Parsed<usize> {
        let known: Vec<_> = self.program.variables.iter().map(|one| one.name.as_str()).collect();
        let unknown = || words.unknown(name, "an id that `ids` declares", &known);
        known.iter().position(|variable| name == *variable).ok_or_else(unknown)
    }

    /// Every `$name` since `start` must be declared.
    fn check_variables(&self, words: &Words, start: &Words) -> Parsed<()> {
        let mut rest = words.since(start);
        while let Some((_, name, after)) = rules::first_variable(rest) {
            if name != INSTANCE {
                self.variable(&words.spanning(start), Name::new(name))?;
            }
            rest = after;
        }
        Ok(())
    }

    fn check_size(&self, words: &Words) -> Parsed<()> {
        let Program { states, variables, rules, .. } = &self.program;
        let actions = rules.last().map_or(0, |rule| rule.actions.len());
        if [states.len(), variables.len(), rules.len(), actions].iter().any(|&n| n > limits::RULES)
        {
            let most = limits::RULES;
            let message =
                format!("states, ids, rules and a rule's actions are limited to {most} each");
            return Err(words.error(message, "Remove some."));
        }
        Ok(())
    }
}

impl Words<'_> {
    fn goal(&mut self) -> Parsed<Goal> {
        if self.peek() == Some("uninstalled") {
            let help = "Write `goal running then uninstalled`.";
            return Err(self.error_ahead("an uninstall follows another goal", help));
        }
        let finishes = self.choose("a goal", &["running", "finished"])? == "finished";
        let footing = match self.option(&["on reservation", "on volume", "then uninstalled"])? {
            Some("then uninstalled") => {
                return Ok(Goal { finishes, uninstalls: true, ..Goal::default() });
            }
            Some("on volume") => Footing::Volume,
            Some(_) => Footing::Reservation,
            None => Footing::Anything,
        };
        let uninstalls = self.option(&["then uninstalled"])?.is_some();
        Ok(Goal { finishes, footing, uninstalls })
    }
}
