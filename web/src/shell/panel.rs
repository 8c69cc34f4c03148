//! The side panel: a lesson, a search or one of the forms. It opens and folds only when asked.

use yew::prelude::*;

use crate::builder::{Builder, CallsPanel, Sheet};
use crate::check::{Results, RulesPanel, Search, SearchButtons, SearchPanel};
use crate::cluster::ClusterPanel;
use crate::learn::{Attempt, LessonPanel, Reminder};
use crate::live::{Contact, LivePanel};
use crate::run::{Action, Desk, Mode, Overlay, Shelf, Suggestion, Tab, use_dispatch};
use crate::text::TextPanel;
use crate::ui::{Button, Icon, IconButton, Shared, Toggle};

/// In a window of this many pixels. An editor takes what the stage can spare.
pub(super) fn width(tab: Tab, window: u32) -> u32 {
    let usual = if window < 1100 { 330 } else { 360 };
    match tab {
        Tab::Text | Tab::Rules => window.saturating_sub(920).clamp(usual, 640),
        _ => usual,
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct PanelProps {
    pub(super) desk: Shared<Desk>,
    pub(super) shelf: Shelf,
    pub(super) is_phone: bool,
    pub(super) banners: Html,
    pub(super) sheet: Option<Shared<Sheet>>,
    pub(super) attempt: Option<Shared<Attempt>>,
    pub(super) search: Search,
    pub(super) contact: Contact,
    pub(super) suggestion: Suggestion,
    pub(super) open: Callback<Overlay>,
}

#[component]
pub(super) fn Panel(props: &PanelProps) -> Html {
    let PanelProps { desk, attempt, search, suggestion, .. } = props;
    let (search, suggestion) = (search.clone(), suggestion.clone());
    let reminder = attempt.as_ref().filter(|_| desk.tab != Tab::Lesson);
    let reminder = reminder.map(
        |attempt| html! { <Reminder {attempt} suggestion={suggestion.clone()} tab={desk.tab} /> },
    );
    let content = match (desk.tab, attempt) {
        (Tab::Lesson, Some(attempt)) => {
            let search_buttons = html! { <SearchButtons search={search.clone()} is_suggested={suggestion == Suggestion::Search} /> };
            let search_results = html! { <Results {desk} {search} /> };
            // Another lesson starts at its top.
            let key = desk.mode.lesson().map_or(0, |lesson| lesson.index);
            html! { <LessonPanel {key} {attempt} {suggestion} {search_buttons} {search_results} /> }
        }
        (Tab::Live, _) => html! { <LivePanel {desk} contact={props.contact.clone()} /> },
        (Tab::Lesson, None) => Html::default(),
        (Tab::Search, _) => {
            html! { <SearchPanel {desk} shelf={props.shelf} {search} {suggestion} /> }
        }
        (Tab::Rules, _) => {
            html! { <RulesPanel {desk} {search} {suggestion} is_locked={attempt.as_ref().is_some_and(|it| !it.is_repairing())} /> }
        }
        (Tab::Builder, _) => html! {
            <Builder run={&desk.run} sheet={props.sheet.clone()} {suggestion} on_view_json={props.open.reform(Overlay::AcceptJson)} />
        },
        (Tab::Calls, _) => html! { <CallsPanel {desk} {suggestion} /> },
        (Tab::Cluster, _) => html! { <ClusterPanel {desk} /> },
        (Tab::Text, _) => html! { <TextPanel {desk} /> },
    };
    html! {
        <@{if props.is_phone { "main" } else { "aside" }} class="panel" aria-label={desk.tab.label()}
            data-heir=".btn.next|.tabs [aria-pressed=true]|.unfold">
            { props.banners.clone() }
            <Tabs mode={desk.mode} tab={desk.tab} />
            { reminder }
            { content }
        </@>
    }
}

#[derive(PartialEq, Properties)]
struct TabsProps {
    mode: Mode,
    tab: Tab,
}

#[component]
fn Tabs(&TabsProps { mode, tab }: &TabsProps) -> Html {
    let dispatch = use_dispatch();
    let toggle = |&own: &Tab| html! { <Toggle pressed={own == tab} onclick={dispatch.on(Action::ShowTab(own))}>{ own.label() }</Toggle> };
    html! {
        <>
            <div class="tabs">
                { for mode.tabs().iter().map(toggle) }
                <IconButton icon={Icon::LEFT} name="Fold the panel away" onclick={dispatch.on(Action::FoldPanel)} />
            </div>
            <h2 class="unseen">{ tab.label() }</h2>
        </>
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct PanelButtonProps {
    pub(super) mode: Mode,
    pub(super) tab: Tab,
    pub(super) suggestion: Suggestion,
    pub(super) calls_for_reading: bool,
}

/// The way back to a panel that is folded away. It is filled if the suggested button is in there.
#[component]
pub(super) fn PanelButton(props: &PanelButtonProps) -> Html {
    use Suggestion::*;
    let (label, tab) = match props.mode {
        Mode::Playground if props.tab == Tab::Builder => ("Open the builder", Tab::Builder),
        Mode::Playground => ("Open the panel", props.tab),
        Mode::Live => ("Open the controls", Tab::Live),
        Mode::Check => ("Open the search", Tab::Search),
        Mode::Learn(_) => ("Open the lesson", Tab::Lesson),
    };
    let is_suggested = props.calls_for_reading
        || matches!(
            props.suggestion,
            Send | Take(offerlab_scenario::Step::Call { .. }) | GoBack | PickStrategy | Search
        );
    let onclick = use_dispatch().on(Action::ShowTab(tab));
    html! {
        <Button class={classes!("btn", "sm", "unfold", is_suggested.then_some("next"))} {onclick}>
            { Icon::RIGHT.with(label) }
        </Button>
    }
}
