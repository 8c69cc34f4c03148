//! A text area with line numbers, and faults marked in place.

use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::{browser, typed_text};

/// Some characters of a line. Lines and columns count from 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) length: usize,
}

impl Span {
    /// Selects these characters in the text area that the selector matches.
    pub(crate) fn select_in(self, selector: &str) {
        let area =
            browser::element(selector).and_then(|it| it.dyn_into::<HtmlTextAreaElement>().ok());
        let Some(area) = area else { return };
        let text = area.value();
        let above = text.split_inclusive('\n').take(self.line.saturating_sub(1));
        let start = above.flat_map(str::chars).count() + self.column.saturating_sub(1);
        let offset = |chars| text.chars().take(chars).map(char::len_utf16).sum::<usize>() as u32;
        area.set_selection_range(offset(start), offset(start + self.length)).ok();
        browser::focus_in_place(&area);
        self.scroll_editor_to();
    }

    /// An editor's text area is as large as its text, so the browser would not scroll to the line.
    fn scroll_editor_to(self) {
        if let Some(editor) = browser::element(".editor") {
            editor.set_scroll_top(self.line as i32 * LINE_PIXELS - editor.client_height() / 2);
        }
    }
}

/// As in `editor.css`.
const LINE_PIXELS: i32 = 18;

#[derive(PartialEq, Properties)]
pub(crate) struct EditorProps {
    pub(crate) name: &'static str,
    pub(crate) value: AttrValue,
    pub(crate) faults: Vec<Span>,
    pub(crate) on_input: Callback<String>,
}

/// Its text area has the id `text`.
#[component]
pub(crate) fn Editor(EditorProps { name, value, faults, on_input }: &EditorProps) -> Html {
    let lines = value.split('\n').count();
    let width = value.lines().map(str::len).max().unwrap_or(0);
    let numbers: String = (1..=lines).map(|line| format!("{line}\n")).collect();
    let marks = faults.iter().map(|Span { line, column, length }| {
        let style = format!("--line:{line};--column:{column};--length:{}", length.max(&1));
        html! { <i class="fault-mark" {style} /> }
    });
    html! {
        <div class="editor">
            <pre aria-hidden="true">{ numbers }</pre>
            <div class="sheet" style={format!("--lines:{lines};--width:{width}")}>
                <div>{ for marks }</div>
                <textarea id="text" aria-label={*name} {value} wrap="off" spellcheck="false"
                    autocapitalize="off" aria-invalid={(!faults.is_empty()).then_some("true")}
                    oninput={on_input.reform(typed_text)} />
            </div>
        </div>
    }
}
