//! The front ends. Each reads one way of writing things down, and knows nothing of scenarios.

pub(super) mod go;
pub(super) mod marathon;
pub(super) mod master_log;
pub(super) mod object;
pub(super) mod printed;
pub(super) mod quoted;
pub(super) mod request;
mod shell;
pub(super) mod state;
pub(super) mod told;
