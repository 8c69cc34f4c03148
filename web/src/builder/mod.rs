//! The ACCEPT builder, with its live preview, and a scheduler's other calls.

mod calls;
mod draft;
mod driver;
mod forms;
mod ledger;
mod offer;
mod operation;
mod part;
mod settings;
mod sheet;

use offerlab_model::OperationType;
use offerlab_scenario::{CallSpec, Run};
use yew::prelude::*;

pub(crate) use calls::CallsPanel;
pub(crate) use sheet::{Origin, Sheet, use_sheet};

use crate::run::{Action, Dispatch, Suggestion, use_dispatch};
use crate::ui::{
    Anchor, Button, Dialog, Icon, MenuItem, Pane, Section, Shared, TextField, browser, filled_if,
    use_keys, use_stable,
};
use draft::{Edit, Source, Standing};
use forms::Forms;
use offer::{OfferTable, OtherOffers, SourceSelect};
use operation::OperationForm;

#[derive(PartialEq, Properties)]
pub(crate) struct BuilderProps {
    pub(crate) run: Shared<Run>,
    pub(crate) sheet: Option<Shared<Sheet>>,
    pub(crate) suggestion: Suggestion,
    /// Gets the text of a scenario that ends with this ACCEPT, or why there is none.
    pub(crate) on_view_json: Callback<Result<String, String>>,
}

#[component]
pub(crate) fn Builder(
    BuilderProps { run, sheet, suggestion, on_view_json }: &BuilderProps,
) -> Html {
    let dispatch = use_dispatch();
    let sources = Source::all(run);
    let on_edit = use_stable(with_sheet(&dispatch, sheet, |dispatch, sheet, edit| {
        Forms::edit(dispatch, sheet, edit)
    }));
    let send = with_sheet(&dispatch, sheet, |dispatch, sheet, ()| send(dispatch, sheet));
    use_keys(Callback::from({
        let send = send.clone();
        move |key: String| (key == "Ctrl+Enter").then(|| send.emit(())).is_some()
    }));
    let view_json = with_sheet(&dispatch, sheet, {
        let on_view_json = on_view_json.clone();
        move |dispatch, sheet, _| on_view_json.emit(sheet.scenario_after(&dispatch.desk().run))
    });

    let live = sheet.as_ref().filter(|sheet| sheet.is_live());
    let is_operator = live.is_some_and(|sheet| sheet.source().standing == Standing::Operator);
    let decline = live.and_then(|sheet| sheet.draft.decline());
    let suggests_decline =
        suggestion.is_call_like(&CallSpec::Decline { offers: Vec::new(), refuse: None });
    let foot = html! {
        <>
            <Button class={classes!("btn", "grow", filled_if(*suggestion == Suggestion::Send))}
                disabled={live.is_none()} onclick={send.reform(|_| ())}>
                { if is_operator { "Send as operator" } else { "Send ACCEPT" } }
            </Button>
            <Button class={classes!("btn", suggests_decline.then_some("next"))} disabled={decline.is_none()}
                onclick={decline.map(|step| dispatch.on(Action::Act(step))).unwrap_or_default()}>{ "Decline offer" }</Button>
        </>
    };
    let json = html! {
        if sheet.is_some() && !is_operator {
            <Button class="link small push" opens_dialog=true onclick={view_json}>{ "View as JSON" }</Button>
        }
    };
    html! {
        <Pane {foot}>
            <Section title={if is_operator { "Agent" } else { "Offer" }} control={json}>
                <SourceSelect {run} sources={sources.clone()} chosen={live.map(|sheet| sheet.source().clone())} />
                if let Some(sheet) = live {
                    <OfferTable {sheet} />
                    <OtherOffers {sheet} {sources} on_edit={&on_edit} />
                } else {
                    { interlude(&dispatch, sheet.as_deref(), &sources) }
                }
            </Section>
            if let Some(sheet) = sheet {
                <Operations {sheet} {on_edit} />
            }
        </Pane>
    }
}

fn with_sheet<E: 'static>(
    dispatch: &Dispatch,
    sheet: &Option<Shared<Sheet>>,
    work: impl Fn(&Dispatch, &Sheet, E) + 'static,
) -> Callback<E> {
    let sheet = sheet.clone();
    dispatch.calling(move |dispatch, event| {
        if let Some(sheet) = &sheet {
            work(dispatch, sheet, event);
        }
    })
}

