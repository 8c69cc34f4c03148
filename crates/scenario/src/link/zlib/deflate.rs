//! Writes a zlib stream of one block, with codes fitted to it.

use super::huffman;
use super::{DISTANCE_SYMBOLS, END_OF_BLOCK, HEADER_ORDER, LENGTH_SYMBOLS, LONGEST_MATCH};
use super::{Span, adler32};

const WINDOW: usize = 32_768;
const SHORTEST_MATCH: usize = 3;
/// How many earlier places are tried for a match, so that no text takes long.
const TRIES: usize = 128;
/// Past this length a text gets an eighth of them. Nobody types such a link, and the page waits for it.
const LONG_TEXT: usize = 16_384;

/// A block's three codes, by their place in [`Writer::items`].
const HEADER: usize = 0;
const LITERALS: usize = 1;
const DISTANCES: usize = 2;

/// A symbol of one of the codes, and the bits that follow it.
#[derive(Clone, Copy)]
struct Item {
    code: u8,
    symbol: u16,
    extra: u16,
    extra_bits: u8,
}

impl Item {
    fn plain(code: usize, symbol: usize) -> Self {
        Self::within(code, symbol, Span { least: 0, extra_bits: 0 }, 0)
    }

    fn within(code: usize, symbol: usize, span: Span, value: usize) -> Self {
        let (extra, extra_bits) = ((value - span.least) as u16, span.extra_bits as u8);
        Self { code: code as u8, symbol: symbol as u16, extra, extra_bits }
    }
}

pub(crate) fn compress(input: &[u8]) -> Vec<u8> {
    let body = body(input);
    let literals = lengths(&body, LITERALS, END_OF_BLOCK + 1 + LENGTH_SYMBOLS, 15);
    let distances = lengths(&body, DISTANCES, DISTANCE_SYMBOLS, 15);
    let head = head(&[&literals[..], &distances].concat());
    let header = lengths(&head, HEADER, HEADER_ORDER.len(), 7);

    let mut writer = Writer { output: vec![0x78, 0xda], free_bits: 0 };
    // The last block, and one with codes of its own.
    writer.bits(0b101, 3);
    writer.bits(literals.len() - 257, 5);
    writer.bits(distances.len() - 1, 5);
    writer.bits(header.len() - 4, 4);
    HEADER_ORDER.iter().for_each(|&symbol| writer.bits(header[usize::from(symbol)], 3));
    let codes = [&header[..], &literals, &distances];
    writer.items(&head, codes);
    writer.items(&body, codes);
    writer.output.extend_from_slice(&adler32(input));
    writer.output
}

fn lengths(items: &[Item], code: usize, symbols: usize, limit: usize) -> Vec<usize> {
    let mut counts = vec![0; symbols];
    for item in items.iter().filter(|item| usize::from(item.code) == code) {
        counts[usize::from(item.symbol)] += 1;
    }
    huffman::lengths(counts, limit)
}

/// The lengths of the other two codes, with runs shortened.
fn head(lengths: &[usize]) -> Vec<Item> {
    let (mut items, mut at) = (Vec::new(), 0);
    while let Some(&length) = lengths.get(at) {
        let run = lengths[at..].iter().take_while(|&&next| next == length).count();
        let (symbol, times) = match (length, run) {
            (0, 11..) => (18, run.min(138)),
            (0, 3..) => (17, run),
            (_, 3..) if at > 0 && lengths[at - 1] == length => (16, run.min(6)),
            _ => (length, 1),
        };
        items.push(match symbol {
            ..16 => Item::plain(HEADER, symbol),
            _ => Item::within(HEADER, symbol, Span::of_repeat(symbol), times),
        });
        at += times;
    }
    items
}

/// The input as literals and matches.
fn body(input: &[u8]) -> Vec<Item> {
    let earlier = chains(input);
    let symbol_for = |value, symbols, span: fn(usize) -> Span| {
        (0..symbols).rfind(|&symbol| span(symbol).least <= value).unwrap_or(0)
    };
    let (mut items, mut at) = (Vec::new(), 0);
    while let Some(&byte) = input.get(at) {
        let (length, distance) = longest_match(input, &earlier, at);
        // A literal is worth it if a longer match follows.
        if length < SHORTEST_MATCH || longest_match(input, &earlier, at + 1).0 > length {
            items.push(Item::plain(LITERALS, byte.into()));
            at += 1;
            continue;
        }
        let symbol = symbol_for(length, LENGTH_SYMBOLS, Span::of_length);
        let span = Span::of_length(symbol);
        items.push(Item::within(LITERALS, END_OF_BLOCK + 1 + symbol, span, length));
        let symbol = symbol_for(distance, DISTANCE_SYMBOLS, Span::of_distance);
        items.push(Item::within(DISTANCES, symbol, Span::of_distance(symbol), distance));
        at += length;
    }
    items.push(Item::plain(LITERALS, END_OF_BLOCK));
    items
}

/// For each place, the last before it whose next three bytes hash alike, or else `usize::MAX`.
fn chains(input: &[u8]) -> Vec<usize> {
    let (mut latest, mut earlier) = (vec![usize::MAX; WINDOW], vec![usize::MAX; input.len()]);
    for (at, bytes) in input.windows(SHORTEST_MATCH).enumerate() {
        let hash = bytes.iter().fold(0, |hash, &byte| hash * 33 + usize::from(byte));
        earlier[at] = std::mem::replace(&mut latest[hash % WINDOW], at);
    }
    earlier
}

/// Its length and distance.
fn longest_match(input: &[u8], earlier: &[usize], at: usize) -> (usize, usize) {
    let ahead = &input[at..input.len().min(at + LONGEST_MATCH)];
    let (mut best, mut from) = ((0, 0), at);
    for _ in 0..if input.len() > LONG_TEXT { TRIES / 8 } else { TRIES } {
        from = earlier[from];
        if from > at || at - from > WINDOW || best.0 == ahead.len() {
            break;
        }
        // Most candidates fail on the byte that would make them the longest.
        if input[from + best.0] == ahead[best.0] {
            let length = ahead.iter().zip(&input[from..]).take_while(|(a, b)| a == b).count();
            if length > best.0 {
                best = (length, at - from);
            }
        }
    }
    best
}

struct Writer {
    output: Vec<u8>,
    /// In the last byte.
    free_bits: usize,
}

impl Writer {
    fn bits(&mut self, value: usize, count: usize) {
        for place in 0..count {
            if self.free_bits == 0 {
                self.output.push(0);
                self.free_bits = 8;
            }
            if let Some(byte) = self.output.last_mut() {
                *byte |= (value >> place & 1) as u8 * (1 << (8 - self.free_bits));
            }
            self.free_bits -= 1;
        }
    }

    fn items(&mut self, items: &[Item], lengths: [&[usize]; 3]) {
        let words = lengths.map(huffman::words);
        for item in items {
            let (code, symbol) = (usize::from(item.code), usize::from(item.symbol));
            // Unlike a number, a word is written from its highest bit.
            for place in (0..lengths[code][symbol]).rev() {
                self.bits(words[code][symbol] >> place, 1);
            }
            self.bits(item.extra.into(), item.extra_bits.into());
        }
    }
}
