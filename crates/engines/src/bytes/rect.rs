//! Rectangles of cells, in machine integers.

/// The cells from (left, top) up to but not including (right, bottom).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    #[inline(always)]
    pub fn square((left, top): (i64, i64), side: i64) -> Self {
        Self { left, top, right: left + side, bottom: top + side }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    #[inline(always)]
    pub fn corner(self) -> (i64, i64) {
        (self.left, self.top)
    }

    #[inline(always)]
    pub fn width(self) -> usize {
        (self.right - self.left).max(0) as usize
    }

    #[inline(always)]
    pub fn height(self) -> usize {
        (self.bottom - self.top).max(0) as usize
    }

    /// The bounds of the cells in some columns and rows, given as bits.
    #[inline(always)]
    pub fn of_bits(columns: u64, rows: u64) -> Self {
        let (start, end) = (
            |bits: u64| bits.trailing_zeros().into(),
            |bits: u64| (64 - bits.leading_zeros()).into(),
        );
        Self { left: start(columns), top: start(rows), right: end(columns), bottom: end(rows) }
    }

    /// The columns as bits. There must be some, and all from 0 to 63.
    #[inline(always)]
    pub fn columns(self) -> u64 {
        u64::MAX >> (64 - self.width()) << self.left
    }

    /// Where the corner is in an array with rows of `stride` cells.
    #[inline(always)]
    pub fn index(self, stride: usize) -> usize {
        self.top as usize * stride + self.left as usize
    }

    #[inline(always)]
    pub fn shifted(self, (dx, dy): (i64, i64)) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy }
    }

    /// The same cells, counted from `origin`.
    #[inline(always)]
    pub fn relative_to(self, origin: (i64, i64)) -> Self {
        self.shifted((-origin.0, -origin.1))
    }

    #[inline(always)]
    pub fn grown(self, by: i64) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left - by, top: top - by, right: right + by, bottom: bottom + by }
    }

    /// Grown sideways until both sides are multiples of `unit`, which is a power of two.
    #[inline(always)]
    pub fn widened(self, unit: i64) -> Self {
        Self { left: self.left & -unit, right: (self.right + unit - 1) & -unit, ..self }
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The smallest rectangle that holds the cells of both.
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                left: self.left.min(other.left),
                top: self.top.min(other.top),
                right: self.right.max(other.right),
                bottom: self.bottom.max(other.bottom),
            },
        }
    }
}
