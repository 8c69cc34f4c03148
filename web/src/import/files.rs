//! The ways in besides typing: chosen files, dropped ones, and a very long paste.

use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{Blob, ClipboardEvent, DataTransfer, FileList, HtmlInputElement};
use yew::prelude::*;

use crate::ui::use_event;

/// Beyond this many bytes, a text area makes every key slow.
const LONGEST_IN_BOX: usize = 100_000;

/// Files, or a paste that is too long for a text area.
#[derive(Clone, PartialEq)]
pub(super) struct Attachment {
    pub(super) names: Vec<String>,
    pub(super) contents: Vec<Blob>,
}

type OnAttach = Callback<Option<Attachment>>;

fn all_files(files: Option<FileList>) -> Option<Attachment> {
    let list = files.filter(|list| list.length() > 0)?;
    let files = (0..list.length()).filter_map(|at| list.get(at));
    let (names, contents) = files.map(|file| (file.name(), Blob::from(file))).unzip();
    Some(Attachment { names, contents })
}

fn long_text(clipboard: &DataTransfer) -> Option<Attachment> {
    let text = clipboard.get_data("text/plain").ok().filter(|text| text.len() > LONGEST_IN_BOX)?;
    let content = Blob::new_with_str_sequence(&Array::of1(&text.into())).ok()?;
    Some(Attachment { names: vec!["Pasted text".to_owned()], contents: vec![content] })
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

/// Takes files that are dropped anywhere on the page, which a browser would open in its place.
#[hook]
pub(super) fn use_dropped_files(on_attach: &OnAttach) {
    fn dragged(event: &Event) -> Option<DataTransfer> {
        event.dyn_ref::<DragEvent>()?.data_transfer()
    }
    let on_drag = Callback::from(|event: Event| {
        if dragged(&event).is_some_and(|it| it.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
        }
    });
    use_event("dragover", on_drag);
    use_event("drop", attaching(on_attach, |event: &Event| all_files(dragged(event)?.files())));
}

pub(super) fn on_paste(on_attach: &OnAttach) -> Callback<Event> {
    attaching(on_attach, |event: &Event| {
        let clipboard = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?;
        long_text(&clipboard).or_else(|| all_files(clipboard.files()))
    })
}

pub(super) fn chooser(on_attach: &OnAttach) -> Html {
    let onchange = attaching(on_attach, |event: &Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let attachment = all_files(input.files());
        // So that the same file can be chosen again, once it has been edited.
        input.set_value("");
        attachment
    });
    html! { <label class="btn chooser"><input type="file" multiple=true class="unseen" {onchange} />{ "Choose a file" }</label> }
}
