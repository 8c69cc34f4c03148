//! The head of a line of glog: `I0418 17:12:20.100411  3107 slave.cpp:2302] `.

/// So much may stand before the message, as a prefix of syslog does.
const HEAD_BYTES: usize = 300;
const SECOND: u64 = 1_000_000;
const DAY: u64 = 86_400 * SECOND;

/// Microseconds on a calendar with no year, since older releases log none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Time(u64);

impl Time {
    /// `date` ends in the month and the day, as `0418`. `clock` may leave out the seconds.
    pub(crate) fn read(date: &str, clock: &str) -> Option<Self> {
        let date: u64 = date.get(date.len().checked_sub(4)?..)?.parse().ok()?;
        let (clock, fraction) = clock.split_once('.').unwrap_or((clock, ""));
        let mut parts = clock.split(':').map(|part| part.parse::<u64>().ok().filter(|it| *it < 61));
        let (hours, minutes) = (parts.next()?.filter(|it| *it < 24)?, parts.next()??);
        let seconds = (hours * 60 + minutes) * 60 + parts.next().unwrap_or(Some(0))?;
        let mut digits = fraction.chars().chain(std::iter::repeat('0')).take(6);
        let micros = digits.try_fold(0, |sum, it| Some(sum * 10 + u64::from(it.to_digit(10)?)))?;
        Some(Self((date / 100 * 32 + date % 100) * DAY + seconds * SECOND + micros))
    }

    pub(crate) fn of_day(self) -> Self {
        Self(self.0 % DAY)
    }

    pub(crate) fn plus_seconds(self, seconds: u64) -> Self {
        Self(self.0 + seconds * SECOND)
    }
}

impl std::fmt::Display for Time {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (days, seconds) = (self.0 / DAY, self.of_day().0 / SECOND);
        let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
        write!(f, "{:02}{:02} {hours:02}:{minutes:02}:{:02}", days / 32, days % 32, seconds % 60)
    }
}

pub(crate) struct Glog<'a> {
    /// `I`, `W`, `E` or `F`.
    pub(crate) level: u8,
    pub(crate) time: Time,
    /// The file and line of Mesos's source that wrote it.
    pub(crate) source: &'a str,
    pub(crate) source_line: u32,
    pub(crate) message: &'a str,
}

impl<'a> Glog<'a> {
    pub(crate) fn read(line: &'a str) -> Option<Self> {
        let head = &line[..line.floor_char_boundary(HEAD_BYTES)];
        head.match_indices(']').find_map(|(end, _)| {
            let mut words = line[..end].split_ascii_whitespace().rev();
            let (source, source_line) = words.next()?.split_once(':')?;
            let (clock, date) = (words.nth(1)?, words.next()?);
            let level = *date.trim_end_matches(|c: char| c.is_ascii_digit()).as_bytes().last()?;
            Some(Self {
                level: Some(level).filter(|level| b"IWEF".contains(level))?,
                time: Time::read(date, clock)?,
                source,
                source_line: source_line.parse().ok()?,
                message: line[end + 1..].trim_start(),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Glog;

    #[test]
    fn a_head_is_read_with_a_year_or_behind_syslog() {
        for line in [
            "W0418 17:12:20.100411  3107 slave.cpp:2302] Got [x]",
            "W20260418 17:12:20.100411 7 slave.cpp:2302] Got [x]",
            "Apr 18 17:12:20 node1 mesos-agent[31]: W0418 17:12:20.1 7 slave.cpp:2302] Got [x]",
        ] {
            let glog = Glog::read(line).unwrap();
            assert_eq!((glog.level, &*glog.time.to_string()), (b'W', "0418 17:12:20"));
            assert_eq!(
                (glog.source, glog.source_line, glog.message),
                ("slave.cpp", 2302, "Got [x]")
            );
        }
        assert!(Glog::read("ports:[1-2] a b c:1]").is_none());
    }
}
