//! Turns the page's content files into Rust constants, so that adding content takes no Rust.

mod gallery;
mod lessons;
mod markdown;
#[path = "../src/terms.rs"]
mod terms;

use std::error::Error;
use std::path::Path;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let out = std::env::var("OUT_DIR")?;
    let glossary = lessons::glossary()?;
    let terms = glossary.iter().map(|term| {
        format!("Term {{ forms: &{:?}, definition: {:?} }},", term.forms, term.definition)
    });
    let files = [
        ("gallery.rs", gallery::constant()?),
        ("lessons.rs", lessons::constant(&glossary)?),
        ("glossary.rs", format!("&[{}]", terms.collect::<String>())),
        ("guide.html", markdown::render(&read("../docs/guide.md")?, &glossary)),
    ];
    for (name, contents) in files {
        std::fs::write(Path::new(&out).join(name), contents)?;
    }
    Ok(())
}

/// Reads a content file, and has Cargo watch it.
fn read(path: impl AsRef<Path>) -> Outcome<String> {
    let path = path.as_ref();
    println!("cargo::rerun-if-changed={}", path.display());
    let text =
        std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(text.replace("\r\n", "\n"))
}

/// The names in an index file, each with the `# Heading` that it stands under.
fn read_index(path: &str) -> Outcome<Vec<(String, String)>> {
    let (mut heading, mut entries) = (String::new(), Vec::new());
    for line in read(path)?.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match line.strip_prefix("# ") {
            Some(text) => heading = text.to_owned(),
            None => entries.push((heading.clone(), line.to_owned())),
        }
    }
    Ok(entries)
}
