//! The page's files, and the two routes by which it follows and steers the run.

use std::borrow::Cow;
use std::time::Duration;

use hyper::Method;
use hyper::header::{CACHE_CONTROL, HeaderValue, X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS};
use offerlab_session::Rejection;
use offerlab_wire::live::{COMMAND_PATH, META_NAME, RUN_PATH};

use super::Server;
use crate::api::not_found;
use crate::http::{Request, Response, empty, header, refuse, respond};

/// Shorter than the time after which browsers and proxies give a request up.
const LONGEST_POLL: Duration = Duration::from_secs(25);

/// The built site: from a file's path within it to its content.
pub enum Page {
    Files(Box<ReadFile>),
    /// With what to tell a browser instead.
    Absent(&'static str),
}

type ReadFile = dyn Fn(&str) -> Option<Cow<'static, [u8]>>;

pub(super) async fn answer(server: &Server, request: &Request) -> Response {
    let is_from_elsewhere =
        header(request.headers(), "sec-fetch-site").is_some_and(|it| it.ends_with("-site"));
    let mut response = match (request.method(), request.uri().path()) {
        (_, RUN_PATH | COMMAND_PATH) if is_from_elsewhere => {
            refuse(Rejection::new(403, "The pages of other sites cannot use this master"))
        }
        (&Method::GET, RUN_PATH) => news(server, request.uri().query().unwrap_or_default()).await,
        (&Method::POST, COMMAND_PATH) => {
            let outcome =
                server.running.borrow_mut().command(&String::from_utf8_lossy(request.body()));
            outcome.map_or_else(|why| refuse(Rejection::new(409, why)), |()| empty(204))
        }
        (&Method::GET, path) => file(&server.options.page, path),
        _ => not_found(),
    };
    let headers = [
        (X_FRAME_OPTIONS, "SAMEORIGIN"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-cache"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn news(server: &Server, query: &str) -> Response {
    let number = |name: &str| {
        query.split('&').find_map(|pair| pair.strip_prefix(name)?.parse::<u64>().ok()).unwrap_or(0)
    };
    let (revision, steps) = (number("revision="), number("steps=") as usize);
    let mut revisions = server.running.borrow().revision.subscribe();
    // With no news, the page is told the same again.
    let _ = tokio::time::timeout(LONGEST_POLL, revisions.wait_for(|own| *own != revision)).await;
    let update = server.running.borrow().update(revision, steps);
    respond(200, "application/json", serde_json::to_vec(&update).unwrap_or_default())
}

fn file(page: &Page, path: &str) -> Response {
    let name = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
    let is_plain = name
        .split(['/', '\\'])
        .all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(':'));
    let content = match page {
        Page::Absent(advice) if path == "/" => return refuse(Rejection::new(404, *advice)),
        Page::Files(read) if is_plain => read(name),
        _ => None,
    };
    let Some(content) = content else { return not_found() };
    let media_type = match name.rsplit('.').next().unwrap_or_default() {
        "html" => {
            let marked = format!("<head><meta name=\"{META_NAME}\">");
            let html = String::from_utf8_lossy(&content).replacen("<head>", &marked, 1);
            return respond(200, "text/html; charset=utf-8", html);
        }
        "js" => "text/javascript",
        "css" => "text/css",
        "wasm" => "application/wasm",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        _ => "application/octet-stream",
    };
    respond(200, media_type, content.into_owned())
}
