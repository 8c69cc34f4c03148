//! Finds the payloads in a paste, and hands each to its front end.

mod bare;
mod resources;
mod statuses;

use super::classify;
use super::front::master_log::MasterLog;
use super::front::object::{JSON, Parser, TEXT_FORMAT};
use super::front::request::{self, Request};
use super::front::{go, marathon, quoted, told};
use super::item::{self, Item, Kind};
use super::limits::{MEMBERS, MESSAGES};
use super::normalise::Normaliser;
use super::notes::{Flaw, Notes, Reading};
use super::source::Source;
use super::tree::Node;
use bare::{belongs, starts_text_format};

/// After so many broken payloads, no more time goes into finding where each ends.
const PATIENCE: usize = 20;
/// How JSON starts inside a string.
const ESCAPED: &str = "{\\\"";

#[derive(Default)]
pub(super) struct Found {
    pub(super) items: Vec<Item>,
    pub(super) notes: Notes,
    /// Payloads that looked like Mesos's, and could not be read.
    pub(super) flaws: Vec<Flaw>,
    /// The stretches of the text that were read, in order.
    pub(super) spans: Vec<(usize, usize)>,
    /// Where the text speaks of a failure that is tied to no task or operation, and its words.
    pub(super) omens: Vec<(usize, String)>,
}

struct Scanner<'a> {
    text: &'a str,
    found: Found,
    log: MasterLog,
    /// A raw HTTP request whose body is still to come.
    request: Option<Request>,
    /// Why a list of resources amid other text could not be read.
    loose_flaw: Option<Flaw>,
    /// The end of the line of the last such list, whose rest must not pass for a whole one.
    broken_until: usize,
}

pub(super) fn scan(source: &Source) -> Reading<Found> {
    let (found, log) = Default::default();
    let mut scanner = Scanner {
        text: &source.text,
        found,
        log,
        request: None,
        loose_flaw: None,
        broken_until: 0,
    };
    let (text, mut at, mut line_end) = (&source.text, 0, 0);
    while at < text.len() && scanner.found.items.len() < MESSAGES {
        let starts_line = at >= line_end;
        if starts_line {
            line_end = text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
        }
        let read = match starts_line {
            true => scanner.log_line(at, line_end).transpose(),
            false => None,
        };
        let end = match read.unwrap_or_else(|| scanner.payload(at)) {
            Ok(end) => end,
            Err(flaw) if flaw.is_fatal => return Err(flaw),
            Err(flaw) => scanner.give_up(at, flaw),
        };
        at = text.ceil_char_boundary(end.max(at + 1));
    }
    scanner.statuses(at.min(text.len()));
    let Scanner { mut found, loose_flaw, mut log, .. } = scanner;
    found.items.extend(log.unfinished().map(|(at, json)| Item::new(at, Kind::Framework, json)));
    if at < text.len() {
        let line = source.line(at);
        found
            .notes
            .left_out
            .push(format!("all from line {line} on, which is past {MESSAGES} messages"));
        found
            .notes
            .skips
            .add(at, &format!("All from here on: a paste is read up to {MESSAGES} messages."));
        found.spans.push((at, text.len()));
    }
    if found.items.iter().any(|item| !item.is_loose) {
        found.items.retain(|item| !item.is_loose);
    } else {
        found.flaws.extend(loose_flaw);
    }
    Ok(found)
}

