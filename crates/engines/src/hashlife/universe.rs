//! A pattern in a store, and the step that is under way.

use std::slice;

use lidka_pattern::{
    BigPoint, BigRect, LEAF_LEVEL, MAX_LEVEL, Pattern, bounds_within, check_cancelled, is_cancelled,
};
use num_bigint::BigInt;

use super::collect::{Roots, collect};
use super::convert::{Links, Unfinished};
use super::crew::Crew;
use super::leaves::Leaves;
use super::measure::Stored;
use super::pacing::Cost;
use super::step::Step;
use super::store::{Full, Store};
use super::streams::Streams;
use super::table::{EMPTY, Handle, LEASE};
use super::worker::Pause;
use crate::{Options, Stats, Stop};

/// Why a step cannot be finished.
#[derive(Debug)]
pub enum Failure {
    Full,
    /// The pattern would be wider than any may be.
    TooWide,
}

impl From<Full> for Failure {
    fn from(Full: Full) -> Self {
        Self::Full
    }
}

/// A square about the universe's centre.
#[derive(Clone, Copy)]
struct Root {
    handle: Handle,
    /// At least that of a pattern's leaf.
    level: u32,
}

impl Root {
    const EMPTY: Self = Self { handle: EMPTY, level: LEAF_LEVEL };

    /// From its top-left cell to its centre.
    fn half_width(self) -> BigPoint {
        let half = BigInt::from(1) << (self.level - 1);
        BigPoint::new(half.clone(), half)
    }
}

pub struct Universe {
    store: Store,
    links: Links,
    pub streams: Streams,
    pub crew: Crew,
    root: Root,
    /// The root as it was loaded, for leaps.
    start: Root,
    /// A leap relies on the results since the load, which a collection may drop.
    has_collected: bool,
    /// Roots grow and shrink about this point, so squares keep their alignment.
    centre: BigPoint,
    /// The step that the partial results belong to.
    step: Step,
    /// The numbers of nodes and of partial entries when it began.
    entries_before: (usize, usize),
}

/// The rest of a budget is for streams, links and the collector's marks, and for the tables' last
/// huge pages, which weigh on a small one.
fn for_tables(budget: usize) -> usize {
    const PARTLY_USED_PAGES: usize = 9 << 20;
    budget - PARTLY_USED_PAGES.clamp(budget / 8, budget / 3)
}

impl Universe {
    pub fn new(leaves: Box<dyn Leaves>, options: &Options) -> Result<Self, Full> {
        let store = Store::new(leaves, for_tables(options.memory), options.threads)?;
        Ok(Self {
            streams: Streams::new(&store),
            store,
            links: Links::default(),
            crew: Crew::new(options),
            root: Root::EMPTY,
            start: Root::EMPTY,
            has_collected: false,
            centre: BigPoint::ZERO,
            step: Step::default(),
            entries_before: (0, 0),
        })
    }

    pub fn limit_memory(&mut self, bytes: usize) {
        self.store.set_budget(for_tables(bytes));
    }

    pub fn is_empty(&self) -> bool {
        self.root.handle == EMPTY
    }

    pub fn can_leap(&self) -> bool {
        !self.has_collected
    }

    pub fn stats(&self) -> Stats {
        let memory_bytes = self.store.bytes() + self.links.bytes() + self.streams.bytes();
        Stats { memory_bytes, workers: self.crew.workers, ..Stats::default() }
    }

    /// Replaces the pattern and keeps all results. Returns `false` if it was cancelled first.
    pub fn load(&mut self, pattern: &Pattern, stop: &Stop) -> Result<bool, Full> {
        self.crew.abandon();
        if !self.store.tidy(&|| stop.is_cancelled()) {
            return Ok(false);
        }
        let known = self.store.nodes.distinct();
        let handle = match pattern.root().map(|root| self.links.import(&mut self.store, root, stop))
        {
            None => EMPTY,
            Some(Ok(handle)) => handle,
            Some(Err(Unfinished::Cancelled)) => return Ok(false),
            Some(Err(Unfinished::Full)) => return Err(Full),
        };
        self.store.expect_work(self.store.nodes.distinct() - known);
        self.crew.expect_work(self.store.nodes.distinct());
        self.root = Root { handle, level: pattern.level() };
        (self.start, self.has_collected) = (self.root, false);
        self.centre = pattern.origin() + &self.root.half_width();
        Ok(true)
    }

