//! Chooses a compiler that has the parts a job needs: the caller's if possible, else conda-forge's.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::conda;
use crate::{process, workspace};

pub(crate) const WASM: &str = "wasm32-unknown-unknown";
const CONDA_PACKAGES: [&str; 2] = ["rust=1.96", "rust-std-wasm32-unknown-unknown=1.96"];

#[derive(Clone, Copy)]
pub(crate) enum Part {
    Wasm,
    Clippy,
    Rustfmt,
}

impl Part {
    fn rustup_args(self) -> [&'static str; 3] {
        match self {
            Part::Wasm => ["target", "add", WASM],
            Part::Clippy => ["component", "add", "clippy"],
            Part::Rustfmt => ["component", "add", "rustfmt"],
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Rust {
    Callers,
    Conda,
}

impl Rust {
    pub(crate) fn with(parts: &[Part]) -> Result<Rust> {
        let complete = |rust: &Rust| parts.iter().all(|&part| rust.has(part));
        if let Some(rust) = [Rust::Callers, Rust::Conda].into_iter().find(complete) {
            return Ok(rust);
        }
        let missing: Vec<_> = parts.iter().filter(|&&part| !Rust::Callers.has(part)).collect();
        let by_rustup = missing
            .iter()
            .try_for_each(|part| process::run(process::command("rustup").args(part.rustup_args())));
        match by_rustup {
            Ok(()) if complete(&Rust::Callers) => return Ok(Rust::Callers),
            Ok(()) => eprintln!("==> the Rust on PATH is not rustup's; trying conda-forge"),
            Err(error) => eprintln!("==> {error:#}; trying conda-forge"),
        }
        let by_conda = conda::install(&CONDA_PACKAGES).and_then(|()| {
            ensure!(complete(&Rust::Conda), "{} is damaged: delete it", conda::prefix().display());
            Ok(Rust::Conda)
        });
        by_conda.with_context(|| {
            let steps: Vec<_> = missing.iter().map(|part| part.rustup_args().join(" ")).collect();
            format!(
                "this Rust is incomplete. Run `rustup {}`, or put micromamba on PATH so that \
                 xtask can fetch another. The last attempt",
                steps.join(" && rustup ")
            )
        })
    }

    /// Where this compiler's Cargo builds.
    pub(crate) fn target(self) -> PathBuf {
        match self {
            Rust::Conda => workspace::target().join("conda"),
            Rust::Callers => workspace::target(),
        }
    }

    pub(crate) fn cargo(self) -> Result<Command> {
        self.command("cargo", &[])
    }

    /// A command that finds this compiler on `PATH`, and then the given programs.
    pub(crate) fn command(
        self,
        program: impl AsRef<OsStr>,
        helpers: &[PathBuf],
    ) -> Result<Command> {
        let inherited: Vec<_> =
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        let mut path: Vec<_> =
            helpers.iter().filter_map(|p| p.parent()).map(Path::to_owned).collect();
        path.retain(|folder| !inherited.contains(folder));
        // Ahead of the helpers, since conda's folder may hold a second compiler.
        path.insert(0, self.sysroot()?.join("bin"));
        path.extend(inherited);

        let mut command = process::command(program);
        command.env("PATH", env::join_paths(path)?);
        if let Rust::Conda = self {
            // Two compilers in one folder would keep rebuilding each other's work.
            command.env("CARGO_TARGET_DIR", self.target());
            // These lead back to the compiler that started xtask.
            for key in ["RUSTUP_TOOLCHAIN", "RUSTC", "RUSTDOC", "LD_LIBRARY_PATH"] {
                command.env_remove(key);
            }
        }
        Ok(command)
    }

    fn sysroot(self) -> Result<PathBuf> {
        match self {
            Rust::Callers => process::read(process::command("rustc").args(["--print", "sysroot"]))
                .map(Into::into),
            Rust::Conda => Ok(conda::prefix()),
        }
    }

    fn has(self, part: Part) -> bool {
        let Ok(sysroot) = self.sysroot() else { return false };
        // In the sysroot, because rustup puts a stand-in on PATH even for a missing component.
        let has_program = |name| which::which(sysroot.join("bin").join(name)).is_ok();
        match part {
            Part::Wasm => has_program("rustc") && sysroot.join("lib/rustlib").join(WASM).is_dir(),
            Part::Clippy => has_program("cargo-clippy"),
            Part::Rustfmt => has_program("cargo-fmt"),
        }
    }
}
