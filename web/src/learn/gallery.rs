//! The scenarios that ship with the page.

use offerlab_content::Entry;
use yew::prelude::*;

use crate::run::{Action, Mode, Shelf, Tab, shelf_notice, use_dispatch};
use crate::ui::storage::use_tab_state;
use crate::ui::{Button, Dialog, Icon, TextField, browser, explained};

const ABOUT: &str = "Each is a run of a scheduler, a master, an agent and often a provider. Most show a speculation, and some its rollback.";

/// All but the frameworks' settings is searched, so a state or a reason finds the runs that expect it.
/// Words in double quotes must stand together.
fn matches(entry: &Entry, query: &str) -> bool {
    let lines = entry.text.lines().filter(|line| !line.starts_with("framework "));
    let text = [&*entry.name, &*entry.group]
        .into_iter()
        .chain(lines)
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase();
    query.to_lowercase().split(['"', '“', '”', '„']).enumerate().all(|(at, part)| match at % 2 {
        1 => text.contains(part.trim()),
        _ => part
            .split_whitespace()
            .all(|word| text.contains(word.trim_matches(['\'', '‘', '’', '`', ',']))),
    })
}

#[derive(PartialEq, Properties)]
pub(crate) struct GalleryProps {
    pub(crate) shelf: Shelf,
    pub(crate) on_close: Callback<()>,
}

#[component]
pub(crate) fn Gallery(GalleryProps { shelf, on_close }: &GalleryProps) -> Html {
    let (dispatch, (query, set_query)) =
        (use_dispatch(), use_tab_state::<String>("offerlab.gallery"));
    let found: Vec<_> = shelf
        .library()
        .iter()
        .flat_map(|it| &it.gallery)
        .filter(|entry| matches(entry, &query))
        .collect();
    let groups = found.chunk_by(|a, b| a.group == b.group).map(|entries| {
        let items = entries.iter().map(|Entry { name, title, summary, .. }| {
            html! {
                <a class="item" href={format!("#scenario/{name}")}>
                    <span>{ title }</span><span class="muted small">{ summary }</span>
                </a>
            }
        });
        html! { <section><h3>{ &entries[0].group }</h3><div class="shelf">{ for items }</div></section> }
    });
    // A scenario that is picked in Check is opened there.
    let onclick = dispatch.calling(|dispatch, click: MouseEvent| {
        if let Some(fragment) =
            browser::followed_fragment(&click).filter(|_| dispatch.desk().mode == Mode::Check)
        {
            click.prevent_default();
            dispatch.follow(&fragment);
            dispatch.send(Action::Enter(Mode::Check));
        }
    });
    let close = on_close.clone();
    let start = dispatch.calling(move |dispatch, _| {
        close.emit(());
        if dispatch.desk().mode.lesson().is_some() {
            dispatch.follow("#");
        }
        dispatch.send(Action::ShowTab(Tab::Cluster));
    });
    html! {
        <Dialog title="Gallery" class="wide tall" {on_close}>
            <div class="row">
                <TextField class="search" name="Search the gallery" value={query}
                    placeholder="Search: rollback, TASK_DROPPED, filter…" on_input={set_query} />
                <Button onclick={start}>{ Icon::PLUS.with("Make your own cluster") }</Button>
            </div>
            <p class="muted small">{ explained(ABOUT) }</p>
            { shelf_notice(*shelf, &dispatch) }
            <div class="items gallery" {onclick}>
                { for groups }
                if found.is_empty() && shelf.library().is_some() {
                    <p class="muted">{ "No scenario has all those words." }</p>
                }
            </div>
        </Dialog>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_hold_words_together_and_are_not_searched_for() {
        let text = "title A RESERVE is lost".to_owned();
        let entry = Entry {
            name: "n".into(),
            group: "g".into(),
            title: String::new(),
            summary: String::new(),
            text,
        };
        for query in ["lost reserve", "\"reserve is lost\"", "“RESERVE is” 'lost'", "\"reserve is"]
        {
            assert!(matches(&entry, query), "{query}");
        }
        assert!(!matches(&entry, "\"lost reserve\""));
    }
}
