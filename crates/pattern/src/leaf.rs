//! The 32 x 32 squares of cells at the bottom of a tree.

/// A leaf is 2^5 cells wide.
pub const LEAF_LEVEL: u32 = 5;
/// The width and height of a leaf, in cells.
pub const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// One bit of every cell's state. Cell (x, y) is bit x of word y.
pub type Plane = [u32; LEAF_SIDE];

/// A square of cells as bit-planes, the lowest bit of the state first.
#[derive(Clone, Debug)]
pub struct Leaf(Planes);

#[derive(Clone, Debug)]
enum Planes {
    /// Nearly all patterns have two states, and this spares them an allocation.
    One(Plane),
    Many(Box<[Plane]>),
}

impl Leaf {
    pub const EMPTY: Self = Self::from_plane([0; LEAF_SIDE]);

    /// A leaf whose cells are all in state 0 or 1.
    #[inline]
    pub const fn from_plane(plane: Plane) -> Self {
        Self(Planes::One(plane))
    }

    /// A leaf from up to eight planes. Empty planes at the end are dropped.
    pub fn from_planes(planes: &[Plane]) -> Self {
        match planes.iter().rposition(|plane| *plane != [0; LEAF_SIDE]) {
            None => Self::EMPTY,
            Some(0) => Self::from_plane(planes[0]),
            Some(last) => Self(Planes::Many(planes[..=last].into())),
        }
    }

    /// A leaf from its states, row by row.
    pub fn from_states(states: &[[u8; LEAF_SIDE]; LEAF_SIDE]) -> Self {
        let used = states.as_flattened().iter().fold(0, |used, state| used | state);
        let mut planes = [[0; LEAF_SIDE]; 8];
        for (bit, plane) in planes.iter_mut().enumerate().filter(|(bit, _)| used >> bit & 1 == 1) {
            for (word, row) in plane.iter_mut().zip(states) {
                for (octet, eight) in row.as_chunks().0.iter().enumerate() {
                    // The product gathers the low bit of each byte into the top byte.
                    let low_bits = u64::from_le_bytes(*eight) >> bit & EVERY_BYTE;
                    *word |= ((low_bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32)
                        << (8 * octet);
                }
            }
        }
        Self::from_planes(&planes)
    }

    /// At least one plane; those beyond are empty.
    #[inline]
    pub fn planes(&self) -> &[Plane] {
        match &self.0 {
            Planes::One(plane) => std::slice::from_ref(plane),
            Planes::Many(planes) => planes,
        }
    }

    /// One plane, which is empty if no state here is that high.
    #[inline]
    pub fn plane(&self, bit: usize) -> &Plane {
        self.planes().get(bit).unwrap_or(&[0; LEAF_SIDE])
    }

    /// The cells that are not in state 0.
    #[inline]
    pub fn occupied(&self) -> Plane {
        match &self.0 {
            Planes::One(plane) => *plane,
            Planes::Many(planes) => {
                std::array::from_fn(|y| planes.iter().fold(0, |row, plane| row | plane[y]))
            }
        }
    }

    #[inline]
    pub fn state(&self, x: usize, y: usize) -> u8 {
        self.planes().iter().rev().fold(0, |state, plane| state << 1 | (plane[y] >> x & 1) as u8)
    }

    /// The states of one row.
    #[inline]
    pub fn row_states(&self, y: usize) -> [u8; LEAF_SIDE] {
        let mut row = [0u64; 4];
        for (bit, plane) in self.planes().iter().enumerate() {
            for (eight, byte) in row.iter_mut().zip(plane[y].to_le_bytes()) {
                // Keep bit k in byte k, then carry each to the top of its byte.
                let spread = (u64::from(byte) * EVERY_BYTE) & 0x8040_2010_0804_0201;
                *eight |= ((spread + 0x7F * EVERY_BYTE) >> 7 & EVERY_BYTE) << bit;
            }
        }
        let mut states = [0; LEAF_SIDE];
        states.copy_from_slice(row.map(u64::to_le_bytes).as_flattened());
        states
    }

    /// Builds `count` planes, one at a time.
    pub(crate) fn from_fn(count: usize, plane: impl Fn(usize) -> Plane) -> Self {
        if count == 1 {
            return Self::from_plane(plane(0));
        }
        Self::from_planes(&(0..count).map(plane).collect::<Vec<_>>())
    }

    /// The planes for writing, at least `count` of them.
    #[inline]
    pub(crate) fn planes_mut(&mut self, count: usize) -> &mut [Plane] {
        if self.planes().len() < count {
            self.0 = Planes::Many((0..count).map(|bit| *self.plane(bit)).collect());
        }
        match &mut self.0 {
            Planes::One(plane) => std::slice::from_mut(plane),
            Planes::Many(planes) => planes,
        }
    }
}

const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

impl PartialEq for Leaf {
    fn eq(&self, other: &Self) -> bool {
        let count = self.planes().len().max(other.planes().len());
        (0..count).all(|bit| self.plane(bit) == other.plane(bit))
    }
}

impl Eq for Leaf {}
