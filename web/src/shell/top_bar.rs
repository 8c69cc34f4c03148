//! The name, the modes, the gallery and the dialogs' buttons.

use offerlab_explain::release;
use offerlab_model::Release;
use yew::prelude::*;

use super::theme::Theme;
use crate::check::Underway;
use crate::run::{LIVE_ADDRESS, Mode, Overlay, is_served_live};
use crate::ui::{Anchor, Button, Icon};

#[derive(PartialEq, Properties)]
pub(super) struct TopBarProps {
    pub(super) title: AttrValue,
    pub(super) mode: Mode,
    pub(super) release: Release,
    pub(super) search: Option<Underway>,
    pub(super) theme: Theme,
    pub(super) open: Callback<Overlay>,
}

#[component]
pub(super) fn TopBar(
    TopBarProps { title, mode, release, search, theme, open }: &TopBarProps,
) -> Html {
    // Each mode's link returns to the work that was left in it.
    let link = |label: &'static str, href: &'static str, is_current: bool| match is_current {
        true => html! { <span aria-current="page">{ label }</span> },
        false => html! { <a {href}>{ label }</a> },
    };
    let button = |class: &'static str, icon: Icon, label: String, overlay: Overlay| {
        html! {
            <Button class={classes!("btn", "quiet", class)} name={label.clone()} opens_dialog=true
                onclick={open.reform(move |_| overlay.clone())}>{ icon.with(label) }</Button>
        }
    };
    html! {
        <header class="top">
            <div class="top-start">
                <h1 class="brand">{ "Offerlab" }</h1>
                <nav class="modes" aria-label="Mode">
                    if is_served_live() {
                        { link("Live", LIVE_ADDRESS, *mode == Mode::Live) }
                    }
                    { link("Learn", "#learn", mode.lesson().is_some()) }
                    { link("Playground", "#", *mode == Mode::Playground) }
                    { link("Check", "#check", *mode == Mode::Check) }
                    <a class="wide-only" href="#guide">{ "Guide" }</a>
                </nav>
            </div>
            <Button class="scenario" opens_dialog=true onclick={open.reform(|_| Overlay::Gallery)}>
                <span class="btn sm">{ Icon::GRID.with("Gallery") }</span>{ " " }<span class="title">{ title }</span>
            </Button>
            if let Some(Underway { address, summary }) = search {
                <a class="searching small" href={address.clone()}>{ "Searching" }<span class="wide-only">{ format!(": {summary}") }</span></a>
            }
            <div class="tools">
                { button("", Icon::SWITCHES, "Design".to_owned(), Overlay::Design) }
                { button("", Icon::COLUMNS, "Compare".to_owned(), Overlay::Compare) }
                { button("release", Icon::DOWN, release::title(*release), Overlay::Releases) }
                { button("", Icon::IMPORT, "Import".to_owned(), Overlay::Import) }
                { button("", Icon::EXPORT, "Export".to_owned(), Overlay::Export) }
                { button("share", Icon::LINK, "Share".to_owned(), Overlay::Share) }
                <Button class="btn quiet icon" name="Switch theme" onclick={&theme.toggle}>
                    { if theme.is_dark { Icon::SUN } else { Icon::MOON }.html() }
                </Button>
            </div>
            <Button class="btn quiet icon more" name="Share and more" opens_dialog=true
                onclick={open.reform(|click| Overlay::More(Anchor::of_click(&click)))}>{ Icon::MORE.html() }</Button>
        </header>
    }
}
