//! From a flag for each tile to a list of those that are awake.

use std::time::Instant;

use bytemuck::{cast, pod_read_unaligned};
use lidka_kernel::{Isa, Rows, Simd, SimdTask, Vector};

/// Flags are scanned this many at a time.
pub const BLOCK: usize = 32;

/// For each byte, the positions of its set bits.
static POSITIONS: [[u32; 8]; 256] = {
    let (mut positions, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut rest, mut nth) = (byte, 0);
        while rest != 0 {
            positions[byte][nth] = rest.trailing_zeros();
            (rest, nth) = (rest & (rest - 1), nth + 1);
        }
        byte += 1;
    }
    positions
};

/// Territories meet at multiples of this, so that no two have flags in one cache line.
const BORDER: u32 = 64;
/// Some tiles cost more than others, so after each pass a border moves by this much of a share
/// towards the thread that finished later...
const NUDGE: f64 = 0.003;
/// ...but never so far that two borders could cross.
const MOST_SHIFT: f64 = 0.4;

/// The awake tiles among those from `first` to the next territory. A thread that keeps the same one
/// from pass to pass finds its flags and cells in its own cache.
#[derive(Default)]
#[repr(align(128))]
pub struct Territory {
    pub first: u32,
    /// Longer than `len`, so that eight tiles can always be written without counting them first.
    tiles: Vec<u32>,
    len: usize,
    /// When its last pass with other threads ended.
    pub finished: Option<Instant>,
    /// How far `first` lies from where even shares would put it, in shares.
    shift: f64,
}

impl Territory {
    /// Lists the raised flags, which start with that of `first`, and lowers them.
    pub fn take(&mut self, flags: &mut [u8], isa: Isa) {
        self.len = isa.run(Take { first: self.first, flags, tiles: &mut self.tiles });
    }

    /// In ascending order.
    pub fn tiles(&self) -> &[u32] {
        &self.tiles[..self.len]
    }
}

/// The tiles of the last pass.
#[derive(Default)]
pub struct Awake(Vec<Territory>);

impl Awake {
    pub fn len(&self) -> usize {
        self.0.iter().map(|territory| territory.len).sum()
    }

    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(Territory::tiles).copied()
    }

    /// Territories for the next pass, which would have shared the last one evenly.
    pub fn divide(&mut self, count: usize) -> &mut [Territory] {
        if count > 1 || self.0.len() != 1 {
            let share = (self.len() / count) as f64;
            let shift = |nth: usize| match self.0.get(nth - 1..=nth) {
                Some([before, after]) => {
                    let nudge = if before.finished < after.finished { NUDGE } else { -NUDGE };
                    (after.shift + nudge).clamp(-MOST_SHIFT, MOST_SHIFT)
                }
                _ => 0.0,
            };
            let border =
                |nth| (shift(nth), self.iter().nth(((nth as f64 + shift(nth)) * share) as usize));
            let borders: Vec<_> = (1..count).map(border).collect();
            self.0.resize_with(count, Territory::default);
            for (territory, (shift, first)) in self.0[1..].iter_mut().zip(borders) {
                (territory.shift, territory.first) = (shift, first.unwrap_or(0) / BORDER * BORDER);
            }
        }
        &mut self.0
    }
}

struct Take<'a> {
    first: u32,
    flags: &'a mut [u8],
    tiles: &'a mut Vec<u32>,
}

impl SimdTask for Take<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self) -> usize {
        let mut len = 0;
        for (block, flags) in
            (self.first / BLOCK as u32..).zip(self.flags.as_chunks_mut::<BLOCK>().0)
        {
            let raised = pod_read_unaligned::<S::Rows>(flags).nonzero_bytes();
            if raised == 0 {
                continue;
            }
            *flags = [0; BLOCK];
            if self.tiles.len() < len + BLOCK {
                self.tiles.resize(len + len / 4 + BLOCK, 0);
            }
            let (tiles, mut count) = (&mut self.tiles[len..][..BLOCK], 0);
            for (nth, byte) in (0..).zip(raised.to_le_bytes()) {
                // The low bits of `first` are clear, so joining is adding.
                let first = S::Rows::splat(block * BLOCK as u32 + 8 * nth);
                let eight: [u32; 8] = cast(first | cast(POSITIONS[usize::from(byte)]));
                tiles[count..][..8].copy_from_slice(&eight);
                count += byte.count_ones() as usize;
            }
            len += count;
        }
        len
    }
}
