//! A run that `offerlab serve` holds, with real schedulers in it.

mod contact;
mod panel;
mod transcript;

pub(crate) use contact::{Contact, use_live};
pub(crate) use panel::LivePanel;
