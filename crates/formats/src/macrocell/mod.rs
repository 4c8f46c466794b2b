//! Golly's macrocell format: a quadtree, one node a line, children before their parents.
//!
//! It is never expanded: a line at level 5 becomes one leaf and a higher line one branch, however
//! often they are used.

mod read;
mod write;

use lidka_pattern::{BigInt, BigPoint};
pub(crate) use read::read;
pub(crate) use write::write;

use crate::number::grouped;
use crate::{Error, Result, limits};

/// Opens each line of a rule file that is kept among the comments, which Golly skips.
const RULE_FILE_MARK: &str = "#@";

/// The level of the squares that two-state files draw with `.` and `*`.
const PICTURE_LEVEL: u32 = 3;

/// The top-left cell of a root of this level. Golly's y grows upward inside, hence the 1.
fn root_corner(level: u32) -> BigPoint {
    let half = BigInt::from(1) << (level - 1);
    BigPoint::new(-&half, 1 - half)
}

/// `large` counts the nodes of level 5 and up; `planes` is the bits that the highest state needs.
#[inline]
fn check_counts(nodes: usize, large: usize, planes: usize) -> Result<()> {
    if nodes * planes > limits::NODES || large * planes > limits::LARGE_NODES {
        let (nodes, large) =
            (grouped(&(limits::NODES / planes)), grouped(&(limits::LARGE_NODES / planes)));
        return Err(Error::too_large(format!(
            "too many macrocell nodes: the limit is {nodes}, of which {large} of level 5 and up"
        )));
    }
    Ok(())
}

fn check_level(level: u32) -> Result<()> {
    if level > limits::LEVEL {
        let limit = limits::LEVEL;
        return Err(Error::too_large(format!(
            "macrocell level {level} is past the limit of {limit}"
        )));
    }
    Ok(())
}
