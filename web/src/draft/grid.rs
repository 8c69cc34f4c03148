//! The builder lays resources out as a grid: what a resource is across, how it is reserved down.

use offerlab_explain::amount;
use offerlab_resources::{DiskSource, Name, Ranges, Reservation, Resource, Scalar, Value, Volume};

/// What a resource is, and who owns it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Column {
    rank: usize,
    pub(crate) name: Name,
    pub(crate) provider: Option<Name>,
    pub(crate) source: Option<DiskSource>,
    /// For ranges and sets, the brackets that their members are written in.
    brackets: Option<(char, char)>,
}

impl Column {
    pub(crate) fn of(resource: &Resource) -> Self {
        let brackets = match resource.value {
            Value::Ranges(_) => Some(('[', ']')),
            Value::Set(_) => Some(('{', '}')),
            _ => None,
        };
        Self {
            provider: resource.provider,
            source: resource.source,
            brackets,
            ..Self::scalar(resource.name)
        }
    }

    pub(crate) fn scalar(name: Name) -> Self {
        Self { rank: amount::rank(name).0, name, provider: None, source: None, brackets: None }
    }

    pub(crate) fn heading(self) -> String {
        let name = self.source.map_or(self.name.as_str(), |disk| disk.kind.as_str());
        if amount::is_bytes(&self.name) { format!("{name} GB") } else { name.to_owned() }
    }

    /// Whether its heading or its values need more room than a number does.
    pub(crate) fn is_wide(self) -> bool {
        !self.is_scalar() || self.source.is_some() || self.name.len() > 8
    }

    pub(crate) fn is_scalar(self) -> bool {
        self.brackets.is_none()
    }

    /// Sizes are in GB, or with `MB` where that would round them.
    pub(crate) fn show(self, value: &Value) -> String {
        match *value {
            Value::Scalar(size) if amount::is_bytes(&self.name) => amount::gigabytes(size)
                .map_or_else(|| format!("{size}MB"), |gigabytes| gigabytes.to_string()),
            _ => value.to_string().trim_matches(['[', ']', '{', '}']).to_owned(),
        }
    }

    /// `None` for a field that is blank or zero.
    pub(crate) fn read(self, text: &str) -> Result<Option<Value>, String> {
        let text = text.replace(' ', "");
        let value = match self.brackets {
            _ if text.is_empty() => Value::Ranges(Ranges::default()),
            Some((open, close)) => {
                format!("{open}{}{close}", text.trim_matches([open, close])).parse()?
            }
            None => Value::Scalar(self.read_scalar(&text.to_ascii_uppercase())?),
        };
        Ok(Some(value).filter(|value| !value.is_empty()))
    }

    fn read_scalar(self, text: &str) -> Result<Scalar, String> {
        let (number, factor) = match text.strip_suffix("MB") {
            _ if !amount::is_bytes(&self.name) => (text, 1.0),
            Some(megabytes) => (megabytes, 1.0),
            None => (text.strip_suffix("GB").unwrap_or(text), 1024.0),
        };
        number
            .parse()
            .and_then(|amount: Scalar| Scalar::from_f64(amount.to_f64() * factor))
            .map_err(|error| error.to_string())
    }
}

/// How resources are reserved, and which volume they are.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Pool {
    pub(crate) reservations: Vec<Reservation>,
    pub(crate) volume: Option<Volume>,
}

impl Pool {
    pub(crate) fn of(resource: &Resource) -> Self {
        Self { reservations: resource.reservations.clone(), volume: resource.volume }
    }

    /// The distinct pools, unreserved first.
    pub(crate) fn all<'a>(resources: impl Iterator<Item = &'a Resource>) -> Vec<Self> {
        let mut pools = vec![Self::default()];
        for pool in resources.map(Self::of) {
            if !pools.contains(&pool) {
                pools.push(pool);
            }
        }
        pools
    }

    pub(crate) fn resource(&self, column: Column, value: Value) -> Resource {
        let Column { name, provider, source, .. } = column;
        Resource {
            provider,
            source,
            reservations: self.reservations.clone(),
            volume: self.volume,
            ..Resource::new(name, value)
        }
    }

    /// Says only how it differs from a reservation for this role and principal.
    pub(crate) fn label(&self, role: Option<Name>, principal: Option<Name>) -> String {
        let Some(top) = self.reservations.last() else {
            return self
                .volume
                .map_or("Unreserved".to_owned(), |volume| format!("Volume {}", volume.id));
        };
        let mut label = match (self.volume, top) {
            (Some(volume), _) => return format!("Volume {}", volume.id),
            (_, Reservation::Static { .. }) => "Static",
            _ if self.reservations.len() > 1 => "Refined",
            _ => "Reserved",
        }
        .to_owned();
        if Some(top.role()) != role {
            label += &format!(" for {}", top.role());
        }
        if let Reservation::Dynamic { principal: by, labels, .. } = top {
            if *by != principal {
                label += &format!(" by {}", by.map_or("nobody", Name::as_str));
            }
            labels.iter().for_each(|(key, value)| label += &format!(", {key}={value}"));
        }
        label
    }
}
