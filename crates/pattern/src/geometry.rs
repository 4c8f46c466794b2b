//! Positions and rectangles without a size limit.

use std::ops::{Add, Neg, Sub};

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

/// The position of a cell, or the difference of two.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BigPoint {
    pub x: BigInt,
    pub y: BigInt,
}

impl BigPoint {
    pub const ZERO: Self = Self { x: BigInt::ZERO, y: BigInt::ZERO };

    pub fn new(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// Both coordinates as machine integers, if they fit.
    pub fn to_i64(&self) -> Option<(i64, i64)> {
        Some((self.x.to_i64()?, self.y.to_i64()?))
    }
}

impl Add for &BigPoint {
    type Output = BigPoint;

    fn add(self, other: Self) -> BigPoint {
        BigPoint { x: &self.x + &other.x, y: &self.y + &other.y }
    }
}

impl Sub for &BigPoint {
    type Output = BigPoint;

    fn sub(self, other: Self) -> BigPoint {
        BigPoint { x: &self.x - &other.x, y: &self.y - &other.y }
    }
}

impl Neg for &BigPoint {
    type Output = BigPoint;

    fn neg(self) -> BigPoint {
        BigPoint { x: -&self.x, y: -&self.y }
    }
}

/// A rectangle of cells, given by its top-left cell and its size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BigRect {
    pub x: BigInt,
    pub y: BigInt,
    pub width: BigUint,
    pub height: BigUint,
}

impl BigRect {
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The smallest rectangle that holds both cells.
    pub fn spanning(a: &BigPoint, b: &BigPoint) -> Self {
        let side = |from: &BigInt, to: &BigInt| (from - to).magnitude() + 1u8;
        Self {
            x: (&a.x).min(&b.x).clone(),
            y: (&a.y).min(&b.y).clone(),
            width: side(&a.x, &b.x),
            height: side(&a.y, &b.y),
        }
    }

    pub fn top_left(&self) -> BigPoint {
        BigPoint { x: self.x.clone(), y: self.y.clone() }
    }

    /// The last cell inside the rectangle.
    pub fn bottom_right(&self) -> BigPoint {
        let last = |start: &BigInt, side: &BigUint| start + BigInt::from(side.clone()) - 1;
        BigPoint { x: last(&self.x, &self.width), y: last(&self.y, &self.height) }
    }

    pub fn is_empty(&self) -> bool {
        self.width == BigUint::ZERO || self.height == BigUint::ZERO
    }

    pub fn contains(&self, cell: &BigPoint) -> bool {
        let within = |offset: BigInt, side| !offset.is_negative() && offset.magnitude() < side;
        within(&cell.x - &self.x, &self.width) && within(&cell.y - &self.y, &self.height)
    }

    #[must_use]
    pub fn shifted(&self, by: &BigPoint) -> Self {
        Self { x: &self.x + &by.x, y: &self.y + &by.y, ..self.clone() }
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let (end, other_end) = (self.bottom_right(), other.bottom_right());
        Self::spanning(
            &BigPoint::new((&self.x).min(&other.x).clone(), (&self.y).min(&other.y).clone()),
            &BigPoint::new(end.x.max(other_end.x), end.y.max(other_end.y)),
        )
    }

    /// The cells in both, if there are any.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let start = BigPoint::new((&self.x).max(&other.x).clone(), (&self.y).max(&other.y).clone());
        let (end, other_end) = (self.bottom_right(), other.bottom_right());
        let end = BigPoint::new(end.x.min(other_end.x), end.y.min(other_end.y));
        (start.x <= end.x && start.y <= end.y).then(|| Self::spanning(&start, &end))
    }

    /// The level of the smallest tree node that is as large as the rectangle.
    pub fn covering_level(&self) -> u32 {
        let longest = (&self.width).max(&self.height);
        let bits = longest.bits() - u64::from(longest.count_ones() == 1);
        u32::try_from(bits).unwrap_or(u32::MAX).max(crate::LEAF_LEVEL)
    }
}
