//! Collections whose copies share all but what was changed, for what grows with roles and tasks.
//!
//! A run keeps the world after every step, so copying such a collection whole would cost the square
//! of its size. They are not from a library because [`crate::Tally`] must find what two copies do
//! not share, and because a search needs a small one to be no more than a sorted slice.

mod map;
mod node;
mod queue;

pub use map::SharedMap;
pub use queue::Queue;
