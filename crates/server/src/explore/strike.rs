//! A fault at a point, in words that stay the same from one run of a program to the next.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use offerlab_model::{Actor, Link, Message};
use offerlab_scenario::{Moment, label};

const REST: &str = "rest";

/// Where a fault strikes. It names no id, since a program may make its ids up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Point {
    /// Such as `RESERVE to a1`.
    pub(super) place: String,
    /// From 1, since the previous fault.
    pub(super) nth: usize,
}

impl Point {
    pub(super) fn place_of_rest() -> String {
        REST.to_owned()
    }

    pub(super) fn place_of_call(kind: &str) -> String {
        format!("{kind} to master")
    }

    pub(super) fn place_of_message(now: &Moment, link: Link, message: &Message) -> String {
        let words = label(message, &now.names);
        let is_status = matches!(message, Message::TaskUpdate(_) | Message::OperationUpdate(_));
        let kind =
            if is_status { words.last() } else { words.first() }.map_or("", |it| it.as_str());
        match link.to {
            Actor::Scheduler(_) => format!("{kind} to scheduler"),
            receiver => format!("{kind} to {receiver}"),
        }
    }
}

/// Written as in `a1 restart @ RESERVE to a1 #2`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Strike {
    pub(super) fault: String,
    pub(super) point: Point,
}

impl Display for Strike {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} @ {}", self.fault, self.point.place)?;
        if self.point.nth > 1 { write!(f, " #{}", self.point.nth) } else { Ok(()) }
    }
}

impl FromStr for Strike {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write a fault, `@` and a point, as in 'drop @ RESERVE to a1 #2'";
        let tidy = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (fault, point) = text.rsplit_once('@').ok_or(FORM)?;
        let (place, nth) = point.rsplit_once('#').unwrap_or((point, "1"));
        let nth = nth.trim().parse().ok().filter(|nth| *nth > 0).ok_or(FORM)?;
        let strike = Self { fault: tidy(fault), point: Point { place: tidy(place), nth } };
        if strike.fault.is_empty() || strike.point.place.is_empty() {
            Err(FORM)
        } else {
            Ok(strike)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strike_reads_back_as_it_is_written() {
        for text in ["drop @ RESERVE to a1", "a1 fail task 2 @ rest #3"] {
            assert_eq!(text.parse::<Strike>().map(|it| it.to_string()).as_deref(), Ok(text));
        }
        assert_eq!(" drop@RESERVE  to a1 #1".parse::<Strike>(), "drop @ RESERVE to a1".parse());
    }

    #[test]
    fn half_a_strike_is_refused() {
        for text in ["drop", "drop @", "@ rest", "drop @ rest #0", "drop @ rest #x"] {
            assert!(text.parse::<Strike>().is_err(), "{text}");
        }
    }
}
