//! Fixed texts, and the names and amounts that go into them.

use std::fmt::Display;

use offerlab_model::{Actor, Millis};
use offerlab_resources::{Name, Resources};

use super::source::Site;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mood {
    Plain,
    /// Nobody's belief changed.
    Quiet,
    Wrong,
    Injected,
}

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) site: &'static Site,
    pub(super) mood: Mood,
    /// A few words for the diagram.
    pub(super) effect: &'static str,
    pub(super) why: &'static str,
}

macro_rules! moods {
    ($($name:ident = $mood:ident),*) => {$(
        pub(super) fn $name(site: &'static Site, effect: &'static str, why: &'static str) -> Line {
            Line { site, mood: Mood::$mood, effect, why }
        }
    )*};
}
moods!(plain = Plain, quiet = Quiet, wrong = Wrong, injected = Injected);

/// Values for the `{slots}` of a text. `{Slot}` gives the value a capital letter.
///
/// Words in `<angle brackets>` are about versions, and are left out in the design that has none.
#[derive(Clone, Default)]
pub(super) struct Slots {
    values: Vec<(&'static str, String)>,
    pub(super) lacks_versions: bool,
    /// A stamp is the highest count on the agent, and no one owner's version.
    pub(super) stamps_maximum: bool,
    /// No switch is flipped, so what a text calls a design is a release.
    pub(super) is_release: bool,
}

impl Slots {
    pub(super) fn set(&mut self, slot: &'static str, value: &dyn Display) {
        self.values.push((slot, value.to_string()));
    }

    /// Sets a slot to a text that has slots of its own.
    pub(super) fn phrase(&mut self, slot: &'static str, text: &str) {
        self.values.push((slot, self.fill(text)));
    }

    pub(super) fn list(&mut self, slot: &'static str, names: &[Name]) {
        self.values.push((slot, join(names, " and ")));
    }

    /// One pass, so braces in a user's name are never taken for a slot.
    pub(super) fn fill(&self, text: &str) -> String {
        let kept: String =
            text.split(['<', '>']).step_by(1 + usize::from(self.lacks_versions)).collect();
        let kept = if self.is_release { kept.replace("this design", "this release") } else { kept };
        let mut text = kept.as_str();
        let mut filled = String::new();
        while let Some((before, rest)) = text.split_once('{') {
            let (slot, after) = rest.split_once('}').unwrap_or((rest, ""));
            let value = self.values.iter().rev().find(|(name, _)| name.eq_ignore_ascii_case(slot));
            filled.push_str(before);
            let start = filled.len();
            // An unset slot stays visible, for the tests to find.
            filled.push_str(value.map_or(&text[before.len()..text.len() - after.len()], |v| &v.1));
            if slot.starts_with(|c: char| c.is_ascii_uppercase())
                && let Some(first) = filled.get_mut(start..=start)
            {
                first.make_ascii_uppercase();
            }
            text = after;
        }
        filled + text
    }
}

/// `r1, r2 and r3`, with `last` before the last. A long list is cut to two names and a count.
pub(super) fn join(names: &[Name], last: &str) -> String {
    match names {
        [] => String::new(),
        [only] => only.to_string(),
        [first, second] => [first, last, second].concat(),
        [first, second, third] => [first, ", ", second, last, third].concat(),
        [first, second, rest @ ..] => format!("{first}, {second} and {} more", rest.len()),
    }
}

/// `2 cpus and 4 GB mem`.
pub(super) fn quantities(resources: &Resources) -> String {
    let list = crate::amount::summary(resources);
    list.rsplit_once(", ").map(|(most, last)| [most, " and ", last].concat()).unwrap_or(list)
}

/// An actor in the middle of a sentence.
pub(super) fn who(actor: Actor) -> String {
    match actor {
        Actor::Scheduler(name) => ["scheduler ", &name].concat(),
        Actor::Master => "the master".to_owned(),
        Actor::Agent(name) => ["agent ", &name].concat(),
        Actor::Provider(name) => ["provider ", &name].concat(),
    }
}

/// `500 ms`, `75 s` or `10 min`: the largest unit that is exact.
pub(super) fn span(Millis(time): Millis) -> String {
    let units = [(86_400_000, "d"), (3_600_000, "h"), (60_000, "min"), (1000, "s")];
    let exact = units.into_iter().find(|&(size, _)| time.is_multiple_of(size) && time >= size);
    let (size, unit) = exact.unwrap_or((1, if time == 0 { "s" } else { "ms" }));
    format!("{} {unit}", time / size)
}
