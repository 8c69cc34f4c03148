//! What Marathon logs when an offer does not fit an app.

use serde_json::{Value as Json, json};

use super::printed;
use crate::import::item::{Item, Kind};
use crate::import::limits::MEMBERS;
use crate::import::tree::Node;

pub(in crate::import) const FORM: &str = "Marathon log";

/// No need is longer, and no search goes further.
const LONGEST: usize = 2_000;

/// The need at the start of `text`, and its length.
pub(in crate::import) fn need(text: &str, at: usize) -> Option<(Item, usize)> {
    if !["Insufficient", "No", "Cannot", "Couldn", "Constraints", "Offer did"]
        .iter()
        .any(|word| text.starts_with(word))
    {
        return None;
    }
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let (json, length) = whole(text)
        .or_else(|| compared(text))
        .or_else(|| port(text))
        .or_else(|| constraints(text))?;
    Some((Item::new(at, Kind::Need, json), length))
}

/// `… for [/app] (need cpus=0.5, mem=128.0, ports=([80] required + 1 dynamic)`.
fn whole(text: &str) -> Option<(Json, usize)> {
    let found = pattern!(concat!(
        r"^(?:Insufficient\s+resources|No\s+matching\s+offer)\s+for\s+\[?([^\s\]]+)\]?\s+\(need\s+",
        r"((?:\w+=\d[\d.E]*,?\s*)+)(?:ports=\w*\(([^)]*)\))?",
    ))
    .captures(text)?;
    let (mut printed, mut any_ports) = (Vec::new(), 0);
    for (name, amount) in found[2].split(',').filter_map(|part| part.trim().split_once('=')) {
        match name {
            "ports" => any_ports = amount.parse().unwrap_or(0).min(MEMBERS),
            _ => printed.push(format!("{name}:{amount}")),
        }
    }
    let ports = found.get(3).map_or("", |ports| ports.as_str());
    for number in pattern!(r"(\d+)(\s+dynamic)?").captures_iter(ports) {
        match (number[1].parse::<usize>().ok()?, number.get(2)) {
            (count, Some(_)) => any_ports += count.min(MEMBERS),
            (0, None) => any_ports += 1,
            (port, None) => printed.push(format!("ports:[{port}-{port}]")),
        }
    }
    let json = json!({"name": &found[1], "resources": list(&printed)?, "any_ports": any_ports});
    Some((json, found[0].len()))
}

/// `Not all basic resources satisfied: cpus SATISFIED (1.0 <= 1.0), mem NOT SATISFIED (9.0 > 2.0)`.
fn compared(text: &str) -> Option<(Json, usize)> {
    let line = text.strip_prefix("Not all basic resources satisfied:")?.lines().next()?;
    let (mut needed, mut offered) = (Vec::new(), Vec::new());
    let each = pattern!(r"(\w+)(?: \([^)]*\))? (?:NOT )?SATISFIED \(([\d.E]+) \S+ ([\d.E]+)\)");
    for found in each.captures_iter(line) {
        needed.push(format!("{}:{}", &found[1], &found[2]));
        offered.push(format!("{}:{}", &found[1], &found[3]));
    }
    let json = json!({"resources": list(&needed)?, "offered": list(&offered)?});
    Some((json, text.find('\n').unwrap_or(text.len())))
}

fn port(text: &str) -> Option<(Json, usize)> {
    let found = pattern!(
        r"^(?:Cannot find range with|Couldn't find) host port (\d+) .*?for (?:app|run spec) \[([^\]]+)\]"
    )
    .captures(text)?;
    let resources = list(&[format!("ports:[{0}-{0}]", &found[1])])?;
    Some((json!({"name": &found[2], "resources": resources}), found[0].len()))
}

fn constraints(text: &str) -> Option<(Json, usize)> {
    let found = pattern!(concat!(
        r"^(?:Constraints for (?:app|run spec) \[([^\]]+)\] not satisfied",
        r"|Offer did not satisfy constraints for app \[([^\]]+)\])",
    ))
    .captures(text)?;
    let name = found.get(1).or(found.get(2))?.as_str();
    Some((json!({"name": name, "resources": [], "is_constrained": true}), found[0].len()))
}

/// An app's definition, as it is posted to Marathon. Only its id and its amounts are kept.
pub(in crate::import) fn app(node: &Node) -> Option<Item> {
    let text = |key| node.get(key).and_then(Node::as_str);
    let name = text("id").filter(|_| text("cpus").is_some() && text("mem").is_some())?;
    let amounts = ["cpus", "mem", "disk", "gpus"].map(|key| Some(format!("{key}:{}", text(key)?)));
    let resources = list(&amounts.into_iter().flatten().collect::<Vec<_>>())?;
    Some(Item::new(node.at, Kind::Need, json!({"name": name, "resources": resources})))
}

fn list(printed: &[String]) -> Option<Vec<Json>> {
    printed::list(&printed.join(";"), 0).ok().map(|(resources, _)| resources)
}
