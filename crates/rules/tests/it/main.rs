//! Each family of rules against its definition.

mod constructors;
mod files;
mod larger;
mod notation;
mod overlays;
mod small;

use lidka_rules::Rule;

#[track_caller]
fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

/// The next state of the centre of nine cells in reading order, from an even generation.
fn next(rule: &Rule, cells: [u8; 9]) -> u8 {
    rule.next_state(false, false, |dx, dy| cells[(4 + 3 * dy + dx) as usize])
}

/// The same throws every time.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }
}
