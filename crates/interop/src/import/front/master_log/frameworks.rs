//! The lines on a framework: who it is, what it was offered, and whether it is still there.

use serde_json::{Value as Json, json};

use super::{Line, MasterLog, framework, framework_name, id};
use crate::import::item::Kind;
use crate::v1::write::message;

/// The units of a `Duration`, in seconds.
const UNITS: [(&str, f64); 8] = [
    ("ns", 1e-9),
    ("us", 1e-6),
    ("ms", 1e-3),
    ("secs", 1.0),
    ("mins", 60.0),
    ("hrs", 3600.0),
    ("days", 86_400.0),
    ("weeks", 604_800.0),
];

impl MasterLog {
    pub(super) fn subscription(&mut self, line: &mut Line) -> bool {
        let authorizing = pattern!(
            r"^Authorizing framework principal '(.*?)' to receive offers for roles? '\{?(.*?)\}?'"
        );
        let subscribing = pattern!(
            r"^Subscribing framework '?(.*?)'? with checkpointing (\w+) and capabilities \[(.*)\]"
        );
        let launching = pattern!(r"^Authorizing (?:framework )?principal '(.*?)' to launch");
        if let Some(found) = authorizing.captures(line.text) {
            let principal = Some(&found[1]).filter(|it| !matches!(*it, "" | "ANY"));
            self.authorized = Some(json!({"principal": principal, "roles": names(&found[2])}));
        } else if let Some(found) = subscribing.captures(line.text) {
            let mut json = self.authorized.take().unwrap_or(json!({}));
            json["name"] = found[1].into();
            json["checkpoint"] = (&found[2] == "enabled").into();
            json["capabilities"] = names(&found[3]).iter().map(|it| json!({"type": it})).collect();
            self.subscribing = Some(json);
        } else if line.text.starts_with("Adding framework ")
            && let Some(framework) = framework(line.text)
        {
            let mut json = self.subscribing.take().or(self.authorized.take()).unwrap_or(json!({}));
            if json["name"].is_null() {
                json["name"] = framework_name(line.text).into();
            }
            json["id"] = id(framework);
            line.push(Kind::Framework, message(json));
            let suppressed = pattern!(r" with roles \{(.*)\} suppressed").captures(line.text);
            let roles = suppressed.as_ref().map_or(Vec::new(), |found| names(&found[1]));
            if !roles.is_empty() {
                line.news(json!({"news": "SUPPRESSED", "roles": roles}));
            }
        } else if let Some(found) = launching.captures(line.text).filter(|it| &it[1] != "ANY") {
            if let Some(accept) = line.items.last_mut().filter(|last| last.is_open) {
                accept.logged.principal = Some(found[1].to_owned()).filter(|it| !it.is_empty());
            }
        } else {
            return false;
        }
        self.subscribed_at = line.at;
        true
    }

    /// A subscription whose `Adding framework` line was cut off.
    pub(in crate::import) fn unfinished(&mut self) -> Option<(usize, Json)> {
        let json = self.subscribing.take().or(self.authorized.take())?;
        Some((self.subscribed_at, message(json)))
    }
}

pub(super) fn news(line: &mut Line) -> bool {
    let text = line.text;
    let offers = pattern!(r"^Sending (?:offers \[(.*?)\]|\d+ offers) to framework ");
    let giving = pattern!(r"^Giving framework .* ([\d.e+]+?)([a-z]+) to failover");
    let roles = pattern!(r"^(Suppressed|Unsuppressed|Revived) .*?roles? \{(.*)\} of framework ");
    let json = if let Some(found) = offers.captures(text) {
        json!({"news": "OFFERED", "offer_ids": names(found.get(1).map_or("", |it| it.as_str()))})
    } else if let Some(offer) = text.strip_prefix("Removing offer ") {
        json!({"news": "OFFER_REMOVED", "offer_ids": [offer]})
    } else if let Some(found) = giving.captures(text) {
        let unit = UNITS.iter().find(|(unit, _)| *unit == &found[2]);
        let seconds = found[1].parse::<f64>().ok().zip(unit).map(|(time, (_, size))| time * size);
        json!({"news": "DISCONNECTED", "failover_timeout": seconds})
    } else if text.starts_with("Framework failover timeout, removing ") {
        json!({"news": "TIMED_OUT"})
    } else if let Some(found) = roles.captures(text) {
        let news = if &found[1] == "Suppressed" { "SUPPRESSED" } else { "REVIVED" };
        json!({"news": news, "roles": names(&found[2])})
    } else {
        // These come with the lines above, and add nothing.
        return pattern!(
            r"^(?:(?:Deactivating|Disconnecting|Removing|Added) framework |Framework \S+ .*disconnected$)"
        )
        .is_match(text);
    };
    line.news(json);
    true
}

fn names(list: &str) -> Vec<&str> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).collect()
}

impl Line<'_> {
    fn news(&mut self, mut json: Json) {
        json["framework_id"] = framework(self.text).map(id).into();
        json["name"] = framework_name(self.text).into();
        self.push(Kind::News, message(json));
    }
}
