//! Resources on one line: the `--resources` string, and what Mesos prints before and since 1.4.
//!
//! ```text
//! cpus(ledger):2;ports:[31000-31999];zones:{a,b}
//! disk(db, ops, {tier: gold})[data:mount]:1.2e+06
//! disk(allocated: db)(reservations: [(DYNAMIC,db,ops)])[MOUNT:/mnt,data:mount]<SHARED>:64<1>
//! cpus(*) 4.0; ports(*) 31000->31499,31502->32000
//! cpus:4.00 mem:2750.00 ports:[31000..31499]
//! ```
//!
//! The last two are how Marathon and other schedulers print them.

use offerlab_resources::{Scalar, is_valid_role};
use serde_json::{Value as Json, json};

use crate::import::limits::MEMBERS;
use crate::import::notes::{Flaw, Reading, excerpt};
use crate::import::resource;
use crate::secrets::is_secret;
use crate::v1::write::message;

/// The longest that the part before an amount can be, in bytes.
const HEAD_BYTES: usize = 4_000;

pub(in crate::import) const STANDARD: [&str; 5] = ["cpus", "mem", "disk", "ports", "gpus"];

/// Whether a resource's name and details stand at the start of `text`.
pub(in crate::import) fn starts(text: &str) -> bool {
    Head::of(text).is_some()
}

/// The list at the start of `text`, as v1 JSON, and its length there.
pub(in crate::import) fn list(text: &str, base: usize) -> Reading<(Vec<Json>, usize)> {
    read_list(text, base, false)
}

/// The same, where a space or a comma may come before a standard resource.
pub(in crate::import) fn loose_list(text: &str, base: usize) -> Reading<(Vec<Json>, usize)> {
    read_list(text, base, true)
}

fn read_list(text: &str, base: usize, is_loose: bool) -> Reading<(Vec<Json>, usize)> {
    if text.starts_with("{}") {
        return Ok((Vec::new(), 2));
    }
    let (mut resources, mut at) = (Vec::new(), 0);
    loop {
        let (resource, length) = one(&text[at..], base + at)?;
        resources.push(resource);
        at += length;
        let after = text[at..].trim_start_matches(' ').strip_prefix(';').map(str::trim_start);
        let spaced = text[at..].strip_prefix(", ").or(text[at..].strip_prefix(' '));
        let is_standard =
            |next: &&str| Head::of(next).is_some_and(|it| STANDARD.contains(&it.name));
        let spaced = spaced.filter(|_| is_loose).filter(is_standard);
        match after.filter(|next| starts(next)).or(spaced) {
            Some(_) if resources.len() == MEMBERS => {
                let cause = format!("a list is limited to {MEMBERS} resources.");
                return Err(Flaw::limit(base + at, cause));
            }
            Some(next) => at = text.len() - next.len(),
            None if breaks_off(&text[at..]) => {
                let cause = "the list of resources breaks off here. A resource is written \
                             `name:amount`, and `;` comes between two.";
                return Err(Flaw::new(base + at + usize::from(after.is_some()), cause));
            }
            None => return Ok((resources, at)),
        }
    }
}

/// Whether what follows a list's last resource shows that the list went on.
fn breaks_off(rest: &str) -> bool {
    let rest = &rest[..rest.floor_char_boundary(HEAD_BYTES)];
    let Some(next) = rest.trim_start_matches(' ').strip_prefix(';') else {
        let junk = pattern!(r#"^[^;:('"\n]{1,30}; *"#).find(rest);
        return rest.starts_with('…') || junk.is_some_and(|junk| starts(&rest[junk.end()..]));
    };
    !pattern!(r#"^[; \t]*(?:$|[\n'"’”`)\]}\\]|--\w|on (?:agent|slave) )"#).is_match(next)
}

/// Everything up to the colon before the amount.
struct Head<'a> {
    name: &'a str,
    /// Each with its opening bracket, and without its closing one.
    groups: Vec<&'a str>,
    length: usize,
}

impl<'a> Head<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let text = &text[..text.floor_char_boundary(HEAD_BYTES)];
        let is_part = |c: char| c.is_alphanumeric() || "_-./".contains(c);
        let name = Some(&text[..text.find(|c| !is_part(c))?]).filter(|name| !name.is_empty())?;
        let (mut groups, mut rest) = (Vec::new(), &text[name.len()..]);
        while rest.starts_with(['(', '[', '{', '<']) {
            let end = closing(rest)?;
            groups.push(&rest[..end]);
            rest = &rest[end + 1..];
        }
        let has_role =
            STANDARD.contains(&name) && groups.first().is_some_and(|it| it.starts_with('('));
        let is_amount = |next: &&str| has_role && next.starts_with(|c: char| c.is_ascii_digit());
        let spaced = rest.strip_prefix(' ').filter(is_amount);
        let rest =
            rest.trim_start_matches(' ').strip_prefix(':').or(spaced)?.trim_start_matches(' ');
        Some(Self { name, groups, length: text.len() - rest.len() })
    }
}

