//! The picker of releases, and what an upgrade from the chosen one changes.

use offerlab_explain::release::{only_on, title, words};
use offerlab_model::{Difference, Release};
use yew::prelude::*;

use super::flip::flip;
use crate::run::{Desk, use_dispatch};
use crate::ui::{Button, Dialog, Shared, Toggle, external_link, notice};

#[derive(PartialEq, Properties)]
pub(crate) struct ReleasesProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) on_compare: Callback<MouseEvent>,
    pub(crate) on_about: Callback<MouseEvent>,
    pub(crate) on_close: Callback<()>,
}

#[component]
pub(crate) fn Releases(
    ReleasesProps { desk, on_compare, on_about, on_close }: &ReleasesProps,
) -> Html {
    let (dispatch, design) = (use_dispatch(), desk.run.cluster().design);
    // These stay as they were on opening, so that no button moves under the pointer.
    let (is_in_lesson, first_notice) =
        &*use_memo((), |()| (desk.mode.lesson().is_some(), desk.notice.clone()));
    let advice = match is_in_lesson {
        true => {
            "A lesson keeps its release, so choosing another replays this run in the playground. "
        }
        false => "Choose the release that you run, and this run is replayed on it. ",
    };
    let choices = Release::ALL.iter().map(|&release| {
        let onclick = dispatch.calling(move |dispatch, _| flip(dispatch, design.on(release)));
        let label = if release == Release::Unreleased { "Unreleased source" } else { release.as_str() };
        html! { <Toggle pressed={release == design.release} title={title(release)} {onclick}>{ label }</Toggle> }
    });
    let news = desk.notice.as_ref().filter(|_| desk.notice != *first_notice);
    html! {
        <Dialog title="Release of Mesos" class="wide tall" {on_close}>
            <p class="muted">{ advice }<a href="#guide/releases">{ "What to do on each" }</a></p>
            <div class="choices" role="group" aria-label="Release">{ for choices }</div>
            <div class="upgrade">{ differences(design.release) }</div>
            <div class="design-foot">
                <div class="boxed" role="status">{ news.map(|it| notice("", &it.words, None)) }</div>
                <div class="calls">
                    <Button class="btn action" opens_dialog=true onclick={on_compare}>{ "Compare this run on two releases" }</Button>
                    <Button opens_dialog=true onclick={on_about}>{ "What Offerlab models" }</Button>
                </div>
            </div>
        </Dialog>
    }
}

/// What the release does that the latest does not, and for the latest what only the source mends.
fn differences(release: Release) -> Html {
    let (heading, other) = match release {
        Release::Unreleased => {
            return html! {
                <p>{ format!("This is commit {release} of August 2024, which was never released. A scenario means it unless it has a line such as “mesos {}”.", Release::LATEST) }</p>
            };
        }
        Release::LATEST => {
            (format!("Bugs of {release} that no release mends"), Release::Unreleased)
        }
        _ => (format!("What changes if you upgrade to {}", Release::LATEST), Release::LATEST),
    };
    html! {
        <table class="outcomes">
            <caption><h3>{ heading }</h3></caption>
            <thead><tr>
                <th scope="col">{ format!("On {release}") }</th>
                <th scope="col">{ "Changed in" }</th>
                <th scope="col">{ "Ticket" }</th>
            </tr></thead>
            <tbody>{ for only_on(release, other).map(row) }</tbody>
        </table>
    }
}

fn row(difference: Difference) -> Html {
    let words = words(difference);
    html! {
        <tr>
            <td>{ words.what }{ "." }</td>
            <td>{ words.changed_in.unwrap_or("No release") }</td>
            <td>{ external_link(words.ticket, &words.url()) }</td>
        </tr>
    }
}
