//! Finding and replacing a small pattern in a large one, a leaf's 1024 places at a time.

use hashbrown::{HashMap, HashSet};
use lidka_pattern::{
    BigPoint, Cell, Combine, LEAF_SIDE, Leaf, Pattern, PatternBuilder, Plane, Transform,
};

use crate::run::population;
use crate::{Error, Result};

const SIDE: i64 = LEAF_SIDE as i64;
const MAX_NEEDLE_CELLS: u64 = 1 << 22;
const MAX_HAYSTACK_LEAVES: u32 = 1 << 24;

/// What to look for.
#[derive(Clone, Debug)]
pub struct Needle {
    /// Cells that must be in just these states.
    pub live: Pattern,
    /// Places that must be empty, unless `live` has a cell there.
    pub dead: Pattern,
}

impl Needle {
    /// The cells of `live`, with nothing else within `margin` cells of any of them.
    pub fn isolated(live: Pattern, margin: u32) -> Self {
        let mut dead = live.clone();
        for (x, y) in [(1, 0), (0, 1)] {
            // Doubles the smear each time, so that a wide margin costs little.
            let (mut smear, width) = (1, 2 * i64::from(margin) + 1);
            while smear < width {
                let by = smear.min(width - smear);
                dead = dead.combine(&dead.shifted(&BigPoint::new(x * by, y * by)), Combine::Or);
                smear += by;
            }
        }
        Self { live, dead: dead.shifted(&BigPoint::new(-i64::from(margin), -i64::from(margin))) }
    }

    /// The needle flipped or turned about cell (0, 0).
    #[must_use]
    pub fn transformed(&self, transform: Transform) -> Self {
        Self { live: self.live.transformed(transform), dead: self.dead.transformed(transform) }
    }
}

/// A cell at each offset by which `needle` can be shifted to match `haystack`.
pub fn find(haystack: &Pattern, needle: &Needle) -> Result<Pattern> {
    Haystack::new(haystack)?.find(needle)
}

/// `haystack` with the live cells of each match removed and `replacement`, shifted as the match
/// was, put in. The needle and the replacement are tried in each of `orientations`.
pub fn replace(
    haystack: &Pattern,
    needle: &Needle,
    replacement: &Pattern,
    orientations: &[Transform],
) -> Result<Pattern> {
    let indexed = Haystack::new(haystack)?;
    let (mut removed, mut added) = (Pattern::empty(), Pattern::empty());
    let mut tried = Vec::new();
    for &orientation in orientations {
        let needle = needle.transformed(orientation);
        // A symmetric needle would match in the same places again, and be replaced twice over.
        let corner = needle.live.bounds().ok_or(Error::EmptyNeedle)?.top_left();
        let look = [&needle.live, &needle.dead].map(|part| part.shifted(&-&corner));
        if tried.contains(&look) {
            continue;
        }
        tried.push(look);
        let offsets = indexed.find(&needle)?;
        removed = removed.combine(&stamp(&needle.live, &offsets)?, Combine::Or);
        added =
            added.combine(&stamp(&replacement.transformed(orientation), &offsets)?, Combine::Or);
    }
    Ok(haystack.combine(&removed, Combine::Subtract).combine(&added, Combine::Or))
}

/// A copy of `pattern` shifted by each of `offsets`.
fn stamp(pattern: &Pattern, offsets: &Pattern) -> Result<Pattern> {
    let cells = listed(pattern, pattern.origin())?;
    let mut copies = PatternBuilder::new();
    for offset in offsets.cells(offsets.origin())? {
        for cell in &cells {
            copies.set(offset.x + cell.x, offset.y + cell.y, cell.state);
        }
    }
    Ok(copies.build(&(pattern.origin() + offsets.origin())))
}

fn listed(pattern: &Pattern, anchor: &BigPoint) -> Result<Vec<Cell>> {
    if population(pattern) > MAX_NEEDLE_CELLS {
        return Err(Error::TooLarge("what is found or put in may have up to 4,194,304 cells"));
    }
    Ok(pattern.cells(anchor)?.collect())
}

