//! Replaying the run under another design.

use offerlab_explain::count;
use offerlab_model::Design;
use offerlab_scenario::{Redesigned, Run, Step};
use serde::{Deserialize, Serialize};

use crate::run::{Action, Desk, Dispatch, digest};
use crate::ui::Shared;

const KEY: &str = "flipped";

/// What a flip started from. A flip may skip steps, and the next one must not lose them for good.
#[derive(Serialize, Deserialize)]
struct Flipped {
    original: String,
    /// A digest of the result, to tell whether the user has changed it since.
    result: u64,
}

fn digest_of_whole(run: &Run) -> u64 {
    let mut run = run.clone();
    run.go_to(0, usize::MAX);
    digest(&run.text())
}

/// The run that other designs replay, with its cursor where that of the run on show is.
pub(super) fn original(Desk { run, drafts, .. }: &Desk) -> Run {
    let flipped = drafts.get::<Flipped>(KEY).filter(|it| it.result == digest_of_whole(run));
    let mut original =
        flipped.and_then(|it| Run::open(&it.original).ok()).unwrap_or_else(|| Run::clone(run));
    if original.is_for_checking() {
        original.pin_search_start();
    }
    let is_at_end = run.position() == run.branch().len();
    original.go_to(run.branch_index(), if is_at_end { usize::MAX } else { run.position() });
    original
}

pub(super) fn replayed(run: &Run, design: Design) -> Redesigned {
    match design == run.cluster().design {
        true => Redesigned { run: run.clone(), skipped: vec![Vec::new(); run.branches().len()] },
        false => run.under(design),
    }
}

pub(super) fn flip(dispatch: &Dispatch, design: Design) {
    let desk = dispatch.desk();
    if design != desk.run.cluster().design {
        let original = original(&desk);
        adopt(dispatch, replayed(&original, design), &original);
    }
}

/// Leaves the run on show in the browser's history. A lesson keeps its design, so this ends it.
pub(super) fn adopt(dispatch: &Dispatch, Redesigned { run, skipped }: Redesigned, original: &Run) {
    let flipped = Flipped { original: original.text(), result: digest_of_whole(&run) };
    let is_same_release = run.cluster().design.release == original.cluster().design.release;
    let cause = if is_same_release { "design" } else { "release" };
    let skipped = skipped_words(&skipped, run.branch_index(), cause);
    dispatch.checkpoint();
    dispatch.send(match dispatch.desk().mode.lesson() {
        Some(_) => Action::Open(Shared::new(run)),
        None => Action::Revise(Shared::new(run)),
    });
    dispatch.keep(KEY, &flipped);
    skipped.iter().for_each(|words| dispatch.offer_undo(words));
}

fn skipped_words(skipped: &[Vec<(usize, Step)>], branch: usize, cause: &str) -> Option<String> {
    let (place, steps) = match skipped.get(branch)? {
        own if own.is_empty() => (" of another branch", skipped.iter().find(|it| !it.is_empty())?),
        own => ("", own),
    };
    let first = steps.first()?.1.to_string();
    Some(format!(
        "Skipped {}{place} that this {cause} does not allow{} `{}`. The text keeps each as a comment.",
        count(steps.len(), "step"),
        if steps.len() == 1 { ":" } else { ", starting with" },
        first.lines().next().unwrap_or_default(),
    ))
}
