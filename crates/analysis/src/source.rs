//! Whether linear growth comes from a gun or a puffer.
//!
//! The two are hard to tell apart from afar: the front of a gun's stream moves on and leaves a
//! longer stream behind, just as a puffer does. So free spaceships are taken away first. What is
//! left of a gun repeats in place; what changes in the rest of a puffer repeats further on.

use lidka_engines::{Options, Stop};
use lidka_pattern::{BigPoint, Cell, World};

use crate::catalogue::Catalogue;
use crate::orbit::Motion;
use crate::run::Run;
use crate::shape::Shape;
use crate::{Result, clusters};

/// The true period may be a multiple of the population's, as when the pattern flips half way.
const MAX_MULTIPLE: u64 = 12;
/// The longest period of the spaceships that are looked for.
const MAX_SHIP_PERIOD: u64 = 32;

/// The motion of the one thing that makes `world` grow, given the period of its population.
pub(crate) fn motion_of_source(
    world: &World,
    anchor: &BigPoint,
    population_period: u64,
    catalogue: &mut Catalogue,
    options: &Options,
    stop: &Stop,
) -> Result<Option<Motion>> {
    let stride = if world.rule.alternates() {
        population_period.next_multiple_of(2)
    } else {
        population_period
    };
    let mut run = Run::new(world, options, stop)?;
    let first = Shape::of(&world.pattern, anchor)?;
    let mut grounded = vec![without_ships(&first, catalogue)?];
    for laps in 1..=2 * MAX_MULTIPLE as usize {
        run.advance(stride)?;
        let now = Shape::of(&run.pattern()?, anchor)?;
        grounded.push(without_ships(&now, catalogue)?);
        // A stream so dense that its ships cannot be told apart still only gains cells.
        let only_gains = first.cells().iter().all(|cell| now.get(cell.x, cell.y) == cell.state);
        if only_gains || grounded[laps] == grounded[0] {
            return Ok(Some(Motion { period: run.elapsed(), dx: 0, dy: 0 }));
        }
        let changes = |from: usize, to: usize| {
            Shape::new(
                grounded[from]
                    .differences(&grounded[to])
                    .map(|(x, y)| Cell { x, y, state: 1 })
                    .collect(),
            )
        };
        if laps % 2 == 0
            && let Some((dx, dy)) = changes(0, laps / 2).offset_to(&changes(laps / 2, laps))
            && (dx, dy) != (0, 0)
        {
            let motion = Motion { period: run.elapsed() / 2, dx, dy };
            run.restart(world, 0)?;
            return least_period(motion, &first, anchor, &mut run).map(Some);
        }
    }
    Ok(None)
}

/// Oscillators in the trail can make `motion` a multiple of the puffer's own. That is the least one
/// after which the front half of the pattern, which `run` starts with, returns.
fn least_period(motion: Motion, first: &Shape, anchor: &BigPoint, run: &mut Run) -> Result<Motion> {
    let step = motion.velocity();
    let progress = |cell: &Cell| step.dx * cell.x + step.dy * cell.y;
    let Some(front) = first.cells().iter().map(progress).max() else { return Ok(motion) };
    let middle = first.cells().iter().map(progress).min().unwrap_or(front).midpoint(front);
    if front - middle < 2 * (step.dx * motion.dx + step.dy * motion.dy) {
        // Too little of the trail is here to show how it repeats.
        return Ok(motion);
    }
    let front_half = |shape: &Shape| shape.filtered(|cell| progress(cell) > middle);
    let steps = motion.period / step.period;
    for count in (1..steps).filter(|&count| steps.is_multiple_of(count)) {
        let (period, dx, dy) =
            (step.period * count, step.dx * count as i64, step.dy * count as i64);
        run.advance(period - run.elapsed())?;
        if front_half(&Shape::of(&run.pattern()?, anchor)?.shifted(-dx, -dy)) == front_half(first) {
            return Ok(Motion { period, dx, dy });
        }
    }
    Ok(motion)
}

fn without_ships(shape: &Shape, catalogue: &mut Catalogue) -> Result<Shape> {
    let mut objects = Vec::new();
    for cluster in clusters::within(shape, shape, catalogue.influence()) {
        catalogue.resolve(&cluster, MAX_SHIP_PERIOD, &mut objects)?;
    }
    objects.retain(|object| object.form.orbit.motion.travels());
    let ships: Vec<_> = objects.iter().map(|ship| ship.cells_at(0)).collect();
    Ok(shape.without(&Shape::union(&ships)))
}
