//! Reading scenario text. Each mistake is reported once, with its place and a suggestion.

mod call;
mod cluster;
mod condition;
mod design;
mod operation;
mod plan;
pub(crate) mod read_back;
mod rules;
mod searching;
mod step;
mod words;

use offerlab_model::{Cluster, Design, Lanes, Millis, Switch};
use offerlab_resources::Name;

use crate::plan::Plan;
use crate::script::{Entry, FORMAT, Marker, Script, Statement, TRUNK};
use crate::{CallSpec, Condition, Diagnostic, Step, limits};
use words::{Parsed, Words, find_actor};

/// More errors than this are more likely the wrong file than typing mistakes.
const MAX_ERRORS: usize = 20;

const KEYWORDS: &[&str] = &[
    "title",
    "description",
    "agent",
    "provider",
    "framework",
    "offer-timeout",
    "weight",
    "settle",
    "deliver",
    "drop",
    "delay",
    "wait",
    "allocate",
    "hold",
    "release",
    "operator",
    "expect",
    "note",
    "fork",
    "branch",
    "cursor",
];

pub(crate) fn parse(text: &str) -> Result<Script, Vec<Diagnostic>> {
    if text.len() > limits::TEXT_BYTES {
        let message = format!("a scenario is limited to {} bytes", limits::TEXT_BYTES);
        return Err(vec![Diagnostic::at_line(1, message, "Split it into several.")]);
    }
    let mut parser = Parser::default();
    let (mut errors, mut blamed) = (Vec::new(), Vec::new());
    for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        let Err(error) = parser.line(index + 1, line) else { continue };
        if parser.is_lost || parser.sections.is_empty() {
            // It may itself follow from an earlier error.
            return Err(if errors.is_empty() { vec![error] } else { errors });
        }
        // After an actor is renamed, its old name is wrong wherever it stands.
        let word: String = line.chars().skip(error.column - 1).take(error.length).collect();
        if word.is_empty() || !blamed.contains(&word) {
            blamed.push(word);
            errors.push(error);
        }
        if errors.len() == MAX_ERRORS {
            break;
        }
    }
    if errors.is_empty() {
        errors.extend(parser.check_whole().err());
    }
    let Parser { cluster, plan, sections, settings, lead: tail, .. } = parser;
    let script = Script { cluster, settings, plan, sections, tail };
    if errors.is_empty() { Ok(script) } else { Err(errors) }
}

/// Reads further lines for a cluster that is already declared: their entries, and their `check` lines.
pub(crate) fn sequel(text: &str, cluster: &Cluster) -> Parsed<(Vec<Entry>, Plan)> {
    let sections = vec![(TRUNK.into(), Vec::new())];
    let mut parser = Parser { cluster: cluster.clone(), sections, ..Parser::default() };
    text.lines().enumerate().try_for_each(|(index, line)| parser.line(index + 1, line))?;
    Ok((parser.sections.into_iter().flat_map(|(_, entries)| entries).collect(), parser.plan))
}

/// Reads steps, with `None` for each plain `settle`.
pub fn parse_steps(text: &str, cluster: &Cluster) -> Result<Vec<Option<Step>>, Diagnostic> {
    let step = |entry: Entry| match entry.statement {
        Statement::Step(step) => Ok(Some(step)),
        Statement::Settle(held) if held.is_empty() => Ok(None),
        _ => Err(Diagnostic::at_line(entry.line, "this is not a step", "Try `a1 restart`.")),
    };
    sequel(text, cluster)?.0.into_iter().map(step).collect()
}

/// Reads `check` lines.
pub fn parse_plan(text: &str, cluster: &Cluster) -> Result<Plan, Diagnostic> {
    let (entries, plan) = sequel(text, cluster)?;
    match entries.iter().find(|entry| !matches!(entry.statement, Statement::Check)) {
        Some(entry) => {
            Err(Diagnostic::at_line(entry.line, "this is no `check` line", "Remove it."))
        }
        None => Ok(plan),
    }
}