    pub fn pattern(&mut self) -> Pattern {
        self.make_readable();
        let root = self.links.export(&self.store, self.root.handle, self.root.level);
        Pattern::new(root, self.origin())
    }

    /// `None` if it is too large for a machine integer.
    pub fn population(&mut self) -> Option<u64> {
        self.make_readable();
        let root = Stored::new(&self.store, self.root.handle);
        root.map_or(Some(0), |root| root.population(self.root.level))
    }

    pub fn bounds(&mut self) -> Option<BigRect> {
        self.make_readable();
        let root = Stored::new(&self.store, self.root.handle)?;
        Some(bounds_within(root, self.root.level).shifted(&self.origin()))
    }

    fn origin(&self) -> BigPoint {
        &self.centre - &self.root.half_width()
    }

    fn make_readable(&mut self) {
        while !self.store.finish_compacting(&is_cancelled) {
            check_cancelled();
        }
    }

    fn source(&self) -> Root {
        if self.step.is_leap { self.start } else { self.root }
    }

    /// Takes one step, or as much of it as `stop` allows. Returns its cost once it is complete.
    pub fn advance(&mut self, step: &Step, stop: &Stop) -> Result<Option<Cost>, Failure> {
        if step.generations.bits() > u64::from(2 * MAX_LEVEL) {
            return Err(Failure::TooWide);
        }
        if !self.store.finish_compacting(&|| stop.requested()) {
            return Ok(None);
        }
        if self.step != *step {
            self.crew.abandon();
            self.store.clear_partials()?;
            self.step = step.clone();
        }
        // At the speed of light, the pattern must stay within the middle half.
        let level = self.source().level.max(step.generations.bits() as u32 + 1) + 2;
        // Padding adds up to four entries a level, and trimming the result one.
        let (padding, trimming) = (4 * level as usize, level as usize);
        while self.make_room(self.crew.margin() + padding + trimming, stop)? {
            if self.crew.is_idle() {
                self.begin(level);
            }
            match self.crew.run(&self.store, step, &mut self.streams, trimming, stop) {
                Pause::Done(handle) => {
                    return self.finish(Root { handle, level: level - 1 }).map(Some);
                }
                Pause::Unfinished if stop.requested() => break,
                Pause::Unfinished => {}
            }
        }
        Ok(None)
    }

    fn begin(&mut self, level: u32) {
        let (source, store) = (self.source(), &self.store);
        self.entries_before = (store.nodes.distinct(), store.partials.distinct());
        let padded = (source.level + 1..level)
            .fold(source.handle, |root, _| store.join(store.surround(root)));
        self.crew.begin(store.partials.intern(store.surround(padded).0), level);
    }

    /// Makes a result the root, without its empty margins.
    fn finish(&mut self, mut root: Root) -> Result<Cost, Failure> {
        self.crew.abandon();
        while root.level > LEAF_LEVEL
            && let Some(handle) = self.store.middle_if_alone(root.handle)
        {
            root = Root { handle, level: root.level - 1 };
        }
        if root.level > MAX_LEVEL {
            return Err(Failure::TooWide);
        }
        self.root = root;
        Ok(Cost {
            nodes: self.store.nodes.distinct().saturating_sub(self.entries_before.0),
            partials: self.store.partials.distinct().saturating_sub(self.entries_before.1),
            has_coasted: self.streams.is_on(),
        })
    }

    /// Readies every table for `margin` more entries. Returns `false` if it was stopped first.
    fn make_room(&mut self, margin: usize, stop: &Stop) -> Result<bool, Full> {
        if self.store.spare() < margin && self.store.grow(margin).is_err() {
            self.collect(margin + LEASE as usize, stop)?;
            if !self.store.finish_compacting(&|| stop.requested()) {
                return Ok(false);
            }
            if self.store.spare() < margin {
                return if stop.is_cancelled() { Ok(false) } else { Err(Full) };
            }
        }
        Ok(self.store.tidy(&|| stop.requested()))
    }

    pub fn collect(&mut self, margin: usize, stop: &Stop) -> Result<(), Full> {
        self.store.finish_compacting(&|| false);
        self.links = Links::default();
        let mut roots = Roots::default();
        self.has_collected = true;
        if !self.step.is_leap {
            self.start = Root::EMPTY;
        }
        roots.add_squares(slice::from_mut(&mut self.root.handle));
        roots.add_squares(slice::from_mut(&mut self.start.handle));
        self.crew.add_roots(&mut roots);
        if collect(&mut self.store, roots, margin, stop)? {
            self.streams.forget();
        }
        Ok(())
    }
}
