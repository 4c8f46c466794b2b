//! Giving up the making of a pattern when another thread asks.
//!
//! As with [`with_room`](crate::with_room), the work unwinds, so that the functions which make
//! patterns need no way to fail.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static FLAG: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

struct Cancelled;

/// Runs `work`, and gives it up at its first [`check_cancelled`] after `flag` is raised. Whatever
/// it changes must be whole at those points. An inner flag replaces an outer one.
///
/// ```
/// use std::sync::Arc;
/// use lidka_pattern::{Pattern, unless_cancelled};
///
/// let row = || Pattern::from_points((0..1000).map(|leaf| (32 * leaf, 0)));
/// assert_eq!(unless_cancelled(&Arc::new(true.into()), row), None);
/// assert_eq!(unless_cancelled(&Arc::new(false.into()), row), Some(row()));
/// ```
pub fn unless_cancelled<T>(flag: &Arc<AtomicBool>, work: impl FnOnce() -> T) -> Option<T> {
    let outer = FLAG.replace(Some(Arc::clone(flag)));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    FLAG.set(outer);
    outcome.map_err(|cause| cause.downcast::<Cancelled>().map_err(resume_unwind)).ok()
}

/// Whether this thread is within [`unless_cancelled`], and its flag is raised.
#[inline]
pub fn is_cancelled() -> bool {
    FLAG.with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)))
}

/// Unwinds to [`unless_cancelled`] if [`is_cancelled`].
#[inline]
pub fn check_cancelled() {
    if is_cancelled() {
        resume_unwind(Box::new(Cancelled));
    }
}
