//! Which cells to compute, and the sharing of that work between threads.
//!
//! A cell can change only if one within reach of it has just changed. Each tile that has such cells
//! is a *job*. Jobs read the sheet and write spare buffers, so they can run in any order and be
//! interrupted at any time; only when all are done are the buffers swapped.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::rect::Rect;
use super::sheet::{SMALL_SIDE, Sheet};
use crate::Stop;

/// Some of a tile's cells, counted from its corner.
pub(super) trait Region: Default + Send {
    fn add(&mut self, area: Rect);
    fn keep_within(&mut self, area: Rect);
    fn bounds(&self) -> Rect;
}

/// A rectangle may overhang its tile until it is cut to fit.
impl Region for Rect {
    #[inline]
    fn add(&mut self, area: Rect) {
        *self = self.union(area);
    }

    #[inline]
    fn keep_within(&mut self, area: Rect) {
        *self = self.intersection(area);
    }

    #[inline]
    fn bounds(&self) -> Rect {
        *self
    }
}

/// Computes cells under one form of rule.
pub(super) trait Stepper: Send + Sync + 'static {
    type Region: Region;
    /// Working space, of which each thread has its own.
    type Scratch: Default + Send;

    fn reach(&self) -> i64;

    /// Writes at least the cells of `region`, which is not empty, and replaces it with those that
    /// changed. If cancelled it may leave `region` alone and return false.
    fn step(&self, visit: Visit, region: &mut Self::Region, scratch: &mut Self::Scratch) -> bool;

    /// Adds to `woken` the cells within reach of `changed`, whose tile starts at `offset` from it.
    fn spread(&self, changed: &Self::Region, offset: (i64, i64), woken: &mut Self::Region) {
        woken.add(changed.bounds().shifted(offset).grown(self.reach()));
    }
}

/// One generation of one tile.
pub(super) struct Visit<'a> {
    pub sheet: &'a Sheet,
    pub tile: usize,
    /// The bounds of the region to compute.
    pub bounds: Rect,
    pub next: &'a mut [u8],
    pub odd: bool,
    pub stop: &'a Stop,
}

impl Visit<'_> {
    /// The grid, from the corner of the tile.
    #[inline(always)]
    pub fn inside(&self) -> Rect {
        self.sheet.edges.inside.relative_to(self.sheet.tiles[self.tile].place)
    }
}

/// A [`Schedule`] of any stepper.
pub(super) trait Run: Send {
    /// Wakes the cells within reach of `area`.
    fn wake_around(&mut self, sheet: &mut Sheet, area: Rect);

    /// Works on the next generation, and says how far that got. `threads` above 1 may be used only
    /// inside a pool.
    fn step(&mut self, sheet: &mut Sheet, shift: Shift) -> Outcome;

    fn awake_tiles(&self) -> usize;

    fn bytes(&self) -> usize;
}

/// The terms for one call of [`Run::step`].
#[derive(Clone, Copy)]
pub(super) struct Shift<'a> {
    pub odd: bool,
    pub threads: usize,
    pub budget: usize,
    pub stop: &'a Stop,
}

pub(super) enum Outcome {
    Stepped,
    /// The next call goes on from where this one got to.
    Stopped,
    OutOfMemory,
}

struct Job<R> {
    tile: usize,
    /// The cells to compute; once done, those that changed.
    region: R,
    /// Once done, the bounds of the region.
    changed: Option<Rect>,
    next: Box<[u8]>,
}

pub(super) struct Schedule<S: Stepper> {
    stepper: S,
    jobs: Vec<Job<S::Region>>,
    /// Empty between generations; kept for its allocation.
    finished: Vec<Job<S::Region>>,
    scratch: Vec<Mutex<S::Scratch>>,
    /// Sweeping when memory has doubled keeps its cost in proportion.
    sweep_at: usize,
}

/// Reading the clock for every tile would take a twentieth of the time.
const JOBS_PER_CHECK: usize = 4;
/// Fewer small tiles are done sooner than they can be handed to another thread.
const LEAST_SHARE: usize = 8;

impl<S: Stepper> Schedule<S> {
    pub fn boxed(stepper: S, threads: usize) -> Box<dyn Run> {
        let scratch = (0..threads.max(1)).map(|_| Mutex::default()).collect();
        Box::new(Self { stepper, jobs: Vec::new(), finished: Vec::new(), scratch, sweep_at: 0 })
    }

    /// Gives each job a buffer to write to, unless that would overrun the budget.
    fn equip(&mut self, sheet: &mut Sheet, budget: usize) -> bool {
        let budget = budget.saturating_sub(self.bytes());
        if sheet.bytes(0) > self.sweep_at || sheet.bytes(self.jobs.len()) > budget {
            sheet.sweep();
            for (index, tile) in sheet.tiles.iter().enumerate() {
                tile.job.into_iter().for_each(|job| self.jobs[job as usize].tile = index);
            }
            self.sweep_at = 2 * sheet.bytes(64);
        }
        self.jobs.iter_mut().filter(|job| job.next.is_empty()).all(|job| {
            job.next = sheet.take_spare(job.tile);
            sheet.bytes(0) <= budget
        })
    }

