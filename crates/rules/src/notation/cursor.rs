//! Reads a rule string piece by piece, ignoring case and spaces.

use std::ops::RangeInclusive;

use crate::RuleError;

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    end: usize,
}

impl<'a> Cursor<'a> {
    /// Reads the bytes from `start` to `end`; errors quote all of `text`.
    pub fn new(text: &'a str, start: usize, end: usize) -> Self {
        let end = start + text[start..end.min(text.len())].trim_end().len();
        let mut cursor = Self { text, offset: start, end };
        cursor.skip(0);
        cursor
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.offset..self.end]
    }

    pub fn at_end(&self) -> bool {
        self.offset == self.end
    }

    /// The next character, in lower case.
    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next().map(|c| c.to_ascii_lowercase())
    }

    pub fn peek_digit(&self) -> Option<u32> {
        self.peek()?.to_digit(10)
    }

    /// Moves past `bytes` bytes and any spaces after them.
    pub fn skip(&mut self, bytes: usize) {
        self.offset = self.end - self.rest()[bytes..].trim_start().len();
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.rest().get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
        if found {
            self.skip(word.len());
        }
        found
    }

    pub fn expect(&mut self, word: &str) -> Result<(), RuleError> {
        if self.eat(word) { Ok(()) } else { Err(self.error(format!("expected \"{word}\""))) }
    }

    /// Drops `word` from the end, if it is there.
    pub fn cut_suffix(&mut self, word: &str) -> bool {
        let rest = self.rest();
        let split = rest.split_at_checked(rest.len().saturating_sub(word.len()));
        let Some((before, _)) = split.filter(|(_, last)| last.eq_ignore_ascii_case(word)) else {
            return false;
        };
        self.end = self.offset + before.trim_end().len();
        true
    }

    /// Takes at most `most` ASCII characters while they are `wanted`.
    pub fn take(&mut self, most: usize, wanted: impl Fn(&u8) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().take(most).take_while(|b| b.is_ascii() && wanted(b)).count();
        self.skip(length);
        &rest[..length]
    }

    pub fn number(&mut self, what: &str, allowed: RangeInclusive<u32>) -> Result<u32, RuleError> {
        let start = self.clone();
        let digits = self.take(usize::MAX, u8::is_ascii_digit);
        if digits.is_empty() {
            return Err(start.error(format!("expected {what}")));
        }
        digits.parse().ok().filter(|number| allowed.contains(number)).ok_or_else(|| {
            start.error(format!("{what} must be from {} to {}", allowed.start(), allowed.end()))
        })
    }

    pub fn finish(&self) -> Result<(), RuleError> {
        match self.rest().chars().next() {
            Some(found) => Err(self.error(format!("unexpected {found:?}"))),
            None => Ok(()),
        }
    }

    /// An error that points at the next character.
    pub fn error(&self, message: impl Into<String>) -> RuleError {
        RuleError::syntax(self.text, self.offset, message)
    }
}
