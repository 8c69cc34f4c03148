//! The master's routes, and all that `Master::Http::scheduler` checks without its books.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hyper::Method;
use hyper::header::{ACCEPT, ALLOW, HOST, HeaderValue, LOCATION};
use offerlab_session::{Rejection, Session};
use serde_json::{Value as Json, json};

use crate::http::{Request, Response, empty, header, refuse, respond};
use crate::wire::Encoding;

pub(crate) const STREAM_ID: &str = "mesos-stream-id";
const UUID_BYTES: usize = 16;

/// A well-formed call.
pub(crate) struct Call {
    pub(crate) json: Json,
    pub(crate) stream_id: Option<String>,
    /// For the stream or the response, where the call has one.
    pub(crate) wanted: Encoding,
}

impl Call {
    pub(crate) fn kind(&self) -> &str {
        self.json["type"].as_str().unwrap_or_default()
    }
}

pub(crate) enum Route {
    Scheduler(Result<Call, Rejection>),
    Other(Response),
    /// No master has this path.
    Unknown,
}

pub(crate) fn route(request: &Request, session: &Session) -> Route {
    let path = request.uri().path();
    Route::Other(match path.strip_prefix("/master").unwrap_or(path) {
        "/api/v1/scheduler" if request.method() == Method::POST => {
            return Route::Scheduler(read(request));
        }
        "/api/v1/scheduler" => {
            let mut response = refuse(Rejection::new(405, "A call must be a POST"));
            response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
            response
        }
        "/version" if path == "/version" => {
            respond(200, "application/json", json!({ "version": session.version() }).to_string())
        }
        "/health" => empty(200),
        "/redirect" => {
            let mut response = empty(307);
            let leader =
                format!("//{}", header(request.headers(), HOST.as_str()).unwrap_or_default());
            response.headers_mut().extend(leader.parse().ok().map(|value| (LOCATION, value)));
            response
        }
        _ => return Route::Unknown,
    })
}

pub(crate) fn not_found() -> Response {
    refuse(Rejection::new(
        404,
        "Offerlab's master has only /api/v1/scheduler, /version, /health and /redirect",
    ))
}

fn read(request: &Request) -> Result<Call, Rejection> {
    let bad = |text: String| Rejection::new(400, text);
    let both = "application/json or application/x-protobuf";
    let media_type = header(request.headers(), "content-type")
        .ok_or(bad("The header Content-Type is missing".to_owned()))?;
    let encoding = Encoding::ALL.into_iter().find(|it| it.media_type() == media_type);
    let encoding = encoding
        .ok_or_else(|| Rejection::new(415, format!("The Content-Type must be exactly {both}")))?;
    let json = encoding
        .read_call(request.body())
        .map_err(|why| bad(format!("The call cannot be read: {why}")))?;
    check(&json).map_err(|why| bad(format!("The call is not valid: {why}")))?;
    let wanted = Encoding::ALL.into_iter().find(|it| accepts(request, it.media_type()));
    let stream_id = header(request.headers(), STREAM_ID).map(str::to_owned);
    let call = Call { json, stream_id, wanted: wanted.unwrap_or(Encoding::Json) };
    match call.kind() {
        "SUBSCRIBE" | "RECONCILE_OPERATIONS" if wanted.is_none() => {
            Err(Rejection::new(406, format!("The header Accept must allow {both}")))
        }
        "SUBSCRIBE" if call.stream_id.is_some() => {
            Err(bad("A SUBSCRIBE cannot have a Mesos-Stream-Id".to_owned()))
        }
        _ => Ok(call),
    }
}

/// `validation::scheduler::call::validate`.
fn check(call: &Json) -> Result<(), String> {
    let kind = call["type"].as_str().ok_or("its type is missing, or is none that Mesos has")?;
    let member = kind.to_ascii_lowercase();
    let body = &call[&member];
    let id = |json: &Json| json["value"].as_str().unwrap_or_default().to_owned();
    let is_uuid = |text| BASE64_STANDARD.decode(text).is_ok_and(|bytes| bytes.len() == UUID_BYTES);
    let why = match kind {
        _ if body.is_null() && !matches!(kind, "TEARDOWN" | "REVIVE" | "SUPPRESS" | "UNKNOWN") => {
            return Err(format!("the field '{member}' is missing"));
        }
        "SUBSCRIBE" if id(&call["framework_id"]) != id(&body["framework_info"]["id"]) => {
            "'framework_id' and 'subscribe.framework_info.id' must be the same"
        }
        "SUBSCRIBE" => return Ok(()),
        _ if call["framework_id"].is_null() => "the field 'framework_id' is missing",
        _ if body["uuid"].as_str().is_some_and(|text| !is_uuid(text)) => {
            "a 'uuid' must be 16 bytes"
        }
        "ACKNOWLEDGE_OPERATION_STATUS" if body["agent_id"].is_null() => {
            "the field 'agent_id' is missing"
        }
        _ => return Ok(()),
    };
    Err(why.to_owned())
}

/// `Request::acceptsMediaType`: the narrowest range that is listed decides.
fn accepts(request: &Request, media_type: &str) -> bool {
    let Some(header) = request.headers().get_all(ACCEPT).iter().next_back() else { return true };
    let listed =
        header.to_str().unwrap_or_default().replace(char::is_whitespace, "").to_lowercase();
    let verdict = |range: &str| {
        let mut parts = listed
            .split(',')
            .map(|entry| entry.split(';'))
            .find(|parts| parts.clone().next() == Some(range))?;
        let weight = parts.find_map(|part| part.strip_prefix("q="));
        Some(weight.is_none_or(|weight| weight.parse::<f64>().is_ok_and(|weight| weight > 0.0)))
    };
    [media_type, "application/*", "*/*"].into_iter().find_map(verdict).unwrap_or(false)
}
