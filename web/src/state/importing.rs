//! The Import dialog. The worker reads the paste, which stays in memory and is never stored.

use wasm_bindgen::JsValue;

use super::{Banner, Effect, Overlay, State};
use crate::worker::{Fields, Reply};

#[derive(Default)]
pub(crate) struct Importing {
    pub(crate) text: String,
    /// It is read in place of the text, which comes back when it is removed.
    pub(crate) attachment: Option<Attachment>,
    pub(crate) role: String,
    pub(crate) principal: String,
    /// A `Reading`, as `crates/js/worker.js` describes it.
    pub(crate) reading: Option<Reply>,
    /// The lists that have been lengthened, once for each time.
    pub(crate) lengthened: Vec<&'static str>,
}

/// A file, or a paste that is too long for a text area to show quickly.
#[derive(Clone)]
pub(crate) struct Attachment {
    pub(crate) name: String,
    pub(crate) bytes: usize,
    /// A `Blob` or a string.
    pub(crate) content: JsValue,
}

#[derive(Clone)]
pub(crate) enum ImportMsg {
    Type(String),
    Attach(Option<Attachment>),
    Role(String),
    Principal(String),
    /// Put this in the box, in place of an attachment.
    Fill(String),
    Lengthen(&'static str),
    Load,
}

impl Importing {
    pub(crate) fn is_empty(&self) -> bool {
        self.attachment.is_none() && self.text.trim_ascii().is_empty()
    }
}

impl State {
    #[inline(never)]
    pub(super) fn open_import(&mut self) -> Vec<Effect> {
        self.open_overlay(Overlay::Import, None);
        vec![self.read_paste(), focus_box()]
    }

    #[inline(never)]
    pub(super) fn in_import(&mut self, message: ImportMsg) -> Vec<Effect> {
        let form = &mut self.importing;
        let moves_focus = matches!(message, ImportMsg::Attach(_) | ImportMsg::Fill(_));
        match message {
            ImportMsg::Type(text) => form.text = text,
            ImportMsg::Fill(text) => (form.text, form.attachment) = (text, None),
            ImportMsg::Attach(attachment) => (form.attachment, form.reading) = (attachment, None),
            ImportMsg::Role(role) => form.role = role,
            ImportMsg::Principal(principal) => form.principal = principal,
            ImportMsg::Lengthen(list) => {
                form.lengthened.push(list);
                return Vec::new();
            }
            ImportMsg::Load => return self.load_import(),
        }
        form.lengthened.clear();
        let mut effects = vec![self.read_paste()];
        effects.extend(moves_focus.then(focus_box));
        effects
    }

    /// An empty box is sent too, so that the worker is ready by the time of the paste.
    fn read_paste(&mut self) -> Effect {
        let form = &mut self.importing;
        if form.is_empty() {
            form.reading = None;
        }
        let paste = match &form.attachment {
            Some(attachment) => attachment.content.clone(),
            None => form.text.as_str().into(),
        };
        let (role, principal) = (form.role.as_str().into(), form.principal.as_str().into());
        self.ask("import", &[("paste", paste), ("role", role), ("principal", principal)])
    }

    fn load_import(&mut self) -> Vec<Effect> {
        let Some(scenario) = self.scenario_to_load() else { return Vec::new() };
        let effects = self.open_afresh(&scenario, false);
        if !self.run.description().is_empty() {
            self.banner = Some(Banner::Introduction { seen: false });
        }
        effects
    }

    /// Never that of an earlier paste.
    pub(crate) fn scenario_to_load(&self) -> Option<String> {
        let reading = self.importing.reading.as_ref().filter(|_| !self.is_asking)?;
        reading.as_ref().ok()?.get("scenario").as_string()
    }

    /// For Export too. Only the reply to the latest request counts.
    pub(super) fn ask(&mut self, kind: &str, details: &[(&str, JsValue)]) -> Effect {
        (self.request, self.is_asking) = (self.request.wrapping_add(1), true);
        let details = Fields::of(details).0;
        Effect::Convert(Fields::of(&[("id", self.request.into()), (kind, details)]))
    }

    #[inline(never)]
    pub(super) fn take_reply(&mut self, reply: Reply) {
        if reply.as_ref().is_ok_and(|reply| reply.number("id") != self.request as usize) {
            return;
        }
        self.is_asking = false;
        match self.overlay {
            Some(Overlay::Import) if self.importing.is_empty() => {}
            Some(Overlay::Import) => self.importing.reading = Some(reply),
            _ => self.exporting.output = Some(reply),
        }
    }
}

fn focus_box() -> Effect {
    Effect::Focus("#paste, .attachment .btn".to_owned())
}
