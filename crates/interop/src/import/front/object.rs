//! One forgiving parser for JSON, Python reprs and protobuf text format.
//!
//! They differ only in quotes and separators. Whatever departs from JSON in a payload with quoted
//! keys is a repair, and would earn a 400.

use offerlab_resources::ScalarError;

use super::quoted;
use crate::import::limits::{NESTING, VALUES};
use crate::import::notes::{Flaw, Notes, Reading, excerpt};
use crate::import::tree::{Node, Shape};

pub(in crate::import) const JSON: &str = "JSON";
pub(in crate::import) const TEXT_FORMAT: &str = "protobuf text format";
const PYTHON: &str = "Python repr";

pub(in crate::import) struct Parser<'a> {
    text: &'a str,
    /// Where `text` starts in the paste.
    base: usize,
    /// How far it has read in `text`.
    pub(in crate::import) at: usize,
    /// Set by the first key.
    pub(in crate::import) form: Option<&'static str>,
    pub(in crate::import) notes: Notes,
    values: usize,
}

impl<'a> Parser<'a> {
    pub(in crate::import) fn new(text: &'a str, base: usize) -> Self {
        Self { text, base, at: 0, form: None, notes: Notes::default(), values: 0 }
    }

    /// The object or list at the start of the text.
    pub(in crate::import) fn document(&mut self) -> Reading<Node> {
        self.value(0)
    }

