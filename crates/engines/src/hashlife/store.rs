//! Every square that the engine knows, and the budget that they share.

use super::collect::Compaction;
use super::leaves::Leaves;
use super::quad::Quad;
use super::table::{EMPTY, Handle, MAX_ROOM, MIN_ROOM, MustStop, Nodes, Upkeep};

/// Any table with less room than this counts as small...
const SMALL_ROOM: usize = 1 << 20;
/// ...and so does one with less than this for each node that was loaded, as a run makes many more.
const SMALL_ROOM_PER_NODE: usize = 16;

/// The three tables.
pub struct Store {
    /// Squares larger than a leaf, each with the result of its full step.
    pub nodes: Nodes,
    /// Squares too large for the present step, each with the result of that step.
    pub partials: Nodes,
    pub leaves: Box<dyn Leaves>,
    /// In bytes.
    pub budget: usize,
    /// The rest of a collection. Until it is done, no entry can be read.
    pub compaction: Option<Compaction>,
    /// Below this much room, a table grows fourfold rather than twofold, if the budget is ample.
    small_room: usize,
    threads: usize,
}

/// The tables cannot take what is asked of them.
#[derive(Debug)]
pub struct Full;

impl Store {
    pub fn new(leaves: Box<dyn Leaves>, budget: usize, threads: usize) -> Result<Self, Full> {
        let (nodes, partials) = Nodes::new().zip(Nodes::new()).ok_or(Full)?;
        let mut store = Self {
            nodes,
            partials,
            leaves,
            budget,
            compaction: None,
            small_room: SMALL_ROOM,
            threads,
        };
        store.set_budget(budget);
        Ok(store)
    }

    /// No budget is so small that the tables cannot double from their least size.
    pub fn set_budget(&mut self, bytes: usize) {
        let least: usize = self.tables().iter().map(|table| MIN_ROOM * table.bytes_each()).sum();
        self.budget = bytes.max(2 * least);
    }

    /// Plans the tables' growth for a pattern of this many `nodes`.
    pub fn expect_work(&mut self, nodes: usize) {
        self.small_room = SMALL_ROOM.max(SMALL_ROOM_PER_NODE * nodes);
    }

    #[inline(always)]
    pub fn quad(&self, node: Handle) -> Quad {
        Quad(self.nodes.entry(node).key())
    }

    /// The quarters of a square's quarters. `array::map` would not be inlined.
    #[inline(always)]
    pub fn quads(&self, square: Quad) -> [Quad; 4] {
        let [nw, ne, sw, se] = square.quarters();
        [self.quad(nw), self.quad(ne), self.quad(sw), self.quad(se)]
    }

    #[inline]
    pub fn join(&self, quad: Quad) -> Handle {
        self.nodes.intern(quad.0)
    }

    /// The square of twice the width that has `node` in its middle.
    pub fn surround(&self, node: Handle) -> Quad {
        let quarters = self.quad(node).quarters();
        Quad::new(std::array::from_fn(|corner| {
            let mut inner = [EMPTY; 4];
            inner[3 - corner] = quarters[corner];
            self.join(Quad::new(inner))
        }))
    }

    /// The middle of a square whose quarters are nodes, if the rest is empty.
    pub fn middle_if_alone(&self, node: Handle) -> Option<Handle> {
        let quarters = self.quads(self.quad(node));
        let centre = Quad::centre(quarters);
        let count = |quad: Quad| quad.quarters().iter().filter(|&&part| part != EMPTY).count();
        (count(centre) == quarters.map(count).iter().sum()).then(|| self.join(centre))
    }

    pub fn tables(&self) -> [&dyn Upkeep; 3] {
        [&self.nodes, &self.partials, self.leaves.table()]
    }

    pub fn tables_mut(&mut self) -> [&mut dyn Upkeep; 3] {
        [&mut self.nodes, &mut self.partials, self.leaves.table_mut()]
    }

    /// How many more entries fit in whichever table is fullest.
    #[inline]
    pub fn spare(&self) -> usize {
        self.nodes.spare().min(self.partials.spare()).min(self.leaves.spare())
    }

    /// The memory that the tables will take once they are full.
    pub fn bytes(&self) -> usize {
        self.tables().iter().map(|table| table.room() * table.bytes_each()).sum()
    }

    /// Makes room for `margin` more entries in every table, if the budget allows.
    /// [`Store::tidy`] must follow.
    pub fn grow(&mut self, margin: usize) -> Result<(), Full> {
        let small_room = self.small_room;
        for which in 0..3 {
            let (budget, free) = (self.budget, self.budget.saturating_sub(self.bytes()));
            let table = &mut *self.tables_mut()[which];
            let (room, needed) = (table.room(), table.used() + margin);
            if needed > room {
                let is_small = room < small_room && 8 * room * table.bytes_each() < free;
                let wanted = needed.max(room * if is_small { 4 } else { 2 });
                // Leave some of the budget for the other tables.
                let allowed = room + (free - free / 8) / table.bytes_each();
                let larger = wanted.min(allowed).min(MAX_ROOM);
                if larger < needed.max(room + room / 8) {
                    return Err(Full);
                }
                table.resize(larger, budget).ok_or(Full)?;
            }
        }
        Ok(())
    }

    /// Makes the entries fit to be read. Returns `false` if it was stopped first.
    pub fn finish_compacting(&mut self, must_stop: MustStop) -> bool {
        self.compaction = self.compaction.take().and_then(|rest| rest.resume(self, must_stop));
        self.compaction.is_none()
    }

    /// Makes the tables ready for look-ups. Returns `false` if it was stopped first.
    pub fn tidy(&mut self, must_stop: MustStop) -> bool {
        let threads = self.threads;
        self.finish_compacting(must_stop)
            && self.tables_mut().into_iter().all(|table| table.reindex(threads, must_stop))
    }

    /// Forgets the results of a step size that is no longer wanted.
    pub fn clear_partials(&mut self) -> Result<(), Full> {
        let (used, room) = (self.partials.used(), self.partials.room());
        if self.partials.distinct() == 1 {
            return Ok(());
        }
        self.partials.end_at(1);
        // Clearing takes time by the room, so a run of small steps must not inherit a large one.
        let room = if used * 8 < room { (used * 2).max(MIN_ROOM) } else { room };
        self.partials.resize(room, self.budget).ok_or(Full)
    }
}
