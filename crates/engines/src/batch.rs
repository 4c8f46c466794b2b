//! Many small boards at once, as arrays of bytes.
//!
//! Eight boards share an array, one to each bit of its bytes. A cell's neighbours are then at
//! fixed offsets in that array, and the kernel runs straight along it.

use std::sync::Arc;

use lidka_kernel::{Bits, Decay, Kernel, Line, Logic, MAX_PLANES, Simd, SimdTask, Task, Vector};
use lidka_pattern::{BigPoint, Cell, Pattern, World};
use lidka_rules::{Grid, Rule, Topology, Transition};
use rayon::prelude::*;

use crate::auto::Direct;
use crate::{Engine, EngineError, Options, Stop, planes};

const NAME: &str = "batch";
const GROUP: usize = 8;
/// Room for the last four vectors of a board to run over its end.
const OVERRUN: usize = 4 * 64;
/// Fewer cell updates than this are over before another thread has started.
const WORTH_THREADS: u128 = 1 << 20;

/// Advances every board by `generations` from generation 0, into `results`.
///
/// `boards` holds the states of one board after another, row by row, each the size of the rule's
/// bounded grid. `results` is as long. Returns whether it finished, rather than being stopped.
///
/// ```
/// use lidka_engines::{Options, Stop, step_batch};
///
/// let (blinker, mut next) = ([0, 0, 0, 1, 1, 1, 0, 0, 0], [0; 9]);
/// step_batch(&"B3/S23:P3,3".parse()?, &blinker, &mut next, 1, &Options::default(), &Stop::new())?;
/// assert_eq!(next, [0, 1, 0, 0, 1, 0, 0, 1, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn step_batch(
    rule: &Rule,
    boards: &[u8],
    results: &mut [u8],
    generations: u64,
    options: &Options,
    stop: &Stop,
) -> Result<bool, EngineError> {
    let (&Topology::Bounded(grid), states) = (rule.topology(), rule.states()) else {
        return Err(EngineError::unsupported(NAME, "the rule needs a bounded grid"));
    };
    let cells = grid.width as usize * grid.height as usize;
    if cells == 0 || !boards.len().is_multiple_of(cells) || boards.len() != results.len() {
        return Err(EngineError::unsupported(
            NAME,
            "the boards are not the size of the rule's grid",
        ));
    }
    let shared_rule = Arc::new(rule.clone());
    let packed = match rule.transition() {
        Transition::Local(local) => {
            Some(Packed::new(&grid, Kernel::new(local, options.isa), planes::plane_count(states)))
        }
        _ => None,
    };
    let one_thread = Options { threads: 1, ..options.clone() };
    let step_group = |(boards, results): (&[u8], &mut [u8])| {
        let highest = options.isa.run(Highest(boards));
        if u16::from(highest) >= states {
            let reason = format!("state {highest} is not in {}", rule.name());
            return Err(EngineError::unsupported(NAME, reason));
        }
        if let Some(packed) = &packed {
            packed.kernel.run(Group { packed, boards, results, generations, stop });
            return Ok(());
        }
        results.copy_from_slice(boards);
        results.chunks_mut(cells).try_for_each(|board| {
            step_alone(&shared_rule, &grid, board, generations, &one_thread, stop)
        })
    };
    let worth_threads = boards.len() > GROUP * cells
        && boards.len() as u128 * u128::from(generations) >= WORTH_THREADS;
    let size = GROUP * cells;
    match worth_threads.then(|| options.pool()).flatten() {
        Some(pool) => pool.install(|| {
            boards.par_chunks(size).zip(results.par_chunks_mut(size)).try_for_each(step_group)
        }),
        None => boards.chunks(size).zip(results.chunks_mut(size)).try_for_each(step_group),
    }?;
    Ok(!stop.requested())
}

struct Highest<'a>(&'a [u8]);

impl SimdTask for Highest<'_> {
    type Output = u8;

    #[inline(always)]
    fn run<S: Simd>(self) -> u8 {
        self.0.iter().fold(0, |highest, &state| highest.max(state))
    }
}

