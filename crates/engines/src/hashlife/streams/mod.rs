//! A short cut for streams of ships.
//!
//! A self-constructor sends its recipe both ways along nearby lanes. Every meeting of two stretches
//! of recipe is a new square, so plain HashLife takes time by length times generations. StreamLife
//! answers by keeping the two directions in separate trees, which slows everything else. Here
//! there is one tree. A square that is proved ([`survey`]) to hold only ships in separate lanes
//! gets its result by moving them ([`coast`]), and all the levels beneath it are skipped.
//!
//! Since the results are the same either way, this can start and stop at any moment. While it is
//! off, it samples the squares being worked on, and starts if it would have spared most of them.

mod coast;
mod lanes;
mod survey;

use std::sync::atomic::Ordering::Relaxed;

use lidka_pattern::LEAF_LEVEL;

use super::frame::Batch;
use super::quad::Quad;
use super::store::Store;
use super::table::{CLAIMED, Handle, UNKNOWN, Upkeep};
use super::worker::Job;
use coast::{Blends, Coast, GRID_LEVELS};
use lanes::Band;
pub use lanes::{Axis, History};
use survey::Survey;

/// The smallest squares that can coast.
const LOWEST_LEVEL: u32 = LEAF_LEVEL + GRID_LEVELS;
/// Coasting that reaches no higher than this is not worth its surveys.
const WORTHWHILE_LEVEL: u32 = 11;
/// Lanes of larger squares would overflow.
const HIGHEST_LEVEL: u32 = 29;
/// A blend takes about as much memory as this many bands.
const BLEND_WEIGHT: usize = 6;
/// The fewest squares begun between two samples.
const SAMPLE_INTERVAL: u64 = 1024;
/// Squares to wait for each square that a sample surveys, which keeps its cost to about 2%.
const SAMPLE_THRIFT: u64 = 128;
/// Coasting starts when this many of the last eight samples were streams on one axis.
const ENOUGH_SAMPLES: u32 = 5;
/// Coasting stops after this many squares in a row that were too small for it to pay, or no streams.
const PATIENCE: u32 = 1 << 12;

/// The level to sample while squares of `level` are being worked on. Coasting costs several times
/// as much for each square as the long way does, so it pays only if it skips a few levels.
pub fn level_to_sample(level: u32) -> u32 {
    (level + 3).max(WORTHWHILE_LEVEL)
}

/// The work must stop for now. What it has found so far is kept.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted;

/// What a survey or a coast works with and must keep within.
pub struct Context<'a> {
    store: &'a Store,
    margin: usize,
    /// The most bands, or their weight in blends.
    capacity: usize,
    must_stop: &'a dyn Fn() -> bool,
    checks: u32,
}

impl<'a> Context<'a> {
    fn new(&Job { store, margin, must_stop, .. }: &Job<'a>) -> Self {
        // The tables leave an eighth of the budget, and a list may be twice as long as it is full.
        let capacity = (store.budget / 16 / size_of::<Band>()).min(Survey::CAPACITY / 2);
        Self { store, margin, capacity, must_stop, checks: 0 }
    }

    fn check(&mut self, load: usize) -> Result<(), Interrupted> {
        self.checks = self.checks.wrapping_add(1);
        let is_crowded = self.store.spare() < self.margin || load > self.capacity;
        if is_crowded || self.checks.is_multiple_of(256) && (self.must_stop)() {
            return Err(Interrupted);
        }
        Ok(())
    }
}

/// What is known about streams, and whether it is being used.
pub struct Streams {
    survey: Survey,
    blends: Blends,
    is_on: bool,
    /// For each axis, a bit for each recent sample that was a stream on it.
    samples: [u8; 4],
    next_sample: u64,
    /// The squares tried since a large one last coasted.
    failures: u32,
    /// Larger squares have proved too much for the memory.
    ceiling: u32,
    /// The level of an interrupted batch, and whether it has had to start over already.
    unfinished: Option<(u32, bool)>,
}

impl Streams {
    pub fn new(store: &Store) -> Self {
        let suits_rule = store.leaves.history(Quad::EMPTY).is_some();
        Self {
            survey: Survey::new(Axis::Diagonal),
            blends: Blends::default(),
            is_on: false,
            samples: [0; 4],
            next_sample: if suits_rule { 8 * SAMPLE_INTERVAL } else { u64::MAX },
            failures: 0,
            ceiling: HIGHEST_LEVEL,
            unfinished: None,
        }
    }

    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Whether squares of this level should be offered to [`Streams::coast`].
    #[inline]
    pub fn takes(&self, level: u32) -> bool {
        self.is_on && (LOWEST_LEVEL..=self.ceiling).contains(&level)
    }

