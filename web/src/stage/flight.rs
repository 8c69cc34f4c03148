//! Below Now: the messages in flight, or why there are none.

use std::rc::Rc;

use offerlab_explain::state::{Chip, Stall, by_hand};
use offerlab_model::Link;
use offerlab_scenario::{Run, Step};
use yew::prelude::*;

use super::Situation;
use super::chip::{Marks, MessageChip};
use super::layout::Layout;
use super::popup::Opener;
use super::waits::Waits;
use crate::run::{Action, Dispatch, Suggestion, use_dispatch};
use crate::ui::{Button, Icon, Shared, browser, explained, filled_if, use_keys};

const CHIP_WIDTH: u32 = 184;
/// Beyond so many between two actors, the rest wait behind a button.
const CHIPS_PER_GAP: usize = 2;
const MOST_CHIPS: usize = 60;
/// A compact stage lists up to so many, whatever their gaps.
const LISTED_CHIPS: usize = 12;
const MOST_BY_HAND: usize = 3;

#[derive(PartialEq, Properties)]
pub(super) struct FlightProps {
    pub(super) run: Shared<Run>,
    pub(super) situation: Shared<Situation>,
    pub(super) layout: Rc<Layout>,
    pub(super) suggestion: Suggestion,
    pub(super) open: Opener,
}

#[component]
pub(super) fn Flight(
    FlightProps { run, situation, layout, suggestion, open }: &FlightProps,
) -> Html {
    let (dispatch, chips) = (use_dispatch(), &situation.chips);
    let (shows_all, chosen) = (use_state(|| false), use_chosen_chip(run, situation));
    let marks = |index: usize| Marks {
        suggests_delivery: suggestion.takes(&chips[index].deliver),
        suggests_drop: suggestion.takes(&chips[index].drop),
        is_chosen: chosen == Some(index),
    };
    let is_list = layout.is_compact && chips.len() <= LISTED_CHIPS;
    let shown = shown_chips(chips, *shows_all || is_list, |index| marks(index) != Marks::default());
    let toggle = match chips.len() - shown.len() {
        0 if *shows_all && chips.len() > CHIPS_PER_GAP => Some("Show fewer".to_owned()),
        0 => None,
        hidden if *shows_all => Some(format!("Show fewer ({hidden} more are queued)")),
        hidden => Some(format!("+{hidden} more in flight")),
    };
    let mut rows = Vec::new();
    let items: Html = shown
        .into_iter()
        .map(|index| {
            let (chip, row) =
                (chips[index].clone(), claim_row(&mut rows, layout, chips[index].link));
            html! { <MessageChip {chip} {row} marks={marks(index)} {layout} {open} /> }
        })
        .collect();
    let held = by_hand(run.now()).into_iter().filter(|item| !situation.is_wait(&item.step));
    let held = held
        .take(MOST_BY_HAND)
        .map(|item| step_button(&dispatch, suggestion, item.label, item.step));
    html! {
        <div class="below">
            <div class="by-hand">
                { for held }
                if let Some(label) = toggle {
                    <Button class="btn sm" onclick={move |_| shows_all.set(!*shows_all)}>{ label }</Button>
                }
            </div>
            <ul class="flight" aria-label="Messages in flight" style={format!("--rows:{}", rows.len())}>{ items }</ul>
            if !situation.waiters.is_empty() {
                <Waits {situation} {layout} suggestion={suggestion.clone()} />
            }
            <div class="stalls">{ stalls(&dispatch, suggestion, &situation.stalls) }</div>
        </div>
    }
}

/// The arrow keys choose a message, Enter delivers it and X drops it. A step ends the choice.
#[hook]
fn use_chosen_chip(run: &Shared<Run>, situation: &Shared<Situation>) -> Option<usize> {
    let choice = use_state(|| None::<(Shared<Situation>, usize)>);
    let chosen = choice.as_ref().filter(|(of, _)| of == situation).map(|(_, index)| *index);
    use_effect_with(chosen, |chosen| {
        chosen.iter().for_each(|_| browser::focus(".msg.chosen .acts .btn:enabled"))
    });
    let (run, situation) = (run.clone(), situation.clone());
    let dispatch = use_dispatch();
    use_keys(dispatch.calling(move |dispatch, key: String| {
        let chips = &situation.chips;
        let suggested =
            || chips.iter().position(|chip| Some(&chip.deliver) == run.next_step().as_ref());
        let at = chosen.or_else(suggested).unwrap_or(0);
        let Some(chip) = chips.get(at) else { return false };
        match &*key {
            "ArrowDown" => choice.set(Some((situation.clone(), (at + 1) % chips.len()))),
            "ArrowUp" => {
                choice.set(Some((situation.clone(), (at + chips.len() - 1) % chips.len())))
            }
            "Enter" if chip.behind.is_none() => dispatch.send(Action::Act(chip.deliver.clone())),
            "x" | "X" => dispatch.send(Action::Act(chip.drop.clone())),
            _ => return false,
        }
        true
    }));
    chosen
}

/// Indices of chips. Within a gap, those that are marked or can be delivered come first.
fn shown_chips(chips: &[Chip], shows_all: bool, is_marked: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut shown, mut others): (Vec<_>, Vec<_>) = (0..chips.len()).partition(|&at| is_marked(at));
    others.sort_by_key(|&at| chips[at].behind.is_some());
    for at in others.into_iter().take(MOST_CHIPS) {
        let Link { from, to, .. } = chips[at].link;
        let neighbours =
            shown.iter().filter(|&&it| chips[it].link.touches(from) && chips[it].link.touches(to));
        if shows_all || neighbours.count() < CHIPS_PER_GAP {
            shown.push(at);
        }
    }
    shown.sort();
    shown
}

/// The first row that has room for a chip and its arrow. Each row lists the pixels that are taken.
fn claim_row(rows: &mut Vec<Vec<(u32, u32)>>, layout: &Layout, link: Link) -> usize {
    let (from, to) = (layout.x(link.from), layout.x(link.to));
    let middle = from.midpoint(to);
    let left = from.min(to).min(middle.saturating_sub(CHIP_WIDTH / 2));
    let right = from.max(to).max(middle + CHIP_WIDTH / 2);
    let free =
        rows.iter().position(|row| row.iter().all(|taken| taken.1 <= left || right <= taken.0));
    let row = free.unwrap_or(rows.len());
    rows.resize_with(rows.len().max(row + 1), Vec::new);
    rows[row].push((left, right));
    row
}

fn step_button(dispatch: &Dispatch, suggestion: &Suggestion, label: String, step: Step) -> Html {
    html! {
        <Button class={classes!("btn", "sm", filled_if(suggestion.takes(&step)))}
            onclick={dispatch.on(Action::Act(step))}>{ label }</Button>
    }
}

fn stalls(dispatch: &Dispatch, suggestion: &Suggestion, all: &[Stall]) -> Html {
    let one = |(index, stall): (usize, &Stall)| {
        // One remedy may serve several stalls, and gets one button.
        let earlier = || all[..index].iter().filter_map(|it| it.action.as_ref());
        let action =
            stall.action.clone().filter(|(_, step)| earlier().all(|(_, other)| other != step));
        let (class, icon) =
            if stall.is_wrong { ("stall bad", Icon::WARN) } else { ("stall", Icon::INFO) };
        html! {
            <div {class}>
                { icon.html() }
                <p>{ explained(&format!("{} {}", stall.reason, stall.remedy)) }</p>
                { action.map(|(label, step)| step_button(dispatch, suggestion, label, step)) }
            </div>
        }
    };
    all.iter().enumerate().map(one).collect()
}
