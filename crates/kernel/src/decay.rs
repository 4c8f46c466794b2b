//! The dying states of Generations rules.
//!
//! Engines keep one plane of live cells, which is all that the logic sees, followed by the bits of
//! each dying cell's age: its state less one.

use crate::Bits;

/// The most planes that any rule needs.
pub const MAX_PLANES: usize = 9;

/// Ageing, for a rule with more than two states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decay {
    last_age: u16,
}

impl Decay {
    pub fn new(states: u16) -> Option<Self> {
        (states > 2).then(|| Self { last_age: states - 2 })
    }

    /// The plane of live cells and those of their ages.
    #[inline(always)]
    pub fn planes(self) -> usize {
        2 + self.last_age.ilog2() as usize
    }

    /// Advances `planes` by a generation, given what the two-state logic makes of the live cells.
    #[inline(always)]
    pub fn step<B: Bits>(self, planes: &mut [B], by_logic: B) {
        let (mut dying, mut expiring) = (B::zero(), !B::zero());
        for bit in 1..planes.len() {
            dying = dying | planes[bit];
            // No age is higher than the last, so its set bits are enough to recognise it.
            if self.last_age >> (bit - 1) & 1 == 1 {
                expiring = expiring & planes[bit];
            }
        }
        let mut carry = dying | planes[0] & !by_logic;
        planes[0] = by_logic & !dying;
        for bit in 1..planes.len() {
            (planes[bit], carry) = ((planes[bit] ^ carry) & !expiring, planes[bit] & carry);
        }
    }

    /// From the bits of states, lowest first, to live cells and ages.
    #[inline(always)]
    pub fn split<B: Bits>(states: [B; 8]) -> [B; MAX_PLANES] {
        let mut planes = [B::zero(); MAX_PLANES];
        let mut dying = B::zero();
        for bit in 1..8 {
            dying = dying | states[bit];
        }
        planes[0] = states[0] & !dying;
        let mut borrow = dying | states[0];
        for bit in 0..8 {
            (planes[bit + 1], borrow) = (states[bit] ^ borrow, borrow & !states[bit]);
        }
        planes
    }

    /// The reverse of [`Decay::split`]; missing planes are empty.
    #[inline(always)]
    pub fn join<B: Bits>(planes: &[B]) -> [B; 8] {
        let mut carry = B::zero();
        for &plane in planes {
            carry = carry | plane;
        }
        let mut states = [B::zero(); 8];
        for bit in 0..planes.len().min(8) {
            let age = if bit + 1 < planes.len() { planes[bit + 1] } else { B::zero() };
            (states[bit], carry) = (age ^ carry, age & carry);
        }
        states
    }
}
