//! From bytes, plain or gzipped, to lines of text, a piece at a time.

use std::io::{self, Write};

use encoding_rs::{Decoder, UTF_8};
use flate2::write::MultiGzDecoder;

const GZIP: [u8; 2] = [0x1f, 0x8b];
/// The rest of a longer line is passed over.
const LINE_BYTES: usize = 1_000_000;
/// So much is inflated at a time, however well it was packed.
const PACKED_BYTES: usize = 4_096;

pub(crate) struct Lines {
    packing: Packing,
    decoder: Decoder,
    /// The start of a line whose end is still to come.
    unfinished: String,
}

enum Packing {
    /// The bytes so far, which are too few to tell.
    Unknown(Vec<u8>),
    Plain,
    Gzip(Box<MultiGzDecoder<Vec<u8>>>),
}

/// Takes what a file holds.
pub(crate) trait Sink {
    fn text(&mut self, text: &str);
    fn line(&mut self, line: &str);
}

impl Lines {
    pub(crate) fn new() -> Self {
        let (packing, decoder) = (Packing::Unknown(Vec::new()), UTF_8.new_decoder());
        Self { packing, decoder, unfinished: String::new() }
    }

    pub(crate) fn feed(&mut self, bytes: &[u8], sink: &mut impl Sink) -> io::Result<()> {
        if let Packing::Unknown(start) = &mut self.packing {
            start.extend_from_slice(bytes);
            if start.len() < GZIP.len() {
                return Ok(());
            }
            let start = std::mem::take(start);
            self.packing = match start.starts_with(&GZIP) {
                true => Packing::Gzip(Box::new(MultiGzDecoder::new(Vec::new()))),
                false => Packing::Plain,
            };
            return self.feed(&start, sink);
        }
        for piece in bytes.chunks(PACKED_BYTES) {
            let Packing::Gzip(gzip) = &mut self.packing else {
                self.decode(bytes, false, sink);
                break;
            };
            let outcome = gzip.write_all(piece);
            let plain = std::mem::take(gzip.get_mut());
            self.decode(&plain, false, sink);
            outcome?;
        }
        Ok(())
    }

    /// After an error, the sink still has every whole line that could be unpacked.
    pub(crate) fn finish(mut self, sink: &mut impl Sink) -> io::Result<()> {
        let (rest, outcome) = match std::mem::replace(&mut self.packing, Packing::Plain) {
            Packing::Unknown(start) => (start, Ok(())),
            Packing::Plain => (Vec::new(), Ok(())),
            Packing::Gzip(mut gzip) => {
                let outcome = gzip.try_finish();
                (std::mem::take(gzip.get_mut()), outcome)
            }
        };
        self.decode(&rest, true, sink);
        // Half a line could say something else than the whole did.
        if !self.unfinished.is_empty() && outcome.is_ok() {
            sink.line(self.unfinished.trim_end());
        }
        outcome
    }

    fn decode(&mut self, bytes: &[u8], is_last: bool, sink: &mut impl Sink) {
        let room = self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default();
        let mut text = String::with_capacity(room);
        _ = self.decoder.decode_to_string(bytes, &mut text, is_last);
        sink.text(&text);
        for piece in text.split_inclusive('\n') {
            let is_finished = piece.ends_with('\n');
            if is_finished && self.unfinished.is_empty() {
                sink.line(piece.trim_end());
                continue;
            }
            if self.unfinished.len() < LINE_BYTES {
                self.unfinished += piece;
            }
            if is_finished {
                sink.line(self.unfinished.trim_end());
                self.unfinished.clear();
            }
        }
    }
}
