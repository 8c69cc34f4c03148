//! The ways in besides typing: a chosen file, a dropped one, and a very long paste.

use js_sys::{Function, JsString};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::state::{Attachment, ImportMsg, Msg};
use crate::view::View;
use crate::worker::Fields;

/// Beyond this many characters, a text area makes every key slow.
const LONGEST_IN_BOX: u32 = 100_000;

impl View<'_> {
    pub(super) fn drop_zone(&self, content: Html) -> Html {
        let send = self.send.0.clone();
        let ondrop = move |event: DragEvent| {
            let transfer = fields(&event).part("dataTransfer");
            // Dragged text is the text area's business.
            if let Some(message) = transfer.as_ref().and_then(attach_file) {
                event.prevent_default();
                send.emit(message);
            }
        };
        let ondragover = |event: DragEvent| event.prevent_default();
        html! { <div class="import" {ondrop} {ondragover}>{ content }</div> }
    }

    pub(super) fn file_chooser(&self) -> Html {
        let send = self.send.0.clone();
        let onchange = move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            let message = attach_file(&fields(&input));
            // So that the same file can be chosen again, once it has been edited.
            input.set_value("");
            message.into_iter().for_each(|message| send.emit(message));
        };
        html! { <label class="btn chooser"><input type="file" class="unseen" {onchange} />{ "Choose a file" }</label> }
    }

    pub(super) fn long_paste(&self) -> Callback<Event> {
        let send = self.send.0.clone();
        Callback::from(move |event: Event| {
            let Some(clipboard) = fields(&event).part("clipboardData") else { return };
            if let Some(message) = attach_long_text(&clipboard).or_else(|| attach_file(&clipboard))
            {
                event.prevent_default();
                send.emit(message);
            }
        })
    }
}

fn fields(object: &JsValue) -> Fields {
    Fields(object.clone())
}

fn attach_file(holder: &Fields) -> Option<Msg> {
    let file = holder.part("files")?.part("0")?;
    Some(attach(file.text("name"), file.number("size"), file.0))
}

fn attach_long_text(clipboard: &Fields) -> Option<Msg> {
    let get_data: Function = clipboard.get("getData").unchecked_into();
    let text = get_data.call1(&clipboard.0, &"text/plain".into()).ok()?;
    let length = text.unchecked_ref::<JsString>().length();
    (length > LONGEST_IN_BOX).then(|| attach("Pasted text".to_owned(), length as usize, text))
}

fn attach(name: String, bytes: usize, content: JsValue) -> Msg {
    Msg::Import(ImportMsg::Attach(Some(Attachment { name, bytes, content })))
}
