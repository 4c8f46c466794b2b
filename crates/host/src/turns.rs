//! A queue for work that takes much memory, so that a crowd cannot all do it at once.

use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use lidka_session::{Refusal, Result};

/// How soon a cancelled wait ends.
const GLANCE: Duration = Duration::from_millis(20);

/// Each message in the channel stands for a turn in progress.
#[derive(Clone)]
pub(crate) struct Turns(Sender<()>, Receiver<()>);

/// Ends when it is dropped.
pub(crate) struct Turn(Receiver<()>);

impl Turns {
    pub fn new(at_once: usize) -> Self {
        let (sender, receiver) = crossbeam_channel::bounded(at_once);
        Self(sender, receiver)
    }

    pub fn wait(&self, is_wanted: impl Fn() -> bool) -> Result<Turn> {
        while is_wanted() {
            if self.0.send_timeout((), GLANCE).is_ok() {
                return Ok(Turn(self.1.clone()));
            }
        }
        Err(Refusal::new("That was cancelled."))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.try_recv().ok();
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_turn_waits_for_a_free_place_or_until_it_is_not_wanted() {
        let turns = Turns::new(2);
        let once = || {
            let is_first = Cell::new(true);
            turns.wait(|| is_first.replace(false))
        };
        let (first, _second) = (once().unwrap(), once().unwrap());
        assert!(once().is_err());
        drop(first);
        assert!(once().is_ok());
    }
}
