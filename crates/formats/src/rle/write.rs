//! Writing RLE as Golly does.

use std::io::Write;

use lidka_rules::Topology;
use num_bigint::BigUint;

use crate::canvas::check_live_run;
use crate::document::HASH_MARKS;
use crate::runs::{Runs, check_size};
use crate::{Document, Result};

const LINE_LENGTH: usize = 70;

/// A rule that came from a file follows the cells, so that the pattern opens anywhere.
pub(crate) fn write(document: &Document) -> Result<Vec<u8>> {
    let mut out = write_without_rule_file(document)?;
    if let Some(rule_file) = document.world.rule.source() {
        writeln!(out, "\n{}", rule_file.trim())?;
    }
    Ok(out)
}

pub(crate) fn write_without_rule_file(document: &Document) -> Result<Vec<u8>> {
    let world = &document.world;
    let runs = Runs::new(&world.pattern)?;
    let mut out = Vec::new();
    let started = world.generation != BigUint::ZERO;
    if started || !runs.at_origin() || *world.rule.topology() != Topology::Open {
        write!(out, "#CXRLE Pos={},{}", runs.corner.x, runs.corner.y)?;
        if started {
            write!(out, " Gen={}", world.generation)?;
        }
        out.push(b'\n');
    }
    document.metadata.write(&HASH_MARKS, &mut out);
    writeln!(out, "x = {}, y = {}, rule = {}", runs.width, runs.height, world.rule)?;

    let mut body = Body { line_start: out.len(), out };
    let symbols = symbols(world.rule.states() > 2);
    let (mut x, mut y) = (0, 0);
    runs.for_each(|run| {
        if run.y > y {
            body.push(run.y - y, [b'$', 0]);
            (x, y) = (0, run.y);
        }
        if run.x > x {
            body.push(run.x - x, symbols[0]);
        }
        check_live_run(run.length)?;
        body.push(run.length, symbols[usize::from(run.state)]);
        x = run.x + run.length;
        check_size(body.out.len())
    })?;
    body.push(1, [b'!', 0]);
    body.out.push(b'\n');
    Ok(body.out)
}

/// One or two letters, padded with 0.
type Symbol = [u8; 2];

fn symbols(multi_state: bool) -> [Symbol; 256] {
    std::array::from_fn(|state| match state as u8 {
        0 => [if multi_state { b'.' } else { b'b' }, 0],
        1 if !multi_state => [b'o', 0],
        state @ ..=24 => [b'A' + state - 1, 0],
        state => [b'o' + (state - 1) / 24, b'A' + (state - 1) % 24],
    })
}

struct Body {
    out: Vec<u8>,
    line_start: usize,
}

impl Body {
    #[inline]
    fn push(&mut self, count: i64, symbol: Symbol) {
        let start = self.out.len();
        if count < 10 {
            // Whether a run has a count is unpredictable, so both forms take the same steps.
            let counted = usize::from(count > 1);
            let token = u32::from_le_bytes([b'0' + count as u8, symbol[0], symbol[1], 0]);
            self.out.extend_from_slice(&(token >> (8 - 8 * counted)).to_le_bytes());
            self.out.truncate(start + counted + 1 + usize::from(symbol[1] != 0));
        } else {
            self.out.extend_from_slice(itoa::Buffer::new().format(count).as_bytes());
            self.out.extend(symbol.into_iter().filter(|&letter| letter != 0));
        }
        if self.out.len() - self.line_start > LINE_LENGTH {
            self.out.insert(start, b'\n');
            self.line_start = start + 1;
        }
    }
}
