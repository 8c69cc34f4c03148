//! Stand-ins for Mesos's random UUIDs and offer ids.

use std::hash::{Hash, Hasher};

/// An id that is only ever compared for equality.
///
/// A new one is the lowest that nothing mentions, so states recur although no two live ids collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Token(u32);

pub type OfferId = Token;
pub type Uuid = Token;
/// A resource version.
pub type Version = Token;

impl Token {
    /// Never drawn: the id of something that nobody knows, or knows any longer.
    pub const UNKNOWN: Self = Self(u32::MAX);

    /// Further ids that are never drawn, for a call that needs several distinct ones.
    pub fn unknown(nth: u16) -> Self {
        Self(u32::MAX - u32::from(nth))
    }

    /// The reverse of [`Token::unknown`].
    pub fn as_unknown(self) -> Option<u16> {
        u16::try_from(u32::MAX - self.0).ok()
    }
}

// Tokens alone hash as `i128`. That lets `Mentions` find them all through derived `Hash`
// implementations, where a hand-written traversal could forget a field.
impl Hash for Token {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_i128(self.0.into());
    }
}

/// Which tokens are taken.
#[derive(Default)]
pub(crate) struct Mentions {
    taken: Vec<bool>,
    lowest_free: usize,
}

impl Mentions {
    pub(crate) fn draw(&mut self) -> Token {
        while self.taken.get(self.lowest_free) == Some(&true) {
            self.lowest_free += 1;
        }
        self.lowest_free += 1;
        Token(self.lowest_free as u32 - 1)
    }
}

impl Hasher for Mentions {
    fn write_i128(&mut self, value: i128) {
        let token = Token(value as u32);
        if token.as_unknown().is_none() {
            let index = token.0 as usize;
            self.taken.resize(self.taken.len().max(index + 1), false);
            self.taken[index] = true;
        }
    }

    fn write(&mut self, _: &[u8]) {}

    fn finish(&self) -> u64 {
        0
    }
}
