//! The dialogs that lie over the whole page. One is open at a time.

use yew::prelude::*;

use super::about;
use super::theme::Theme;
use crate::designs::{Compare, Releases, Switches};
use crate::export::{AcceptJson, Export, Share};
use crate::import::Import;
use crate::learn::{Gallery, Guide};
use crate::run::{Desk, Overlay, Shelf};
use crate::ui::{Dialog, MenuItem, Shared};

#[derive(PartialEq, Properties)]
pub(super) struct OverlaysProps {
    pub(super) desk: Shared<Desk>,
    pub(super) shelf: Shelf,
    pub(super) overlay: Option<Overlay>,
    pub(super) theme: Theme,
    pub(super) set: Callback<Option<Overlay>>,
}

#[component]
pub(super) fn Overlays(OverlaysProps { desk, shelf, overlay, theme, set }: &OverlaysProps) -> Html {
    let on_close = &Callback::clone(&use_memo((), |()| set.reform(|()| None)));
    let opening = |overlay: Overlay| set.reform(move |_: MouseEvent| Some(overlay.clone()));
    let item =
        |label: &'static str, overlay| html! { <MenuItem {label} onclick={opening(overlay)} /> };
    let shown = desk.compared.map(|_| Overlay::Compare).or(overlay.clone());
    let dialog = shown.map(|overlay| match overlay {
        Overlay::Gallery => html! { <Gallery shelf={*shelf} {on_close} /> },
        Overlay::Share => html! { <Share {desk} on_export={opening(Overlay::Export)} {on_close} /> },
        Overlay::Import => Html::default(),
        Overlay::Export => html! { <Export {desk} {on_close} /> },
        Overlay::AcceptJson(scenario) => html! { <AcceptJson {scenario} title={desk.title().to_owned()} {on_close} /> },
        Overlay::Design => html! { <Switches {desk} on_compare={opening(Overlay::Compare)} {on_close} /> },
        Overlay::Compare => html! { <Compare {desk} {on_close} /> },
        Overlay::Releases => html! { <Releases {desk} on_compare={opening(Overlay::Compare)} on_about={opening(Overlay::About)} {on_close} /> },
        Overlay::Keys => html! { <Dialog key="keys" title="Keys" {on_close}>{ about::keys() }</Dialog> },
        Overlay::About => html! { <Dialog key="about" title="What Offerlab models" {on_close}>{ about::about(opening(Overlay::Keys)) }</Dialog> },
        Overlay::More(anchor) => html! {
            <Dialog key="more" title="More" {anchor} {on_close}>
                <div class="items">
                    { item("Share", Overlay::Share) }
                    { item("Import", Overlay::Import) }
                    { item("Export", Overlay::Export) }
                    <a class="item" href="#guide"><span>{ "Guide" }</span></a>
                    { item("Release of Mesos", Overlay::Releases) }
                    { item("Design", Overlay::Design) }
                    { item("Compare", Overlay::Compare) }
                    <MenuItem label="Switch theme" onclick={&theme.toggle} />
                    { item("What Offerlab models", Overlay::About) }
                </div>
            </Dialog>
        },
    });
    html! {
        <>
            { dialog }
            <Import is_open={*overlay == Some(Overlay::Import)} on_open={set.reform(|()| Some(Overlay::Import))} {on_close} />
            if let Some(place) = &desk.guide {
                <Guide place={place.clone()} />
            }
        </>
    }
}
