//! Trunk's hook: writes the library into the site that is being built.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use offerlab_content::{FILE_NAME, library};

fn main() -> ExitCode {
    match write_library() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn write_library() -> Result<(), Box<dyn Error>> {
    let site = std::env::var_os("TRUNK_STAGING_DIR").ok_or("this runs as a hook of Trunk")?;
    let json = serde_json::to_string(&library(Path::new("."))?)?;
    Ok(std::fs::write(Path::new(&site).join(FILE_NAME), json)?)
}
