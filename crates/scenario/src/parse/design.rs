//! The `mesos` line, and the settings of a `design` or `rival` line.

use offerlab_model::{Release, Switch};

use super::words::{Parsed, Words, find_actor};
use crate::diagnostic::{excerpt, suggest};
use crate::parse_release;
use crate::script::Changes;

impl Words<'_> {
    /// `design` and `rival` are no reserved words, so an actor may have such a name.
    pub(super) fn is_settings_line(&self, keyword: &str) -> bool {
        let mut ahead = *self;
        ahead.eat(keyword)
            && (find_actor(self.cluster, keyword).is_none()
                || ahead.peek().is_some_and(|word| word.contains('=') || word == "shipped"))
    }

    /// Nor is `mesos`, but no step goes on with a version.
    pub(super) fn is_release_line(&self) -> bool {
        let mut ahead = *self;
        ahead.eat("mesos")
            && (find_actor(self.cluster, "mesos").is_none()
                || ahead.peek().is_some_and(|word| parse_release(word).is_ok()))
    }

    pub(super) fn release(&mut self) -> Parsed<Release> {
        let version = self.word("a version of Mesos, such as 1.11.0")?;
        self.release_called(version)
    }

    fn release_called(&self, version: &str) -> Parsed<Release> {
        parse_release(version).map_err(|unknown| self.error(unknown.message, unknown.help))
    }

    pub(super) fn rival(&mut self) -> Parsed<Option<Changes>> {
        if self.eat("shipped") { Ok(None) } else { self.changes().map(Some) }
    }

    /// One or more of `NAME=VALUE`.
    pub(super) fn changes(&mut self) -> Parsed<Changes> {
        let mut changes = Changes::default();
        loop {
            for text in self.names("a setting such as versions=none")? {
                if let Some(version) = text.strip_prefix("mesos=") {
                    changes.release = Some(self.release_called(version)?);
                    continue;
                }
                let (switch, setting) = self.setting(&text)?;
                let mut earlier = changes.settings.iter();
                if earlier.any(|&(other, earlier)| other == switch && earlier != setting) {
                    let message = format!("`{}` has two settings", switch.as_str());
                    return Err(self.error(message, "Keep one of them."));
                }
                changes.settings.push((switch, setting));
            }
            if self.peek().is_none() {
                return Ok(changes);
            }
        }
    }

    fn setting(&self, text: &str) -> Parsed<(Switch, usize)> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let names: Vec<_> = Switch::ALL.iter().map(|switch| switch.as_str()).collect();
        let Some(&switch) = Switch::ALL.iter().find(|switch| switch.as_str() == name) else {
            let message = format!("`{}` is not a design switch", excerpt(name));
            return Err(self.error(message, suggest(name, &names)));
        };
        let Some(setting) = switch.settings().iter().position(|known| *known == value) else {
            let message = match value {
                "" => format!("`{name}` needs a setting, as in {name}={}", switch.settings()[1]),
                _ => format!("`{}` is not a setting of {name}", excerpt(value)),
            };
            return Err(self.error(message, suggest(value, switch.settings())));
        };
        Ok((switch, setting))
    }
}
