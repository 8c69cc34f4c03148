//! Reads a decimal number. `str::parse::<f64>` would add 14 kB to the page, mostly a table.

/// Accepts what `f64::from_str` does, and gives the same double for up to 15 significant digits
/// and a power of ten up to 22: both are then exact, so only the last operation rounds.
pub(crate) fn parse(text: &str) -> Option<f64> {
    let (negative, text) = signed(text);
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    let size = match text {
        _ if is("nan") => f64::NAN,
        _ if is("inf") || is("infinity") => f64::INFINITY,
        _ => finite(text)?,
    };
    Some(if negative { -size } else { size })
}

fn finite(text: &str) -> Option<f64> {
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let (mut digits, mut power) = (0_u64, power(exponent)? - fraction.len() as i64);
    for byte in whole.bytes().chain(fraction.bytes()) {
        let digit = char::from(byte).to_digit(10)?;
        match digits < 10_u64.pow(18) {
            true => digits = digits * 10 + u64::from(digit),
            false => power += 1,
        }
    }
    // Capped short of infinity, so that a tiny number does not pass for zero.
    let scale = (0..power.abs().min(300)).fold(1.0, |scale, _| scale * 10.0);
    Some(if power < 0 { digits as f64 / scale } else { digits as f64 * scale })
}

fn power(exponent: &str) -> Option<i64> {
    let (negative, digits) = signed(exponent);
    let size = digits.chars().try_fold(0_u32, |size, digit| {
        Some(size.saturating_mul(10).saturating_add(digit.to_digit(10)?))
    });
    let size = i64::from(size.filter(|_| !digits.is_empty())?);
    Some(if negative { -size } else { size })
}

fn signed(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::parse;
    use crate::{Scalar, ScalarError};

    proptest! {
        #[test]
        fn gives_the_double_that_std_does(text in "[-+]?[0-9]{0,9}(\\.[0-9]{0,6})?([eE][-+]?0?[0-9])?") {
            prop_assert_eq!(parse(&text), text.parse().ok());
        }

        #[test]
        fn accepts_what_std_does(text in "([-+.eE_ é0019]|inf|inity|NaN){0,6}") {
            prop_assert_eq!(parse(&text).is_some(), text.parse::<f64>().is_ok());
        }
    }

    #[test]
    fn extremes_keep_their_errors() {
        use ScalarError::*;
        let zeros = "0".repeat(500);
        for (text, expected) in [
            ("NaN", Err(NotANumber)),
            ("Infinity", Err(TooLarge)),
            ("-inf", Err(Negative)),
            ("1,5", Err(DecimalComma)),
            ("1e99999999999999999999", Err(TooLarge)),
            ("1e-320", Err(TooSmall)),
            ("0e999", Ok(0)),
            ("-0", Ok(0)),
            ("999999999999.999", Ok(999_999_999_999_999)),
            (&format!("1{zeros}e-500"), Ok(1000)),
            (&format!("{zeros}1.5{zeros}"), Ok(1500)),
        ] {
            assert_eq!(text.parse().map(Scalar::thousandths), expected, "{text}");
        }
    }
}
