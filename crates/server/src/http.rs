//! Connections, their limits, and who may use them.

mod body;

use std::cell::Cell;
use std::net::IpAddr;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HOST, HeaderValue, ORIGIN};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, StatusCode};
use hyper_util::rt::TokioIo;
use offerlab_session::Rejection;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

pub(crate) use body::{Body, Feed};

pub(crate) const BODY_BYTES: usize = 4_000_000;
/// One more closes the one that has been idle for longest, streams last. Nothing else times out,
/// since clients count on a connection that they used an hour ago.
const CONNECTIONS: usize = 512;
/// After a failed `accept`, such as for want of file descriptors.
const PAUSE: Duration = Duration::from_millis(50);

pub(crate) type Request = hyper::Request<Bytes>;
pub(crate) type Response = hyper::Response<Body>;

/// One connection.
pub(crate) struct Line {
    closing: Notify,
    pub(crate) carries_stream: Cell<bool>,
    last_used: Cell<Instant>,
}

impl Line {
    /// Breaks it, with no end to the response that it carries.
    pub(crate) fn close(&self) {
        self.closing.notify_one();
    }
}

/// Whatever answers requests.
pub(crate) trait Site: 'static {
    /// `None` closes the connection with no answer.
    async fn answer(&self, request: Request, line: Rc<Line>) -> Option<Response>;

    /// Names by which it may be reached, besides `localhost` and any IP address.
    fn host_names(&self) -> &[String] {
        &[]
    }

    /// A connection has opened, or a request has begun to arrive.
    fn notice_traffic(&self) {}
}

pub(crate) fn respond(
    status: u16,
    media_type: &'static str,
    content: impl Into<Bytes>,
) -> Response {
    let mut response = empty(status);
    *response.body_mut() = Body::Whole(Some(content.into()));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

pub(crate) fn empty(status: u16) -> Response {
    let mut response = Response::new(Body::Whole(None));
    *response.status_mut() =
        StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    response
}

pub(crate) fn refuse(Rejection { status, text }: Rejection) -> Response {
    respond(status, "text/plain; charset=utf-8", text + "\n")
}

pub(crate) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Runs for ever, on a `LocalSet`.
pub(crate) async fn listen(listener: TcpListener, site: Rc<impl Site>) {
    let mut lines: Vec<Weak<Line>> = Vec::new();
    loop {
        let Ok((socket, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE).await;
            continue;
        };
        site.notice_traffic();
        lines.retain(|line| line.strong_count() > 0);
        if lines.len() >= CONNECTIONS {
            let worth = |line: &Weak<Line>| {
                line.upgrade().map(|it| (it.carries_stream.get(), it.last_used.get()))
            };
            let least = (0..lines.len()).min_by_key(|&at| worth(&lines[at])).unwrap_or(0);
            lines.swap_remove(least).upgrade().iter().for_each(|line| line.close());
        }
        let line = Rc::new(Line {
            closing: Notify::new(),
            carries_stream: false.into(),
            last_used: Instant::now().into(),
        });
        lines.push(Rc::downgrade(&line));
        tokio::task::spawn_local(converse(socket, line, site.clone()));
    }
}

async fn converse(socket: TcpStream, line: Rc<Line>, site: Rc<impl Site>) {
    // Without it an event is only late.
    let _ = socket.set_nodelay(true);
    let service = service_fn(|request| {
        let (line, site) = (line.clone(), site.clone());
        async move {
            line.last_used.set(Instant::now());
            site.notice_traffic();
            match admit(request, site.host_names()).await {
                Ok(request) => site.answer(request, line).await.ok_or("it is left unanswered"),
                Err(rejection) => Ok(refuse(rejection)),
            }
        }
    });
    let mut builder = http1::Builder::new();
    let connection =
        builder.title_case_headers(true).serve_connection(TokioIo::new(socket), service);
    // What is ready to be written goes out before a close.
    tokio::select! {
        biased;
        _ = connection => {}
        () = line.closing.notified() => {}
    }
}

async fn admit(request: hyper::Request<Incoming>, names: &[String]) -> Result<Request, Rejection> {
    let (parts, body) = request.into_parts();
    check_site(&parts.headers, names)?;
    let body = Limited::new(body, BODY_BYTES).collect().await.map_err(|error| {
        match error.is::<LengthLimitError>() {
            true => Rejection::new(413, format!("A body is limited to {BODY_BYTES} bytes")),
            false => Rejection::new(400, "The body did not arrive whole"),
        }
    })?;
    Ok(Request::from_parts(parts, body.to_bytes()))
}

/// A page of another site gives itself away by its `Origin`, or by the name that it has made
/// resolve to this machine.
fn check_site(headers: &HeaderMap, names: &[String]) -> Result<(), Rejection> {
    let host = header(headers, HOST.as_str());
    let is_ours = |authority: Authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.parse::<IpAddr>().is_ok()
            || names
                .iter()
                .map(String::as_str)
                .chain(["localhost"])
                .any(|own| own.eq_ignore_ascii_case(name))
    };
    if host.is_some_and(|host| !host.parse().is_ok_and(is_ours)) {
        let text = "This master answers only to localhost and to IP addresses. Start it with --allow-host NAME to add a name";
        return Err(Rejection::new(403, text));
    }
    match header(headers, ORIGIN.as_str()) {
        Some(origin) if host.is_none() || origin.strip_prefix("http://") != host => {
            Err(Rejection::new(403, "The pages of other sites cannot use this master"))
        }
        _ => Ok(()),
    }
}
