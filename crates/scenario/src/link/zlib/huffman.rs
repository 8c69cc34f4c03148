//! Canonical prefix codes, which are given by the length of each symbol's word.

const LONGEST_WORD: usize = 15;

pub(super) struct Code {
    /// How many words there are of each length.
    counts: [usize; LONGEST_WORD + 1],
    /// The symbols in use, in the order of their words.
    symbols: Vec<usize>,
}

impl Code {
    /// A length of 0 leaves a symbol out.
    pub(super) fn new(lengths: &[usize]) -> Self {
        let mut code = Self { counts: [0; _], symbols: Vec::new() };
        for length in 1..=LONGEST_WORD {
            for symbol in (0..lengths.len()).filter(|&symbol| lengths[symbol] == length) {
                code.counts[length] += 1;
                code.symbols.push(symbol);
            }
        }
        code
    }

    /// Whether the words use up all bit patterns exactly. A lone word of one bit passes too.
    pub(super) fn is_sound(&self) -> bool {
        let used = self.counts.iter().fold(0, |used, count| used * 2 + count);
        used == 1 << LONGEST_WORD
            || (used < 1 << LONGEST_WORD && self.symbols.len() == self.counts[1])
    }

    /// Reads one word, or gives `None` if the bits are no word.
    pub(super) fn read<E>(
        &self,
        mut bit: impl FnMut() -> Result<usize, E>,
    ) -> Result<Option<usize>, E> {
        // The words of one length are consecutive numbers, and `offset` counts from the first.
        let (mut offset, mut shorter) = (0, 0);
        for &count in &self.counts[1..] {
            offset = offset * 2 + bit()?;
            if offset < count {
                return Ok(Some(self.symbols[shorter + offset]));
            }
            offset -= count;
            shorter += count;
        }
        Ok(None)
    }
}

/// The word of each symbol.
pub(super) fn words(lengths: &[usize]) -> Vec<usize> {
    let (mut words, mut next, mut length) = (vec![0; lengths.len()], 0, 0);
    for symbol in Code::new(lengths).symbols {
        next <<= lengths[symbol] - length;
        (words[symbol], length) = (next, lengths[symbol]);
        next += 1;
    }
    words
}

/// Huffman's lengths for symbols that occur so many times, none above `limit`.
pub(super) fn lengths(mut counts: Vec<usize>, limit: usize) -> Vec<usize> {
    // Some decoders refuse a code of fewer than two words.
    if counts.iter().filter(|&&count| count > 0).count() < 2 {
        counts[0] += 1;
        counts[1] += 1;
    }
    loop {
        let lengths = depths(counts.clone());
        if lengths.iter().all(|&length| length <= limit) {
            return lengths;
        }
        // Closer counts make a flatter tree.
        counts.iter_mut().for_each(|count| *count = count.div_ceil(2));
    }
}

/// Joins the two lightest trees until one is left. A tree goes by one of its symbols.
fn depths(mut weights: Vec<usize>) -> Vec<usize> {
    let symbols = 0..weights.len();
    let (mut trees, mut depths): (Vec<_>, _) = (symbols.clone().collect(), vec![0; weights.len()]);
    let lightest = |weights: &[usize]| {
        symbols.clone().filter(|&tree| weights[tree] > 0).min_by_key(|&tree| weights[tree])
    };
    while let Some(first) = lightest(&weights) {
        let weight = std::mem::take(&mut weights[first]);
        let Some(second) = lightest(&weights) else { break };
        weights[second] += weight;
        for symbol in symbols.clone() {
            if trees[symbol] == first || trees[symbol] == second {
                trees[symbol] = second;
                depths[symbol] += 1;
            }
        }
    }
    depths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_words_of_the_rfc() {
        assert_eq!(words(&[3, 3, 3, 3, 3, 2, 4, 4]), [2, 3, 4, 5, 6, 0, 14, 15]);
    }

    #[test]
    fn skewed_counts_keep_to_the_limit() {
        let lengths = lengths((0..19).map(|power| 1 << power).collect(), 7);
        assert!(lengths.iter().all(|length| (1..=7).contains(length)));
        assert!(Code::new(&lengths).is_sound());
    }
}
