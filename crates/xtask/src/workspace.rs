//! Where things are in the checkout.

use std::path::{Path, PathBuf};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn root() -> PathBuf {
    // Cargo's value at run time stays right when a built checkout is moved.
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let xtask = Path::new(&xtask);
    xtask.ancestors().nth(2).unwrap_or(xtask).to_owned()
}

pub(crate) fn dist() -> PathBuf {
    root().join("dist")
}

/// The tests that run real programs against the command.
pub(crate) fn programs() -> PathBuf {
    root().join("tests/programs")
}

pub(crate) fn packages() -> PathBuf {
    root().join("packages")
}

pub(crate) fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A git-ignored place for something fetched or generated.
pub(crate) fn tools(name: &str) -> PathBuf {
    root().join(".tools").join(name)
}