/// For the rules that the kernel cannot run.
fn step_alone(
    rule: &Arc<Rule>,
    grid: &Grid,
    board: &mut [u8],
    generations: u64,
    options: &Options,
    stop: &Stop,
) -> Result<(), EngineError> {
    let (width, corner) = (i64::from(grid.width), BigPoint::new(grid.corner().0, grid.corner().1));
    let cells = (0..).zip(&*board).filter(|(_, state)| **state != 0).map(|(at, &state)| Cell {
        x: at % width,
        y: at / width,
        state,
    });
    let mut engine = Direct::new(options, true);
    engine.load(&World::new(Pattern::from_cells(cells).shifted(&corner), Arc::clone(rule)))?;
    engine.advance(&generations.into(), stop)?;
    board.fill(0);
    for Cell { x, y, state } in engine.snapshot()?.pattern.cells(&corner).into_iter().flatten() {
        board[(y * width + x) as usize] = state;
    }
    Ok(())
}

/// The layout of a plane: the grid with a ring of ghost cells, row by row.
struct Packed {
    kernel: Kernel,
    planes: usize,
    width: usize,
    height: usize,
    /// Each ghost, and the cell that it shows.
    ghosts: Vec<(usize, Option<usize>)>,
}

impl Packed {
    fn new(grid: &Grid, kernel: Kernel, planes: usize) -> Self {
        let (width, height) = (i64::from(grid.width), i64::from(grid.height));
        let index = |(x, y): (i64, i64)| ((y + 1) * (width + 2) + x + 1) as usize;
        let ring = (-1..=width)
            .flat_map(|x| [(x, -1), (x, height)])
            .chain((0..height).flat_map(|y| [(-1, y), (width, y)]));
        let ghosts = ring.map(|(x, y)| (index((x, y)), grid.resolve(x, y).map(index))).collect();
        Self { kernel, planes, width: width as usize, height: height as usize, ghosts }
    }
}

struct Group<'a> {
    packed: &'a Packed,
    boards: &'a [u8],
    results: &'a mut [u8],
    generations: u64,
    stop: &'a Stop,
}

impl Task for Group<'_> {
    type Output = ();

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterator closures may not be inlined")]
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) {
        let Packed { ref kernel, planes, width, height, ref ghosts } = *self.packed;
        let (stride, step) = (width + 2, size_of::<S::Wide>());
        let length = stride * (height + 2) + OVERRUN;
        let (mut now, mut next) = (vec![0u8; length * planes], vec![0u8; length * planes]);
        let (state_bits, cells) = (planes.min(8), width * height);
        // Boards are packed without their ghosts, in long loops, and only then spread into rows.
        let mut flat = vec![0u8; cells];
        for bit in 0..state_bits {
            pack::<S::Wide>(self.boards, bit as u32, &mut flat);
            for (row, bytes) in
                now[bit * length + stride + 1..].chunks_mut(stride).zip(flat.chunks_exact(width))
            {
                row[..width].copy_from_slice(bytes);
            }
        }
        convert::<S::Wide>(&mut now, planes, true);

        for generation in 0..self.generations {
            if self.stop.requested() {
                return;
            }
            for &(ghost, original) in ghosts {
                now[ghost] = original.map_or(0, |original| now[original]);
            }
            for first in (stride + 1..stride * (height + 1)).step_by(step) {
                let mut lines = [Line::new(S::Wide::zero(), S::Wide::zero(), S::Wide::zero()); 3];
                for row in 0..3 {
                    let west = first + row * stride - stride - 1;
                    lines[row] =
                        Line::new(read(&now, west), read(&now, west + 1), read(&now, west + 2));
                }
                let alive = logic[(generation % 2) as usize].next(&lines[0], &lines[1], &lines[2]);
                let Some(decay) = kernel.decay() else {
                    write(&mut next, first, alive);
                    continue;
                };
                let mut cell = read_planes::<S::Wide>(&now, first, planes);
                decay.step(&mut cell[..planes], alive);
                write_planes(&mut next, first, &cell[..planes]);
            }
            std::mem::swap(&mut now, &mut next);
        }

        convert::<S::Wide>(&mut now, planes, false);
        for bit in 0..state_bits {
            for (row, bytes) in
                now[bit * length + stride + 1..].chunks(stride).zip(flat.chunks_exact_mut(width))
            {
                bytes.copy_from_slice(&row[..width]);
            }
            unpack::<S::Wide>(&flat, bit as u32, self.results);
        }
    }
}

