//! Between a pattern's planes, which are the bits of states, and those that the kernel steps.

use lidka_kernel::{Decay, MAX_PLANES};
use lidka_pattern::{BigPoint, LEAF_SIDE, Leaf, Plane, World};
use lidka_rules::{LocalRule, Transition};

use crate::EngineError;

/// The world's rule if the kernel can run it, with its tables starting at the world's generation.
pub fn local_rule(world: &World, engine: &'static str) -> Result<LocalRule, EngineError> {
    let Transition::Local(rule) = world.rule.transition() else {
        return Err(EngineError::unsupported(
            engine,
            "it takes only two-state and Generations rules on the 3 x 3 neighbourhood",
        ));
    };
    let mut rule = rule.clone();
    rule.tables.rotate_left(world.generation.bit(0).into());
    Ok(rule)
}

/// A world on its way into an engine. Its cells are all on its grid.
pub struct Leaves<I> {
    /// For the rule and generation alone.
    pub world: World,
    pub anchor: BigPoint,
    pub count: usize,
    /// The width and height of a box around them.
    pub span: (u64, u64),
    /// Each leaf after its x and y, which are multiples of 32 from the anchor, row by row.
    pub placed: I,
}

pub fn plane_count(states: u16) -> usize {
    Decay::new(states).map_or(1, Decay::planes)
}

/// Calls `each` with the first `count` of the kernel's planes of a leaf, and their numbers.
pub fn split(leaf: &Leaf, count: usize, mut each: impl FnMut(usize, &Plane)) {
    if count == 1 {
        return each(0, leaf.plane(0));
    }
    let mut planes = [[0; LEAF_SIDE]; MAX_PLANES];
    for y in 0..LEAF_SIDE {
        for (plane, row) in
            planes.iter_mut().zip(Decay::split(std::array::from_fn(|bit| leaf.plane(bit)[y])))
        {
            plane[y] = row;
        }
    }
    for (number, plane) in planes[..count].iter().enumerate() {
        each(number, plane);
    }
}

/// The leaf that has these `count` kernel planes.
pub fn join(count: usize, plane: impl Fn(usize) -> Plane) -> Leaf {
    if count == 1 {
        return Leaf::from_plane(plane(0));
    }
    let planes: [Plane; MAX_PLANES] =
        std::array::from_fn(|number| if number < count { plane(number) } else { [0; LEAF_SIDE] });
    let mut states = [[0; LEAF_SIDE]; 8];
    for y in 0..LEAF_SIDE {
        for (state, row) in
            states.iter_mut().zip(Decay::join(&planes.each_ref().map(|plane| plane[y])))
        {
            state[y] = row;
        }
    }
    Leaf::from_planes(&states[..count.min(8)])
}

/// Adds to the `columns` of `into` the rows of `from`, which starts at (x, y) there.
#[inline]
pub fn overlay(into: &mut [u32], columns: u32, from: &[u32], (x, y): (i64, i64)) {
    let (up, down) = (x.max(0), (-x).max(0));
    let (skipped, cut) =
        ((y.max(0) as usize).min(into.len()), ((-y).max(0) as usize).min(from.len()));
    for (into, from) in into[skipped..].iter_mut().zip(&from[cut..]) {
        *into |= from >> down << up & columns;
    }
}
