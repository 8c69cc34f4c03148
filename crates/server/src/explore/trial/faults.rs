//! Striking at a point, and taking calls, which are points too.

use std::rc::Rc;

use offerlab_model::{Action, Actor, Link};
use offerlab_session::Rejection;

use super::Trial;
use crate::api::Call;
use crate::explore::Strike;
use crate::explore::menu::{self, Effect, Mishap, Occasion};
use crate::explore::strike::Point;
use crate::http::{Line, Response, empty, refuse};
use crate::master::refusal_remark;

impl Trial {
    /// Injects the plan's next fault if this is its point. What is to become of a call is left to the caller.
    pub(super) fn strike(&mut self, place: String, occasion: Occasion) -> Option<Effect> {
        let nth = *self.visits.entry(place.clone()).and_modify(|count| *count += 1).or_insert(1);
        let (point, session) = (Point { place, nth }, &self.master.session);
        let Some(planned) = self.plan.get(self.kinds.len()) else {
            let is_eventful = self.rest.is_eventful() || matches!(occasion, Occasion::Rest);
            if let Some(sequels) = self.sequels.as_mut().filter(|_| is_eventful) {
                let entries = menu::at(session, occasion).into_iter();
                sequels.extend(
                    entries.map(|it| (Strike { fault: it.name, point: point.clone() }, it.kind)),
                );
            }
            return None;
        };
        let entries = (planned.point == point).then(|| menu::at(session, occasion))?;
        let names: Vec<_> = entries.iter().map(|entry| entry.name.clone()).collect();
        let entry = entries.into_iter().find(|entry| entry.name == planned.fault);
        self.misfit = entry
            .is_none()
            .then(|| format!("The faults that fit there are: {}.", names.join(", ")));
        let entry = entry?;
        self.news = 0;
        self.kinds.push(entry.kind);
        self.visits.clear();
        self.rest.hear_of_fault(matches!(entry.effect, Effect::Outage(_)));
        let before = self.steps();
        match &entry.effect {
            Effect::Act(action) | Effect::Outage(action) => _ = self.master.session.act(action),
            Effect::Slow(link) => {
                self.slow_link = Some(*link);
                self.master.session.note(&format!(
                    "From here the link from {} to {} is slow.",
                    link.from, link.to
                ));
            }
            Effect::RestartProgram => self.restart_program(),
            Effect::Http(_) => {}
        }
        self.last_fault_step = self.steps().min(before + 1);
        Some(entry.effect)
    }

    pub(super) fn restart_program(&mut self) {
        self.failure = self.program.start().err();
        let streams: Vec<_> = self.master.session.streams().collect();
        streams.into_iter().for_each(|stream| self.master.session.hang_up(stream));
        self.master.session.note("The program is killed, and started again.");
        self.told.clear();
        self.is_starting = true;
        self.rest.hear_news();
    }

    /// `None` closes the connection with no answer.
    pub(super) fn take_call(
        &mut self,
        call: Result<Call, Rejection>,
        line: Rc<Line>,
    ) -> Option<Response> {
        self.master.notice_closed_streams();
        self.is_starting = false;
        let call = match call {
            Ok(call) => call,
            Err(rejection) => return Some(self.refuse_call(None, rejection)),
        };
        let kind = call.kind().to_owned();
        let mishap = match self.strike(Point::place_of_call(&kind), Occasion::Call) {
            Some(Effect::Http(mishap)) => Some(mishap),
            Some(Effect::RestartProgram) => return None,
            _ => None,
        };
        let before = self.steps();
        let answer = match mishap {
            Some(Mishap::Unavailable) => {
                Err(Rejection::new(503, "Offerlab has injected this answer"))
            }
            // Taking it would close the old stream, or make a framework.
            Some(Mishap::Lost) if kind == "SUBSCRIBE" => Ok(empty(202)),
            _ => self.master.take(call, line),
        };
        self.pass_on_calls(mishap == Some(Mishap::Lost));
        let response = answer.unwrap_or_else(|rejection| self.refuse_call(Some(&kind), rejection));
        match mishap {
            None | Some(Mishap::Unavailable) => return Some(response),
            Some(Mishap::Lost) => self.master.session.note(&format!(
                "The program's {kind} is lost, and its connection closes with no answer."
            )),
            Some(Mishap::AnswerLost) => self.master.session.note(&format!(
                "The program's {kind} gets no answer, since its connection closes."
            )),
            Some(Mishap::KilledAfter) => self.restart_program(),
        }
        self.last_fault_step = self.steps().max(before);
        None
    }

    /// A real master has taken a call by the time it answers.
    fn pass_on_calls(&mut self, are_lost: bool) {
        let session = &mut self.master.session;
        for name in session.programs().collect::<Vec<_>>() {
            let (link, position) = (Link::new(Actor::Scheduler(name), Actor::Master), 0);
            while session.act(&if are_lost {
                Action::Drop { link, position }
            } else {
                Action::Deliver { link, position }
            }) {}
        }
    }

    fn refuse_call(&mut self, kind: Option<&str>, rejection: Rejection) -> Response {
        let remark = refusal_remark(kind, &rejection);
        // The reason may quote the call, which must reach no link.
        let note = format!(
            "{} from the program is answered {}.",
            kind.unwrap_or("A call"),
            rejection.status
        );
        if self.last_refusal.as_ref() != Some(&remark) {
            self.master.session.note(&note);
        }
        self.last_refusal = Some(remark);
        refuse(rejection)
    }
}
