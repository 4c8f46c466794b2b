//! The cells of an RLE: `bo$2bo$3o!`.

use crate::canvas::Canvas;
use crate::draft::Draft;
use crate::lines::Lines;
use crate::number::grouped;
use crate::{Error, Result, limits};

/// How a body ended.
pub(crate) struct End<'a> {
    pub width: u64,
    pub height: u64,
    /// Whether there was a `!`.
    pub closed: bool,
    pub rest: Lines<'a>,
}

/// Whether a line with no header before it can only be RLE.
pub(crate) fn is_bare_body(text: &str, many_states: bool) -> bool {
    let (cells, closed) = text.split_once('!').map_or((text, false), |(cells, _)| (cells, true));
    let only = |symbols: &str| {
        cells.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || symbols.contains(c))
    };
    let (counts, rows) = (cells.contains(|c: char| c.is_ascii_digit()), cells.contains('$'));
    if only("bo$") {
        cells.contains(['b', 'o']) && (rows || (counts || closed) && !cells.contains(' '))
    } else {
        // Plaintext has `$` for ten dead cells, but never a count or a `!`.
        let symbols = "bo$.ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy";
        (rows && (counts || closed) || many_states && closed)
            && !cells.contains(' ')
            && only(symbols)
    }
}

/// Reads cells into `draft`, counting from (0, 0).
pub(crate) fn read_body<'a>(lines: Lines<'a>, draft: &mut Draft) -> Result<End<'a>> {
    let mut reader = Reader { text: lines.rest, highest_state: (1, 0), ..Reader::default() };
    let closed = reader.read(draft).map_err(|error| {
        let read = lines.rest.as_bytes()[..reader.at].trim_ascii_end();
        error.on_line(lines.number_at(read.len()))
    })?;
    let (state, offset) = reader.highest_state;
    draft.highest_state = (state > 1).then(|| (state, lines.number_at(offset)));
    draft.pattern = reader.canvas.finish()?;
    Ok(End {
        width: reader.width.max(reader.x).unsigned_abs(),
        height: reader.y.unsigned_abs() + 1,
        closed,
        rest: Lines::new(&lines.rest[reader.at..]),
    })
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    /// The offset of the next byte.
    at: usize,
    /// The digits read since the last symbol; 0 if there were none.
    count: u64,
    x: i64,
    y: i64,
    width: i64,
    canvas: Canvas,
    /// With the offset at which it first appears.
    highest_state: (u8, usize),
}

