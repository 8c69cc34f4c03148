//! One kind of resource as a column of a form, and how its amounts are typed.

use offerlab_explain::amount;
use offerlab_resources::{DiskSource, Name, Ranges, Resource, Scalar, Value};
use serde::{Deserialize, Serialize};

/// What a resource is, and who owns it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
