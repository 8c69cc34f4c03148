//! The three types of amount: scalars, ranges and sets.

use std::collections::BTreeSet;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};
use std::str::FromStr;

use crate::Name;

/// A non-negative amount in thousandths, the precision at which Mesos adds and compares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scalar(u64);

/// Why a text is not an amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarError {
    NotANumber,
    DecimalComma,
    Negative,
    TooSmall,
    TooLarge,
}

impl Scalar {
    pub const ZERO: Self = Self(0);
    /// The largest amount that can be read. A double holds its thousandths exactly.
    pub const MAX: Self = Self::whole(1_000_000_000_000);

    pub const fn whole(units: u64) -> Self {
        Self(units.saturating_mul(1000))
    }

    pub const fn from_thousandths(thousandths: u64) -> Self {
        Self(thousandths)
    }

    pub const fn thousandths(self) -> u64 {
        self.0
    }

    pub const fn is_zero(self) -> bool {
        self.0 == 0
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// Rounds to the nearest thousandth, as `convertToFixed` does.
    pub fn from_f64(amount: f64) -> Result<Self, ScalarError> {
        let thousandths = (amount * 1000.0).round();
        if amount.is_nan() {
            Err(ScalarError::NotANumber)
        } else if amount < 0.0 {
            Err(ScalarError::Negative)
        } else if thousandths > Self::MAX.0 as f64 {
            Err(ScalarError::TooLarge)
        } else if amount > 0.0 && thousandths == 0.0 {
            Err(ScalarError::TooSmall)
        } else {
            Ok(Self(thousandths as u64))
        }
    }
}

impl FromStr for Scalar {
    type Err = ScalarError;

    fn from_str(text: &str) -> Result<Self, ScalarError> {
        match text.parse() {
            Ok(amount) => Self::from_f64(amount),
            Err(_) if text.replace(',', "").parse::<f64>().is_ok() => {
                Err(ScalarError::DecimalComma)
            }
            Err(_) => Err(ScalarError::NotANumber),
        }
    }
}

impl fmt::Display for ScalarError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotANumber => f.write_str("the amount is not a number"),
            Self::DecimalComma => f.write_str(
                "the amount has a comma: use a point for decimals, and no thousands separator",
            ),
            Self::Negative => f.write_str("an amount cannot be negative"),
            Self::TooSmall => f.write_str("the smallest amount above zero is 0.001"),
            Self::TooLarge => write!(f, "the amount is above the limit of {}", Scalar::MAX),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 1000, self.0 % 1000) {
            (whole, 0) => write!(f, "{whole}"),
            (whole, part) => write!(f, "{whole}.{}", format!("{part:03}").trim_end_matches('0')),
        }
    }
}

impl Add for Scalar {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Stops at zero, as subtracting from a collection does in Mesos.
impl Sub for Scalar {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Sum for Scalar {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

/// Inclusive intervals, ascending, of which no two overlap or touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ranges(Vec<(u64, u64)>);

impl Ranges {
    /// Merges the intervals. An inverted one holds nothing.
    pub fn new(intervals: impl IntoIterator<Item = (u64, u64)>) -> Self {
        let mut sorted: Vec<_> =
            intervals.into_iter().filter(|(begin, end)| begin <= end).collect();
        sorted.sort_unstable();
        let mut merged: Vec<(u64, u64)> = Vec::new();
        for (begin, end) in sorted {
            match merged.last_mut() {
                Some(last) if begin <= last.1.saturating_add(1) => last.1 = last.1.max(end),
                _ => merged.push((begin, end)),
            }
        }
        Self(merged)
    }

    pub fn intervals(&self) -> &[(u64, u64)] {
        &self.0
    }

    fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for &(begin, end) in &self.0 {
            let first = other.0.partition_point(|cut| cut.1 < begin);
            let mut next = Some(begin);
            for &(cut_begin, cut_end) in other.0[first..].iter().take_while(|cut| cut.0 <= end) {
                left.extend(next.filter(|&at| at < cut_begin).map(|at| (at, cut_begin - 1)));
                next = cut_end.checked_add(1);
            }
            left.extend(next.filter(|&at| at <= end).map(|at| (at, end)));
        }
        Self(left)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Scalar(Scalar),
    Ranges(Ranges),
    Set(BTreeSet<Name>),
    /// A call can carry one, for the master to refuse. No collection holds one.
    Invalid(Flaw),
}

/// What is wrong with a resource on the wire, and cannot be said in its other fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Flaw {
    /// Negative, not finite, or above zero and below a thousandth.
    Scalar,
    /// Inverted or overlapping.
    Ranges,
    /// Its `DiskInfo` is empty, has a `host_path`, or has a volume that is not persistent.
    Disk,
    /// It is of a kind that no agent here has: revocable, or with fields that no offer had.
    Foreign,
    /// It is the `source` of a RESERVE, which only an operator may give.
    Source,
}

impl Flaw {
    pub const ALL: [Self; 5] =
        [Self::Scalar, Self::Ranges, Self::Disk, Self::Foreign, Self::Source];

    /// What stands in place of the amount. Stored scenarios depend on these words.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Scalar => "invalid-amount",
            Self::Ranges => "invalid-ranges",
            Self::Disk => "invalid-disk",
            Self::Foreign => "invalid-kind",
            Self::Source => "invalid-source",
        }
    }
}

impl Value {
    /// A scalar as a call spells it.
    pub fn from_wire_scalar(amount: f64) -> Self {
        Scalar::from_f64(amount).map_or(Self::Invalid(Flaw::Scalar), Self::Scalar)
    }

    /// Ranges as a call spells them. They may touch, but not overlap.
    pub fn from_wire_ranges(mut intervals: Vec<(u64, u64)>) -> Self {
        intervals.sort_unstable();
        let sound = intervals.iter().all(|(begin, end)| begin <= end)
            && intervals.windows(2).all(|pair| pair[0].1 < pair[1].0);
        if sound { Self::Ranges(Ranges::new(intervals)) } else { Self::Invalid(Flaw::Ranges) }
    }

    pub fn is_empty(&self) -> bool {
        self.quantity().is_zero()
    }

    /// The scalar, or how many numbers or items there are.
    pub fn quantity(&self) -> Scalar {
        match self {
            Self::Scalar(amount) => *amount,
            Self::Ranges(ranges) => {
                let sizes = ranges.0.iter().map(|(begin, end)| (end - begin).saturating_add(1));
                sizes.map(Scalar::whole).sum()
            }
            Self::Set(items) => Scalar::whole(items.len() as u64),
            Self::Invalid(_) => Scalar::ZERO,
        }
    }

    pub(crate) fn same_type(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.same_type(other) && other.minus(self).is_empty()
    }

    /// The sum or union. A value of another type adds nothing.
    pub(crate) fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Scalar(a), Self::Scalar(b)) => Self::Scalar(*a + *b),
            (Self::Ranges(a), Self::Ranges(b)) => {
                Self::Ranges(Ranges::new(a.0.iter().chain(&b.0).copied()))
            }
            (Self::Set(a), Self::Set(b)) => Self::Set(a | b),
            _ => self.clone(),
        }
    }

    /// The difference. A value of another type takes nothing away.
    pub(crate) fn minus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Scalar(a), Self::Scalar(b)) => Self::Scalar(*a - *b),
            (Self::Ranges(a), Self::Ranges(b)) => Self::Ranges(a.without(b)),
            (Self::Set(a), Self::Set(b)) => Self::Set(a - b),
            _ => self.clone(),
        }
    }

    /// Whether two ranges or two sets share a member. Scalars have no members.
    pub fn overlaps(&self, other: &Self) -> bool {
        !matches!(self, Self::Scalar(_)) && self.minus(other) != *self
    }
}
