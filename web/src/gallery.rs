//! The scenarios that ship with the page.

#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: &'static str,
    pub group: &'static str,
    pub text: &'static str,
}

pub const GALLERY: &[Entry] = include!(concat!(env!("OUT_DIR"), "/gallery.rs"));

impl Entry {
    pub(crate) fn title(&self) -> &'static str {
        self.first_line("title ")
    }

    pub(crate) fn summary(&self) -> &'static str {
        self.first_line("description ")
    }

    fn first_line(&self, keyword: &str) -> &'static str {
        self.text.lines().find_map(|line| line.strip_prefix(keyword)).unwrap_or_default()
    }

    /// The whole text is searched, so a state or reason finds the runs that expect it.
    pub(crate) fn matches(&self, query: &str) -> bool {
        let text = [self.name, self.group, self.text].join(" ").to_ascii_lowercase();
        query.to_ascii_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}
