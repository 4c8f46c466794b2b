//! Questions answered from the store itself, which is quicker than copying the pattern out.

use lidka_pattern::{LEAF_LEVEL, LEAF_SIDE, Plane, Quadtree};

use super::convert::export_cells;
use super::store::Store;
use super::table::{EMPTY, Handle};

/// A square that is not empty, and no smaller than a pattern's leaf.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    store: &'a Store,
    handle: Handle,
}

impl<'a> Stored<'a> {
    pub fn new(store: &'a Store, handle: Handle) -> Option<Self> {
        (handle != EMPTY).then_some(Self { store, handle })
    }

    /// The cells that are not in state 0, unless there are too many for a machine integer.
    pub fn population(self, level: u32) -> Option<u64> {
        let at = |handle| Self { handle, ..self };
        // The distinct squares of one level, and how often each occurs.
        let mut squares = vec![(self.handle, 1u64)];
        for _ in LEAF_LEVEL..level {
            let mut parts = Vec::with_capacity(4 * squares.len());
            for (handle, copies) in squares {
                parts.extend(at(handle).quarters().iter().flatten().map(|q| (q.handle, copies)));
            }
            parts.sort_unstable_by_key(|&(handle, _)| handle);
            let total = |same: &[(Handle, u64)]| {
                Some((same[0].0, same.iter().try_fold(0u64, |sum, part| sum.checked_add(part.1))?))
            };
            squares = parts.chunk_by(|a, b| a.0 == b.0).map(total).collect::<Option<_>>()?;
        }
        squares.into_iter().try_fold(0u64, |sum, (handle, copies)| {
            let cells: u32 = at(handle).occupied().iter().map(|row| row.count_ones()).sum();
            sum.checked_add(copies.checked_mul(cells.into())?)
        })
    }
}

impl Quadtree for Stored<'_> {
    fn identity(self) -> impl Ord {
        self.handle
    }

    #[inline]
    fn quarters(self) -> [Option<Self>; 4] {
        self.store.quad(self.handle).quarters().map(|quarter| Self::new(self.store, quarter))
    }

    fn occupied(self) -> Plane {
        let planes = &mut [[0; LEAF_SIDE]; 8][..self.store.leaves.planes()];
        export_cells(self.store, self.handle, 0, 0, LEAF_LEVEL, planes);
        planes.iter().fold([0; LEAF_SIDE], |any, plane| std::array::from_fn(|y| any[y] | plane[y]))
    }
}
