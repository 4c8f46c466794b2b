//! Immutable patterns of cells, of any size.
//!
//! x grows rightward and y downward. A [`Pattern`] is a quadtree whose equal parts may be shared,
//! so it can hold far more cells than memory could: walks over all of it must memoise by
//! [`Node::id`].
//!
//! ```
//! use lidka_pattern::{BigPoint, Combine, Pattern, Transform};
//!
//! let blinker = Pattern::from_points([(0, 0), (1, 0), (2, 0)]);
//! let upright = blinker.transformed(Transform::RotateClockwise).shifted(&BigPoint::new(1, -1));
//! let cross = blinker.combine(&upright, Combine::Or);
//! assert_eq!(cross.population(), 5u32.into());
//! ```

mod align;
mod bits;
mod builder;
mod cancel;
mod combine;
mod geometry;
mod leaf;
mod measure;
mod node;
mod outline;
mod pattern;
mod room;
mod transform;
mod walk;
mod world;

pub use bits::set_bits;
pub use builder::PatternBuilder;
pub use cancel::{check_cancelled, is_cancelled, unless_cancelled};
pub use combine::Combine;
pub use geometry::{BigPoint, BigRect};
pub use leaf::{LEAF_LEVEL, LEAF_SIDE, Leaf, Plane};
pub use node::{Content, MAX_LEVEL, NODE_BYTES, Node, NodeId, Square};
pub use num_bigint::{BigInt, BigUint};
pub use outline::{Quadtree, bounds_within};
pub use pattern::Pattern;
pub use room::{NoRoom, room, with_room};
pub use transform::Transform;
pub use walk::{Cell, PlacedLeaf, TooFar};
pub use world::World;
