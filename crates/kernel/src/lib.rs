//! Vectorised Life logic, written once for every instruction set.

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa;

impl Isa {
    pub fn best() -> Self {
        Self
    }
}
