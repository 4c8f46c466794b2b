//! A limit on what one operation on patterns may build.
//!
//! Moving a tree off its grid, as most edits do, can make its shared parts distinct: a file of a
//! few kilobytes may then need more memory than there is. So that `==` and the set operations can
//! stay plain functions, one that passes the limit unwinds to whoever set it. Patterns are
//! immutable, so none is left half changed.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::MAX_LEVEL;

thread_local! {
    static ROOM: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Why the work in [`with_room`] was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoRoom {
    #[error("that would take more than the {} MiB of memory allowed for it", .0.div_ceil(1 << 20))]
    Memory(usize),
    #[error("that would make a pattern more than 2^{MAX_LEVEL} cells wide")]
    Width,
}

/// Runs `work`, and gives it up as soon as one operation on this thread builds more than `bytes`
/// of pattern, or a tree that is too deep. An inner limit replaces an outer one.
///
/// ```
/// use lidka_pattern::{NoRoom, Pattern, with_room};
///
/// let row = || Pattern::from_points((0..1000).map(|leaf| (32 * leaf, 0)));
/// assert_eq!(with_room(10_000, row), Err(NoRoom::Memory(10_000)));
/// assert_eq!(with_room(1_000_000, row), Ok(row()));
/// ```
pub fn with_room<T>(bytes: usize, work: impl FnOnce() -> T) -> Result<T, NoRoom> {
    let outer = ROOM.replace(Some(bytes));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    ROOM.set(outer);
    outcome.map_err(|cause| *cause.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
}

/// The limit that [`with_room`] has set on this thread, or else `usize::MAX`.
#[inline]
pub fn room() -> usize {
    ROOM.get().unwrap_or(usize::MAX)
}

/// Takes the number of nodes that an operation has built so far. It may be cancelled here too.
#[inline]
pub(crate) fn check_nodes(nodes: usize) {
    crate::check_cancelled();
    if nodes > room() / crate::NODE_BYTES {
        give_up(NoRoom::Memory(room()));
    }
}

/// A root has a margin, so two more levels are allowed until that is trimmed.
pub(crate) fn check_level(level: u32) {
    if level > MAX_LEVEL + 2 && ROOM.get().is_some() {
        give_up(NoRoom::Width);
    }
}

#[cold]
fn give_up(cause: NoRoom) -> ! {
    resume_unwind(Box::new(cause))
}
