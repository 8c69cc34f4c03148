//! The forms that the user has filled in and not yet sent: one for each framework, role and agent.

use offerlab_model::Actor;
use offerlab_resources::Name;
use serde::{Deserialize, Serialize};

use super::draft::{Draft, DraftOperation, Edit, Party, Source, Standing};
use super::{Origin, Sheet};
use crate::run::{ACCEPT_DRAFT, Action, Dispatch};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Forms {
    /// The one that was edited last comes last.
    all: Vec<Form>,
    /// False once that one has been sent, and those that are left were only put aside.
    is_in_use: bool,
}

/// A draft that names its offers, so that it can be found again at another step.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Form {
    party: Party,
    /// An operator has none.
    offers: Vec<Name>,
    /// If its offer was stale already: those that were in hand, which the user did not want.
    passed_over: Option<Vec<Name>>,
    operations: Vec<DraftOperation>,
    refuse: String,
}

fn in_hand(all: &[Source]) -> impl Iterator<Item = Name> {
    all.iter().filter(|source| source.standing == Standing::Held).filter_map(Source::name)
}

impl Form {
    fn on(&self, sources: Vec<Source>) -> Draft {
        Draft { sources, operations: self.operations.clone(), refuse: self.refuse.clone() }
    }

    fn on_own_offers(&self, all: &[Source]) -> Option<Draft> {
        let named = |name| all.iter().find(|source| source.name() == Some(name));
        let first = all
            .iter()
            .find(|it| it.party() == self.party && it.name() == self.offers.first().copied())?;
        let others = self.offers.iter().skip(1).filter_map(|&name| named(name));
        Some(self.on([first].into_iter().chain(others).cloned().collect()))
    }
}

impl Forms {
    /// The form in use, while its offer is good. One on a stale offer lasts until a new offer comes.
    pub(super) fn current(&self, all: &[Source]) -> Option<Draft> {
        let form = self.all.last().filter(|_| self.is_in_use)?;
        let means_stale =
            form.passed_over.as_ref().is_some_and(|old| in_hand(all).all(|it| old.contains(&it)));
        form.on_own_offers(all)
            .filter(|draft| means_stale || draft.sources[0].standing != Standing::Stale)
    }

    /// The latest form that suits an offer in hand, with that offer.
    pub(super) fn on_offer_in_hand(&self, all: &[Source]) -> Option<Draft> {
        self.all.iter().rev().find_map(|form| {
            let source =
                all.iter().find(|it| it.standing == Standing::Held && it.party() == form.party)?;
            Some(form.on(vec![source.clone()]))
        })
    }

    /// The form in use, even if its offer has gone.
    pub(super) fn stale(&self, all: &[Source]) -> Option<Draft> {
        self.all.last().filter(|_| self.is_in_use)?.on_own_offers(all)
    }

    fn of(dispatch: &Dispatch) -> Self {
        dispatch.desk().drafts.get(ACCEPT_DRAFT).unwrap_or_default()
    }

    fn take(&mut self, party: Party) -> Option<Form> {
        self.all.extract_if(.., |form| form.party == party).next()
    }

    fn store(mut self, dispatch: &Dispatch, Draft { sources, operations, refuse }: Draft) {
        let Some(first) = sources.first() else { return };
        let passed_over = (first.standing == Standing::Stale)
            .then(|| in_hand(&Source::all(&dispatch.desk().run)).collect());
        let offers = sources.iter().filter_map(Source::name).collect();
        self.all.push(Form { party: first.party(), offers, passed_over, operations, refuse });
        dispatch.keep(ACCEPT_DRAFT, &Self { is_in_use: true, ..self });
    }

    pub(super) fn edit(dispatch: &Dispatch, sheet: &Sheet, edit: Edit) {
        let (mut forms, mut draft) = (Self::of(dispatch), sheet.draft.clone());
        let replaces_unseen =
            forms.take(sheet.source().party()).is_some() && sheet.origin != Origin::Edited;
        if replaces_unseen {
            dispatch.checkpoint();
            dispatch.offer_undo("This form takes the place of one that you had filled in.");
        } else if edit.discards() && sheet.origin == Origin::Edited {
            dispatch.checkpoint();
            dispatch.offer_undo("That is removed from the form.");
        }
        draft.apply(edit, &dispatch.desk().run);
        forms.store(dispatch, draft);
    }

    /// Turns to this offer, with the form that was written for its like if there is one.
    pub(super) fn take_up(dispatch: &Dispatch, source: Source) {
        let mut forms = Self::of(dispatch);
        dispatch.send(Action::Show(Actor::Agent(source.agent)));
        if let Some(framework) = source.framework() {
            dispatch.send(Action::Show(Actor::Scheduler(framework)));
        }
        let draft = match forms.take(source.party()) {
            Some(form) => form.on(vec![source]),
            None => Draft::starting_from(source, &dispatch.desk().run),
        };
        forms.store(dispatch, draft);
    }

    /// The run holds what has been sent, so its form can go.
    pub(super) fn close(dispatch: &Dispatch, sheet: &Sheet) {
        let mut forms = Self::of(dispatch);
        if sheet.origin == Origin::Edited {
            forms.take(sheet.source().party());
        }
        match forms.all.is_empty() {
            true => dispatch.forget(ACCEPT_DRAFT),
            false => dispatch.keep(ACCEPT_DRAFT, &Self { is_in_use: false, ..forms }),
        }
    }

    pub(super) fn reset(dispatch: &Dispatch, sheet: &Sheet) {
        dispatch.checkpoint();
        Self::close(dispatch, sheet);
        dispatch.offer_undo("The form is reset.");
    }
}
