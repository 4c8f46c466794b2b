//! Golly's grids: where the edges are and how they join.

/// The open plane or a bounded grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Open,
    Bounded(Grid),
}

/// A grid whose top-left cell is (-(width / 2), -(height / 2)). A side of 0 is infinite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub width: u32,
    pub height: u32,
    pub joins: Joins,
}

/// What lies beyond a grid's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Joins {
    /// Dead cells.
    Plane,
    /// Crossing the bottom edge adds `shift_x` to x, and crossing the right edge `shift_y` to y.
    Torus {
        shift_x: i32,
        shift_y: i32,
    },
    /// One pair of edges is twisted: the top and bottom if `twist_x`, which mirrors x.
    Klein {
        twist_x: bool,
        shifted: bool,
    },
    CrossSurface,
    Sphere,
}

impl Grid {
    /// The position of the top-left cell; 0 along an infinite side.
    pub fn corner(&self) -> (i64, i64) {
        (-i64::from(self.width / 2), -i64::from(self.height / 2))
    }

    /// The cell that is seen at (x, y), or `None` if that is always dead. Both count from
    /// [`Grid::corner`]. Planes and tori may be asked about any position, the other grids about
    /// those up to one cell outside.
    pub fn resolve(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let (w, h) = (i64::from(self.width), i64::from(self.height));
        let laps = |value: i64, side: i64| if side == 0 { 0 } else { value.div_euclid(side) };
        let wrap = |value: i64, side: i64| value - laps(value, side) * side;
        let (beyond_x, beyond_y) = (laps(x, w) != 0, laps(y, h) != 0);
        if !beyond_x && !beyond_y {
            return Some((x, y));
        }
        let (x, y) = match self.joins {
            Joins::Plane => return None,
            Joins::Torus { shift_x, shift_y } => {
                (x + laps(y, h) * i64::from(shift_x), y + laps(x, w) * i64::from(shift_y))
            }
            Joins::Klein { twist_x: true, shifted } if beyond_y => {
                (w - 1 - i64::from(shifted) - x, y)
            }
            Joins::Klein { twist_x: false, shifted } if beyond_x => {
                (x, h - 1 - i64::from(shifted) - y)
            }
            Joins::Klein { .. } => (x, y),
            Joins::CrossSurface | Joins::Sphere if beyond_x && beyond_y => {
                (x.clamp(0, w - 1), y.clamp(0, h - 1))
            }
            Joins::CrossSurface if beyond_x => (x, h - 1 - y),
            Joins::CrossSurface => (w - 1 - x, y),
            Joins::Sphere => (y.clamp(0, h - 1), x.clamp(0, w - 1)),
        };
        Some((wrap(x, w), wrap(y, h)))
    }
}
