//! From a flag for each tile to a list of those that are awake.

use std::ops::Deref;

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

/// Tiles, in ascending order.
#[derive(Default)]
pub struct Awake {
    /// Longer than `len`, so that eight tiles can always be written without counting them first.
    tiles: Vec<u32>,
    len: usize,
}

impl Awake {
    /// Lists the raised flags, and lowers them.
    pub fn take(&mut self, flags: &mut [u8], isa: Isa) {
        self.len = isa.run(Take { flags, tiles: &mut self.tiles });
    }
}

impl Deref for Awake {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.tiles[..self.len]
    }
}

struct Take<'a> {
    flags: &'a mut [u8],
    tiles: &'a mut Vec<u32>,
}

impl SimdTask for Take<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self) -> usize {
        let mut len = 0;
        for (block, flags) in (0u32..).zip(self.flags.as_chunks_mut::<BLOCK>().0) {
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
