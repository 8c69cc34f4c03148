//! Trunk, wasm-bindgen and wasm-opt, each in a version that fits.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::conda;
use crate::{process, workspace};

pub(crate) fn trunk() -> Result<PathBuf> {
    Program {
        name: "trunk",
        fits: &|version| {
            let patch = version.strip_prefix("0.21.").and_then(|patch| patch.parse::<u32>().ok());
            patch.is_some_and(|patch| patch >= 14)
        },
        conda_package: Some("trunk=0.21.14"),
        cargo_install: &["trunk", "--version", "0.21.14", "--locked", "--debug"],
        folder: "trunk",
    }
    .get()
}

pub(crate) fn wasm_bindgen() -> Result<PathBuf> {
    // The CLI reads only what the very same version of the library wrote.
    let id = process::read(process::command("cargo").args(["pkgid", "wasm-bindgen"]))?;
    let (_, locked) = id.rsplit_once('@').context("Cargo.lock has no version of wasm-bindgen")?;
    Program {
        name: "wasm-bindgen",
        fits: &|version| version == locked,
        conda_package: None,
        // An optimised build takes minutes longer to compile. `--locked` fails for 0.2.130.
        cargo_install: &[
            "wasm-bindgen-cli",
            "--version",
            locked,
            "--bin",
            "wasm-bindgen",
            "--debug",
        ],
        folder: "bindgen",
    }
    .get()
}

pub(crate) fn wasm_opt() -> Result<PathBuf> {
    Program {
        name: "wasm-opt",
        fits: &|version| version.parse::<u32>().is_ok_and(|version| version >= 116),
        conda_package: Some("binaryen=121"),
        cargo_install: &["wasm-opt", "--version", "0.116.1"],
        folder: "wasm-opt",
    }
    .get()
}

struct Program<'a> {
    name: &'a str,
    fits: &'a dyn Fn(&str) -> bool,
    conda_package: Option<&'a str>,
    cargo_install: &'a [&'a str],
    /// Where under `.tools/` Cargo installs it.
    folder: &'a str,
}

impl Program<'_> {
    fn get(&self) -> Result<PathBuf> {
        if let Some(path) = self.find() {
            return Ok(path);
        }
        self.fetch().with_context(|| {
            format!(
                "could not get {}. Install it with `cargo install {}`, or put a build of that \
                 version on PATH. The last attempt",
                self.name,
                self.cargo_install.join(" ")
            )
        })
    }

    fn find(&self) -> Option<PathBuf> {
        let fetched = [workspace::tools(self.folder).join("bin"), conda::bin()];
        let fetched = fetched.iter().filter_map(|bin| which::which(bin.join(self.name)).ok());
        which::which(self.name).into_iter().chain(fetched).find(|path| self.fits_at(path))
    }

    fn fits_at(&self, path: &Path) -> bool {
        process::read(process::command(path).arg("--version"))
            .is_ok_and(|banner| banner.split_whitespace().any(self.fits))
    }

    fn fetch_from_conda(&self) -> Option<PathBuf> {
        if let Err(error) = conda::install(&[self.conda_package?]) {
            eprintln!("==> {error:#}");
        }
        self.find()
    }

    fn fetch(&self) -> Result<PathBuf> {
        if let Some(path) = self.fetch_from_conda() {
            return Ok(path);
        }
        eprintln!("==> compiling {}, which takes a few minutes, once", self.cargo_install[0]);
        process::run(
            process::command("cargo")
                .args(["install", "--force"])
                .args(self.cargo_install)
                .arg("--root")
                .arg(workspace::tools(self.folder)),
        )?;
        self.find().context("it was installed, but does not run")
    }
}
