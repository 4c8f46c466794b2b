//! Visits to a batch of tiles, one in each lane of the widest vector.

#![allow(clippy::needless_range_loop, reason = "iterator closures may not be inlined")]

use std::cell::RefCell;

use bytemuck::{Zeroable, cast_slice_mut};
use lidka_kernel::tile::{self, Octet, REACH, Tile};
use lidka_kernel::{Bits, Kernel, MAX_PLANES, Simd, Strip, Vector};

use super::edges::Edges;
use super::map::{Links, Phase, Place};

/// The rows of a square that are the new tile start here.
const MIDDLE: usize = REACH as usize;

/// What visits from one phase read.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub kernel: &'a Kernel,
    pub phase: Phase,
    pub generations: usize,
    /// The parity of the generation that the visits start from.
    pub parity: usize,
    pub planes: usize,
    pub cells: &'a [Tile],
    pub links: &'a [Links],
    pub places: &'a [Place],
    pub edges: Option<&'a Edges>,
}

/// Strips for visits to work in.
#[derive(Clone, Copy, Zeroable)]
pub struct Bench {
    pub planes: [Strip; MAX_PLANES],
    pub octet: Octet,
    /// What the two-state logic makes of the live cells.
    by_logic: Strip,
    /// The cells that may be alive.
    inside: Strip,
}

impl Bench {
    /// The thread's own, since clearing one takes longer than a small pass.
    pub fn with<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        thread_local!(static BENCH: RefCell<Box<Bench>> = RefCell::new(bytemuck::zeroed_box()));
        BENCH.with_borrow_mut(|bench| work(bench))
    }
}

impl Source<'_> {
    /// Steps up to a vector's lanes of tiles. Returns the row of the bench's planes at which the
    /// results start. `forward` follows from the phase, and is for the compiler.
    #[inline(always)]
    pub fn visit<S: Simd>(&self, forward: bool, tiles: &[u32], bench: &mut Bench) -> usize {
        let mut at_edge = false;
        for (group, tiles) in tiles.chunks(8).enumerate() {
            for plane in 0..self.planes {
                let at = |tile: u32| &self.cells[tile as usize * self.planes + plane];
                for (lane, &tile) in tiles.iter().enumerate() {
                    let links = &self.links[tile as usize];
                    let [beside, vertical, diagonal] = links.neighbours;
                    let block = [at(tile), at(beside), at(vertical), at(diagonal)];
                    bench.octet.set_square(lane, tile::square::<S::Rows>(forward, block));
                    at_edge |= links.at_edge;
                }
                bench.octet.put::<S>(&mut bench.planes[plane], group);
            }
        }
        let walls = self.edges.filter(|edges| at_edge && !edges.are_joined());
        let first = MIDDLE - self.generations;
        if self.planes == 1 && walls.is_none() {
            let generations = self.parity..self.parity + self.generations;
            bench.planes[0].step::<S>(self.kernel, first..32 - first, generations);
            return first;
        }
        if let Some(edges) = walls {
            self.mark_inside::<S>(edges, tiles, &mut bench.inside);
        }
        for generation in 0..self.generations {
            let top = first + generation;
            bench.by_logic.rows_mut::<S>().copy_from_slice(bench.planes[0].rows::<S>());
            let parity = self.parity + generation;
            bench.by_logic.step::<S>(self.kernel, top..32 - top, parity..parity + 1);
            // With a constant count the planes stay in registers.
            match self.planes {
                1 => self.settle::<S>(bench, top + 1, 1, walls.is_some()),
                2 => self.settle::<S>(bench, top + 1, 2, walls.is_some()),
                3 => self.settle::<S>(bench, top + 1, 3, walls.is_some()),
                planes => self.settle::<S>(bench, top + 1, planes, walls.is_some()),
            }
        }
        MIDDLE
    }

    #[inline(always)]
    fn mark_inside<S: Simd>(&self, edges: &Edges, tiles: &[u32], inside: &mut Strip) {
        let words: &mut [u32] = cast_slice_mut(inside.rows_mut::<S>());
        for (lane, &tile) in tiles.iter().enumerate() {
            let corner = self.phase.other().corner(self.places[tile as usize]);
            let (columns, rows) = edges.inside_square(corner);
            for y in 0..32 {
                words[y * S::Wide::LANES + lane] = columns * (rows >> y & 1);
            }
        }
    }

    /// Completes a generation for the rows from `top` to as far from the bottom.
    #[inline(always)]
    fn settle<S: Simd>(&self, bench: &mut Bench, top: usize, planes: usize, has_walls: bool) {
        let mut cell = [S::Wide::zero(); MAX_PLANES];
        for y in top.max(1)..32 - top.max(1) {
            let mut alive = bench.by_logic.rows::<S>()[y - 1];
            if has_walls {
                alive = alive & bench.inside.rows::<S>()[y];
            }
            for plane in 0..planes {
                cell[plane] = bench.planes[plane].rows::<S>()[y];
            }
            match self.kernel.decay().filter(|_| planes > 1) {
                Some(decay) => decay.step(&mut cell[..planes], alive),
                None => cell[0] = alive,
            }
            for plane in 0..planes {
                bench.planes[plane].rows_mut::<S>()[y] = cell[plane];
            }
        }
    }

    /// Makes `new` hold what `old` does outside the grid, where the ghosts are.
    #[inline(always)]
    pub fn keep_outside<S: Simd>(&self, tile: u32, new: &mut [S::Rows; 3], old: &Tile) {
        let Some(edges) = self.edges else { return };
        let inside = edges.inside_tile(self.phase.other().corner(self.places[tile as usize]));
        let (inside, old) = (inside.vectors::<S::Rows>(), old.vectors());
        for n in 0..3 {
            new[n] = inside[n].select(new[n], old[n]);
        }
    }
}
