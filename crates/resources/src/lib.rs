//! Mesos's resource algebra, and the notation in which Offerlab writes resources.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod collection;
mod conversion;
mod metadata;
mod name;
pub mod notation;
mod resource;
mod value;
mod well_formed;

pub use collection::Resources;
pub use conversion::{Conversion, ConversionError};
pub use metadata::Metadata;
pub use name::Name;
pub use resource::{DiskSource, DiskType, Mode, Reservation, Resource, Volume};
pub use value::{Flaw, Ranges, Scalar, ScalarError, Value};
pub use well_formed::{Malformed, is_valid_id, is_valid_role};
