use std::str::FromStr;

use super::{EMPTY_LABELS, NOTHING, unescape};
use crate::metadata::label;
use crate::{
    DiskSource, DiskType, Flaw, Metadata, Mode, Ranges, Reservation, Resource, Resources, Value,
    Volume,
};

/// The most resources in one list, and the most members of one range list or set.
const MAX_ITEMS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotationError {
    /// The byte at which the faulty resource starts.
    pub offset: usize,
    pub message: String,
}

/// Reads a list as written: unmerged, and with empty or malformed resources kept.
pub fn parse(text: &str) -> Result<Vec<Resource>, NotationError> {
    let mut resources = Vec::new();
    if text == NOTHING {
        return Ok(resources);
    }
    let mut offset = 0;
    for item in text.split(';') {
        let failure = |message| NotationError { offset, message };
        if resources.len() == MAX_ITEMS {
            return Err(failure(format!("a list is limited to {MAX_ITEMS} resources")));
        }
        if !item.is_empty() {
            resources.push(resource(item).map_err(failure)?);
        }
        offset += item.len() + 1;
    }
    Ok(resources)
}

impl FromStr for Resources {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        Ok(parse(text)?.into_iter().collect())
    }
}

impl FromStr for Value {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.starts_with('[') {
            let intervals = members(text, ']')?.into_iter().map(interval);
            Ok(Self::Ranges(Ranges::new(intervals.collect::<Result<Vec<_>, _>>()?)))
        } else if text.starts_with('{') {
            Ok(Self::Set(members(text, '}')?.into_iter().map(unescape).collect()))
        } else if let Some(flaw) = Flaw::ALL.into_iter().find(|flaw| flaw.as_str() == text) {
            Ok(Self::Invalid(flaw))
        } else {
            text.parse().map(Self::Scalar).map_err(|error| error.to_string())
        }
    }
}

fn resource(item: &str) -> Result<Resource, String> {
    let (kind, value) =
        item.split_once(':').ok_or("a resource is a name, a colon and an amount")?;
    let (head, mut rest) = kind.split_at(kind.find(['(', '[']).unwrap_or(kind.len()));
    let (name, provider) = head.split_once('@').map_or((head, None), |(n, p)| (n, Some(p)));
    if name.is_empty() || provider == Some("") {
        return Err("a name is missing".to_owned());
    }
    let mut resource = Resource::new(unescape(name), value.parse()?);
    resource.provider = provider.map(unescape);
    while let Some(opened) = rest.strip_prefix('(') {
        let (entry, after) = opened.split_once(')').ok_or("a reservation lacks its closing )")?;
        resource.reservations.extend(reservation(entry)?);
        rest = after;
    }
    if rest.starts_with('[') {
        members(rest, ']')?.into_iter().try_for_each(|word| detail(&mut resource, word))?;
    } else if !rest.is_empty() {
        return Err("only [details] may follow the reservations".to_owned());
    }
    Ok(resource)
}

fn reservation(entry: &str) -> Result<Option<Reservation>, String> {
    let mut parts = entry.split(',');
    let role = parts.next().filter(|role| !role.is_empty()).ok_or("a reservation needs a role")?;
    let role = unescape(role);
    let Some(principal) = parts.next() else {
        return Ok((role != "*").then_some(Reservation::Static { role }));
    };
    let principal = (!principal.is_empty()).then(|| unescape(principal));
    if parts.clone().eq([EMPTY_LABELS]) {
        return Ok(Some(Reservation::with_empty_labels(role, principal)));
    }
    let labels = parts.map(label).collect::<Option<_>>().ok_or("a label is written key=value")?;
    Ok(Some(Reservation::dynamic(role, principal, labels)))
}

fn detail(resource: &mut Resource, word: &str) -> Result<(), String> {
    if let Some(kind) = DiskType::from_name(word) {
        resource.source = Some(DiskSource::new(kind));
        return Ok(());
    }
    let (key, value) = word.split_once('=').map_or((word, None), |(k, v)| (k, Some(unescape(v))));
    let source = resource.source.as_mut().ok_or_else(|| format!("{key} must follow a disk type"));
    let volume = resource.volume.as_mut().ok_or_else(|| format!("{key} must follow volume=ID"));
    match (key, value) {
        ("id", Some(_)) => source?.id = value,
        ("profile", Some(_)) => source?.profile = value,
        ("root", Some(_)) => source?.root = value,
        ("vendor", Some(_)) => source?.vendor = value,
        ("metadata", Some(_)) => {
            let metadata = word.strip_prefix("metadata=").and_then(Metadata::parse);
            source?.metadata = Some(metadata.ok_or("metadata is written key=value+key=value")?);
        }
        ("principal", Some(_)) => volume?.principal = value,
        ("shared", None) => volume?.shared = true,
        ("read-only", None) => volume?.mode = Mode::ReadOnly,
        ("unmounted", None) => volume?.mode = Mode::Unmounted,
        ("volume", Some(id)) => resource.volume = Some(Volume::new(id)),
        ("allocated", Some(_)) => resource.allocation = value,
        _ => {
            return Err("a detail is PATH, MOUNT, BLOCK, RAW, id=, profile=, root=, vendor=, \
                        metadata=, volume=, principal=, shared, read-only, unmounted or allocated="
                .to_owned());
        }
    }
    Ok(())
}

/// The comma-separated members between an opening bracket and `close`.
fn members(text: &str, close: char) -> Result<Vec<&str>, String> {
    let inner =
        text[1..].strip_suffix(close).ok_or_else(|| format!("the closing {close} is missing"))?;
    let members: Vec<_> = inner.split(',').filter(|m| !m.is_empty()).take(MAX_ITEMS + 1).collect();
    if members.len() > MAX_ITEMS {
        return Err(format!("brackets are limited to {MAX_ITEMS} members"));
    }
    Ok(members)
}

fn interval(text: &str) -> Result<(u64, u64), String> {
    let (begin, end) = text.split_once('-').unwrap_or((text, text));
    match (begin.parse(), end.parse()) {
        (Ok(begin), Ok(end)) if begin <= end => Ok((begin, end)),
        (Ok(_), Ok(_)) => Err("a range must not end before it begins".to_owned()),
        _ => Err("a range is two whole numbers, such as 31000-31009".to_owned()),
    }
}
