//! What a paste suffers in a bug tracker or a chat that takes it for Markdown.

use std::borrow::Cow;

const ENTITIES: [(&str, &str); 5] =
    [("&quot;", "\""), ("&#39;", "'"), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];

/// The paste as it was before, with the same lines. `None` if it shows no damage.
pub(in crate::import) fn mended(paste: &str) -> Option<String> {
    let mut text = Cow::Borrowed(paste);
    let mut replace = |sign: &str, pattern: &regex_lite::Regex, with: &str| {
        if text.contains(sign)
            && let Cow::Owned(changed) = pattern.replace_all(&text, with)
        {
            text = changed.into();
        }
    };
    replace("\\_", pattern!(r"(\w)\\_"), "${1}_");
    replace("\\*", pattern!(r#"([("'])\\\*"#), "${1}*");
    // Two stars make italics, which come back as underscores or as nothing.
    replace("(_)", pattern!(r"(\w)\(_\)([:\[ (])"), "${1}(*)${2}");
    replace("(**)", pattern!(r"(\w)\(\*\*\)"), "${1}(*)");
    replace("em>)", pattern!(r"(\w)\(</?em>\)"), "${1}(*)");
    replace(":\\[", pattern!(r":\\\[([\d, -]+)\\\]"), ":[${1}]");
    replace("_\"", pattern!(r#"(role"?: ?")_""#), "${1}*\"");
    if paste.matches("():").nth(1).is_some() && !pattern!(r"-resources|_RESOURCES=").is_match(paste)
    {
        replace("():", pattern!(r"\b(cpus|mem|disk|ports|gpus)\(\):"), "${1}(*):");
    }
    // A paste with quotes of its own means its entities.
    if paste.contains("&quot;") && !paste.contains('"') {
        text =
            ENTITIES.iter().fold(text.into_owned(), |all, (from, to)| all.replace(from, to)).into();
    }
    match text {
        Cow::Owned(text) => Some(text),
        Cow::Borrowed(_) => None,
    }
}
