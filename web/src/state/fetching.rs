//! Holding back what needs the library until it has been fetched.

use super::{Banner, Effect, Msg, Overlay, State};
use crate::library::Library;
use crate::route::Route;

impl State {
    pub(super) fn must_wait(&self, message: &Msg) -> bool {
        match message {
            Msg::Navigate(Route::Welcome | Route::Link(_)) => false,
            Msg::Navigate(_) | Msg::Open(Overlay::Gallery) => self.library.lessons.is_empty(),
            Msg::Resume(_) => !self.waiting.is_empty(),
            _ => false,
        }
    }

    pub(super) fn wait(&mut self, message: Msg) -> Vec<Effect> {
        self.waiting.push(message);
        if self.waiting.len() == 1 { vec![Effect::FetchLibrary] } else { Vec::new() }
    }

    pub(super) fn take_library(&mut self, file: Option<String>) -> Vec<Effect> {
        let (waiting, mut effects) = (std::mem::take(&mut self.waiting), Vec::new());
        let Some(library) = file.and_then(|file| Library::read(file.leak())) else {
            let why = "The lessons, the guide and the gallery could not be fetched. Check your connection, and reload.";
            self.banner = Some(Banner::Error(why.to_owned()));
            return effects;
        };
        self.library = library;
        for message in waiting {
            effects.extend(self.reduce(message));
        }
        effects
    }
}
