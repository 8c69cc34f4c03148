//! Stand-ins for Mesos's random UUIDs and offer ids.

mod tally;
mod visit;

pub(crate) use tally::Counts;
pub use tally::Tally;
pub use visit::HoldsTokens;
pub(crate) use visit::holds_tokens;

use offerlab_resources::Name;

use crate::{Purpose, TaskState};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    first: u32,
    stride: u32,
}

/// How the tokens of a search are parted into lanes. That decides some ties, so a stored run names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    /// See [`Lane::of_drawer`].
    ByDrawer,
    /// See [`Lane::of`]. Searches use these.
    ByOwner,
}

/// What a token is drawn for, where that gives it a lane of its own.
#[derive(Clone, Copy)]
pub(crate) enum Topic {
    Any,
    Agent(Name),
    /// A status of the task or the operation with this name.
    Task(Name, TaskState),
    Operation(Name),
}

impl Lane {
    pub(crate) const ALL: Self = Self { first: 0, stride: 1 };
    const PER_OWNER: u32 = 9;
    const OWNERS: u32 = u64::BITS / Self::PER_OWNER;
    /// How many lanes each owner has for one kind of status.
    const SUBJECTS: u32 = 4;

    /// A lane for each owner and purpose, so that the order of unrelated draws leaves no mark.
    ///
    /// `owner` is the place of the agent or provider that draws, or that the master draws for.
    /// Many owners share lanes, which costs only states.
    pub(crate) fn of(owner: usize, purpose: Purpose, topic: Topic) -> Self {
        let own = match (purpose, topic) {
            (Purpose::Offer, _) => 0,
            (Purpose::Operation(_), Topic::Agent(_)) => 1,
            (Purpose::Filter, _) => 2,
            (Purpose::Version, _) => 3,
            (_, Topic::Task(_, TaskState::Starting)) => 6,
            (_, Topic::Task(_, TaskState::Running)) => 7,
            (_, Topic::Task(..)) => 8,
            (Purpose::Operation(_) | Purpose::Status, _) => 4,
            (Purpose::Publish, _) => 5,
        };
        let (first, stride) = (owner as u32 % Self::OWNERS * Self::PER_OWNER + own, u64::BITS);
        let (Topic::Task(name, _) | Topic::Operation(name)) = topic else {
            return Self { first, stride };
        };
        // Nothing is sorted by the id of a status, so a name may choose its lane.
        let subject = name.bytes().fold(0, |sum, byte| (sum + u32::from(byte)) % Self::SUBJECTS);
        Self { first: first + subject * stride, stride: Self::SUBJECTS * stride }
    }

    /// A lane for each drawer and purpose. `drawer` is `None` for the master.
    pub(crate) fn of_drawer(drawer: Option<usize>, purpose: Purpose) -> Self {
        let own = match purpose {
            Purpose::Offer | Purpose::Version => 0,
            Purpose::Operation(_) | Purpose::Status => 1,
            Purpose::Filter | Purpose::Publish => 2,
        };
        let (count, of_master) = (16, 3);
        let shared = |drawer| of_master + (drawer as u32 * 3 + own) % (count - of_master);
        Self { first: drawer.map_or(own, shared), stride: count }
    }

    /// From the lowest up.
    pub fn tokens(self) -> impl Iterator<Item = Token> {
        (self.first..COUNTS_FROM).step_by(self.stride as usize).map(Token)
    }
}

/// Which tokens are taken.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mentions(Vec<u64>);

impl Mentions {
    pub fn of(holder: &impl HoldsTokens) -> Self {
        Self::default().with(holder)
    }

    pub(crate) fn with(mut self, holder: &impl HoldsTokens) -> Self {
        holder.visit_tokens(&mut |Token(token)| {
            if token < COUNTS_FROM {
                self.take(token);
            }
        });
        self
    }

    pub fn has(&self, Token(token): Token) -> bool {
        self.0.get(token as usize / 64).is_some_and(|word| word >> (token % 64) & 1 == 1)
    }

    /// Takes the lowest free token of the lane.
    pub fn draw(&mut self, lane: Lane) -> Token {
        let mut token = lane.first;
        while self.has(Token(token)) {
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