impl Reader<'_> {
    /// Reads up to the end of the cells, and says whether that was a `!`.
    fn read(&mut self, draft: &mut Draft) -> Result<bool> {
        loop {
            self.read_short_runs()?;
            let rest = &self.text[self.at..];
            let Some(symbol) = rest.chars().next().filter(|_| !rest.starts_with("@RULE")) else {
                return match self.count {
                    0 => Ok(false),
                    _ => Err(Error::invalid("the file is cut short: it ends with a count")),
                };
            };
            self.at += symbol.len_utf8();
            match symbol {
                '0'..='9' => self.add_digit(symbol as u8 - b'0')?,
                'b' | '.' => self.run(0)?,
                'o' | 'z' => self.run(1)?,
                'A'..='X' => self.run(symbol as u8 - b'A' + 1)?,
                'p'..='y' => self.prefixed_run(symbol as u8 - b'p' + 1)?,
                '$' => self.end_row()?,
                '!' => return Ok(true),
                '#' => {
                    let comment = rest.split(['\n', '\r']).next().unwrap_or(rest);
                    draft.metadata.add_marked(comment);
                    self.at += comment.len() - 1;
                }
                // Web pages add the first two to break long lines; the last ends a DOS file.
                '\u{200b}' | '\u{ad}' | '\u{1a}' => {}
                _ if symbol.is_whitespace() => {}
                _ => return Err(Error::invalid(format!("{symbol:?} is not an RLE symbol"))),
            }
        }
    }

    /// The fast path, which takes nearly every byte of a dense two-state file. Cells, counts and
    /// line ends come in no order that a processor could predict, so a table replaces the
    /// branches, and cells gather in a word. It stops at anything else.
    fn read_short_runs(&mut self) -> Result<()> {
        const WORD: u64 = u32::BITS as u64;
        let bytes = self.text.as_bytes();
        let (mut at, mut count) = (self.at, self.count);
        let mut filled = self.x.unsigned_abs() % WORD;
        let mut word_x = self.x - filled.cast_signed();
        let mut word = 0u64;
        while let Some(&byte) = bytes.get(at) {
            let effect = &EFFECTS[usize::from(byte)];
            if count | u64::from(effect.stop) >= WORD {
                break;
            }
            let length = (count + u64::from(count == 0)) & u64::from(effect.cells);
            word |= ((u64::from(effect.alive) << length) - u64::from(effect.alive)) << filled;
            filled += length;
            count = count * u64::from(effect.scale) + u64::from(effect.digit);
            at += 1;
            if filled >= WORD {
                self.at = at;
                self.canvas.add_word(word_x, self.y, word as u32)?;
                (word_x, filled, word) = (word_x + WORD.cast_signed(), filled - WORD, word >> WORD);
            }
        }
        (self.at, self.count, self.x) = (at, count, word_x + filled.cast_signed());
        self.canvas.add_word(word_x, self.y, word as u32)
    }

    fn add_digit(&mut self, digit: u8) -> Result<()> {
        self.count = self.count * 10 + u64::from(digit);
        if self.count > limits::SPAN.unsigned_abs() {
            let limit = grouped(&limits::SPAN);
            return Err(Error::too_large(format!("the count is too large: the limit is {limit}")));
        }
        Ok(())
    }

    fn take_count(&mut self) -> i64 {
        std::mem::take(&mut self.count).max(1).cast_signed()
    }

    fn run(&mut self, state: u8) -> Result<()> {
        let length = self.take_count();
        self.canvas.add_run(self.x, self.y, length, state)?;
        self.x += length;
        if state > self.highest_state.0 {
            self.highest_state = (state, self.at);
        }
        Ok(())
    }

    /// `pA` is state 25, but old files use these letters alone for live cells.
    fn prefixed_run(&mut self, page: u8) -> Result<()> {
        // A program that rewraps the lines may break one between the two letters.
        let next = self.text[self.at..].trim_ascii_start();
        let Some(letter @ b'A'..=b'X') = next.bytes().next() else {
            return self.run(1);
        };
        self.at = self.text.len() - next.len() + 1;
        let state = (24 * page).checked_add(letter - b'A' + 1);
        self.run(state.ok_or_else(|| Error::invalid("there are no states above 255 (yO)"))?)
    }

    fn end_row(&mut self) -> Result<()> {
        self.width = self.width.max(self.x);
        (self.x, self.y) = (0, self.y + self.take_count());
        Canvas::check_reach(self.x, self.y)
    }
}

/// What one byte does on the fast path.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Effect {
    /// All ones for a cell, which ends a run; else 0.
    cells: u8,
    /// 1 for a live cell; else 0.
    alive: u8,
    /// The count is multiplied by `scale`, and `digit` is added.
    scale: u8,
    digit: u8,
    /// All ones for a byte that the fast path does not take; else 0.
    stop: u8,
}

static EFFECTS: [Effect; 256] = {
    let blank = Effect { cells: 0, alive: 0, scale: 1, digit: 0, stop: 0 };
    let dead = Effect { cells: u8::MAX, scale: 0, ..blank };
    let mut effects = [blank; 256];
    let mut byte = 0;
    while byte < effects.len() {
        effects[byte] = match byte as u8 {
            b'\n' | b'\r' | b' ' => blank,
            b'b' | b'.' => dead,
            b'o' | b'A' => Effect { alive: 1, ..dead },
            digit @ b'0'..=b'9' => Effect { scale: 10, digit: digit - b'0', ..blank },
            _ => Effect { stop: u8::MAX, ..blank },
        };
        byte += 1;
    }
    effects
};
