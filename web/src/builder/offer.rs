//! Which offer the ACCEPT answers, and what it holds.

use offerlab_explain::amount::summary;
use offerlab_explain::story::Notice;
use offerlab_scenario::Run;
use yew::prelude::*;

use super::Sheet;
use super::draft::{Edit, Source, Standing};
use super::forms::Forms;
use crate::run::use_dispatch;
use crate::ui::{Checkbox, Select, Shared, notice};

const MOST_OTHER_OFFERS: usize = 6;

#[derive(PartialEq, Properties)]
pub(super) struct SourceSelectProps {
    pub(super) run: Shared<Run>,
    pub(super) sources: Vec<Source>,
    pub(super) chosen: Option<Source>,
}

#[component]
pub(super) fn SourceSelect(SourceSelectProps { run, sources, chosen }: &SourceSelectProps) -> Html {
    let describe = |source: &Source| {
        let Some((name, offer)) = &source.offer else {
            return ("operator", format!("on agent {}, with no offer", source.agent));
        };
        let to = if run.cluster().frameworks.len() > 1 {
            format!("to {} ", offer.framework)
        } else {
            String::new()
        };
        let stale = if source.standing == Standing::Stale { "(stale) " } else { "" };
        (name.as_str(), format!("{stale}{to}on agent {}, for role {}", offer.agent, offer.role))
    };
    let nothing = match sources.iter().any(|source| source.standing == Standing::Held) {
        true => "None chosen",
        false => "None in hand",
    };
    let (name, words) = chosen.as_ref().map_or(("", nothing.to_owned()), describe);
    let options: Vec<_> =
        sources.iter().map(describe).map(|(name, words)| format!("{name} {words}")).collect();
    let selected =
        sources.iter().position(|source| chosen.as_ref().is_some_and(|it| it.is(source)));
    let sources = sources.clone();
    let on_pick = use_dispatch()
        .calling(move |dispatch, at: usize| Forms::take_up(dispatch, sources[at].clone()));
    let shown = html! { <><code>{ name }</code><span class="muted">{ words }</span></> };
    html! { <Select name="Offer" {options} {selected} {on_pick} {shown} /> }
}

#[derive(PartialEq, Properties)]
pub(super) struct OfferTableProps {
    pub(super) sheet: Shared<Sheet>,
}

#[component]
pub(super) fn OfferTable(OfferTableProps { sheet }: &OfferTableProps) -> Html {
    html! { <div class="offer">{ sheet.grid.offered(&sheet.draft.offered(), &sheet.falsely_offered) }</div> }
}

#[derive(PartialEq, Properties)]
pub(super) struct OtherOffersProps {
    pub(super) sheet: Shared<Sheet>,
    pub(super) sources: Vec<Source>,
    pub(super) on_edit: Callback<Edit>,
}

/// Several offers can go into one call. What the engine says of the whole call follows.
#[component]
pub(super) fn OtherOffers(OtherOffersProps { sheet, sources, on_edit }: &OtherOffersProps) -> Html {
    let first = sheet.source();
    let others = sources.iter().filter_map(|source| {
        let (name, checked) = (source.name()?, sheet.draft.sources.iter().any(|own| own.is(source)));
        let suits = !source.is(first) && source.framework() == first.framework();
        (suits && (source.standing == Standing::Held || checked)).then(|| {
            let label = format!("Add {name} on {}: {}", source.agent, summary(&source.resources));
            let toggle = Edit::Toggle(source.clone());
            html! { <Checkbox {label} {checked} on_toggle={on_edit.reform(move |()| toggle.clone())} /> }
        })
    });
    html! {
        <>
            <div class="checks">{ for others.take(MOST_OTHER_OFFERS) }</div>
            <div class="boxed">{ sheet.warning.as_ref().map(|it| warning(it, None)) }</div>
        </>
    }
}

pub(super) fn warning(warning: &Notice, action: Option<Html>) -> Html {
    let hindsight =
        if warning.hindsight { " A real scheduler could not know this yet." } else { "" };
    notice(&warning.headline, &format!("{}{hindsight}", warning.text), action)
}
