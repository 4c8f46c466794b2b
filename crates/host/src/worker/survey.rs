//! Sampling the population during a jump, so that the plot shows what lay between.

use std::time::{Duration, Instant};

use lidka_engines::{Engine, EngineError, Stop};
use lidka_session::Order;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// What a jump may spend in short strides, which are slower than one long one.
const ALLOWANCE: Duration = Duration::from_millis(40);
/// Counting a larger pattern could alone take longer than that.
const MOST_LEAVES: u32 = 1024;

/// Starts on an order. Gives the generations done, and each one sampled with its population.
///
/// The stride is 1 for half of the time, since a pattern that settles has its peak early. Then it
/// doubles whenever the order would not be finished in time.
pub(super) fn survey(
    engine: &mut dyn Engine,
    order: &Order,
    stop: &Stop,
) -> Result<(BigUint, Vec<(BigUint, BigUint)>), EngineError> {
    let (mut done, mut samples) = (BigUint::ZERO, Vec::new());
    if order.from.pattern.root().is_none_or(|root| root.saturating_leaves() > MOST_LEAVES) {
        return Ok((done, samples));
    }
    let (started, stop, mut stride) = (Instant::now(), stop.within(ALLOWANCE), BigUint::from(1u8));
    while done < order.by && !stop.requested() {
        let stride_started = Instant::now();
        done += engine.advance(&(&order.by - &done).min(stride.clone()), &stop)?;
        samples.push((&order.from.generation + &done, engine.population()?));
        let strides_left = ((&order.by - &done) / &stride).to_f64().unwrap_or(f64::MAX);
        let time_left = ALLOWANCE.saturating_sub(started.elapsed());
        // The first stride also loads the engine.
        if samples.len() > 1
            && time_left < ALLOWANCE / 2
            && stride_started.elapsed().as_secs_f64() * strides_left > time_left.as_secs_f64()
        {
            stride <<= 1;
        }
    }
    Ok((done, samples))
}
