//! Reads `lessons/`. `docs/architecture.md` describes the shape of its files.

use crate::markdown::render;
use crate::terms::Term;
use crate::{Outcome, read, read_index};

/// Lines of the form `- **form**, **form**: Definition.`
pub(crate) fn glossary() -> Outcome<Vec<Term>> {
    let text = read("lessons/glossary.md")?.leak();
    let term = |line: &'static str| {
        let (forms, definition) = line
            .split_once("**: ")
            .ok_or_else(|| format!("glossary.md: no definition in `{line}`"))?;
        let forms: Vec<_> = forms.split(',').map(|form| form.trim_matches([' ', '*'])).collect();
        Ok(Term { forms: forms.leak(), definition })
    };
    text.lines().filter_map(|line| line.strip_prefix("- ")).map(term).collect()
}

pub(crate) fn constant(glossary: &[Term]) -> Outcome<String> {
    let mut code = String::from("&[");
    for (chapter, name) in read_index("lessons/index.txt")? {
        let lesson = lesson(&name, glossary).map_err(|error| format!("lessons/{name}: {error}"))?;
        code += &format!("Lesson {{ name: {name:?}, chapter: {chapter:?}, {lesson} }},");
    }
    Ok(code + "]")
}

fn lesson(name: &str, glossary: &[Term]) -> Outcome<String> {
    let markdown = read(format!("lessons/{name}/lesson.md"))?;
    let (title, rest) = split(markdown.trim_start_matches("# "), "\n")?;
    let (intro, rest) = split(rest, "\n## Predict\n")?;
    let (prediction, rest) = split(rest, "\n## Goals\n")?;
    let (goals, afterwards) = split(rest, "\n## Afterwards\n")?;
    let question = split(prediction, "\n- [")?.0;
    let [intro, question, afterwards] =
        [intro, question, afterwards].map(|markdown| render(markdown, glossary));

    let start = read(format!("lessons/{name}/start.offerlab"))?;
    // The page needs only the steps.
    let solution = read(format!("lessons/{name}/solution.offerlab"))?;
    let solution: String =
        solution.split_inclusive('\n').filter(|line| !line.starts_with("expect ")).collect();
    Ok(format!(
        "title: {title:?}, intro: {intro:?}, question: {question:?}, choices: &[{}], goals: &[{}], \
         afterwards: {afterwards:?}, start: {start:?}, solution: {solution:?}",
        choices(prediction)?,
        self::goals(goals)?,
    ))
}

fn split<'a>(text: &'a str, mark: &str) -> Outcome<(&'a str, &'a str)> {
    Ok(text.split_once(mark).ok_or_else(|| format!("lesson.md lacks `{}`", mark.trim()))?)
}

/// A list item's words, and the condition in the code span that ends it.
fn claim(item: &str) -> Outcome<String> {
    let parts = item.trim_end().strip_suffix('`').and_then(|item| item.rsplit_once('`'));
    let (text, condition) = parts.ok_or_else(|| format!("no condition ends `{item}`"))?;
    Ok(format!("Claim {{ text: {:?}, condition: {condition:?} }}", text.trim()))
}

fn choices(prediction: &str) -> Outcome<String> {
    let items = prediction.lines().filter_map(|line| line.strip_prefix("- [")?.split_once("] "));
    items
        .map(|(mark, item)| {
            Ok(format!("Choice {{ claim: {}, is_right: {} }},", claim(item)?, mark == "x"))
        })
        .collect()
}

fn goals(list: &str) -> Outcome<String> {
    let mut goals: Vec<[String; 3]> = Vec::new();
    for line in list.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match (line.strip_prefix("- "), goals.last_mut()) {
            (Some(item), Some([_, hints, misses])) => match item.strip_prefix("Missed: ") {
                Some(miss) => *misses += &format!("{},", claim(miss)?),
                None => *hints += &format!("{item:?},"),
            },
            _ => goals.push([claim(split(line, ". ")?.1)?, String::new(), String::new()]),
        }
    }
    let goal = |[claim, hints, misses]: [String; 3]| {
        format!("Goal {{ claim: {claim}, hints: &[{hints}], misses: &[{misses}] }},")
    };
    Ok(goals.into_iter().map(goal).collect())
}
