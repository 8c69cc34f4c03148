//! How things stand at one moment: who believes what, what is in flight, and what can be done.

mod assumptions;
mod bars;
mod belief;
mod cards;
mod chips;
mod details;
mod fates;
mod fields;
mod label;
mod ledger;
mod menu;
mod rules;
mod stalls;
mod time;
mod told;
mod truth;
mod variants;
mod withheld;

pub use bars::{Bar, Capsule, Segment, SegmentKind};
pub use cards::{Badge, BadgeKind, Card, cards, is_anyone_wrong};
pub use chips::{Chip, chips};
pub use details::{Details, details};
pub use fates::{Fate, Stage, StageKind, all_fates, fates, newest_fates};
pub use fields::{Field, fields};
pub use label::short_label;
pub use menu::{MenuItem, by_hand, menu};
pub use stalls::{Stall, stalls};
pub(crate) use time::upcoming;
pub use time::{Upcoming, clock, span, timers};
pub use truth::false_part;
pub(crate) use variants::role_list;