/// Reads a condition, as it would follow `expect`.
pub fn parse_condition(text: &str, cluster: &Cluster) -> Result<Condition, Diagnostic> {
    let mut words = Words::new(1, text, cluster);
    let condition = words.condition()?;
    words.end().map(|()| condition)
}

/// Reads settings such as `versions=none` or `mesos=1.7.3`, as they would follow `rival`.
pub fn parse_design(text: &str, base: Design) -> Result<Design, Diagnostic> {
    Ok(Words::new(1, text, &Cluster::default()).changes()?.applied_to(base))
}

/// Reads a span of time such as `5s` or `2m`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Millis, Diagnostic> {
    let cluster = Cluster::default();
    let mut words = Words::new(1, text, &cluster);
    let duration = words.duration()?;
    words.end().map(|()| duration)
}

/// Whether the next word can start a line outside of rules.
fn starts_statement(words: &Words) -> bool {
    words.peek().is_some_and(|word| {
        KEYWORDS.contains(&word)
            || ["check", "design", "found", "mesos", "rival", "rules", "search"].contains(&word)
            || find_actor(words.cluster, word).is_some()
    })
}

#[derive(Default)]
struct Parser {
    cluster: Cluster,
    /// Of the `design` lines, which win over the release wherever its line stands.
    settings: Vec<(Switch, usize)>,
    plan: Plan,
    /// The `rules` block that has yet to end.
    block: Option<rules::Block>,
    sections: Vec<(Name, Vec<Entry>)>,
    lead: String,
    /// The `fork` markers that await their `branch`, with their lines.
    forks: Vec<(Name, usize)>,
    cursor: Option<(Option<Name>, usize)>,
    has_steps: bool,
    has_search_start: bool,
    /// The last statement was an ACCEPT that could not be read, so its operations are passed over.
    in_bad_accept: bool,
    /// A line that later ones rely on could not be read, so their errors would mean nothing.
    is_lost: bool,
}

impl Parser {
    fn line(&mut self, number: usize, line: &str) -> Parsed<()> {
        if line.len() > limits::LINE_BYTES {
            let message = format!("a line is limited to {} bytes", limits::LINE_BYTES);
            return Err(Diagnostic::at_line(number, message, "Shorten it."));
        }
        let cluster = std::mem::take(&mut self.cluster);
        let mut declared = None;
        let result = self.read(&mut Words::new(number, line, &cluster), &mut declared);
        self.cluster = declared.unwrap_or(cluster);
        result
    }

    /// A declaration leaves the new cluster in `declared`.
    fn read(&mut self, words: &mut Words, declared: &mut Option<Cluster>) -> Parsed<()> {
        let text = format!("{}\n", words.source);
        if let Some(block) = self.block.take() {
            let result = self.continue_rules(block, words, declared, &text);
            self.is_lost = result.is_err();
            return result;
        }
        let Some(first) = words.peek() else {
            self.lead.push_str(&text);
            return Ok(());
        };
        if operation::VERBS.contains(&first) && !self.sections.is_empty() {
            let result = self.continue_accept(words, &text);
            // The tasks below would belong to no launch.
            self.in_bad_accept |= result.is_err() && first.starts_with("launch");
            return result;
        }
        let is_in_head = !self.has_steps;
        let statement = if self.sections.is_empty() {
            self.header(words)
        } else if cluster::DECLARATIONS.contains(&first)
            || words.is_release_line()
            || words.is_settings_line("design")
            || words.is_settings_line("rival")
            || { *words }.eat_unless_actor("rules")
        {
            let result = self.declaration(words, declared);
            let actors = |cluster: &Cluster| cluster.actors().len();
            self.is_lost = result.is_err()
                && declared.as_ref().is_none_or(|new| actors(new) == actors(words.cluster));
            result
        } else {
            let may_declare = matches!(first, "fork" | "branch")
                || is_in_head
                    && !starts_statement(words)
                    && words.source.split_whitespace().count() > 1;
            let result = self.statement(words);
            self.is_lost = result.is_err() && may_declare;
            self.has_steps &= result.is_ok() || !is_in_head;
            result
        };
        let statement = statement.and_then(|statement| words.end().map(|()| statement));
        self.in_bad_accept = statement.is_err();
        let entry = Entry {
            lead: std::mem::take(&mut self.lead),
            text,
            line: words.line,
            statement: statement?,
        };
        self.sections
            .last_mut()
            .into_iter()
            .zip([entry])
            .for_each(|((_, entries), entry)| entries.push(entry));
        Ok(())
    }

