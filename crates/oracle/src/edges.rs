//! Which cell is seen beyond the edge of a grid.

use lidka_rules::{Grid, Joins, Topology};

/// The cell that is seen at `(x, y)`, or `None` if there is none.
pub(crate) fn seen_at(topology: &Topology, (x, y): (i64, i64)) -> Option<(i64, i64)> {
    let Topology::Bounded(grid) = topology else { return Some((x, y)) };
    let (left, top) = corner(topology);
    let (x, y) = walk_inside(grid, x - left, y - top)?;
    Some((x + left, y + top))
}

/// The top-left cell of a grid, or (0, 0) on the open plane.
pub(crate) fn corner(topology: &Topology) -> (i64, i64) {
    match topology {
        Topology::Open => (0, 0),
        Topology::Bounded(grid) => (-(grid.width as i64 / 2), -(grid.height as i64 / 2)),
    }
}

/// Crosses one edge at a time until the cell is inside. Positions count from the corner.
fn walk_inside(grid: &Grid, x: i64, y: i64) -> Option<(i64, i64)> {
    let (w, h) = (grid.width as i64, grid.height as i64);
    // 1 beyond the right or bottom edge, -1 beyond the left or top.
    let beyond =
        |at: i64, side: i64| i64::from(side > 0 && at >= side) - i64::from(side > 0 && at < 0);
    let (x, y) = match (grid.joins, beyond(x, w), beyond(y, h)) {
        (_, 0, 0) => return Some((x, y)),
        (Joins::Plane, _, _) => return None,

        (Joins::Torus { shift_y, .. }, right, 0) => (x - right * w, y + right * shift_y as i64),
        (Joins::Torus { shift_x, .. }, _, down) => (x + down * shift_x as i64, y - down * h),

        (Joins::Klein { twist_x: true, .. }, right, 0) => (x - right * w, y),
        (Joins::Klein { twist_x: true, shifted }, _, down) => {
            (w - 1 - shifted as i64 - x, y - down * h)
        }
        (Joins::Klein { twist_x: false, .. }, 0, down) => (x, y - down * h),
        (Joins::Klein { twist_x: false, shifted }, right, _) => {
            (x - right * w, h - 1 - shifted as i64 - y)
        }

        (Joins::CrossSurface, right, 0) => (x - right * w, h - 1 - y),
        (Joins::CrossSurface, 0, down) => (w - 1 - x, y - down * h),

        (Joins::Sphere, 0, -1) => (0, x),
        (Joins::Sphere, -1, 0) => (y, 0),
        (Joins::Sphere, 1, 0) => (y, w - 1),
        (Joins::Sphere, 0, 1) => (w - 1, x),

        (Joins::CrossSurface | Joins::Sphere, right, down) => (x - right, y - down),
    };
    walk_inside(grid, x, y)
}
