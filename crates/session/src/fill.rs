//! Seeded random fills.

use lidka_formats::number::grouped;
use lidka_pattern::{BigPoint, BigRect, Combine, LEAF_SIDE, Leaf, Pattern, Transform};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::editing::turned;
use crate::protocol::FillSymmetry;
use crate::{Refusal, Result};

/// As many as a square of side 16,384 has.
const MOST_LEAVES: u64 = 1 << 18;

#[derive(Clone, Copy)]
pub(crate) struct Fill {
    pub percent: u8,
    pub symmetry: FillSymmetry,
}

impl Default for Fill {
    fn default() -> Self {
        Self { percent: 50, symmetry: FillSymmetry::None }
    }
}

impl Fill {
    /// Random cells in `area`; for a symmetry that needs a square, in the largest at its centre.
    /// The same seed and size give the same cells anywhere.
    pub fn cells(self, area: &BigRect, seed: &str) -> Result<Pattern> {
        use FillSymmetry as S;
        let leaves = |side: u32| u64::from(side).div_ceil(LEAF_SIDE as u64);
        let sides = u32::try_from(&area.width).ok().zip(u32::try_from(&area.height).ok());
        let (full_width, full_height) = sides
            .filter(|&(width, height)| leaves(width) * leaves(height) <= MOST_LEAVES)
            .ok_or_else(|| {
                let most = grouped(&(MOST_LEAVES * (LEAF_SIDE * LEAF_SIDE) as u64));
                Refusal(format!(
                    "A random fill covers {most} cells at most. Select less, or zoom in."
                ))
            })?;
        let side = full_width.min(full_height);
        let square = matches!(self.symmetry, S::QuarterTurn | S::Diagonal | S::Full);
        let (width, height) = if square { (side, side) } else { (full_width, full_height) };

        // Each symmetry keeps one cell of every orbit, and then adds the images.
        let whole = BigRect::new(0, 0, width, height);
        let mirrored = |part: Pattern, transform| {
            part.combine(&turned(&part, &whole, transform).0, Combine::Or)
        };
        let corner = |cells: &Pattern, width: u32, height: u32| {
            cells.clipped(&BigRect::new(0, 0, width, height))
        };
        let (half_width, half_height) = (width.div_ceil(2), height.div_ceil(2));
        let both_mirrors = |cells: &Pattern| {
            mirrored(
                mirrored(corner(cells, half_width, half_height), Transform::FlipX),
                Transform::FlipY,
            )
        };
        let noise = self.noise(width, height, seed).clipped(&whole);
        let cells = match self.symmetry {
            S::None => noise,
            S::LeftRight => mirrored(corner(&noise, half_width, height), Transform::FlipX),
            S::TopBottom => mirrored(corner(&noise, width, half_height), Transform::FlipY),
            S::BothMirrors => both_mirrors(&noise),
            S::HalfTurn => {
                let part = corner(&noise, width, height / 2);
                mirrored(
                    part.combine(&corner(&noise, half_width, half_height), Combine::Or),
                    Transform::RotateHalf,
                )
            }
            S::QuarterTurn => {
                let middle = noise.clipped(&BigRect::new(side / 2, side / 2, side % 2, side % 2));
                let part = corner(&noise, half_width, side / 2).combine(&middle, Combine::Or);
                mirrored(mirrored(part, Transform::RotateClockwise), Transform::RotateHalf)
            }
            S::Diagonal => mirrored(noise, Transform::Transpose),
            S::Full => both_mirrors(&mirrored(noise, Transform::Transpose)),
        };
        let margin = BigPoint::new((full_width - width) / 2, (full_height - height) / 2);
        Ok(cells.shifted(&(&area.top_left() + &margin)))
    }

    /// Whole leaves of random cells; for a diagonal mirror, only those with x ≥ y.
    fn noise(self, width: u32, height: u32, seed: &str) -> Pattern {
        // FNV-1a, because a seed must mean the same in every build.
        let hash = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let mut random =
            Xoshiro256PlusPlus::seed_from_u64(seed.bytes().fold(0xcbf2_9ce4_8422_2325, hash));
        let triangle = matches!(self.symmetry, FillSymmetry::Diagonal | FillSymmetry::Full);
        let [columns, rows] =
            [width, height].map(|side| i64::from(side.div_ceil(LEAF_SIDE as u32)));
        let places = (0..rows).flat_map(|row| {
            (if triangle { row } else { 0 }..columns).map(move |column| (column, row))
        });
        let leaves = places.map(|(column, row)| {
            let mask = |y: usize| if triangle && column == row { !0 << y } else { !0 };
            (
                column,
                row,
                Leaf::from_plane(std::array::from_fn(|y| self.word(&mut random) & mask(y))),
            )
        });
        Pattern::from_leaves(&BigPoint::ZERO, leaves)
    }

    /// 32 cells at once: each binary digit of the density, from the lowest, is an or or an and.
    fn word(self, random: &mut Xoshiro256PlusPlus) -> u32 {
        const DIGITS: u32 = 12;
        if self.percent >= 100 {
            return !0;
        }
        let density = (u32::from(self.percent) << DIGITS) / 100;
        (density.trailing_zeros()..DIGITS).fold(0, |word, digit| match density >> digit & 1 {
            1 => word | random.next_u32(),
            _ => word & random.next_u32(),
        })
    }
}
