//! Reads any zlib stream that needs no preset dictionary.

use super::huffman::Code;
use super::{DISTANCE_SYMBOLS, END_OF_BLOCK, HEADER_ORDER, LENGTH_SYMBOLS, Span, adler32};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Cut,
    Damaged,
    TooLarge,
}

/// Whatever follows the stream is ignored.
pub(crate) fn decompress(input: &[u8], limit: usize) -> Result<Vec<u8>, Failure> {
    let mut reader = Reader { input, position: 0, output: Vec::new(), limit };
    let (method, flags) = (reader.bits(8)?, reader.bits(8)?);
    let is_deflate = method & 0x8f == 8 && flags & 0x20 == 0;
    require(is_deflate && (method << 8 | flags).is_multiple_of(31))?;
    let fixed = fixed_codes();
    let mut is_last = false;
    while !is_last {
        is_last = reader.bits(1)? == 1;
        match reader.bits(2)? {
            0 => reader.stored_block()?,
            1 => reader.coded_block(&fixed)?,
            2 => reader.codes().and_then(|codes| reader.coded_block(&codes))?,
            _ => return Err(Failure::Damaged),
        }
    }
    reader.align();
    let checksum = (reader.bits(32)? as u32).to_le_bytes();
    require(checksum == adler32(&reader.output)).map(|()| reader.output)
}

fn require(sound: bool) -> Result<(), Failure> {
    if sound { Ok(()) } else { Err(Failure::Damaged) }
}

/// The code for literals and lengths, and the one for distances.
type Codes = (Code, Code);

fn fixed_codes() -> Codes {
    let mut lengths = [8; 288];
    lengths[144..256].fill(9);
    lengths[256..280].fill(7);
    (Code::new(&lengths), Code::new(&[5; 32]))
}

struct Reader<'a> {
    input: &'a [u8],
    /// In bits.
    position: usize,
    output: Vec<u8>,
    limit: usize,
}

impl Reader<'_> {
    fn bits(&mut self, count: usize) -> Result<usize, Failure> {
        let mut value = 0;
        for place in 0..count {
            let byte = self.input.get(self.position / 8).ok_or(Failure::Cut)?;
            value |= usize::from(byte >> (self.position % 8) & 1) << place;
            self.position += 1;
        }
        Ok(value)
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(8);
    }

    fn symbol(&mut self, code: &Code) -> Result<usize, Failure> {
        code.read(|| self.bits(1))?.ok_or(Failure::Damaged)
    }

    fn within(&mut self, span: Span) -> Result<usize, Failure> {
        Ok(span.least + self.bits(span.extra_bits)?)
    }

    fn push(&mut self, byte: u8) -> Result<(), Failure> {
        self.output.push(byte);
        if self.output.len() > self.limit { Err(Failure::TooLarge) } else { Ok(()) }
    }

    fn stored_block(&mut self) -> Result<(), Failure> {
        self.align();
        let (length, complement) = (self.bits(16)?, self.bits(16)?);
        require(length ^ complement == 0xffff)?;
        (0..length).try_for_each(|_| self.bits(8).and_then(|byte| self.push(byte as u8)))
    }

    fn codes(&mut self) -> Result<Codes, Failure> {
        let (literals, distances) = (257 + self.bits(5)?, 1 + self.bits(5)?);
        let mut header = [0; HEADER_ORDER.len()];
        for &symbol in &HEADER_ORDER[..4 + self.bits(4)?] {
            header[usize::from(symbol)] = self.bits(3)?;
        }
        let header = Code::new(&header);
        require(header.is_sound() && literals <= 286 && distances <= DISTANCE_SYMBOLS)?;
        let mut lengths = Vec::new();
        while lengths.len() < literals + distances {
            let symbol = self.symbol(&header)?;
            let length = match symbol {
                ..16 => symbol,
                16 => *lengths.last().ok_or(Failure::Damaged)?,
                _ => 0,
            };
            let times = if symbol < 16 { 1 } else { self.within(Span::of_repeat(symbol))? };
            lengths.resize(lengths.len() + times, length);
        }
        let codes = (Code::new(&lengths[..literals]), Code::new(&lengths[literals..]));
        require(lengths.len() == literals + distances && codes.0.is_sound() && codes.1.is_sound())?;
        Ok(codes)
    }

    fn coded_block(&mut self, (literals, distances): &Codes) -> Result<(), Failure> {
        loop {
            match self.symbol(literals)? {
                byte @ ..END_OF_BLOCK => self.push(byte as u8)?,
                END_OF_BLOCK => return Ok(()),
                symbol => self.copy(symbol - END_OF_BLOCK - 1, distances)?,
            }
        }
    }

    fn copy(&mut self, length_symbol: usize, distances: &Code) -> Result<(), Failure> {
        require(length_symbol < LENGTH_SYMBOLS)?;
        let length = self.within(Span::of_length(length_symbol))?;
        let symbol = self.symbol(distances)?;
        require(symbol < DISTANCE_SYMBOLS)?;
        let distance = self.within(Span::of_distance(symbol))?;
        let from = self.output.len().checked_sub(distance).ok_or(Failure::Damaged)?;
        (from..from + length).try_for_each(|at| self.push(self.output[at]))
    }
}
