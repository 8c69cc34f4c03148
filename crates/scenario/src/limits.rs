//! Bounds on what a scenario may hold, far above real use, so that bad input is refused quickly.

/// Bytes of scenario text, also once a link is inflated.
pub const TEXT_BYTES: usize = 4_000_000;
pub(crate) const LINE_BYTES: usize = 100_000;
/// Frameworks, agents and providers together.
pub const ACTORS: usize = 100;
/// Also the roles that have a weight.
pub const ROLES: usize = 5_000;
pub(crate) const ROLE_LEVELS: usize = 32;
/// As written, so with its escapes.
pub const NAME_BYTES: usize = 1_000;
/// The bulk of all the resources that a cluster declares.
pub(crate) const CLUSTER_RESOURCES: usize = 3_000;
/// Reservations and labels, together, as written on one resource.
pub(crate) const MARKS: usize = 100;
/// Operations and further tasks in one ACCEPT.
pub const OPERATIONS: usize = 1_000;
/// Steps over all branches.
pub const STEPS: usize = 100_000;
/// Each action counts the size of the cluster: see `budget.rs`.
pub const WORK: usize = 10_000_000;
pub(crate) const BRANCHES: usize = 200;
/// Timers that fire during one `wait`.
pub const TIMERS_PER_WAIT: usize = 2_000;
/// Messages that one `settle` delivers where a scheduler follows rules, which may never rest.
pub(crate) const DELIVERIES_PER_SETTLE: usize = 500;
/// In one `rules` block: states, ids, rules, and the actions of one rule.
pub const RULES: usize = 100;
pub(crate) const INSTANCES: usize = 4;
/// Conditions to check, and `check faults` lines.
pub const CHECK_LINES: usize = 12;
/// Faults in one allowance, and retries.
pub const FAULTS: u8 = 9;
