//! Numbered lines that end in LF, CRLF or CR.

/// One line, without its ending.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// Everything from the start of this line on.
    onward: &'a str,
}

impl<'a> Line<'a> {
    /// The lines from byte `column` of this one on.
    pub fn resume_at(&self, column: usize) -> Lines<'a> {
        Lines { rest: &self.onward[column..], number: self.number }
    }
}

/// A place in a text, and the lines that follow it.
#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    pub rest: &'a str,
    /// The number of the line on which `rest` starts.
    pub number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, number: 1 }
    }

    /// The number of the line that holds byte `offset` of `rest`. Counting only when there is
    /// something to report keeps line numbers out of the hot loops.
    pub fn number_at(&self, offset: usize) -> usize {
        let bytes = self.rest.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
        self.number + memchr::memchr2_iter(b'\n', b'\r', &bytes[..offset]).filter(ends_line).count()
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (text, after) = self.rest.split_at(end);
        let line = Line { number: self.number, text, onward: self.rest };
        self.rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or("");
        self.number += 1;
        Some(line)
    }
}

/// What follows `prefix`, which may be in any letter case.
pub(crate) fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
