//! Between Mesos's v1 JSON and the model's values.

pub mod call;
pub mod events;
pub mod read;
pub mod write;
