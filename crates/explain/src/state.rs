//! How things stand at one moment.

mod label;

pub use label::short_label;
