//! The cluster editor.

mod form;
mod member;
mod reading;

use offerlab_model::Cluster;
use yew::prelude::*;

use crate::run::{Action, CLUSTER_DRAFT, Desk, Dispatch, has_own_title, use_dispatch, use_draft};
use crate::ui::{Button, Pane, Section, Shared, notice};
use form::{ClusterForm, Edit};
use member::Fields;
use reading::{NewRun, new_run};

/// The form as it was before the first edit.
const BASE_KEY: &str = "cluster-base";

#[derive(PartialEq, Properties)]
pub(crate) struct ClusterPanelProps {
    pub(crate) desk: Shared<Desk>,
}

#[component]
pub(crate) fn ClusterPanel(ClusterPanelProps { desk }: &ClusterPanelProps) -> Html {
    let (dispatch, old) = (use_dispatch(), desk.subject());
    let typed = use_draft::<ClusterForm>(&desk.drafts, CLUSTER_DRAFT);
    let base = desk.drafts.get::<ClusterForm>(BASE_KEY).filter(|_| typed.is_some());
    let is_behind = base.is_some_and(|base| base != ClusterForm::of(old.cluster()));
    let is_edited = typed.is_some();
    // A step changes none of this.
    let parts = use_memo((Shared(typed), Shared(old.cluster().clone())), |(typed, cluster)| {
        let form = Option::clone(typed).unwrap_or_else(|| ClusterForm::of(cluster));
        let read = form.read(old);
        let flaws = read.as_ref().err().map_or(&[][..], Vec::as_slice);
        let fields = Fields { flaws, on_edit: editing(&dispatch, form.clone()) };
        let error = match &read {
            Ok(cluster) => new_run(cluster, old, false).err(),
            Err(_) => flaws.first().map(|flaw| flaw.sentence.clone()),
        };
        let body = html! {
            <>
                <Section title="Agents" aside="and their resource providers">{ fields.agents(&form.agents) }</Section>
                <Section title="Frameworks">{ fields.frameworks(&form.frameworks) }</Section>
                <Section title="Master">{ fields.master(&form.master) }</Section>
            </>
        };
        (body, read.ok().filter(|_| error.is_none()), error)
    });
    let (body, cluster, error) = (*parts).clone();
    let reset = dispatch.calling(|dispatch, _| {
        dispatch.checkpoint();
        dispatch.forget(CLUSTER_DRAFT);
        dispatch.offer_undo("The form is reset.");
    });
    let foot = html! {
        <>
            <Button class="btn action grow" disabled={cluster.is_none()}
                onclick={dispatch.calling(move |dispatch, _| cluster.iter().for_each(|it| start(dispatch, it)))}>
                { "Start a run on this cluster" }
            </Button>
            <Button disabled={!is_edited} onclick={reset}>{ "Reset" }</Button>
        </>
    };
    html! {
        <Pane {foot}>
            <p class="muted">{ "Changes here take effect in a new run. Undo returns to this one." }</p>
            { body }
            <div class="boxed pinned" role="status">
                { is_behind.then(|| notice("The run's cluster has changed since you began here.", "Reset brings the form up to date.", None)) }
                { error.map(|error| notice("", &error, None)) }
            </div>
        </Pane>
    }
}

fn editing(dispatch: &Dispatch, form: ClusterForm) -> Callback<Edit> {
    dispatch.calling(move |dispatch, edit| {
        if !dispatch.desk().drafts.has(CLUSTER_DRAFT) {
            dispatch.keep(BASE_KEY, &form);
        } else if matches!(edit, Edit::Remove(_)) {
            dispatch.checkpoint();
            dispatch.offer_undo("That is removed from the form.");
        }
        let mut form = form.clone();
        form.apply(edit);
        dispatch.keep(CLUSTER_DRAFT, &form);
    })
}

fn start(dispatch: &Dispatch, cluster: &Cluster) {
    let old = dispatch.desk().subject().clone();
    let keeps_words = has_own_title(&old, dispatch.shelf().library());
    let Ok(NewRun { run, left_out }) = new_run(cluster, &old, keeps_words) else { return };
    dispatch.checkpoint();
    dispatch.send(Action::Open(Shared::new(run)));
    let losses = left_out
        .iter()
        .map(|text| format!(" The condition `{text}` does not fit it, and is left out."));
    dispatch.offer_undo(&format!("This is a new run.{}", losses.collect::<String>()));
}
