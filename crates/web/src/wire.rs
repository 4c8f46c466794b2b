//! The messages between server and page. The page's TypeScript types are generated from these.
//!
//! The server sends packets: a binary message that is the raw deflate of a header's length (four
//! bytes, little-endian), the header as JSON, and a payload.

use std::io::Write;

use axum::body::Bytes;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use lidka_host::protocol::{Catalogue, Effect, Input};
use lidka_render::{Frame, Placement, Rgba, Shape};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use ts_rs::TS;

/// A text message from the page.
#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum FromPage {
    /// There is room for one more update.
    Ready,
    Input {
        input: Input,
    },
}

/// The header of a packet.
#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum ToPage<'a> {
    Catalogue {
        catalogue: &'a Catalogue,
    },
    /// The keys are those that this visitor may hand on.
    Hello {
        version: &'a str,
        edit_key: Option<&'a str>,
        watch_key: &'a str,
        max_message: usize,
    },
    /// The payload is the frame's layers, one after another.
    Update {
        /// The sections that have changed.
        #[ts(type = "Partial<View>")]
        view: Box<RawValue>,
        effects: Vec<Effect>,
        frame: Option<FrameHeader>,
    },
    /// The payload is the file.
    Download {
        name: &'a str,
        mime: &'a str,
    },
}

impl ToPage<'_> {
    pub(crate) fn pack(&self, payload: &[u8]) -> Bytes {
        let write = || {
            let header = serde_json::to_vec(self)?;
            let length = u32::try_from(header.len()).map_err(std::io::Error::other)?;
            let mut packet = DeflateEncoder::new(Vec::new(), Compression::fast());
            for part in [&length.to_le_bytes()[..], &header, payload] {
                packet.write_all(part)?;
            }
            packet.finish()
        };
        write().expect("a header is plain data, written to memory").into()
    }
}

/// A frame without its cells.
#[derive(Serialize, TS)]
pub struct FrameHeader {
    width: u32,
    height: u32,
    background: Rgba,
    placement: Placement,
    layers: Vec<LayerHeader>,
    shapes: Vec<Shape>,
}

/// A layer's values follow each other with no gap between rows, from each byte's lowest bits up.
#[derive(Serialize, TS)]
pub struct LayerHeader {
    /// 1, 2, 4 or 8 for each value.
    bits: u8,
    palette: Vec<Rgba>,
}

impl FrameHeader {
    /// Moves the cells of `frame` to `payload`.
    pub(crate) fn split(frame: Frame, payload: &mut Vec<u8>) -> Self {
        let Frame { width, height, background, placement, layers, shapes, .. } = frame;
        let layers = layers.into_iter().map(|mut layer| {
            let bits = pack_values(&layer.values, payload);
            layer.palette.truncate(1 << bits);
            LayerHeader { bits, palette: layer.palette }
        });
        Self { width, height, background, placement, layers: layers.collect(), shapes }
    }
}

/// Appends `values` in as few bits each as will hold them, and returns that number. Deflate is the
/// slowest step in making a frame, and this leaves it an eighth of the bytes of a two-state rule.
fn pack_values(values: &[u8], payload: &mut Vec<u8>) -> u8 {
    match values.iter().fold(0, |all, value| all | value) {
        0..2 => pack_groups::<8>(values, payload),
        2..4 => pack_groups::<4>(values, payload),
        4..16 => pack_groups::<2>(values, payload),
        _ => pack_groups::<1>(values, payload),
    }
}

fn pack_groups<const PER_BYTE: usize>(values: &[u8], payload: &mut Vec<u8>) -> u8 {
    let bits = 8 / PER_BYTE;
    // Multiplying moves the value in byte i up to bit 56 + i × bits, for every i at once.
    let gather: u64 = (0..PER_BYTE).map(|i| 1 << (56 + i * bits - 8 * i)).sum();
    let byte = |group: &[u8]| {
        let mut word = [0; 8];
        word[..group.len()].copy_from_slice(group);
        u64::from_le_bytes(word).wrapping_mul(gather).to_be_bytes()[0]
    };
    let (groups, rest) = values.as_chunks::<PER_BYTE>();
    payload.extend(groups.iter().map(|group| byte(group)));
    payload.extend((!rest.is_empty()).then(|| byte(rest)));
    bits as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_of_values_survives_packing() {
        for bits in [1, 2, 4, 8] {
            let unpack =
                |byte: u8| (0..8).step_by(bits).map(move |at| byte >> at & 255 >> (8 - bits));
            let values: Vec<u8> = (0..=255).flat_map(unpack).chain([1]).collect();
            let mut payload = Vec::new();
            assert_eq!(usize::from(pack_values(&values, &mut payload)), bits);
            assert_eq!(payload, Vec::from_iter((0..=255).chain([1])));
        }
    }
}
