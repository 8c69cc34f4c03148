//! Keeps the build machine's paths out of the wasm, where every panic names its source file.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::workspace;

/// Writes a file that `.cargo/config.toml` includes, since a committed one cannot name these folders.
pub(crate) fn hide() -> Result<()> {
    let remap = |folder: &PathBuf| format!("--remap-path-prefix={}=", folder.display());
    let flags: Vec<_> = local_folders().iter().map(remap).collect();
    // A JSON array of strings is also TOML.
    let config = format!("[target.wasm32-unknown-unknown]\nrustflags = {}\n", json!(flags));
    Ok(fs::write(workspace::root().join(".cargo/paths.toml"), config)?)
}

pub(crate) fn ensure_hidden(built: &Path) -> Result<()> {
    if built.is_dir() {
        return fs::read_dir(built)?.try_for_each(|entry| ensure_hidden(&entry?.path()));
    }
    let bytes = fs::read(built)?;
    let text = String::from_utf8_lossy(&bytes);
    for folder in local_folders().iter().map(|folder| folder.display().to_string()) {
        ensure!(!text.contains(&folder), "{} names {folder}. Is RUSTFLAGS set?", built.display());
    }
    Ok(())
}

/// Where dependencies, the standard library and generated code have their sources.
/// Cargo names the workspace's own files by relative paths.
fn local_folders() -> Vec<PathBuf> {
    let home = |variable, default| {
        env::var_os(variable).map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(default)))
    };
    let homes = [home("CARGO_HOME", ".cargo"), home("RUSTUP_HOME", ".rustup")];
    let own = [workspace::root().join("target"), workspace::root().join(".tools")];
    homes.into_iter().flatten().chain(own).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_path_is_found_in_any_file_of_a_folder() {
        let site = tempfile::tempdir().unwrap();
        fs::write(site.path().join("index.html"), "crates/model/src/lib.rs").unwrap();
        assert!(ensure_hidden(site.path()).is_ok());

        let source = local_folders()[0].join("lib.rs");
        fs::create_dir(site.path().join("snippets")).unwrap();
        fs::write(site.path().join("snippets/a.js"), source.display().to_string()).unwrap();
        assert!(ensure_hidden(site.path()).is_err());
    }
}
