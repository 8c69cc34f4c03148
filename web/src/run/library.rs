//! The lessons, the gallery and the manual. The playground works before they have arrived.

use gloo::net::http::Request;
use offerlab_content::Library;
use yew::prelude::*;

use super::Dispatch;
use crate::ui::{Button, browser, notice};

#[derive(Clone, Copy, Default)]
pub(crate) enum Shelf {
    #[default]
    Fetching,
    Failed,
    Ready(&'static Library),
}

impl PartialEq for Shelf {
    /// It is fetched only until it is there.
    fn eq(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

impl Shelf {
    pub(crate) const FAILURE: &str = "The lessons, the guide and the gallery could not be fetched. Check your connection, and try again.";

    pub(crate) fn library(self) -> Option<&'static Library> {
        if let Self::Ready(library) = self { Some(library) } else { None }
    }

    /// What arrives lives as long as the page.
    pub(super) async fn fetch() -> Self {
        let address = browser::meta("offerlab-library").unwrap_or_default();
        let library = async { Request::get(&address).send().await?.json().await };
        library.await.map_or(Self::Failed, |library| Self::Ready(Box::leak(Box::new(library))))
    }
}

/// Whether the page comes from `offerlab serve`.
pub(crate) fn is_served_live() -> bool {
    browser::element(&format!("meta[name={}]", offerlab_wire::live::META_NAME)).is_some()
}

/// What stands in for the library's content while that is missing.
pub(crate) fn shelf_notice(shelf: Shelf, dispatch: &Dispatch) -> Html {
    let retry = dispatch.calling(|dispatch, _| dispatch.fetch_library());
    let retry = html! { <Button class="btn sm" onclick={retry}>{ "Try again" }</Button> };
    match shelf {
        Shelf::Fetching => html! { <p class="muted" aria-busy="true">{ "Fetching…" }</p> },
        Shelf::Failed => {
            html! { <div class="boxed" role="alert">{ notice("", Shelf::FAILURE, Some(retry)) }</div> }
        }
        Shelf::Ready(_) => Html::default(),
    }
}
