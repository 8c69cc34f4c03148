//! The frame that puts the features side by side. It alone knows them all.

mod about;
mod banners;
mod overlays;
mod panel;
mod play;
mod suggest;
mod theme;
mod top_bar;

use offerlab_scenario::Run;
use yew::prelude::*;

use crate::builder::use_sheet;
use crate::check::{Callout, list_endings, use_search};
use crate::designs::{Departure, opening_pair};
use crate::learn::{use_attempt, use_study};
use crate::live::use_live;
use crate::run::{Action, Desk, Mode, Overlay, Shelf, Suggestion, Tab, use_dispatch};
use crate::stage::{Player, Situation, Stage};
use crate::ui::{Button, PHONE_WIDTH, Shared, use_keys, use_window_width};
use banners::Banners;
use overlays::Overlays;
use panel::{Panel, PanelButton};
use top_bar::TopBar;

#[derive(PartialEq, Properties)]
pub(crate) struct ScreenProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) shelf: Shelf,
}

/// The whole page, unless it is embedded.
#[component]
pub(crate) fn Workbench(ScreenProps { desk, shelf }: &ScreenProps) -> Html {
    let (dispatch, width, run) = (use_dispatch(), use_window_width(), &desk.run);
    let theme = theme::use_theme();
    let overlay = use_state(|| None);
    let setter = overlay.setter();
    let set_overlay = use_callback(dispatch.clone(), move |overlay: Option<Overlay>, dispatch| {
        let compares = overlay == Some(Overlay::Compare);
        if compares || dispatch.desk().compared.is_some() {
            dispatch.send(Action::Compare(compares.then(|| opening_pair(&dispatch.desk()))));
        }
        setter.set(overlay.filter(|_| !compares));
    });
    let open = Callback::clone(&use_memo((), |()| set_overlay.reform(Some)));

    let contact = use_live(desk);
    let study = use_study(desk.mode);
    let target = Callback::from({
        let study = study.clone();
        move |run: Shared<Run>| {
            study.as_ref().map_or(Ok(run.clone()), |it| it.repair_in(&run).map(Shared::new))
        }
    });
    let search = use_search(desk, target);
    let attempt = use_attempt(study, desk, search.holds());
    let sheet = use_sheet(desk, attempt.as_ref().and_then(|it| it.planned()));
    let tells_why = !attempt.as_ref().is_some_and(|it| it.awaits_guess());
    let situation =
        Shared(use_memo((run.clone(), tells_why), |(run, _)| Situation::of(run, tells_why)));
    let next_step =
        attempt.as_ref().map_or_else(|| desk.next_step(), |it| it.next_step(desk.next_step()));
    play::use_play(desk, next_step.clone(), attempt.as_deref());
    let suggestion =
        suggest::choose(desk, &situation, sheet.as_deref(), attempt.as_deref(), &search);

    let is_phone = width <= PHONE_WIDTH;
    let is_panel_open = desk.is_panel_open.unwrap_or(!is_phone);
    let panel_width = if is_panel_open && !is_phone { panel::width(desk.tab, width) } else { 0 };
    use_keys(dispatch.calling({
        let open = open.clone();
        move |dispatch, key: String| {
            match &*key {
                "a" | "A" if dispatch.desk().mode.tabs().contains(&Tab::Builder) => {
                    dispatch.send(Action::ShowTab(Tab::Builder))
                }
                "Escape" if is_phone => dispatch.send(Action::FoldPanel),
                "?" => open.emit(Overlay::Keys),
                _ => return false,
            }
            true
        }
    }));

    let start = search.start.clone();
    let on_endings = use_callback(dispatch.clone(), move |_, dispatch| {
        list_endings(dispatch);
        start.emit(());
    });
    let fates_link = html! {
        if desk.mode == Mode::Playground {
            <Button class="link" onclick={on_endings}>{ "Every ending" }</Button>
        }
    };
    let banners = html! {
        <>
            <Departure design={run.cluster().design} can_return={attempt.is_none()} open={open.clone()} />
            <Banners {desk} is_brief={is_phone && is_panel_open} />
        </>
    };
    // On a phone the panel takes the place of the stage.
    let (above_panel, above_stage) = if is_phone && is_panel_open {
        (banners, Html::default())
    } else {
        (Html::default(), banners)
    };
    let calls_for_reading = attempt.as_ref().is_some_and(|it| it.calls_for_reading());
    let panel_button = html! {
        if !is_panel_open {
            <PanelButton mode={desk.mode} tab={desk.tab} suggestion={situation.without_stall_buttons(&suggestion)} {calls_for_reading} />
        }
    };
    let callout = html! {
        if desk.found.is_some() {
            <Callout {desk} suggests_replay={suggestion == Suggestion::Replay} />
        }
    };
    html! {
        <div class={classes!("app", is_panel_open.then_some("with-panel"))} style={format!("--panel:{panel_width}px")}>
            <TopBar title={desk.title().to_owned()} mode={desk.mode} release={run.cluster().design.release} search={search.underway.clone()} theme={theme.clone()} open={&open} />
            if is_panel_open {
                <Panel {desk} shelf={*shelf} {is_phone} banners={above_panel} {sheet} attempt={attempt.clone()} {search} {contact}
                    suggestion={situation.without_stall_buttons(&suggestion)} open={&open} />
            }
            <Stage {desk} {situation} {suggestion} {next_step} room={width - panel_width} {is_phone}
                advice={attempt.and_then(|it| it.advice())} banners={above_stage} {callout} {panel_button} {fates_link} />
            <Overlays {desk} shelf={*shelf} overlay={Option::clone(&overlay)} {theme} set={set_overlay} />
        </div>
    }
}

/// What `?embed` shows.
#[component]
pub(crate) fn Embedded(ScreenProps { desk, .. }: &ScreenProps) -> Html {
    theme::use_theme();
    play::use_play(desk, desk.next_step(), None);
    let banners = html! { <><Departure design={desk.run.cluster().design} /><Banners {desk} is_brief=true /></> };
    let room = use_window_width().saturating_sub(2);
    html! { <Player {desk} {room} {banners} /> }
}
