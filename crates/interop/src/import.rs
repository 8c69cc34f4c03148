//! From whatever was pasted to a scenario.

mod report;

pub use report::{Import, ImportError, Options, Outcome, Remark, Understood, Verdict};

/// The longest paste, in bytes.
pub const PASTE_BYTES: usize = 16_000_000;

/// A file's text: UTF-8, or what its byte order mark says.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn import(_text: &str, _options: &Options) -> Result<Import, ImportError> {
    Err(ImportError { line: 1, column: 1, message: "no form of paste is known yet.".to_owned() })
}
