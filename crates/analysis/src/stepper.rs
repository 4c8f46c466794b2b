//! Single generations of small shapes, alone on the open plane.

use std::sync::Arc;

use hashbrown::HashMap;
use lidka_engines::{Options, Stop};
use lidka_kernel::{Isa, Kernel, Logic, Simd, Square, Task, step_square};
use lidka_pattern::{BigPoint, Cell, World, set_bits};
use lidka_rules::{Rule, Tiling, Topology, Transition};

use crate::run::Run;
use crate::shape::Shape;
use crate::{Error, Result};

/// The side of the part of a square that is still right after one generation.
const INNER: i64 = 30;

/// Steps shapes under one rule, and fails once its [`Stop`] is requested.
pub(crate) struct Stepper {
    rule: Arc<Rule>,
    stop: Stop,
    method: Method,
}

enum Method {
    /// For two-state rules of range 1. The squares are kept only for their memory.
    Kernel(Box<Kernel>, Squares),
    /// For all other rules, at several times the cost. Started when first needed.
    Engine(Option<Run>),
}

/// By column and row. They overlap, so that their inner parts tile the plane.
type Squares = HashMap<(i64, i64), Square>;

impl Stepper {
    pub fn new(rule: &Arc<Rule>, stop: &Stop) -> Self {
        let method = match rule.transition() {
            Transition::Local(local) if local.states == 2 => {
                Method::Kernel(Box::new(Kernel::new(local, Isa::best())), Squares::new())
            }
            _ => Method::Engine(None),
        };
        let rule = match rule.topology() {
            Topology::Open => Arc::clone(rule),
            Topology::Bounded(_) => Arc::new(rule.with_topology(Topology::Open)),
        };
        Self { rule, stop: stop.clone(), method }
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
        let run = match &mut self.method {
            Method::Kernel(kernel, squares) => {
                return Ok(step_in_squares(kernel, squares, shape, generation));
            }
            Method::Engine(run) => run,
        };
        let pattern = shape.to_pattern(&BigPoint::ZERO);
        let world = World { pattern, rule: Arc::clone(&self.rule), generation: generation.into() };
        let run = match run {
            Some(run) => {
                run.restart(&world, 0)?;
                run
            }
            None => run.insert(Run::new(
                &world,
                &Options { threads: 1, ..Options::default() },
                &self.stop,
            )?),
        };
        run.advance(1)?;
        Shape::of(&run.pattern()?, &BigPoint::ZERO)
    }
}

fn step_in_squares(
    kernel: &Kernel,
    squares: &mut Squares,
    shape: &Shape,
    generation: u64,
) -> Shape {
    let Some(area) = shape.bounds() else { return Shape::default() };
    // With room to grow on every side, a small shape needs only the first square.
    let (left, top) = (area.left - 2, area.top - 2);
    let holders = |offset: i64| (offset - 2) / INNER..offset / INNER + 1;
    for cell in shape.cells() {
        let (x, y) = (cell.x - left, cell.y - top);
        for row in holders(y) {
            for column in holders(x) {
                *squares.entry((column, row)).or_default().row_mut(y - INNER * row) |=
                    1 << (x - INNER * column);
            }
        }
    }
    kernel.run(StepAll { squares, parity: (generation % 2) as usize });
    let mut cells = Vec::with_capacity(2 * shape.cells().len());
    // Going along whole rows of squares lists the cells in order, which spares sorting them.
    let mut stepped = Vec::from_iter(squares.drain());
    stepped.sort_unstable_by_key(|&((column, row), _)| (row, column));
    for band in stepped.chunk_by(|((_, a), _), ((_, b), _)| a == b) {
        let band_top = top + INNER * band[0].0.1;
        for y in 1..=INNER.min(area.bottom + 1 - band_top) {
            for ((column, _), square) in band {
                for bit in set_bits((square.row(y) & ((1 << INNER) - 1) << 1).into()) {
                    let x = left + INNER * column + i64::from(bit);
                    cells.push(Cell { x, y: band_top + y, state: 1 });
                }
            }
        }
    }
    // Draining costs as much as the table's capacity, so one large shape must not set that.
    squares.shrink_to(16);
    Shape::new(cells)
}

struct StepAll<'a> {
    squares: &'a mut Squares,
    parity: usize,
}

impl Task for StepAll<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) {
        for square in self.squares.values_mut() {
            *square =
                Square::from_vectors(step_square(&logic[self.parity], square.vectors::<S::Rows>()));
        }
    }
}

/// Whether the rule treats a cell as it does the one `dx`, `dy` away and `generations` later.
pub(crate) fn is_alike_after(rule: &Rule, generations: u64, dx: i64, dy: i64) -> bool {
    let turns_triangles_over = rule.tiling() == Tiling::Triangular && (dx + dy) % 2 != 0;
    !turns_triangles_over && (generations.is_multiple_of(2) || !rule.alternates())
}
