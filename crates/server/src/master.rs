//! A session with its open streams.

use std::cell::RefCell;
use std::collections::HashMap;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use hyper::header::HeaderName;
use offerlab_interop::v1::events::HEARTBEAT_SECONDS;
use offerlab_model::{Actor, Link};
use offerlab_scenario::{Obstacle, Run};
use offerlab_session::{Identity, Output, Rejection, Reply, Session, Stream};
use serde_json::{Value as Json, json};
use tokio::sync::Notify;

use crate::api::{Call, STREAM_ID};
use crate::http::{Body, Feed, Line, Response, empty, respond};
use crate::wire::Encoding;

/// A client that falls further behind is cut off.
const BACKLOG_BYTES: usize = 8_000_000;
/// Calls that a paused master has yet to take.
const CALLS_IN_FLIGHT: usize = 1_000;
const HEARTBEAT: Duration = Duration::from_secs(HEARTBEAT_SECONDS as u64);

struct Outlet {
    feed: Feed,
    line: Rc<Line>,
    encoding: Encoding,
    next_heartbeat: Option<Instant>,
}

pub(crate) struct Master {
    pub(crate) session: Session,
    outlets: HashMap<Stream, Outlet>,
    /// The streams that their clients have closed since the last look.
    closed: Rc<RefCell<Vec<Stream>>>,
    /// Wakes whoever drives this master.
    pub(crate) bell: Rc<Notify>,
    faults: Vec<String>,
}

impl Master {
    pub(crate) fn start(run: &Run, address: SocketAddr) -> Result<Self, Obstacle> {
        let start = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let session = Session::start(run, Identity { address, start })?;
        Ok(Self {
            session,
            outlets: HashMap::new(),
            closed: Rc::default(),
            bell: Rc::default(),
            faults: Vec::new(),
        })
    }

    pub(crate) fn take(&mut self, call: Call, line: Rc<Line>) -> Result<Response, Rejection> {
        self.notice_closed_streams();
        let world = &self.session.now().world;
        let calls = self
            .session
            .programs()
            .map(|it| world.queue(Link::new(Actor::Scheduler(it), Actor::Master)).len());
        if calls.sum::<usize>() >= CALLS_IN_FLIGHT {
            return Err(Rejection::new(
                503,
                format!("The run is paused, and {CALLS_IN_FLIGHT} calls are waiting"),
            ));
        }
        if call.kind() == "SUBSCRIBE" {
            let stream = self.session.subscribe(&call.json)?;
            return Ok(self.open(stream, call.wanted, line));
        }
        Ok(match self.session.call(call.json, call.stream_id.as_deref())? {
            Reply::Accepted => empty(202),
            Reply::Done => empty(200),
            Reply::Response(json) => {
                let body =
                    call.wanted.write("Response", json).map_err(|why| Rejection::new(500, why))?;
                respond(200, call.wanted.media_type(), body)
            }
        })
    }

    fn open(&mut self, stream: Stream, encoding: Encoding, line: Rc<Line>) -> Response {
        let (feed, closed, bell) = (Feed::default(), self.closed.clone(), self.bell.clone());
        let on_close = move || {
            closed.borrow_mut().push(stream);
            bell.notify_one();
        };
        let mut response = respond(200, encoding.media_type(), "");
        *response.body_mut() = Body::Fed(feed.clone(), Box::new(on_close));
        let id = self.session.stream_id(stream).parse().ok();
        response.headers_mut().extend(id.map(|id| (HeaderName::from_static(STREAM_ID), id)));
        line.carries_stream.set(true);
        self.outlets.insert(stream, Outlet { feed, line, encoding, next_heartbeat: None });
        response
    }

    pub(crate) fn notice_closed_streams(&mut self) {
        for stream in self.closed.take() {
            self.outlets.remove(&stream);
            self.session.hang_up(stream);
        }
    }

    /// Writes what the session has for its streams. Says whether there was anything.
    pub(crate) fn flush(&mut self) -> bool {
        let outputs = self.session.take_outputs();
        let has_any = !outputs.is_empty();
        for output in outputs {
            match output {
                Output::Event(stream, event) => {
                    let is_first = event["type"] == "SUBSCRIBED";
                    self.send(stream, event);
                    is_first.then(|| self.beat(stream));
                }
                Output::End(stream) => {
                    if let Some(outlet) = self.outlets.remove(&stream) {
                        outlet.line.carries_stream.set(false);
                        outlet.feed.end();
                    }
                }
                Output::Cut(stream) => {
                    self.outlets.remove(&stream).iter().for_each(|it| it.line.close())
                }
            }
        }
        has_any
    }

    /// One RecordIO record, which becomes one chunk.
    fn send(&mut self, stream: Stream, event: Json) {
        let Some(outlet) = self.outlets.get(&stream) else { return };
        match outlet.encoding.write("Event", event) {
            Ok(record) => {
                let chunk = [format!("{}\n", record.len()).into_bytes(), record].concat();
                if outlet.feed.push(chunk) > BACKLOG_BYTES {
                    self.outlets.remove(&stream).iter().for_each(|it| it.line.close());
                    self.faults.push(format!(
                        "A stream was cut, because its client left {BACKLOG_BYTES} bytes unread."
                    ));
                }
            }
            Err(why) => self.faults.push(format!("An event could not be written: {why}.")),
        }
    }

    pub(crate) fn beat(&mut self, stream: Stream) {
        self.send(stream, json!({ "type": "HEARTBEAT" }));
        self.outlets
            .entry(stream)
            .and_modify(|it| it.next_heartbeat = Some(Instant::now() + HEARTBEAT));
    }

    /// Sends the heartbeats that are due in real time, and says when the next one is.
    pub(crate) fn keep_beating(&mut self) -> Option<Instant> {
        let is_due = |outlet: &Outlet| outlet.next_heartbeat.is_some_and(|at| at <= Instant::now());
        let due: Vec<_> =
            self.outlets.iter().filter(|(_, it)| is_due(it)).map(|(stream, _)| *stream).collect();
        due.into_iter().for_each(|stream| self.beat(stream));
        self.outlets.values().filter_map(|outlet| outlet.next_heartbeat).min()
    }

    pub(crate) fn take_remarks(&mut self) -> Vec<String> {
        [self.session.take_remarks(), std::mem::take(&mut self.faults)].concat()
    }
}

/// A refused call as a remark. `kind` is `None` if it could not be read.
pub(crate) fn refusal_remark(kind: Option<&str>, Rejection { status, text }: &Rejection) -> String {
    format!("{} was answered {status}. {text}.", kind.unwrap_or("A call"))
}
