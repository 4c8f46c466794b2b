//! Pictures as patterns: each pixel that is neither pure white nor transparent is a live cell.

use std::io::Cursor;

use crate::canvas::{Canvas, check_memory};
use crate::draft::Draft;
use crate::number::grouped;
use crate::{Error, Result, limits};

/// Formats that are recognised only to say that they are not read.
const OTHER_KINDS: [(&[u8], &str); 4] =
    [(b"\xff\xd8\xff", "JPEG"), (b"II*\0", "TIFF"), (b"MM\0*", "TIFF"), (b"BM", "BMP")];

/// Reads `bytes` if they are an image.
pub(crate) fn read(bytes: &[u8]) -> Option<Result<Draft>> {
    if bytes.starts_with(b"\x89PNG") {
        Some(read_png(bytes))
    } else if bytes.starts_with(b"GIF87a") || bytes.starts_with(b"GIF89a") {
        Some(read_gif(bytes))
    } else {
        let is_binary = bytes.iter().take(16).any(|&byte| byte == 0);
        let (_, kind) =
            OTHER_KINDS.iter().find(|(magic, _)| is_binary && bytes.starts_with(magic))?;
        Some(Err(Error::unsupported(format!("{kind} images are not read: save it as PNG"))))
    }
}

fn read_png(bytes: &[u8]) -> Result<Draft> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (width, height) = reader.info().size();
    check_size(width, height)?;
    let mut pixels = buffer(reader.output_buffer_size().unwrap_or(0))?;
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    draft(&pixels[..frame.buffer_size()], frame.width as usize, frame.color_type.samples())
}

fn read_gif(bytes: &[u8]) -> Result<Draft> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes).map_err(damaged)?;
    let frame = decoder.next_frame_info().map_err(damaged)?.ok_or_else(|| damaged("no frames"))?;
    let width = frame.width;
    check_size(width.into(), frame.height.into())?;
    let mut pixels = buffer(decoder.buffer_size())?;
    decoder.read_into_buffer(&mut pixels).map_err(damaged)?;
    draft(&pixels, width.into(), 4)
}

fn check_size(width: u32, height: u32) -> Result<()> {
    if u64::from(width) * u64::from(height) > limits::PIXELS as u64 {
        let limit = grouped(&limits::PIXELS);
        return Err(Error::too_large(format!(
            "the image is too large: the limit is {limit} pixels"
        )));
    }
    if width == 0 || height == 0 { Err(damaged("no pixels")) } else { Ok(()) }
}

fn buffer(bytes: usize) -> Result<Vec<u8>> {
    check_memory(bytes).map(|()| vec![0; bytes])
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the image is damaged: {cause}"))
}

/// `samples` is 1 for grey or 3 for colour, and one more with alpha.
fn draft(pixels: &[u8], width: usize, samples: usize) -> Result<Draft> {
    let colours = if samples < 3 { 1 } else { 3 };
    let is_alive = |pixel: &[u8]| {
        let (colour, alpha) = pixel.split_at(colours);
        alpha != [0] && colour.iter().any(|&level| level != u8::MAX)
    };
    let mut canvas = Canvas::default();
    let rows = pixels.chunks_exact(width * samples);
    let height = rows.len();
    for (y, row) in (0..).zip(rows) {
        canvas.add_row(0, y, row.chunks_exact(samples).map(is_alive))?;
    }
    Ok(Draft::loose(canvas.finish()?, width as u64, height as u64))
}
