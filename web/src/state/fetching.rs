//! Holding back what needs the library or the deferred code until that has been fetched.

use offerlab_scenario::{CallSpec, Diagnostic, Step};

use super::{Banner, Effect, Msg, Overlay, Panel, State, Typed};
use crate::library::Library;
use crate::route::Route;

enum Need {
    Nothing,
    /// A module that `web/deferred.txt` lists.
    Code,
    /// The library, and the code as well.
    Library,
}

/// The gate. What can be sent only from a deferred screen needs no line here.
fn need(message: &Msg) -> Need {
    match message {
        Msg::Navigate(Route::Link(Ok(text))) | Msg::Type(text) | Msg::Resume(Some(text))
            if has_deferred_words(text) =>
        {
            Need::Code
        }
        Msg::Navigate(Route::Welcome | Route::Link(_)) => Need::Nothing,
        Msg::Navigate(_) | Msg::Open(Overlay::Gallery) => Need::Library,
        Msg::Embed(fragment) => match Route::parse(fragment) {
            Route::Welcome | Route::Link(_) => Need::Code,
            _ => Need::Library,
        },
        Msg::Check(_) => Need::Library,
        Msg::ShowPanel(Panel::Calls | Panel::Cluster) => Need::Code,
        Msg::Act(Step::Call { call, .. }) => match call {
            CallSpec::Accept { .. } | CallSpec::Decline { .. } => Need::Nothing,
            CallSpec::Subscribe { .. } | CallSpec::Acknowledge(_) => Need::Nothing,
            _ => Need::Code,
        },
        Msg::Redesign(_) | Msg::Compare(_) => Need::Code,
        Msg::Open(overlay) | Msg::OpenAt(overlay, _) => match overlay {
            Overlay::About | Overlay::Keys | Overlay::Design => Need::Code,
            Overlay::Import | Overlay::Export | Overlay::DraftJson => Need::Code,
            Overlay::Details(_) | Overlay::Message(..) | Overlay::PastMessage(_) => Need::Code,
            _ => Need::Nothing,
        },
        _ => Need::Nothing,
    }
}

const RARE_CALLS: [&str; 6] =
    ["suppress", "revive", "kill", "reconcile", "update-framework", "teardown"];

/// Whether deferred code reads or runs this scenario. A wrong yes costs only an early fetch.
fn has_deferred_words(text: &str) -> bool {
    text.lines().any(|line| {
        let mut words = line.split_ascii_whitespace();
        match words.next() {
            Some("design" | "rival" | "rules" | "check" | "expect") => true,
            Some("framework") => words.any(|word| matches!(word, "v0-driver" | "single-role")),
            Some("title" | "description" | "note" | "#") => false,
            _ => words.next().is_some_and(|call| RARE_CALLS.contains(&call)),
        }
    })
}

impl State {
    pub(super) fn must_wait(&self, message: &Msg) -> bool {
        let follows_a_link = matches!(message, Msg::Resume(_)) && !self.waiting.is_empty();
        let follows_typing = matches!(message, Msg::Type(_)) && self.is_typing_held();
        follows_a_link || follows_typing || self.fetch_for(message).is_some()
    }

    fn is_typing_held(&self) -> bool {
        self.waiting.iter().any(|message| matches!(message, Msg::Type(_)))
    }

    fn fetch_for(&self, message: &Msg) -> Option<Effect> {
        match need(message) {
            Need::Code if !self.has_deferred_code => Some(Effect::FetchCode),
            Need::Library if self.library.lessons.is_empty() => Some(Effect::FetchLibrary),
            _ => None,
        }
    }

    /// One fetch runs at a time. A message that it does not satisfy then waits again.
    pub(super) fn wait(&mut self, message: Msg) -> Vec<Effect> {
        let fetch = self.fetch_for(&message).filter(|_| self.waiting.is_empty());
        if let Msg::Type(text) = &message {
            // The editor goes on showing what is typed, and only the last of it is read.
            let is_behind = self.typed.as_ref().is_some_and(|typed| typed.is_behind);
            self.typed = Some(Typed { text: text.clone(), errors: Vec::new(), is_behind });
            self.waiting.retain(|earlier| !matches!(earlier, Msg::Type(_)));
        }
        self.waiting.push(message);
        Vec::from_iter(fetch)
    }

    pub(super) fn take_code(&mut self, arrived: bool) -> Vec<Effect> {
        if !arrived {
            return self.give_up("This part of the page");
        }
        self.release()
    }

    pub(super) fn take_library(&mut self, file: Option<String>) -> Vec<Effect> {
        let Some(library) = file.and_then(|file| Library::read(file.leak())) else {
            return self.give_up("The lessons, the guide and the gallery");
        };
        self.library = library;
        self.release()
    }

    fn release(&mut self) -> Vec<Effect> {
        self.has_deferred_code = true;
        let mut effects = Vec::new();
        for message in std::mem::take(&mut self.waiting) {
            effects.extend(self.reduce(message));
        }
        effects
    }

    fn give_up(&mut self, what: &str) -> Vec<Effect> {
        let why = format!("{what} could not be fetched. Check your connection, and reload.");
        let is_unread = self.is_typing_held();
        if let Some(typed) = self.typed.as_mut().filter(|_| is_unread) {
            // Text with an error is kept, even over a reload.
            typed.errors = vec![Diagnostic {
                line: 1,
                column: 1,
                length: 0,
                message: "the code that reads this text could not be fetched".to_owned(),
                help: "Edit it to try again.".to_owned(),
            }];
        }
        // A menu that the request came from would cover the banner.
        (self.banner, self.overlay) = (Some(Banner::Error(why)), None);
        self.waiting.clear();
        Vec::new()
    }
}
