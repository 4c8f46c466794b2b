//! Catagolue's names for objects, such as `xq4_153`, whose cells are in extended Wechsler format.
//!
//! ```
//! use lidka_formats::apgcode;
//! assert_eq!(apgcode::wechsler([(0, 0), (1, 0), (2, 0), (2, 1), (1, 2)]), "153");
//! assert_eq!(apgcode::decode("xq4_153")?.population(), 5u8.into());
//! # Ok::<(), lidka_formats::Error>(())
//! ```

use foldhash::HashMap;
use lidka_pattern::{BigInt, Cell, Pattern};

use crate::detect::Found;
use crate::draft::Draft;
use crate::error::quoted;
use crate::number::grouped;
use crate::{Error, Result, limits};

/// The rows in a strip; each column of a strip is one digit.
const STRIP: i64 = 5;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The most empty columns that `y` and a digit can stand for.
const LONGEST_GAP: i64 = 39;

/// Whether `text` starts as an apgcode does, whatever follows.
pub fn has_prefix(text: &str) -> bool {
    text.split_once('_').is_some_and(|(prefix, _)| match prefix.split_at_checked(2) {
        Some(("xs" | "xp" | "xq" | "yl", number)) => number.parse::<u64>().is_ok(),
        Some(("zz" | "ov", "")) => true,
        _ => false,
    })
}

/// The cells of an apgcode, from (0, 0). Each further `_` part is the next bit of their states.
pub fn decode(code: &str) -> Result<Pattern> {
    let invalid = |cause: &str| Error::invalid(format!("the apgcode {} {cause}", quoted(code)));
    if !has_prefix(code) {
        return Err(invalid("should start like xs4_, xp2_ or xq4_"));
    }
    if !code.starts_with('x') {
        return Err(invalid("names a kind of growth, and holds no cells"));
    }
    if code.len() > limits::APGCODE {
        let limit = grouped(&limits::APGCODE);
        return Err(Error::too_large(format!("the apgcode is past the limit of {limit} symbols")));
    }
    let mut states = HashMap::default();
    for (plane, part) in code.split('_').skip(1).enumerate() {
        if plane >= 8 || part.is_empty() {
            return Err(invalid("should have from one to eight parts after its prefix"));
        }
        let (mut x, mut top) = (0, 0);
        let mut symbols = part.chars().map(|symbol| {
            symbol.to_digit(36).ok_or_else(|| invalid(&format!("has the stray symbol {symbol:?}")))
        });
        while let Some(symbol) = symbols.next().transpose()? {
            match DIGITS[symbol as usize] {
                b'w' => x += 2,
                b'x' => x += 3,
                b'y' => x += 4 + i64::from(symbols.next().ok_or_else(|| invalid("is cut short"))??),
                b'z' => (x, top) = (0, top + STRIP),
                _ => {
                    for row in (0..STRIP).filter(|row| symbol >> row & 1 == 1) {
                        *states.entry((x, top + row)).or_insert(0) |= 1 << plane;
                    }
                    x += 1;
                }
            }
        }
    }
    Ok(Pattern::from_cells(states.into_iter().map(|((x, y), state)| Cell { x, y, state })))
}

/// The part of an apgcode after `_`, for cells in one phase and orientation.
///
/// The cells may come in any order. They count from (0, 0), which should be the corner of their
/// bounding box, or of the box round all planes for one plane of a multi-state object.
pub fn wechsler(cells: impl IntoIterator<Item = (u32, u32)>) -> String {
    let mut cells: Vec<(i64, i64, i64)> = cells
        .into_iter()
        .map(|(x, y)| (i64::from(y) / STRIP, i64::from(x), i64::from(y) % STRIP))
        .collect();
    cells.sort_unstable();
    let mut code = String::new();
    let (mut next_strip, mut next_x) = (0, 0);
    for column in cells.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (strip, x, _) = column[0];
        for _ in next_strip..strip {
            code.push('z');
            next_x = 0;
        }
        push_gap(x - next_x, &mut code);
        code.push(DIGITS[column.iter().fold(0, |digit, cell| digit | 1 << cell.2)].into());
        (next_strip, next_x) = (strip, x + 1);
    }
    if code.is_empty() { "0".into() } else { code }
}

fn push_gap(mut columns: i64, code: &mut String) {
    while columns > 0 {
        let gap = columns.min(LONGEST_GAP);
        match gap {
            1 => code.push('0'),
            2 => code.push('w'),
            3 => code.push('x'),
            _ => code.extend(['y', DIGITS[gap as usize - 4].into()]),
        }
        columns -= gap;
    }
}

/// Reads a code alone, or with its rule as in Catagolue's addresses: `xq4_153/b3s23`.
pub(crate) fn read(found: &Found<'_>) -> Result<Draft> {
    let line = found.start.number;
    let mut words = found.start.rest.split_whitespace();
    let word = words.next().unwrap_or_default();
    if words.next().is_some() {
        return Err(Error::invalid("more text follows the apgcode").on_line(line));
    }
    let (code, rule) = word.split_once('/').map_or((word, None), |(code, rule)| (code, Some(rule)));
    let pattern = decode(code)?;
    let far = |start, size| u64::try_from(start + BigInt::from(size)).unwrap_or(0);
    let (width, height) =
        pattern.bounds().map_or((0, 0), |area| (far(area.x, area.width), far(area.y, area.height)));
    let mut draft = Draft::loose(pattern, width, height);
    let highest = draft.pattern.highest_state();
    draft.highest_state = (highest > 1).then_some((highest, line));
    draft.rule = rule.map(|rule| (rule.to_owned(), line));
    draft.metadata.name = Some(code.to_owned());
    Ok(draft)
}