const LOW_BITS: u32 = 0x0101_0101;

/// Bit n of each byte of `flat` becomes that cell's `bit` in board n.
#[inline(always)]
fn pack<V: Vector>(boards: &[u8], bit: u32, flat: &mut [u8]) {
    let (cells, step) = (flat.len(), size_of::<V>());
    for at in (0..cells / step).map(|nth| nth * step) {
        let mut packed = V::zero();
        for board in boards.chunks_exact(cells).rev() {
            packed = packed.shift_up(1) | read::<V>(board, at).shift_down(bit) & V::splat(LOW_BITS);
        }
        write(flat, at, packed);
    }
    for at in cells / step * step..cells {
        flat[at] =
            boards.chunks_exact(cells).rfold(0, |byte, board| byte << 1 | board[at] >> bit & 1);
    }
}

/// The reverse of [`pack`]. It keeps the lower bits of each state, and clears the higher.
#[inline(always)]
fn unpack<V: Vector>(flat: &[u8], bit: u32, boards: &mut [u8]) {
    let (cells, step) = (flat.len(), size_of::<V>());
    for (nth, board) in (0..).zip(boards.chunks_exact_mut(cells)) {
        for at in (0..cells / step).map(|nth| nth * step) {
            let bits = read::<V>(flat, at).shift_down(nth) & V::splat(LOW_BITS);
            // Reading fresh memory before writing it would make the system hand it out twice.
            write(board, at, if bit == 0 { bits } else { bits.shift_up(bit) | read(board, at) });
        }
        for at in cells / step * step..cells {
            board[at] = (flat[at] >> nth & 1) << bit | if bit == 0 { 0 } else { board[at] };
        }
    }
}

/// Between the bits of states and the kernel's planes, which differ only beyond two states.
#[inline(always)]
fn convert<V: Vector>(bytes: &mut [u8], planes: usize, to_kernel: bool) {
    if planes == 1 {
        return;
    }
    for at in (0..bytes.len() / planes - size_of::<V>()).step_by(size_of::<V>()) {
        let mut cell = read_planes::<V>(bytes, at, planes);
        if to_kernel {
            let [states @ .., _] = cell;
            cell = Decay::split(states);
        } else {
            let states = Decay::join(&cell);
            cell[..8].copy_from_slice(&states);
        }
        write_planes(bytes, at, &cell[..planes]);
    }
}

#[inline(always)]
fn read<V: Vector>(bytes: &[u8], at: usize) -> V {
    bytemuck::pod_read_unaligned(&bytes[at..at + size_of::<V>()])
}

#[inline(always)]
fn write<V: Vector>(bytes: &mut [u8], at: usize, vector: V) {
    bytes[at..at + size_of::<V>()].copy_from_slice(bytemuck::bytes_of(&vector));
}

#[inline(always)]
fn read_planes<V: Vector>(bytes: &[u8], at: usize, planes: usize) -> [V; MAX_PLANES] {
    let mut cell = [V::zero(); MAX_PLANES];
    for (plane, vector) in cell[..planes].iter_mut().enumerate() {
        *vector = read(bytes, plane * (bytes.len() / planes) + at);
    }
    cell
}

#[inline(always)]
fn write_planes<V: Vector>(bytes: &mut [u8], at: usize, cell: &[V]) {
    for (plane, &vector) in cell.iter().enumerate() {
        write(bytes, plane * (bytes.len() / cell.len()) + at, vector);
    }
}