    fn header(&mut self, words: &mut Words) -> Parsed<Statement> {
        let help = format!("Make the first line `offerlab {FORMAT}`.");
        if !words.eat("offerlab") {
            return Err(words.error_ahead("this is not an Offerlab scenario", help));
        }
        match words.word("a format version")?.parse::<u32>() {
            Ok(FORMAT) => self.sections.push((TRUNK.into(), Vec::new())),
            Ok(newer) if newer > FORMAT => {
                let message =
                    format!("this scenario is in format {newer}, from a newer version of Offerlab");
                return Err(words.error(
                    message,
                    format!("This one reads format {FORMAT}. Update Offerlab to open it."),
                ));
            }
            _ => return Err(words.error("this is not a format version", help)),
        }
        Ok(Statement::Declaration)
    }

    fn declaration(
        &mut self,
        words: &mut Words,
        declared: &mut Option<Cluster>,
    ) -> Parsed<Statement> {
        if self.has_steps {
            return Err(words.error_ahead(
                "the cluster must be complete before the first step",
                "Move this line up.",
            ));
        }
        if words.eat("rules") {
            self.block = Some(rules::Block::open(words)?);
            return Ok(Statement::Declaration);
        }
        let mut earlier = self.sections.iter().flat_map(|(_, entries)| entries);
        if words.eat("rival") {
            if earlier.any(|entry| matches!(entry.statement, Statement::Rival(_))) {
                return Err(words.error("a scenario has only one rival", "Remove one of them."));
            }
            return words.rival().map(Statement::Rival);
        }
        let cluster = declared.insert(words.cluster.clone());
        if words.eat("mesos") {
            if earlier.any(|entry| matches!(entry.statement, Statement::Release)) {
                return Err(words.error("a scenario has only one release", "Remove one of them."));
            }
            cluster.design = Design::of(words.release()?).with_all(&self.settings);
            return Ok(Statement::Release);
        }
        if words.eat("design") {
            let changes = words.changes()?;
            if let Some(release) = changes.release {
                let help = format!("Give it a line of its own: `mesos {release}`.");
                return Err(words.error("a release is not a design switch", help));
            }
            cluster.design = changes.applied_to(cluster.design);
            self.settings.extend(changes.settings);
            return Ok(Statement::Design);
        }
        words.declaration(cluster).map(|()| Statement::Declaration)
    }

    fn statement(&mut self, words: &mut Words) -> Parsed<Statement> {
        if words.eat("title") {
            return Ok(Statement::Title(words.rest().to_owned()));
        } else if words.eat("description") {
            return Ok(Statement::Description(words.rest().to_owned()));
        } else if words.eat_unless_actor("check") {
            return words.check_line(&mut self.plan).map(|()| Statement::Check);
        }
        self.has_steps = true;
        match words.peek() {
            Some("note" | "fork" | "cursor") => self.marker(words),
            _ if words.eat_unless_actor("search") => self.search_start(words),
            _ if words.eat_unless_actor("found") => words.discovery(),
            _ if words.eat("branch") => self.branch(words),
            _ if words.eat("expect") => words.condition().map(Statement::Expect),
            _ if words.eat("settle") => words.held_links().map(Statement::Settle),
            _ => words.step().map(Statement::Step),
        }
    }

