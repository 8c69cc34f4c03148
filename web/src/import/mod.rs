//! The Import dialog: the box, and the button that loads what was read. The worker reads the paste.

mod files;
mod judgement;
mod reading;

use offerlab_model::Release;
use offerlab_scenario::Run;
use offerlab_wire::{ImportRequest, Pasted, Reading, Reply, Request};
use yew::prelude::*;

use crate::run::{Action, Dispatch, use_answer, use_dispatch};
use crate::ui::storage::use_tab_state;
use crate::ui::{Button, Dialog, Shared, TextField, browser, typed_text};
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
    "Lines of the master's log",
    "A --resources string, or the answer of /slaves or /state",
    "An Offerlab scenario or link",
];

#[derive(PartialEq, Properties)]
pub(crate) struct ImportProps {
    pub(crate) is_open: bool,
    pub(crate) on_close: Callback<()>,
}

/// It stays mounted while it is closed, since storage cannot hold a file.
#[component]
pub(crate) fn Import(ImportProps { is_open, on_close }: &ImportProps) -> Html {
    let attachment = use_state(|| None);
    let setter = attachment.setter();
    let on_attach = Callback::from(move |attachment| {
        setter.set(attachment);
        browser::focus_soon("#paste, .attachment .btn");
    });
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
    let request = Request::Import(ImportRequest { release: release.to_string(), ..form.clone() });
    let answer = use_answer(request, attachment.as_ref().map(|it| it.content.clone()));
    let is_empty = attachment.is_none() && form.paste.trim().is_empty();
    let reply = answer.reply.filter(|_| !is_empty);
    let reading = reply
        .as_deref()
        .and_then(|reply| if let Reply::Reading(it) = reply { Some(it) } else { None });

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
        .filter(|it| !answer.is_awaited && !matches!(it, Pasted::Unreadable(_)));
    let (can_load, close) = (pasted.is_some(), on_close.clone());
    let on_load = dispatch.calling(move |dispatch, _| {
        close.emit(());
        pasted.iter().for_each(|pasted| load(dispatch, pasted));
    });
    let judgement = reading.and_then(Judgement::of_reading);
    let is_faulty = matches!(reading, Some(Reading { pasted: Pasted::Unreadable(_), .. }));
    html! {
        <div class="import" ondrop={files::on_drop(on_attach)} ondragover={|event: DragEvent| event.prevent_default()}>
            <div class="paste-side">
                if let Some(attachment) = attachment {
                    <div class="attachment">
                        <b>{ &attachment.name }</b>
                        <span class="muted">{ format!("{} kB", (attachment.content.size() / 1000.0).ceil() as u64) }</span>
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
                <div class="settings">
                    <p class="muted small">{ "The scheduler, if the paste does not say (optional)" }</p>
                    <TextField label="Role" value={form.role.clone()} placeholder="from the paste" on_input={typing(|form| &mut form.role)} />
                    <TextField label="Principal" value={form.principal.clone()} placeholder="from the paste"
                        on_input={typing(|form| &mut form.principal)} />
                </div>
            </div>
            <section class="reading" aria-label="What was read" tabindex="0" aria-busy={(answer.is_awaited && !is_empty).then_some("true")}>
                if is_empty {
                    <p class="lead">{ "Paste what you have, and see what Mesos would make of it." }</p>
                    <ul class="bullets">{ for FORMS.map(|form| html! { <li>{ form }</li> }) }</ul>
                    <p class="muted">{ "Or try an example:" }</p>
                    <div class="calls">
                        { for EXAMPLES.map(|(label, paste)| html! { <Button class="btn sm" onclick={fill(paste)}>{ label }</Button> }) }
                    </div>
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
