use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use lidka_formats::{Document, Error, read};
use lidka_pattern::{BigPoint, Pattern};

pub const GLIDER_RLE: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

/// Sand that falls one cell a generation, in three states so that no notation covers it.
pub const FALL_RULE: &str = "@RULE Fall\n@TABLE\nn_states:3\nneighborhood:vonNeumann\n\
                             symmetries:none\n020002\n200000\n";

pub fn glider_at(x: i64, y: i64) -> Pattern {
    Pattern::from_points([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).shifted(&BigPoint::new(x, y))
}

#[track_caller]
pub fn document(input: impl AsRef<[u8]>) -> Document {
    let input = input.as_ref();
    read(input).unwrap_or_else(|error| panic!("{error}, in:\n{}", String::from_utf8_lossy(input)))
}

/// Each cell as (x, y, state), in reading order.
#[track_caller]
pub fn cells(input: impl AsRef<[u8]>) -> Vec<(i64, i64, u8)> {
    let pattern = document(input).world.pattern;
    let cells = pattern.cells(&BigPoint::ZERO).unwrap();
    let mut cells: Vec<_> = cells.map(|cell| (cell.x, cell.y, cell.state)).collect();
    cells.sort_by_key(|&(x, y, _)| (y, x));
    cells
}

#[track_caller]
pub fn assert_says<T: std::fmt::Debug>(result: Result<T, Error>, part: &str) {
    let message = result.expect_err(part).to_string();
    assert!(message.contains(part), "{part:?} is not in {message:?}");
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}
