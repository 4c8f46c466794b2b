//! Isotropic rules, as the nearest B/S rule and a list of the shapes that it gets wrong.
//!
//! Each shape has its own compiled test, so the cost grows with the letters in the rule's name.

use lidka_rules::NeighbourhoodTable;

use super::{Counting, Scratch, Total, Totalistic};
use crate::{Bits, Line};

/// The bit in a table's index of each neighbour, clockwise from north.
const RING: [usize; 8] = [7, 6, 3, 0, 1, 2, 5, 8];

/// The eight rotations and reflections of a set of neighbours, given as bits round the ring.
const fn images(shape: u8) -> [u8; 8] {
    let mirrored = shape.reverse_bits().rotate_left(1);
    let mut images = [0; 8];
    let mut n = 0;
    while n < 8 {
        images[n] = if n < 4 { shape } else { mirrored }.rotate_left(2 * n as u32);
        n += 1;
    }
    images
}

/// The least image of every shape with one to seven neighbours.
const SHAPES: [u8; 49] = {
    let (mut shapes, mut count, mut shape) = ([0; 49], 0, 1);
    while shape < 255 {
        let mut n = 0;
        while n < 8 && images(shape)[n] >= shape {
            n += 1;
        }
        if n == 8 {
            shapes[count] = shape;
            count += 1;
        }
        shape += 1;
    }
    shapes
};

#[derive(Clone, Debug)]
pub struct Isotropic {
    base: Totalistic<10>,
    /// The same rule, if it has the cheaper form.
    middling_base: Option<Totalistic<4>>,
    /// A shape's number, and the state of the centre for which the base is wrong about it.
    exceptions: Vec<(u8, bool)>,
}

impl Isotropic {
    pub fn new(table: &NeighbourhoodTable) -> Option<Self> {
        let (mut counts, mut exceptions) = ([0; 2], Vec::new());
        for alive in [false, true] {
            let centre = usize::from(alive) * NeighbourhoodTable::CENTRE;
            let next = |shape: u8| {
                table.get(
                    (0..8).fold(centre, |index, n| index | usize::from(shape >> n & 1) << RING[n]),
                )
            };
            if SHAPES
                .iter()
                .any(|&shape| images(shape).iter().any(|&image| next(image) != next(shape)))
            {
                return None;
            }
            counts[usize::from(alive)] = u16::from(next(0)) | u16::from(next(255)) << 8;
            for count in 1..8 {
                let numbers =
                    (0..49).filter(|&number| SHAPES[usize::from(number)].count_ones() == count);
                let (living, dying): (Vec<u8>, Vec<u8>) =
                    numbers.partition(|&number| next(SHAPES[usize::from(number)]));
                let usually_lives = living.len() > dying.len();
                counts[usize::from(alive)] |= u16::from(usually_lives) << count;
                exceptions.extend(
                    if usually_lives { dying } else { living }
                        .into_iter()
                        .map(|number| (number, alive)),
                );
            }
        }
        let [births, survivals] = counts;
        let (base, middling_base) = (
            Totalistic::from_counts(births, survivals)?,
            Totalistic::from_counts(births, survivals),
        );
        Some(Self { base, middling_base, exceptions })
    }

    /// Roughly, in instructions.
    pub fn cost(&self) -> usize {
        45 + 20 * self.exceptions.len()
    }

    #[inline(always)]
    pub fn evaluate<B: Bits, const N: usize>(&self, lines: &[Line<B>]) -> [B; N] {
        let lines = &lines[..N + 2];
        let (mut results, mut counts) = ([B::zero(); N], [[B::zero(); 3]; N]);
        match self.middling_base {
            Some(base) => count_and_apply(base, lines, &mut results, &mut counts),
            None => count_and_apply(self.base, lines, &mut results, &mut counts),
        }
        for &(number, centre) in &self.exceptions {
            macro_rules! correct_shape {
                ($($number:literal)*) => {
                    match number {
                        $($number => correct::<B, N, { SHAPES[$number] }>(lines, &counts, centre, &mut results),)*
                        _ => {}
                    }
                };
            }
            correct_shape!(
                0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24
                25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48
            );
        }
        results
    }
}

/// Gives the base rule's results, and the bits of each neighbour count modulo 8.
#[inline(always)]
fn count_and_apply<B: Bits, const N: usize>(
    base: impl Counting,
    lines: &[Line<B>],
    results: &mut [B; N],
    counts: &mut [[B; 3]; N],
) {
    let scratch = &mut Scratch::default();
    for n in 0..N {
        let pair = n | 1;
        let total = Total::new(
            [&lines[pair], &lines[pair + 1]],
            &lines[if n % 2 == 0 { n } else { n + 2 }],
        );
        let (alive, [ones, twos, fours, _]) = (lines[n + 1].cells[1], total.bits());
        results[n] = base.outcome(alive, total, scratch);
        let borrow = alive & !ones;
        counts[n] = [ones ^ alive, twos ^ borrow, fours ^ borrow & !twos];
    }
}

/// Flips the results of the cells with this centre and shape. Inlined, every shape's test would be
/// begun ahead of the choice among them.
#[inline(always)]
fn correct<B: Bits, const N: usize, const SHAPE: u8>(
    lines: &[Line<B>],
    counts: &[[B; 3]; N],
    centre: bool,
    results: &mut [B; N],
) {
    B::out_of_line(
        #[inline(always)]
        || {
            let (lines, wrong_centre) = (&lines[..N + 2], B::zero().is(centre));
            for n in 0..N {
                let has_centre = lines[n + 1].cells[1] ^ wrong_centre;
                results[n] =
                    results[n] ^ has_centre & has_shape::<B, SHAPE>(&lines[n..n + 3], counts[n]);
            }
        },
    );
}

/// Given the count, it is enough to find the live neighbours, or the dead ones if they are fewer.
#[inline(always)]
fn has_shape<B: Bits, const SHAPE: u8>(lines: &[Line<B>], count: [B; 3]) -> B {
    let live = SHAPE.count_ones();
    let sought = const { distinct_images(if SHAPE.count_ones() <= 4 { SHAPE } else { !SHAPE }) };
    let mut found = B::zero();
    for image in 0..sought.1 {
        let mut all = !B::zero();
        for n in 0..live.min(8 - live) as usize {
            let bit = sought.0[image][n];
            all = all & lines[2 - bit / 3].cells[2 - bit % 3].is(live <= 4);
        }
        found = found | all;
    }
    found & count[0].is(live & 1 != 0) & count[1].is(live & 2 != 0) & count[2].is(live & 4 != 0)
}

/// For a shape of up to four neighbours: their index bits in each distinct image, and how many
/// images there are.
const fn distinct_images(shape: u8) -> ([[usize; 4]; 8], usize) {
    let (images, mut distinct, mut count) = (images(shape), [[0; 4]; 8], 0);
    let mut n = 0;
    while n < 8 {
        let mut first = 0;
        while images[first] != images[n] {
            first += 1;
        }
        let (mut rest, mut cell) = (images[n], 0);
        while first == n && rest != 0 {
            distinct[count][cell] = RING[rest.trailing_zeros() as usize];
            (rest, cell) = (rest & (rest - 1), cell + 1);
        }
        count += (first == n) as usize;
        n += 1;
    }
    (distinct, count)
}
