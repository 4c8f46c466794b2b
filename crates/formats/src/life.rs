//! Life 1.05, which is blocks of rows, and Life 1.06, which is a list of cells.

use std::io::Write;

use lidka_rules::Rule;
use num_bigint::{BigInt, BigUint};

use crate::canvas::Canvas;
use crate::detect::Found;
use crate::document::Marks;
use crate::draft::Draft;
use crate::error::quoted;
use crate::lines::{Line, after_prefix};
use crate::plaintext::SETTINGS_MARK;
use crate::runs::{Runs, check_size};
use crate::{Document, Error, Result, limits};

const MARKS: Marks = Marks { name: "#D Name: ", author: "#D Author: ", comment: "#D " };

/// The longest row that Life 1.05 allows.
const ROW_LENGTH: i64 = 80;

pub(crate) fn is_block_start(text: &str) -> bool {
    text.strip_prefix("#P").and_then(coordinate_pair).is_some()
}

/// Only spaces count here: a table of numbers with commas is seldom a pattern.
pub(crate) fn is_coordinate_pair(text: &str) -> bool {
    !text.contains(',') && coordinate_pair(text).is_some()
}

pub(crate) fn coordinate_pair(text: &str) -> Option<(i64, i64)> {
    let (x, y) = text.trim().split_once(|c: char| c == ',' || c.is_whitespace())?;
    Some((x.parse().ok()?, y.trim_start().parse().ok()?))
}

pub(crate) fn read(found: &Found<'_>) -> Result<Draft> {
    let mut reader = Reader::default();
    let (comments, titles): (Vec<Line<'_>>, _) =
        found.preamble.iter().partition(|line| line.text.trim_start().starts_with('#'));
    titles.iter().for_each(|line| reader.draft.metadata.add_marked(line.text));
    for line in comments.into_iter().chain(found.start) {
        reader.read_line(&line).map_err(|error| error.on_line(line.number))?;
    }
    Ok(Draft { pattern: reader.canvas.finish()?, ..reader.draft })
}

#[derive(Default)]
struct Reader {
    draft: Draft,
    canvas: Canvas,
    /// Where the next row of a block starts.
    x: i64,
    y: i64,
}

impl Reader {
    fn read_line(&mut self, line: &Line<'_>) -> Result<()> {
        let text = line.text.trim_matches(|c: char| c.is_whitespace() || c == '\u{1a}');
        match text.bytes().next() {
            None => Ok(()),
            Some(b'#') => self.read_key(text, line.number),
            Some(b'.' | b'*' | b'O' | b'o') => self.read_row(text),
            Some(_) => {
                let (x, y) = position(text)?;
                self.canvas.add_run(x, y, 1, 1)
            }
        }
    }

    fn read_key(&mut self, text: &str, line: usize) -> Result<()> {
        let (key, value) = text.split_at_checked(2).unwrap_or((text, ""));
        match (key, value.trim()) {
            ("#P", "") => {}
            ("#P", value) if !value.starts_with(char::is_alphabetic) => {
                (self.x, self.y) = position(value)?;
            }
            ("#N", "") => self.draft.rule = Some((Rule::life().to_string(), line)),
            ("#R", rule) => self.draft.rule = Some((rule.split_whitespace().collect(), line)),
            ("#D" | "#C", _) => {
                let comment = value.trim();
                match comment.split_once(' ') {
                    // Comments are written with `#D`, so none of them can pass for this.
                    Some((SETTINGS_MARK, settings)) if key == "#C" => {
                        self.draft.add_settings(settings, line)?
                    }
                    Some(("Name:" | "Author:", _)) => self.draft.metadata.add_labelled(comment),
                    _ => self.draft.metadata.add_comment(value),
                }
            }
            _ if after_prefix(text, "#Life").is_some() => {}
            _ => self.draft.metadata.add_marked(text),
        }
        Ok(())
    }

    fn read_row(&mut self, text: &str) -> Result<()> {
        if let Some(symbol) = text.chars().find(|symbol| !matches!(symbol, '.' | '*' | 'O' | 'o')) {
            let cause = format!("{symbol:?} is not a cell: use . for dead and * for alive");
            return Err(Error::invalid(cause));
        }
        self.canvas.add_row(self.x, self.y, text.bytes().map(|byte| byte != b'.'))?;
        self.y += 1;
        Ok(())
    }
}

fn position(text: &str) -> Result<(i64, i64)> {
    let (x, y) = coordinate_pair(text).ok_or_else(|| {
        let text = quoted(text);
        Error::invalid(format!("{text} is not a position: two whole numbers of up to 18 digits"))
    })?;
    Canvas::check_reach(x, y)?;
    Ok((x, y))
}

pub(crate) fn write_105(document: &Document) -> Result<Vec<u8>> {
    let (runs, (left, top), mut out) = start(document, "1.05")?;
    // The left edge of the block being written, and the place of its next cell.
    let (mut block, mut x, mut y) = (0, 0, -2);
    runs.for_each(|run| {
        for cell in run.x..run.x + run.length {
            if run.y > y + 1 || !(block..block + ROW_LENGTH).contains(&cell) {
                block = cell - cell % ROW_LENGTH;
                write!(out, "\n#P {} {}\n", left + block, top + run.y)?;
                x = block;
            } else if run.y > y {
                out.push(b'\n');
                x = block;
            }
            out.resize(out.len() + (cell - x) as usize, b'.');
            out.push(b'*');
            (x, y) = (cell + 1, run.y);
        }
        check_size(out.len())
    })?;
    out.push(b'\n');
    Ok(out)
}

pub(crate) fn write_106(document: &Document) -> Result<Vec<u8>> {
    let (runs, (left, top), mut out) = start(document, "1.06")?;
    let mut digits = itoa::Buffer::new();
    runs.for_each(|run| {
        for x in run.x..run.x + run.length {
            for (separator, coordinate) in [(b'\n', left + x), (b' ', top + run.y)] {
                out.push(separator);
                out.extend_from_slice(digits.format(coordinate).as_bytes());
            }
            check_size(out.len())?;
        }
        Ok(())
    })?;
    out.push(b'\n');
    Ok(out)
}

/// The runs, their corner, and the lines before them without the last line's ending.
fn start<'a>(document: &'a Document, version: &str) -> Result<(Runs<'a>, (i64, i64), Vec<u8>)> {
    let world = &document.world;
    let runs = Runs::two_state(&world.pattern, &format!("Life {version}"))?;
    let near = |start: &BigInt, size: i64| {
        i64::try_from(start)
            .ok()
            .filter(|start| (-limits::SPAN..limits::SPAN - size).contains(start))
    };
    let corner = near(&runs.corner.x, runs.width).zip(near(&runs.corner.y, runs.height));
    let corner = corner.ok_or_else(|| {
        Error::too_large(format!("the pattern is too far out for Life {version}: save it as .rle"))
    })?;
    let mut out = format!("#Life {version}\n").into_bytes();
    document.metadata.write(&MARKS, &mut out);
    if world.generation != BigUint::ZERO {
        writeln!(out, "#C {SETTINGS_MARK} Gen={}", world.generation)?;
    }
    if *world.rule != Rule::life() {
        writeln!(out, "#R {}", world.rule)?;
    }
    out.pop();
    Ok((runs, corner, out))
}