impl Scanner<'_> {
    fn log_line(&mut self, at: usize, end: usize) -> Reading<Option<usize>> {
        let (is_long, end) = (self.message_end(at, end) > end, self.message_end(at, end));
        let Found { items, notes, spans, flaws, .. } = &mut self.found;
        match self.log.read(&self.text[at..end], at, items, notes) {
            Ok(false) if is_long => {
                items.extend(told::status(&self.text[at..end], at, &[]));
                notes.form(told::FORM);
            }
            Ok(false) => return Ok(None),
            Ok(true) => {}
            Err(flaw) if flaw.is_fatal => return Err(flaw),
            Err(flaw) => flaws.push(flaw),
        }
        spans.push((at, end));
        Ok(Some(end))
    }

    /// Reads whatever starts here, and returns where to go on.
    fn payload(&mut self, at: usize) -> Reading<usize> {
        let rest = &self.text[at..];
        // Java prints a list of messages as `[id {…}, id {…}]`.
        let is_java_list = rest.strip_prefix('[').is_some_and(|first| {
            let (word, after) = first.split_at(word_length(first));
            starts_text_format(word, after)
        });
        if rest.starts_with(ESCAPED) {
            return self.escaped_document(at);
        } else if rest.starts_with(['{', '[']) && !is_java_list {
            return self.document(at);
        }
        let word = word_length(rest);
        if word == 0 {
            Ok(at)
        } else if go::starts(rest) {
            let (node, length) = go::read(rest, at)?;
            let mut notes = Notes::default();
            notes.form(go::FORM);
            self.take(&node, notes, (at, at + length)).map(|()| at + length)
        } else if let Some((need, length)) = marathon::need(rest, at) {
            self.found.notes.form(marathon::FORM);
            self.found.items.push(need);
            self.found.spans.push((at, at + length));
            Ok(at + length)
        } else if let Some(request) = request::read(rest, at) {
            self.request(at, request)
        } else if starts_text_format(&rest[..word], &rest[word..]) {
            let mut parser = Parser::new(rest, at);
            let node = parser.bare_message(belongs)?;
            parser.notes.form(TEXT_FORMAT);
            let end = at + parser.at;
            self.take(&node, parser.notes, (at, end)).map(|()| end)
        } else {
            Ok(self.resources(at)?.unwrap_or(at + word))
        }
    }

    fn document(&mut self, at: usize) -> Reading<usize> {
        let mut parser = Parser::new(&self.text[at..], at);
        let node = match parser.document() {
            Ok(node) => node,
            Err(flaw) if flaw.is_fatal || has_mesos_key(&self.text[at..at + parser.at]) => {
                let has_no_key = parser.form.is_none() && !flaw.is_fatal;
                return if has_no_key { Ok(at) } else { Err(flaw) };
            }
            Err(_) => return Ok(at),
        };
        let (end, mut notes) = (at + parser.at, parser.notes);
        let mut forms = Notes::default();
        self.record_length(at, end, &mut forms);
        if let Some(mut request) = self.request.take() {
            request.check_headers(&node);
            forms.absorb(request.notes, true);
        }
        notes.form(parser.form.unwrap_or(JSON));
        forms.absorb(notes, true);
        let spans = self.found.spans.len();
        let taken = self.take(&node, forms, (at, end));
        self.pass(taken, (at, end))?;
        // A logger's record may hold a payload in one of its strings.
        let inner = (self.found.spans.len() == spans).then(|| self.text[at + 1..end].find(ESCAPED));
        Ok(inner.flatten().map_or(end, |offset| at + 1 + offset))
    }

    /// JSON that a logger has put inside a string.
    fn escaped_document(&mut self, at: usize) -> Reading<usize> {
        let (text, length) = quoted::rest_of_string(&self.text[at..]);
        let (mut parser, span) = (Parser::new(&text, at), (at, at + length));
        if has_mesos_key(&text) {
            parser.notes.form(JSON);
            let taken = parser.document().and_then(|node| self.take(&node, parser.notes, span));
            self.pass(taken, span)?;
        }
        Ok(span.1)
    }

    /// A payload that cannot be read is reported, and only a passed limit ends the scan.
    fn pass(&mut self, taken: Reading<()>, span: (usize, usize)) -> Reading<()> {
        match taken {
            Err(flaw) if !flaw.is_fatal => {
                self.found.flaws.push(flaw);
                self.found.spans.push(span);
                Ok(())
            }
            other => other,
        }
    }

    /// RecordIO puts a record's length in bytes on the line before it.
    fn record_length(&mut self, at: usize, end: usize, notes: &mut Notes) {
        let Some(before) = self.text[..at].strip_suffix('\n') else { return };
        let lead = before.trim_end_matches(|c: char| c.is_ascii_digit());
        let Ok(length) = before[lead.len()..].parse::<usize>() else { return };
        if lead.is_empty() || lead.ends_with(['\n', '}']) {
            notes.form("RecordIO stream");
            self.found.spans.push((lead.len(), at));
            if length.abs_diff(end - at) > 1 {
                notes
                    .repairs
                    .add(at, "A RecordIO length does not match its record, and was ignored.");
            }
        }
    }

    fn request(&mut self, at: usize, mut request: Request) -> Reading<usize> {
        let end = at + request.length;
        if !request.has_body() {
            self.found.spans.push((at, end));
            self.request = Some(request).filter(|_| self.text[at..].starts_with("POST"));
            return Ok(end);
        }
        let taken = request.message().and_then(|node| self.take(&node, request.notes, (at, end)));
        self.pass(taken, (at, end)).map(|()| end)
    }

    /// Keeps the messages in a tree, with the notes made in parsing it.
    fn take(&mut self, node: &Node, mut notes: Notes, span: (usize, usize)) -> Reading<()> {
        let is_text_format = [TEXT_FORMAT, go::FORM].iter().any(|form| notes.forms.contains(form));
        let (reader, mut items) =
            (&mut Normaliser { notes: &mut notes, is_text_format, is_call: false }, Vec::new());
        classify::collect(node, reader, &mut items)?;
        if items.is_empty() {
            return Ok(());
        }
        let is_call = |item: &Item| matches!(item.kind, Kind::Call | Kind::OperatorCall);
        let is_sent = items.iter().any(is_call);
        // A print is not what was sent, so only its content can be at fault.
        if is_text_format {
            notes.objections.retain(super::resource::REFUSED);
        }
        let (is_repaired, is_loose) =
            (is_sent && !notes.objections.is_empty(), !self.stands_out(span.0));
        let is_cut = notes.is_cut;
        self.found.notes.absorb(notes, is_sent);
        for item in items {
            let is_loose = is_loose && item.kind == Kind::Resources;
            // A status stands even if its message cannot be read.
            let read = self.log.read_status(&item, &mut self.found.items, &mut self.found.notes);
            self.found.flaws.extend(read.err());
            let is_overall = item.is_overall || self.follows_flag(span.0);
            self.keep(Item { is_repaired, is_cut, is_loose, is_overall, ..item }, span.0);
        }
        self.found.spans.push(span);
        Ok(())
    }

    /// Operations that follow each other make one ACCEPT, and resources one list.
    fn keep(&mut self, mut item: Item, start: usize) {
        let since = self.found.spans.last().map_or(0, |&(_, end)| end.min(start));
        let between = &self.text[since..start];
        let starts_call = || pattern!(r"(?i)accept|(?:perform|send)ing \d+").is_match(between);
        let agent = |call: &Item| {
            let mut tasks = call.operations().iter().flat_map(item::tasks);
            tasks.find_map(|task| item::text(&task["agent_id"])).map(str::to_owned)
        };
        match self.found.items.last_mut().filter(|last| {
            last.is_open
                && item.is_open
                && last.kind == item.kind
                && last.logged.outcomes.is_empty()
                && !last.logged.is_its_source
        }) {
            Some(last)
                if last.kind == Kind::Resources && item::members(&last.json).len() < MEMBERS =>
            {
                last.json
                    .as_array_mut()
                    .into_iter()
                    .zip(item.json.as_array_mut())
                    .for_each(|(a, b)| a.append(b));
            }
            Some(last)
                if last.kind == Kind::Call
                    && last.operations().len() < MEMBERS
                    && !starts_call()
                    && agent(last).zip(agent(&item)).is_none_or(|(a, b)| a == b) =>
            {
                item.operations()
                    .iter()
                    .for_each(|operation| _ = last.add_operation(operation.clone()));
                last.is_repaired |= item.is_repaired;
                last.is_cut |= item.is_cut;
            }
            _ => self.found.items.push(item),
        }
    }

    /// Returns where to go on, past the rest of the broken payload: its parts would mislead.
    fn give_up(&mut self, at: usize, flaw: Flaw) -> usize {
        let place = self.text.floor_char_boundary(flaw.at.max(at));
        let next_line = self.text[place..].find('\n').map_or(self.text.len(), |end| place + end);
        let is_one_line = !self.text[at..next_line].contains('\n');
        let mut depth = 0;
        let mut closes = |(offset, byte): (usize, u8)| {
            depth += i32::from(b"{[".contains(&byte)) - i32::from(b"}]".contains(&byte));
            (depth <= 0 && at + offset >= next_line).then_some(at + offset)
        };
        let end = match is_one_line || self.found.flaws.len() > PATIENCE {
            true => next_line,
            false => {
                self.text[at..].bytes().enumerate().find_map(&mut closes).unwrap_or(self.text.len())
            }
        };
        self.found.flaws.push(flaw);
        self.found.spans.push((at, end));
        end
    }
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

fn has_mesos_key(text: &str) -> bool {
    ["type", "resources", "_id", "Id", "scalar", "slaves", "offer"]
        .iter()
        .any(|key| text.contains(key))
}
