//! A board that lives on the device: uploading, stepping, surveying and reading it.

use lidka_engines::EngineError;
use lidka_pattern::{BigPoint, BigRect, LEAF_SIDE, Leaf, Pattern};
use lidka_rules::Grid;

use crate::device::{Device, Dispatch};
use crate::layout::{self, Band};
use crate::unsupported;

/// The compiled shaders that a board runs.
pub(crate) struct Shaders<'a> {
    pub join: &'a wgpu::ComputePipeline,
    pub step: &'a wgpu::ComputePipeline,
    pub survey: &'a wgpu::ComputePipeline,
}

/// How much of the device a board may take.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub band_bytes: u64,
    pub total_bytes: u64,
}

pub(crate) struct Board {
    device: Device,
    grid: Grid,
    bands: Vec<StoredBand>,
    /// The `Pass` of `step.wgsl`.
    pass: wgpu::Buffer,
    /// Which of each pair of buffers holds the present generation.
    present: usize,
    /// For each value of `present` and each band, the dispatches that join and step it.
    steps: [Vec<Vec<Dispatch>>; 2],
    /// For each value of `present`, the dispatch that surveys each band.
    surveys: [Vec<Dispatch>; 2],
}

struct StoredBand {
    layout: Band,
    uniform: wgpu::Buffer,
    cells: [wgpu::Buffer; 2],
    survey: wgpu::Buffer,
}

/// The `Survey` of `survey.wgsl`.
type Survey = [u32; 5];

impl Board {
    /// Makes room for `grid` and uploads `pattern`, which must lie inside it.
    pub fn new(
        device: &Device,
        shaders: &Shaders,
        room: Room,
        grid: Grid,
        pattern: &Pattern,
    ) -> Result<Self, EngineError> {
        let bands = allocate(device, &grid, room)?;
        let pass = device.uniform(&[0u32; 2]);
        let steps = [0, 1].map(|present| {
            bands.iter().map(|band| band.step(device, shaders, &bands, &pass, present)).collect()
        });
        let surveys = [0, 1].map(|present| {
            let survey = |band: &StoredBand| {
                let buffers = [&band.uniform, &band.cells[present], &band.survey];
                device.dispatch(shaders.survey, &buffers, band.layout.tiles())
            };
            bands.iter().map(survey).collect()
        });
        let board = Self { device: device.clone(), grid, bands, pass, present: 0, steps, surveys };
        board.upload(pattern)?;
        Ok(board)
    }

    pub fn bytes(&self) -> u64 {
        self.bands.iter().map(|band| 2 * band.layout.bytes()).sum()
    }

    /// Starts `passes` passes over the board, of `generations` each. If there are several,
    /// `generations` must be even.
    pub fn start(
        &mut self,
        passes: usize,
        generations: u32,
        odd: bool,
    ) -> Option<wgpu::SubmissionIndex> {
        self.device.queue.write_buffer(
            &self.pass,
            0,
            bytemuck::bytes_of(&[generations, odd.into()]),
        );
        let steps = (self.present..self.present + passes).flat_map(|pass| &self.steps[pass % 2]);
        self.present = (self.present + passes) % 2;
        if self.bands.len() == 1 {
            return Some(self.device.submit(steps.flatten()));
        }
        // Watchdogs time whole submissions, so a large board gets one for each band.
        steps.fold(None, |_, step| Some(self.device.submit(step)))
    }

    /// The population and the bounding box, both found on the device.
    pub fn survey(&self) -> Result<(u64, Option<BigRect>), EngineError> {
        for band in &self.bands {
            self.device.queue.write_buffer(&band.survey, 0, &[0; size_of::<Survey>()]);
        }
        self.device.submit(&self.surveys[self.present]);
        let (mut population, mut reach) = (0, [0; 4]);
        for band in &self.bands {
            self.device.read(&band.survey, |survey| {
                population += u64::from(survey[0]);
                reach = std::array::from_fn(|side| survey[side + 1].max(reach[side]));
            })?;
        }
        let [leftward, upward, right, bottom] = reach;
        let (left, top) = (self.grid.width - leftward, self.grid.height - upward);
        let bounds = (population > 0).then(|| BigRect::new(left, top, right - left, bottom - top));
        Ok((population, bounds.map(|bounds| bounds.shifted(&self.corner()))))
    }

