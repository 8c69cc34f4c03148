//! Trunk's hook: writes the library into the site that is being built.

use std::path::Path;

use offerlab_content::{FILE_NAME, Outcome, library};

fn main() -> Outcome<()> {
    let site = std::env::var_os("TRUNK_STAGING_DIR").ok_or("this runs as a hook of Trunk")?;
    let library = library(Path::new("web"), Path::new("docs/guide.md"))?;
    Ok(std::fs::write(Path::new(&site).join(FILE_NAME), library)?)
}
