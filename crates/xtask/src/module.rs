//! The wasm of `offerlab-js`, for the npm package and for `tsc`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::tools::programs;
use crate::tools::rust::{Part, Rust, WASM};
use crate::{paths, process};

/// The module as the compiler left it.
pub(crate) struct Module(PathBuf);

impl Module {
    /// With the profile that `index.html` gives the site's worker, so that one build serves both.
    pub(crate) fn build() -> Result<Module> {
        paths::hide()?;
        let rust = Rust::with(&[Part::Wasm])?;
        let arguments = ["build", "-p", "offerlab-js", "--target", WASM, "--profile", "search"];
        process::run(rust.cargo()?.args(arguments))?;
        Ok(Module(rust.target().join(WASM).join("search/offerlab_js.wasm")))
    }

    pub(crate) fn bind(&self, options: &[&str], folder: &Path) -> Result<()> {
        let mut command = process::command(programs::wasm_bindgen()?);
        process::run(command.args(options).arg("--out-dir").arg(folder).arg(&self.0))
    }
}
