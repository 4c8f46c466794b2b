//! Reading a macrocell file into a shared tree.

use lidka_pattern::{LEAF_LEVEL, LEAF_SIDE, Leaf, Node, Pattern, Plane, Square};

use super::{PICTURE_LEVEL, RULE_FILE_MARK, check_counts, check_level, root_corner};
use crate::canvas::planes;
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

#[derive(Default)]
struct Reader {
    draft: Draft,
    /// Node n of the file is at index n - 1.
    nodes: Vec<Entry>,
    large_nodes: usize,
    /// A timeline has a root for each frame.
    has_frames: bool,
}

struct Entry {
    level: u32,
    has_parent: bool,
    cells: Cells,
}

enum Cells {
    /// Level 1: NW, NE, SW, SE.
    States([u8; 4]),
    /// Level 3: a byte a row.
    Picture([u8; 8]),
    /// Levels 2 to 4: node numbers.
    Quadrants([u32; 4]),
    /// Level 5 and up.
    Tree(Square),
}

impl Reader {
    fn read_line(&mut self, line: &Line<'_>) -> Result<()> {
        let text = line.text.trim_ascii();
        let (level, cells) = match text.bytes().next() {
            None | Some(0x1a) => return Ok(()),
            Some(b'#') => return self.read_comment(text, line.number),
            Some(b'.' | b'*' | b'$') => (PICTURE_LEVEL, Cells::Picture(picture(text)?)),
            Some(_) => match numbers(line)? {
                [1, states @ ..] => (1, self.states(states, line.number)?),
                [level, children @ ..] => (level, self.parent(level, children)?),
            },
        };
        self.nodes.push(Entry { level, has_parent: false, cells });
        check_counts(self.nodes.len(), self.large_nodes)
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

    fn states(&mut self, states: [u32; 4], line: usize) -> Result<Cells> {
        let highest = states.into_iter().max().unwrap_or(0);
        let highest = u8::try_from(highest)
            .map_err(|_| Error::invalid(format!("state {highest} is above the last, 255")))?;
        if highest > self.highest_state() {
            self.draft.highest_state = Some((highest, line));
        }
        Ok(Cells::States(states.map(|state| state as u8)))
    }

    fn highest_state(&self) -> u8 {
        self.draft.highest_state.map_or(1, |(state, _)| state)
    }

    fn parent(&mut self, level: u32, children: [u32; 4]) -> Result<Cells> {
        check_level(level)?;
        let child_level =
            level.checked_sub(1).ok_or_else(|| Error::invalid("no node has level 0"))?;
        for number in children.into_iter().filter(|&number| number != 0) {
            let child = self.nodes.get_mut(number as usize - 1).ok_or_else(|| {
                Error::invalid(format!("this refers to node {number}, which is not defined yet"))
            })?;
            if child.level != child_level {
                let found = child.level;
                let cause = format!("node {number} has level {found}, but {child_level} is needed");
                return Err(Error::invalid(cause));
            }
            child.has_parent = true;
        }
        Ok(match level {
            ..LEAF_LEVEL => Cells::Quadrants(children),
            LEAF_LEVEL => {
                self.large_nodes += planes(self.highest_state());
                Cells::Tree(self.leaf(&Cells::Quadrants(children), level))
            }
            _ => {
                self.large_nodes += 1;
                Cells::Tree(Node::branch(children.map(|number| match self.cells_of(number) {
                    Some(Cells::Tree(square)) => square.clone(),
                    _ => None,
                })))
            }
        })
    }

    fn cells_of(&self, number: u32) -> Option<&Cells> {
        Some(&self.nodes[number.checked_sub(1)? as usize].cells)
    }

    /// A leaf with these cells in its top-left corner.
    fn leaf(&self, cells: &Cells, level: u32) -> Square {
        Node::leaf(if self.highest_state() == 1 {
            let mut plane = [0; LEAF_SIDE];
            self.paint(cells, level, (0, 0), std::slice::from_mut(&mut plane));
            Leaf::from_plane(plane)
        } else {
            let planes = &mut [[0; LEAF_SIDE]; 8][..planes(self.highest_state())];
            self.paint(cells, level, (0, 0), planes);
            Leaf::from_planes(planes)
        })
    }

    fn paint(&self, cells: &Cells, level: u32, (x, y): (usize, usize), planes: &mut [Plane]) {
        match cells {
            Cells::States(states) => {
                for (bit, plane) in planes.iter_mut().enumerate() {
                    let [nw, ne, sw, se] = states.map(|state| u32::from(state >> bit & 1));
                    plane[y] |= (nw | ne << 1) << x;
                    plane[y + 1] |= (sw | se << 1) << x;
                }
            }
            Cells::Picture(rows) => {
                for (word, &row) in planes[0][y..y + 8].iter_mut().zip(rows) {
                    *word |= u32::from(row) << x;
                }
            }
            Cells::Quadrants(children) => {
                let half = 1 << (level - 1);
                for (quadrant, &number) in children.iter().enumerate() {
                    if let Some(child) = self.cells_of(number) {
                        let corner = (x + quadrant % 2 * half, y + quadrant / 2 * half);
                        self.paint(child, level - 1, corner, planes);
                    }
                }
            }
            Cells::Tree(_) => unreachable!("levels were checked, and these are above a leaf's"),
        }
    }

    fn finish(mut self) -> Draft {
        let Some((root, others)) = self.nodes.split_last() else { return self.draft };
        let square = match &root.cells {
            Cells::Tree(square) => square.clone(),
            small => self.leaf(small, root.level),
        };
        self.draft.pattern = Pattern::new(square, root_corner(root.level));
        // The format has no end mark, so this is the only sign of a lost tail.
        if !self.has_frames && others.iter().any(|node| !node.has_parent) {
            self.draft.warnings.push("the file may be cut short: some nodes are not used".into());
        }
        self.draft
    }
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
