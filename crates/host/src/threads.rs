//! Threads and locks that outlive a panic.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lidka_pattern::with_room;
use lidka_session::{Refusal, Result};

/// Tells a client or script that there is news.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

/// Walks over the deepest pattern recurse thousands of levels. Untouched stack costs nothing.
const STACK_BYTES: usize = 16 << 20;

pub(crate) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new()
        .name(format!("lidka-{name}"))
        .stack_size(STACK_BYTES)
        .spawn(work)
        .map(drop)
}

/// Patterns are immutable, so a panic under a lock cannot leave one half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The result of `work`, or the message of its panic.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => {
            payload.downcast_ref::<&str>().copied().unwrap_or("no reason given").to_owned()
        }
    })
}

/// Turns a panic, or an operation that builds more than `room` bytes of pattern, into a refusal.
pub(crate) fn shielded<T>(room: usize, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch(|| with_room(room, work))
        .map_err(|cause| Refusal(format!("That failed because of a bug in lidka: {cause}")))?
        .map_err(|cause| Refusal(format!("Nothing was done, since {cause}.")))?
}
