//! The ways in besides typing: a chosen file, a dropped one, and a very long paste.

use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{Blob, ClipboardEvent, DataTransfer, FileList, HtmlInputElement};
use yew::prelude::*;

/// Beyond this many bytes, a text area makes every key slow.
const LONGEST_IN_BOX: usize = 100_000;

/// A file, or a paste that is too long for a text area.
#[derive(Clone, PartialEq)]
pub(super) struct Attachment {
    pub(super) name: String,
    pub(super) content: Blob,
}

type OnAttach = Callback<Option<Attachment>>;

fn first_file(files: Option<FileList>) -> Option<Attachment> {
    files?.get(0).map(|file| Attachment { name: file.name(), content: file.into() })
}

fn long_text(clipboard: &DataTransfer) -> Option<Attachment> {
    let text = clipboard.get_data("text/plain").ok().filter(|text| text.len() > LONGEST_IN_BOX)?;
    let content = Blob::new_with_str_sequence(&Array::of1(&text.into())).ok()?;
    Some(Attachment { name: "Pasted text".to_owned(), content })
}

/// An event that brings no attachment, such as dragged text, is left to the text area.
fn attaching<E: AsRef<Event> + 'static>(
    on_attach: &OnAttach,
    find: fn(&E) -> Option<Attachment>,
) -> Callback<E> {
    let on_attach = on_attach.clone();
    Callback::from(move |event: E| {
        if let Some(attachment) = find(&event) {
            event.as_ref().prevent_default();
            on_attach.emit(Some(attachment));
        }
    })
}

pub(super) fn on_drop(on_attach: &OnAttach) -> Callback<DragEvent> {
    attaching(on_attach, |event| first_file(event.data_transfer()?.files()))
}

pub(super) fn on_paste(on_attach: &OnAttach) -> Callback<Event> {
    attaching(on_attach, |event: &Event| {
        let clipboard = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?;
        long_text(&clipboard).or_else(|| first_file(clipboard.files()))
    })
}

pub(super) fn chooser(on_attach: &OnAttach) -> Html {
    let onchange = attaching(on_attach, |event: &Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let attachment = first_file(input.files());
        // So that the same file can be chosen again, once it has been edited.
        input.set_value("");
        attachment
    });
    html! { <label class="btn chooser"><input type="file" class="unseen" {onchange} />{ "Choose a file" }</label> }
}