struct Haystack<'a> {
    /// By column and row, counted from the pattern's origin.
    leaves: HashMap<(i64, i64), &'a Leaf>,
    origin: &'a BigPoint,
    planes: usize,
}

impl<'a> Haystack<'a> {
    fn new(pattern: &'a Pattern) -> Result<Self> {
        if pattern.root().is_some_and(|root| root.saturating_leaves() > MAX_HAYSTACK_LEAVES) {
            return Err(Error::TooLarge(
                "it is searched only up to 2^24 occupied squares of 32 x 32 cells",
            ));
        }
        let origin = pattern.origin();
        let leaves: HashMap<_, _> = pattern
            .leaves(origin)?
            .map(|placed| ((placed.x / SIDE, placed.y / SIDE), placed.leaf))
            .collect();
        let planes = leaves.values().map(|leaf| leaf.planes().len()).max().unwrap_or(1);
        Ok(Self { leaves, origin, planes })
    }

    fn find(&self, needle: &Needle) -> Result<Pattern> {
        let whole = needle.dead.combine(&needle.live, Combine::Or);
        let corner = whole.bounds().ok_or(Error::EmptyNeedle)?.top_left();
        let mut tests = listed(&needle.live, &corner)?;
        let first = *tests.first().ok_or(Error::EmptyNeedle)?;
        let planes = self.planes.max(needle.live.highest_state().ilog2() as usize + 1);
        let dead = listed(&needle.dead.combine(&needle.live, Combine::Subtract), &corner)?;
        tests.extend(dead.into_iter().map(|cell| Cell { state: 0, ..cell }));
        // Live cells stay first within each square, as they rule out the most.
        let square_of = |cell: &Cell| (cell.x / SIDE, cell.y / SIDE);
        tests.sort_by_key(|cell| (square_of(cell) != square_of(&first), square_of(cell)));
        let squares: Vec<_> = tests.chunk_by(|a, b| square_of(a) == square_of(b)).collect();

        // A match has its corner in a leaf from which the first live cell reaches an occupied one.
        let (across, down) = square_of(&first);
        let mut candidates = HashSet::with_capacity(2 * self.leaves.len());
        for (column, row) in self.leaves.keys().map(|(column, row)| (column - across, row - down)) {
            candidates.extend([
                (column, row),
                (column - 1, row),
                (column, row - 1),
                (column - 1, row - 1),
            ]);
        }
        let matches = candidates.into_iter().filter_map(|(column, row)| {
            let mut corners = [!0; LEAF_SIDE];
            for square in &squares {
                let (across, down) = square_of(&square[0]);
                self.narrow(&mut corners, column + across, row + down, square, planes)?;
            }
            Some((column, row, Leaf::from_plane(corners)))
        });
        Ok(Pattern::from_leaves(&(self.origin - &corner), matches))
    }

    /// Keeps the `corners` that pass `tests`, which all fall in the 2 x 2 leaves that start at the
    /// given one. Returns `None` as soon as none is left.
    fn narrow(
        &self,
        corners: &mut Plane,
        column: i64,
        row: i64,
        tests: &[Cell],
        planes: usize,
    ) -> Option<()> {
        let block =
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| self.leaves.get(&(column + x, row + y)));
        for bit in 0..planes {
            let [nw, ne, sw, se] =
                block.map(|leaf| leaf.map_or(&[0; LEAF_SIDE], |leaf| leaf.plane(bit)));
            let (west, east) = ([*nw, *sw], [*ne, *se]);
            for test in tests {
                let (x, y) = (test.x as usize % LEAF_SIDE, test.y as usize % LEAF_SIDE);
                let flip = if test.state >> bit & 1 == 1 { 0 } else { !0 };
                let rows = west.as_flattened()[y..y + LEAF_SIDE]
                    .iter()
                    .zip(&east.as_flattened()[y..y + LEAF_SIDE]);
                let mut left = 0;
                for (corner, (west, east)) in corners.iter_mut().zip(rows) {
                    *corner &= (west >> x | east << 1 << (LEAF_SIDE - 1 - x)) ^ flip;
                    left |= *corner;
                }
                if left == 0 {
                    return None;
                }
            }
        }
        Some(())
    }
}
