//! The editor for a scheduler's rules.

use offerlab_resources::Name;
use yew::prelude::*;

use super::strategy::OWN_KEY;
use super::{Search, SearchButtons};
use crate::run::rules::{self, Misfit};
use crate::run::{
    Action, Desk, Dispatch, FrameworkPicker, Suggestion, Typed, diagnostic_notice, has_own_title,
    span_of, use_dispatch, use_draft,
};
use crate::ui::{Button, Editor, PHONE_WIDTH, Pane, Shared, browser, notice, quoted};

/// For a framework that has no rules yet.
const FIRST_RULES: &str = "  goal running
  state Waiting
  state Launched

  in Waiting on offer has cpus:1;mem:512
    accept
      launch web cpus:1;mem:512
    goto Launched
  on offer
    decline refuse 1h
";

const SYNTAX: [(&str, &str); 7] = [
    (
        "Declare",
        "`goal running on volume`, `state Waiting deadline 30s`, `ids id`, `stored state, id`",
    ),
    ("A rule", "`in Waiting on TRIGGER`, then its actions. The first rule that fits is taken."),
    (
        "Triggers",
        "`offer has cpus:1 and lacks reservation`, `task web ended`, \
         `task web TASK_DROPPED REASON_RESOURCES_UNKNOWN`, `operation r$id failed`, `deadline`, `subscribed`, `rescind`, `agent lost`",
    ),
    (
        "Calls",
        "`accept`, `decline refuse 5s`, `suppress`, `revive`, `subscribe`, `reconcile task web`, \
         `reconcile operation r$id`, `kill web`",
    ),
    ("In accept", "`reserve r$id cpus:1 labels id=$id`, `launch web cpus:1 from offer`, `release`"),
    ("Uninstall", "`goal running then uninstalled`, the trigger `uninstall`, the call `teardown`"),
    ("Memory", "`goto Waiting`, `new id`, `forget id`. Only what is `stored` survives a restart."),
];

#[derive(PartialEq, Properties)]
pub(crate) struct RulesPanelProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) search: Search,
    pub(crate) suggestion: Suggestion,
    /// A challenge's rules are only read until the reader has broken them.
    pub(crate) is_locked: bool,
}

#[component]
pub(crate) fn RulesPanel(
    RulesPanelProps { desk, search, suggestion, is_locked }: &RulesPanelProps,
) -> Html {
    let (dispatch, subject) = (use_dispatch(), desk.subject());
    let framework = desk.spotlight.framework(subject.cluster());
    let in_force = rules::of(subject, framework).map(|rules| rules.source.as_str());
    let draft = use_draft::<Typed>(&desk.drafts, &rules::draft_key(framework));
    // Text that can be read gives way to rules that have changed since.
    let typed = Option::as_ref(&draft)
        .filter(|it| !it.is_readable || Some(it.text.trim_end()) == in_force.map(str::trim_end));
    let unreadable = typed.filter(|it| !it.is_readable).map(|it| it.text.clone());
    let misfit = use_memo((unreadable, subject.clone()), |(text, run)| {
        rules::replace(run, framework, Some(text.as_ref()?), run.plan()).err()
    });
    let value = typed.map_or(in_force.unwrap_or(FIRST_RULES), |it| &it.text).to_owned();
    if *is_locked {
        return html! {
            <Pane>
                <p class="muted">{ "Break the scheduler first. Then you can edit these." }</p>
                <pre class="rules" tabindex="0">{ value }</pre>
            </Pane>
        };
    }

    let on_input = dispatch.calling(move |dispatch, text| type_rules(dispatch, framework, text));
    let is_unreadable = typed.is_some_and(|it| !it.is_readable);
    let (state, adopts) = match (in_force, &*misfit) {
        (_, Some(_)) => {
            ("The last good rules stay in force. No search starts until these can be read.", false)
        }
        (_, None) if is_unreadable => {
            ("These rules can be read now, and are not yet in force.", true)
        }
        (None, None) => ("An example to start from.", true),
        (Some(_), None) => ("An edit starts the run again from step 0.", false),
    };
    let (faults, findings) = match &*misfit {
        Some(Misfit::Rules(errors)) => {
            (errors.iter().map(span_of).collect(), errors.iter().map(diagnostic_notice).collect())
        }
        Some(Misfit::Property { line, why }) => {
            let words = format!(
                "In `{line}`, {why} Remove the property in Search, or change both in Text."
            );
            (Vec::new(), notice("A property of yours does not fit these rules.", &words, None))
        }
        None => Default::default(),
    };
    let discard = typed.cloned().map(|typed| {
        dispatch.calling(move |dispatch, _| typed.discard(dispatch, &rules::draft_key(framework)))
    });
    let foot = html! {
        <>
            <SearchButtons search={search.clone()} is_suggested={*suggestion == Suggestion::Search} />
            <Button class="btn sm push" disabled={discard.is_none()} onclick={discard.unwrap_or_default()}>{ "Discard my edits" }</Button>
        </>
    };
    let adopt = on_input.reform({
        let value = value.clone();
        move |_| value.clone()
    });
    html! {
        <Pane {foot}>
            if subject.cluster().frameworks.len() > 1 {
                <FrameworkPicker label="Rules of" cluster={subject.cluster()} {framework} />
            }
            <Editor name="Rules" {value} {faults} {on_input} />
            <div class="findings" role="status">
                <div class="boxed">{ findings }</div>
                <div class="row">
                    <p class="muted small grow">{ search.obstacle.as_deref().filter(|_| !is_unreadable).map_or(state.into(), quoted) }</p>
                    if adopts {
                        <Button class="btn sm" onclick={adopt}>{ "Use these rules" }</Button>
                    }
                </div>
            </div>
            <Syntax />
        </Pane>
    }
}

#[component]
fn Syntax() -> Html {
    let rows = SYNTAX.map(
        |(name, words)| html! { <><dt class="muted">{ name }</dt><dd>{ quoted(words) }</dd></> },
    );
    html! {
        <details class="syntax small" open={browser::width() > PHONE_WIDTH}>
            <summary>{ "Syntax" }</summary>
            <dl>{ for rows }</dl>
        </details>
    }
}

/// Rules that cannot be read leave the last good ones in force.
fn type_rules(dispatch: &Dispatch, framework: Name, text: String) {
    let old = dispatch.desk().subject().clone();
    let mut read = rules::replace(&old, framework, Some(&text), old.plan()).ok();
    // A shipped title describes the shipped rules.
    let keeps_words =
        dispatch.desk().mode.lesson().is_some() || has_own_title(&old, dispatch.shelf().library());
    match &mut read {
        Some(run) if keeps_words => run.set_description(&old.description()),
        Some(run) => run.set_title(rules::STOCK_TITLE),
        None => {}
    }
    let is_in_force = read.is_some();
    Typed::record(dispatch, &rules::draft_key(framework), &old, text, read);
    if is_in_force {
        dispatch.send(Action::Keep(OWN_KEY.to_owned(), None));
        rules::loss_of_steps(&old).iter().for_each(|words| dispatch.offer_undo(words));
    }
}
