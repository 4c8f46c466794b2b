//! Proving that a square holds nothing but ships in separate lanes.
//!
//! Every 32 x 32 window, at every multiple of 16, is run for one period. If in each band of lanes
//! the cells have only moved along it, and no two bands come within reach, then every later period
//! does the same.

use std::sync::atomic::Ordering::Relaxed;

use lidka_pattern::LEAF_LEVEL;

use super::super::quad::Quad;
use super::super::table::{EMPTY, Handle};
use super::lanes::{Axis, Band};
use super::{Context, Interrupted};

/// The most bands that a square of ships may have, so that a word can hold a set of them.
const MAX_BANDS: usize = 63;
/// From this level up, the squares that straddle a seam are stored, so that their bands are too.
/// Otherwise a stream that runs along a seam would be walked from end to end.
const STORED_SEAM_LEVEL: u32 = 13;

/// What a node's note says: from the top, where its bands start, how many they are, and the axis.
/// It is never 0, as the first band is a dummy.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Note(u32);

impl Note {
    /// Whether the square holds only ships.
    pub fn is_stream(self) -> bool {
        self.len() > 0
    }

    fn len(self) -> usize {
        self.0 as usize >> 2 & MAX_BANDS
    }

    fn among(self, bands: &[Band]) -> &[Band] {
        &bands[self.0 as usize >> 8..][..self.len()]
    }
}

/// Some of a square's ships: those in the bands whose bits are set.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ships {
    pub square: Handle,
    pub note: Note,
    pub bands: u64,
}

impl Ships {
    pub const NONE: Self = Self { square: EMPTY, note: Note(0), bands: 0 };

    /// Whether they are the whole of their square.
    pub fn are_all(self) -> bool {
        self.bands + 1 == 1 << self.note.len()
    }

    /// Picks their bands out of the square's.
    pub fn chosen(self, bands: &[Band]) -> impl Iterator<Item = &Band> {
        (0..).zip(bands).filter(move |(bit, _)| self.bands >> bit & 1 == 1).map(|(_, band)| band)
    }
}

/// Which of the lines through a square's middle have windows on them that are yet to be seen.
#[derive(Clone, Copy)]
enum Seam {
    Upright,
    Level,
    /// Only the window where they cross.
    Crossing,
}

/// The nine parts of a square that are not its quarters, by place.
const SEAMS: [(usize, Seam); 5] = [
    (1, Seam::Upright),
    (7, Seam::Upright),
    (3, Seam::Level),
    (5, Seam::Level),
    (4, Seam::Crossing),
];

/// The bands of the squares looked at so far.
pub struct Survey {
    pub axis: Axis,
    bands: Vec<Band>,
    /// The bands gathered for each square that is being looked at, outermost first.
    pending: Vec<Band>,
}

impl Survey {
    /// The most bands that notes can point to.
    pub const CAPACITY: usize = (1 << 24) - MAX_BANDS;

