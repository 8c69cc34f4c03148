//! Bounds on a paste, far above real use, so that bad input is refused quickly.

/// The longest paste, in bytes.
pub const PASTE_BYTES: usize = 16_000_000;
pub(super) const NESTING: usize = 64;
/// Values in one JSON or protobuf message.
pub(super) const VALUES: usize = 2_000_000;
/// Members of one repeated field, such as a list of resources.
pub(super) const MEMBERS: usize = 1_000;

// Past the rest, the paste is still read, and what is left out is reported.
pub(super) const MESSAGES: usize = 5_000;
pub(super) const CALLS: usize = 300;
pub(super) const AGENTS: usize = 30;
pub(super) const FRAMEWORKS: usize = 10;
pub(super) const ROLES: usize = 20;
/// Pairs of an agent and a framework's role, for which the question of offers is answered.
pub(super) const SURVEYS: usize = 1_000_000;
/// The ACCEPTs and offers with which a run rebuilds a master's state, and the tasks of each.
pub(super) const OCCUPATIONS: usize = 12;
pub(super) const OCCUPANTS: usize = 50;
