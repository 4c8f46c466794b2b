//! HashLife's recursion, a batch of squares at a time.
//!
//! A square's result depends only on results one level down, so squares of one level can be
//! worked out together and their look-ups overlapped. The recursion is a stack of one [`Frame`]
//! for each level. It can pause between any two batches, to be resumed later or to show the
//! collector exactly what is in use.

use super::collect::Roots;
use super::frame::{Frame, PARTS, Scratch};
use super::step::{Pace, Step};
use super::store::Store;
use super::streams::{self, Streams};
use super::table::{Handle, LEASE, MustStop};

/// The most entries that a worker adds to a table between two looks at its room.
pub const MARGIN: usize = PARTS + LEASE as usize;
/// Squares begun between two looks at the clock.
const POLL_INTERVAL: usize = 256;

/// Why [`Worker::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Done(Handle),
    /// It was told to stop, or needs more room.
    Unfinished,
}

/// What all the workers on a step have in common.
pub struct Job<'a> {
    pub store: &'a Store,
    pub step: &'a Step,
    pub workers: usize,
    /// Workers pause when a table has less room than this.
    pub margin: usize,
    pub must_stop: MustStop<'a>,
}

/// One thread's share of a step.
pub struct Worker {
    /// The first frame has no squares, and the root as its only part.
    frames: Vec<Frame>,
    /// The frames in use.
    depth: usize,
    root_level: u32,
    scratch: Box<Scratch>,
    /// The squares begun so far, as a measure of work.
    squares: u64,
}

impl Worker {
    pub fn new(seat: usize) -> Self {
        Self {
            frames: Vec::new(),
            depth: 0,
            root_level: 0,
            scratch: Box::new(Scratch::new(seat)),
            squares: 0,
        }
    }

    /// Drops any work in hand and sets out to find the result of `root`, a partial entry.
    pub fn begin(&mut self, root: Handle, level: u32) {
        self.frames.resize_with(self.frames.len().max(level as usize + 1), || Frame::UNUSED);
        self.frames[0].wait_for(root);
        (self.depth, self.root_level) = (1, level);
    }

    /// Sets out on the same root as `other`.
    pub fn begin_like(&mut self, other: &Self) {
        self.begin(other.frames[0].awaited(), other.root_level);
    }

    pub fn is_idle(&self) -> bool {
        self.depth == 0
    }

    pub fn abandon(&mut self) {
        self.depth = 0;
    }

    /// Adds the entries that the work in hand depends on.
    pub fn add_roots<'a>(&'a mut self, roots: &mut Roots<'a>) {
        self.frames[..self.depth].iter_mut().for_each(|frame| frame.add_roots(roots));
    }

    /// Works until the root has its result, or the job says to pause.
    pub fn run(&mut self, job: &Job, mut streams: Option<&mut Streams>) -> Pause {
        let Job { store, step, workers, margin, must_stop } = *job;
        let bottom = store.leaves.level() + 1;
        let mut next_poll = self.squares + POLL_INTERVAL as u64;
        loop {
            if store.spare() < margin {
                return Pause::Unfinished;
            }
            if self.squares >= next_poll {
                if must_stop() {
                    return Pause::Unfinished;
                }
                next_poll = self.squares + POLL_INTERVAL as u64;
                if let Some(streams) =
                    streams.as_deref_mut().filter(|s| s.wants_sample(self.squares))
                {
                    self.offer_sample(job, streams);
                    continue;
                }
            }
            let part_level = self.root_level + 1 - self.depth as u32;
            let (upper, lower) = self.frames.split_at_mut(self.depth);
            let (frame, below) = (&mut upper[self.depth - 1], &mut lower[0]);
            frame.take(store, workers, &mut below.batch);
            if below.batch.len > 0 {
                self.squares += below.batch.len as u64;
                if let Some(streams) = streams.as_deref_mut().filter(|s| s.takes(part_level))
                    && below.batch.pace == Pace::Full
                {
                    if streams.coast(job, &mut below.batch, part_level).is_err() {
                        frame.rewind(false);
                        return Pause::Unfinished;
                    }
                    if below.batch.len == 0 {
                        continue;
                    }
                }
                if part_level == bottom {
                    below.step_leaves(store, step, &mut self.scratch);
                } else {
                    let (pace, _) = step.halves(below.batch.pace, part_level);
                    below.divide(store, pace, &mut self.scratch);
                    self.depth += 1;
                }
            } else if !frame.gather(store) {
                frame.rewind(true);
            } else if self.depth == 1 {
                return Pause::Done(frame.results[0]);
            } else if frame.parts_each == 4 {
                frame.conclude(store, &mut self.scratch);
                self.depth -= 1;
            } else if let (_, Some(pace)) = step.halves(frame.batch.pace, part_level + 1) {
                frame.regroup(store, pace, &mut self.scratch);
            } else {
                frame.take_centres(store, part_level == bottom, &mut self.scratch);
                frame.conclude(store, &mut self.scratch);
                self.depth -= 1;
            }
        }
    }

    /// Shows `streams` a square in hand that is well above the present work.
    fn offer_sample(&self, job: &Job, streams: &mut Streams) {
        let level = streams::level_to_sample(self.root_level + 2 - self.depth as u32);
        if level < self.root_level {
            let frame = &self.frames[(self.root_level + 1 - level) as usize];
            if frame.batch.pace == Pace::Full {
                streams.sample(job, frame.square_in_hand(), level, self.squares);
            }
        }
    }
}
