//! The scenarios that ship with the page.

#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: &'static str,
    pub group: &'static str,
    pub text: &'static str,
}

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

    /// All but the frameworks' settings is searched, so a state or reason finds the runs that expect it.
    pub(crate) fn matches(&self, query: &str) -> bool {
        let mut text = [self.name, self.group].join(" ");
        for line in self.text.lines().filter(|line| !line.starts_with("framework ")) {
            text.extend([" ", line]);
        }
        text.make_ascii_lowercase();
        query.to_ascii_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}