    fn load(&self) -> usize {
        self.survey.len() + BLEND_WEIGHT * self.blends.len()
    }

    pub fn bytes(&self) -> usize {
        self.load() * size_of::<Band>()
    }

    /// Gives full results to the squares that are streams, and leaves only the others in the batch.
    /// If interrupted, it gives up its claim to those that have no result.
    pub fn coast(&mut self, job: &Job, batch: &mut Batch, level: u32) -> Result<(), Interrupted> {
        let (context, nodes, mut left) = (&mut Context::new(job), &job.store.nodes, 0);
        let outcome = (0..batch.len).try_for_each(|place| {
            let square = batch.handles[place];
            let note = self.survey.note(context, square, level)?;
            self.failures += 1;
            if note.is_stream() {
                let (survey, blends) = (&mut self.survey, &mut self.blends);
                nodes
                    .entry(square)
                    .set_result(Coast { context, survey, blends, note }.result(square, level)?);
                self.failures *= u32::from(level < WORTHWHILE_LEVEL);
            } else {
                batch.handles.swap(left, place);
                left += 1;
            }
            context.check(0)
        });
        if outcome.is_ok() {
            self.unfinished = None;
        } else {
            let entries = batch.squares().iter().map(|&square| nodes.entry(square));
            entries
                .filter(|entry| entry.result() == CLAIMED)
                .for_each(|entry| entry.set_result(UNKNOWN));
            self.unfinished.get_or_insert((level, false));
            self.forget_if_full(context);
        }
        batch.len = left;
        self.is_on &= self.failures < PATIENCE;
        outcome
    }

    /// Whether it is time for a sample, once `squares` have been begun.
    #[inline]
    pub fn wants_sample(&self, squares: u64) -> bool {
        !self.is_on && squares >= self.next_sample
    }

    /// Looks at a node whose full result is being worked out the long way.
    pub fn sample(&mut self, job: &Job, node: Handle, level: u32, squares: u64) {
        let context = &mut Context::new(job);
        self.next_sample = squares + (squares / 32).clamp(SAMPLE_INTERVAL, 64 * SAMPLE_INTERVAL);
        if level > self.ceiling {
            return;
        }
        let axis_of_blends = self.survey.axis;
        let stream_axis = Axis::ALL.into_iter().find(|&axis| {
            self.survey.axis = axis;
            self.survey.note(context, node, level).is_ok_and(|note| note.is_stream())
        });
        self.survey.axis = axis_of_blends;
        // Where no recent sample was a stream, the next is unlikely to be.
        let thrift =
            SAMPLE_THRIFT * if stream_axis.is_none() && self.samples == [0; 4] { 3 } else { 1 };
        self.next_sample += thrift * u64::from(context.checks);
        self.forget_if_full(context);
        for (axis, samples) in Axis::ALL.into_iter().zip(&mut self.samples) {
            *samples = *samples << 1 | u8::from(stream_axis == Some(axis));
        }
        if let Some(axis) = stream_axis
            && self.samples[axis as usize].count_ones() >= ENOUGH_SAMPLES
        {
            self.start(axis);
        }
    }

    pub fn start(&mut self, axis: Axis) {
        if self.survey.axis != axis {
            self.blends.clear();
        }
        (self.survey.axis, self.is_on, self.failures, self.samples) = (axis, true, 0, [0; 4]);
    }

    fn forget_if_full(&mut self, context: &Context) {
        if self.load() > context.capacity {
            let nodes = &context.store.nodes;
            (0..nodes.used())
                .for_each(|node| nodes.entry(node as Handle).memo.note.store(0, Relaxed));
            self.forget();
        }
    }

    /// Starts afresh, now that every note is 0.
    pub fn forget(&mut self) {
        self.survey = Survey::new(self.survey.axis);
        self.blends = Blends::default();
        self.unfinished = match self.unfinished {
            Some((level, false)) => Some((level, true)),
            Some((level, true)) => {
                self.ceiling = level - 1;
                self.is_on &= self.ceiling >= WORTHWHILE_LEVEL;
                None
            }
            None => None,
        };
    }
}
