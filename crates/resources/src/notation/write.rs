use std::fmt::{self, Display, Formatter};

use super::{EMPTY_LABELS, Escaped, NOTHING};
use crate::{Mode, Name, Reservation, Resource, Resources, Value};

/// Resources in the order given, joined by `;`.
pub struct List<'a>(pub &'a [Resource]);

impl Display for List<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { f.write_str(NOTHING) } else { f.write_str(&join(self.0, ";")) }
    }
}

impl Display for Resources {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        List(self.as_slice()).fmt(f)
    }
}

impl Display for Resource {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Escaped(self.name).fmt(f)?;
        if let Some(provider) = self.provider {
            write!(f, "@{}", Escaped(provider))?;
        }
        for reservation in &self.reservations {
            write!(f, "({reservation})")?;
        }
        let details = details(self);
        if !details.is_empty() {
            write!(f, "[{}]", details.join(","))?;
        }
        write!(f, ":{}", self.value)
    }
}

fn details(resource: &Resource) -> Vec<String> {
    let field = |key: &str, value: Option<Name>| Some(format!("{key}={}", Escaped(value?)));
    let flag = |word: &str, set: bool| set.then(|| word.to_owned());
    let source = resource.source.into_iter().flat_map(|source| {
        [
            flag(source.kind.as_str(), true),
            field("id", source.id),
            field("profile", source.profile),
            field("root", source.root),
            field("vendor", source.vendor),
            source.metadata.map(|metadata| format!("metadata={metadata}")),
        ]
    });
    let volume = resource.volume.into_iter().flat_map(|volume| {
        [
            field("volume", Some(volume.id)),
            field("principal", volume.principal),
            flag("shared", volume.shared),
            flag("read-only", volume.mode == Mode::ReadOnly),
            flag("unmounted", volume.mode == Mode::Unmounted),
        ]
    });
    source.chain(volume).chain([field("allocated", resource.allocation)]).flatten().collect()
}

impl Display for Reservation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Escaped(self.role()).fmt(f)?;
        let Self::Dynamic { principal, labels, .. } = self else { return Ok(()) };
        write!(f, ",{}", join(principal.map(Escaped), ""))?;
        if self.has_empty_labels() {
            write!(f, ",{EMPTY_LABELS}")?;
        }
        labels
            .iter()
            .try_for_each(|&(key, value)| write!(f, ",{}={}", Escaped(key), Escaped(value)))
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(amount) => amount.fmt(f),
            Self::Invalid(flaw) => f.write_str(flaw.as_str()),
            Self::Ranges(ranges) => {
                let intervals =
                    ranges.intervals().iter().map(|(begin, end)| format!("{begin}-{end}"));
                write!(f, "[{}]", join(intervals, ","))
            }
            Self::Set(items) => write!(f, "{{{}}}", join(items.iter().copied().map(Escaped), ",")),
        }
    }
}

fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
