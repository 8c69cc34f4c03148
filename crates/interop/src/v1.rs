//! Between Mesos's v1 JSON and the model's values.

pub mod call;
pub mod defects;
pub mod events;
pub mod framework;
pub(crate) mod old_reservation;
pub mod read;
pub mod write;
