//! Flips, rotations and changes of state.

use hashbrown::HashMap;
use num_bigint::BigInt;

use crate::node::with_stack_for;
use crate::{BigPoint, BigRect, Content, LEAF_SIDE, Leaf, Node, NodeId, Pattern, Plane, Square};

/// The eight symmetries of the grid. Each leaves cell (0, 0) in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transform {
    Identity,
    /// Mirrors left and right.
    FlipX,
    /// Mirrors top and bottom.
    FlipY,
    RotateHalf,
    /// Swaps x and y.
    Transpose,
    RotateClockwise,
    RotateAnticlockwise,
    AntiTranspose,
}

impl Transform {
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::FlipX,
        Self::FlipY,
        Self::RotateHalf,
        Self::Transpose,
        Self::RotateClockwise,
        Self::RotateAnticlockwise,
        Self::AntiTranspose,
    ];

    /// Whether x and y are swapped, and then whether each is negated.
    fn steps(self) -> (bool, bool, bool) {
        let code = self as u8;
        (code & 4 != 0, code & 1 != 0, code & 2 != 0)
    }

    /// Where the cell (x, y) goes.
    pub fn apply<T: std::ops::Neg<Output = T>>(self, x: T, y: T) -> (T, T) {
        let (swap, negate_x, negate_y) = self.steps();
        let (x, y) = if swap { (y, x) } else { (x, y) };
        (if negate_x { -x } else { x }, if negate_y { -y } else { y })
    }

    /// The transform that does this one and then `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let (x, y) = self.apply(1, 2);
        let does_both = |both: &Self| both.apply(1, 2) == next.apply(x, y);
        Self::ALL.into_iter().find(does_both).expect("the symmetries form a group")
    }

    /// Where the cells of a rectangle go.
    pub fn apply_to_rect(self, rect: &BigRect) -> BigRect {
        let [start, end] = [rect.top_left(), rect.bottom_right()].map(|corner| {
            let (x, y) = self.apply(corner.x, corner.y);
            BigPoint { x, y }
        });
        BigRect::spanning(&start, &end)
    }

    /// The plane turned about its own centre.
    pub fn apply_to_plane(self, plane: &Plane) -> Plane {
        let (swap, negate_x, negate_y) = self.steps();
        let mut plane = if swap { transposed(*plane) } else { *plane };
        if negate_x {
            plane = plane.map(u32::reverse_bits);
        }
        if negate_y {
            plane.reverse();
        }
        plane
    }
}

/// Swaps the off-diagonal blocks at each scale.
fn transposed(mut plane: Plane) -> Plane {
    for (span, mask) in
        [(16, 0xFFFF), (8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)]
    {
        for rows in plane.chunks_exact_mut(2 * span) {
            let (upper, lower) = rows.split_at_mut(span);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> span ^ *lower) & mask;
                *upper ^= differing << span;
                *lower ^= differing;
            }
        }
    }
    plane
}

impl Pattern {
    /// The pattern flipped or turned about cell (0, 0).
    #[must_use]
    pub fn transformed(&self, transform: Transform) -> Self {
        if transform == Transform::Identity {
            return self.clone();
        }
        let side = (BigInt::from(1) << self.level()).into_parts().1;
        let extent = BigRect::new(self.origin.x.clone(), self.origin.y.clone(), side.clone(), side);
        let root = self.rebuilt(transform, &|leaf| {
            Leaf::from_fn(leaf.planes().len(), |bit| transform.apply_to_plane(leaf.plane(bit)))
        });
        Self { root, origin: transform.apply_to_rect(&extent).top_left() }
    }

    /// The pattern with each state but 0 replaced by `new_state` of it.
    #[must_use]
    pub fn map_states(&self, new_state: impl Fn(u8) -> u8) -> Self {
        let table: [u8; 256] =
            std::array::from_fn(|state| if state == 0 { 0 } else { new_state(state as u8) });
        let root = self.rebuilt(Transform::Identity, &|leaf| match leaf.planes() {
            [_] if table[1] == 1 => leaf.clone(),
            _ => Leaf::from_states(&std::array::from_fn::<_, LEAF_SIDE, _>(|y| {
                leaf.row_states(y).map(|state| table[usize::from(state)])
            })),
        });
        Self::new(root, self.origin.clone())
    }

    /// The tree with its quadrants moved by `transform` and its leaves replaced.
    fn rebuilt(&self, transform: Transform, new_leaf: &dyn Fn(&Leaf) -> Leaf) -> Square {
        let destinations = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|(x, y)| {
            let (x, y) = transform.apply(x, y);
            2 * usize::from(y > 0) + usize::from(x > 0)
        });
        let new_leaf = |leaf: &Leaf| Node::leaf(new_leaf(leaf));
        let mut rebuilder = Rebuilder { destinations, new_leaf: &new_leaf, memo: HashMap::new() };
        with_stack_for(self.level(), || rebuilder.square(&self.root))
    }
}

struct Rebuilder<'a> {
    destinations: [usize; 4],
    new_leaf: &'a dyn Fn(&Leaf) -> Square,
    memo: HashMap<NodeId, Square>,
}

impl Rebuilder<'_> {
    fn square(&mut self, square: &Square) -> Square {
        let node = square.as_ref()?;
        if let Some(known) = self.memo.get(&node.id()) {
            return known.clone();
        }
        let rebuilt = match node.content() {
            Content::Leaf(leaf) => (self.new_leaf)(leaf),
            Content::Branch(children) => {
                let mut moved = [None, None, None, None];
                for (child, destination) in children.iter().zip(self.destinations) {
                    moved[destination] = self.square(child);
                }
                Node::branch(moved)
            }
        };
        self.memo.insert(node.id(), rebuilt.clone());
        rebuilt
    }
}
