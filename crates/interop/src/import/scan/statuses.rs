//! Finds statuses in the text that no other front end has read.

use super::Scanner;
use crate::import::front::told;
use crate::import::item::{Item, body, text};
use crate::import::limits::MESSAGES;

/// Two executors, as the master prints them, are never longer.
const LONGEST_MESSAGE: usize = 200_000;
/// A line with more text than this is a payload, and not a print.
const LONGEST_LINE: usize = 20_000;

impl Scanner<'_> {
    /// The end of the line, or of a message that goes on to print two executors between rules.
    pub(super) fn message_end(&self, at: usize, end: usize) -> usize {
        let rest = &self.text[end..self.text.floor_char_boundary(end + LONGEST_MESSAGE)];
        if !self.text[at..end].contains("ExecutorInfo is not compatible")
            || !rest.trim_start().starts_with("-----")
        {
            return end;
        }
        let (mut length, mut rules) = (0, 0);
        for line in rest.split_inclusive('\n') {
            if rules == 3 && line.trim() != "'" {
                break;
            }
            rules += usize::from(line.trim_start().starts_with("-----"));
            length += line.len();
        }
        end + length
    }

    pub(super) fn statuses(&mut self, until: usize) {
        let found = &mut self.found;
        let sent: Vec<_> = found.items.iter().flat_map(Item::task_ids).map(str::to_owned).collect();
        let sent: Vec<_> = sent.iter().map(String::as_str).collect();
        let operations = found.items.iter().flat_map(Item::operations);
        let operations: Vec<_> = operations.filter_map(|it| text(&it["id"])).collect();
        let offers: Vec<_> = found.items.iter().flat_map(Item::offer_ids).collect();
        let mut read = found.spans.clone();
        read.sort_unstable();
        let (mut read, mut start, mut told) = (read.into_iter().peekable(), 0, Vec::new());
        for line in self.text[..until].split_inclusive('\n') {
            let (at, end) = (start, start + line.len());
            start = end;
            let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
            while read.next_if(|&(_, after)| after <= at).is_some() {}
            let is_inside = read.peek().is_some_and(|&(from, after)| from <= at && end <= after);
            if is_inside && found.flaws.is_empty() {
                continue;
            }
            let Some(place) = told::place(line, &offers).map(|place| at + place) else { continue };
            // The ids in a message that ends earlier on the line are not this status's.
            let mut own = at;
            while let Some((_, after)) = read.next_if(|&(_, end)| end <= place) {
                own = if self.text[..after].ends_with('}') { own.max(after) } else { own };
            }
            let is_read = read.peek().is_some_and(|&(from, _)| from <= place)
                && !found.flaws.iter().take(MESSAGES).any(|flaw| (at..end).contains(&flaw.at));
            if is_read || told.len() == MESSAGES {
                continue;
            }
            let line = &line[own - at..];
            let status = told::status(line, own, &sent)
                .or_else(|| told::operation_status(line, own, &operations));
            // A line may speak of a second task, or of a failure in words that name none.
            let state = status.as_ref().and_then(|it| text(&body(&it.json)["status"]["state"]));
            if state.and_then(told::failure).is_none() && found.omens.len() < MESSAGES {
                let words = told::failure(line).or_else(|| told::loss(line, &offers));
                found.omens.extend(words.map(|words| (at, words.as_str().to_owned())));
            }
            if let Some(status) = status {
                told.push(status);
                found.spans.push((at, end));
                found.notes.form(told::FORM);
            }
        }
        if !told.is_empty() {
            found.items.append(&mut told);
            found.items.sort_by_key(|item| item.at);
        }
    }
}
