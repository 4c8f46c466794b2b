//! A pattern as runs of equal cells in reading order, which every writer but macrocell needs.

use lidka_pattern::{BigPoint, LEAF_SIDE, Pattern, PlacedLeaf};

use crate::canvas::{planes, too_many_tiles};
use crate::{Error, Result, limits};

/// Cells in one state other than 0, counting from [`Runs::corner`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    pub x: i64,
    pub y: i64,
    pub length: i64,
    pub state: u8,
}

pub(crate) struct Runs<'a> {
    /// The top-left corner of the bounding box.
    pub corner: BigPoint,
    pub width: i64,
    pub height: i64,
    leaves: Vec<PlacedLeaf<'a>>,
}

impl<'a> Runs<'a> {
    /// Refuses, before any long work, a pattern that is past the readers' limits.
    pub fn new(pattern: &'a Pattern) -> Result<Self> {
        let (Some(root), Some(bounds)) = (pattern.root(), pattern.bounds()) else {
            return Ok(Self { corner: BigPoint::ZERO, width: 0, height: 0, leaves: Vec::new() });
        };
        let tiles = root.saturating_leaves() as usize;
        if tiles > limits::TILES || tiles * planes(pattern.highest_state()) > limits::TILES {
            return Err(too_many_tiles());
        }
        let too_wide =
            || Error::too_large("the pattern is too wide for this format: use macrocell (.mc)");
        let side = |side| i64::try_from(side).ok().filter(|&side| side <= limits::SPAN);
        let (width, height) = side(&bounds.width).zip(side(&bounds.height)).ok_or_else(too_wide)?;
        let corner = bounds.top_left();
        let leaves = pattern.leaves(&corner).map_err(|_| too_wide())?.collect();
        Ok(Self { corner, width, height, leaves })
    }

    /// For a format that has only dead and live cells.
    pub fn two_state(pattern: &'a Pattern, format: &str) -> Result<Self> {
        match pattern.highest_state() {
            0 | 1 => Self::new(pattern),
            state => Err(Error::unsupported(format!(
                "{format} cannot hold cells in state {state}: use RLE (.rle) or macrocell (.mc)"
            ))),
        }
    }

    pub fn at_origin(&self) -> bool {
        self.corner == BigPoint::ZERO
    }

    /// Visits each run, as long as it can be, row by row from the top.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Run) -> Result<()>) -> Result<()> {
        // A run is held back until it is known not to go on in the next leaf.
        let mut held = Run::default();
        for band in self.leaves.chunk_by(|a, b| a.y == b.y) {
            for row in 0..LEAF_SIDE {
                for run in band.iter().flat_map(|placed| runs_in_row(placed, row)) {
                    if (held.x + held.length, held.y, held.state) == (run.x, run.y, run.state) {
                        held.length += run.length;
                    } else if let done @ Run { length: 1.., .. } = std::mem::replace(&mut held, run)
                    {
                        visit(done)?;
                    }
                }
            }
        }
        if held.length > 0 { visit(held) } else { Ok(()) }
    }
}

#[inline]
fn runs_in_row<'a>(placed: &PlacedLeaf<'a>, row: usize) -> impl Iterator<Item = Run> + use<'a> {
    let &PlacedLeaf { x, y, leaf } = placed;
    let (mut occupied, mut changes) = (0, 0);
    for plane in leaf.planes() {
        let word = u64::from(plane[row]);
        occupied |= word;
        changes |= word ^ word << 1;
    }
    // Each run has one bit in `starts`, and one, just past its last cell, in `ends`.
    let (mut starts, mut ends) = (changes & occupied, changes & occupied << 1);
    let two_state = leaf.planes().len() == 1;
    std::iter::from_fn(move || {
        (starts != 0).then(|| {
            let (start, end) = (starts.trailing_zeros(), ends.trailing_zeros());
            (starts, ends) = (starts & (starts - 1), ends & (ends - 1));
            let state = if two_state { 1 } else { leaf.state(start as usize, row) };
            Run { x: x + i64::from(start), y: y + row as i64, length: (end - start).into(), state }
        })
    })
}

/// Refuses to write a file that could not be read back.
#[inline]
pub(crate) fn check_size(bytes: usize) -> Result<()> {
    if bytes > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        return Err(Error::too_large(format!(
            "in this format the pattern would pass the limit of {limit} MiB"
        )));
    }
    Ok(())
}
