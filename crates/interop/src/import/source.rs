//! The paste with its log prefixes blanked out, so that every line and column keeps its number.

mod chunks;
mod markdown;

use std::borrow::Cow;

use super::ImportError;
use super::notes::Flaw;
pub(super) use markdown::mended;

/// Lines shorter than this were not wrapped by a terminal or a mail program.
const NARROWEST_WRAP: usize = 40;
/// How many lines are enough to tell which way a log runs.
const STAMPS: usize = 200;

#[derive(Default)]
pub(super) struct Source {
    pub(super) text: String,
    line_starts: Vec<usize>,
    /// Its lines are those of the paste from last to first.
    is_reversed: bool,
    pub(super) repairs: Vec<&'static str>,
}

impl Source {
    pub(super) fn new(paste: &str) -> Self {
        let joined = chunks::joined(paste);
        let mut lines = lines(joined.as_deref().unwrap_or(paste));
        let is_reversed = is_newest_first(&lines);
        if is_reversed {
            lines.reverse();
        }
        let chunked = joined.is_some().then_some("The chunks of an HTTP body were joined.");
        let turned = is_reversed.then_some("The newest line comes first, so it was read upwards.");
        Self {
            is_reversed,
            repairs: chunked.into_iter().chain(turned).collect(),
            ..Self::of(&lines)
        }
    }

    /// With the longest lines joined to the next, as if a terminal had cut them at its edge.
    pub(super) fn unwrapped(paste: &str) -> Option<Self> {
        let mut lines = lines(paste);
        let widths: Vec<_> = lines.iter().map(|line| line.chars().count()).collect();
        let width = widths.iter().copied().max().filter(|&width| width >= NARROWEST_WRAP)?;
        let (mut head, mut is_changed) = (0, false);
        for at in 1..lines.len() {
            if widths[at - 1] == width && widths[at] > 0 && prefix_length(&lines[at]) == 0 {
                let rest = std::mem::take(&mut lines[at]);
                lines[head].to_mut().push_str(&rest);
                is_changed = true;
            } else {
                head = at;
            }
        }
        is_changed.then(|| Self::of(&lines))
    }

    /// With each line that has no prefix joined to the log line above it, as if wrapped at a space.
    pub(super) fn rejoined(paste: &str) -> Option<Self> {
        let (mut lines, mut head, mut is_changed) = (lines(paste), None::<usize>, false);
        for at in 0..lines.len() {
            let line = lines[at].trim();
            let opens = line.contains("uses more resources") || line.contains("Total resources");
            if prefix_length(&lines[at]) > 0 || opens && head.is_none() {
                head = Some(at);
            } else if line.is_empty() || line.starts_with(['{', '`']) || line.starts_with("---") {
                head = None;
            } else if let Some(head) = head.filter(|&head| !lines[head].trim_end().ends_with('\''))
            {
                let rest = std::mem::take(&mut lines[at]);
                let whole = lines[head].to_mut();
                whole.truncate(whole.trim_end().len());
                whole.extend([" ", rest.trim()]);
                is_changed = true;
            }
        }
        is_changed.then(|| Self::of(&lines))
    }

    /// With each string of JSON that was wrapped at a space on one line again.
    pub(super) fn requoted(paste: &str) -> Option<Self> {
        let (mut lines, mut open, mut is_changed) = (lines(paste), None::<usize>, false);
        for at in 0..lines.len() {
            let line = &lines[at];
            let quotes = line.matches('"').count() - line.matches("\\\"").count();
            let (is_odd, is_json) = (quotes % 2 == 1, line.contains("\":"));
            match open {
                Some(head) => {
                    let rest = std::mem::take(&mut lines[at]);
                    lines[head].to_mut().extend([" ", rest.trim()]);
                    (open, is_changed) = (open.filter(|_| !is_odd), is_changed || is_odd);
                }
                None => open = (is_odd && is_json).then_some(at),
            }
        }
        is_changed.then(|| Self::of(&lines))
    }

    fn of(lines: &[Cow<str>]) -> Self {
        let mut source = Self::default();
        for line in lines {
            let (prefix, rest) = line.split_at(prefix_length(line));
            source.line_starts.push(source.text.len());
            source.text.extend(prefix.chars().map(|_| ' '));
            source.text.extend([rest, "\n"]);
        }
        source
    }

    /// The line and column of an offset, from 1.
    pub(super) fn place(&self, at: usize) -> (usize, usize) {
        let at = self.text.floor_char_boundary(at.min(self.text.trim_end().len()));
        let line = self.line_starts.partition_point(|&start| start <= at).max(1);
        let start = self.line_starts.get(line - 1).copied().unwrap_or(0);
        (self.line(at), self.text[start..at].chars().count() + 1)
    }

    pub(super) fn line(&self, at: usize) -> usize {
        let line = self.line_starts.partition_point(|&start| start <= at).max(1);
        if self.is_reversed { self.line_starts.len() + 1 - line } else { line }
    }

