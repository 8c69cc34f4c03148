//! A run that real schedulers take part in: their calls go in, their events come out, and ids are
//! translated both ways. There are no sockets or clocks here.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod calls;
mod events;
mod frameworks;
mod pace;
mod session;
mod stand_ins;
mod subscribe;
mod tape;

pub use calls::Reply;
pub use frameworks::{MOST_FRAMEWORKS, Stream};
pub use session::{Identity, Output, Rejection, Session};
pub use tape::{MOST_STEPS, Tape};