    pub fn download(&self) -> Result<Pattern, EngineError> {
        let mut leaves = Vec::new();
        for band in &self.bands {
            self.device.read(&band.cells[self.present], |words| {
                leaves.extend(leaves_of(&band.layout, words))
            })?;
        }
        Ok(Pattern::from_leaves(&self.corner(), leaves))
    }

    fn upload(&self, pattern: &Pattern) -> Result<(), EngineError> {
        let level = BigRect::new(0, 0, self.grid.width, self.grid.height).covering_level();
        let aligned = Pattern::new(pattern.square(&self.corner(), level), BigPoint::ZERO);
        let leaves =
            aligned.leaves(&BigPoint::ZERO).map_err(|error| unsupported(error.to_string()))?;
        let mut leaves = leaves.peekable();
        for StoredBand { layout, cells, .. } in &self.bands {
            let mut words = Vec::new();
            let end = i64::from(layout.top + layout.rows);
            while let Some(placed) = leaves.next_if(|placed| placed.y < end) {
                words.resize(layout.words(), 0);
                let column = &mut words[layout.column(placed.x as u32 / 32)];
                let rows = &mut column[placed.y as usize - layout.top as usize..];
                let count = rows.len().min(LEAF_SIDE);
                rows[..count].copy_from_slice(&placed.leaf.plane(0)[..count]);
            }
            self.device.queue.write_buffer(&cells[0], 0, bytemuck::cast_slice(&words));
            // Waiting frees wgpu's staging copy before the next band needs one.
            self.device.queue.submit([]);
            self.device.wait(None)?;
        }
        Ok(())
    }

    fn corner(&self) -> BigPoint {
        let (x, y) = self.grid.corner();
        BigPoint::new(x, y)
    }
}

impl StoredBand {
    /// The dispatches that fill the margin from `bands`, then step into the other buffer.
    fn step(
        &self,
        device: &Device,
        shaders: &Shaders,
        bands: &[Self],
        pass: &wgpu::Buffer,
        present: usize,
    ) -> Vec<Dispatch> {
        let (now, next) = (&self.cells[present], &self.cells[1 - present]);
        let joins = bands.iter().filter(|source| self.layout.sees(&source.layout)).map(|source| {
            let is_self = source.layout.top == self.layout.top;
            let source_cells = if is_self { next } else { &source.cells[present] };
            let buffers = [&self.uniform, &source.uniform, source_cells, now];
            device.dispatch(shaders.join, &buffers, self.layout.margin_groups())
        });
        let step =
            device.dispatch(shaders.step, &[&self.uniform, pass, now, next], self.layout.tiles());
        joins.chain([step]).collect()
    }
}

fn allocate(device: &Device, grid: &Grid, room: Room) -> Result<Vec<StoredBand>, EngineError> {
    let layouts = layout::bands(grid, room.band_bytes);
    let too_large = |place: &str, bytes: u64| {
        let (width, height, side) =
            (grid.width, grid.height, layout::largest_square(bytes, room.band_bytes));
        let advice = if side == 0 { String::new() } else { format!("; {side} x {side} would") };
        unsupported(format!("a board of {width} x {height} does not fit in {place}{advice}"))
    };
    if layout::total_bytes(&layouts) > room.total_bytes {
        return Err(too_large("the memory limit", room.total_bytes));
    }
    let mut bands = Vec::new();
    for (done, &layout) in layouts.iter().enumerate() {
        let [Some(first), Some(second)] = [(); 2].map(|()| device.storage_if_room(layout.bytes()))
        else {
            return Err(too_large("the GPU's memory", layout::total_bytes(&layouts[..done])));
        };
        let (uniform, survey) =
            (device.uniform(&layout), device.storage(size_of::<Survey>() as u64));
        bands.push(StoredBand { layout, uniform, cells: [first, second], survey });
    }
    Ok(bands)
}

/// The leaves of a band that hold a cell, each with its column and row of leaves on the board.
fn leaves_of(band: &Band, words: &[u32]) -> impl Iterator<Item = (i64, i64, Leaf)> {
    (0..band.width.div_ceil(32)).flat_map(move |column| {
        let on_board = u32::MAX >> (32 * (column + 1)).saturating_sub(band.width);
        let chunks = words[band.column(column)].chunks(LEAF_SIDE);
        (band.top / 32..).zip(chunks).filter_map(move |(row, words)| {
            let plane = std::array::from_fn(|y| words.get(y).map_or(0, |word| word & on_board));
            (plane != [0; LEAF_SIDE]).then(|| (column.into(), row.into(), Leaf::from_plane(plane)))
        })
    })
}
