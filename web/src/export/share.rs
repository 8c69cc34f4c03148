//! The link to this run, and the author's words that go with it.

use std::collections::{BTreeMap, BTreeSet};

use offerlab_explain::count;
use offerlab_scenario::Run;
use yew::prelude::*;

use crate::run::{Action, Desk, use_dispatch};
use crate::ui::{
    Button, Dialog, Icon, Section, Shared, TextField, browser, notice, typed_text, use_copy,
};

/// Discord cuts messages here.
const CHAT_LIMIT: usize = 2000;
const MOST_NAMED_BRANCHES: usize = 5;

/// The parts of a scenario that its author writes freely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Words {
    Title,
    Description,
    Note(usize),
}

impl Words {
    fn read(self, run: &Run) -> String {
        match self {
            Self::Title => run.title().unwrap_or_default().to_owned(),
            Self::Description => run.description(),
            Self::Note(step) => run
                .notes()
                .into_iter()
                .filter(|(at, _)| *at == step)
                .map(|(_, text)| text)
                .collect::<Vec<_>>()
                .join(" "),
        }
    }

    fn write(self, run: &mut Run, text: &str) {
        match self {
            Self::Title => run.set_title(text),
            Self::Description => run.set_description(text),
            Self::Note(step) => run.set_note(step, text),
        }
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct ShareProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) on_export: Callback<MouseEvent>,
    pub(crate) on_close: Callback<()>,
}

#[component]
pub(crate) fn Share(ShareProps { desk, on_export, on_close }: &ShareProps) -> Html {
    let (dispatch, run) = (use_dispatch(), &desk.run);
    let url = AttrValue::from(browser::page_address() + &desk.address_to_share());
    let (copy, has_copied) = use_copy(url.clone());
    // The run keeps words only trimmed, which would swallow each space as it is typed.
    let typed = use_mut_ref(BTreeMap::<Words, String>::new);
    let value =
        |words: Words| typed.borrow().get(&words).cloned().unwrap_or_else(|| words.read(run));
    let writing = |words: Words| {
        let typed = typed.clone();
        dispatch.calling(move |dispatch, text: String| {
            let mut run = dispatch.desk().run.clone();
            words.write(run.edit(), &text);
            typed.borrow_mut().insert(words, text);
            dispatch.send(Action::Reword(run));
        })
    };
    let field = |label: String, words| html! { <TextField {label} value={value(words)} on_input={writing(words)} /> };
    let mut noted: BTreeSet<_> =
        run.notes().iter().map(|(step, _)| *step).chain([run.position()]).collect();
    noted.extend(
        typed
            .borrow()
            .keys()
            .filter_map(|it| if let Words::Note(step) = it { Some(*step) } else { None }),
    );

    let warnings = [
        browser::is_loopback().then_some((
            "Nobody else can open this address.",
            "It points at your own machine. Send the part from # on, which any copy of Offerlab opens.",
        )),
        (url.len() > CHAT_LIMIT).then_some(("This link is long.", "Some chat programs cut it at 2,000 characters. The scenario's text is safer there.")),
        (has_copied == Some(false)).then_some(("The browser would not copy it.", "Select the link, and copy it yourself.")),
    ];
    html! {
        <Dialog title="Share this run" class="sharer" {on_close}>
            <div class="row">
                <Button class="btn next copy" onclick={copy}>
                    { if has_copied == Some(true) { Icon::CHECK.with("Copied") } else { Icon::LINK.with("Copy link") } }
                </Button>
                <input class="field url" aria-label="Link" readonly=true value={url} />
            </div>
            <div class="row">
                <p class="muted small grow">{ contents(run) }</p>
                <Button class="btn sm" opens_dialog=true onclick={on_export}>{ "Export or embed" }</Button>
            </div>
            { field("Title".to_owned(), Words::Title) }
            <label class="setting">
                <span>{ "Description" }</span>
                <textarea class="field" rows="3" value={value(Words::Description)} oninput={writing(Words::Description).reform(typed_text)} />
            </label>
            <Section title="Notes on steps" aside="to add one elsewhere, go to that step">
                <div class="settings">{ for noted.into_iter().map(|step| field(format!("Step {step}"), Words::Note(step))) }</div>
            </Section>
            <div class="boxed" role="status">
                { super::left_out(desk) }
                { for warnings.into_iter().flatten().map(|(headline, words)| notice(headline, words, None)) }
            </div>
        </Dialog>
    }
}

fn contents(run: &Run) -> String {
    let branches = run.branches();
    let steps = match branches {
        [only] => count(only.len(), "step"),
        _ if branches.len() > MOST_NAMED_BRANCHES => format!("all {} branches", branches.len()),
        _ => {
            let each: Vec<_> = branches
                .iter()
                .map(|it| format!("{} with {}", it.name, count(it.len(), "step")))
                .collect();
            format!("{} branches ({})", branches.len(), each.join(", "))
        }
    };
    format!(
        "It holds the cluster and {steps}, and opens branch {} at step {}.",
        run.branch().name,
        run.position()
    )
}
