//! A scenario in the fragment of a URL.
//!
//! `#v1=` is followed by base64url of the zlib-compressed text, and `#s=` by the percent-encoded text.

mod recognise;

use std::fmt;

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::{percent_decode, percent_decode_str};

pub use recognise::{Recognised, recognise};

use crate::limits;

const VERSION: u32 = 1;
/// A longer text is compressed less. Nobody types such a link, and the page waits for it.
const LONG_TEXT: usize = 16_384;

/// Lenient about the last character, so that a cut link is found out by zlib and called cut.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &URL_SAFE,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    NoScenario,
    Cut,
    Damaged,
    Newer(u32),
    TooLarge,
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoScenario => f.write_str("This link holds no scenario. A link to one has #v1= or #s= in it."),
            Self::Cut => f.write_str("This link is cut short: its end is missing. Copy it again, to its last character."),
            Self::Damaged => f.write_str("This link is damaged: some of its characters were changed. Ask for it again, or for the scenario's text."),
            Self::Newer(version) => write!(
                f,
                "This link is from a newer version of Offerlab: it is in format {version}, and this one reads format {VERSION}. Update Offerlab to open it."
            ),
            Self::TooLarge => write!(f, "This link holds more than the limit of {} bytes of scenario text.", limits::TEXT_BYTES),
        }
    }
}

impl std::error::Error for LinkError {}

/// The fragment for a scenario, with its `#`.
pub fn encode(text: &str) -> String {
    let level = if text.len() > LONG_TEXT { 4 } else { 9 };
    format!("#v{VERSION}={}", BASE64.encode(compress_to_vec_zlib(text.as_bytes(), level)))
}

/// The scenario in a whole URL or in its fragment.
pub fn decode(link: &str) -> Result<String, LinkError> {
    let link = link.trim();
    let fragment =
        link.split_once('#').or(link.split_once("%23")).map_or(link, |(_, fragment)| fragment);
    let fragment = &repaired(fragment);
    let (key, payload) = ["=", "%3D", "%3d"]
        .into_iter()
        .filter_map(|sign| fragment.split_once(sign))
        .min_by_key(|(key, _)| key.len())
        .unwrap_or((fragment, ""));
    // The page's own addresses have a path first, as in `#check/v1=`.
    let key = key.rsplit('/').next().unwrap_or(key);
    let bytes = match key.strip_prefix('v').map(str::parse::<u32>) {
        _ if key == "s" => percent_decode_str(payload).collect(),
        Some(Ok(VERSION)) => inflate(payload)?,
        Some(Ok(version)) if version > VERSION => return Err(LinkError::Newer(version)),
        _ if key == "v" => return Err(LinkError::Cut),
        _ => return Err(LinkError::NoScenario),
    };
    match bytes.len() {
        0 => Err(LinkError::Cut),
        length if length > limits::TEXT_BYTES => Err(LinkError::TooLarge),
        _ => String::from_utf8(bytes).map_err(|_| LinkError::Damaged),
    }
}

/// A fragment without what mail and chat do to it: they wrap, quote and percent-encode a link, and
/// run punctuation into it. `s=` holds text, and is left alone.
pub fn repaired(fragment: &str) -> String {
    if fragment.split('/').any(|part| part.starts_with("s=") || part.starts_with("s%3")) {
        return fragment.to_owned();
    }
    // Twice, since a link may be forwarded by a second program that encodes it again.
    let bytes: Vec<_> = percent_decode(&percent_decode_str(fragment).collect::<Vec<_>>()).collect();
    let mut path = String::from_utf8_lossy(&bytes).into_owned();
    // Quoting, Markdown's escapes, and marks that let a long word wrap.
    path.retain(|c| !c.is_whitespace() && !matches!(c, '>' | '\\' | '\u{ad}' | '\u{200b}'));
    let is_payload = |part: &str| {
        let key = part.split('=').next().unwrap_or(part);
        key.starts_with('v') && key.bytes().skip(1).all(|byte| byte.is_ascii_digit())
    };
    // A payload may end in `-` or `_`, and finds its own end.
    if !path.split('/').any(is_payload) {
        path.truncate(path.find('?').unwrap_or(path.len()));
        path.retain(|c| c != '=');
        path.truncate(path.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()).len());
    }
    path
}

fn inflate(payload: &str) -> Result<Vec<u8>, LinkError> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let mut text = payload.to_owned();
    // Padding, and the soft line breaks of raw mail.
    text.retain(|c| c != '=');
    // Raw mail writes the link's own `=` as `=3D`. No zlib stream starts so.
    let mut digits = Vec::from(text.strip_prefix("3D").unwrap_or(&text));
    let end = digits.iter().position(|byte| !is_digit(byte)).unwrap_or(digits.len());
    let interrupted = digits[end..].iter().any(is_digit);
    digits.truncate(if end % 4 == 1 { end - 1 } else { end });
    let compressed = BASE64.decode(digits).map_err(|_| LinkError::Damaged)?;
    // With a byte to spare, since a full buffer does not show whether the stream has ended.
    let inflated = decompress_to_vec_zlib_with_limit(&compressed, limits::TEXT_BYTES + 1);
    inflated.map_err(|failure| match failure.status {
        TINFLStatus::HasMoreOutput => LinkError::TooLarge,
        TINFLStatus::FailedCannotMakeProgress if !interrupted => LinkError::Cut,
        _ => LinkError::Damaged,
    })
}
