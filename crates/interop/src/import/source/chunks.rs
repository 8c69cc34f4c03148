//! HTTP's chunked encoding, as a capture or `curl --raw` shows it.

/// The paste with its body in one piece, if a header says that it is in chunks.
pub(super) fn joined(paste: &str) -> Option<String> {
    let header = ["Transfer-Encoding: chunked", "transfer-encoding: chunked"];
    let header = header.iter().find_map(|header| paste.find(header))?;
    let blank = ["\r\n\r\n", "\n\n"]
        .iter()
        .filter_map(|blank| paste[header..].find(blank).map(|at| header + at + blank.len()));
    let (head, mut rest) = paste.as_bytes().split_at(blank.min()?);
    let mut whole = head.to_vec();
    while let Some((chunk, after)) = chunk(rest) {
        whole.extend(chunk);
        rest = after;
    }
    (whole.len() > head.len()).then(|| String::from_utf8_lossy(&[&whole, rest].concat()).into())
}

/// Its data, and what follows it. A client that has joined the chunks leaves none to find.
fn chunk(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (line, rest) = text.split_at(text.iter().position(|&byte| byte == b'\n')? + 1);
    let length = usize::from_str_radix(str::from_utf8(line).ok()?.trim(), 16).ok()?;
    let (data, rest) = rest.split_at_checked(length)?;
    Some((data, rest.strip_prefix(b"\r\n").or(rest.strip_prefix(b"\n"))?))
}
