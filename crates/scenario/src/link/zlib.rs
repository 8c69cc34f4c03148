//! The zlib format (RFC 1950 and 1951), written for size: a general library adds 10 kB to the page.

mod deflate;
mod huffman;
mod inflate;

pub(super) use deflate::compress;
pub(super) use inflate::{Failure, decompress};

const END_OF_BLOCK: usize = 256;
const LENGTH_SYMBOLS: usize = 29;
const DISTANCE_SYMBOLS: usize = 30;
const LONGEST_MATCH: usize = 258;
/// The order in which a block gives the lengths of the code for its code lengths.
const HEADER_ORDER: [u8; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// What a symbol stands for: `least`, plus a number of `extra_bits` that follows it.
#[derive(Clone, Copy)]
struct Span {
    least: usize,
    extra_bits: usize,
}

impl Span {
    /// `symbol` counts from the first after [`END_OF_BLOCK`].
    fn of_length(symbol: usize) -> Self {
        match symbol {
            ..8 => Self { least: 3 + symbol, extra_bits: 0 },
            8..28 => {
                let extra_bits = symbol / 4 - 1;
                Self { least: 3 + ((4 + symbol % 4) << extra_bits), extra_bits }
            }
            _ => Self { least: LONGEST_MATCH, extra_bits: 0 },
        }
    }

    fn of_distance(symbol: usize) -> Self {
        match symbol {
            ..4 => Self { least: 1 + symbol, extra_bits: 0 },
            _ => {
                let extra_bits = symbol / 2 - 1;
                Self { least: 1 + ((2 + symbol % 2) << extra_bits), extra_bits }
            }
        }
    }

    /// Among code lengths, 16 repeats the last one, and 17 and 18 repeat zero.
    fn of_repeat(symbol: usize) -> Self {
        match symbol {
            16 => Self { least: 3, extra_bits: 2 },
            17 => Self { least: 3, extra_bits: 3 },
            _ => Self { least: 11, extra_bits: 7 },
        }
    }
}

fn adler32(bytes: &[u8]) -> [u8; 4] {
    let (mut low, mut high) = (1, 0);
    for &byte in bytes {
        low = (low + u32::from(byte)) % 65_521;
        high = (high + low) % 65_521;
    }
    (high << 16 | low).to_be_bytes()
}

#[cfg(test)]
mod tests {
    use miniz_oxide::deflate::compress_to_vec_zlib;
    use miniz_oxide::inflate::decompress_to_vec_zlib;
    use proptest::prelude::*;

    use super::*;

    fn assert_agrees_with_miniz(bytes: &[u8]) {
        assert!(decompress_to_vec_zlib(&compress(bytes)).unwrap() == bytes);
        let theirs = [0, 1, 9].map(|level| compress_to_vec_zlib(bytes, level));
        for stream in theirs.iter().chain([&compress(bytes)]) {
            assert!(decompress(stream, bytes.len()).unwrap() == bytes);
            assert_eq!(decompress(&stream[..stream.len() - 1], bytes.len()), Err(Failure::Cut));
            if let Some(less) = bytes.len().checked_sub(1) {
                assert_eq!(decompress(stream, less), Err(Failure::TooLarge));
            }
        }
    }

    proptest! {
        #[test]
        fn each_reads_what_the_other_writes(text in "(a{0,300}|[a-d]{0,40}|.{0,9}){0,20}") {
            assert_agrees_with_miniz(text.as_bytes());
        }

        #[test]
        fn damage_is_refused_or_harmless(text in "[a-f ]{0,200}", at: usize, byte: u8) {
            let mut stream = compress(text.as_bytes());
            let at = at % stream.len();
            stream[at] = byte;
            prop_assert_eq!(decompress(&stream, 1 << 20).ok(), decompress_to_vec_zlib(&stream).ok());
        }

        #[test]
        fn noise_is_refused(noise: Vec<u8>) {
            prop_assert!(decompress(&[&[0x78, 0xda], &noise[..]].concat(), 1000).is_err());
        }
    }

    #[test]
    fn long_inputs_reach_every_distance() {
        let mut state = 1_u32;
        let mut next = || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 24) as u8
        };
        let noise: Vec<_> = (0..70_000).map(|_| next()).collect();
        for period in [1, 32_767, 32_768, 32_769, 70_000] {
            assert_agrees_with_miniz(&[&noise[..period], &noise[..period], &noise].concat());
        }
    }

    #[test]
    fn compresses_within_two_percent_of_miniz() {
        let text = include_bytes!("../link.rs");
        assert!(compress(text).len() * 100 <= compress_to_vec_zlib(text, 9).len() * 102);
    }
}
