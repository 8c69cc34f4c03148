//! Which ACCEPT the builder shows at this step, and what the engine says of it.

use std::rc::Rc;

use offerlab_explain::state::false_part;
use offerlab_explain::story::{Notice, OperationPreview, preview};
use offerlab_resources::Resources;
use offerlab_scenario::{CallSpec, Moment, Obstacle, Run, Step};
use yew::prelude::*;

use super::draft::{Draft, Source, Standing};
use super::forms::Forms;
use super::ledger::Grid;
use super::operation::Shown;
use crate::run::{ACCEPT_DRAFT, Desk, Spotlight, Tab, use_draft};
use crate::ui::Shared;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Edited,
    /// The branch sends it next.
    Recorded,
    Suggested,
    /// In this step. It is there to be read.
    Sent(usize),
}

pub(crate) struct Sheet {
    pub(crate) origin: Origin,
    /// It has at least one source.
    pub(super) draft: Draft,
    /// What Send takes, or what is wrong with a field.
    pub(super) steps: Result<Vec<Step>, String>,
    pub(super) grid: Rc<Grid>,
    /// About the whole call.
    pub(super) warning: Option<Notice>,
    previews: Vec<OperationPreview>,
    /// What is on offer although its owner does not have it.
    pub(super) falsely_offered: Resources,
}

enum Choice {
    Live(Draft, Origin),
    Sent(usize),
}

fn is_accept(step: &Step) -> bool {
    matches!(step, Step::Call { call: CallSpec::Accept { .. }, .. })
}

fn choose(
    run: &Run,
    forms: &Forms,
    planned: Option<&Step>,
    spotlight: Spotlight,
) -> Option<Choice> {
    let all = Source::all(run);
    let edited = |draft: Option<Draft>| draft.map(|draft| Choice::Live(draft, Origin::Edited));
    let recorded = || {
        let next = run
            .branch()
            .moments()
            .get(run.position() + 1)
            .filter(|it| it.step.as_ref().is_some_and(is_accept))?;
        Some(Choice::Live(Draft::sent_in(next, &all)?, Origin::Recorded))
    };
    let last_sent =
        run.history().iter().rposition(|moment| moment.step.as_ref().is_some_and(is_accept));
    // Another form in its place would be sent by a second click, unseen.
    let just_sent =
        last_sent.filter(|&step| step == run.position() && !planned.is_some_and(is_accept));
    let as_planned = || {
        Draft::sent_in(
            &Moment::after(run.history(), planned.filter(|it| is_accept(it))?).ok()?,
            &all,
        )
    };
    let fresh = || {
        let (framework, agent) =
            (spotlight.framework(run.cluster()), spotlight.agent(run.cluster()));
        let held = all.iter().filter(|source| source.standing == Standing::Held);
        let best =
            held.min_by_key(|it| (it.framework() != Some(framework), it.agent != agent))?.clone();
        Some(match planned {
            Some(Step::Call { call: CallSpec::Decline { .. }, .. }) => Draft::empty(best),
            _ => Draft::starting_from(best, run),
        })
    };
    edited(forms.current(&all))
        .or_else(recorded)
        .or(just_sent.map(Choice::Sent))
        .or_else(|| edited(forms.on_offer_in_hand(&all)))
        .or_else(|| as_planned().or_else(fresh).map(|draft| Choice::Live(draft, Origin::Suggested)))
        .or_else(|| edited(forms.stale(&all)))
        .or(last_sent.map(Choice::Sent))
}

/// There is none while another tab is open. `planned` is what a lesson would have the reader do.
#[hook]
pub(crate) fn use_sheet(desk: &Desk, planned: Option<Step>) -> Option<Shared<Sheet>> {
    let forms = use_draft::<Forms>(&desk.drafts, ACCEPT_DRAFT);
    let run = (desk.tab == Tab::Builder).then(|| desk.run.clone());
    // The same ACCEPT stays on show for many steps.
    let last_sent = use_mut_ref(|| None::<(Shared<Moment>, Shared<Sheet>)>);
    let sheet = use_memo(
        (run, Shared(forms), planned, desk.spotlight),
        |(run, forms, planned, spotlight)| {
            let (run, forms) = (run.as_ref()?, Option::clone(forms).unwrap_or_default());
            match choose(run, &forms, planned.as_ref(), *spotlight)? {
                Choice::Live(draft, origin) => Some(Shared::new(Sheet::new(run, draft, origin))),
                Choice::Sent(step) => {
                    let moment = Shared(run.history()[step].clone());
                    let known = last_sent
                        .take()
                        .filter(|(known, _)| *known == moment)
                        .map(|(_, sheet)| sheet);
                    let sheet = known.or_else(|| Sheet::sent(run, step).map(Shared::new))?;
                    last_sent.replace(Some((moment, sheet.clone())));
                    Some(sheet)
                }
            }
        },
    );
    Option::clone(&sheet)
}

