//! Bounds on what a scenario may hold, far above real use, so that bad input is refused quickly.

/// Bytes of scenario text, also once a link is inflated.
pub const TEXT_BYTES: usize = 4_000_000;
pub const LINE_BYTES: usize = 100_000;
/// Frameworks, agents and providers together.
pub const ACTORS: usize = 100;
pub const ROLES: usize = 5_000;
/// Operations and tasks in one ACCEPT.
pub const OPERATIONS: usize = 500;
/// Steps over all branches.
pub const STEPS: usize = 100_000;
pub const BRANCHES: usize = 200;
/// Timers that fire during one `wait`.
pub const TIMERS_PER_WAIT: usize = 2_000;