    pub fn new(axis: Axis) -> Self {
        Self { axis, bands: vec![Band { first: 0, last: 0, ways: 0 }], pending: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.bands.len()
    }

    /// In order, with lanes counted from that of the square's top-left cell.
    pub fn bands(&self, note: Note) -> &[Band] {
        note.among(&self.bands)
    }

    fn known(&self, context: &Context, node: Handle) -> Option<Note> {
        let note = context.store.nodes.entry(node).memo.note.load(Relaxed);
        (note != 0 && note & 3 == self.axis as u32).then_some(Note(note))
    }

    /// Looks at a node that is not empty.
    #[inline]
    pub fn note(
        &mut self,
        context: &mut Context,
        node: Handle,
        level: u32,
    ) -> Result<Note, Interrupted> {
        match self.known(context, node) {
            Some(note) => Ok(note),
            None => self.make_note(context, node, level),
        }
    }

    fn make_note(
        &mut self,
        context: &mut Context,
        node: Handle,
        level: u32,
    ) -> Result<Note, Interrupted> {
        context.check(self.len())?;
        let mark = self.pending.len();
        let note = self
            .gather(context, context.store.quad(node), level)
            .map(|all_streams| self.write_note(context, node, all_streams.then_some(mark)));
        self.pending.truncate(mark);
        note
    }

    /// Notes a node that is made of some of the bands of two others. Those are just what looking
    /// at it would find.
    pub fn inherit(&mut self, context: &Context, node: Handle, parents: &[Ships; 2]) {
        if self.known(context, node).is_none() {
            let mark = self.pending.len();
            for ships in parents {
                self.pending.extend(ships.chosen(ships.note.among(&self.bands)));
            }
            self.write_note(context, node, Some(mark));
            self.pending.truncate(mark);
        }
    }

    /// Gives a node the bands that are pending from `mark`, or with `None` no bands.
    fn write_note(&mut self, context: &Context, node: Handle, mark: Option<usize>) -> Note {
        let start = self.bands.len();
        if !mark.is_some_and(|mark| self.merge(mark)) {
            self.bands.truncate(start);
        }
        let note = (start << 8 | (self.bands.len() - start) << 2) as u32 | self.axis as u32;
        context.store.nodes.entry(node).memo.note.store(note, Relaxed);
        Note(note)
    }

    /// Gathers the bands of all the windows in a square, unless one has more than ships.
    fn gather(
        &mut self,
        context: &mut Context,
        quad: Quad,
        level: u32,
    ) -> Result<bool, Interrupted> {
        let store = context.store;
        if level == LEAF_LEVEL {
            let history = store.leaves.history(quad);
            return Ok(history
                .map(|history| self.axis.find_bands(&history, &mut self.pending))
                .is_some());
        }
        let quarters = quad.quarters();
        if quarters
            .iter()
            .any(|&part| self.known(context, part).is_some_and(|note| !note.is_stream()))
        {
            return Ok(false);
        }
        for (place, quarter) in [0, 2, 6, 8].into_iter().zip(quarters) {
            if !self.add(context, quarter, level - 1, self.lane_of_part(place, level))? {
                return Ok(false);
            }
        }
        let nine = Quad::nine(store.quads(quad));
        for (place, seam) in SEAMS {
            if !self.add_seam(
                context,
                nine[place],
                seam,
                level - 1,
                self.lane_of_part(place, level),
            )? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn lane_of_part(&self, place: usize, level: u32) -> i32 {
        self.axis.lane(place as i32 % 3, place as i32 / 3) << (level - 2)
    }

    #[inline]
    fn add(
        &mut self,
        context: &mut Context,
        node: Handle,
        level: u32,
        lane: i32,
    ) -> Result<bool, Interrupted> {
        if node == EMPTY {
            return Ok(true);
        }
        let note = self.note(context, node, level)?;
        let bands = note.among(&self.bands).iter();
        self.pending.extend(bands.map(|b| Band {
            first: b.first + lane,
            last: b.last + lane,
            ..*b
        }));
        Ok(note.is_stream())
    }

    fn add_seam(
        &mut self,
        context: &mut Context,
        quad: Quad,
        seam: Seam,
        level: u32,
        lane: i32,
    ) -> Result<bool, Interrupted> {
        let store = context.store;
        if quad == Quad::EMPTY {
            return Ok(true);
        }
        if level == LEAF_LEVEL || level >= STORED_SEAM_LEVEL {
            return self.add(context, store.join(quad), level, lane);
        }
        let nine = Quad::nine(store.quads(quad));
        let parts: &[_] = match seam {
            Seam::Upright => &[SEAMS[0], SEAMS[1], SEAMS[4]],
            Seam::Level => &SEAMS[2..],
            Seam::Crossing => &SEAMS[4..],
        };
        for &(place, seam) in parts {
            let lane = lane + self.lane_of_part(place, level);
            if !self.add_seam(context, nine[place], seam, level - 1, lane)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Unites the bands pending from `mark` that are within reach of each other. Returns `false`
    /// if they disagree about their way, or are too many.
    fn merge(&mut self, mark: usize) -> bool {
        let start = self.bands.len();
        self.pending[mark..].sort_unstable_by_key(|band| band.first);
        for band in &self.pending[mark..] {
            match self.bands[start..].last_mut() {
                Some(open) if band.first - open.last <= self.axis.reach() => {
                    open.last = open.last.max(band.last);
                    open.ways &= band.ways;
                }
                _ => self.bands.push(*band),
            }
        }
        let merged = &self.bands[start..];
        merged.len() <= MAX_BANDS && merged.iter().all(|band| band.ways != 0)
    }
}
