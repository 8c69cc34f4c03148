//! What a tab of the side panel holds.

use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub(crate) struct PaneProps {
    /// Buttons that stay in place while the rest scrolls.
    #[prop_or_default]
    pub(crate) foot: Option<Html>,
    pub(crate) children: Html,
}

#[component]
pub(crate) fn Pane(PaneProps { foot, children }: &PaneProps) -> Html {
    html! {
        <>
            <div class="panel-body scrolls">{ children.clone() }</div>
            if let Some(foot) = foot {
                <div class="panel-foot">{ foot.clone() }</div>
            }
        </>
    }
}
