//! A status in a scheduler's own words, such as `web-1 is in state TASK_ERROR: …`.

use serde_json::json;

use crate::import::item::{Item, Kind};
use crate::import::message;
use crate::v1::write;

pub(in crate::import) const FORM: &str = "printed status";

/// For a task that its line does not name.
pub(in crate::import) const UNNAMED: &str = "(unnamed)";

/// What follows `task` in a sentence, and is not a task's id.
const PROSE: &str = "and are but does ended error errored failed fails for from gets got group has \
    id in is launch launched mixes of on or received reuses should state status stays that the to \
    update updates uses was went which with";

/// In lower case, a part of each thing that [`place`] looks for.
const SIGNS: &str = "task,executorinfo,operation,offer,accept,reason_,failed to,40,41,50";

/// Where a line has a state, one of the master's reasons to refuse a task, or a word of failure.
pub(in crate::import) fn place(line: &str, offers: &[&str]) -> Option<usize> {
    // Patterns are slow, and most lines have none of these.
    let lower = line.to_ascii_lowercase();
    SIGNS.split(',').any(|sign| lower.contains(sign)).then_some(())?;
    let found = state(line).map(|found| found.start()).or_else(|| message::start(line));
    found.or_else(|| Some(failure(line).or_else(|| loss(line, offers))?.start()))
}

/// Words that say that some task, operation or call has gone wrong.
pub(in crate::import) fn failure(line: &str) -> Option<regex_lite::Match<'_>> {
    pattern!(concat!(
        r"(?i:\b(?:task|operation)_?(?:error|failed|lost|dropped|gone|unknown)\b)",
        r"|\b(?:40\d|41\d|50\d) (?:Bad Request|Unauthorized|Forbidden|Not Found|Method Not Allowed",
        r"|Not Acceptable|Conflict|Unsupported Media Type|Internal Server Error|Service Unavailable)",
        r"|(?i:\b(?:response|status|status.?code|HTTP/[\d.]+)\W{1,3}(?:40\d|41\d|50\d)\b)",
        r"|Failed to (?:validate|convert JSON|parse body)|\bREASON_\w*(?:INVALID|UNAUTHORIZED)\w*",
        r"|(?:Dropping|Ignoring|Refusing) (?:ACCEPT call|accept offers|launch tasks)",
    ))
    .find(line)
}

/// Words that say that one of these offers was gone.
pub(in crate::import) fn loss<'a>(line: &'a str, offers: &[&str]) -> Option<regex_lite::Match<'a>> {
    let found = pattern!(r"(?i)rescind\w*|no longer valid").find(line)?;
    words(line).any(|word| offers.contains(&word)).then_some(found)
}

/// The status of one of the operations that the paste sends, by their ids.
pub(in crate::import) fn operation_status(line: &str, at: usize, sent: &[&str]) -> Option<Item> {
    let state = pattern!(r"\bOPERATION_(?:ERROR|FAILED|DROPPED|FINISHED)\b").find(line)?;
    let name = words(line)
        .find(|word| sent.contains(word))
        .filter(|_| !is_talk(&line[..state.start()]))?;
    let message = Some(bare(&line[state.end()..])).filter(|words| !words.is_empty());
    let status =
        json!({"operation_id": {"value": name}, "state": state.as_str(), "message": message});
    let event = write::tagged("UPDATE_OPERATION_STATUS", json!({"status": write::message(status)}));
    Some(Item::new(at, Kind::Event, event))
}

fn is_talk(before: &str) -> bool {
    pattern!(r"(?i)\b(?:never|not|no|expect\w*|wait\w*|until|should|would|without|if|why)\b|n't\b")
        .is_match(before)
}

fn bare(words: &str) -> &str {
    words.trim_matches(|c: char| c.is_whitespace() || "\"':,}".contains(c))
}

fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let is_part = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    line.split(move |c| !is_part(c)).map(|word| word.trim_end_matches('.'))
}

/// Of `TASK_STAGING -> TASK_LOST`, the state that is reached.
fn state(line: &str) -> Option<regex_lite::Match<'_>> {
    let states = pattern!(concat!(
        r"\bTASK_(?:STAGING|STARTING|RUNNING|KILLING|FINISHED|FAILED|KILLED|ERROR|LOST|DROPPED",
        r"|UNREACHABLE|GONE_BY_OPERATOR|GONE|UNKNOWN)\b",
    ));
    let mut states = states.find_iter(line);
    let first = states.next()?;
    let is_reached = |next: &regex_lite::Match| {
        matches!(line[first.end()..next.start()].trim(), "->" | "=>" | "→" | "to")
    };
    Some(states.next().filter(is_reached).unwrap_or(first))
}

