//! Orders pieces of data so that each follows others like it.
//!
//! gzip finds a repeat only within the last 32 kB, and the copies of a generic function differ
//! in a few bytes.

use std::collections::{HashMap, VecDeque};

/// The length of the runs of bytes that pieces are compared by.
const RUN: usize = 6;
/// How far back a repeat counts. Nearer ones are cheaper, so this is well under gzip's reach.
const WINDOW: usize = 8_000;

/// The indexes of `pieces`. Each is the one that has most in common with those just before it.
pub(crate) fn order(pieces: &[&[u8]]) -> Vec<usize> {
    let (runs, holders) = index(pieces);
    // A run that is everywhere will be in reach wherever its piece goes.
    let weight = |run: usize| (1000.0 / (holders[run].len() as f64).sqrt()) as u64;
    // Less than in proportion, since a long piece has more to gain.
    let total = |runs: &Vec<usize>| runs.iter().map(|&run| weight(run)).sum::<u64>() as f64;
    let totals: Vec<_> = runs.iter().map(|runs| total(runs).powf(0.8) as u64 + 1).collect();
    let mut in_window = vec![0_u32; holders.len()];
    let mut shared = vec![0_u64; pieces.len()];
    let (mut window, mut order) = (VecDeque::new(), Vec::new());
    let mut left: Vec<usize> = (0..pieces.len()).collect();

    while let Some(best) =
        (0..left.len()).max_by_key(|&at| (shared[left[at]] << 20) / totals[left[at]])
    {
        let piece = left.remove(best);
        order.push(piece);
        for &run in &runs[piece] {
            window.push_back(run);
            in_window[run] += 1;
            if in_window[run] == 1 {
                let weight = weight(run);
                holders[run].iter().for_each(|&holder| shared[holder] += weight);
            }
        }
        for run in window.drain(..window.len().saturating_sub(WINDOW)) {
            in_window[run] -= 1;
            if in_window[run] == 0 {
                let weight = weight(run);
                holders[run].iter().for_each(|&holder| shared[holder] -= weight);
            }
        }
    }
    order
}

/// Numbers the distinct runs. Returns those of each piece, and the pieces that hold each.
fn index(pieces: &[&[u8]]) -> (Vec<Vec<usize>>, Vec<Vec<usize>>) {
    let mut numbers = HashMap::new();
    let (mut runs, mut holders) = (vec![Vec::new(); pieces.len()], Vec::<Vec<usize>>::new());
    for (piece, bytes) in pieces.iter().enumerate() {
        for run in bytes.windows(RUN) {
            let run = *numbers.entry(run).or_insert_with(|| {
                holders.push(Vec::new());
                holders.len() - 1
            });
            if holders[run].last() != Some(&piece) {
                holders[run].push(piece);
                runs[piece].push(run);
            }
        }
    }
    (runs, holders)
}

#[cfg(test)]
mod tests {
    #[test]
    fn places_each_piece_once_and_beside_its_like() {
        let pieces =
            ["one kind of thing", "", "SOMETHING ELSE", "one kind of stuff", "SOMETHING NEW"];
        assert_eq!(super::order(&pieces.map(str::as_bytes)), [4, 2, 3, 0, 1]);
    }
}
