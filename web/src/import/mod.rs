//! The Import dialog: the box, and the button that loads what was read. The worker reads the paste.

mod diagnosis;
mod files;
mod judgement;
mod reading;

use offerlab_model::Release;
use offerlab_scenario::Run;
use offerlab_wire::{DiagnosisRequest, ImportRequest, Narrowing, Pasted, Reading, Reply, Request};
use yew::prelude::*;

use crate::run::{Action, Dispatch, use_answer, use_dispatch};
use crate::ui::storage::use_tab_state;
use crate::ui::{Button, Dialog, Shared, TextField, browser, typed_text};
use diagnosis::{Diagnosed, Narrower};
use files::Attachment;
use judgement::Judgement;
use reading::Findings;

const PRIVACY: &str = "Your paste stays in this tab. Only the scenario made from it goes into the \
                       address: ids, roles, principals and reservation labels, and no command, \
                       environment or credentials.";

const EXAMPLES: [(&str, &str); 2] = [
    ("An ACCEPT whose task does not fit", include_str!("../../pastes/accept.json")),
    ("An operator's curl command", include_str!("../../pastes/reserve.txt")),
];

const FORMS: [&str; 5] = [
    "A v1 call, event or offer as JSON, bare or inside a curl command or an HTTP request",
    "Protobuf text or a Python repr, as a scheduler logs it",
    "The logs of a master and its agents, whole or in part, plain or gzipped",
    "A --resources string, or the answer of /slaves or /state",
    "An Offerlab scenario or link",
];

#[derive(PartialEq, Properties)]
pub(crate) struct ImportProps {
    pub(crate) is_open: bool,
    pub(crate) on_open: Callback<()>,
    pub(crate) on_close: Callback<()>,
}

/// It stays mounted while it is closed, since storage cannot hold a file.
#[component]
pub(crate) fn Import(ImportProps { is_open, on_open, on_close }: &ImportProps) -> Html {
    let attachment = use_state(|| None);
    let setter = attachment.setter();
    let on_attach = Callback::from(move |attachment| {
        setter.set(attachment);
        browser::focus_soon("#paste, .attachment .btn");
    });
    let (attach, open) = (on_attach.clone(), on_open.clone());
    files::use_dropped_files(&Callback::from(move |attachment| {
        attach.emit(attachment);
        open.emit(());
    }));
    html! {
        if *is_open {
            <Dialog title="Import" class="importer" focus="#paste, .attachment .btn" {on_close}>
                <Form attachment={Option::clone(&attachment)} {on_attach} {on_close} />
            </Dialog>
        }
    }
}

#[derive(PartialEq, Properties)]
struct FormProps {
    /// It is read in place of the text, which comes back when it is removed.
    attachment: Option<Attachment>,
    on_attach: Callback<Option<Attachment>>,
    on_close: Callback<()>,
}

