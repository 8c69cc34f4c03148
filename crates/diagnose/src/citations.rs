//! How a line is referred to.

use offerlab_wire::Claim;

use crate::survey::{Cite, File};

pub(crate) struct Citations(Vec<String>);

impl Citations {
    pub(crate) fn of(files: &[File]) -> Self {
        let short =
            |file: &File| file.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let is_unique = |name: &String| files.iter().filter(|it| short(it) == *name).count() == 1;
        let name = |file| Some(short(file)).filter(is_unique).unwrap_or_else(|| file.name.clone());
        Self(files.iter().map(name).collect())
    }

    pub(crate) fn line(&self, Cite { file, line }: Cite) -> String {
        match self.0.get(file).filter(|_| self.0.len() > 1) {
            Some(name) => format!("{name}:{}", line + 1),
            None => format!("line {}", line + 1),
        }
    }

    pub(crate) fn claim(&self, text: String, cites: impl IntoIterator<Item = Cite>) -> Claim {
        Claim { text, lines: cites.into_iter().map(|cite| self.line(cite)).collect() }
    }
}
