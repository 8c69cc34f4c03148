//! How resources are written in a scenario: Mesos's `--resources` syntax, extended to say everything.
//!
//! ```text
//! cpus:2;ports:[31000-31009]            unreserved
//! mem(eng):512                          statically reserved
//! mem(eng)(eng/web,ops,tier=gold):512   refined by a dynamic reservation with a label
//! disk@p1(db,)[MOUNT,id=m1,volume=v1]:64
//! ```
//!
//! It holds no white space. Inside a name, punctuation is percent-encoded.

mod read;
mod write;

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub use read::{NotationError, parse};
pub use write::List;

use crate::Name;

/// How an empty list is written.
const NOTHING: &str = "nothing";
/// In place of a reservation's labels.
const EMPTY_LABELS: &str = "empty-labels";

const PUNCTUATION: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/').remove(b'*');

/// A name with its punctuation and white space percent-encoded.
pub struct Escaped(pub Name);

impl fmt::Display for Escaped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c.is_alphanumeric() {
            true => write!(f, "{c}"),
            false => write!(f, "{}", utf8_percent_encode(c.encode_utf8(&mut [0; 4]), PUNCTUATION)),
        })
    }
}

/// The reverse of [`Escaped`].
pub fn unescape(text: &str) -> Name {
    Name::new(&percent_decode_str(text).decode_utf8_lossy())
}
