//! Collecting a file's cells, within the limits.

use lidka_pattern::{BigPoint, NODE_BYTES, NoRoom, Pattern, PatternBuilder, room, with_room};

use crate::number::grouped;
use crate::{Error, Result, limits};

#[derive(Default)]
pub(crate) struct Canvas {
    builder: PatternBuilder,
    /// Every bit that some state has used.
    state_bits: u8,
}

impl Canvas {
    #[inline]
    pub fn check_reach(x: i64, y: i64) -> Result<()> {
        if x.unsigned_abs().max(y.unsigned_abs()) > limits::SPAN.unsigned_abs() {
            let limit = grouped(&limits::SPAN);
            return Err(Error::too_large(format!(
                "the cells lie too far out: the limit is {limit}"
            )));
        }
        Ok(())
    }

    /// Sets `length` cells from (x, y) rightward. A run of state 0 only has its reach checked.
    #[inline]
    pub fn add_run(&mut self, x: i64, y: i64, length: i64, state: u8) -> Result<()> {
        Self::check_reach(x.saturating_add(length - 1), y)?;
        if state != 0 {
            self.state_bits |= state;
            check_live_run(length)?;
            self.builder.set_run(x, y, length.unsigned_abs(), state);
        }
        self.check_room()
    }

    /// Sets the cell (x + i, y) to state 1 for each bit i of `word`.
    #[inline]
    pub fn add_word(&mut self, x: i64, y: i64, word: u32) -> Result<()> {
        self.builder.set_bits(x, y, word);
        self.check_room()
    }

    /// Sets to state 1 the cells from (x, y) rightward that are `true`.
    pub fn add_row(&mut self, mut x: i64, y: i64, cells: impl Iterator<Item = bool>) -> Result<()> {
        let (mut word, mut filled) = (0, 0);
        for alive in cells {
            word |= u32::from(alive) << filled;
            filled += 1;
            if filled == u32::BITS {
                self.add_word(x, y, word)?;
                (x, word, filled) = (x + i64::from(u32::BITS), 0, 0);
            }
        }
        self.add_word(x, y, word)
    }

    pub fn finish(self) -> Result<Pattern> {
        Ok(with_room(room().min(limits::TREE_BYTES), || self.builder.build(&BigPoint::ZERO))?)
    }

    #[inline]
    fn check_room(&self) -> Result<()> {
        let tiles = self.builder.leaf_count() * planes(self.state_bits);
        if tiles > limits::TILES {
            return Err(too_many_tiles());
        }
        check_memory(tiles * NODE_BYTES)
    }
}

/// Keeps a reader within the room that its caller has given it.
#[inline]
pub(crate) fn check_memory(bytes: usize) -> Result<()> {
    if bytes > room() { Err(NoRoom::Memory(room()).into()) } else { Ok(()) }
}

#[inline]
pub(crate) fn check_live_run(length: i64) -> Result<()> {
    if length > limits::LIVE_RUN {
        let (length, limit) = (grouped(&length), grouped(&limits::LIVE_RUN));
        return Err(Error::too_large(format!(
            "a run of {length} live cells is too long: the limit is {limit}, except in macrocell"
        )));
    }
    Ok(())
}

/// The bit-planes that states up to this one need.
pub(crate) fn planes(state: u8) -> usize {
    (state | 1).ilog2() as usize + 1
}

#[cold]
pub(crate) fn too_many_tiles() -> Error {
    let limit = grouped(&limits::TILES);
    Error::too_large(format!(
        "the pattern is too large for this format, whose limit is {limit} squares of 32 x 32 \
         cells: use macrocell (.mc)"
    ))
}
