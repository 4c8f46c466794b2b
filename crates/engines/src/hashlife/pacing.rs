//! Which step to take next.
//!
//! A step shows nothing until it is complete, and whoever waits wants to see progress. So a long
//! advance begins with a short step, and each one after doubles the time reached. Steps of s, s,
//! 2s, 4s... meet the same squares as one long step would, so little is wasted.
//!
//! Every step also takes a pass over the whole pattern, though. While that is most of the cost,
//! the time reached grows eightfold instead. Such a *leap* starts again from the pattern as it was
//! loaded, so that it is a single power of two; what it repeats is in the cache.

use num_bigint::BigUint;

use super::step::Step;

pub const FIRST_STEP: u32 = 32;
const LEAP: u32 = 8;

/// A step, and the generations that it gains.
#[derive(Clone)]
pub struct Plan {
    pub step: Step,
    pub gain: BigUint,
}

/// What a step cost, in new entries.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub nodes: usize,
    pub partials: usize,
    pub has_coasted: bool,
}

/// The steps since the last load.
#[derive(Default)]
pub struct Pacing {
    elapsed: BigUint,
    longest: BigUint,
    last_gain: BigUint,
    last_nodes: usize,
    should_leap: bool,
    /// Longer steps have run out of memory lately.
    limit: Option<BigUint>,
    /// A step that was stopped, and is resumed if it still fits.
    unfinished: Option<Plan>,
}

impl Pacing {
    /// The next step towards `remaining`. `odd` is as in [`Step`].
    pub fn plan(&mut self, remaining: &BigUint, odd: bool, can_leap: bool) -> Plan {
        let resumed = self.unfinished.take().filter(|plan| plan.gain <= *remaining);
        let plan = resumed.unwrap_or_else(|| self.new_plan(remaining, odd, can_leap));
        self.unfinished.insert(plan).clone()
    }

    fn new_plan(&self, remaining: &BigUint, odd: bool, can_leap: bool) -> Plan {
        let onward = |gain: BigUint| Plan {
            step: Step { generations: gain.clone(), odd, is_leap: false },
            gain,
        };
        if odd {
            return onward(1u8.into());
        }
        let stride = (&self.longest * 2u8).min(self.elapsed.clone()).max(FIRST_STEP.into());
        let stride = self.limit.clone().filter(|limit| *limit < stride).unwrap_or(stride);
        if *remaining <= stride {
            return onward(remaining.clone());
        }
        if can_leap && self.should_leap && self.limit.is_none() && stride == self.elapsed {
            let target =
                power_of_two_within(&(&self.elapsed * LEAP)).min(&self.elapsed + remaining);
            let gain = &target - &self.elapsed;
            return Plan { step: Step { generations: target, odd, is_leap: true }, gain };
        }
        onward(power_of_two_within(&stride))
    }

    /// Gives up a step that ran out of memory. A shorter one has less under way at a time; returns
    /// `false` if there is none.
    pub fn shorten(&mut self, plan: &Plan) -> bool {
        (self.limit, self.unfinished) = (Some((&plan.gain + 3u8) / 4u8), None);
        plan.gain.bits() > 1
    }

    pub fn record(&mut self, plan: Plan, cost: Cost) {
        // Coasting takes time by the number of ships, however far they go.
        let growth = if plan.step.is_leap { 3 } else { 1 };
        let is_flat = plan.gain >= &self.last_gain * 2u8
            && cost.nodes < growth * (self.last_nodes + self.last_nodes / 4);
        self.should_leap = cost.has_coasted && is_flat || 4 * cost.partials > cost.nodes;
        self.last_nodes = cost.nodes;
        self.limit = self.limit.take().map(|limit| &limit + &limit / 4u8 + 1u8);
        self.elapsed += &plan.gain;
        self.longest = plan.step.generations.max(std::mem::take(&mut self.longest));
        (self.last_gain, self.unfinished) = (plan.gain, None);
    }
}

fn power_of_two_within(number: &BigUint) -> BigUint {
    BigUint::from(1u8) << (number.bits() - 1)
}
