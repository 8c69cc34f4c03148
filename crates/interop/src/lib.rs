//! Mesos's own formats in and out: v1 JSON, protobuf text, curl commands and logs.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

pub mod export;
pub mod import;

pub mod secrets;
pub mod v1;
