//! Packs the guide, the gallery and the lessons into the one file that the page fetches on demand.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod lessons;
mod markdown;
pub mod terms;

use std::error::Error;
use std::path::Path;

use terms::Term;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

pub const FILE_NAME: &str = "library.txt";
/// Ends each field of the file. A list is a field with its length, and then its members.
pub const END_OF_FIELD: char = '\x1f';

/// The library file, from the sources under the `web` folder.
pub fn library(web: &Path, guide: &Path) -> Outcome<String> {
    let glossary = glossary(web)?;
    let guide = markdown::render(&read(guide)?, &glossary);
    let gallery = indexed(&web.join("scenarios"), &|path| {
        Ok(field(&read(&path.with_added_extension("offerlab"))?))
    })?;
    let lessons = indexed(&web.join("lessons"), &|path| lessons::lesson(path, &glossary))?;
    Ok([field(&guide), gallery, lessons].concat())
}

/// From lines of the form `- **form**, **form**: Definition.`
pub fn glossary(web: &Path) -> Outcome<Vec<Term>> {
    let text = read(&web.join("lessons/glossary.md"))?.leak();
    let term = |line: &'static str| {
        let (forms, definition) = line
            .split_once("**: ")
            .ok_or_else(|| format!("glossary.md: no definition in `{line}`"))?;
        let forms: Vec<_> = forms.split(',').map(|form| form.trim_matches([' ', '*'])).collect();
        Ok(Term { forms: forms.leak(), definition })
    };
    text.lines().filter_map(|line| line.strip_prefix("- ")).map(term).collect()
}

fn field(text: &str) -> String {
    format!("{text}{END_OF_FIELD}")
}

fn list(members: &[String]) -> String {
    field(&members.len().to_string()) + &members.concat()
}

fn read(path: &Path) -> Outcome<String> {
    let text =
        std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(text.replace("\r\n", "\n"))
}

/// Each name in a folder's `index.txt`, the `# Heading` that it stands under, and its contents.
fn indexed(folder: &Path, pack: &dyn Fn(&Path) -> Outcome<String>) -> Outcome<String> {
    let index = read(&folder.join("index.txt"))?;
    let (mut heading, mut members) = ("", Vec::new());
    for line in index.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if let Some(text) = line.strip_prefix("# ") {
            heading = text;
        } else {
            let contents = pack(&folder.join(line)).map_err(|error| format!("{line}: {error}"))?;
            members.push([field(line), field(heading), contents].concat());
        }
    }
    Ok(list(&members))
}
