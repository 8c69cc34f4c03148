//! The body of a response: whole, or fed chunk by chunk.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use hyper::body::{Bytes, Frame, SizeHint};

pub(crate) enum Body {
    Whole(Option<Bytes>),
    /// With what to do once nobody reads it any more.
    Fed(Feed, Box<dyn Fn()>),
}

/// The chunks that have yet to be written.
#[derive(Clone, Default)]
pub(crate) struct Feed(Rc<RefCell<Backlog>>);

#[derive(Default)]
struct Backlog {
    chunks: VecDeque<Bytes>,
    bytes: usize,
    has_ended: bool,
    reader: Option<Waker>,
}

impl Feed {
    /// Returns how many bytes are waiting.
    pub(crate) fn push(&self, chunk: Vec<u8>) -> usize {
        let mut backlog = self.0.borrow_mut();
        backlog.bytes += chunk.len();
        backlog.chunks.push_back(chunk.into());
        backlog.reader.take().into_iter().for_each(Waker::wake);
        backlog.bytes
    }

    pub(crate) fn end(&self) {
        let mut backlog = self.0.borrow_mut();
        backlog.has_ended = true;
        backlog.reader.take().into_iter().for_each(Waker::wake);
    }

    fn poll(&self, context: &Context) -> Poll<Option<Bytes>> {
        let mut backlog = self.0.borrow_mut();
        let chunk = backlog.chunks.pop_front();
        backlog.bytes -= chunk.as_ref().map_or(0, Bytes::len);
        if chunk.is_some() || backlog.has_ended {
            return Poll::Ready(chunk);
        }
        backlog.reader = Some(context.waker().clone());
        Poll::Pending
    }
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let chunk = match self.get_mut() {
            Self::Whole(content) => Poll::Ready(content.take()),
            Self::Fed(feed, _) => feed.poll(context),
        };
        chunk.map(|chunk| chunk.map(|chunk| Ok(Frame::data(chunk))))
    }

    fn size_hint(&self) -> SizeHint {
        match self {
            Self::Whole(content) => {
                SizeHint::with_exact(content.as_ref().map_or(0, |it| it.len() as u64))
            }
            Self::Fed(..) => SizeHint::new(),
        }
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        if let Self::Fed(_, on_drop) = self {
            on_drop();
        }
    }
}
