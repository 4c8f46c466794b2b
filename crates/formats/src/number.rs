//! Whole numbers as people type and read them.

use std::fmt::Display;

use num_bigint::{BigInt, BigUint};

use crate::error::quoted;
use crate::{Error, Result, limits};

/// Reads `1000`, `1,000`, `1e9`, `2.5e6` or `2^40`, of up to [`limits::DIGITS`] digits.
///
/// ```
/// use lidka_formats::number::parse;
/// assert_eq!(parse("2^10")?, parse("1,024")?);
/// assert!(parse("1.5").is_err());
/// # Ok::<(), lidka_formats::Error>(())
/// ```
pub fn parse(text: &str) -> Result<BigUint> {
    let text = text.trim();
    if text.len() > 2 * limits::DIGITS {
        return Err(too_long());
    }
    let malformed = || {
        let text = quoted(text);
        Error::invalid(format!("{text} is not a whole number such as 1000, 1e9 or 2^40"))
    };
    let value = if let Some((base, exponent)) = text.split_once('^') {
        let (base, exponent) = ungrouped(base).zip(ungrouped(exponent)).ok_or_else(malformed)?;
        power(&base, &exponent)?
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let exponent = ungrouped(exponent.strip_prefix('+').unwrap_or(exponent));
        let (digits, exponent) = ungrouped(&format!("{whole}{fraction}"))
            .zip(exponent.filter(|exponent| *exponent >= fraction.len().into()))
            .ok_or_else(malformed)?;
        digits * power(&10u8.into(), &(exponent - fraction.len()))?
    } else {
        ungrouped(text).ok_or_else(malformed)?
    };
    if value.to_string().len() > limits::DIGITS { Err(too_long()) } else { Ok(value) }
}

/// An integer with commas between its thousands: `-1,234,567`.
pub fn grouped(number: &impl Display) -> String {
    let plain = number.to_string();
    let digits = plain.trim_start_matches('-');
    let mut text = plain[..plain.len() - digits.len()].to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A signed decimal number from a file.
pub(crate) fn signed(text: &str) -> Result<BigInt> {
    if text.len() > limits::DIGITS {
        return Err(too_long());
    }
    text.trim().parse().map_err(|_| Error::invalid(format!("{} is not a number", quoted(text))))
}

/// Digits, perhaps grouped in threes. Other groupings are refused, since `1,5` may mean 1.5.
fn ungrouped(text: &str) -> Option<BigUint> {
    let groups: Vec<&str> =
        text.trim().split(|c: char| matches!(c, ',' | '_' | '\'') || c.is_whitespace()).collect();
    let in_threes = groups.len() == 1
        || (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    let digits = groups.concat();
    (in_threes && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| digits.parse().ok())?
}

fn power(base: &BigUint, exponent: &BigUint) -> Result<BigUint> {
    // A digit holds under four bits, so this refuses only what is surely too long.
    let affordable = |&exponent: &u32| {
        base.bits().saturating_sub(1) * u64::from(exponent) <= 4 * limits::DIGITS as u64
    };
    u32::try_from(exponent).ok().filter(affordable).map(|n| base.pow(n)).ok_or_else(too_long)
}

fn too_long() -> Error {
    let limit = grouped(&limits::DIGITS);
    Error::too_large(format!("the number is too large: the limit is {limit} digits"))
}
