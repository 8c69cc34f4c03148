//! Serves a folder on loopback as a static host would, and notes which files are asked for.
//!
//! Each connection has a thread and one request. With a pool of threads, one can wait for ever
//! behind others that the browser keeps alive.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::{fs, thread};

use anyhow::Result;

/// The site must work under any sub-path.
const BASE: &str = "/site/";

/// It listens until the process ends.
pub(crate) struct Host {
    socket: SocketAddr,
    asked: mpsc::Receiver<String>,
    site: Arc<Site>,
}

struct Site {
    folder: PathBuf,
    note: mpsc::Sender<String>,
    is_down: AtomicBool,
}

impl Host {
    pub(crate) fn start(folder: PathBuf) -> Result<Host> {
        let (listener, (note, asked)) = (TcpListener::bind("127.0.0.1:0")?, mpsc::channel());
        let site = Arc::new(Site { folder, note, is_down: AtomicBool::default() });
        let host = Host { socket: listener.local_addr()?, asked, site: site.clone() };
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let site = site.clone();
                thread::spawn(move || site.answer(&stream));
            }
        });
        Ok(host)
    }

    pub(crate) fn address(&self) -> String {
        format!("http://{}{BASE}", self.socket)
    }

    /// The files asked for since the last call.
    pub(crate) fn asked(&self) -> BTreeSet<String> {
        self.asked.try_iter().collect()
    }

    /// While it is down, it has no file.
    pub(crate) fn set_down(&self, is_down: bool) {
        self.site.is_down.store(is_down, Ordering::SeqCst);
    }
}

impl Site {
    fn answer(&self, mut stream: &TcpStream) -> io::Result<()> {
        let lines = BufReader::new(stream).lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let Some(url) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(()) };
        let file = file_of(url);
        self.note.send(file.clone()).ok();
        let is_served = url.starts_with(BASE) && !self.is_down.load(Ordering::SeqCst);
        let content = fs::read(self.folder.join(&file)).ok().filter(|_| is_served);
        let status = if content.is_some() { "200 OK" } else { "404 Not Found" };
        let (kind, content) = (kind_of(&file), content.unwrap_or_default());
        // With no cache, every visit is a first visit.
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\
             Cache-Control: no-store\r\nConnection: close\r\n\r\n",
            content.len()
        );
        stream.write_all(&[head.into_bytes(), content].concat())
    }
}

/// The site has no folders.
fn file_of(url: &str) -> String {
    let name = url.split('?').next().and_then(|path| path.rsplit('/').next());
    name.filter(|name| !name.is_empty()).unwrap_or("index.html").to_owned()
}

fn kind_of(file: &str) -> &'static str {
    match file.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "text/plain",
    }
}
