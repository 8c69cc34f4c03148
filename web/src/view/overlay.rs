//! Menus and dialogs. One native `dialog` holds them all, which traps and restores the focus.

mod about;
mod compare;
mod design;
mod export;
mod gallery;
mod import;
mod inspect;
mod lessons;
mod menus;
mod share;

use web_sys::Element;
use yew::prelude::*;

use super::View;
use super::icon::Icon;
use super::markup::{div, prose};
use crate::state::{Anchor, Msg, Overlay};

impl View<'_> {
    pub(super) fn overlay(&self) -> Html {
        let (title, content) =
            self.state.overlay.map(|overlay| self.contents(overlay)).unwrap_or_default();
        let anchor = self.state.anchor;
        let style = anchor.map(|Anchor { left, top, bottom, .. }| {
            format!("--left:{left}px;--top:{top}px;--bottom:{bottom}px")
        });
        let class = match (anchor, self.state.overlay) {
            (Some(anchor), _) if anchor.opens_upward => "menu upward",
            (Some(_), _) => "menu",
            (
                _,
                Some(
                    Overlay::Gallery
                    | Overlay::Fates
                    | Overlay::Details(_)
                    | Overlay::Design
                    | Overlay::Compare,
                ),
            ) => "wide",
            _ => "",
        };
        // The content fills the dialog, so a click on the dialog itself is on its backdrop.
        let send = self.send.0.clone();
        let onmousedown = move |event: MouseEvent| {
            if event
                .target_dyn_into::<Element>()
                .is_some_and(|target| target.tag_name() == "DIALOG")
            {
                send.emit(Msg::Close);
            }
        };
        let oncancel = self.send.0.reform(|_: Event| Msg::Close);
        html! {
            <dialog {class} {style} aria-label={title.clone()} {onmousedown} {oncancel}>
                <div class="dialog">
                    <h2>{ title }</h2>
                    <div class="dialog-body">{ content }</div>
                    { self.send.named_button("btn quiet icon close", "Close", Icon::CLOSE.html(), Some(Msg::Close)) }
                </div>
            </dialog>
        }
    }

    fn contents(&self, overlay: Overlay) -> (String, Html) {
        let titled = |title: &str, content| (title.to_owned(), content);
        match overlay {
            Overlay::Gallery => titled("Gallery", self.gallery()),
            Overlay::Lessons => titled("Lessons", self.lesson_list()),
            Overlay::Guide => titled("Guide", div("guide", &[prose(self.state.library.guide)])),
            Overlay::Share => titled("Share this run", self.share()),
            Overlay::Import => titled("Import", self.import_dialog()),
            Overlay::Export => titled("Export", self.export_dialog()),
            Overlay::DraftJson => titled("This ACCEPT as JSON", self.draft_json()),
            Overlay::Design => titled("Design", self.design_dialog()),
            Overlay::Compare => titled("Compare two designs", self.comparison()),
            Overlay::Keys => titled("Keys", about::keys()),
            Overlay::About => titled("What Offerlab models", self.about()),
            Overlay::NotModelled => titled("What is not modelled", self.not_modelled()),
            Overlay::More => titled("More", self.more_menu()),
            Overlay::Fates => titled(
                "Operations",
                self.fate_table(&offerlab_explain::state::fates(self.state.run.history()), true),
            ),
            Overlay::Faults(actor) => {
                (format!("Faults of {}", offerlab_explain::title(actor)), self.fault_menu(actor))
            }
            Overlay::Details(actor) => (offerlab_explain::title(actor), self.details(actor)),
            Overlay::Message(link, position) => {
                self.message_in_flight(link, position).unwrap_or_default()
            }
            Overlay::PastMessage(step) => self.past_message(step).unwrap_or_default(),
            Overlay::Timers => titled("Timers", self.timer_menu()),
            Overlay::Branches => titled("Branches", self.branch_menu()),
            Overlay::AddOperation => titled("Add an operation", self.operation_menu()),
        }
    }
}
