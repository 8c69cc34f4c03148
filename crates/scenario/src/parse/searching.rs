//! The lines `search from here` and `found`.

use super::Parser;
use super::words::{Parsed, Words};
use crate::Discovery;
use crate::script::{Marker, Statement};

impl Parser {
    pub(super) fn search_start(&mut self, words: &mut Words) -> Parsed<Statement> {
        let ahead = words.offset();
        if !(words.eat("from") && words.eat("here")) {
            return Err(words.error("this line is not complete", "Write `search from here`."));
        } else if std::mem::replace(&mut self.has_search_start, true) {
            return Err(words.error("a search has only one start", "Remove one of these lines."));
        }
        Ok(Statement::Marker { ahead, marker: Marker::Search })
    }
}

impl Words<'_> {
    pub(super) fn discovery(&mut self) -> Parsed<Statement> {
        let (ahead, is_shortest) = (self.offset(), self.eat("shortest"));
        let is_violation = self.eat("violation");
        if !is_violation && !self.eat("example") {
            let help = "Write `found violation TITLE` or `found example TITLE`.";
            return Err(self.error("this line does not say what was found", help));
        }
        let discovery = Discovery { title: self.rest().to_owned(), is_violation, is_shortest };
        Ok(Statement::Marker { ahead, marker: Marker::Found(discovery) })
    }
}