    fn marker(&mut self, words: &mut Words) -> Parsed<Statement> {
        let kind = words.word("a marker")?;
        let ahead = words.offset();
        let marker = match kind {
            "note" => Marker::Note(words.rest().to_owned()),
            "fork" => {
                let name = words.name("the name of a branch")?;
                if self.has_branch(name) || self.forks.iter().any(|(fork, _)| *fork == name) {
                    return Err(words.error(
                        format!("there is already a branch {name}"),
                        "Give this one another name.",
                    ));
                } else if self.sections.len() + self.forks.len() >= limits::BRANCHES {
                    return Err(words.error(
                        format!("a scenario is limited to {} branches", limits::BRANCHES),
                        "Remove some.",
                    ));
                }
                self.forks.push((name, words.line));
                Marker::Fork(name)
            }
            _ => {
                let branch =
                    words.eat("on").then(|| words.name("the name of a branch")).transpose()?;
                if self.cursor.replace((branch, words.line)).is_some() {
                    return Err(
                        words.error("a scenario has only one cursor", "Remove one of them.")
                    );
                }
                Marker::Cursor(branch)
            }
        };
        Ok(Statement::Marker { ahead, marker })
    }

    fn has_branch(&self, name: Name) -> bool {
        self.sections.iter().any(|(section, _)| *section == name)
    }

    fn branch(&mut self, words: &mut Words) -> Parsed<Statement> {
        let name = words.name("the name of a branch")?;
        let at = self.forks.iter().position(|(fork, _)| *fork == name);
        let help = format!("Put `fork {name}` above, after the step at which it leaves.");
        self.forks.remove(at.ok_or_else(|| {
            words.error(format!("nothing says where branch {name} starts"), help)
        })?);
        self.sections.push((name, Vec::new()));
        Ok(match words.eat("searched") {
            true if words.eat("2") => Statement::Searched(Lanes::ByOwner),
            true => Statement::Searched(Lanes::ByDrawer),
            false => Statement::Declaration,
        })
    }

    /// The whole block is one entry.
    fn continue_rules(
        &mut self,
        mut block: rules::Block,
        words: &mut Words,
        declared: &mut Option<Cluster>,
        text: &str,
    ) -> Parsed<()> {
        let entry = self.sections.last_mut().and_then(|(_, entries)| entries.last_mut());
        entry.into_iter().for_each(|entry| entry.text.push_str(text));
        if words.eat("end") {
            return block.close(declared.insert(words.cluster.clone())).and_then(|()| words.end());
        }
        // `release` is also an action of rules.
        let is_outside = starts_statement(words) && words.peek() != Some("release");
        block.read(words).map_err(|error| if is_outside { block.never_ends() } else { error })?;
        self.block = Some(block);
        Ok(())
    }

    /// An operation, or a further task, of the ACCEPT above.
    fn continue_accept(&mut self, words: &mut Words, text: &str) -> Parsed<()> {
        match self.sections.last_mut().and_then(|(_, entries)| entries.last_mut()) {
            _ if self.in_bad_accept => Ok(()),
            Some(Entry {
                statement:
                    Statement::Step(Step::Call { call: CallSpec::Accept { operations, .. }, .. }),
                text: own,
                ..
            }) => {
                own.push_str(&std::mem::take(&mut self.lead));
                own.push_str(text);
                words.extend_accept(operations).and_then(|()| words.end())
            }
            _ => {
                self.in_bad_accept = true;
                Err(words.error_ahead(
                    "an operation belongs to an ACCEPT",
                    "Put a line such as `shop accept o1` above it.",
                ))
            }
        }
    }

    fn check_whole(&self) -> Parsed<()> {
        let problem =
            |line, message: String, help: &str| Err(Diagnostic::at_line(line, message, help));
        if self.sections.is_empty() {
            problem(
                1,
                "the scenario is empty".to_owned(),
                &format!("Start with the line `offerlab {FORMAT}`."),
            )
        } else if let Some(block) = &self.block {
            Err(block.never_ends())
        } else if self.cluster.agents.is_empty() {
            problem(
                1,
                "the cluster has no agent".to_owned(),
                "Add a line such as `agent a1 cpus:4;mem:8192`.",
            )
        } else if let Some((name, line)) = self.forks.first() {
            problem(
                *line,
                format!("branch {name} is forked but never written"),
                &format!("Add `branch {name}` at the end."),
            )
        } else if let Some((Some(name), line)) =
            self.cursor.filter(|(name, _)| name.is_some_and(|name| !self.has_branch(name)))
        {
            problem(line, format!("there is no branch {name}"), "Name a branch of this scenario.")
        } else {
            Ok(())
        }
    }
}
