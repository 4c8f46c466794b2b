//! The [`Engine`] itself: what it accepts, and how it paces its work.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lidka_engines::{Engine, EngineError, Stats, Stop};
use lidka_pattern::{BigRect, Pattern, World};
use lidka_rules::{Grid, Joins, LocalRule, Rule, Topology, Transition};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::board::{Board, Room, Shaders};
use crate::device::Device;
use crate::layout::{HALO, LONGEST_SIDE};
use crate::{logic, unsupported};

/// Long enough to hide the cost of a submission, and short enough that a stop feels immediate.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// Bounds the commands held in memory for one batch.
const MOST_PASSES: usize = 1024;

pub(crate) struct GpuEngine {
    device: Device,
    room: Room,
    join: wgpu::ComputePipeline,
    survey: wgpu::ComputePipeline,
    /// The stepping shader of the last rule, since compiling one takes a while.
    step: Option<(LocalRule, wgpu::ComputePipeline)>,
    /// `None` until a world is loaded.
    board: Option<Board>,
    rule: Arc<Rule>,
    generation: BigUint,
    /// How many passes over the board take about [`BATCH_TIME`].
    passes_per_batch: usize,
}

impl GpuEngine {
    pub fn new(device: Device, room: Room) -> Self {
        Self {
            join: device.pipeline("join", include_str!("shaders/join.wgsl")),
            survey: device.pipeline("survey", include_str!("shaders/survey.wgsl")),
            device,
            room,
            step: None,
            board: None,
            rule: Arc::new(Rule::life()),
            generation: BigUint::ZERO,
            passes_per_batch: 1,
        }
    }

    fn survey(&self) -> Result<(u64, Option<BigRect>), EngineError> {
        self.board.as_ref().map_or(Ok((0, None)), Board::survey)
    }
}

/// The rule's logic and its grid, if this engine can run them.
fn accept(rule: &Rule) -> Result<(&LocalRule, Grid), EngineError> {
    let Transition::Local(local @ LocalRule { states: 2, .. }) = rule.transition() else {
        return Err(unsupported(format!(
            "{rule} is not a two-state rule on the 3 x 3 neighbourhood"
        )));
    };
    let Topology::Bounded(
        grid @ Grid { width: 1.., height: 1.., joins: Joins::Plane | Joins::Torus { .. } },
    ) = *rule.topology()
    else {
        return Err(unsupported(format!(
            "it needs a bounded plane or torus, such as B3/S23:T4096,4096, and the rule is {rule}"
        )));
    };
    if grid.width.max(grid.height) > LONGEST_SIDE {
        return Err(unsupported(format!("a board's sides can be at most {LONGEST_SIDE} cells")));
    }
    Ok((local, grid))
}

impl Engine for GpuEngine {
    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        self.board = None;
        let (local, grid) = accept(&world.rule)?;
        self.step.take_if(|(compiled_for, _)| compiled_for != local);
        let (_, step) = self.step.get_or_insert_with(|| {
            let source = logic::step_shader(local, self.device.three_input_gates);
            (local.clone(), self.device.pipeline("step", &source))
        });
        let shaders = Shaders { join: &self.join, step, survey: &self.survey };
        let pattern = world.clipped_to_grid().pattern;
        self.board = Some(Board::new(&self.device, &shaders, self.room, grid, &pattern)?);
        self.rule = Arc::clone(&world.rule);
        self.generation = world.generation.clone();
        self.passes_per_batch = 1;
        Ok(())
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        let Some(board) = &mut self.board else {
            self.generation += by;
            return Ok(by.clone());
        };
        let mut left = by.clone();
        let mut running = None;
        while left != BigUint::ZERO && !stop.requested() {
            let wanted = left.to_usize().unwrap_or(usize::MAX);
            let generations = wanted.min(HALO as usize);
            let passes = (wanted / generations).min(self.passes_per_batch);
            let began = Instant::now();
            let started = board.start(passes, generations as u32, self.generation.bit(0));
            self.generation += passes * generations;
            left -= passes * generations;
            // Wait for the batch before this one, so that the device always has work queued.
            if let Some(earlier) = std::mem::replace(&mut running, started) {
                self.device.wait(Some(earlier))?;
                self.passes_per_batch = paced(passes, began.elapsed());
            }
        }
        self.device.wait(None)?;
        Ok(by - left)
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        let pattern = self.board.as_ref().map_or(Ok(Pattern::empty()), Board::download)?;
        Ok(World { pattern, rule: Arc::clone(&self.rule), generation: self.generation.clone() })
    }

    fn population(&mut self) -> Result<BigUint, EngineError> {
        Ok(self.survey()?.0.into())
    }

    fn bounds(&mut self) -> Result<Option<BigRect>, EngineError> {
        Ok(self.survey()?.1)
    }

    fn stats(&self) -> Stats {
        let bytes = self.board.as_ref().map_or(0, Board::bytes);
        let memory_bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
        Stats { engine: crate::NAME, memory_bytes, workers: 1, ..Stats::default() }
    }
}

/// The size of the next batch, after one of `passes` took about `time`.
fn paced(passes: usize, time: Duration) -> usize {
    if time < BATCH_TIME {
        (2 * passes).min(MOST_PASSES)
    } else if time > 4 * BATCH_TIME {
        passes.div_ceil(2)
    } else {
        passes
    }
}
