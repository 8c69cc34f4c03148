//! Back, Step, Play, the clock and the branches.

use offerlab_explain::state::clock;
use offerlab_scenario::{Run, Step};
use yew::prelude::*;

use super::popup::{Opener, Popup};
use super::scrubber::Scrubber;
use crate::run::{Action, Play, Suggestion, use_dispatch};
use crate::ui::{Button, Icon, Shared, browser, use_keys};

#[derive(PartialEq, Properties)]
pub(super) struct TransportProps {
    pub(super) run: Shared<Run>,
    pub(super) next_step: Option<Step>,
    pub(super) is_playing: bool,
    pub(super) suggestion: Suggestion,
    pub(super) is_compact: bool,
    pub(super) open: Opener,
}

#[derive(Clone, Copy)]
enum Control {
    Start,
    Back,
    Step,
    Play,
    End,
    /// To the branch so many further on.
    Branch(isize),
}

impl TransportProps {
    fn action(&self, control: Control) -> Option<Action> {
        let Self { run, next_step, .. } = self;
        match control {
            Control::Start => Some(Action::GoTo(0)),
            Control::Back => run.position().checked_sub(1).map(Action::GoTo),
            Control::Step => next_step.clone().map(Action::Act),
            Control::Play if self.is_playing => Some(Action::Play(None)),
            Control::Play => next_step.clone().map(|step| Action::Tick(step, Play::Run)),
            // A lesson may lead away from the branch's own next step.
            Control::End => match (run.next_step()?, next_step.clone()?) {
                (own, step) if own == step => Some(Action::RunToEnd),
                (_, step) => Some(Action::RunToEndBy(step)),
            },
            Control::Branch(by) => {
                let branch =
                    (run.branch_index() as isize + by).rem_euclid(run.branches().len() as isize);
                Some(Action::GoToBranch { branch: branch as usize, step: usize::MAX })
            }
        }
    }
}

const KEYS: [(&str, Control); 7] = [
    ("Home", Control::Start),
    ("ArrowLeft", Control::Back),
    ("ArrowRight", Control::Step),
    (" ", Control::Play),
    ("End", Control::End),
    ("[", Control::Branch(-1)),
    ("]", Control::Branch(1)),
];

#[component]
pub(super) fn Transport(props: &TransportProps) -> Html {
    let (dispatch, TransportProps { run, suggestion, open, .. }) = (use_dispatch(), props);
    let shortcuts = KEYS.map(|(key, control)| (key, props.action(control)));
    use_keys(dispatch.calling(move |dispatch, pressed: String| {
        let shortcut = shortcuts.iter().find(|(key, _)| *key == pressed);
        shortcut.map(|(_, action)| action.iter().for_each(|it| dispatch.send(it.clone()))).is_some()
    }));
    // A chip may have scrolled out of sight below others.
    use_effect_with(run.clone(), |_| browser::reveal(".below .btn.next"));

    let button = |control, class: &'static str, icon: Icon, label: &'static str| {
        let action = props.action(control);
        html! {
            <Button {class} disabled={action.is_none()} repeats={matches!(control, Control::Back | Control::Step)}
                onclick={action.map(|action| dispatch.on(action)).unwrap_or_default()}>{ icon.with(label) }</Button>
        }
    };
    let is_suggested = *suggestion == Suggestion::Step && props.next_step.is_some();
    let (play_icon, play) =
        if props.is_playing { (Icon::PAUSE, "Pause") } else { (Icon::PLAY, "Play") };
    let time = clock(run.now().clock.now);
    let suggests_wait = matches!(suggestion, Suggestion::Take(Step::Wait(_)));
    let position = match run.branch().len() {
        end if end == run.position() => format!("Step {end}"),
        end => format!("Step {} of {end}", run.position()),
    };
    html! {
        <div class="transport">
            <div class="buttons">
                { button(Control::Back, "btn", Icon::BACK, "Back") }
                { button(Control::Step, if is_suggested { "btn step-on next" } else { "btn step-on" }, Icon::STEP, "Step") }
                { button(Control::Play, "btn play", play_icon, play) }
                { button(Control::End, "btn", Icon::END, "Run to end") }
            </div>
            <Button class={if suggests_wait { "btn next clock" } else { "btn quiet clock" }}
                name={format!("{time} on the clock: jump to a timer")} opens_dialog=true
                onclick={open.on(Popup::Timers)}>{ Icon::CLOCK.with(time) }</Button>
            <Scrubber {run} />
            <span class="position">{ position }</span>
            if !props.is_compact || run.branches().len() > 1 {
                <Button class="btn branches" opens_dialog=true onclick={open.on(Popup::Branches)}>
                    { Icon::BRANCH.html() }
                    <span><span class="label">{ "Branch " }</span>{ run.branch().name.as_str() }</span>
                    { Icon::DOWN.small() }
                </Button>
            }
        </div>
    }
}
