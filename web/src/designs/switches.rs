//! The design switches.

use offerlab_explain::design::{SettingWords, words};
use offerlab_model::{Design, Switch};
use yew::prelude::*;

use super::example;
use super::flip::flip;
use crate::run::{Desk, Dispatch, use_dispatch};
use crate::ui::{Button, Dialog, Shared, Toggle, notice};

#[derive(PartialEq, Properties)]
pub(crate) struct SwitchesProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) on_compare: Callback<MouseEvent>,
    pub(crate) on_close: Callback<()>,
}

#[component]
pub(crate) fn Switches(SwitchesProps { desk, on_compare, on_close }: &SwitchesProps) -> Html {
    let (dispatch, design) = (use_dispatch(), desk.run.cluster().design);
    // These stay as they were on opening, so that no switch moves under the pointer.
    let (is_in_lesson, first_notice) =
        &*use_memo((), |()| (desk.mode.lesson().is_some(), desk.notice.clone()));
    let advice = match is_in_lesson {
        true => {
            "A lesson keeps its design, so flipping a switch replays this run in the playground. The browser's Back button returns to the lesson. "
        }
        false => {
            "Flip a switch to replay this run under another design: an older release's, a proposal or a what-if. The browser's Back button undoes it. "
        }
    };
    let news = desk.notice.as_ref().filter(|_| desk.notice != *first_notice);
    html! {
        <Dialog title="Design" class="wide tall" {on_close}>
            <p class="muted">{ advice }<a href="#guide/designs">{ "What was debated" }</a></p>
            <div class="switches">{ for Switch::ALL.iter().map(|&it| switch(&dispatch, design, it)) }</div>
            <div class="design-foot">
                <div class="boxed" role="status">{ news.map(|it| notice("", &it.words, None)) }</div>
                <div class="calls">
                    <Button class="btn action" opens_dialog=true onclick={on_compare}>{ "Compare side by side" }</Button>
                    <Button disabled={design.is_shipped()}
                        onclick={dispatch.calling(move |dispatch, _| flip(dispatch, design.shipped()))}>{ "Return to shipped" }</Button>
                </div>
            </div>
        </Dialog>
    }
}

fn switch(dispatch: &Dispatch, design: Design, switch: Switch) -> Html {
    let (words, chosen) = (words(switch), design.setting(switch));
    let settings = words.settings.iter().enumerate().map(|(at, SettingWords(title, origin, line))| {
        let onclick = dispatch.calling(move |dispatch, _| flip(dispatch, design.with(switch, at)));
        html! { <Toggle pressed={at == chosen} title={format!("{}. {line}", origin.as_str())} {onclick}>{ *title }</Toggle> }
    });
    let about = |at: usize| {
        let SettingWords(title, origin, line) = &words.settings[at];
        html! {
            <p class="small">
                <b>{ (at != chosen).then(|| format!("{title}: ")) }{ origin.as_str() }</b>{ format!(". {line} ") }
                { at.checked_sub(1).map(|at| example("Play it", examples(switch)[at])) }
            </p>
        }
    };
    html! {
        <div class={classes!("switch", (chosen != design.shipped().setting(switch)).then_some("departs"))} role="group" aria-label={words.title}>
            <div><h3>{ words.title }</h3><span class="muted small">{ words.line }</span></div>
            <div>
                <div class="choices">{ for settings }</div>
                { about(chosen) }
                <details>
                    <summary class="muted small">{ "What the other settings do" }</summary>
                    { for (0..words.settings.len()).filter(|&at| at != chosen).map(about) }
                </details>
            </div>
        </div>
    }
}

/// A scenario of the gallery for each setting but the shipped one.
fn examples(switch: Switch) -> &'static [&'static str] {
    match switch {
        Switch::Versions => &[
            "no-versions",
            "counter-drops-pipeline",
            "prediction-misses-failure",
            "counter-restarts",
            "stored-counter",
            "maximum-hides-failure",
        ],
        Switch::TwoProviders => &["split-half-fails"],
        Switch::ProviderCheckpoint => &["checkpoint-no-remedy", "stream-id", "rescind-launch"],
        Switch::Publishing => &["publish-blind", "publish-versioned", "publish-barrier"],
        Switch::OperationsWait => &["launch-overtakes-reserve"],
        Switch::Queue => &["framework-queue", "agent-queue"],
        Switch::AgentProtocol => &["whole-set-master-wins"],
        Switch::GuardedAgent => &["guard-after-rollback"],
        Switch::DriverMemory => &["driver-flood", "mixed-suppress"],
        Switch::Unsuppress => &["unsuppress-keeps-filters"],
    }
}

#[cfg(test)]
mod tests {
    use offerlab_scenario::Run;

    use super::*;

    #[test]
    fn each_setting_has_an_example_that_uses_it() {
        for &switch in Switch::ALL {
            let used = examples(switch).iter().map(|name| {
                let text = std::fs::read_to_string(format!("scenarios/designs/{name}.offerlab"));
                Run::open(&text.unwrap()).unwrap().cluster().design.value(switch)
            });
            assert_eq!(used.collect::<Vec<_>>(), switch.settings()[1..]);
        }
    }
}