/// Where the bracket at the start of `text` closes, on the same line.
fn closing(text: &str) -> Option<usize> {
    let open = *text.as_bytes().first()?;
    let close = if open == b'(' { b')' } else { open + 2 };
    let mut depth = 0;
    text.bytes().take_while(|&byte| byte != b'\n').position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    })
}

fn one(text: &str, base: usize) -> Reading<(Json, usize)> {
    let Some(head) = Head::of(text) else {
        return Err(Flaw::new(base, "a resource should come here, such as `cpus:4`."));
    };
    let flaw = |at, cause| Flaw::new(base + at, format!("in `{}`, {cause}.", excerpt(head.name)));
    let (mut json, length) = amount(&text[head.length..]).map_err(|e| flaw(head.length, e))?;
    for group in &head.groups {
        detail(head.name, group, &mut json).map_err(|cause| flaw(0, cause))?;
    }
    let mut named = json!({"name": head.name});
    named.as_object_mut().into_iter().zip(json.as_object_mut()).for_each(|(a, b)| a.append(b));
    resource::check_amount(&named).map_err(|cause| flaw(head.length, cause))?;
    Ok((named, head.length + length))
}

fn amount(text: &str) -> Result<(Json, usize), String> {
    if text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with("->")
        && let Some(found) = pattern!(r"^\d+->\d+(?:, ?\d+->\d+)*").find(text)
    {
        let (json, _) = amount(&format!("[{}]", found.as_str().replace("->", "-")))?;
        return Ok((json, found.end()));
    } else if !text.starts_with(['[', '{']) {
        let found =
            pattern!(r"^([+-]?(?:[\d.]+[eE][+-])?[\w.]*(?:,\d+)?)(?:<\d+>)?").captures(text);
        let (whole, number) = found.as_ref().map_or(("", ""), |found| (&found[0], &found[1]));
        if number.ends_with("...") {
            return Err("the amount is cut short".to_owned());
        }
        let number = number.trim_end_matches('.');
        let value = number.parse::<Scalar>().map_err(|error| error.to_string())?.to_f64();
        return Ok((json!({"type": "SCALAR", "scalar": {"value": value}}), whole.len()));
    }
    let end = closing(text).ok_or("the bracket is never closed")?;
    let items = text[1..end].split(',').map(str::trim).filter(|item| !item.is_empty());
    let items: Vec<_> = items.take(MEMBERS + 1).collect();
    if items.len() > MEMBERS {
        return Err(format!("brackets are limited to {MEMBERS} members"));
    } else if text.starts_with('{') {
        return Ok((json!({"type": "SET", "set": {"item": items}}), end + 1));
    }
    let range = |item: &&str| {
        let (begin, end) = item.split_once("..").or(item.split_once('-'))?;
        let (begin, end) = (begin.trim().parse::<u64>().ok()?, end.trim().parse::<u64>().ok()?);
        Some(json!({"begin": begin, "end": end}))
    };
    let ranges: Option<Vec<_>> = items.iter().map(range).collect();
    let ranges = ranges.ok_or("each range is two whole numbers, as in [31000-31009]")?;
    Ok((json!({"type": "RANGES", "ranges": {"range": ranges}}), end + 1))
}