    pub(super) fn error(&self, flaw: Flaw) -> ImportError {
        let (line, column) = self.place(flaw.at);
        ImportError { line, column, message: flaw.cause }
    }
}

fn lines(paste: &str) -> Vec<Cow<'_, str>> {
    let lines = paste.trim_start_matches('\u{feff}').lines();
    let lines: Vec<_> = lines.flat_map(|line| line.trim_end_matches('\r').split('\r')).collect();
    unnumbered(&lines).unwrap_or(lines).into_iter().map(plain).collect()
}

/// Without the numbers that `cat -n` or an editor has put before all of the lines.
fn unnumbered<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    let split = |line: &&'a str| {
        let line = line.trim_start();
        let (number, rest) = line.split_once([' ', '\t', ':']).unwrap_or((line, ""));
        Some((number.parse::<u32>().ok()?, rest))
    };
    let (numbers, rests): (Vec<_>, Vec<_>) = lines.iter().map(split).collect::<Option<_>>()?;
    let counts_up = numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    (numbers.len() > 2 && counts_up).then_some(rests)
}

/// As `journalctl -r` and log viewers give it. Only glog's stamps are compared.
fn is_newest_first(lines: &[Cow<str>]) -> bool {
    let stamp = pattern!(r"\d{4} \d\d:\d\d:\d\d\.\d{6} ");
    let logged = lines.iter().take(STAMPS).filter_map(|line| line.split_once("pp:"));
    let stamps: Vec<_> = logged.filter_map(|(head, _)| Some(stamp.find(head)?.as_str())).collect();
    let pairs = |is: fn(&[&str]) -> bool| stamps.windows(2).filter(|pair| is(pair)).count();
    // Threads log slightly out of order, so two lines prove nothing.
    pairs(|pair| pair[0] > pair[1]) > 1 + 2 * pairs(|pair| pair[0] < pair[1])
}

/// Without a terminal's colours, a web page's spaces, or the JSON that a log shipper wraps it in.
fn plain(line: &str) -> Cow<'_, str> {
    let keys = ["log", "MESSAGE", "msg", "message"];
    // A record with fields of Mesos's beside its message is a payload itself.
    let is_payload = |it: &serde_json::Value| {
        it["type"].is_string()
            || !it["state"].is_null()
            || !it["resources"].is_null()
            || it.as_str().is_some_and(|word| word.starts_with("TASK_") && !word.contains(' '))
    };
    if line.starts_with("{\"")
        && let Some(key) = keys.iter().find(|key| line.contains(&format!("\"{key}\":")))
        && let Ok(record) = serde_json::from_str::<serde_json::Value>(line)
        && let Some(inner) = record[key].as_str()
        && record["state"].is_null()
        && record.as_object().is_some_and(|fields| !fields.values().any(is_payload))
    {
        return inner.trim_end().replace(['\n', '\r'], " ").into();
    }
    match line.contains(['\u{1b}', '\u{a0}']) {
        true => pattern!(r"\x1b\[[0-9;]*[mK]").replace_all(line, "").replace('\u{a0}', " ").into(),
        false => line.into(),
    }
}

/// Mail quoting, syslog, glog, Docker and the usual Java layouts, in any combination.
fn prefix_length(line: &str) -> usize {
    let stamp = pattern!(concat!(
        r"^(?:(?:> ?)+ |[\w.-]+ +\| ",
        r"|[IWEF]\d{4,8} \d\d:\d\d:\d\d\.\d+ +\d+ [\w.-]+:\d+\] ?",
        r"|[A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d(?:\.\d+)? \S+ [^\s:]+: ?",
        r"|\[?(?:\d{2,4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d)?\]?:? +",
        r"|\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL) *\]?:? +)",
    ));
    let origin = pattern!(concat!(
        r"^(?:\[[\w .:#@/-]+\]:? +|- |std(?:out|err) [FP] |(?:\S+ )?[\w.-]+\[\d+\]: ",
        r"|[\w$]+(?:\.[\w$]+)+(?::\w+)?(?:\(\d+\))?:? +|[A-Z]\w*[a-z][A-Z]\w*(?::| -) )",
    ));
    // Most lines of a payload start with a space, a quote or a bracket, and need no search.
    if line.starts_with([' ', '\t', '"', '{', '}']) {
        return 0;
    }
    // A `>` alone closes a message in protobuf text.
    let quoted = line.trim_start_matches('>');
    let mut length =
        if quoted.is_empty() || quoted.starts_with(' ') { 0 } else { line.len() - quoted.len() };
    for _ in 0..8 {
        let rest = &line[length..line.floor_char_boundary(length + 200)];
        let Some(found) = stamp.find(rest).or_else(|| origin.find(rest).filter(|_| length > 0))
        else {
            break;
        };
        length += found.end();
        // What follows glog's prefix is Mesos's own text.
        if found.as_str().starts_with(['I', 'W', 'E', 'F']) && found.as_str().contains("pp:") {
            break;
        }
    }
    length
}
