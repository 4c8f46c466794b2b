//! Single generations of small shapes, alone on the open plane.

use std::sync::Arc;

use lidka_engines::{Options, Stop};
use lidka_pattern::{BigPoint, World};
use lidka_rules::{Rule, Tiling, Topology};

use crate::run::Run;
use crate::shape::Shape;
use crate::{Error, Result};

/// Steps shapes under one rule, and fails once its [`Stop`] is requested.
pub(crate) struct Stepper {
    rule: Arc<Rule>,
    stop: Stop,
    run: Option<Run>,
}

impl Stepper {
    pub fn new(rule: &Arc<Rule>, stop: &Stop) -> Self {
        let rule = match rule.topology() {
            Topology::Open => Arc::clone(rule),
            Topology::Bounded(_) => Arc::new(rule.with_topology(Topology::Open)),
        };
        Self { rule, stop: stop.clone(), run: None }
    }

    pub fn rule(&self) -> &Arc<Rule> {
        &self.rule
    }

    pub fn reach(&self) -> i64 {
        self.rule.reach().into()
    }

    /// What follows `shape`. Only the parity of its `generation` matters, and only under B0.
    pub fn step(&mut self, shape: &Shape, generation: u64) -> Result<Shape> {
        if self.stop.requested() {
            return Err(Error::Stopped);
        }
        let pattern = shape.to_pattern(&BigPoint::ZERO);
        let world = World { pattern, rule: Arc::clone(&self.rule), generation: generation.into() };
        let run = match &mut self.run {
            Some(run) => {
                run.restart(&world, 0)?;
                run
            }
            None => self.run.insert(Run::new(
                &world,
                &Options { threads: 1, ..Options::default() },
                &self.stop,
            )?),
        };
        run.advance(1)?;
        Shape::of(&run.pattern()?, &BigPoint::ZERO)
    }
}

/// Whether the rule treats a cell as it does the one `dx`, `dy` away and `generations` later.
pub(crate) fn is_alike_after(rule: &Rule, generations: u64, dx: i64, dy: i64) -> bool {
    let turns_triangles_over = rule.tiling() == Tiling::Triangular && (dx + dy) % 2 != 0;
    !turns_triangles_over && (generations.is_multiple_of(2) || !rule.alternates())
}
