//! Reading a macrocell file into a shared tree.

use lidka_pattern::{LEAF_LEVEL, LEAF_SIDE, Leaf, NODE_BYTES, Node, Pattern, Plane, Square};

use super::{PICTURE_LEVEL, RULE_FILE_MARK, check_counts, check_level, root_corner};
use crate::canvas::{check_memory, planes};
use crate::detect::Found;
use crate::draft::Draft;
use crate::error::quoted;
use crate::lines::Line;
use crate::{Error, Result};

pub(crate) fn read(found: &Found<'_>) -> Result<Draft> {
    let mut reader = Reader::default();
    found.preamble.iter().for_each(|line| reader.draft.metadata.add_marked(line.text));
    for line in found.start.skip(1) {
        reader.read_line(&line).map_err(|error| error.on_line(line.number))?;
    }
    Ok(reader.finish())
}

/// One bit-plane of a node that is smaller than a leaf, in its top-left corner.
type Block = [u16; 16];

#[derive(Default)]
struct Reader {
    draft: Draft,
    /// Node n of the file is at index n - 1.
    nodes: Vec<Entry>,
    blocks: Vec<Block>,
    trees: Vec<Square>,
    /// A timeline has a root for each frame.
    has_frames: bool,
}

/// Kept small, since nodes are looked up in no order. The default is the empty square.
#[derive(Clone, Copy, Default)]
struct Entry {
    level: u16,
    has_parent: bool,
    /// Below a leaf's level, the node has this many of `blocks` from `slot` on.
    planes: u8,
    /// From a leaf's level up, its place in `trees`.
    slot: u32,
}

impl Reader {
    fn read_line(&mut self, line: &Line<'_>) -> Result<()> {
        let text = line.text.trim_ascii();
        match text.bytes().next() {
            None | Some(0x1a) => return Ok(()),
            Some(b'#') => return self.read_comment(text, line.number),
            Some(b'.' | b'*' | b'$') => {
                let rows = picture(text)?;
                self.add_small(PICTURE_LEVEL, 1, |_, _| block(rows.map(u16::from)));
            }
            Some(_) => match numbers(line)? {
                [1, states @ ..] => self.add_states(states, line.number)?,
                [level, children @ ..] => self.add_parent(level, children)?,
            },
        }
        let planes = planes(self.highest_state());
        let small = size_of_val(&*self.nodes) + size_of_val(&*self.blocks);
        check_memory(small + self.trees.len() * planes * NODE_BYTES)?;
        check_counts(self.nodes.len(), self.trees.len(), planes)
    }

    fn read_comment(&mut self, text: &str, line: usize) -> Result<()> {
        match text.split_at_checked(2).unwrap_or((text, "")) {
            ("#R", rule) => self.draft.rule = Some((rule.split_whitespace().collect(), line)),
            ("#G", generation) => self.draft.set_generation(generation, line)?,
            (RULE_FILE_MARK, text) => {
                let rule_file = self.draft.rule_file.get_or_insert_default();
                rule_file.extend([text.strip_prefix(' ').unwrap_or(text), "\n"]);
            }
            _ if text.starts_with("#FRAME") => self.has_frames = true,
            _ => self.draft.metadata.add_marked(text),
        }
        Ok(())
    }

    fn highest_state(&self) -> u8 {
        self.draft.highest_state.map_or(1, |(state, _)| state)
    }

    fn add_states(&mut self, states: [u32; 4], line: usize) -> Result<()> {
        let highest = states.into_iter().max().unwrap_or(0);
        let highest = u8::try_from(highest)
            .map_err(|_| Error::invalid(format!("state {highest} is above the last, 255")))?;
        if highest > self.highest_state() {
            self.draft.highest_state = Some((highest, line));
        }
        self.add_small(1, planes(highest), |_, bit| {
            let [nw, ne, sw, se] = states.map(|state| (state >> bit & 1) as u16);
            block([nw | ne << 1, sw | se << 1])
        });
        Ok(())
    }

    fn add_small(&mut self, level: u32, planes: usize, block: impl Fn(&Self, usize) -> Block) {
        let slot = self.blocks.len() as u32;
        for bit in 0..planes {
            self.blocks.push(block(self, bit));
        }
        self.nodes.push(Entry {
            level: level as u16,
            has_parent: false,
            planes: planes as u8,
            slot,
        });
    }

    fn add_parent(&mut self, level: u32, numbers: [u32; 4]) -> Result<()> {
        check_level(level)?;
        let below = level.checked_sub(1).ok_or_else(|| Error::invalid("no node has level 0"))?;
        let mut children = [Entry::default(); 4];
        for (child, number) in children.iter_mut().zip(numbers).filter(|&(_, number)| number != 0) {
            *child = self.adopt(number, below)?;
        }
        if level < LEAF_LEVEL {
            self.add_small(level, planes_of(&children), |reader, bit| {
                let rows = reader.join(&children, 1 << below, bit);
                std::array::from_fn(|y| rows[y] as u16)
            });
            return Ok(());
        }
        let tree = if level == LEAF_LEVEL {
            self.leaf(&children)
        } else {
            let tree = |child: Entry| match child.level {
                0 => None,
                _ => self.trees[child.slot as usize].clone(),
            };
            let [nw, ne, sw, se] = children;
            Node::branch([tree(nw), tree(ne), tree(sw), tree(se)])
        };
        let slot = self.trees.len() as u32;
        self.nodes.push(Entry { level: level as u16, slot, ..Entry::default() });
        self.trees.push(tree);
        Ok(())
    }

