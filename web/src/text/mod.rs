//! The scenario's text, in step with the clicks.

use offerlab_explain::count;
use offerlab_scenario::{Check, Run};
use yew::prelude::*;

use crate::run::{
    Desk, SCENARIO_DRAFT, Typed, diagnostic_notice, span_of, use_dispatch, use_draft,
};
use crate::ui::{Button, Editor, Icon, Pane, Shared, marked};

const MOST_FAILURES: usize = 50;

#[derive(PartialEq, Properties)]
pub(crate) struct TextPanelProps {
    pub(crate) desk: Shared<Desk>,
}

#[component]
pub(crate) fn TextPanel(TextPanelProps { desk }: &TextPanelProps) -> Html {
    let (dispatch, run) = (use_dispatch(), &desk.run);
    let (scenario, draft) = (run.text(), use_draft::<Typed>(&desk.drafts, SCENARIO_DRAFT));
    // Text that can be read gives way once the run has moved on.
    let typed = Option::as_ref(&draft).filter(|it| !it.is_readable || it.is_current(&scenario));
    let unreadable = typed.filter(|it| !it.is_readable);
    let errors = use_memo(unreadable.map(|it| it.text.clone()), |text| {
        text.as_ref().and_then(|text| Run::open(text).err()).unwrap_or_default()
    });
    let faults: Vec<_> =
        if unreadable.is_some() { errors.iter().collect() } else { run.problems().collect() };
    let on_input = dispatch.calling(|dispatch, text: String| {
        let read = Run::open(&text).ok();
        Typed::record(dispatch, SCENARIO_DRAFT, &dispatch.desk().run, text, read);
    });
    let state = match unreadable {
        Some(typed) if typed.is_behind(&scenario) => "Your latest changes are not in this text. Once it is correct it replaces them, with an Undo.".to_owned(),
        Some(_) => "The last good run stays on screen.".to_owned(),
        None => where_lines_go(run),
    };
    let discard = typed
        .cloned()
        .map(|typed| dispatch.calling(move |dispatch, _| typed.discard(dispatch, SCENARIO_DRAFT)));
    let foot = html! {
        <>
            <p class="muted small grow">{ marked(&state) }</p>
            <Button class="btn sm" disabled={discard.is_none()} onclick={discard.unwrap_or_default()}>{ "Discard my edits" }</Button>
        </>
    };
    html! {
        <Pane {foot}>
            <Editor name="Scenario text" value={typed.map_or(scenario, |it| it.text.clone())}
                faults={faults.iter().copied().map(span_of).collect::<Vec<_>>()} {on_input} />
            <div class="findings" role="status">
                <div class="boxed">{ for faults.into_iter().map(diagnostic_notice) }</div>
                { unreadable.is_none().then(|| expectations(run)) }
            </div>
        </Pane>
    }
}

fn where_lines_go(run: &Run) -> String {
    let (own, branches) = (run.branch().name, run.branches());
    match (branches.get(run.branch_index() + 1), branches.last()) {
        (Some(next), Some(last)) => format!(
            "The end of this text belongs to branch {}. To add to branch {own}, type above `branch {}`.",
            last.name, next.name
        ),
        _ => "What you type takes effect at once.".to_owned(),
    }
}

fn expectations(run: &Run) -> Html {
    let all: Vec<_> = run.branches().iter().flat_map(|branch| &branch.checks).collect();
    let failed: Vec<_> = all
        .iter()
        .filter_map(|Check { text, failure, .. }| Some((text, failure.as_ref()?)))
        .collect();
    let icon = if failed.is_empty() { Icon::CHECK } else { Icon::WARN };
    let failures = failed.iter().take(MOST_FAILURES).map(|(text, why)| {
        html! { <p class="small"><code>{ text.as_str() }</code><span class="warn">{ format!(" fails: {why}.") }</span></p> }
    });
    html! {
        if !all.is_empty() {
            <div class="row">{ icon.with(format!("{} of {} met", all.len() - failed.len(), count(all.len(), "expectation"))) }</div>
            { for failures }
        }
    }
}
