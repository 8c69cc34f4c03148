//! One question at a time to the worker, for Import and Export.

use std::rc::Rc;

use offerlab_wire::{Reply, Request};
use web_sys::Blob;
use yew::prelude::*;

use super::Worker;

pub(crate) struct Answer {
    /// It stays on show while the next is awaited.
    pub(crate) reply: Option<Rc<Reply>>,
    /// Whether the reply to the latest request is still to come.
    pub(crate) is_awaited: bool,
}

type Question = Rc<(Request, Vec<Blob>)>;

#[derive(Default)]
struct Line {
    worker: Option<Worker>,
    has_failed: bool,
    id: u32,
    question: Option<Question>,
}

/// Asks again whenever the request changes. The worker lives as long as the component.
#[hook]
pub(crate) fn use_answer(request: Request, files: Vec<Blob>) -> Answer {
    let question: Question = Rc::new((request, files));
    let line = use_mut_ref(Line::default);
    let heard = use_state(|| None::<(Option<Question>, Rc<Reply>)>);
    let hear = Callback::from({
        let (line, heard) = (Rc::downgrade(&line), heard.setter());
        move |(id, reply): (Option<u32>, Reply)| {
            let Some(line) = line.upgrade() else { return };
            let mut line = line.borrow_mut();
            line.has_failed |= matches!(reply, Reply::Failure(_));
            if id.is_none_or(|id| id == line.id) {
                heard.set(Some((line.question.clone(), Rc::new(reply))));
            }
        }
    });
    use_effect_with(question.clone(), move |question| {
        let (id, worker) = {
            let mut line = line.borrow_mut();
            (line.id, line.question) = (line.id.wrapping_add(1), Some(question.clone()));
            let has_failed = std::mem::take(&mut line.has_failed);
            (line.id, line.worker.take().filter(|_| !has_failed))
        };
        let worker = worker.or_else(|| Worker::start(hear));
        worker.iter().for_each(|worker| worker.ask(id, &question.0, &question.1));
        line.borrow_mut().worker = worker;
    });
    let is_awaited = heard.as_ref().is_none_or(|(answered, reply)| {
        answered.as_ref() != Some(&question) || matches!(**reply, Reply::Progress(_))
    });
    Answer { reply: heard.as_ref().map(|(_, reply)| reply.clone()), is_awaited }
}
