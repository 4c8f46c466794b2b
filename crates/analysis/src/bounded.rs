//! Settling on a bounded grid, where nothing escapes and the whole board repeats in the end.

use lidka_engines::{Options, Stop};
use lidka_pattern::World;
use lidka_rules::Grid;

use crate::Result;
use crate::periodicity::{Returns, find_return};
use crate::run::{Run, first_that};

/// The cell updates spent before giving up, which take some ten seconds.
const MAX_UPDATES: u64 = 1 << 38;
const MAX_GENERATIONS: u64 = 1 << 22;

/// Where a run on a bounded grid ended.
pub(crate) struct Ending {
    pub world: World,
    /// Whether `world` is the first that returns. Otherwise it is merely the last that was tried.
    pub repeats: bool,
}

/// Runs `world` until it repeats, or until that has cost too much.
pub(crate) fn run_to_cycle(
    world: &World,
    grid: &Grid,
    options: &Options,
    stop: &Stop,
) -> Result<Ending> {
    const STAND_IN_FOR_INFINITE: u64 = 4096;
    let side = |cells: u32| {
        if cells == 0 { STAND_IN_FOR_INFINITE } else { u64::from(cells).min(STAND_IN_FOR_INFINITE) }
    };
    let limit = (MAX_UPDATES / (side(grid.width) * side(grid.height))).min(MAX_GENERATIONS);
    let mut run = Run::new(world, options, stop)?;
    loop {
        let (elapsed, now) = (run.elapsed(), run.world()?);
        let period = match now.pattern.is_empty() {
            true => Some(2),
            false => find_return(&now, elapsed.max(32), Returns::InPlace, options, stop)?
                .map(|motion| motion.period),
        };
        if let Some(period) = period {
            let returns = |run: &mut Run| {
                let before = run.pattern()?;
                run.advance(period)?;
                Ok(run.pattern()? == before)
            };
            let world = first_that(&mut run, (0, world.clone()), (elapsed, now), returns)?;
            return Ok(Ending { world, repeats: true });
        }
        if elapsed >= limit {
            return Ok(Ending { world: now, repeats: false });
        }
        run.advance((3 * elapsed).max(64))?;
    }
}