    fn compute(&mut self, sheet: &Sheet, shift: Shift) {
        let Self { stepper, jobs, scratch, .. } = self;
        let work = |jobs: &mut [Job<S::Region>]| {
            let thread = rayon::current_thread_index().unwrap_or(0) % scratch.len();
            let mut scratch = scratch[thread].lock().unwrap_or_else(PoisonError::into_inner);
            let waiting = jobs.iter_mut().filter(|job| job.changed.is_none());
            for (count, job) in (1..).zip(waiting) {
                job.run(stepper, sheet, shift, &mut scratch);
                if (count % JOBS_PER_CHECK == 0 || sheet.side > SMALL_SIDE)
                    && shift.stop.requested()
                {
                    break;
                }
            }
        };
        if shift.threads > 1 {
            let least = if sheet.side > SMALL_SIDE { 1 } else { LEAST_SHARE };
            let share = jobs.len().div_ceil(4 * shift.threads).max(least);
            jobs.par_chunks_mut(share).for_each(work);
        } else {
            work(jobs);
        }
    }

    /// Makes the computed generation the present one, and lists the jobs for the next.
    fn commit(&mut self, sheet: &mut Sheet) {
        let mut finished = std::mem::replace(&mut self.jobs, std::mem::take(&mut self.finished));
        for job in &mut finished {
            let tile = &mut sheet.tiles[job.tile];
            (tile.job, tile.spare) = (None, std::mem::take(&mut job.next));
            if job.changed.is_some_and(|changed| !changed.is_empty()) {
                std::mem::swap(&mut tile.cells, &mut tile.spare);
            }
        }
        for job in &finished {
            let Some(changed) = job.changed.filter(|changed| !changed.is_empty()) else { continue };
            let (near, side) = (changed.grown(self.stepper.reach()), sheet.side as i64);
            for dy in -i64::from(near.top < 0)..1 + i64::from(near.bottom > side) {
                for dx in -i64::from(near.left < 0)..1 + i64::from(near.right > side) {
                    if let Some(tile) = sheet.find_or_add_beside(job.tile, (dx, dy)) {
                        let woken = wake(&mut self.jobs, sheet, tile);
                        self.stepper.spread(&job.region, (-dx * side, -dy * side), woken);
                    }
                }
            }
            self.wake_across_edges(sheet, near.shifted(sheet.tiles[job.tile].place));
        }
        finished.clear();
        self.finished = finished;
    }

    /// On every grid, the cells that see a cell are those that it sees.
    #[inline]
    fn wake_across_edges(&mut self, sheet: &mut Sheet, near: Rect) {
        let edges = sheet.edges;
        edges.for_each_patch(near, |patch, _| self.wake_area(sheet, patch));
    }

    fn wake_area(&mut self, sheet: &mut Sheet, area: Rect) {
        for place in sheet.places(area) {
            let part = area.intersection(sheet.area_of(place));
            let tile = sheet.find_or_add(place);
            wake(&mut self.jobs, sheet, tile).add(part.relative_to(place));
        }
    }
}

/// The cells to compute in a tile, which is given a job if it has none.
#[inline]
fn wake<'a, R: Region>(jobs: &'a mut Vec<Job<R>>, sheet: &mut Sheet, tile: usize) -> &'a mut R {
    let index = *sheet.tiles[tile].job.get_or_insert_with(|| {
        jobs.push(Job { tile, region: R::default(), changed: None, next: Box::default() });
        jobs.len() as u32 - 1
    });
    &mut jobs[index as usize].region
}

impl<R: Region> Job<R> {
    fn run<S>(&mut self, stepper: &S, sheet: &Sheet, shift: Shift, scratch: &mut S::Scratch)
    where
        S: Stepper<Region = R>,
    {
        let area = sheet.area_of(sheet.tiles[self.tile].place);
        let inside = area.intersection(sheet.edges.inside);
        self.region.keep_within(inside.relative_to(area.corner()));
        let (bounds, Shift { odd, stop, .. }) = (self.region.bounds(), shift);
        let visit = Visit { sheet, tile: self.tile, bounds, next: &mut self.next, odd, stop };
        if bounds.is_empty() || stepper.step(visit, &mut self.region, scratch) {
            self.changed = Some(self.region.bounds());
        }
    }
}

impl<S: Stepper> Run for Schedule<S> {
    fn wake_around(&mut self, sheet: &mut Sheet, area: Rect) {
        let near = area.intersection(sheet.edges.inside).grown(self.stepper.reach());
        self.wake_area(sheet, near.intersection(sheet.edges.inside));
        self.wake_across_edges(sheet, near);
    }

    fn step(&mut self, sheet: &mut Sheet, shift: Shift) -> Outcome {
        if !self.equip(sheet, shift.budget) {
            return Outcome::OutOfMemory;
        }
        self.compute(sheet, shift);
        if self.jobs.iter().any(|job| job.changed.is_none()) {
            return Outcome::Stopped;
        }
        self.commit(sheet);
        Outcome::Stepped
    }

    fn awake_tiles(&self) -> usize {
        self.jobs.len()
    }

    fn bytes(&self) -> usize {
        (self.jobs.capacity() + self.finished.capacity()) * size_of::<Job<S::Region>>()
    }
}
