//! Putting spaceships and oscillators where they were earlier.

use lidka_analysis::{Motion, components, periodicity};
use lidka_engines::{Options, Stop};
use lidka_pattern::{BigPoint, Combine, Pattern, World};
use lidka_rules::Topology;
use lidka_session::{Refusal, Result};
use num_bigint::{BigInt, BigUint};

use super::advance;

/// A group is first tried as a whole, which is quick to rule out only for short periods.
const LONGEST_GROUP_PERIOD: u64 = 256;
const LONGEST_PERIOD: u64 = 100_000;

/// A pattern that becomes the world's in `by` generations.
pub(crate) fn rewind(
    world: &World,
    by: &BigUint,
    options: &Options,
    stop: &Stop,
) -> Result<Pattern> {
    let open = World { rule: world.rule.with_topology(Topology::Open).into(), ..world.clone() };
    let mut earlier = Pattern::empty();
    for (object, motion) in objects(&open, stop)? {
        // Going back whole periods overshoots, and the rest of the way is forwards.
        let periods = (by + motion.period - 1u8) / motion.period;
        let phase = advance(&object, &(&periods * motion.period - by), options, stop)?.pattern;
        let back = |step: i64| BigInt::from(periods.clone()) * -step;
        earlier = earlier.combine(
            &phase.shifted(&BigPoint { x: back(motion.dx), y: back(motion.dy) }),
            Combine::Or,
        );
    }
    if world.with_pattern(earlier.clone()).clipped_to_grid().pattern != earlier {
        return Err(Refusal::new("That far back, the objects would be off the grid."));
    }
    if advance(&world.with_pattern(earlier.clone()), by, options, stop)?.pattern != world.pattern {
        return Err(Refusal::new(
            "These objects cannot be rewound that far: they would have run into each other.",
        ));
    }
    Ok(earlier)
}

fn objects(world: &World, stop: &Stop) -> Result<Vec<(World, Motion)>> {
    if world.pattern.is_empty() {
        return Err(Refusal::new("The selection is empty."));
    }
    if let Some(motion) = periodicity(world, LONGEST_GROUP_PERIOD, stop)? {
        return Ok(vec![(world.clone(), motion)]);
    }
    let repeating = |part| {
        let object = world.with_pattern(part);
        let motion = periodicity(&object, LONGEST_PERIOD, stop)?.ok_or_else(|| {
            Refusal::new("Only spaceships, oscillators and still lifes can be rewound, and only before they touch.")
        })?;
        Ok((object, motion))
    };
    components(world, stop)?.into_iter().map(repeating).collect()
}
