//! Characters that can make a text look other than it is.

/// Control characters, line separators, and the marks that change the direction of text.
pub(super) fn misleads(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// In JSON they can stand only inside a string, where an escape means the same.
pub fn json(text: &str) -> String {
    replaced(text, |c| format!("\\u{:04x}", u32::from(c)))
}

/// In a scenario's names, percent-encoding means the same.
pub(super) fn scenario(text: &str) -> String {
    replaced(text, |c| {
        c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("%{byte:02X}")).collect()
    })
}

fn replaced(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match misleads(c) && !matches!(c, '\n' | '\t') {
            true => out.push_str(&escape(c)),
            false => out.push(c),
        }
    }
    out
}