impl Sheet {
    fn new(run: &Run, draft: Draft, origin: Origin) -> Self {
        let recorded =
            matches!(origin, Origin::Recorded | Origin::Sent(_)).then(|| run.next_step()).flatten();
        let steps = recorded.map_or_else(|| draft.steps(), |step| Ok(vec![step]));
        let mut previews = Vec::new();
        let warning = preview_all(run, steps.as_deref().unwrap_or_default(), &mut previews)
            .unwrap_or_else(|obstacle| {
                let (headline, text) =
                    ("This cannot be sent now:".to_owned(), format!("{}.", obstacle.message));
                Some(Notice { headline, text, ..Notice::default() })
            });
        let offers = draft.sources.iter().filter_map(|source| source.offer.as_ref());
        let falsely_offered = offers
            .fold(Resources::new(), |sum, (_, offer)| &sum + &false_part(run.history(), offer));
        let grid = Rc::new(Grid::new(&draft, &previews, run));
        Self { origin, draft, steps, grid, warning, previews, falsely_offered }
    }

    fn sent(run: &Run, step: usize) -> Option<Self> {
        let mut before = run.clone();
        before.go_to(run.branch_index(), step.checked_sub(1)?);
        let draft = Draft::sent_in(&run.history()[step], &Source::all(&before))?;
        Some(Self::new(&before, draft, Origin::Sent(step)))
    }

    pub(super) fn source(&self) -> &Source {
        &self.draft.sources[0]
    }

    pub(super) fn is_live(&self) -> bool {
        !matches!(self.origin, Origin::Sent(_))
    }

    /// Whether sending it is a sensible thing to do next.
    pub(crate) fn is_ready(&self) -> bool {
        self.is_live() && self.steps.is_ok() && self.source().standing != Standing::Stale
    }

    pub(super) fn operations(&self) -> impl Iterator<Item = Rc<Shown>> {
        self.draft.operations.iter().enumerate().map(|(index, operation)| {
            let before = match index.checked_sub(1) {
                Some(earlier) => {
                    self.previews.get(earlier).map(|it| it.left.clone()).unwrap_or_default()
                }
                None => self.draft.offered(),
            };
            Rc::new(Shown {
                index,
                is_alone: self.draft.operations.len() == 1,
                operation: operation.clone(),
                grid: self.grid.clone(),
                flaw: operation.spec(self.source()).err(),
                preview: self.previews.get(index).map(|preview| (before, preview.clone())),
            })
        })
    }

    /// The text of the run as it is once this has been sent.
    pub(super) fn scenario_after(&self, run: &Run) -> Result<String, String> {
        let mut run = run.clone();
        match self.origin {
            Origin::Sent(step) => run.go_to(run.branch_index(), step),
            _ => self
                .steps
                .clone()?
                .iter()
                .try_for_each(|step| run.act(step))
                .map_err(|why| format!("This cannot be sent now: {}.", why.message))?,
        }
        Ok(run.text())
    }
}

/// Adds the engine's word on each operation, and gives that on the whole call.
fn preview_all(
    run: &Run,
    steps: &[Step],
    operations: &mut Vec<OperationPreview>,
) -> Result<Option<Notice>, Obstacle> {
    let (mut call, mut later) = (None, None::<Vec<_>>);
    for (index, step) in steps.iter().enumerate() {
        run.check_writable(step)?;
        let preview = preview(later.as_deref().unwrap_or(run.history()), step)?;
        call = call.or(preview.call);
        operations.extend(preview.operations);
        // An operator's calls are separate steps, each of which sees the one before.
        if index + 1 < steps.len() {
            let history = later.get_or_insert_with(|| run.history().to_vec());
            history.push(Moment::after(history, step)?.into());
        }
    }
    Ok(call)
}
