//! A desk as plain data, for the tab's storage.

use offerlab_content::Library;
use offerlab_scenario::Run;
use serde::{Deserialize, Serialize};

use super::route::Route;
use super::{Desk, Drafts, Found, GuidePlace, Lead, Notice, Spotlight, Tab};
use crate::ui::Shared;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    /// Of the run, even while the guide lies over it.
    address: String,
    found: Option<SavedFound>,
    pub(super) guide: Option<GuidePlace>,
    drafts: Drafts,
    tab: Tab,
    is_panel_open: Option<bool>,
    spotlight: Spotlight,
    pub(super) notice: Option<Notice>,
    shows_description: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedFound {
    subject: String,
    from: (usize, usize),
    lead: Option<Lead>,
}

impl Saved {
    pub(super) fn of(desk: &Desk) -> Self {
        let found = desk.found.as_ref().map(|found| SavedFound {
            subject: found.subject.text(),
            from: found.from,
            lead: found.lead.clone(),
        });
        Self {
            address: desk.address(),
            found,
            guide: desk.guide.clone(),
            drafts: desk.drafts.clone(),
            tab: desk.tab,
            is_panel_open: desk.is_panel_open,
            spotlight: desk.spotlight,
            notice: desk.notice.clone(),
            shows_description: desk.shows_description,
        }
    }

    /// For the address bar.
    pub(super) fn fragment(&self) -> String {
        self.guide.as_ref().map_or_else(|| self.address.clone(), GuidePlace::address)
    }

    /// Whether it is more than what a first visit shows.
    pub(super) fn has_work(&self) -> bool {
        self.address != "#" || self.drafts.has_typing()
    }

    pub(super) fn needs_library(&self) -> bool {
        self.guide.is_some() || Route::parse(&self.address).needs_library()
    }

    /// `current` spares replaying a run that is on show already.
    pub(super) fn restore(self, current: &Desk, library: &'static Library) -> Desk {
        let mut desk = current.clone();
        if desk.address() != self.address {
            desk.follow(&self.address, library);
        }
        let found = self.found.and_then(|SavedFound { subject, from, lead }| {
            Some(Shared::new(Found { subject: Shared::new(Run::open(&subject).ok()?), from, lead }))
        });
        Desk {
            found,
            guide: self.guide,
            drafts: self.drafts,
            tab: self.tab,
            is_panel_open: self.is_panel_open,
            spotlight: self.spotlight,
            playing: None,
            notice: self.notice,
            shows_description: self.shows_description,
            ..desk
        }
    }
}
