//! The `search` build of `offerlab-js`. The site's worker and the npm package share it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::tools::programs;
use crate::tools::rust::{Part, Rust, WASM};
use crate::{process, workspace};

/// Replaces `folder` with the worker's files, and returns the name of its script.
pub(crate) fn write(folder: &Path) -> Result<String> {
    eprintln!("==> building offerlab-js");
    fs::remove_dir_all(folder).ok();
    let mut hook = Rust::with(&[Part::Wasm])?.command("cargo", &[&programs::wasm_bindgen()?])?;
    process::read(hook.args(["run", "-q", "-p", "offerlab-worker-hook"]).arg(folder))
}

/// The module as the compiler left it.
pub(crate) struct Module(PathBuf);

impl Module {
    /// Through the hook, whose compiler flags keep this machine's paths out.
    pub(crate) fn build() -> Result<Module> {
        write(&workspace::target().join("worker"))?;
        let target = Rust::with(&[Part::Wasm])?.target();
        Ok(Module(target.join(WASM).join("search/offerlab_js.wasm")))
    }

    pub(crate) fn bind(&self, options: &[&str], folder: &Path) -> Result<()> {
        let program = programs::wasm_bindgen()?.with_file_name("wasm-bindgen");
        let mut command = process::command(program);
        process::run(command.args(options).arg("--out-dir").arg(folder).arg(&self.0))
    }
}
