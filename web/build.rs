//! Compiles the glossary in, and tells the page which library file belongs to it.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use offerlab_content::{FILE_NAME, glossary, library};

fn main() -> Result<(), Box<dyn Error>> {
    for source in ["lessons", "scenarios", "../docs"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let (root, out) = (Path::new(".."), std::env::var("OUT_DIR")?);
    let terms = glossary(root)?.into_iter().map(|term| {
        format!("Term {{ forms: &{:?}, definition: {:?} }},", term.forms, term.definition)
    });
    std::fs::write(
        Path::new(&out).join("glossary.rs"),
        format!("&[{}]", terms.collect::<String>()),
    )?;

    // The digest keeps a cached file from reaching a newer page.
    let mut digest = DefaultHasher::new();
    serde_json::to_string(&library(root)?)?.hash(&mut digest);
    println!("cargo::rustc-env=LIBRARY_ADDRESS={FILE_NAME}?{:x}", digest.finish());
    Ok(())
}
