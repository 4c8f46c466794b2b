//! Ctrl-C.

use std::fmt;
use std::sync::LazyLock;

use lidka_engines::Stop;

/// What shells report for a program that Ctrl-C ended.
pub const EXIT_STATUS: u8 = 130;

/// The error to return, after saving and reporting, when [`stop`] cut a command short.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// Cancelled by the first Ctrl-C or termination signal; a second ends the program at once.
///
/// Until this is first called the first one does too, so call it after loading.
pub fn stop() -> Stop {
    static STOP: LazyLock<Stop> = LazyLock::new(|| {
        let stop = Stop::new();
        let handled = stop.clone();
        // Without a handler, Ctrl-C simply ends the program.
        let _ = ctrlc::set_handler(move || {
            if handled.is_cancelled() {
                std::process::exit(EXIT_STATUS.into());
            }
            handled.cancel();
        });
        stop
    });
    STOP.clone()
}
