//! Writing a macrocell file, with each distinct square once.

use std::collections::hash_map::Entry;
use std::io::Write;
use std::sync::Arc;

use foldhash::HashMap;
use lidka_pattern::{BigInt, BigRect, Content, LEAF_LEVEL, Leaf, NodeId, Square};
use lidka_rules::Transition;
use num_bigint::BigUint;

use super::{PICTURE_LEVEL, RULE_FILE_MARK, check_counts, check_level, root_corner};
use crate::document::HASH_MARKS;
use crate::lines::Lines;
use crate::runs::check_size;
use crate::{Document, Result};

pub(crate) fn write(document: &Document) -> Result<Vec<u8>> {
    let world = &document.world;
    let mut out = Vec::new();
    writeln!(out, "[M2] (lidka {})\n#R {}", env!("CARGO_PKG_VERSION"), world.rule)?;
    if world.generation != BigUint::ZERO {
        writeln!(out, "#G {}", world.generation)?;
    }
    document.metadata.write(&HASH_MARKS, &mut out);
    for line in Lines::new(world.rule.source().unwrap_or_default()) {
        writeln!(out, "{RULE_FILE_MARK} {}", line.text)?;
    }
    // Of Golly's algorithms, only the one for these rules reads 8 x 8 pictures.
    let pictures =
        matches!(world.rule.transition(), Transition::Local(_)) && world.rule.states() == 2;
    let mut writer = Writer { out, pictures, ..Writer::default() };
    if let Some(bounds) = world.pattern.bounds() {
        let level = root_level(&bounds);
        check_level(level)?;
        writer.square(&world.pattern.square(&root_corner(level), level))?;
    }
    Ok(writer.out)
}

/// The level of the smallest root that holds `bounds`.
fn root_level(bounds: &BigRect) -> u32 {
    let (first, last) = (bounds.top_left(), bounds.bottom_right());
    let bits = |at: BigInt| if at < BigInt::ZERO { !at } else { at }.bits();
    let widest = [first.x, last.x, first.y - 1, last.y - 1].map(bits).into_iter().fold(0, u64::max);
    u32::try_from(widest + 1).unwrap_or(u32::MAX).max(LEAF_LEVEL)
}

/// Each method writes what a square still needs, and returns its node number.
#[derive(Default)]
struct Writer {
    out: Vec<u8>,
    pictures: bool,
    nodes: u32,
    large_nodes: usize,
    planes: usize,
    by_identity: HashMap<NodeId, u32>,
    by_picture: HashMap<u64, u32>,
    by_line: HashMap<[u32; 5], u32>,
}

impl Writer {
    fn square(&mut self, square: &Square) -> Result<u32> {
        let Some(node) = square else { return Ok(0) };
        let shared = Arc::strong_count(node) > 1;
        if let Some(&number) = shared.then(|| self.by_identity.get(&node.id())).flatten() {
            return Ok(number);
        }
        let before = self.nodes;
        let number = match node.content() {
            Content::Leaf(leaf) => {
                self.planes = self.planes.max(leaf.planes().len());
                self.part(leaf, LEAF_LEVEL, 0, 0)
            }
            Content::Branch([nw, ne, sw, se]) => {
                let children =
                    [self.square(nw)?, self.square(ne)?, self.square(sw)?, self.square(se)?];
                self.line(node.level(), children)
            }
        };
        if number > before {
            self.large_nodes += 1;
            check_counts(self.nodes as usize, self.large_nodes, self.planes)?;
            check_size(self.out.len())?;
        }
        if shared {
            self.by_identity.insert(node.id(), number);
        }
        Ok(number)
    }

    /// The square of `level` whose corner is at (x, y) in `leaf`; at level 0, the cell's state.
    fn part(&mut self, leaf: &Leaf, level: u32, x: usize, y: usize) -> u32 {
        if level == 0 {
            return leaf.state(x, y).into();
        }
        if level == PICTURE_LEVEL && self.pictures {
            return self.picture(std::array::from_fn(|row| (leaf.plane(0)[y + row] >> x) as u8));
        }
        let half = 1 << (level - 1);
        let corners = [(x, y), (x + half, y), (x, y + half), (x + half, y + half)];
        let children = corners.map(|(x, y)| self.part(leaf, level - 1, x, y));
        self.line(level, children)
    }

    fn picture(&mut self, rows: [u8; 8]) -> u32 {
        let bits = u64::from_le_bytes(rows);
        if bits == 0 {
            return 0;
        }
        let unseen = match self.by_picture.entry(bits) {
            Entry::Occupied(seen) => return *seen.get(),
            Entry::Vacant(unseen) => unseen,
        };
        for &row in &rows[..=bits.ilog2() as usize / 8] {
            let end = self.out.len() + (u8::BITS - row.leading_zeros()) as usize;
            self.out.extend_from_slice(&ROW_TEXTS[usize::from(row)]);
            self.out.truncate(end);
            self.out.push(b'$');
        }
        self.out.push(b'\n');
        self.nodes += 1;
        *unseen.insert(self.nodes)
    }

    fn line(&mut self, level: u32, [nw, ne, sw, se]: [u32; 4]) -> u32 {
        if nw | ne | sw | se == 0 {
            return 0;
        }
        let numbers = [level, nw, ne, sw, se];
        *self.by_line.entry(numbers).or_insert_with(|| {
            for (number, separator) in numbers.into_iter().zip(*b"    \n") {
                self.out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
                self.out.push(separator);
            }
            self.nodes += 1;
            self.nodes
        })
    }
}

/// Each row of eight cells as `.` and `*`.
static ROW_TEXTS: [[u8; 8]; 256] = {
    let mut texts = [[b'.'; 8]; 256];
    let mut cell = 0;
    while cell < 8 * 256 {
        if (cell / 8) >> (cell % 8) & 1 == 1 {
            texts[cell / 8][cell % 8] = b'*';
        }
        cell += 1;
    }
    texts
};
