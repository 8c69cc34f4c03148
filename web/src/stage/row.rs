//! One step of the sequence diagram.

use std::rc::Rc;

use offerlab_explain::Tone;
use offerlab_explain::story::{Row, Shape};
use yew::prelude::*;

use super::layout::Layout;
use super::popup::{Opener, Popup};
use crate::run::{Action, use_dispatch};
use crate::ui::Icon;

/// What the step's number takes at the left, and the least that a note at an arrow's head needs.
const NUMBER_WIDTH: u32 = 42;
const NOTE_WIDTH: u32 = 72;

#[derive(PartialEq, Properties)]
pub(super) struct StepRowProps {
    pub(super) step: usize,
    pub(super) row: Rc<Row>,
    pub(super) layout: Rc<Layout>,
    pub(super) is_latest: bool,
    pub(super) is_decisive: bool,
    pub(super) open: Opener,
}

#[component]
pub(super) fn StepRow(props: &StepRowProps) -> Html {
    let &StepRowProps { step, is_latest, is_decisive, .. } = props;
    let dispatch = use_dispatch();
    let content = use_memo((props.row.clone(), props.layout.clone()), |(row, layout)| {
        let name = AttrValue::from(format!("Go to step {step}"));
        html! {
            <>
                <button type="button" class="no" aria-label={&name} title={name}
                    onclick={dispatch.on(Action::GoTo(step))}><span>{ step }</span></button>
                { shape(row, layout, props.open.on(Popup::PastMessage(step))) }
            </>
        }
    });
    html! {
        <li class={classes!("step", is_latest.then_some("latest"), is_decisive.then_some("decisive"))}>
            { (*content).clone() }
        </li>
    }
}

fn shape(row: &Row, layout: &Layout, onclick: Callback<MouseEvent>) -> Html {
    let at_actor = layout.at(row.actor);
    let (link, label, detail, wire_name, lost) = match &row.shape {
        Shape::Arrow { link, label, detail, wire_name, lost } => {
            (link, label, detail, wire_name, *lost)
        }
        Shape::Act { label } => {
            return html! { <span class="act" style={at_actor}>{ label }</span> };
        }
        Shape::Fault { label } => {
            return html! { <span class="act fault" style={at_actor}>{ Icon::BOLT.small() }{ label }</span> };
        }
    };
    let (style, leftward) = layout.between(link.from, link.to);
    let mark = match row.tone {
        Tone::Plain => None,
        Tone::Wrong => Some(Icon::WARN),
        Tone::Injected => Some(Icon::BOLT),
    };
    let note = (!lost && !row.effect.is_empty()).then(|| {
        html! {
            <span class={classes!("effect", leftward.then_some("left"), mark.map(|_| "warn"))}
                style={at_actor} title={row.effect.clone()}>
                { mark.map(Icon::small) }<span>{ &row.effect }</span>
            </span>
        }
    });
    // A note with no room beyond the arrow's head takes the place of the label's detail.
    let x = layout.x(row.actor);
    let beyond = if leftward { x.saturating_sub(NUMBER_WIDTH) } else { layout.width() - x };
    let (inside, outside) = match beyond < NOTE_WIDTH && !layout.is_compact {
        true => (note, None),
        false => (None, note),
    };
    let shown = if inside.is_some() { &row.effect } else { detail };
    let name = format!("{label} {shown}, from {} to {}: {wire_name}", link.from, link.to);
    let name = AttrValue::from(name.replace(" ,", ","));
    html! {
        <>
            <span class={classes!("arrow", leftward.then_some("left"), lost.then_some("lost"))} {style}>
                <button type="button" class="label" aria-label={&name} title={name} aria-haspopup="dialog" {onclick}>
                    <code>{ label }</code>{ " " }
                    { inside.unwrap_or_else(|| html! { <span class="detail">{ detail }</span> }) }
                </button>
            </span>
            { outside }
        </>
    }
}
