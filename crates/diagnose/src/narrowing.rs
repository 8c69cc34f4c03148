//! Which lines the user has asked about.

use offerlab_wire::Narrowing;

use crate::glog::Time;

pub(crate) struct Filter {
    pub(crate) asked: Narrowing,
    since: Option<Bound>,
    until: Option<Bound>,
}

#[derive(Clone, Copy)]
struct Bound {
    time: Time,
    has_date: bool,
    /// How many seconds it stands for: `17:12` is a whole minute.
    seconds: u64,
}

impl Bound {
    fn read(text: &str) -> Result<Option<Self>, String> {
        if text.is_empty() {
            return Ok(None);
        }
        let (date, clock) = text.split_once([' ', 'T']).map_or((None, text), |(a, b)| (Some(a), b));
        let digits = date.map_or("0000".to_owned(), |date| date.replace('-', ""));
        let time = Time::read(&digits, clock).ok_or_else(|| {
            format!("`{text}` is not a time. Write `17:12`, `17:12:20` or `0418 17:12:20`.")
        })?;
        let seconds = if clock.matches(':').count() == 1 { 60 } else { 1 };
        Ok(Some(Self { time, has_date: date.is_some(), seconds }))
    }

    fn comparable(self, time: Time) -> Time {
        if self.has_date { time } else { time.of_day() }
    }
}

impl Filter {
    pub(crate) fn new(asked: Narrowing) -> Result<Self, String> {
        let (since, until) = (Bound::read(&asked.since)?, Bound::read(&asked.until)?);
        Ok(Self { asked, since, until })
    }

    pub(crate) fn is_set(&self) -> bool {
        self.asked != Narrowing::default()
    }

    pub(crate) fn is_early(&self, time: Time) -> bool {
        self.since.is_some_and(|it| it.comparable(time) < it.time)
    }

    pub(crate) fn is_late(&self, time: Time) -> bool {
        self.until.is_some_and(|it| it.comparable(time) >= it.time.plus_seconds(it.seconds))
    }

    pub(crate) fn takes_agent(&self, id: &str, host: &str) -> bool {
        answers_to(&self.asked.agent, id, host)
    }

    pub(crate) fn takes_framework(&self, id: &str, name: &str) -> bool {
        answers_to(&self.asked.framework, id, name)
    }

    pub(crate) fn takes_task(&self, task: &str) -> bool {
        self.asked.task.is_empty() || self.asked.task == task
    }
}

fn answers_to(asked: &str, id: &str, name: &str) -> bool {
    let is_end = id.strip_suffix(asked).is_some_and(|rest| rest.is_empty() || rest.ends_with('-'));
    asked.is_empty() || asked == name || is_end
}