/// `None` if the line only talks about a state. `sent` are the tasks that the paste launches.
pub(in crate::import) fn status(line: &str, at: usize, sent: &[&str]) -> Option<Item> {
    let (state, known) = (state(line), message::start(line));
    let before = &line[..state.map(|it| it.start()).or(known)?];
    let after = state.map_or("", |it| &line[it.end()..]);
    let name = task(line, sent);
    // A log's prefix has been blanked out.
    let is_printed = line.starts_with("      ")
        || before.trim_end().ends_with([':', '=', '"', '\''])
        || before.ends_with(" is in state ")
        || after.contains("REASON_");
    let is_error = state.is_some_and(|it| it.as_str() == "TASK_ERROR");
    let is_failure = state.is_some_and(|it| failure(it.as_str()).is_some());
    // With a failure further on, there is no telling which state is whose.
    let is_mixed =
        !is_failure && self::state(after).is_some_and(|it| failure(it.as_str()).is_some());
    let is_record = (is_printed || is_failure) && name.is_some() && !is_talk(before);
    if is_mixed || !is_record && known.is_none() {
        return None;
    }
    let labelled = pattern!(r#"(?is)\b(?:message|msg)["']?\s*[:= ]\s*["']?(.+)"#).captures(after);
    let words = labelled.and_then(|found| found.get(1)).map(|it| it.as_str());
    let words = words.or(known.map(|start| &line[start..])).or(is_error.then_some(after));
    let words = bare(words.unwrap_or_default());
    let otherwise = if message::is_about_offers(words) { "TASK_LOST" } else { "TASK_ERROR" };
    let mut status = json!({
        "task_id": {"value": name.unwrap_or(UNNAMED)},
        "state": state.map_or(otherwise, |it| it.as_str()),
    });
    if !words.is_empty() {
        status["message"] = words.into();
    }
    if let Some(reason) = pattern!(r"\bREASON_\w+").find(line) {
        status["reason"] = reason.as_str().into();
    }
    let mut item =
        Item::new(at, Kind::Event, json!({"type": "UPDATE", "update": {"status": status}}));
    let framework = pattern!(r" of framework ([\w-]+)").captures(line);
    item.logged.framework_id = framework.map(|found| found[1].to_owned());
    Some(item)
}

/// The id of the task that a line is about.
pub(in crate::import) fn task<'a>(line: &'a str, sent: &[&str]) -> Option<&'a str> {
    let line = line.lines().next()?;
    let mut words = words(line);
    let patterns = [
        pattern!(r#"(?i)\btask[_ ]?id\W{1,6}(?:value\W{1,4})?(\w[\w.:@-]*)"#),
        pattern!(r#"\b[Tt]ask["']?[ :=]+["'`\[]?(\w[\w.:@-]*)"#),
        pattern!(r"\bduplicate ID: (\w[\w.:@-]*)"),
        pattern!(r#"(\w+[\d_.-][\w.-]*)["'\]]?:? +(?:[a-z]+ |-> ){0,4}TASK_[A-Z]"#),
        pattern!(r#"\bTASK_[A-Z_]+ (?:for|of|from) ["'\[]?(\w+[\d_.-][\w.-]*)"#),
    ];
    let is_id = |word: &&str| {
        !word.starts_with("TASK_")
            && !PROSE.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
    };
    let named = || {
        let found = patterns.into_iter().flat_map(|pattern| pattern.captures_iter(line));
        found.filter_map(|it| Some(it.get(1)?.as_str().trim_end_matches(['.', ':']))).find(is_id)
    };
    // A plain word, such as `web`, may be there by chance.
    let is_sent = |word: &&str| sent.contains(word);
    let telling = words.clone().filter(is_sent).find(|word| !word.chars().all(char::is_alphabetic));
    // An id such as `ct:14:job` is not one word.
    let unusual = || {
        let ids = sent.iter().filter(|id| self::words(id).nth(1).is_some());
        let is_whole = |end: usize| !line[end..].starts_with(char::is_alphanumeric);
        let found =
            ids.filter_map(|id| line.match_indices(*id).find(|(at, _)| is_whole(at + id.len())));
        found.map(|(_, id)| id).max_by_key(|id| id.len())
    };
    telling.or_else(unusual).or_else(named).or_else(|| words.find(is_sent))
}
