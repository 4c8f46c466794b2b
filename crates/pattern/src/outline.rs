//! The bounds of any quadtree, from the nodes along its edges alone.

use num_bigint::BigInt;

use crate::{BigPoint, BigRect, LEAF_LEVEL, Plane};

/// A square that has at least one cell.
pub trait Quadtree: Copy {
    /// Equal for squares that are shared.
    fn identity(self) -> impl Ord;
    /// NW, NE, SW and SE, of a square that is larger than a leaf.
    fn quarters(self) -> [Option<Self>; 4];
    /// The cells that are not in state 0, of a square the size of a leaf.
    fn occupied(self) -> Plane;
}

/// The smallest rectangle that holds every cell, from the top-left of a square of this `level`.
pub fn bounds_within(root: impl Quadtree, level: u32) -> BigRect {
    let corner =
        |far| BigPoint::new(edge(root, level, Axis::X, far), edge(root, level, Axis::Y, far));
    BigRect::spanning(&corner(false), &corner(true))
}

#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
}

/// The least coordinate of any cell, or the greatest if `far`.
fn edge(root: impl Quadtree, level: u32, axis: Axis, far: bool) -> BigInt {
    let halves = match axis {
        Axis::X => [[0, 2], [1, 3]],
        Axis::Y => [[0, 1], [2, 3]],
    };
    let mut position = BigInt::ZERO;
    let (mut front, mut next) = (vec![root], Vec::new());
    for level in (LEAF_LEVEL..level).rev() {
        for half in [far, !far] {
            for quarters in front.iter().map(|square| square.quarters()) {
                next.extend(halves[usize::from(half)].iter().filter_map(|&at| quarters[at]));
            }
            if !next.is_empty() {
                position.set_bit(level.into(), half);
                break;
            }
        }
        next.sort_unstable_by_key(|square| square.identity());
        next.dedup_by_key(|square| square.identity());
        std::mem::swap(&mut front, &mut next);
        next.clear();
    }
    let mut used = 0u32;
    for (y, row) in front.into_iter().flat_map(|leaf| leaf.occupied().into_iter().enumerate()) {
        used |= match axis {
            Axis::X => row,
            Axis::Y => u32::from(row != 0) << y,
        };
    }
    position + if far { used.ilog2() } else { used.trailing_zeros() }
}
