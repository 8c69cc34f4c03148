//! The settings of a `design` or `rival` line.

use offerlab_model::{Design, Switch};

use super::words::{Parsed, Words, find_actor};
use crate::diagnostic::{excerpt, suggest};

impl Words<'_> {
    /// `design` and `rival` are no reserved words, so an actor may have such a name.
    pub(super) fn is_settings_line(&self, keyword: &str) -> bool {
        let mut ahead = *self;
        ahead.eat(keyword)
            && (find_actor(self.cluster, keyword).is_none()
                || ahead.peek().is_some_and(|word| word.contains('=') || word == "shipped"))
    }

    /// One or more of `NAME=VALUE`, which change `design`.
    pub(super) fn settings(&mut self, design: Design) -> Parsed<Design> {
        Ok(design.with_all(&self.changes()?))
    }

    pub(super) fn rival(&mut self) -> Parsed<Option<Vec<(Switch, usize)>>> {
        if self.eat("shipped") { Ok(None) } else { self.changes().map(Some) }
    }

    fn changes(&mut self) -> Parsed<Vec<(Switch, usize)>> {
        let mut changes: Vec<(Switch, usize)> = Vec::new();
        loop {
            for text in self.names("a setting such as versions=none")? {
                let (switch, setting) = self.setting(&text)?;
                if changes.iter().any(|&(other, earlier)| other == switch && earlier != setting) {
                    let message = format!("`{}` has two settings", switch.as_str());
                    return Err(self.error(message, "Keep one of them."));
                }
                changes.push((switch, setting));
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
