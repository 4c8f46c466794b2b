//! The neighbourhoods of a `@TABLE`, and their symmetries.

use crate::Tiling;

#[derive(Clone, Copy)]
pub(super) enum Symmetry {
    /// So many equal turns of the ring of neighbours, and perhaps their mirror images.
    Turns {
        count: usize,
        mirrored: bool,
    },
    Permute,
}

const fn turns(count: usize, mirrored: bool) -> Symmetry {
    Symmetry::Turns { count, mirrored }
}

pub(super) struct Neighbourhood {
    pub name: &'static str,
    /// The neighbours as a table lists them, as indices in reading order.
    pub ring: &'static [usize],
    pub symmetries: &'static [(&'static str, Symmetry)],
    pub tiling: Tiling,
}

const SQUARE_SYMMETRIES: [(&str, Symmetry); 7] = [
    ("none", turns(1, false)),
    ("permute", Symmetry::Permute),
    ("reflect_horizontal", turns(1, true)),
    ("rotate4", turns(4, false)),
    ("rotate4reflect", turns(4, true)),
    ("rotate8", turns(8, false)),
    ("rotate8reflect", turns(8, true)),
];

pub(super) const VON_NEUMANN: Neighbourhood = Neighbourhood {
    name: "vonNeumann",
    ring: &[1, 5, 7, 3],
    symmetries: SQUARE_SYMMETRIES.split_at(5).0,
    tiling: Tiling::Square,
};

pub(super) const MOORE: Neighbourhood = Neighbourhood {
    name: "Moore",
    ring: &[1, 2, 5, 8, 7, 6, 3, 0],
    symmetries: &SQUARE_SYMMETRIES,
    tiling: Tiling::Square,
};

pub(super) const NEIGHBOURHOODS: &[Neighbourhood] = &[
    VON_NEUMANN,
    MOORE,
    Neighbourhood {
        name: "hexagonal",
        ring: &[1, 5, 8, 7, 3, 0],
        symmetries: &[
            ("none", turns(1, false)),
            ("permute", Symmetry::Permute),
            ("rotate2", turns(2, false)),
            ("rotate3", turns(3, false)),
            ("rotate6", turns(6, false)),
            ("rotate6reflect", turns(6, true)),
        ],
        tiling: Tiling::Hexagonal,
    },
    Neighbourhood {
        name: "oneDimensional",
        ring: &[3, 5],
        symmetries: &[
            ("none", turns(1, false)),
            ("permute", Symmetry::Permute),
            ("reflect", turns(2, false)),
        ],
        tiling: Tiling::Square,
    },
];

impl Symmetry {
    /// Visits every image of `ring`, which it leaves in some other order.
    pub fn for_each_image(self, ring: &mut [u32], mut visit: impl FnMut(&[u32])) {
        match self {
            Self::Turns { count, mirrored } => {
                for _ in 0..=u8::from(mirrored) {
                    for _ in 0..count {
                        visit(ring);
                        ring.rotate_left(ring.len() / count);
                    }
                    ring[1..].reverse();
                }
            }
            Self::Permute => {
                ring.sort_unstable();
                visit(ring);
                while next_permutation(ring) {
                    visit(ring);
                }
            }
        }
    }
}

/// Steps to the next order in the dictionary, so that equal items give no repeats.
fn next_permutation(items: &mut [u32]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let successor = pivot + items[pivot + 1..].partition_point(|&item| item > items[pivot]);
    items.swap(pivot, successor);
    items[pivot + 1..].reverse();
    true
}
