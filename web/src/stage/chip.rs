//! One message in flight, with Deliver and Drop.

use std::rc::Rc;

use offerlab_explain::state::Chip;
use offerlab_explain::title;
use yew::prelude::*;

use super::card::badge;
use super::layout::Layout;
use super::popup::{Opener, Popup};
use crate::run::{Action, use_dispatch};
use crate::ui::{Button, Icon, filled_if};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Marks {
    pub(super) suggests_delivery: bool,
    pub(super) suggests_drop: bool,
    /// By the arrow keys.
    pub(super) is_chosen: bool,
}

#[derive(PartialEq, Properties)]
pub(super) struct MessageChipProps {
    pub(super) chip: Chip,
    pub(super) row: usize,
    pub(super) marks: Marks,
    pub(super) layout: Rc<Layout>,
    pub(super) open: Opener,
}

#[component]
pub(super) fn MessageChip(
    MessageChipProps { chip, row, marks, layout, open }: &MessageChipProps,
) -> Html {
    let (dispatch, Chip { link, label, .. }) = (use_dispatch(), chip);
    let (place, leftward) = layout.between(link.from, link.to);
    let name = format!("{label} from {} to {}", link.from, link.to);
    // In every other gap the arrow runs lower, so that two never meet on a lifeline.
    let is_low = layout.index(link.from).min(layout.index(link.to)).is_multiple_of(2);
    let class = classes!(
        "msg",
        leftward.then_some("left"),
        is_low.then_some("low"),
        chip.behind.as_ref().map(|_| "queued"),
        (marks.suggests_delivery || marks.suggests_drop).then_some("suggested"),
        marks.is_chosen.then_some("chosen"),
    );
    let (words, delivery) = match &chip.behind {
        Some(first) => (format!("Behind {first}"), None),
        None => ("Deliver".to_owned(), Some(AttrValue::from(format!("Deliver {name}")))),
    };
    html! {
        <li {class} style={format!("{place};--r:{row}")}>
            <i class="gone" />
            <div class="chip">
                <div class="name">
                    <Button class={Classes::new()} name={format!("{name}: {}", chip.wire_name)} opens_dialog=true
                        onclick={open.on(Popup::Message(*link, chip.position))}><code>{ label }</code></Button>
                    if link.late {
                        <span class="ver stale">{ "late" }</span>
                    } else {
                        { chip.badge.as_ref().map(badge) }
                    }
                </div>
                if layout.is_compact {
                    <div class="route row">{ title(link.from) }{ Icon::TO.small() }{ title(link.to) }</div>
                }
                <div class="acts">
                    <Button class={classes!("btn", "sm", filled_if(marks.suggests_delivery))}
                        disabled={delivery.is_none()} name={delivery}
                        onclick={dispatch.on(Action::Act(chip.deliver.clone()))}>{ words }</Button>
                    <Button class={classes!("btn", "sm", marks.suggests_drop.then_some("next"))}
                        name={format!("Drop {name}")}
                        onclick={dispatch.on(Action::Act(chip.drop.clone()))}>{ "Drop" }</Button>
                </div>
            </div>
            <i class="rest" />
        </li>
    }
}
