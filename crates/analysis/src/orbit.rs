//! Shapes that repeat.

use num_integer::Integer;

use crate::Result;
use crate::shape::Shape;
use crate::stepper::{Stepper, is_alike_after};

/// An orbit holds at most this many cells over all its phases, which is 200 MB.
pub(crate) const MAX_CELLS: u64 = 1 << 23;

/// How a pattern repeats: after `period` generations it has moved by `dx` and `dy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Motion {
    pub period: u64,
    pub dx: i64,
    pub dy: i64,
}

impl Motion {
    /// Whether it goes anywhere.
    pub fn travels(&self) -> bool {
        (self.dx, self.dy) != (0, 0)
    }

    /// Its speed as Life players write it, such as `c/4 diagonal` or `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        let common = self.velocity();
        let (x, y) = (common.dx.unsigned_abs(), common.dy.unsigned_abs());
        let (cells, heading) = match (x.max(y), x.min(y)) {
            (0, _) => return None,
            (1, 0) => (String::new(), "orthogonal"),
            (1, 1) => (String::new(), "diagonal"),
            (far, 0) => (far.to_string(), "orthogonal"),
            (far, near) if far == near => (far.to_string(), "diagonal"),
            (far, near) => (format!("({far},{near})"), "oblique"),
        };
        Some(match common.period {
            1 => format!("{cells}c {heading}"),
            period => format!("{cells}c/{period} {heading}"),
        })
    }

    /// The motion in lowest terms, which is equal for things that keep pace.
    pub fn velocity(&self) -> Self {
        let common = self.period.gcd(&self.dx.gcd(&self.dy).unsigned_abs());
        Self {
            period: self.period / common,
            dx: self.dx / common as i64,
            dy: self.dy / common as i64,
        }
    }
}

/// Every phase of a shape that repeats.
#[derive(Clone, Debug)]
pub struct Orbit {
    /// One for each generation of the period, each where it then lies.
    pub phases: Vec<Shape>,
    pub motion: Motion,
}

impl Orbit {
    /// The orbit of `start`, a shape at `generation`, if it returns within `max_period`.
    pub(crate) fn find(
        stepper: &mut Stepper,
        start: Shape,
        generation: u64,
        max_period: u64,
    ) -> Result<Option<Self>> {
        let mut cells = start.population();
        let mut phases = vec![start];
        for period in 1..=max_period {
            let next = stepper.step(&phases[phases.len() - 1], generation + period - 1)?;
            if let Some((dx, dy)) = phases[0].offset_to(&next)
                && is_alike_after(stepper.rule(), period, dx, dy)
            {
                return Ok(Some(Self { phases, motion: Motion { period, dx, dy } }));
            }
            cells += next.population();
            if next.population() == 0 || cells > MAX_CELLS {
                break;
            }
            phases.push(next);
        }
        Ok(None)
    }

    /// The phase `generations` from the first, in either direction, and how far it has moved.
    pub(crate) fn phase(&self, generations: i64) -> (&Shape, i64, i64) {
        let (laps, phase) = generations.div_mod_floor(&(self.phases.len() as i64));
        (&self.phases[phase as usize], laps * self.motion.dx, laps * self.motion.dy)
    }

    /// The cells `generations` from the first phase, in either direction.
    pub(crate) fn at(&self, generations: i64) -> Shape {
        let (phase, dx, dy) = self.phase(generations);
        phase.clone().shifted(dx, dy)
    }

    /// The mean number of cells that change in a generation.
    pub(crate) fn heat(&self) -> f64 {
        let changes = |(next, phase): (i64, &Shape)| phase.differences(&self.at(next)).count();
        (1..).zip(&self.phases).map(changes).sum::<usize>() as f64 / self.phases.len() as f64
    }
}
