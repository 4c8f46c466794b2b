//! The line `x = 3, y = 3, rule = B3/S23`.

use crate::error::quoted;
use crate::{Error, Result};

pub(super) struct Header {
    /// Only hints: real files are often larger than they say.
    pub width: u64,
    pub height: u64,
    pub rule: Option<String>,
    /// The bytes of the line that it takes. Chat programs join the cells on to it.
    pub length: usize,
}

pub(crate) fn is_header(text: &str) -> bool {
    key_and_rest(text).is_some_and(|(key, _)| key.eq_ignore_ascii_case("x"))
}

pub(super) fn parse(line: &str) -> Result<Header> {
    let malformed = || {
        let line = quoted(line.trim());
        Error::invalid(format!("{line} is not an RLE header such as \"x = 3, y = 3\""))
    };
    let (mut width, mut height, mut rule) = (None, None, None);
    let mut rest = line;
    while let Some((key, value)) = key_and_rest(rest) {
        let (value, after) = if key.eq_ignore_ascii_case("rule") {
            split_rule(value)
        } else {
            value.split_at(value.find(is_separator).unwrap_or(value.len()))
        };
        match key.to_ascii_lowercase().as_str() {
            "x" => width = size(value),
            "y" => height = size(value),
            "rule" => rule = tidy_rule(value),
            _ => {}
        }
        rest = after.trim_start_matches(is_separator);
    }
    let (width, height) = width.zip(height).ok_or_else(malformed)?;
    let cells_follow = rest.contains(['$', '!']);
    // Skipping `rule B36/S23` as a remark would run the pattern in the wrong rule.
    if !cells_follow && rule.is_none() && !rest.is_empty() && !rest.starts_with('#') {
        return Err(malformed());
    }
    let length = line.len() - if cells_follow { rest.len() } else { 0 };
    Ok(Header { width, height, rule, length })
}

fn is_separator(c: char) -> bool {
    c == ',' || c == ';' || c.is_whitespace()
}

fn key_and_rest(text: &str) -> Option<(&str, &str)> {
    const LONGEST_KEY: usize = 16;
    let text = text.trim_start();
    let length = text.bytes().take(LONGEST_KEY).take_while(u8::is_ascii_alphabetic).count();
    let (key, rest) = text.split_at(length);
    Some((key, rest.trim_start().strip_prefix('=')?.trim_start())).filter(|_| length > 0)
}

fn size(text: &str) -> Option<u64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| text.parse().unwrap_or(0))
}

/// A rule ends at a space, unless the space is beside its own punctuation, as in `B36 / S23`, or
/// the rule is a name of several words.
fn split_rule(text: &str) -> (&str, &str) {
    if text.chars().all(|c| c.is_alphabetic() || " &'".contains(c)) {
        return (text, "");
    }
    let mut end = 0;
    loop {
        let onward = text[end..].trim_start();
        let word = onward.split(char::is_whitespace).next().unwrap_or_default();
        let at_punctuation = text[..end].ends_with(['/', ':', ',']) || word.starts_with(['/', ':']);
        let goes_on =
            at_punctuation && key_and_rest(onward).is_none() && !word.contains(['$', '!']);
        if word.is_empty() || end > 0 && !goes_on {
            return text.split_at(end);
        }
        end = text.len() - onward.len() + word.len();
    }
}

fn tidy_rule(text: &str) -> Option<String> {
    let text = text.trim().trim_end_matches([',', ';']).trim_matches('"');
    let spaces_matter = !text.contains(['/', ':', ',']);
    let rule = if spaces_matter { text.to_owned() } else { text.split_whitespace().collect() };
    Some(rule).filter(|rule| !rule.is_empty())
}
