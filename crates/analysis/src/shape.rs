//! Patterns as sorted lists of cells, which is the quickest form for the small ones in ash.

use lidka_pattern::{BigPoint, BigRect, Cell, Pattern};

use crate::Result;

/// Cells that are not in state 0, row by row from the top, each row from the left.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape(Vec<Cell>);

/// A rectangle that includes all four of its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Shape {
    /// The cells may come in any order. Of several in one place, one is kept.
    pub fn new(mut cells: Vec<Cell>) -> Self {
        // The stable sort merges sorted runs, which is what most callers bring.
        cells.sort_by_key(place);
        cells.dedup_by_key(|cell| place(cell));
        Self(cells)
    }

    /// The cells of `pattern`, counted from `anchor`.
    pub fn of(pattern: &Pattern, anchor: &BigPoint) -> Result<Self> {
        Ok(Self::new(pattern.cells(anchor)?.collect()))
    }

    /// Every place at which any of `shapes` has a cell.
    pub fn union<'a>(shapes: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::new(shapes.into_iter().flat_map(Self::cells).copied().collect())
    }

    pub(crate) fn to_pattern(&self, anchor: &BigPoint) -> Pattern {
        Pattern::from_cells(self.0.iter().copied()).shifted(anchor)
    }

    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    pub fn population(&self) -> u64 {
        self.0.len() as u64
    }

    /// The smallest rectangle that holds every cell.
    pub fn bounds(&self) -> Option<Rect> {
        let columns = || self.0.iter().map(|cell| cell.x);
        Some(Rect {
            left: columns().min()?,
            top: self.0.first()?.y,
            right: columns().max()?,
            bottom: self.0.last()?.y,
        })
    }

    #[must_use]
    pub fn shifted(mut self, dx: i64, dy: i64) -> Self {
        for cell in &mut self.0 {
            (cell.x, cell.y) = (cell.x + dx, cell.y + dy);
        }
        self
    }

    /// The image under a one-to-one map of places.
    #[must_use]
    pub fn mapped(&self, map: impl Fn(i64, i64) -> (i64, i64)) -> Self {
        let image = |cell: &Cell| {
            let (x, y) = map(cell.x, cell.y);
            Cell { x, y, ..*cell }
        };
        Self::new(self.0.iter().map(image).collect())
    }

    pub(crate) fn filtered(&self, keep: impl Fn(&Cell) -> bool) -> Self {
        Self(self.0.iter().copied().filter(keep).collect())
    }

    /// The cells in places where `other` has none.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        self.filtered(|cell| other.get(cell.x, cell.y) == 0)
    }

    /// The shift that turns this shape into `other`, if one does.
    pub(crate) fn offset_to(&self, other: &Self) -> Option<(i64, i64)> {
        let (from, to) = (self.0.first()?, other.0.first()?);
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let lands = |(a, b): (&Cell, &Cell)| Cell { x: a.x + dx, y: a.y + dy, ..*a } == *b;
        (self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(lands))
            .then_some((dx, dy))
    }

    /// Whether this is two shifted copies of `part`.
    pub(crate) fn is_two_of(&self, part: &Self) -> bool {
        let copy_at = |end: fn(&[Cell]) -> Option<&Cell>| {
            let (ours, theirs) = (end(&self.0)?, end(&part.0)?);
            Some(part.clone().shifted(ours.x - theirs.x, ours.y - theirs.y))
        };
        let copies = || [copy_at(<[Cell]>::first), copy_at(<[Cell]>::last)];
        self.0.len() == 2 * part.0.len() && Self::union(copies().iter().flatten()) == *self
    }

    /// The state of the cell at a place.
    pub(crate) fn get(&self, x: i64, y: i64) -> u8 {
        self.0.binary_search_by_key(&(y, x), place).map_or(0, |index| self.0[index].state)
    }

    /// Each place at which the two differ, once.
    pub(crate) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (i64, i64)> {
        let (mut ours, mut theirs) = (self.0.iter().peekable(), other.0.iter().peekable());
        std::iter::from_fn(move || {
            loop {
                let (y, x) = [ours.peek(), theirs.peek()]
                    .into_iter()
                    .flatten()
                    .map(|cell| place(cell))
                    .min()?;
                let here = |cell: &&Cell| place(cell) == (y, x);
                if ours.next_if(here) != theirs.next_if(here) {
                    return Some((x, y));
                }
            }
        })
    }

    /// The indices of the cells up to `reach` away from a place, along either axis.
    pub(crate) fn near(&self, x: i64, y: i64, reach: i64) -> impl Iterator<Item = usize> {
        (y - reach..=y + reach).flat_map(move |row| {
            let first_from = |x: i64| self.0.partition_point(|cell| place(cell) < (row, x));
            first_from(x - reach)..first_from(x + reach + 1)
        })
    }

    /// One shape for each label below `count`, given the label of each cell.
    pub(crate) fn partition(
        &self,
        labels: impl IntoIterator<Item = usize>,
        count: usize,
    ) -> Vec<Self> {
        let mut parts = vec![Self::default(); count];
        for (&cell, label) in self.0.iter().zip(labels) {
            parts[label].0.push(cell);
        }
        parts
    }

    /// For each cell, its index in `whole`, which must have a cell in each of these places.
    pub(crate) fn indices_in<'a>(&'a self, whole: &'a Self) -> impl Iterator<Item = usize> {
        let mut candidates = whole.0.iter().enumerate();
        self.0.iter().filter_map(move |cell| {
            Some(candidates.find(|(_, other)| place(other) == place(cell))?.0)
        })
    }
}

fn place(cell: &Cell) -> (i64, i64) {
    (cell.y, cell.x)
}

impl Rect {
    pub fn width(&self) -> u64 {
        self.left.abs_diff(self.right) + 1
    }

    pub fn height(&self) -> u64 {
        self.top.abs_diff(self.bottom) + 1
    }

    /// The longer side.
    pub fn span(&self) -> u64 {
        self.width().max(self.height())
    }

    pub(crate) fn to_big(self, anchor: &BigPoint) -> BigRect {
        BigRect::new(self.left, self.top, self.width(), self.height()).shifted(anchor)
    }
}