    #[inline]
    fn adopt(&mut self, number: u32, level: u32) -> Result<Entry> {
        let child = self.nodes.get_mut(number as usize - 1).ok_or_else(|| {
            Error::invalid(format!("this refers to node {number}, which is not defined yet"))
        })?;
        if u32::from(child.level) != level {
            let found = child.level;
            let cause = format!("node {number} has level {found}, but {level} is needed");
            return Err(Error::invalid(cause));
        }
        child.has_parent = true;
        Ok(*child)
    }

    fn leaf(&self, children: &[Entry; 4]) -> Square {
        let plane = |bit| self.join(children, LEAF_SIDE / 2, bit);
        Node::leaf(match planes_of(children) {
            ..=1 => Leaf::from_plane(plane(0)),
            planes => Leaf::from_planes(&(0..planes).map(plane).collect::<Vec<_>>()),
        })
    }

    /// One bit-plane of four small nodes, each `half` cells wide, side by side.
    #[inline]
    fn join(&self, children: &[Entry; 4], half: usize, bit: usize) -> Plane {
        let block = |child: &Entry| match bit < child.planes.into() {
            true => &self.blocks[child.slot as usize + bit],
            false => &[0; 16],
        };
        let mut plane = [0; LEAF_SIDE];
        for (top, [west, east]) in [0, half].into_iter().zip(children.as_chunks().0) {
            let (west, east) = (block(west), block(east));
            for (y, row) in plane[top..top + west.len()].iter_mut().enumerate() {
                *row = u32::from(west[y]) | u32::from(east[y]) << half;
            }
        }
        plane
    }

    fn finish(mut self) -> Draft {
        let Some((&root, others)) = self.nodes.split_last() else { return self.draft };
        let (level, empty) = (root.level.into(), Entry::default());
        let square = match level {
            ..LEAF_LEVEL => self.leaf(&[root, empty, empty, empty]),
            _ => self.trees[root.slot as usize].clone(),
        };
        self.draft.pattern = Pattern::new(square, root_corner(level));
        // The format has no end mark, so this is the only sign of a lost tail.
        if !self.has_frames && others.iter().any(|node| !node.has_parent) {
            self.draft.warnings.push("the file may be cut short: some nodes are not used".into());
        }
        self.draft
    }
}

fn planes_of(children: &[Entry; 4]) -> usize {
    children.iter().fold(0, |planes, child| child.planes.max(planes)).into()
}

fn block<const ROWS: usize>(rows: [u16; ROWS]) -> Block {
    let mut block = Block::default();
    block[..ROWS].copy_from_slice(&rows);
    block
}

/// Reads `.*$..*$***$`, with no branch that depends on the cells.
fn picture(text: &str) -> Result<[u8; 8]> {
    let (mut bits, mut row, mut column, mut valid) = (0u64, 0u32, 0u32, true);
    for byte in text.bytes() {
        let (alive, ends_row) = (byte == b'*', byte == b'$');
        valid &= ends_row | (alive | (byte == b'.')) & (row | column < 8);
        bits |= u64::from(alive).wrapping_shl(row.wrapping_mul(8).wrapping_add(column));
        row += u32::from(ends_row);
        column = (column + 1) * u32::from(!ends_row);
    }
    if !valid {
        let text = quoted(text);
        return Err(Error::invalid(format!("{text} is not an 8 x 8 macrocell node of . * and $")));
    }
    Ok(bits.to_le_bytes())
}

/// Reads a level and four node numbers or states.
fn numbers(line: &Line<'_>) -> Result<[u32; 5]> {
    // Reading from the whole text lets the last number be loaded as a word too.
    let bytes = line.resume_at(0).rest.as_bytes();
    let (mut numbers, mut at, mut valid) = ([0; 5], 0, true);
    for number in &mut numbers {
        while let Some(b' ' | b'\t') = bytes.get(at) {
            at += 1;
        }
        let digits;
        (*number, digits) = leading_number(&bytes[at..]);
        at += digits;
        valid &= digits > 0 && bytes.get(at).is_none_or(u8::is_ascii_whitespace);
    }
    if !valid || at != line.text.trim_ascii_end().len() {
        let text = quoted(line.text.trim());
        let cause = format!("{text} is not a macrocell node, which has a level and four numbers");
        return Err(Error::invalid(cause));
    }
    Ok(numbers)
}

/// The value and length of up to eight leading digits. They are converted together, since a loop
/// would mispredict the end of nearly every number.
#[inline]
fn leading_number(bytes: &[u8]) -> (u32, usize) {
    const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;
    let padded = || std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0));
    let word = u64::from_le_bytes(bytes.first_chunk().copied().unwrap_or_else(padded));
    let values = word ^ (u64::from(b'0') * EVERY_BYTE);
    let above_nine = (values.wrapping_add((0x80 - 10) * EVERY_BYTE) | values) & (0x80 * EVERY_BYTE);
    let digits = above_nine.trailing_zeros() / 8;
    let ones = values.unbounded_shl(64 - 8 * digits);
    let pairs = (ones.wrapping_mul(10).wrapping_add(ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100).wrapping_add(pairs >> 16)) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32, digits as usize)
}
