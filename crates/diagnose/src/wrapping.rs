//! Takes off what Docker, journald or a terminal has put around a line of a log.

use std::borrow::Cow;

use serde_json::Value as Json;

use crate::glog::Glog;

const ESCAPE: char = '\u{1b}';

pub(crate) fn bare(line: &str) -> Cow<'_, str> {
    let line = inside_json(line).map_or(Cow::Borrowed(line), Cow::Owned);
    if line.contains(ESCAPE) { Cow::Owned(without_colours(&line)) } else { line }
}

fn inside_json(line: &str) -> Option<String> {
    if !line.starts_with('{') {
        return None;
    }
    let record: Json = line.parse().ok()?;
    // Docker's and journald's fields hold a line of output, whatever it is. Others are told by glog's head.
    let named = ["log", "MESSAGE"].into_iter().find_map(|key| record[key].as_str());
    let mut texts = record.as_object()?.values().filter_map(Json::as_str);
    Some(named.or_else(|| texts.find(|it| Glog::read(it).is_some()))?.trim_end().to_owned())
}

fn without_colours(line: &str) -> String {
    let mut pieces = line.split(ESCAPE);
    let first = pieces.next();
    let rest = pieces.map(|piece| {
        let end = piece.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '[' | ';'));
        end.strip_prefix('m').unwrap_or(piece)
    });
    first.into_iter().chain(rest).collect()
}
