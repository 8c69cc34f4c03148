//! Reads a lesson's folder. `docs/architecture.md` describes the shape of its files.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::markdown::Renderer;
use crate::source::{Listing, Source, SourceError, read_index};

const FOLDER: &str = "web/lessons";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lesson {
    /// Its place in the course, from 0.
    pub index: usize,
    /// As in `#learn/NAME`.
    pub name: String,
    pub chapter: String,
    pub title: String,
    /// HTML.
    pub intro: String,
    /// HTML.
    pub question: String,
    /// HTML.
    pub afterwards: String,
    pub choices: Vec<Choice>,
    pub goals: Vec<Goal>,
    /// Scenario text.
    pub start: String,
    /// Scenario text, without its `expect` lines.
    pub solution: String,
    /// The start with rules that pass its check. Only a challenge has one.
    pub repair: Option<String>,
}

/// Words for the reader, and the same in the language of `expect`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub text: String,
    pub condition: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub claim: Claim,
    pub is_right: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goal {
    pub claim: Claim,
    /// The gentlest first.
    pub hints: Vec<String>,
    /// Ways in which it becomes unreachable.
    pub misses: Vec<Claim>,
}

pub(crate) fn read(root: &Path, renderer: &Renderer) -> Result<Vec<Lesson>, SourceError> {
    let listings = read_index(root, FOLDER)?.into_iter().enumerate();
    listings.map(|(index, listing)| lesson(root, index, listing, renderer)).collect()
}

fn lesson(
    root: &Path,
    index: usize,
    Listing { name, heading }: Listing,
    renderer: &Renderer,
) -> Result<Lesson, SourceError> {
    let folder = format!("{FOLDER}/{name}");
    let file = |name: &str| Source::read(root, format!("{folder}/{name}"));
    let source = file("lesson.md")?;
    let blame = |problem: String| source.error(problem);
    let html = |markdown| renderer.html(markdown, &source.path).map_err(blame);
    let sections = Sections::of(&source.text).map_err(blame)?;
    let is_challenge = root.join(&folder).join("repaired.offerlab").exists();
    Ok(Lesson {
        index,
        name,
        chapter: heading,
        title: sections.title.to_owned(),
        intro: html(sections.intro)?,
        question: html(sections.question)?,
        afterwards: html(sections.afterwards)?,
        choices: choices(sections.prediction).map_err(blame)?,
        goals: goals(sections.goals).map_err(blame)?,
        start: file("start.offerlab")?.text,
        solution: without_expectations(&file("solution.offerlab")?.text),
        repair: if is_challenge { Some(file("repaired.offerlab")?.text) } else { None },
    })
}

/// The parts of a `lesson.md`, as Markdown.
struct Sections<'a> {
    title: &'a str,
    intro: &'a str,
    /// The question and its choices.
    prediction: &'a str,
    question: &'a str,
    goals: &'a str,
    afterwards: &'a str,
}

impl<'a> Sections<'a> {
    fn of(markdown: &'a str) -> Result<Self, String> {
        let (title, rest) = split(markdown.trim_start_matches("# "), "\n")?;
        let (intro, rest) = split(rest, "\n## Predict\n")?;
        let (prediction, rest) = split(rest, "\n## Goals\n")?;
        let (goals, afterwards) = split(rest, "\n## Afterwards\n")?;
        let (question, _) = split(prediction, "\n- [")?;
        Ok(Self { title, intro, prediction, question, goals, afterwards })
    }
}

fn split<'a>(text: &'a str, mark: &str) -> Result<(&'a str, &'a str), String> {
    text.split_once(mark).ok_or_else(|| format!("`{}` is missing", mark.trim()))
}

fn without_expectations(scenario: &str) -> String {
    scenario.split_inclusive('\n').filter(|line| !line.starts_with("expect ")).collect()
}

/// A list item's words, and the condition in the code span that ends it.
fn claim(item: &str) -> Result<Claim, String> {
    let parts = item.trim_end().strip_suffix('`').and_then(|item| item.rsplit_once('`'));
    let (text, condition) = parts.ok_or_else(|| format!("no condition ends `{item}`"))?;
    Ok(Claim { text: text.trim().to_owned(), condition: condition.to_owned() })
}

fn choices(prediction: &str) -> Result<Vec<Choice>, String> {
    let items = prediction.lines().filter_map(|line| line.strip_prefix("- [")?.split_once("] "));
    items.map(|(mark, item)| Ok(Choice { claim: claim(item)?, is_right: mark == "x" })).collect()
}

fn goals(markdown: &str) -> Result<Vec<Goal>, String> {
    let mut goals: Vec<Goal> = Vec::new();
    for line in markdown.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match (line.strip_prefix("- "), goals.last_mut()) {
            (Some(item), Some(goal)) => match item.strip_prefix("Missed: ") {
                Some(miss) => goal.misses.push(claim(miss)?),
                None => goal.hints.push(item.to_owned()),
            },
            _ => {
                let (_, item) =
                    line.split_once(". ").ok_or_else(|| format!("`{line}` has no number"))?;
                goals.push(Goal { claim: claim(item)?, hints: Vec::new(), misses: Vec::new() });
            }
        }
    }
    Ok(goals)
}
