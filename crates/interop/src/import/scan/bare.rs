//! Where protobuf text with no outer braces starts and ends.

use crate::import::limits::MEMBERS;
use crate::import::schema::{self, Field};
use crate::import::tree::{Node, v1_name};

/// Whether `word` is the first field of a message with no outer braces.
pub(super) fn starts_text_format(word: &str, after: &str) -> bool {
    if !after.starts_with([' ', ':', '{']) {
        return false;
    }
    let (is_known, start) = (|| belongs(word, &[]), after.trim_start_matches([' ', ':']));
    match word {
        "type" => after.starts_with(':') && pattern!(r"^[A-Z_]{3,}\s").is_match(start),
        "name" | "user" => after.starts_with(':') && start.starts_with('"'),
        _ => {
            start.starts_with(['{', '<'])
                && is_known()
                && pattern!(r"^.\s*[a-z_]+ ?[:{<]").is_match(start)
        }
    }
}

/// Whether some message has this field beside the earlier ones. A repeat starts the next message.
pub(super) fn belongs(key: &str, earlier: &[(String, Node)]) -> bool {
    let name = v1_name(key);
    let mut distinct: Vec<_> = earlier.iter().map(|(key, _)| key.as_str()).collect();
    distinct.dedup();
    earlier.len() <= MEMBERS
        && schema::OUTERMOST.iter().any(|message| {
            let repeats = matches!(
                message.field(&name),
                Some((_, Field::Many(_) | Field::Ids | Field::Texts))
            ) || matches!(name.as_str(), "attributes" | "limits");
            message.knows(&name)
                && (repeats || !distinct.contains(&key))
                && distinct.iter().all(|other| message.knows(&v1_name(other)))
        })
}
