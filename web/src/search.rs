//! A search in the worker, and what it reports.

use std::rc::Rc;

use yew::Callback;

use crate::worker::{Fields, Reply, Worker};

#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) text: String,
    pub(crate) megabytes: u32,
    /// Above zero, so many random runs take the place of the search.
    pub(crate) runs: u32,
    pub(crate) seed: u32,
}

/// What has been found so far, or why the search has failed.
pub(crate) type News = Result<Rc<Report>, String>;

/// These mirror the types of `offerlab_check`, which the page does not link.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) findings: Vec<Finding>,
    pub(crate) endings: Vec<(Vec<String>, Option<Rc<Witness>>)>,
    pub(crate) has_all_endings: Option<bool>,
    pub(crate) bounds: String,
    pub(crate) states: usize,
    pub(crate) depth: usize,
    pub(crate) is_done: bool,
}

pub(crate) struct Finding {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) counts: bool,
    pub(crate) verdict: Verdict,
    pub(crate) summary: String,
    pub(crate) witness: Option<Rc<Witness>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Holds,
    Unfinished,
    Violated,
}

#[derive(PartialEq, Eq)]
pub(crate) struct Witness {
    pub(crate) text: String,
    pub(crate) step: usize,
    pub(crate) steps: usize,
    pub(crate) is_shortest: bool,
    pub(crate) why: String,
}

/// Dropping the worker ends the search.
#[inline(never)]
pub(crate) fn start(request: Request, tell: Callback<News>) -> Option<Worker> {
    let hear = move |reply: Reply| tell.emit(reply.map(|message| report(&message)));
    let worker = Worker::start(hear.into())?;
    worker.ask(&Fields::of(&[
        ("text", request.text.into()),
        ("megabytes", request.megabytes.into()),
        ("runs", request.runs.into()),
        ("seed", request.seed.into()),
    ]));
    Some(worker)
}

fn witness(holder: &Fields) -> Option<Rc<Witness>> {
    let it = holder.part("witness")?;
    Some(Rc::new(Witness {
        text: it.text("text"),
        step: it.number("step"),
        steps: it.number("steps"),
        is_shortest: it.get("isShortest").is_truthy(),
        why: it.text("why"),
    }))
}

fn report(message: &Fields) -> Rc<Report> {
    Rc::new(Report {
        findings: message.list("findings", |it| Finding {
            name: it.text("name"),
            title: it.text("title"),
            counts: it.get("counts").is_truthy(),
            verdict: match &*it.text("verdict") {
                "holds" => Verdict::Holds,
                "violated" => Verdict::Violated,
                _ => Verdict::Unfinished,
            },
            summary: it.text("summary"),
            witness: witness(&it),
        }),
        endings: message.list("endings", |it| (it.texts("lines"), witness(&it))),
        has_all_endings: message.get("hasAllEndings").as_bool(),
        bounds: message.text("bounds"),
        states: message.number("states"),
        depth: message.number("depth"),
        is_done: message.get("isDone").is_truthy(),
    })
}
