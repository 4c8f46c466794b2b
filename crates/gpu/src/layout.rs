//! How a board is cut into bands, and how a band lies in its buffer.
//!
//! A band is a run of whole rows with its own pair of buffers. A word holds 32 cells of a row, the
//! leftmost in its lowest bit. Words are stored column by column, so that the threads of a workgroup,
//! which hold the rows of a tile, read consecutive addresses. A margin round the band holds copies of
//! the cells that are seen beyond it, which leaves the stepping shader with no joins to think about.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lidka_rules::{Grid, Joins};

/// The width of the margin in cells, and so the most generations that one dispatch can run.
pub(crate) const HALO: u32 = 16;
pub(crate) const THREADS: u32 = 128;
/// A thread holds eight words of a row, one of which is margin.
const TILE_COLUMNS: u32 = 7;
/// A thread holds four rows.
const TILE_ROWS: u32 = 4 * THREADS - 2 * HALO;
/// One column to the left; to the right, the one that the edge cuts and the one after it.
const MARGIN_COLUMNS: u32 = 3;

/// The most that WebGPU lets a shader see of a buffer on every device. Holding bands to it
/// everywhere also keeps a dispatch far shorter than a desktop's watchdog allows.
pub(crate) const BAND_BYTES: u64 =
    wgpu::Limits::downlevel_defaults().max_storage_buffer_binding_size;
/// The longest side of a board. One row of tiles this wide fits in [`BAND_BYTES`].
pub(crate) const LONGEST_SIDE: u32 = 2_000_000;

/// The constants above, for the shaders.
pub(crate) fn wgsl_constants() -> String {
    format!(
        "const HALO = {HALO};\nconst THREADS = {THREADS};\n\
         const TILE_COLUMNS = {TILE_COLUMNS};\nconst TILE_ROWS = {TILE_ROWS};\n"
    )
}

/// The twin of `Band` in `shaders/band.wgsl`, where the fields are described.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Band {
    pub width: u32,
    pub height: u32,
    pub top: u32,
    pub rows: u32,
    stride: u32,
    wraps: u32,
    shift_x: u32,
    shift_y: u32,
}

/// Cuts a plane or torus into bands of at most `band_bytes`, or of one row of tiles if that is more.
pub(crate) fn bands(grid: &Grid, band_bytes: u64) -> Vec<Band> {
    let Grid { width, height, joins } = *grid;
    let forward = |shift: i32, side: u32| shift.rem_euclid(side.cast_signed()).cast_unsigned();
    let (wraps, shift_x, shift_y) = match joins {
        Joins::Torus { shift_x, shift_y } => (1, forward(shift_x, width), forward(shift_y, height)),
        _ => (0, 0, 0),
    };
    let rows_that_fit = band_bytes / 4 / u64::from(stored_columns(width));
    let rows_that_fit = u32::try_from(rows_that_fit).unwrap_or(u32::MAX).saturating_sub(2 * HALO);
    let band_rows = (rows_that_fit / TILE_ROWS).max(1) * TILE_ROWS;
    (0..height)
        .step_by(band_rows as usize)
        .map(|top| {
            let rows = band_rows.min(height - top);
            let stride = rows.next_multiple_of(TILE_ROWS) + 2 * HALO;
            Band { width, height, top, rows, stride, wraps, shift_x, shift_y }
        })
        .collect()
}

/// The memory for both buffers of every band.
pub(crate) fn total_bytes(bands: &[Band]) -> u64 {
    bands.iter().map(|band| 2 * band.bytes()).sum()
}

/// The side of the largest square board that fits in `bytes`, in whole tiles across.
pub(crate) fn largest_square(bytes: u64, band_bytes: u64) -> u32 {
    let sides: Vec<u32> = (0..=LONGEST_SIDE).step_by(32 * TILE_COLUMNS as usize).collect();
    let fitting = sides.partition_point(|&side| {
        let grid = Grid { width: side, height: side, joins: Joins::Plane };
        total_bytes(&bands(&grid, band_bytes)) <= bytes
    });
    sides[fitting - 1]
}

fn stored_columns(width: u32) -> u32 {
    width.div_ceil(32).next_multiple_of(TILE_COLUMNS) + MARGIN_COLUMNS
}

impl Band {
    pub fn words(&self) -> usize {
        stored_columns(self.width) as usize * self.stride as usize
    }

    pub fn bytes(&self) -> u64 {
        self.words() as u64 * 4
    }

    /// Where the band's own rows of a column of words are stored.
    pub fn column(&self, column: u32) -> Range<usize> {
        let start = (column as usize + 1) * self.stride as usize + HALO as usize;
        start..start + self.rows as usize
    }

    /// The workgroups that step or survey the band.
    pub fn tiles(&self) -> [u32; 2] {
        [self.width.div_ceil(32 * TILE_COLUMNS), self.rows.div_ceil(TILE_ROWS)]
    }

    /// The workgroups that fill the band's margin, a word to a thread.
    pub fn margin_groups(&self) -> [u32; 2] {
        let words = MARGIN_COLUMNS * (self.rows + 2 * HALO) + 2 * HALO * (self.width / 32);
        [words.div_ceil(THREADS), 1]
    }

    /// Whether any cell of `source` may be seen in this band's margin.
    pub fn sees(&self, source: &Band) -> bool {
        let (top, halo) = (i64::from(self.top), i64::from(HALO));
        let bottom = top + i64::from(self.rows);
        let owned = i64::from(source.top)..i64::from(source.top + source.rows);
        let mut beyond = (top - halo..top).chain(bottom..bottom + halo);
        if self.wraps == 0 {
            return beyond.any(|row| owned.contains(&row));
        }
        source.top == self.top
            || self.shift_y != 0
            || beyond.any(|row| owned.contains(&row.rem_euclid(self.height.into())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_boards_keep_within_what_every_device_allows() {
        let limits = wgpu::Limits::downlevel_defaults();
        assert!(THREADS <= limits.max_compute_invocations_per_workgroup);
        assert!(THREADS <= limits.max_compute_workgroup_size_x);
        for width in [1, 224, 65_536, LONGEST_SIDE] {
            let grid = Grid { width, height: LONGEST_SIDE, joins: Joins::Plane };
            let bands = bands(&grid, BAND_BYTES);
            assert_eq!(bands.iter().map(|band| band.rows).sum::<u32>(), LONGEST_SIDE);
            for band in bands {
                assert!(band.bytes() <= BAND_BYTES.min(limits.max_buffer_size));
                assert!(
                    band.width.checked_mul(band.rows).is_some(),
                    "populations are counted in 32 bits"
                );
                let groups = [band.tiles(), band.margin_groups()].concat();
                assert!(groups.iter().all(|&n| n <= limits.max_compute_workgroups_per_dimension));
            }
        }
    }
}
