//! The words of one shell command, each with its place, which a library's splitter would lose.

pub(super) struct Word {
    /// Where its text starts, past any opening quote.
    pub(super) at: usize,
    pub(super) text: String,
}

/// The words of the command at the start of `text`, and its length. A quote may be left open.
pub(super) fn words(text: &str) -> (Vec<Word>, usize) {
    let (mut words, mut word) = (Vec::new(), None::<Word>);
    let (mut chars, mut quote, mut end) = (text.char_indices().peekable(), None, text.len());
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map(|&(_, next)| next);
        // sh, cmd and PowerShell each have their own mark, and copies often add a space after it.
        let continues = || text[at + 1..].trim_start_matches([' ', '\t']).starts_with('\n');
        let kept = match (quote, c) {
            (None, '\\' | '^' | '`') if continues() => {
                chars.find(|&(_, c)| c == '\n');
                continue;
            }
            (None, '\n') if !text[at + 1..].trim_start_matches([' ', '\t']).starts_with('-') => {
                end = at;
                break;
            }
            (None, _) if c.is_whitespace() => {
                words.extend(word.take());
                continue;
            }
            (None, '$') if next == Some('\'') => {
                chars.next();
                quote = Some('$');
                None
            }
            (None, '\'' | '‘' | '"' | '“') => {
                quote = Some(c);
                None
            }
            (Some('\'' | '$'), '\'') | (Some('‘'), '’') | (Some('"'), '"') | (Some('“'), '”') =>
            {
                quote = None;
                None
            }
            (Some('$'), '\\') => chars.next().map(|(_, c)| if c == 'n' { '\n' } else { c }),
            (None, '\\') => chars.next().map(|(_, c)| c),
            (Some('"'), '\\') if next.is_some_and(|next| "\"\\$`\n".contains(next)) => {
                chars.next().map(|(_, c)| c)
            }
            _ => Some(c),
        };
        let at = if kept.is_some() { at } else { at + c.len_utf8() };
        word.get_or_insert(Word { at, text: String::new() }).text.extend(kept);
    }
    words.extend(word);
    (words, end)
}
