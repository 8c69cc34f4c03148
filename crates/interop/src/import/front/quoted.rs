//! A quoted string, with the escapes of JSON, Python and protobuf text.

const STRAIGHT: [char; 2] = ['"', '\''];
const CURLY_DOUBLE: [char; 4] = ['“', '”', '„', '"'];
const CURLY_SINGLE: [char; 3] = ['‘', '’', '\''];

pub(super) fn is_quote(c: char) -> bool {
    CURLY_DOUBLE.contains(&c) || CURLY_SINGLE.contains(&c)
}

/// The string at the start of `text`, and its length there. `None` if it does not end on its line.
pub(in crate::import) fn read(text: &str) -> Option<(String, usize)> {
    let open = text.chars().next()?;
    let closers: &[char] = match open {
        _ if STRAIGHT.contains(&open) => &[open],
        _ if CURLY_DOUBLE.contains(&open) => &CURLY_DOUBLE,
        _ => &CURLY_SINGLE,
    };
    let (string, length) = until(&text[open.len_utf8()..], closers);
    let closer = text[open.len_utf8() + length..].chars().next().filter(|&c| c != '\n')?;
    Some((string, open.len_utf8() + length + closer.len_utf8()))
}

/// From inside a string in double quotes up to its end, or that of the line, and the length of that.
pub(in crate::import) fn rest_of_string(text: &str) -> (String, usize) {
    until(text, &['"'])
}

fn until(text: &str, closers: &[char]) -> (String, usize) {
    let (mut bytes, mut at) = (Vec::new(), 0);
    while let Some(c) = text[at..].chars().next().filter(|c| *c != '\n' && !closers.contains(c)) {
        at += c.len_utf8();
        match c {
            '\\' => at += escape(&text[at..], &mut bytes),
            _ => push(&mut bytes, c),
        }
    }
    (decode(bytes), at)
}

/// Protobuf escapes the bytes of UTF-8, and Python those of Latin-1.
fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect())
}

fn push(bytes: &mut Vec<u8>, c: char) {
    bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
}

/// Reads what follows a backslash, and returns its length.
fn escape(text: &str, bytes: &mut Vec<u8>) -> usize {
    let number = |from: usize, digits: usize, radix| {
        let digits = text.get(from..from + digits).filter(|digits| !digits.starts_with('+'))?;
        u16::from_str_radix(digits, radix).ok()
    };
    let Some(c) = text.chars().next().filter(|&c| c != '\n') else { return 0 };
    match (c, number(1, 4, 16), number(1, 2, 16), number(0, 3, 8)) {
        ('u', Some(unit), ..) => {
            let is_pair = (0xd800..0xdc00).contains(&unit) && text[5..].starts_with("\\u");
            let low = number(7, 4, 16).filter(|_| is_pair);
            let units: Vec<_> = [unit].into_iter().chain(low).collect();
            bytes.extend(String::from_utf16_lossy(&units).bytes());
            return 6 * units.len() - 1;
        }
        ('x', _, Some(byte), _) | (_, _, _, Some(byte)) => {
            bytes.push(byte as u8);
            return 3;
        }
        ('n', ..) => bytes.push(b'\n'),
        ('t', ..) => bytes.push(b'\t'),
        ('r', ..) => bytes.push(b'\r'),
        ('b', ..) => bytes.push(8),
        ('f', ..) => bytes.push(12),
        _ => push(bytes, c),
    }
    c.len_utf8()
}