    /// Protobuf text with no outer braces. It ends before the first key that does not belong.
    pub(in crate::import) fn bare_message(
        &mut self,
        belongs: impl Fn(&str, &[(String, Node)]) -> bool,
    ) -> Reading<Node> {
        self.form = Some(TEXT_FORMAT);
        let mut fields = Vec::new();
        loop {
            let end = self.at;
            self.skip_space();
            let key = self.word();
            if !belongs(key, &fields) || !self.rest().trim_start().starts_with([':', '{', '<']) {
                self.at = end;
                return Ok(Node { at: self.base, shape: Shape::Map(fields) });
            }
            fields.push((key.to_owned(), self.field_value(key, 0)?));
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn place(&self) -> usize {
        self.base + self.at
    }

    fn flaw<T>(&self, cause: impl Into<String>) -> Reading<T> {
        Err(Flaw::new(self.place(), cause))
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_there = self.rest().starts_with(token);
        self.at += if is_there { token.len() } else { 0 };
        is_there
    }

    /// `fault` completes "It has …".
    fn repair(&mut self, fault: &str, repair: &str, example: Option<&str>) {
        if self.form == Some(TEXT_FORMAT) {
            return;
        }
        let at = self.place();
        match example {
            Some(example) => self.notes.repairs.example(at, repair, example),
            None => self.notes.repairs.add(at, repair),
        }
        self.object_to(fault);
    }

    fn object_to(&mut self, fault: &str) {
        let text =
            format!("It has {fault}, so it is not JSON. Mesos would answer 400 Bad Request.");
        self.notes.objections.add(self.place(), &text);
    }

    /// Also passes comments, and the dots that stand for what a manual leaves out.
    fn skip_space(&mut self) {
        loop {
            self.at = self.text.len() - self.rest().trim_start().len();
            let rest = self.rest();
            let through = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
            if rest.starts_with("...") || rest.starts_with('…') {
                let text = "`...` stands for something left out, which is missing here too.";
                self.notes.skips.add(self.place(), text);
                self.object_to("`...`");
                self.notes.is_cut = true;
                self.at += rest.len() - rest.trim_start_matches(['.', '…']).len();
                self.eat(",");
            } else if rest.starts_with("//") || rest.starts_with('#') || rest.starts_with("/*") {
                self.repair("comments", "Comments were removed.", None);
                self.at += through(if rest.starts_with("/*") { "*/" } else { "\n" });
            } else {
                return;
            }
        }
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let is_part = |c: char| c.is_alphanumeric() || "_.+-$".contains(c);
        let word = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
        self.at += word.len();
        word
    }

    fn string(&mut self) -> Reading<Option<String>> {
        let prefix = usize::from(self.rest().starts_with(['u', 'b']));
        let rest = &self.rest()[prefix..];
        if !rest.starts_with(quoted::is_quote) {
            return Ok(None);
        }
        let Some((text, length)) = quoted::read(rest) else {
            return self.flaw("this string has no closing quote on its line. Is the paste cut?");
        };
        if !rest.starts_with(['"', '\'']) {
            self.repair("curly quotes", "Curly quotes were read as straight ones.", None);
        } else if self.form != Some(TEXT_FORMAT) && (prefix > 0 || rest.starts_with('\'')) {
            self.form = Some(PYTHON);
            let fault = "the single quotes of a Python repr (use `json.dumps`)";
            self.repair(fault, "Python's single quotes were read as JSON's double ones.", None);
        }
        self.at += prefix + length;
        Ok(Some(text))
    }

    fn value(&mut self, depth: usize) -> Reading<Node> {
        self.skip_space();
        let at = self.place();
        self.values += 1;
        if depth > NESTING {
            return Err(Flaw::limit(at, format!("nesting is limited to {NESTING} levels.")));
        } else if self.values > VALUES {
            return Err(Flaw::limit(at, format!("one message is limited to {VALUES} values.")));
        }
        let shape = if self.eat("{") {
            Shape::Map(self.sequence("}", |parser| parser.field(depth + 1))?)
        } else if self.eat("[") {
            Shape::List(self.sequence("]", |parser| parser.value(depth + 1))?)
        } else if self.form == Some(TEXT_FORMAT) && self.eat("<") {
            Shape::Map(self.sequence(">", |parser| parser.field(depth + 1))?)
        } else if let Some(text) = self.string()? {
            Shape::Text(text)
        } else if let Some(found) = self.placeholder() {
            self.repair("placeholders", "Placeholders were kept as names: {}.", Some(found));
            self.at += found.len();
            Shape::Text(found.to_owned())
        } else {
            self.unquoted()?
        };
        Ok(Node { at, shape })
    }

    fn placeholder(&self) -> Option<&'a str> {
        let rest = Some(self.rest()).filter(|rest| rest.starts_with(['<', '$']))?;
        Some(pattern!(r"^(?:<[\w .:-]+>|\$\{\w+\}|\$\w+)").find(rest)?.as_str())
    }

    fn unquoted(&mut self) -> Reading<Shape> {
        let mut word = self.word();
        while self.eat("::") {
            word = self.word();
        }
        let is_number = word.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c));
        Ok(Shape::Word(match word {
            "" => return self.unexpected("a value"),
            "null" | "None" | "nil" => return Ok(Shape::Null),
            "true" | "false" => word.to_owned(),
            "True" | "False" => {
                let repair = "Python's `True` and `False` were read as JSON's.";
                self.repair("Python's `True` or `False`", repair, None);
                word.to_ascii_lowercase()
            }
            _ if is_number => word.trim_end_matches(['L', 'f']).to_owned(),
            _ => {
                // It may be a secret, so it is not quoted.
                let repair = "Names without quotes, as in C++, were read as strings.";
                self.repair("names without quotes", repair, None);
                word.to_owned()
            }
        }))
    }

    fn unexpected<T>(&self, wanted: &str) -> Reading<T> {
        match self.rest().chars().next() {
            Some(c) => self.flaw(format!("{wanted} should come here, not `{c}`.")),
            None => self.flaw(format!("the text ends where {wanted} should come. Is it cut?")),
        }
    }

    fn sequence<T>(
        &mut self,
        close: &str,
        member: impl Fn(&mut Self) -> Reading<T>,
    ) -> Reading<Vec<T>> {
        let (mut members, mut has_comma) = (Vec::new(), false);
        loop {
            self.skip_space();
            if self.eat(close) {
                if has_comma {
                    self.repair("trailing commas", "Trailing commas were removed.", None);
                }
                return Ok(members);
            } else if self.rest().is_empty() || self.rest().starts_with(['}', ']']) {
                return self.unexpected(&format!("a closing `{close}`"));
            } else if !members.is_empty() && !has_comma {
                self.repair("a missing comma", "A missing comma was added.", None);
            }
            members.push(member(self)?);
            self.skip_space();
            has_comma = self.eat(",");
        }
    }

    fn field(&mut self, depth: usize) -> Reading<(String, Node)> {
        let key = match self.string()? {
            Some(key) => {
                self.form.get_or_insert(JSON);
                key
            }
            None if self.rest().starts_with(|c: char| c.is_ascii_alphabetic()) => {
                self.form.get_or_insert(TEXT_FORMAT);
                self.repair("keys without quotes", "Keys without quotes were read as keys.", None);
                self.word().to_owned()
            }
            None => return self.unexpected("a key"),
        };
        let value = self.field_value(&key, depth)?;
        Ok((key, value))
    }

    fn field_value(&mut self, key: &str, depth: usize) -> Reading<Node> {
        self.skip_space();
        let opens = self.form == Some(TEXT_FORMAT) && self.rest().starts_with(['{', '<']);
        if self.eat("=>") {
            self.repair(
                "the `=>` of a Ruby hash (use `to_json`)",
                "Ruby's `=>` was read as a colon.",
                None,
            );
        } else if !self.eat(":") && !opens {
            return self.unexpected(&format!("a colon after `{}`", excerpt(key)));
        }
        let value = self.value(depth)?;
        let is_whole = matches!(&value.shape, Shape::Word(word) if word.parse::<i64>().is_ok());
        if is_whole && matches!(self.rest().as_bytes(), [b',', b'0'..=b'9', ..]) {
            return self.flaw(format!("{}.", ScalarError::DecimalComma));
        }
        Ok(value)
    }
}