fn detail(name: &str, group: &str, json: &mut Json) -> Result<(), String> {
    if let Some(role) = group.strip_prefix("(allocated:") {
        json["allocation_info"] = json!({"role": role.trim()});
    } else if let Some(stack) = group.strip_prefix("(reservations:") {
        let (mut rest, mut entries) = (stack, Vec::new());
        while let Some(start) = rest.find('(') {
            let end = start + closing(&rest[start..]).ok_or("a reservation is never closed")?;
            let (kind, entry) = rest[start + 1..end].split_once(',').unwrap_or_default();
            entries.push(reservation(name, Some(kind.trim()), entry)?);
            rest = &rest[end..];
        }
        json["reservations"] = entries.into();
    } else if let Some(entry) = group.strip_prefix('(') {
        if entry.trim() != "*" {
            json["reservations"] = json!([reservation(name, None, entry)?]);
        }
    } else if let Some(text) = group.strip_prefix('[') {
        disk(text, json);
    } else {
        let flag = match group {
            "{REV" => "revocable",
            "<SHARED" => "shared",
            _ => return Err(format!("Mesos prints nothing that starts `{}`", excerpt(group))),
        };
        json[flag] = json!({});
    }
    Ok(())
}

/// `role, principal, {key: value}`. Before 1.4, a role alone is static.
fn reservation(name: &str, kind: Option<&str>, text: &str) -> Result<Json, String> {
    let (names, labels) = text.split_once('{').map_or((text, None), |(a, b)| (a, Some(b)));
    let (role, principal) = names.split_once(',').unwrap_or((names, ""));
    let (role, principal) = (role.trim(), principal.trim().trim_end_matches(',').trim_end());
    if role.is_empty() {
        let name = excerpt(name);
        return Err(format!(
            "the empty brackets name an empty role. Leave them out, or write `{name}(*)`"
        ));
    } else if !is_valid_role(role) {
        return Err(format!("`{}` is not a valid role", excerpt(role)));
    }
    let kind = kind.unwrap_or(if text.contains(',') { "DYNAMIC" } else { "STATIC" });
    let mut json = json!({"type": kind, "role": role});
    if !principal.is_empty() {
        json["principal"] = principal.into();
    }
    if let Some(labels) = labels {
        let labels = labels.trim_end();
        let labels = self::labels(labels.strip_suffix('}').unwrap_or(labels)).into_iter();
        let labels = labels.map(|(key, value)| message(json!({"key": key, "value": value})));
        json["labels"] = json!({"labels": labels.collect::<Vec<_>>()});
    }
    Ok(json)
}

/// `key: value, key`. Nothing is quoted, so what follows a secret and has no key is more of it.
pub(in crate::import) fn labels(text: &str) -> Vec<(&str, Option<String>)> {
    let mut labels = Vec::<(&str, Option<String>)>::new();
    for part in text.split(", ").filter(|part| !part.is_empty()) {
        match (part.split_once(": "), labels.last_mut()) {
            (Some((key, value)), _) => labels.push((key, Some(value.to_owned()))),
            (None, Some((key, Some(value)))) if is_secret(key, "") => value.extend([", ", part]),
            (None, _) => labels.push((part, None)),
        }
    }
    labels
}

/// `MOUNT:/root,id:path` or `RAW(vendor,id,profile)`, of which any part may be missing.
fn disk(text: &str, json: &mut Json) {
    let source = pattern!(r"^(PATH|MOUNT|BLOCK|RAW)(?::([^,]*)|\(([^)]*)\))?(?:,|$)");
    let mut volume = text;
    if let Some(found) = source.captures(text) {
        let mut source = json!({"type": &found[1]});
        if let Some(root) = found.get(2) {
            source[found[1].to_ascii_lowercase()] = json!({"root": root.as_str()});
        }
        // Before 1.7 there was no vendor.
        let details = found.get(3).into_iter().flat_map(|all| all.as_str().rsplit(','));
        for (key, value) in ["profile", "id", "vendor"].into_iter().zip(details) {
            if !value.is_empty() {
                source[key] = value.into();
            }
        }
        json["disk"]["source"] = source;
        volume = &text[found[0].len()..];
    }
    let (id, path) = volume.split_once(':').unwrap_or((volume, ""));
    if !id.is_empty() {
        json["disk"]["persistence"] = json!({"id": id});
    }
    if !id.is_empty() && !path.is_empty() {
        json["disk"]["volume"] = json!({"container_path": path, "mode": "RW"});
    }
}
