//! Compiles the glossary in, and tells the page which library file belongs to it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use offerlab_content::{FILE_NAME, Outcome, glossary, library};

fn main() -> Outcome<()> {
    keep_linker_record();
    let guide = env!("CARGO_PKG_README");
    for source in ["lessons", "scenarios", guide] {
        println!("cargo::rerun-if-changed={source}");
    }
    let (web, out) = (Path::new("."), std::env::var("OUT_DIR")?);
    let terms = glossary(web)?.into_iter().map(|term| {
        format!("Term {{ forms: &{:?}, definition: {:?} }},", term.forms, term.definition)
    });
    let constant = format!("&[{}]", terms.collect::<String>());
    std::fs::write(Path::new(&out).join("glossary.rs"), constant)?;

    // The digest keeps a cached file from reaching a newer page.
    let (library, mut digest) = (library(web, Path::new(guide))?, DefaultHasher::new());
    library.hash(&mut digest);
    println!("cargo::rustc-env=LIBRARY_ADDRESS={FILE_NAME}?{:x}", digest.finish());
    // For the tests, which have no site to fetch it from.
    Ok(std::fs::write(Path::new(&out).join(FILE_NAME), library)?)
}

/// `cargo xtask dist` splits the page by the linker's record of addresses. The flag is not among
/// those that xtask sets, since they also reach Trunk's native hook.
fn keep_linker_record() {
    let is = |key, value: &str| std::env::var(key).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_ARCH", "wasm32") && is("PROFILE", "release") {
        println!("cargo::rustc-link-arg-bins=--emit-relocs");
    }
}
