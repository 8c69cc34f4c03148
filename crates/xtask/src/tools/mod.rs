//! Finds each tool on `PATH` or in `.tools/`, and fetches it there when it is in neither.

mod conda;
pub(crate) mod node;
pub(crate) mod programs;
pub(crate) mod python;
pub(crate) mod rust;
