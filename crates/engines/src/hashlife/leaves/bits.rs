//! Leaves of 16 x 16 cells as bit-planes, four of which make the kernel's square.

#![allow(clippy::needless_range_loop, reason = "iterator closures may not be inlined")]

use bytemuck::{cast, cast_slice, cast_slice_mut};
use lidka_kernel::{
    Decay, Kernel, Logic, MAX_PLANES, Rows, Simd, SimdTask, Square, Strip, Task, Vector,
    step_square,
};
use lidka_pattern::{Leaf, Plane};

use super::super::streams::History;
use super::LeafKind;

/// One plane of a leaf. Rows 4l + 2h and 4l + 2h + 1 are the low and high halves of `[h][l]`, so
/// that masks and shifts alone deal them out to the vectors of a [`Square`].
type Patch = [[u32; 4]; 2];

/// The words of a key that one plane takes.
pub const WORDS: usize = size_of::<Patch>() / size_of::<u64>();

const LOW_HALF: u32 = 0xFFFF;

/// A two-state or Generations rule. Keys have the planes of [`Decay`], and perhaps spare ones.
pub struct Bits {
    pub kernel: Kernel,
    /// Whether odd generations have a table of their own.
    pub alternates: bool,
}

impl<const W: usize> LeafKind<W> for Bits {
    const LEVEL: u32 = 4;

    fn planes(&self) -> usize {
        (W / WORDS).min(8)
    }

    fn step(
        &self,
        squares: &[[[u64; W]; 4]],
        generations: u32,
        odd: bool,
        centres: &mut [[u64; W]],
    ) {
        let stepping = Stepping {
            leaves: cast_slice(squares.as_flattened().as_flattened()),
            centres: cast_slice_mut(centres[..squares.len()].as_flattened_mut()),
            generations: usize::from(odd)..usize::from(odd) + generations as usize,
        };
        match self.kernel.decay() {
            None => {
                let rest = self.kernel.isa().run(InStrips(&self.kernel, stepping));
                if !rest.leaves.is_empty() {
                    self.kernel.run(rest);
                }
            }
            Some(decay) => self.kernel.run(Decaying { stepping, decay, stride: W / WORDS }),
        }
    }

    fn cut(&self, leaf: &Leaf, x: usize, y: usize) -> [u64; W] {
        if W == WORDS {
            return widen(cut_plane(leaf.plane(0), x, y));
        }
        let states: [_; 8] = std::array::from_fn(|bit| cut_plane(leaf.plane(bit), x, y));
        let planes: [_; WORDS] =
            std::array::from_fn(|word| Decay::split(states.map(|bit| bit[word])));
        std::array::from_fn(|index| planes[index % WORDS][index / WORDS])
    }

    fn paste(&self, key: [u64; W], x: usize, y: usize, planes: &mut [Plane]) {
        let patches = key.as_chunks::<WORDS>().0;
        if let [patch] = patches {
            return paste_plane(*patch, x, y, &mut planes[0]);
        }
        let states: [_; WORDS] = std::array::from_fn(|word| {
            let column: [_; MAX_PLANES] =
                std::array::from_fn(|i| patches.get(i).map_or(0, |p| p[word]));
            Decay::join(&column)
        });
        for (bit, plane) in planes.iter_mut().enumerate() {
            paste_plane(states.map(|word| word[bit]), x, y, plane);
        }
    }

    fn history(&self, square: &[[u64; W]; 4]) -> Option<History> {
        let suits_streams = W == WORDS && !self.alternates;
        suits_streams.then(|| self.kernel.run(Recording(cast_slice(square.as_flattened()))))
    }
}

#[inline(always)]
fn widen<const W: usize>(patch: [u64; WORDS]) -> [u64; W] {
    let mut key = [0; W];
    key[..WORDS].copy_from_slice(&patch);
    key
}

#[inline(always)]
fn cut_plane(plane: &Plane, x: usize, y: usize) -> [u64; WORDS] {
    let mut patch = Patch::default();
    for (row, cells) in plane[y..y + 16].iter().enumerate() {
        patch[row / 2 % 2][row / 4] |= (cells >> x & LOW_HALF) << (row % 2 * 16);
    }
    cast(patch)
}

#[inline(always)]
fn paste_plane(words: [u64; WORDS], x: usize, y: usize, plane: &mut Plane) {
    let patch: Patch = cast(words);
    for (row, cells) in plane[y..y + 16].iter_mut().enumerate() {
        *cells |= (patch[row / 2 % 2][row / 4] >> (row % 2 * 16) & LOW_HALF) << x;
    }
}

/// The even and the odd rows of two patches side by side, from their words.
#[inline(always)]
fn joined<V: Rows>(west: V, east: V) -> [V; 2] {
    [
        west & V::splat(LOW_HALF) | east.shift_up(16),
        west.shift_down(16) | east & V::splat(!LOW_HALF),
    ]
}

/// A patch's words, from the middle columns of even and odd rows.
#[inline(always)]
fn middles<V: Rows>(even: V, odd: V) -> V {
    even.shift_down(8) & V::splat(LOW_HALF) | odd.shift_up(8) & V::splat(!LOW_HALF)
}

/// The square of the four patches that are `stride` apart.
#[inline(always)]
fn assemble<V: Rows>(patches: &[Patch], stride: usize) -> [V; 4] {
    let mut square = [V::zero(); 4];
    for half in 0..2 {
        let west: V = cast([patches[0][half], patches[2 * stride][half]]);
        let east: V = cast([patches[stride][half], patches[3 * stride][half]]);
        [square[2 * half], square[2 * half + 1]] = joined(west, east);
    }
    square
}

