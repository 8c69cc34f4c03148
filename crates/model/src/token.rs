//! Stand-ins for Mesos's random UUIDs and offer ids.

mod tally;
mod visit;

pub(crate) use tally::Counts;
pub use tally::Tally;
pub use visit::HoldsTokens;
pub(crate) use visit::holds_tokens;

use crate::Purpose;

/// An id that shipped Mesos only ever compares for equality.
///
/// A new one is the lowest that nothing mentions, so states recur although no two live ids collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Token(u32);

pub type OfferId = Token;
pub type Uuid = Token;
/// A resource version.
pub type Version = Token;

/// Tokens from here up are never drawn.
const COUNTS_FROM: u32 = 1 << 31;

impl Token {
    /// The version of everything, in the design that has no versions.
    pub const NO_VERSION: Self = Self(COUNTS_FROM);
    /// Where a version starts, in the designs that count. Later counts compare as greater.
    pub const ZERO: Self = Self(COUNTS_FROM + 1);

    /// Its place among all tokens, for use as a key.
    pub fn index(self) -> u32 {
        self.0
    }

    pub(crate) fn plus_one(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    pub fn as_count(self) -> Option<u32> {
        self.0.checked_sub(Self::ZERO.0).filter(|_| self.as_unknown().is_none())
    }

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

/// The tokens that one draw may return: `first`, and every `stride`th after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    first: u32,
    stride: u32,
}

impl Lane {
    pub(crate) const ALL: Self = Self { first: 0, stride: 1 };
    const COUNT: u32 = 16;
    const OF_MASTER: u32 = 3;

    /// A lane for each drawer and purpose, so that the order of unrelated draws leaves no mark.
    ///
    /// `drawer` is `None` for the master. Many drawers share lanes, which costs only states.
    pub(crate) fn of(drawer: Option<usize>, purpose: Purpose) -> Self {
        let own = match purpose {
            Purpose::Offer | Purpose::Version => 0,
            Purpose::Operation(_) | Purpose::Status => 1,
            Purpose::Filter | Purpose::Publish => 2,
        };
        let shared =
            |drawer| Self::OF_MASTER + (drawer as u32 * 3 + own) % (Self::COUNT - Self::OF_MASTER);
        Self { first: drawer.map_or(own, shared), stride: Self::COUNT }
    }
}

/// Which tokens are taken.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mentions(Vec<u64>);

impl Mentions {
    pub fn of(holder: &impl HoldsTokens) -> Self {
        let mut mentions = Self::default();
        holder.visit_tokens(&mut |Token(token)| {
            if token < COUNTS_FROM {
                mentions.take(token);
            }
        });
        mentions
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, word)| *own |= word);
    }

    /// Takes the lowest free token of the lane.
    pub fn draw(&mut self, lane: Lane) -> Token {
        let mut token = lane.first;
        while self.0.get(token as usize / 64).is_some_and(|word| word >> (token % 64) & 1 == 1) {
            let is_word_full = lane.stride == 1 && self.0[token as usize / 64] == u64::MAX;
            token += if is_word_full { 64 - token % 64 } else { lane.stride };
        }
        self.take(token);
        Token(token)
    }

    fn take(&mut self, token: u32) {
        let word = token as usize / 64;
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] |= 1 << (token % 64);
    }

    fn release(&mut self, token: u32) {
        if let Some(word) = self.0.get_mut(token as usize / 64) {
            *word &= !(1 << (token % 64));
        }
        while self.0.pop_if(|word| *word == 0).is_some() {}
    }
}
