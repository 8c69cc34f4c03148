//! The root: it provides the way to the desk, and picks the screen.

use gloo::utils::document;
use yew::prelude::*;

use crate::learn::next_lesson;
use crate::run::{Dispatch, use_store};
use crate::shell::{Embedded, Workbench};
use crate::ui::use_prompt_drawing;
use crate::ui::{Tooltip, browser, use_kept_focus, use_steady_clicks};

/// The whole page.
#[component]
pub fn App() -> Html {
    let dispatch = use_store(next_lesson);
    let (desk, shelf, has_opened) = (dispatch.desk(), dispatch.shelf(), dispatch.has_opened());
    let is_embedded = *use_memo((), |()| browser::is_embedded());
    use_prompt_drawing();
    use_steady_clicks();
    use_kept_focus();
    use_effect_with(has_opened.then(|| desk.title().to_owned()), |title| {
        if let Some(title) = title {
            document().set_title(&format!("{title} · Offerlab"));
            browser::element(".splash").iter().for_each(|splash| splash.remove());
        }
    });
    // The store makes the entry of the history itself, so that it can save the one that is left.
    let onclick = use_callback(dispatch.clone(), |click: MouseEvent, dispatch| {
        if let Some(fragment) =
            browser::followed_fragment(&click).filter(|_| !click.default_prevented())
        {
            click.prevent_default();
            dispatch.follow(&fragment);
        }
    });
    html! {
        <ContextProvider<Dispatch> context={dispatch.clone()}>
            <div class="root" aria-busy={dispatch.is_waiting().then_some("true")} {onclick}>
                if has_opened && is_embedded {
                    <Embedded {desk} {shelf} />
                } else if has_opened {
                    <Workbench {desk} {shelf} />
                }
                <Tooltip />
            </div>
        </ContextProvider<Dispatch>>
    }
}
