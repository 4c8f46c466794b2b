//! What lies beyond the edges of a bounded grid. Positions count from the grid's corner.

use lidka_rules::{Grid, Joins, Topology};

use super::rect::Rect;

/// Further than any cell can be loaded or can travel.
const FAR: i64 = 3 << 61;

#[derive(Clone, Copy)]
pub(super) struct Edges {
    /// All the cells that there are.
    pub inside: Rect,
    /// The grid, if any of its edges are joined.
    joined: Option<Grid>,
}

impl Edges {
    pub fn new(topology: &Topology) -> Self {
        let grid = match *topology {
            Topology::Open => Grid { width: 0, height: 0, joins: Joins::Plane },
            Topology::Bounded(grid) => grid,
        };
        let span = |side: u32| if side == 0 { (-FAR, FAR) } else { (0, side.into()) };
        let ((left, right), (top, bottom)) = (span(grid.width), span(grid.height));
        let joined = (grid.joins != Joins::Plane).then_some(grid);
        Self { inside: Rect { left, top, right, bottom }, joined }
    }

    /// Whether cells can be seen from more than one cell across an edge.
    pub fn allow_long_reach(&self) -> bool {
        self.joined.is_none_or(|grid| grid.joins == Joins::Torus { shift_x: 0, shift_y: 0 })
    }

    /// Covers the part of `area` that is beyond the edges with patches of the grid. `visit` gets
    /// each patch, and the place where its top-left cell is seen.
    #[inline(always)]
    pub fn for_each_patch(&self, area: Rect, mut visit: impl FnMut(Rect, (i64, i64))) {
        let Some(grid) = &self.joined else { return };
        if area.intersection(self.inside) != area {
            split_into_laps(grid, area, &mut visit);
        }
    }
}

fn split_into_laps(grid: &Grid, area: Rect, visit: &mut dyn FnMut(Rect, (i64, i64))) {
    for (lap_y, top, bottom) in laps(area.top, area.bottom, grid.height) {
        for (lap_x, left, right) in laps(area.left, area.right, grid.width) {
            if (lap_x, lap_y) != (0, 0) {
                split_into_patches(grid, Rect { left, top, right, bottom }, visit);
            }
        }
    }
}

/// Cuts a span wherever it crosses an edge, and numbers the pieces from 0 for the grid's own.
fn laps(start: i64, end: i64, side: u32) -> impl Iterator<Item = (i64, i64, i64)> {
    let side = i64::from(side);
    let lap_of = |at: i64| at.checked_div_euclid(side).unwrap_or(0);
    (lap_of(start)..=lap_of(end - 1)).map(move |lap| match side {
        0 => (lap, start, end),
        _ => (lap, start.max(lap * side), end.min((lap + 1) * side)),
    })
}

/// Halves `piece` until each part is a plain copy of some cells, neither turned nor cut by a join.
fn split_into_patches(grid: &Grid, piece: Rect, visit: &mut dyn FnMut(Rect, (i64, i64))) {
    let first = grid.resolve(piece.left, piece.top);
    let (Some(first), Some(last)) = (first, grid.resolve(piece.right - 1, piece.bottom - 1)) else {
        return;
    };
    let patch = piece.relative_to(piece.corner()).shifted(first);
    // A twist can pass for a shift at two cells, but not at two adjacent ones as well.
    let second = if piece.width() > 1 { (1, 0) } else { (0, i64::from(piece.height() > 1)) };
    let runs_on = grid.resolve(piece.left + second.0, piece.top + second.1)
        == Some((first.0 + second.0, first.1 + second.1));
    if runs_on && last == (patch.right - 1, patch.bottom - 1) {
        return visit(patch, piece.corner());
    }
    let (x, y) = (piece.left.midpoint(piece.right), piece.top.midpoint(piece.bottom));
    let halves = match piece.width() > piece.height() {
        true => [Rect { right: x, ..piece }, Rect { left: x, ..piece }],
        false => [Rect { bottom: y, ..piece }, Rect { top: y, ..piece }],
    };
    for half in halves {
        split_into_patches(grid, half, visit);
    }
}
