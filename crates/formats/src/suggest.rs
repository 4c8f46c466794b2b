//! Guessing what a mistyped word was meant to be.

/// The candidate that `word` most likely stands for, if any is close.
///
/// ```
/// assert_eq!(lidka_formats::nearest("pulser", ["glider", "pulsar"]), Some("pulsar"));
/// assert_eq!(lidka_formats::nearest("xyzzy", ["glider", "pulsar"]), None);
/// ```
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const CLOSE: f64 = 0.8;
    let word: String = word.chars().take(100).flat_map(char::to_lowercase).collect();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(likeness, _)| likeness >= CLOSE)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
