//! A square as the handles of its four quarters.

use super::table::Handle;

/// Set in the handle of any leaf but the empty one, to tell it from a node's.
pub const LEAF: Handle = 1 << 31;

/// The north pair of quarters and the south pair, each with its west one in the low half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quad(pub [u64; 2]);

impl Quad {
    pub const EMPTY: Self = Self([0; 2]);

    /// From the north-west, north-east, south-west and south-east quarters.
    #[inline(always)]
    pub fn new(quarters: [Handle; 4]) -> Self {
        Self(bytemuck::cast(wide::u32x4::from_array(quarters)))
    }

    #[inline(always)]
    pub fn quarters(self) -> [Handle; 4] {
        bytemuck::cast::<_, wide::u32x4>(self.0).to_array()
    }

    /// The square that straddles `self` and its neighbour to the east.
    #[inline(always)]
    pub fn towards_east(self, east: Self) -> Self {
        let ([_, ne, _, se], [nw, _, sw, _]) = (self.quarters(), east.quarters());
        Self::new([ne, nw, se, sw])
    }

    /// The square that straddles `self` and its neighbour to the south.
    #[inline(always)]
    pub fn towards_south(self, south: Self) -> Self {
        let ([_, _, sw, se], [nw, ne, _, _]) = (self.quarters(), south.quarters());
        Self::new([sw, se, nw, ne])
    }

    /// The square in the middle of four.
    #[inline(always)]
    pub fn centre([nw, ne, sw, se]: [Self; 4]) -> Self {
        nw.towards_east(ne).towards_south(sw.towards_east(se))
    }

    /// The nine overlapping squares within four, in reading order.
    #[inline(always)]
    pub fn nine([nw, ne, sw, se]: [Self; 4]) -> [Self; 9] {
        let (north, south) = (nw.towards_east(ne), sw.towards_east(se));
        let (west, east) = (nw.towards_south(sw), ne.towards_south(se));
        [nw, north, ne, west, north.towards_south(south), east, sw, south, se]
    }

    /// The four overlapping squares within nine quarters in reading order.
    #[inline(always)]
    pub fn four(&[nw, n, ne, w, c, e, sw, s, se]: &[Handle; 9]) -> [Self; 4] {
        let square = Self::new;
        [square([nw, n, w, c]), square([n, ne, c, e]), square([w, c, sw, s]), square([c, e, s, se])]
    }
}
