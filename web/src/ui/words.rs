//! Sentences, notices and titled sections.

use yew::prelude::*;

use super::{Icon, explained};

fn with_code(words: &str, plain: fn(&str) -> Html) -> Html {
    let parts = words.split('`').enumerate();
    parts
        .map(|(at, part)| {
            if at % 2 == 1 {
                html! { <code>{ part }</code> }
            } else {
                plain(part)
            }
        })
        .collect()
}

/// Sets what stands between backticks as code.
pub(crate) fn marked(words: &str) -> Html {
    with_code(words, |part| part.into())
}

/// The same, and explains the terms in the rest.
pub(crate) fn quoted(words: &str) -> Html {
    with_code(words, explained)
}

/// HTML that the build made from the repository's own Markdown, and so never a user's text.
pub(crate) fn prose(html: &'static str) -> Html {
    html! { <div class="prose">{ Html::from_html_unchecked(html.into()) }</div> }
}

/// A warning, perhaps with a button that mends it.
pub(crate) fn notice(headline: &str, words: &str, action: Option<Html>) -> Html {
    html! {
        <div class="notice">
            { Icon::WARN.html() }
            <p><b>{ headline }</b>{ " " }{ quoted(words) }{ action }</p>
        </div>
    }
}

pub(crate) fn external_link(words: &str, href: &str) -> Html {
    html! { <a href={href.to_owned()} target="_blank" rel="noreferrer">{ words }</a> }
}

#[derive(PartialEq, Properties)]
pub(crate) struct SectionProps {
    pub(crate) title: &'static str,
    /// A few words after the title.
    #[prop_or_default]
    pub(crate) aside: AttrValue,
    /// For the far end of the title's line.
    #[prop_or_default]
    pub(crate) control: Html,
    pub(crate) children: Html,
}

/// A titled part of a panel or a dialog.
#[component]
pub(crate) fn Section(SectionProps { title, aside, control, children }: &SectionProps) -> Html {
    let title = use_memo(*title, |title| explained(title));
    html! {
        <section>
            <div class="head">
                <h3>{ (*title).clone() }</h3>
                <span class="muted small">{ aside }</span>
                { control.clone() }
            </div>
            { children.clone() }
        </section>
    }
}
