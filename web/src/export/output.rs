//! What the worker writes, with the ways to take it away.

use gloo::file::{Blob, ObjectUrl};
use offerlab_wire::{ExportRequest, Format, Output, Reply, Request};
use yew::prelude::*;

use crate::run::use_answer;
use crate::ui::{Button, Icon, Select, notice, use_copy};

/// The preview stops after so many bytes. Copy and Download have them all.
const LONGEST_PREVIEW: usize = 100_000;

#[derive(PartialEq, Properties)]
pub(super) struct WrittenProps {
    pub(super) scenario: String,
    pub(super) format: Format,
    /// The file is named after it.
    pub(super) title: AttrValue,
    /// Among the run's ACCEPTs, or its frameworks.
    #[prop_or(true)]
    pub(super) offers_choice: bool,
}

#[component]
pub(super) fn Written(props: &WrittenProps) -> Html {
    let (format, is_of_framework) = (props.format, props.format == Format::Events);
    // The choice of an ACCEPT serves for both its formats.
    let picked = use_state(|| None::<(bool, usize)>);
    let choice = picked.filter(|(of, _)| *of == is_of_framework).map(|(_, at)| at);
    let answer = use_answer(
        Request::Export(ExportRequest { text: props.scenario.clone(), format, choice }),
        Vec::new(),
    );
    // What was written in another format must not be taken for this one.
    let written_as = use_mut_ref(|| format);
    if !answer.is_awaited {
        written_as.replace(format);
    }
    let is_busy = answer.is_awaited.then_some("true");
    match answer.reply.as_deref().filter(|_| *written_as.borrow() == format) {
        Some(Reply::Output(Output { text, choices, chosen })) => html! {
            <>
                if props.offers_choice && !choices.is_empty() {
                    <Select name={if is_of_framework { "Which framework" } else { "Which ACCEPT" }} options={choices.clone()}
                        selected={choice.or(*chosen)} on_pick={move |at| picked.set(Some((is_of_framework, at)))} />
                }
                { match text {
                    Ok(text) => html! {
                        <>
                            <div class="preview" tabindex="0" role="region" aria-label="Preview" aria-busy={is_busy}>{ preview(text, format) }</div>
                            <TakeAway text={text.clone()}><Download text={text.clone()} name={file_name(&props.title, format)} /></TakeAway>
                        </>
                    },
                    Err(why) => nothing(why),
                } }
            </>
        },
        Some(Reply::Failure(why)) => {
            html! { <div class="boxed" role="alert">{ notice("The export has failed.", why, None) }</div> }
        }
        _ => html! { <p class="muted" aria-busy="true">{ "Writing…" }</p> },
    }
}

pub(super) fn nothing(why: &str) -> Html {
    html! { <div class="boxed" role="alert">{ notice("There is nothing to export.", why, None) }</div> }
}

fn preview(text: &str, format: Format) -> Html {
    let start = &text[..text.floor_char_boundary(LONGEST_PREVIEW)];
    match format {
        Format::Svg => {
            html! { <img src={format!("data:image/svg+xml,{}", js_sys::encode_uri_component(text))} alt="The diagram" /> }
        }
        _ => {
            html! { <pre>{ start }{ (start.len() < text.len()).then_some("\n… Copy and Download have the rest.") }</pre> }
        }
    }
}

fn file_name(title: &str, format: Format) -> String {
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).take(8).collect();
    let stem =
        if words.is_empty() { "scenario".to_owned() } else { words.join("-").to_ascii_lowercase() };
    let kind = match format {
        Format::Accept | Format::Curl => "-accept",
        Format::Events => "-events",
        _ => "",
    };
    format!("{stem}{kind}.{}", format.extension())
}

#[derive(PartialEq, Properties)]
struct DownloadProps {
    text: AttrValue,
    name: AttrValue,
}

#[component]
fn Download(DownloadProps { text, name }: &DownloadProps) -> Html {
    // With this type, a browser keeps the name and never shows the file as a page.
    let address = use_memo(text.clone(), |text| {
        ObjectUrl::from(Blob::new_with_options(text.as_str(), Some("application/octet-stream")))
    });
    html! { <a class="btn" href={address.to_string()} download={name}>{ Icon::IMPORT.with("Download") }</a> }
}

#[derive(PartialEq, Properties)]
pub(super) struct TakeAwayProps {
    pub(super) text: AttrValue,
    /// The other ways, after Copy.
    pub(super) children: Html,
}

#[component]
pub(super) fn TakeAway(TakeAwayProps { text, children }: &TakeAwayProps) -> Html {
    let (onclick, has_worked) = use_copy(text.clone());
    let status = has_worked.map(|has_worked| match has_worked {
        true => Icon::CHECK.with("Copied"),
        false => "The browser would not copy it. Select it, and copy it yourself.".into(),
    });
    html! {
        <div class="row take-away">
            <Button class="btn next" {onclick}>{ "Copy" }</Button>
            { children.clone() }
            <div class="row" role="status">{ status }</div>
        </div>
    }
}
