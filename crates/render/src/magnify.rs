//! From one value a sample to one value a pixel.

use crate::lattice::Lattice;

/// Each pixel's value when the samples are squares.
pub(crate) fn to_squares(samples: &[u8], lattice: &Lattice) -> Vec<u8> {
    let under = |axis, pixel: u32| lattice.square_sample_at(axis, pixel.into()) as usize;
    let (width, height) = lattice.size;
    let columns: Vec<usize> = (0..width).map(|x| under(0, x)).collect();
    let mut pixels = Vec::with_capacity(columns.len() * height as usize);
    for y in 0..height {
        if y > 0 && under(1, y) == under(1, y - 1) {
            pixels.extend_from_within(pixels.len() - columns.len()..);
        } else {
            let row = &samples[under(1, y) * lattice.columns..];
            pixels.extend(columns.iter().map(|&column| row[column]));
        }
    }
    pixels
}

/// Each pixel's value when the samples are hexagons, with `edge` along their borders.
pub(crate) fn to_hexagons(samples: &[u8], lattice: &Lattice, edge: Option<u8>) -> Vec<u8> {
    let (width, height) = (lattice.size.0 as usize, lattice.size.1 as usize);
    let mut pixels = Vec::with_capacity(width * height);
    let (mut above, mut indices) = (vec![0; width], vec![0; width]);
    for y in 0..height {
        lattice.hexagonal_row(y as f64).fill_indices(&mut indices, lattice.columns);
        pixels.extend(indices.iter().map(|&index| samples[index as usize]));
        if let Some(edge) = edge.filter(|_| y > 0) {
            let row = &mut pixels[y * width + 1..];
            let neighbours = indices[1..].iter().zip(&indices).zip(&above[1..]);
            for (pixel, ((here, left), above)) in row.iter_mut().zip(neighbours) {
                *pixel = if (here != left) | (here != above) { edge } else { *pixel };
            }
        }
        std::mem::swap(&mut above, &mut indices);
    }
    pixels
}
