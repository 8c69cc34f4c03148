//! Finding the glossary's terms in a text. The page uses this too.

#[derive(Debug)]
pub struct Term {
    pub forms: &'static [&'static str],
    pub definition: &'static str,
}

/// Cuts a text up so that the first use of each term not yet `used` is a piece, with its index.
pub fn pieces<'a>(
    text: &'a str,
    glossary: &[Term],
    used: &mut Vec<usize>,
) -> Vec<(&'a str, Option<usize>)> {
    let in_word = |at: usize| {
        text.as_bytes().get(at).is_some_and(|b| b.is_ascii_alphanumeric() || b"-_".contains(b))
    };
    let (mut pieces, mut done) = (Vec::new(), 0);
    for start in (0..text.len()).filter(|&at| in_word(at) && (at == 0 || !in_word(at - 1))) {
        let mut longest = None;
        for (index, term) in glossary.iter().enumerate() {
            for form in term.forms {
                let end = start + form.len();
                if text.get(start..end).is_some_and(|words| words.eq_ignore_ascii_case(form))
                    && !in_word(end)
                {
                    longest = longest.max(Some((end, index)));
                }
            }
        }
        if let Some((end, index)) =
            longest.filter(|(_, index)| start >= done && !used.contains(index))
        {
            used.push(index);
            pieces.extend([(&text[done..start], None), (&text[start..end], Some(index))]);
            done = end;
        }
    }
    pieces.push((&text[done..], None));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_whole_and_longest_use_of_a_term_is_marked() {
        let glossary = [
            Term { forms: &["offer", "offers"], definition: "" },
            Term { forms: &["offer filter"], definition: "" },
        ];
        let found = pieces(
            "Re-offer é offered: an offer filter hides Offers, not an offer.",
            &glossary,
            &mut Vec::new(),
        );
        let marked: Vec<_> =
            found.iter().filter_map(|(words, term)| Some((*words, (*term)?))).collect();
        assert_eq!(marked, [("offer filter", 1), ("Offers", 0)]);
    }
}
