//! How much of what the tiles compute they have never held before.
//!
//! HashLife is slow at first and then very fast, if squares recur. Waiting to see costs it ten times
//! what it costs here, so this tells the automatic choice when HashLife is worth the wait.

use lidka_kernel::tile::Tile;

use super::awake::Awake;
use super::map::{Phase, TileMap};

const SLOTS: usize = 4096;
/// About this many of a pass's tiles are remembered, chosen by their cells so that a tile which
/// recurs is chosen again.
const SAMPLES: usize = 8;
/// No more of a pass's tiles are looked at.
const MOST_TILES: usize = 4096;
/// Of every `CYCLE` passes from the home phase, only the first `WATCHED` are looked at. A puffer's
/// tiles can take thousands of generations to recur, as it must also line up with their grid.
const WATCHED: u64 = 1280;
const CYCLE: u64 = 2560;
/// After `GLANCE` of those, only a few are looked at while the pattern is plainly a soup:
/// it has this many tiles awake, and this share of them is new.
const SOUP: (usize, f64) = (512, 0.45);
const GLANCE: u64 = 24;
/// The weight that a pass keeps with each later one.
const FADE: f64 = 0.96;

#[derive(Default)]
pub struct Novelty {
    /// Empty until it is needed.
    fingerprints: Vec<u32>,
    passes: u64,
    /// Fading counts of the tiles that were not empty, and of those that were new.
    tiles: f64,
    new: f64,
}

impl Novelty {
    /// From 0 to about 1.
    pub fn share(&self) -> Option<f64> {
        (self.tiles > 0.0).then(|| self.new / self.tiles)
    }

    /// Notes the tiles that are awake for a pass from the home phase.
    pub fn watch(&mut self, map: &TileMap, awake: &Awake) {
        self.passes += 1;
        // A run that is over in a few passes has no use for this.
        let nth = self.passes % CYCLE;
        let is_soup = nth >= GLANCE && awake.len() >= SOUP.0 && self.new > SOUP.1 * self.tiles;
        let interval = if awake.len() >= MOST_TILES { 32 } else { 8 };
        if !(4..WATCHED).contains(&nth) || is_soup && !self.passes.is_multiple_of(interval) {
            return;
        }
        self.fingerprints.resize(SLOTS, 0);
        let rarity = (awake.len().min(MOST_TILES) / SAMPLES).next_power_of_two();
        let (mut tiles, mut new) = (0, 0);
        for tile in awake.iter().take(MOST_TILES) {
            let hash = hash(&map.planes_of(Phase::Home, tile)[0]);
            tiles += usize::from(hash != 0);
            if (hash >> 32) as usize & (rarity - 1) == 0 && hash != 0 {
                let slot = &mut self.fingerprints[(hash >> 52) as usize % SLOTS];
                new += rarity * usize::from(std::mem::replace(slot, hash as u32) != hash as u32);
            }
        }
        self.tiles = FADE * self.tiles + tiles as f64;
        self.new = FADE * self.new + new as f64;
    }
}

/// 0 for an empty tile.
#[inline]
fn hash(tile: &Tile) -> u64 {
    let words: &[u64; 12] = bytemuck::cast_ref(tile);
    let folded = words.iter().fold(0u64, |folded, word| folded.rotate_left(13) ^ word);
    let product = u128::from(folded) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}
