//! Plaintext (`.cells`), and dblife, which adds repeat counts to it.

use std::io::Write;

use lidka_pattern::World;
use lidka_rules::Rule;
use num_bigint::BigUint;

use crate::canvas::Canvas;
use crate::detect::Found;
use crate::document::Marks;
use crate::draft::{Draft, Placement};
use crate::runs::{Runs, check_size};
use crate::{Document, Error, Result};

/// Opens a comment that holds what the format has no place for; other programs skip it.
pub(crate) const SETTINGS_MARK: &str = "lidka:";

const MARKS: Marks = Marks { name: "!Name: ", author: "!Author: ", comment: "! " };

fn is_alive(symbol: char) -> bool {
    matches!(symbol, 'O' | '*' | 'o' | 'X' | 'x' | '#' | '@' | '█' | '■' | '●')
}

/// How many dead cells a symbol stands for.
fn dead_width(symbol: char) -> Option<i64> {
    match symbol {
        '.' | ',' | ' ' | '\u{a0}' | '·' | '□' => Some(1),
        // Word processors turn three full stops into this.
        '…' => Some(3),
        '$' => Some(10),
        '\t' | '\u{1a}' => Some(0),
        _ => None,
    }
}

/// Whether a line with no `!` before it can be taken for a row: it has one kind of live cell.
pub(crate) fn is_row(text: &str) -> bool {
    let alive = text.chars().find(|&symbol| is_alive(symbol));
    let counted = alive == Some('O') && text.contains('.') && text.ends_with(['.', 'O']);
    let fits =
        |c: char| Some(c) == alive || dead_width(c).is_some() || counted && c.is_ascii_digit();
    text.chars().all(fits)
}

/// A line such as `5k10h@!`, which moves dblife's cursor.
fn is_editor_command(text: &str) -> bool {
    text.trim_end_matches('!').strip_suffix('@').is_some_and(|moves| {
        moves.ends_with(char::is_lowercase)
            && moves.chars().all(|c| c.is_ascii_digit() || "hjklyubn".contains(c))
    })
}

pub(crate) fn read(found: &Found<'_>) -> Result<Draft> {
    let mut draft = Draft::default();
    found.preamble.iter().for_each(|line| draft.metadata.add_marked(line.text));
    let mut canvas = Canvas::default();
    let (mut y, mut width, mut height) = (0, 0, 0);
    let mut commented = false;
    for line in found.start {
        let text = line.text.trim();
        if let Some(comment) = text.strip_prefix('!') {
            commented = true;
            match comment.strip_prefix(SETTINGS_MARK) {
                Some(settings) => draft.add_settings(settings, line.number)?,
                None => draft.metadata.add_labelled(comment),
            }
        } else if text.starts_with('#') && !is_row(text) {
            draft.metadata.add_marked(text);
        } else {
            if !text.is_empty() && !is_editor_command(text) {
                let length = read_row(line.text.trim_end(), y, &mut canvas)
                    .map_err(|error| error.on_line(line.number))?;
                (width, height) = (length.max(width), y + 1);
            }
            y += 1;
        }
    }
    draft.pattern = canvas.finish()?;
    if draft.pattern.is_empty() && !commented && !found.preamble.is_empty() {
        return Err(Error::invalid("no pattern found: the text has no live cells"));
    }
    if let Placement::Absolute = draft.placement {
        draft.placement =
            Placement::Loose { width: width.unsigned_abs(), height: height.unsigned_abs() };
    }
    Ok(draft)
}

/// Returns the row's length.
fn read_row(text: &str, y: i64, canvas: &mut Canvas) -> Result<i64> {
    // Nearly every row is like this, and needs no branch for each cell.
    if text.bytes().fold(true, |plain, byte| plain & matches!(byte, b'.' | b'O' | b'*')) {
        canvas.add_row(0, y, text.bytes().map(|byte| byte != b'.'))?;
        return Ok(text.len() as i64);
    }
    let mut x = 0;
    let mut count: Option<i64> = None;
    for symbol in text.chars() {
        if let Some(digit) = symbol.to_digit(10) {
            count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
            continue;
        }
        let (width, state) = match dead_width(symbol) {
            Some(width) => (width, 0),
            None if is_alive(symbol) => (1, 1),
            None => {
                let cause = format!("{symbol:?} is not a cell: use . for dead and O for alive");
                return Err(Error::invalid(cause));
            }
        };
        let length = count.take().unwrap_or(1).saturating_mul(width);
        canvas.add_run(x, y, length, state)?;
        x += length;
    }
    match count {
        Some(_) => Err(Error::invalid("the row ends with a count: use . for dead and O for alive")),
        None => Ok(x),
    }
}

pub(crate) fn write(document: &Document) -> Result<Vec<u8>> {
    let world = &document.world;
    let runs = Runs::two_state(&world.pattern, "plaintext")?;
    let mut out = Vec::new();
    document.metadata.write(&MARKS, &mut out);
    write_settings(world, &runs, &mut out)?;
    let (mut x, mut y) = (0, 0);
    runs.for_each(|run| {
        let gap = run.x - if run.y == y { x } else { 0 };
        let length = (2 * (run.y - y) + gap + run.length).try_into().unwrap_or(usize::MAX);
        check_size(out.len().saturating_add(length))?;
        if run.y > y {
            out.push(b'\n');
            // Some readers skip empty lines, so an empty row gets one dead cell.
            out.extend(b".\n".repeat((run.y - y - 1) as usize));
        }
        out.resize(out.len() + gap as usize, b'.');
        out.resize(out.len() + run.length as usize, b'O');
        (x, y) = (run.x + run.length, run.y);
        Ok(())
    })?;
    out.extend(if world.pattern.is_empty() { &b".\n"[..] } else { b"\n" });
    Ok(out)
}

fn write_settings(world: &World, runs: &Runs<'_>, out: &mut Vec<u8>) -> Result<()> {
    let is_life = *world.rule == Rule::life();
    if !is_life || !runs.at_origin() || world.generation != BigUint::ZERO {
        let (corner, World { generation, rule, .. }) = (&runs.corner, world);
        writeln!(
            out,
            "!{SETTINGS_MARK} Pos={},{} Gen={generation} Rule={rule}",
            corner.x, corner.y
        )?;
    }
    Ok(())
}