#[component]
fn Form(FormProps { attachment, on_attach, on_close }: &FormProps) -> Html {
    let (dispatch, (form, set_form)) =
        (use_dispatch(), use_tab_state::<ImportRequest>("offerlab.import"));
    // An empty box is sent too, so that the worker is ready by the time of the paste.
    let release = dispatch.desk().run.cluster().design.release;
    let release = if release == Release::Unreleased { Release::LATEST } else { release };
    let (names, contents) =
        attachment.clone().map(|it| (it.names, it.contents)).unwrap_or_default();
    // A narrowing is for the logs that it was made on.
    let (source, narrowed) = ((form.paste.clone(), attachment.clone()), use_state(|| None));
    let narrowing: Narrowing = match &*narrowed {
        Some((made_on, narrowing)) if *made_on == source => Narrowing::clone(narrowing),
        _ => Narrowing::default(),
    };
    let is_narrowable = narrowed.as_ref().is_some_and(|(made_on, _)| *made_on == source);
    let on_narrow = Callback::from(move |to: Narrowing| narrowed.set(Some((source.clone(), to))));
    let import = ImportRequest { release: release.to_string(), ..form.clone() };
    let request = DiagnosisRequest { import, files: names, narrowing: narrowing.clone() };
    let answer = use_answer(Request::Diagnose(request), contents);
    let is_empty = attachment.is_none() && form.paste.trim().is_empty();
    let reply = answer.reply.filter(|_| !is_empty);
    let (diagnosis, reading) = match reply.as_deref() {
        Some(Reply::Reading(reading)) => (None, Some(reading)),
        Some(Reply::Diagnosis(diagnosis, reading)) => (Some(&**diagnosis), reading.as_deref()),
        _ => (None, None),
    };
    let progress = reply
        .as_deref()
        .and_then(|it| if let Reply::Progress(done) = it { Some(*done) } else { None });

    let typing = |field: fn(&mut ImportRequest) -> &mut String| {
        let form = form.clone();
        set_form.reform(move |text| {
            let mut form = form.clone();
            *field(&mut form) = text;
            form
        })
    };
    let (replaced, set_replaced) = use_tab_state::<String>("offerlab.import.replaced");
    let fill = |text: &str| {
        let (text, set_paste, on_attach) =
            (text.to_owned(), typing(|form| &mut form.paste), on_attach.clone());
        let (old, set_replaced) = (form.paste.clone(), set_replaced.clone());
        Callback::from(move |_| {
            if !old.trim().is_empty() {
                set_replaced.emit(old.clone());
            }
            set_paste.emit(text.clone());
            on_attach.emit(None);
        })
    };
    // Never that of an earlier paste.
    let pasted = reading
        .map(|it| it.pasted.clone())
        .or_else(|| {
            let scenario = Some(diagnosis?.scenario.clone()).filter(|it| !it.is_empty())?;
            Some(Pasted::Scenario { scenario, title: None, is_link: false })
        })
        .filter(|it| !answer.is_awaited && !matches!(it, Pasted::Unreadable(_)));
    let (can_load, close) = (pasted.is_some(), on_close.clone());
    let on_load = dispatch.calling(move |dispatch, _| {
        close.emit(());
        pasted.iter().for_each(|pasted| load(dispatch, pasted));
    });
    let judgement = reading.and_then(Judgement::of_reading);
    let is_faulty = matches!(reading, Some(Reading { pasted: Pasted::Unreadable(_), .. }));
    html! {
        <div class="import">
            <div class="paste-side">
                if let Some(attachment) = attachment {
                    <div class="attachment">
                        <b>{ attachment.names.join(", ") }</b>
                        <span class="muted">{ format!("{} kB", (attachment.contents.iter().map(|it| it.size()).sum::<f64>() / 1000.0).ceil() as u64) }</span>
                        <div class="row">
                            <Button class="btn sm" onclick={on_attach.reform(|_| None)}>{ "Remove" }</Button>
                            if let Some(text) = reading.and_then(|it| it.file_text.as_ref()).filter(|_| !answer.is_awaited) {
                                <Button class="btn sm" onclick={fill(text)}>{ "Edit as text" }</Button>
                            }
                        </div>
                    </div>
                } else {
                    // Browsers may send a field's text away to check its spelling.
                    <textarea id="paste" class="field" aria-label="Paste" value={form.paste.clone()}
                        placeholder="Paste here, or drop a file" aria-invalid={is_faulty.then_some("true")}
                        autocomplete="off" autocapitalize="off" spellcheck="false"
                        oninput={typing(|form| &mut form.paste).reform(typed_text)} onpaste={files::on_paste(on_attach)} />
                }
                { files::chooser(on_attach) }
                if !replaced.is_empty() && replaced != form.paste {
                    <div><Button class="link small" onclick={fill(&replaced)}>{ "Bring back the earlier paste" }</Button></div>
                }
                if diagnosis.is_some() || is_narrowable {
                    <Narrower {narrowing} on_narrow={&on_narrow} />
                }
                <div class="settings" hidden={diagnosis.is_some() && reading.is_none() || is_narrowable}>
                    <p class="muted small">{ "The scheduler, if the paste does not say (optional)" }</p>
                    <TextField label="Role" value={form.role.clone()} placeholder="from the paste" on_input={typing(|form| &mut form.role)} />
                    <TextField label="Principal" value={form.principal.clone()} placeholder="from the paste"
                        on_input={typing(|form| &mut form.principal)} />
                </div>
            </div>
            <section class="reading" aria-label="What was read" tabindex="0" aria-busy={(answer.is_awaited && !is_empty && progress.is_none()).then_some("true")}>
                if is_empty {
                    <p class="lead">{ "Paste what you have, and see what Mesos would make of it." }</p>
                    <ul class="bullets">{ for FORMS.map(|form| html! { <li>{ form }</li> }) }</ul>
                    <p class="muted">{ "Or try an example:" }</p>
                    <div class="calls">
                        { for EXAMPLES.map(|(label, paste)| html! { <Button class="btn sm" onclick={fill(paste)}>{ label }</Button> }) }
                    </div>
                } else if let Some(done) = progress {
                    <p class="muted">{ "Reading…" }</p>
                    <progress aria-label="Reading" max="100" value={done.to_string()} />
                } else if let Some(reply) = reply.as_ref().filter(|_| diagnosis.is_some()) {
                    <Diagnosed reply={Shared(reply.clone())} {on_narrow} />
                    if let Some(reading) = reading {
                        <Findings reply={Shared::new(Reply::Reading(reading.clone()))} is_in_box={attachment.is_none()} />
                    }
                } else if let Some(reply) = &reply {
                    <Findings reply={Shared(reply.clone())} is_in_box={attachment.is_none()} />
                } else {
                    <p class="muted">{ "Reading…" }</p>
                }
            </section>
            <p class="unseen" role="status">{ reply.as_deref().map(reading::headline) }</p>
            <div class="import-foot">
                <div class="grow">
                    // A long reading pushes the judgement out of sight.
                    if let Some(Judgement { is_taken, words }) = judgement {
                        <p class={classes!("brief", (is_taken == Some(false)).then_some("warn"))} aria-hidden="true"><b>{ words }</b></p>
                    }
                    <p class="muted small">{ PRIVACY }</p>
                </div>
                <Button class="btn next" disabled={!can_load} onclick={on_load}>{ "Load" }</Button>
            </div>
        </div>
    }
}

fn load(dispatch: &Dispatch, pasted: &Pasted) {
    match pasted {
        Pasted::Mesos { scenario, .. } | Pasted::Scenario { scenario, .. } => {
            let Ok(run) = Run::open(scenario) else { return };
            let has_description = !run.description().is_empty();
            dispatch.checkpoint();
            dispatch.send(Action::Open(Shared::new(run)));
            dispatch.send(Action::ShowDescription(has_description));
        }
        Pasted::PageLink { fragment } => dispatch.follow(fragment),
        Pasted::Unreadable(_) => {}
    }
}
