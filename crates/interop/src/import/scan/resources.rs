//! Finds lists of resources amid other text.

use serde_json::json;

use super::Scanner;
use crate::import::front::printed;
use crate::import::item::{Item, Kind};
use crate::import::notes::{Flaw, Reading};

impl Scanner<'_> {
    /// Whether what starts here has its line to itself, or is the value of `--resources`.
    pub(super) fn stands_out(&self, at: usize) -> bool {
        self.follows_flag(at)
            || at == 0
            || self.text[..at].trim_end_matches(['"', '\'']).ends_with('\n')
    }

    /// The last few words before a place.
    fn lead(&self, at: usize) -> &str {
        &self.text[self.text.ceil_char_boundary(at.saturating_sub(40))..at]
    }

    pub(super) fn follows_flag(&self, at: usize) -> bool {
        let before =
            self.lead(at).trim_end_matches(['=', ' ', '"', '\'', '“', '‘', ':', '\\', '\n']);
        before.ends_with("--resources") || before.ends_with("MESOS_RESOURCES")
    }

    pub(super) fn resources(&mut self, at: usize) -> Reading<Option<usize>> {
        let (rest, is_flag) = (&self.text[at..], self.follows_flag(at));
        if is_flag && rest.starts_with("file:") {
            return Err(Flaw::new(at, "`--resources` names a file. Paste what is in it."));
        } else if !is_flag && !printed::starts(rest) {
            return Ok(None);
        }
        let is_loose =
            !self.stands_out(at) && !pattern!(r"[#-]O\d+\]?:? +$").is_match(self.lead(at));
        let is_standard = |name: &str| printed::STANDARD.contains(&name);
        let (mut resources, length) =
            match if is_flag { printed::list(rest, at) } else { printed::loose_list(rest, at) } {
                Ok(read) => read,
                Err(flaw) if is_flag || flaw.is_fatal => return Err(flaw),
                Err(flaw) => {
                    let end = flaw.at;
                    if rest.split(['(', ':', ' ', '[']).next().is_some_and(is_standard) {
                        if self.broken_until <= at {
                            self.broken_until = at + rest.find('\n').unwrap_or(rest.len());
                        }
                        if !is_loose && self.text[at..self.broken_until].contains(';') {
                            return Err(flaw);
                        }
                        self.loose_flaw.get_or_insert(flaw);
                    }
                    return Ok(Some(end));
                }
            };
        let is_mesos = |it: &serde_json::Value| {
            it["name"].as_str().is_some_and(is_standard) || !it["allocation_info"].is_null()
        };
        if !is_flag && !resources.iter().any(is_mesos) || is_loose && at < self.broken_until {
            return Ok(Some(at + length));
        }
        let next = rest[length..].trim_start_matches([';', ' ']);
        if (is_flag || self.stands_out(at))
            && rest[length..].starts_with(',')
            && next.starts_with(|c: char| c.is_alphanumeric() || c == ',')
        {
            let cause = "a resource is written `name:amount`, and `;` comes between two.";
            return Err(Flaw::new(self.text.len() - next.len(), cause));
        }
        if is_flag {
            self.apply_default_role(&mut resources, &rest[..length]);
        }
        self.found.notes.form(if is_flag { "--resources string" } else { "printed resources" });
        self.found.items.push(Item {
            is_loose,
            is_overall: is_flag,
            ..Item::new(at, Kind::Resources, resources.into())
        });
        self.found.spans.push((at, at + length));
        Ok(Some(at + length))
    }

    /// An agent's `--default_role` statically reserves each resource that names no role.
    fn apply_default_role(&self, resources: &mut [serde_json::Value], written: &str) {
        let flag = pattern!(r#"^(?:--default_role|MESOS_DEFAULT_ROLE)[=: ]+["']?([^\s"'*]+)"#);
        let start =
            self.text.find("--default_role").or_else(|| self.text.find("MESOS_DEFAULT_ROLE"));
        let found = start.and_then(|at| flag.captures(&self.text[at..]));
        let Some(found) = found else { return };
        for (resource, text) in resources.iter_mut().zip(written.split(';')) {
            if !text.contains('(') {
                resource["reservations"] = json!([{"type": "STATIC", "role": &found[1]}]);
            }
        }
    }
}
