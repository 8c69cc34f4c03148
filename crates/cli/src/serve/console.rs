//! The terminal of a live run. Each direction has a thread, so that neither can stall the master.

use std::io::{self, BufRead, Read};
use std::sync::mpsc;
use std::thread;

use offerlab_explain::{count, story};
use offerlab_scenario::limits::TEXT_BYTES;
use offerlab_scenario::link;
use offerlab_server::live::{self, News, Typed};

use crate::report::{self, INDENT};
use crate::terminal;

/// A reader that falls further behind misses some.
const PASSAGES_WAITING: usize = 2_000;

/// `page` is put before each link.
pub(super) fn teller(is_quiet: bool, page: String) -> impl FnMut(News) {
    let (sender, receiver) = mpsc::sync_channel::<(String, String)>(PASSAGES_WAITING);
    thread::spawn(move || {
        receiver.into_iter().try_for_each(|(line, paragraph)| {
            terminal::print(|out| {
                out.line(&line)?;
                if paragraph.is_empty() { Ok(()) } else { out.paragraph(INDENT, &paragraph) }
            })
        })
    });
    let mut missed = 0;
    move |news| {
        let passage = match news {
            News::Step(..) if is_quiet => return,
            News::Step(number, history) => {
                (format!("{number:>4}  {}", report::heading(history)), story::why(history).text)
            }
            News::Remark(remark) => (remark.to_owned(), String::new()),
            News::Text(text) => (page.clone() + &link::encode(text), String::new()),
        };
        if missed > 0
            && sender
                .try_send((
                    format!("The output fell behind by {}.", count(missed, "line")),
                    String::new(),
                ))
                .is_ok()
        {
            missed = 0;
        }
        missed += usize::from(sender.try_send(passage).is_err());
    }
}

pub(super) fn typed() -> Typed {
    let (keyboard, typed) = live::keyboard();
    if !is_in_background() {
        thread::spawn(move || {
            let (mut input, mut line) = (io::stdin().lock(), Vec::new());
            while input
                .by_ref()
                .take(TEXT_BYTES as u64)
                .read_until(b'\n', &mut line)
                .is_ok_and(|length| length > 0)
                && keyboard.enter(String::from_utf8_lossy(&line).into_owned())
            {
                line.clear();
            }
        });
    }
    typed
}

/// A shell stops a background job that reads from the terminal.
#[cfg(unix)]
fn is_in_background() -> bool {
    rustix::termios::tcgetpgrp(io::stdin()).is_ok_and(|group| group != rustix::process::getpgrp())
}

#[cfg(not(unix))]
fn is_in_background() -> bool {
    false
}
