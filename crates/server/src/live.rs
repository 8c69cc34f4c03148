//! `offerlab serve`: one run that follows real time, and the page that shows it.

mod page;
mod running;

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use offerlab_scenario::{History, Run};
pub use offerlab_wire::live::Pace;
pub use page::Page;
use tokio::sync::mpsc;

use crate::api::{self, Route};
use crate::http::{self, Line, Request, Response, Site};
use crate::master::Master;
use running::Running;

pub struct Options {
    pub pace: Pace,
    /// By which it may be reached, besides `localhost` and IP addresses.
    pub host_names: Vec<String>,
    pub page: Page,
}

/// What there is to tell the user.
pub enum News<'a> {
    /// A step with its number, and some of the moments before it.
    Step(usize, &'a History),
    Remark(&'a str),
    /// The text of the run so far, which the command `link` asks for.
    Text(&'a str),
}

/// Takes what the user types, from any thread.
pub struct Keyboard(mpsc::Sender<String>);

/// The other end of a [`Keyboard`].
pub struct Typed(mpsc::Receiver<String>);

pub fn keyboard() -> (Keyboard, Typed) {
    let (sender, receiver) = mpsc::channel(1);
    (Keyboard(sender), Typed(receiver))
}

impl Keyboard {
    /// Waits for the previous line to be taken. Says whether the server still runs.
    pub fn enter(&self, line: String) -> bool {
        self.0.blocking_send(line).is_ok()
    }
}

struct Server {
    running: RefCell<Running>,
    options: Options,
}

impl Site for Server {
    async fn answer(&self, request: Request, line: Rc<Line>) -> Option<Response> {
        let route = api::route(&request, &self.running.borrow().master.session);
        Some(match route {
            Route::Scheduler(call) => self.running.borrow_mut().take_call(call, line),
            Route::Other(response) => response,
            Route::Unknown => page::answer(self, &request).await,
        })
    }

    fn host_names(&self) -> &[String] {
        &self.options.host_names
    }
}

/// Serves until the process ends, going on from the cursor of `run`.
pub fn serve(
    run: &Run,
    listener: std::net::TcpListener,
    options: Options,
    Typed(mut typed): Typed,
    tell: impl FnMut(News) + 'static,
) -> io::Result<()> {
    let master = Master::start(run, listener.local_addr()?)
        .map_err(|why| io::Error::other(why.to_string()))?;
    let (bell, title) = (master.bell.clone(), run.title().unwrap_or("A live run").to_owned());
    let running = RefCell::new(Running::new(master, title, options.pace, Box::new(tell)));
    let server = Rc::new(Server { running, options });
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    tokio::task::LocalSet::new().block_on(&runtime, async {
        tokio::task::spawn_local(http::listen(
            tokio::net::TcpListener::from_std(listener)?,
            server.clone(),
        ));
        loop {
            let wake = server.running.borrow_mut().advance();
            tokio::select! {
                () = bell.notified() => {}
                () = tokio::time::sleep_until(wake.into()) => {}
                Some(line) = typed.recv() => server.running.borrow_mut().take_typed(&line),
            }
        }
    })
}
