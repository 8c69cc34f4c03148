//! The one tree that JSON, Python reprs and protobuf text all become.

/// `at` is where it starts in the paste, in bytes.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) at: usize,
    pub(super) shape: Shape,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Null,
    Text(String),
    /// Anything unquoted: a number, a boolean or the name of an enum's value.
    Word(String),
    List(Vec<Node>),
    /// A key may repeat, as in protobuf text.
    Map(Vec<(String, Node)>),
}

impl Node {
    pub(super) fn map(at: usize, fields: Vec<(&str, Self)>) -> Self {
        let fields = fields.into_iter().map(|(key, value)| (key.to_owned(), value));
        Self { at, shape: Shape::Map(fields.collect()) }
    }

    pub(super) fn text(at: usize, text: &str) -> Self {
        Self { at, shape: Shape::Text(text.to_owned()) }
    }

    pub(super) fn fields(&self) -> &[(String, Self)] {
        match &self.shape {
            Shape::Map(fields) => fields,
            _ => &[],
        }
    }

    /// The first field with this v1 name, however it is spelled.
    pub(super) fn get(&self, name: &str) -> Option<&Self> {
        let is_it = |(key, value): &&(String, Self)| {
            // A state of many agents asks this millions of times, mostly of plain keys.
            let is_respelled = || {
                key.starts_with("slave")
                    || key.contains("_slave")
                    || key.bytes().any(|it| it.is_ascii_uppercase())
            };
            !matches!(value.shape, Shape::Null)
                && (key == name || is_respelled() && v1_name(key) == name)
        };
        self.fields().iter().find(is_it).map(|(_, value)| value)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// A list's members, or else the node itself.
    pub(super) fn members(&self) -> &[Self] {
        match &self.shape {
            Shape::List(members) => members,
            Shape::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        match &self.shape {
            Shape::Text(text) | Shape::Word(text) => Some(text),
            _ => None,
        }
    }
}

pub(super) fn snake_case(key: &str) -> String {
    let mut name = String::new();
    let mut follows_lowercase = false;
    for c in key.chars() {
        if c.is_ascii_uppercase() && follows_lowercase {
            name.push('_');
        }
        follows_lowercase = c.is_ascii_lowercase();
        name.push(c.to_ascii_lowercase());
    }
    name
}

/// In snake_case, and with agents for slaves.
pub(super) fn v1_name(key: &str) -> String {
    snake_case(key).replace("slave", "agent")
}
