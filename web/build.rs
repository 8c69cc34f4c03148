//! Compiles the glossary in, since a first visit explains its terms before the library has come.

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=lessons/glossary.md");
    let terms = offerlab_content::glossary(Path::new("."))?.into_iter().map(|term| {
        format!("Term {{ forms: &{:?}, definition: {:?} }},", term.forms, term.definition)
    });
    let file = Path::new(&std::env::var("OUT_DIR")?).join("glossary.rs");
    Ok(std::fs::write(file, format!("&[{}]", terms.collect::<String>()))?)
}
