//! The slider over the branch's steps, with its faults and forks.

use std::rc::Rc;

use offerlab_scenario::{Run, Step, Verb};
use yew::prelude::*;

use crate::run::{Action, Dispatch, use_dispatch};
use crate::ui::{Button, Icon, Shared, typed_text};

/// Past this many steps it marks only faults and branches.
const MOST_MARKS: usize = 40;

#[derive(PartialEq, Properties)]
pub(super) struct ScrubberProps {
    pub(super) run: Shared<Run>,
}

#[component]
pub(super) fn Scrubber(ScrubberProps { run }: &ScrubberProps) -> Html {
    let dispatch = use_dispatch();
    let (moments, end, position) = (run.branch().moments(), run.branch().len(), run.position());
    // A dot for each step is a pattern of the background, so a step adds no element.
    let dots = |steps: usize| (end <= MOST_MARKS).then(|| format!("--steps:{}", steps.max(1)));
    let is_fault = |step: &usize| {
        matches!(
            moments[*step].step,
            Some(
                Step::Fault { .. }
                    | Step::Message { verb: Verb::Drop | Verb::Delay | Verb::Duplicate, .. }
            )
        )
    };
    let faults = (0..=end).rev().filter(is_fault).take(MOST_MARKS);
    let faults = faults.map(
        |step| html! { <span class="mark" style={left(run, step)}>{ Icon::BOLT.small() }</span> },
    );
    let oninput = dispatch.calling(|dispatch, event| {
        dispatch.send(Action::GoTo(typed_text(event).parse().unwrap_or(0)))
    });
    html! {
        <div class="scrub">
            <i class="track" style={dots(end)} />
            <i class="track done" style={format!("width:{};{}", share(run, position), dots(position).unwrap_or_default())} />
            <div>{ for faults }</div>
            <input type="range" aria-label="Step" min="0" max={end.to_string()} value={position.to_string()} {oninput} />
            <i class="thumb" style={left(run, position)} />
            <div>{ forks(run, &dispatch) }</div>
        </div>
    }
}

fn share(run: &Run, step: usize) -> String {
    format!("{:.2}%", 100.0 * step as f32 / run.branch().len().max(1) as f32)
}

fn left(run: &Run, step: usize) -> String {
    format!("left:{}", share(run, step))
}

/// A letter where each other branch parts from this one.
fn forks(run: &Run, dispatch: &Dispatch) -> Html {
    let mut taken = Vec::new();
    let others =
        run.branches().iter().enumerate().filter(|(index, _)| *index != run.branch_index());
    let forks = others.take(MOST_MARKS).filter_map(|(index, branch)| {
        let pairs = branch.moments().iter().zip(run.branch().moments());
        let step = pairs.take_while(|(a, b)| Rc::ptr_eq(a, b)).count().saturating_sub(1);
        // Letters that would overprint stand side by side, and beyond two only the menu has them.
        let is_near = |other: &usize| other.abs_diff(step) * 8 < run.branch().len().max(1);
        let at = taken.iter().copied().find(is_near).unwrap_or(step);
        let nth = taken.iter().filter(|&&other| other == at).count();
        taken.push(at);
        (nth < 2).then(|| {
            html! {
                <span class="fork" style={format!("{};--nth:{nth}", left(run, at))}>
                    <Button class={Classes::new()} name={format!("Branch {} leaves after step {step}", branch.name)}
                        onclick={dispatch.on(Action::GoToBranch { branch: index, step: usize::MAX })}>
                        { branch.name.as_str() }
                    </Button>
                </span>
            }
        })
    });
    forks.collect()
}
