//! The set of states, stored exactly and compactly. No hash stands in for a state.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;

use super::{Hasher, Row};

/// Rows are kept in blocks, so that growing never needs room for two copies.
const BLOCK_ROWS: usize = 1 << 14;

pub(crate) struct Rows {
    /// The slots of a row.
    width: usize,
    blocks: Vec<Block>,
    /// Hashes and ids.
    index: HashTable<(u32, u32)>,
    /// Of all rows together.
    length: usize,
}

#[derive(Default)]
struct Block {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

/// A row that has been written to some buffer, each slot as LEB128 since most are small.
pub(crate) struct Packed {
    hash: u32,
    pub(crate) place: Range<usize>,
}

impl Packed {
    pub(crate) fn new(row: &[u32], buffer: &mut Vec<u8>) -> Self {
        let start = buffer.len();
        for &(mut slot) in row {
            while slot >= 0x80 {
                buffer.push(slot as u8 | 0x80);
                slot >>= 7;
            }
            buffer.push(slot as u8);
        }
        let hash = Hasher::default().hash_one(&buffer[start..]) as u32;
        Self { hash, place: start..buffer.len() }
    }
}

/// The table takes its place from the low bits of a hash, and its tag from the high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Rows {
    pub(crate) fn starting_with(first: &[u32]) -> Self {
        let mut rows =
            Self { width: first.len(), blocks: Vec::new(), index: HashTable::new(), length: 0 };
        rows.id(first);
        rows
    }

    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    fn packed(&self, id: u32) -> &[u8] {
        let (block, at) = (&self.blocks[id as usize / BLOCK_ROWS], id as usize % BLOCK_ROWS);
        let start = at.checked_sub(1).map_or(0, |before| block.ends[before]);
        &block.bytes[start as usize..block.ends[at] as usize]
    }

    pub(crate) fn find(&self, row: &Packed, buffer: &[u8]) -> Option<u32> {
        let own = &buffer[row.place.clone()];
        let is_it = |&(hash, id): &(u32, u32)| hash == row.hash && self.packed(id) == own;
        self.index.find(spread(row.hash), is_it).map(|(_, id)| *id)
    }

    /// Rows are numbered from 0 as they are first seen.
    pub(crate) fn add(&mut self, row: &Packed, buffer: &[u8]) -> u32 {
        self.find(row, buffer).unwrap_or_else(|| {
            let id = self.len();
            if id.is_multiple_of(BLOCK_ROWS) {
                self.blocks.last_mut().into_iter().for_each(|full| full.bytes.shrink_to_fit());
                self.blocks.push(Block::default());
            }
            let block = &mut self.blocks[id / BLOCK_ROWS];
            block.bytes.extend_from_slice(&buffer[row.place.clone()]);
            block.ends.push(block.bytes.len() as u32);
            self.length += row.place.len();
            self.index.insert_unique(spread(row.hash), (row.hash, id as u32), |it| spread(it.0));
            id as u32
        })
    }

    pub(crate) fn id(&mut self, row: &[u32]) -> u32 {
        let mut buffer = Vec::with_capacity(2 * row.len());
        self.add(&Packed::new(row, &mut buffer), &buffer)
    }

    pub(crate) fn get(&self, id: u32) -> Row {
        let (mut row, mut bytes) = (Row::from_elem(0, self.width), self.packed(id).iter());
        for slot in row.iter_mut() {
            for (byte, shift) in bytes.by_ref().zip((0..).step_by(7)) {
                *slot |= u32::from(byte & 0x7f) << shift;
                if *byte < 0x80 {
                    break;
                }
            }
        }
        row
    }

    pub(crate) fn bytes(&self) -> usize {
        self.length + 4 * self.len() + self.index.allocation_size()
    }
}
