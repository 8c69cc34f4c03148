//! Compiles the glossary in, and tells the page which library file belongs to it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use offerlab_content::{FILE_NAME, Outcome, glossary, library};

fn main() -> Outcome<()> {
    for source in ["lessons", "scenarios", "../docs/guide.md"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let (web, out) = (Path::new("."), std::env::var("OUT_DIR")?);
    let terms = glossary(web)?.into_iter().map(|term| {
        format!("Term {{ forms: &{:?}, definition: {:?} }},", term.forms, term.definition)
    });
    let constant = format!("&[{}]", terms.collect::<String>());
    std::fs::write(Path::new(&out).join("glossary.rs"), constant)?;

    // The digest keeps a cached file from reaching a newer page.
    let (library, mut digest) = (library(web)?, DefaultHasher::new());
    library.hash(&mut digest);
    println!("cargo::rustc-env=LIBRARY_ADDRESS={FILE_NAME}?{:x}", digest.finish());
    // For the tests, which have no site to fetch it from.
    Ok(std::fs::write(Path::new(&out).join(FILE_NAME), library)?)
}
