//! What every feature shares: the run on show, what is typed beside it, and the way to change them.
//!
//! [`Desk`] is the state, and [`Action`] a change to it. Neither touches the browser. [`Dispatch`]
//! applies actions, and keeps the address bar and the tab's storage in step.

mod action;
mod answer;
mod column;
mod desk;
mod drafts;
mod fields;
mod found;
mod journal;
mod library;
mod opening;
mod overlay;
mod picker;
mod rescue;
mod route;
pub(crate) mod rules;
mod saved;
mod spotlight;
mod store;
mod suggestion;
mod titles;
mod typed;
mod worker;

pub(crate) use action::Action;
pub(crate) use answer::use_answer;
pub(crate) use column::Column;
pub(crate) use desk::{Desk, GuidePlace, LIVE_ADDRESS, Mode, Notice, Play, Tab};
pub(crate) use drafts::{ACCEPT_DRAFT, CLUSTER_DRAFT, Drafts, digest, use_draft};
pub(crate) use fields::{DEFAULT_FILTER, names_in, read_filter, unused_name};
pub(crate) use found::{Found, Lead};
pub(crate) use library::{Shelf, is_served_live, shelf_notice};
pub(crate) use opening::{lesson_address, lesson_start};
pub(crate) use overlay::Overlay;
pub(crate) use picker::FrameworkPicker;
pub use rescue::report_panics;
pub(crate) use route::comparing;
pub(crate) use spotlight::Spotlight;
pub(crate) use store::{Dispatch, use_dispatch, use_store};
pub(crate) use suggestion::Suggestion;
pub(crate) use titles::{UNTITLED, has_own_title};
pub(crate) use typed::{SCENARIO_DRAFT, Typed, diagnostic_notice, span_of};
pub(crate) use worker::Worker;
