//! Going through the bits of a word.

/// The positions of the bits that are set, from the lowest.
///
/// ```
/// assert!(lidka_pattern::set_bits(0b1010_0001).eq([0, 5, 7]));
/// ```
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then_some(word.trailing_zeros())?;
        word &= word - 1;
        Some(lowest)
    })
}