/// A field that cannot be read gets the focus instead.
fn send(dispatch: &Dispatch, sheet: &Sheet) {
    match &sheet.steps {
        _ if !sheet.is_live() => {}
        Ok(steps) if dispatch.act(steps) => Forms::close(dispatch, sheet),
        Ok(_) => {}
        Err(_) => browser::focus(".panel [aria-invalid=true]"),
    }
}

/// What can be done while there is no form to send.
fn interlude(dispatch: &Dispatch, sent: Option<&Sheet>, sources: &[Source]) -> Html {
    let held = sources.iter().find(|source| source.standing == Standing::Held).cloned();
    let advice = match held {
        Some(_) => "Another offer is in hand.",
        None => {
            "The form returns when an offer reaches a scheduler. Until then you can choose an old offer, to see what Mesos makes of it."
        }
    };
    let answer = held.map(|source| {
        let label = format!("Answer offer {}", source.name().unwrap_or(source.agent));
        let onclick = dispatch.calling(move |dispatch, _| Forms::take_up(dispatch, source.clone()));
        html! { <Button class="btn action" {onclick}>{ label }</Button> }
    });
    html! {
        <>
            <p class="muted advice">{ advice }</p>
            <div class="calls advice">
                { answer }
                if let Some(Origin::Sent(step)) = sent.map(|sheet| sheet.origin) {
                    <Button onclick={dispatch.on(Action::GoTo(step - 1))}>
                        { Icon::BACK.with("Go back and change the ACCEPT") }
                    </Button>
                }
            </div>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct OperationsProps {
    sheet: Shared<Sheet>,
    on_edit: Callback<Edit>,
}

#[component]
fn Operations(OperationsProps { sheet, on_edit }: &OperationsProps) -> Html {
    let (dispatch, menu) = (use_dispatch(), use_state(|| None));
    let operations = sheet.operations().map(|shown| html! { <OperationForm {shown} {on_edit} /> });
    let close = Callback::from({
        let menu = menu.setter();
        move |()| menu.set(None)
    });
    let kinds = sheet.source().operation_types().iter().map(|&kind| {
        let (close, on_edit) = (close.clone(), on_edit.clone());
        let onclick = move |_| {
            close.emit(());
            on_edit.emit(Edit::Add(kind));
        };
        html! { <MenuItem label={kind.as_str()} hint={purpose(kind)} {onclick} /> }
    });
    let dialog = menu.map(|anchor| {
        html! { <Dialog title="Add an operation" {anchor} on_close={&close}><div class="items">{ for kinds }</div></Dialog> }
    });
    let aside = match sheet.origin {
        Origin::Sent(step) => format!("as sent in step {step}"),
        _ => "run in order, with no undo".to_owned(),
    };
    let filter_error = sheet.draft.filter().err();
    let reset = with_sheet(&dispatch, &Some(sheet.clone()), |dispatch, sheet, _| {
        Forms::reset(dispatch, sheet)
    });
    html! {
        <fieldset class="accept" disabled={!sheet.is_live()}>
            <Section title="Operations" {aside}>
                <ol class="ops">{ for operations }</ol>
                <Button class="btn add" opens_dialog=true onclick={move |click| menu.set(Anchor::of_click(&click))}>
                    { Icon::PLUS.with("Add operation") }
                </Button>
            </Section>
            if sheet.source().offer.is_some() {
                <div>
                    <label class="row muted">
                        { "Decline what is left for" }
                        <TextField class="seconds" value={sheet.draft.refuse.clone()} is_number=true
                            is_faulty={filter_error.is_some()} on_input={on_edit.reform(Edit::Refuse)} />
                        { "seconds" }
                    </label>
                    if let Some(error) = filter_error {
                        <p class="warn small advice">{ error }</p>
                    }
                </div>
            }
            if sheet.origin == Origin::Edited {
                <div><Button class="link small" onclick={reset}>{ "Reset the form" }</Button></div>
            }
            { dialog }
        </fieldset>
    }
}

fn purpose(kind: OperationType) -> &'static str {
    match kind {
        OperationType::Reserve => "Set resources aside for a role",
        OperationType::Unreserve => "Give a reservation up",
        OperationType::Create => "Make a persistent volume on reserved disk",
        OperationType::Destroy => "Delete a persistent volume",
        OperationType::GrowVolume => "Add reserved disk to a volume",
        OperationType::ShrinkVolume => "Take disk out of a volume",
        OperationType::CreateDisk => "Have a provider make a disk from RAW space",
        OperationType::DestroyDisk => "Have a provider take a disk back",
        OperationType::Launch => "Start a task",
        OperationType::LaunchGroup => "Start several tasks, all or none",
    }
}
