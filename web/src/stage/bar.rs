//! One resource on a card: how much is reserved, how surely, and which tasks use it.

use offerlab_explain::state::{Bar, Capsule, Segment, SegmentKind};
use yew::prelude::*;

use super::layout::Density;
use crate::ui::{Icon, explained};

/// A task that takes less of its bar, in percent, has no room for its name.
const NAMED_FROM: f32 = 12.0;

#[derive(PartialEq, Properties)]
pub(super) struct ResourceBarProps {
    pub(super) bar: Bar,
    pub(super) density: Density,
}

#[component]
pub(super) fn ResourceBar(ResourceBarProps { bar, density }: &ResourceBarProps) -> Html {
    let caption = match density {
        Density::Brief => bar.brief.clone(),
        Density::Short => without_total(&bar.caption),
        Density::Full => bar.caption.clone(),
    };
    let user = |task: &Capsule| {
        format!(", task {} {}", task.name, if task.is_running { "running" } else { "staging" })
    };
    let users: String = bar.tasks.iter().map(user).collect();
    html! {
        <div class={if bar.is_tracked { "res" } else { "res untracked" }}>
            <p>
                <b>{ &bar.name }</b>
                if bar.is_owner && *density != Density::Brief {
                    <span class="owned">{ explained("· owner") }</span>
                }
                <span class={if bar.is_wrong { "amount warn" } else { "amount" }} title={bar.caption.clone()}>
                    { caption }
                </span>
            </p>
            <span class="bar" role="img" aria-label={format!("{}: {}{users}", bar.name, bar.caption)}>
                { for bar.segments.iter().map(segment) }
                { for bar.tasks.iter().map(capsule) }
            </span>
        </div>
    }
}

/// `60 of 100 GB reserved` becomes `60 GB reserved`.
fn without_total(caption: &str) -> String {
    let parts =
        caption.split_once(" of ").and_then(|(amount, rest)| Some((amount, rest.split_once(' ')?)));
    match parts.filter(|(_, (total, _))| total.starts_with(|c: char| c.is_ascii_digit())) {
        Some((amount, (_, rest))) => format!("{amount} {rest}"),
        None => caption.to_owned(),
    }
}

fn place(at: f32, width: f32) -> String {
    format!("left:{at:.1}%;width:{width:.1}%")
}

fn segment(segment: &Segment) -> Html {
    let (class, mark) = match segment.kind {
        SegmentKind::Reserved => ("seg reserved", None),
        SegmentKind::Speculated => ("seg speculated", None),
        SegmentKind::False => ("seg false", Some(Icon::WARN.small())),
    };
    html! { <i {class} style={place(segment.at, segment.width)}>{ mark }</i> }
}

fn capsule(task: &Capsule) -> Html {
    html! {
        <i class={if task.is_running { "task running" } else { "task" }}
            style={place(task.at, task.width)} title={task.name.to_string()}>
            <span>{ (task.width >= NAMED_FROM).then(|| task.name.to_string()) }</span>
        </i>
    }
}