/// The middle 16 x 16 cells of a square.
#[inline(always)]
fn centre<V: Rows>(square: [V; 4]) -> Patch {
    let mut patch = Patch::default();
    for half in 0..2 {
        let pairs = middles(square[2 * half], square[2 * half + 1]);
        patch[half].copy_from_slice(&cast::<_, [u32; 8]>(pairs)[2..6]);
    }
    patch
}

struct Stepping<'a> {
    leaves: &'a [Patch],
    centres: &'a mut [Patch],
    /// Only their number and their parities matter.
    generations: std::ops::Range<usize>,
}

impl Task for Stepping<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) {
        for (leaves, patch) in self.leaves.as_chunks::<4>().0.iter().zip(self.centres) {
            let mut square = assemble::<S::Rows>(leaves, 1);
            for generation in self.generations.clone() {
                square = step_square(&logic[generation % 2], square);
            }
            *patch = centre(square);
        }
    }
}

/// Steps as many of the squares as fill strips well enough, and gives back the others.
struct InStrips<'a, 'b>(&'b Kernel, Stepping<'a>);

impl<'a> SimdTask for InStrips<'a, '_> {
    type Output = Stepping<'a>;

    #[inline(always)]
    fn run<S: Simd>(self) -> Stepping<'a> {
        let Self(kernel, Stepping { mut leaves, mut centres, generations }) = self;
        let (mut strip, first) = (Strip::EMPTY, 8 - generations.len());
        while 2 * centres.len() > S::Wide::LANES {
            let (count, batch) = (centres.len().min(S::Wide::LANES), leaves);
            for (group, squares) in batch[..4 * count].as_chunks().0.chunks(8).enumerate() {
                deal_out::<S>(squares, &mut strip, group);
            }
            strip.step::<S>(kernel, first..32 - first, generations.clone());
            for (group, centres) in centres[..count].chunks_mut(8).enumerate() {
                collect_centres::<S>(&mut strip, group, first, centres);
            }
            (leaves, centres) = (&leaves[4 * count..], &mut centres[count..]);
        }
        Stepping { leaves, centres, generations }
    }
}

/// The first of the two rows in each word of a patch.
const PAIRS: [usize; 8] = [0, 4, 8, 12, 2, 6, 10, 14];

/// Puts up to eight squares of four patches into a group of a strip's lanes.
#[inline(always)]
fn deal_out<S: Simd>(squares: &[[Patch; 4]], strip: &mut Strip, group: usize) {
    for half in 0..2 {
        let (mut even, mut odd) = ([S::Rows::splat(0); 8], [S::Rows::splat(0); 8]);
        for lane in 0..8 {
            let square = &squares[lane.min(squares.len() - 1)];
            let (west, east): (S::Rows, S::Rows) =
                (cast(square[2 * half]), cast(square[2 * half + 1]));
            [even[lane], odd[lane]] = joined(west, east);
        }
        let mut rows = strip.part::<S, 16>(group, 16 * half);
        let (even, odd) = (Rows::transposed(even), Rows::transposed(odd));
        for word in 0..8 {
            (rows[PAIRS[word]], rows[PAIRS[word] + 1]) = (even[word], odd[word]);
        }
    }
}

/// The middle columns of the 16 rows from `first`, for a group of a strip's lanes.
#[inline(always)]
fn collect_centres<S: Simd>(strip: &mut Strip, group: usize, first: usize, centres: &mut [Patch]) {
    let (mut words, rows) = ([S::Rows::splat(0); 8], strip.part::<S, 16>(group, first));
    for word in 0..8 {
        words[word] = middles(rows[PAIRS[word]], rows[PAIRS[word] + 1]);
    }
    for (centre, patch) in centres.iter_mut().zip(Rows::transposed(words)) {
        *centre = cast(patch);
    }
}

struct Decaying<'a> {
    stepping: Stepping<'a>,
    decay: Decay,
    /// The patches in a key.
    stride: usize,
}

impl Task for Decaying<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) {
        let Self { stepping: Stepping { leaves, centres, generations }, decay, stride } = self;
        let mut cells = [[<S::Rows as lidka_kernel::Bits>::zero(); MAX_PLANES]; 4];
        for (leaves, patches) in leaves.chunks(4 * stride).zip(centres.chunks_mut(stride)) {
            for plane in 0..decay.planes() {
                [cells[0][plane], cells[1][plane], cells[2][plane], cells[3][plane]] =
                    assemble(&leaves[plane..], stride);
            }
            for generation in generations.clone() {
                let by_logic = step_square(&logic[generation % 2], plane_of(&cells, 0));
                for vector in 0..4 {
                    decay.step(&mut cells[vector][..decay.planes()], by_logic[vector]);
                }
            }
            for plane in 0..stride {
                patches[plane] = centre(plane_of(&cells, plane));
            }
        }
    }
}

#[inline(always)]
fn plane_of<V: Rows>(cells: &[[V; MAX_PLANES]; 4], plane: usize) -> [V; 4] {
    [cells[0][plane], cells[1][plane], cells[2][plane], cells[3][plane]]
}

struct Recording<'a>(&'a [Patch]);

impl Task for Recording<'_> {
    type Output = History;

    #[inline(always)]
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) -> History {
        let (mut square, mut history) = (assemble::<S::Rows>(self.0, 1), History::default());
        for cells in &mut history {
            *cells = Square::from_vectors(square).rows();
            square = step_square(&logic[0], square);
        }
        history
    }
}
