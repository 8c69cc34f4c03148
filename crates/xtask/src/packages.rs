//! What people take away: the site's archive, the npm tarball and the command, all in `packages/`.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};
use serde_json::Value;

use crate::module::Module;
use crate::tools::node::Node;
use crate::workspace::{self, VERSION};
use crate::{process, site};

pub(crate) const BINDINGS: [&str; 4] = ["--target", "web", "--out-name", "offerlab"];

/// The one folder in the archive.
pub(crate) fn site_name() -> String {
    format!("offerlab-site-{VERSION}")
}

pub(crate) fn site_archive() -> PathBuf {
    workspace::packages().join(format!("{}.tar.gz", site_name()))
}

pub(crate) fn npm_tarball() -> PathBuf {
    workspace::packages().join(format!("offerlab-{VERSION}.tgz"))
}

/// The command, with the page inside.
pub(crate) fn command() -> PathBuf {
    workspace::packages().join(format!("offerlab{EXE_SUFFIX}"))
}

pub(crate) fn dist() -> Result<()> {
    site::build(false)?;
    fs::remove_dir_all(workspace::packages()).ok();
    fs::create_dir_all(workspace::packages())?;
    archive_site()?;
    eprintln!("==> the site's archive is {}", site_archive().display());
    build_command()?;
    eprintln!("==> the command is {}", command().display());
    match Node::find() {
        Ok(node) => {
            let mut pack = node.npm(&stage_npm()?);
            process::read(pack.args(["pack", "--pack-destination"]).arg(workspace::packages()))?;
            eprintln!("==> the npm tarball is {}", npm_tarball().display());
        }
        // Whoever only hosts the site needs no Node.js.
        Err(error) => eprintln!("==> there is no npm tarball: {error:#}"),
    }
    Ok(())
}

fn build_command() -> Result<()> {
    let mut build = process::command("cargo");
    build.args(["build", "--release", "-p", "offerlab", "--features", "page"]);
    process::run_aside(build.env("OFFERLAB_PAGE", workspace::dist()))?;
    fs::copy(workspace::target().join(format!("release/offerlab{EXE_SUFFIX}")), command())?;
    Ok(())
}

fn archive_site() -> Result<()> {
    let file = GzEncoder::new(File::create(site_archive())?, Compression::best());
    let (mut archive, folder) = (tar::Builder::new(file), PathBuf::from(site_name()));
    // With a fixed date, a server would take a new `index.html` for the old, so dates are kept.
    archive.append_dir_all(&folder, workspace::dist())?;
    archive.append_path_with_name(workspace::root().join("LICENSE"), folder.join("LICENSE"))?;
    archive.into_inner()?.finish()?;
    Ok(())
}

/// Returns a folder with the npm package's sources, its wasm and the licence.
pub(crate) fn stage_npm() -> Result<PathBuf> {
    let (sources, stage) =
        (workspace::root().join("crates/js/npm"), workspace::target().join("npm"));
    let manifest = sources.join("package.json");
    check_version(&fs::read_to_string(&manifest).context("the npm package has no manifest")?)
        .with_context(|| manifest.display().to_string())?;
    fs::remove_dir_all(&stage).ok();
    copy_folder(&sources, &stage)?;
    fs::copy(workspace::root().join("LICENSE"), stage.join("LICENSE"))?;
    Module::build()?.bind(&[&BINDINGS[..], &["--no-typescript"]].concat(), &stage.join("wasm"))?;
    Ok(stage)
}

fn check_version(manifest: &str) -> Result<()> {
    let version = &serde_json::from_str::<Value>(manifest)?["version"];
    ensure!(version == VERSION, "its version is {version}, but the workspace's is \"{VERSION}\"");
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to)?;
        } else {
            fs::copy(from, to)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_npm_package_must_have_the_version_of_the_workspace() {
        assert!(check_version(&format!(r#"{{"version": "{VERSION}"}}"#)).is_ok());
        assert!(check_version(r#"{"version": "0.0.0"}"#).is_err());
        assert!(check_version("{}").is_err());
    }
}
