//! Patterns to and from NumPy arrays.

use lidka_pattern::{
    BigPoint, BigRect, Cell, LEAF_SIDE, Leaf, Pattern, PlacedLeaf, World, set_bits,
};
use lidka_rules::{Grid, Rule, Topology};
use num_traits::ToPrimitive;
use numpy::ndarray::Dimension;
use numpy::prelude::*;
use numpy::{Element, Ix2, PyArray, PyArray2, PyReadonlyArray};
use pyo3::prelude::*;

use crate::errors::{Result, too_large};

/// The most bytes in an array that is made from a pattern.
const MOST_BYTES: usize = 1 << 35;

/// Checks and converts an array-like with one of the functions of `lidka/_arrays.py`.
pub fn checked<'py, T: Element, D: Dimension>(
    function: &str,
    value: &Bound<'py, PyAny>,
) -> PyResult<PyReadonlyArray<'py, T, D>> {
    value.py().import("lidka._arrays")?.call_method1(function, (value,))?.extract()
}

/// NumPy's own `zeros`, because it raises `MemoryError` where the `numpy` crate's would panic.
pub fn zeros<'py, T: Element, D: Dimension>(
    py: Python<'py>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyArray<T, D>>> {
    Ok(py.import("numpy")?.call_method1("zeros", (shape, numpy::dtype::<T>(py)))?.cast_into()?)
}

/// A pattern from a two-dimensional array, and the corner at which such an array lies by default:
/// (0, 0), or centred along each side of `rule`'s grid.
pub fn from_states(array: &Bound<'_, PyAny>, rule: &Rule) -> Result<(Pattern, BigPoint)> {
    let py = array.py();
    let array = checked::<u8, Ix2>("board", array)?;
    let ([height, width], states) =
        (array.as_array().dim().into(), array.as_slice().map_err(PyErr::from)?);
    let pattern = py.detach(|| {
        let bands = (0..).zip(states.chunks(LEAF_SIDE * width.max(1)));
        let leaves = bands.flat_map(|(row, band)| {
            (0..width.div_ceil(LEAF_SIDE))
                .map(move |column| (column as i64, row, leaf_of(band, width, column)))
        });
        Pattern::from_leaves(&BigPoint::ZERO, leaves)
    });
    let start = |side: usize, grid_side: u32| if grid_side == 0 { 0 } else { -(side as i64 / 2) };
    let corner = match rule.topology() {
        Topology::Open => BigPoint::ZERO,
        Topology::Bounded(grid) => {
            BigPoint::new(start(width, grid.width), start(height, grid.height))
        }
    };
    Ok((pattern, corner))
}

fn leaf_of(band: &[u8], width: usize, column: usize) -> Leaf {
    let mut square = [[0; LEAF_SIDE]; LEAF_SIDE];
    for (to, row) in square.iter_mut().zip(band.chunks_exact(width)) {
        let rest = &row[column * LEAF_SIDE..];
        match rest.first_chunk() {
            Some(whole) => *to = *whole,
            None => to[..rest.len()].copy_from_slice(rest),
        }
    }
    Leaf::from_states(&square)
}

/// The states in `area`; by default, in the whole of a finite grid or else in the bounding box.
pub fn to_states<'py>(
    py: Python<'py>,
    world: &World,
    area: Option<BigRect>,
) -> Result<Bound<'py, PyArray2<u8>>> {
    let area = area.or_else(|| match *world.rule.topology() {
        Topology::Bounded(grid @ Grid { width: 1.., height: 1.., .. }) => {
            Some(BigRect::new(grid.corner().0, grid.corner().1, grid.width, grid.height))
        }
        _ => world.pattern.bounds(),
    });
    let area = area.unwrap_or(BigRect::new(0, 0, 0u8, 0u8));
    let side = |side: &lidka_pattern::BigUint| side.to_usize().filter(|&side| side <= MOST_BYTES);
    let size = side(&area.width).zip(side(&area.height));
    let Some((width, height)) =
        size.filter(|(width, height)| width.saturating_mul(*height) <= MOST_BYTES)
    else {
        return Err(too_large(format!(
            "an array of {} x {} cells is past the limit of 2^35; pass a smaller box",
            area.width, area.height
        )));
    };
    let array = zeros(py, &[height, width])?;
    let mut borrowed = array.readwrite();
    let states = borrowed.as_slice_mut().map_err(PyErr::from)?;
    py.detach(|| -> Result<()> {
        let inside = world.pattern.clipped(&area);
        let aligned =
            Pattern::new(inside.square(&area.top_left(), area.covering_level()), BigPoint::ZERO);
        for PlacedLeaf { x, y, leaf } in aligned.leaves(&BigPoint::ZERO)? {
            let rows = states[y as usize * width..].chunks_exact_mut(width).take(LEAF_SIDE);
            for (within, row) in rows.enumerate() {
                let (rest, from) = (&mut row[x as usize..], leaf.row_states(within));
                match rest.first_chunk_mut() {
                    Some(whole) => *whole = from,
                    None => rest.copy_from_slice(&from[..rest.len()]),
                }
            }
        }
        Ok(())
    })?;
    drop(borrowed);
    Ok(array)
}

/// A pattern from rows of (x, y) or (x, y, state).
pub fn from_cells(cells: &Bound<'_, PyAny>) -> Result<Pattern> {
    let array = checked::<i64, Ix2>("cells", cells)?;
    let (columns, numbers) = (array.shape()[1], array.as_slice().map_err(PyErr::from)?);
    let cell = |row: &[i64]| Cell {
        x: row[0],
        y: row[1],
        state: row.get(2).map_or(1, |&state| state as u8),
    };
    Ok(cells.py().detach(|| Pattern::from_cells(numbers.chunks_exact(columns).map(cell))))
}

/// Rows of (x, y), or of (x, y, state), in reading order.
pub fn to_cells<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    with_states: bool,
) -> Result<Bound<'py, PyArray2<i64>>> {
    let columns = 2 + usize::from(with_states);
    let population = pattern.population();
    let Some(count) = population.to_usize().filter(|&count| count <= MOST_BYTES / 32) else {
        return Err(too_large(format!(
            "{population} cells are past the limit of 2^30 for a list; take a slice"
        )));
    };
    let array = zeros(py, &[count, columns])?;
    let mut borrowed = array.readwrite();
    let mut entries = borrowed.as_slice_mut().map_err(PyErr::from)?.chunks_exact_mut(columns);
    py.detach(|| -> Result<()> {
        let leaves =
            pattern.leaves(&BigPoint::ZERO)?.map(|placed| (placed, placed.leaf.occupied()));
        for band in leaves.collect::<Vec<_>>().chunk_by(|(a, _), (b, _)| a.y == b.y) {
            for (row, (placed, occupied)) in
                (0..LEAF_SIDE).flat_map(|row| band.iter().map(move |it| (row, it)))
            {
                for (column, entry) in
                    set_bits(occupied[row].into()).map(|bit| bit as usize).zip(&mut entries)
                {
                    (entry[0], entry[1]) = (placed.x + column as i64, placed.y + row as i64);
                    if with_states {
                        entry[2] = placed.leaf.state(column, row).into();
                    }
                }
            }
        }
        Ok(())
    })?;
    drop(borrowed);
    Ok(array)
}
