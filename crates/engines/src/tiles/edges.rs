//! Bounded grids on tiles.
//!
//! Where edges are joined, the cells just outside the grid hold copies of those that are seen
//! there. Visits leave these ghosts alone; they are toggled when their originals change.

use lidka_kernel::tile::{COLUMNS, REACH, Tile};
use lidka_rules::{Grid, Joins};

/// A grid and the position of its top-left cell in the engine's coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Edges {
    pub grid: Grid,
    pub left: i64,
    pub top: i64,
}

impl Edges {
    pub fn are_joined(&self) -> bool {
        self.grid.joins != Joins::Plane
    }

    /// The generations in a visit, which is also the depth of the ghosts. Twisted grids have no
    /// consistent cells more than one step outside.
    pub fn stride(&self) -> u32 {
        let is_deep = |side: u32| side == 0 || side >= REACH as u32;
        match self.grid.joins {
            Joins::Plane => REACH as u32,
            Joins::Torus { .. } if is_deep(self.grid.width) && is_deep(self.grid.height) => {
                REACH as u32
            }
            _ => 1,
        }
    }

    /// Whether the square that makes the tile with this first cell reaches outside the grid.
    pub fn is_near(&self, corner: (i64, i64)) -> bool {
        self.inside_square(corner) != (!0, !0)
    }

    /// The cells of that tile that are inside the grid.
    #[inline(always)]
    pub fn inside_tile(&self, corner: (i64, i64)) -> Tile {
        let (columns, rows) = self.inside_square(corner);
        let (columns, rows) = (columns >> REACH & COLUMNS, rows >> REACH);
        Tile(std::array::from_fn(|y| columns * (rows >> y & 1)))
    }

    /// The columns and rows of the square that are inside the grid, as bits.
    #[inline]
    pub fn inside_square(&self, (x, y): (i64, i64)) -> (u32, u32) {
        let bits = |start: i64, side: u32| {
            let below = |end: i64| ((1u64 << (end - start).clamp(0, 32)) - 1) as u32;
            if side == 0 { !0 } else { below(side.into()) & !below(0) }
        };
        (bits(x - REACH - self.left, self.grid.width), bits(y - REACH - self.top, self.grid.height))
    }

    /// The places outside the grid at which the cell (x, y) is seen.
    pub fn ghosts_of(&self, x: i64, y: i64, ghosts: &mut Vec<(i64, i64)>) {
        let (x, y) = (x - self.left, y - self.top);
        let (w, h) = (i64::from(self.grid.width), i64::from(self.grid.height));
        let depth = i64::from(self.stride());
        let within =
            |at: i64, side: i64, margin: i64| side == 0 || (-margin..side + margin).contains(&at);
        let wrap = |at: i64, side: i64| if side == 0 { at } else { at.rem_euclid(side) };
        ghosts.clear();
        if within(x, w, -depth) && within(y, h, -depth) {
            return;
        }
        if let Joins::Torus { shift_x, shift_y } = self.grid.joins {
            let laps = (-1..=1).flat_map(|across| (-1..=1).map(move |down| (across, down)));
            ghosts.extend(laps.map(|(across, down)| {
                (
                    wrap(x - down * i64::from(shift_x), w) + across * w,
                    wrap(y - across * i64::from(shift_y), h) + down * h,
                )
            }));
        } else {
            // Every place that any twist could give; `resolve` picks the true ones.
            for along in [x, w - 1 - x, wrap(w - 2 - x, w), y, -1, w] {
                ghosts.extend([(along, -1), (along, h)]);
            }
            for along in [y, h - 1 - y, wrap(h - 2 - y, h), x] {
                ghosts.extend([(-1, along), (w, along)]);
            }
        }
        ghosts.retain(|&(gx, gy)| {
            (gx, gy) != (x, y)
                && within(gx, w, depth)
                && within(gy, h, depth)
                && self.grid.resolve(gx, gy) == Some((x, y))
        });
        ghosts.sort_unstable();
        ghosts.dedup();
        for ghost in ghosts {
            *ghost = (ghost.0 + self.left, ghost.1 + self.top);
        }
    }
}
