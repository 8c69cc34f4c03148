//! Builds the sites to be measured, and leaves the measuring to `web/tests/site/bench.js`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::tools::node::Node;
use crate::{process, real_programs, site, suites, workspace};

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Options {
    pub(crate) json: bool,
    pub(crate) only: Option<String>,
    /// A commit, or a folder that holds a built site.
    pub(crate) against: Option<String>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if options.only.as_deref() == Some("program") {
        return real_programs::bench(options.json);
    }
    let mut bench = suites::script(&Node::with_tools()?, "bench.js");
    bench.arg("--site").arg(workspace::dist()).args(options.json.then_some("--json"));
    if let Some(part) = &options.only {
        bench.args(["--only", part]);
    }
    if let Some(other) = &options.against {
        bench.arg("--against").arg(site_of(other)?);
    }
    site::build(false)?;
    process::run(&mut bench)
}

/// A commit's site is kept, since it takes minutes to build and never changes.
fn site_of(other: &str) -> Result<PathBuf> {
    if Path::new(other).join("index.html").is_file() {
        return Ok(std::path::absolute(other)?);
    }
    let revision = format!("{other}^{{commit}}");
    let commit = process::read(process::command("git").args(["rev-parse", "--verify", &revision]))
        .with_context(|| format!("`{other}` is neither a commit nor a folder with a site"))?;
    let site = workspace::target().join("against").join(&commit);
    if !site.is_dir() {
        let worktree = site.with_file_name("worktree");
        build_in_worktree(&commit, &worktree, &site)?;
    }
    Ok(site)
}

fn build_in_worktree(commit: &str, worktree: &Path, site: &Path) -> Result<()> {
    // An interrupted build leaves its folder, and Git's record of it.
    fs::remove_dir_all(worktree).ok();
    let add = ["worktree", "add", "--force", "--detach"];
    process::run_aside(process::command("git").args(add).arg(worktree).arg(commit))?;
    let built = dist_in(worktree).and_then(|dist| Ok(fs::rename(dist, site)?));
    process::run_aside(
        process::command("git").args(["worktree", "remove", "--force"]).arg(worktree),
    )?;
    built
}

fn dist_in(worktree: &Path) -> Result<PathBuf> {
    // Lending it our tools saves compiling them again.
    #[cfg(unix)]
    if workspace::tools("").is_dir() {
        std::os::unix::fs::symlink(workspace::tools(""), worktree.join(".tools"))?;
    }
    let mut cargo = process::command_in(worktree, "cargo");
    process::run_aside(cargo.args(["xtask", "dist"]).env_remove("CARGO_TARGET_DIR"))?;
    Ok(worktree.join("dist"))
}
