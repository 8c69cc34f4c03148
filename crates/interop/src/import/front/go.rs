//! What Go prints for a message: `&Offer{Id:&OfferID{Value:*o1,},Resources:[&Resource{…} …],}`.

use crate::import::limits::{NESTING, VALUES};
use crate::import::notes::{Flaw, Reading};
use crate::import::tree::{Node, Shape, snake_case};

pub(in crate::import) const FORM: &str = "Go print";

/// Whether a message starts here, with its type.
pub(in crate::import) fn starts(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_uppercase())
        && pattern!(r"^\w+\{[A-Z]\w*:").is_match(&text[..text.floor_char_boundary(120)])
}

/// The message at the start of `text`, and its length.
pub(in crate::import) fn read(text: &str, base: usize) -> Reading<(Node, usize)> {
    let mut parser = Parser { text, base, at: 0, values: 0 };
    parser.value(0, false).map(|node| (node, parser.at))
}

struct Parser<'a> {
    text: &'a str,
    base: usize,
    at: usize,
    values: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip(&mut self, is_skipped: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.len() - rest.trim_start_matches(is_skipped).len();
        self.at += length;
        &rest[..length]
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_there = self.rest().starts_with(token);
        self.at += if is_there { token.len() } else { 0 };
        is_there
    }

    /// Passes the name of a type and its opening brace, if they come next.
    fn opens(&mut self) -> bool {
        let start = self.at;
        self.skip(|c| c.is_ascii_alphanumeric() || "&*_.".contains(c));
        let opens = self.eat("{");
        if !opens {
            self.at = start;
        }
        opens
    }

    fn value(&mut self, depth: usize, is_member: bool) -> Reading<Node> {
        let at = self.base + self.at;
        self.values += 1;
        if depth > NESTING {
            return Err(Flaw::limit(at, format!("nesting is limited to {NESTING} levels.")));
        } else if self.values > VALUES {
            return Err(Flaw::limit(at, format!("one message is limited to {VALUES} values.")));
        }
        let shape = if self.eat("[]") {
            Shape::List(if self.opens() { self.members("}", depth)? } else { Vec::new() })
        } else if self.eat("[") {
            Shape::List(self.members("]", depth)?)
        } else if self.rest().starts_with("map[string]") {
            self.at += "map[string]".len();
            return self.value(depth + 1, is_member);
        } else if self.opens() {
            Shape::Map(self.fields(depth)?)
        } else {
            self.word(is_member)
        };
        Ok(Node { at, shape })
    }

    /// Nothing is quoted, so a value ends where the next field or a closing brace begins.
    fn word(&mut self, is_member: bool) -> Shape {
        let rest = self.rest();
        let end = match is_member {
            true => rest.find([' ', ',', ']', '}', '\n']),
            false => pattern!(r",\s*\}|,\n?[A-Z]\w*:").find(rest).map(|found| found.start()),
        };
        let word = &rest[..end.unwrap_or(rest.len())];
        self.at += word.len();
        match word {
            "" | "nil" | "<nil>" => Shape::Null,
            _ => Shape::Word(word.strip_prefix('*').unwrap_or(word).to_owned()),
        }
    }

    fn members(&mut self, close: &str, depth: usize) -> Reading<Vec<Node>> {
        let mut members = Vec::new();
        loop {
            self.skip(|c| c.is_whitespace() || c == ',');
            if self.eat(close) {
                return Ok(members);
            } else if self.rest().is_empty() || self.rest().starts_with([']', '}']) {
                return Err(self.cut());
            }
            members.push(self.value(depth + 1, true)?);
        }
    }

    fn fields(&mut self, depth: usize) -> Reading<Vec<(String, Node)>> {
        let mut fields = Vec::new();
        loop {
            self.skip(|c| c.is_whitespace() || c == ',');
            if self.eat("}") {
                return Ok(fields);
            }
            let key = self.skip(|c| c.is_ascii_alphanumeric() || c == '_');
            if key.is_empty() || !self.eat(":") {
                return Err(self.cut());
            }
            self.skip(|c| c == ' ');
            let value = self.value(depth + 1, false)?;
            let is_empty = matches!(&value.shape, Shape::List(members) if members.is_empty());
            if !key.starts_with("XXX_") && !is_empty {
                fields.push((snake_case(key), value));
            }
        }
    }

    fn cut(&self) -> Flaw {
        let cause = "Go's print of a message breaks off here. Is it cut? If it was printed with \
                     `%+v`, log its `String()` or its JSON.";
        Flaw::new(self.base + self.at, cause)
    }
}
