//! One half of a B/S rule: neighbour counts, each narrowed by Hensel's letters.

use super::Cursor;
use crate::RuleError;

/// One shape for each letter of the counts up to 4, as bits for N NE E SE S SW W NW.
const SHAPES: [&[(char, u8)]; 5] = [
    &[],
    &[('c', 0b0100_0000), ('e', 0b1000_0000)],
    &[
        ('a', 0b1100_0000),
        ('c', 0b0101_0000),
        ('e', 0b1010_0000),
        ('i', 0b1000_1000),
        ('k', 0b1001_0000),
        ('n', 0b0100_0100),
    ],
    &[
        ('a', 0b1110_0000),
        ('c', 0b0101_0100),
        ('e', 0b1010_1000),
        ('i', 0b1100_0001),
        ('j', 0b1100_0010),
        ('k', 0b1010_0100),
        ('n', 0b1101_0000),
        ('q', 0b1100_0100),
        ('r', 0b1100_1000),
        ('y', 0b1001_0100),
    ],
    &[
        ('a', 0b1111_0000),
        ('c', 0b0101_0101),
        ('e', 0b1010_1010),
        ('i', 0b1101_1000),
        ('j', 0b1100_1010),
        ('k', 0b1101_0010),
        ('n', 0b1101_0001),
        ('q', 0b1110_0100),
        ('r', 0b1110_1000),
        ('t', 0b1100_1001),
        ('w', 0b1100_0110),
        ('y', 0b1101_0100),
        ('z', 0b1100_1100),
    ],
];

/// Counts above 4 borrow the letters of their complements.
fn shapes(count: usize) -> &'static [(char, u8)] {
    SHAPES[count.min(8 - count)]
}

fn all_letters(count: usize) -> u16 {
    (1 << shapes(count).len().max(1)) - 1
}

/// Which of its count's letters a ring of neighbours has.
fn letter_of(ring: u8) -> usize {
    let count = ring.count_ones() as usize;
    let ring = if count > 4 { !ring } else { ring };
    let mirrored = ring.reverse_bits().rotate_right(1);
    let is_image =
        |shape: u8| (0..4).any(|turn| [ring, mirrored].contains(&shape.rotate_left(2 * turn)));
    shapes(count).iter().position(|&(_, shape)| is_image(shape)).unwrap_or(0)
}

/// For each count of live neighbours, the set of its letters that apply.
#[derive(Clone, Copy, Default)]
pub(super) struct Conditions([u16; 9]);

impl Conditions {
    /// Reads as far as the digits and letters go. Only eight `neighbours` have letters.
    pub fn parse(cursor: &mut Cursor, neighbours: u32) -> Result<Self, RuleError> {
        let mut conditions = Self::default();
        while let Some(count) = cursor.peek_digit() {
            if count > neighbours {
                return Err(cursor.error(format!("a cell has only {neighbours} neighbours")));
            }
            cursor.skip(1);
            let count = count as usize;
            let excluding = cursor.eat("-");
            let letters = parse_letters(cursor, count, neighbours)?;
            conditions.0[count] |= match (excluding, letters) {
                (true, 0) => return Err(cursor.error("expected letters after \"-\"")),
                (false, 1..) => letters,
                _ => all_letters(count) & !letters,
            };
        }
        Ok(conditions)
    }

    /// `ring` has bits for N NE E SE S SW W NW.
    pub fn contains(&self, ring: u8) -> bool {
        let count = ring.count_ones() as usize;
        let letters = self.0[count];
        letters == all_letters(count) || letters != 0 && letters >> letter_of(ring) & 1 == 1
    }

    pub fn canonical(&self) -> String {
        let mut text = String::new();
        for (count, &letters) in self.0.iter().enumerate().filter(|&(_, &letters)| letters != 0) {
            let spell = |set: u16| -> String {
                let chosen = shapes(count).iter().enumerate().filter(|(i, _)| set >> i & 1 == 1);
                chosen.map(|(_, &(letter, _))| letter).collect()
            };
            let (plain, excluded) = (spell(letters), spell(!letters));
            text += &match excluded.len() {
                0 => count.to_string(),
                length if length + 1 < plain.len() => format!("{count}-{excluded}"),
                _ => format!("{count}{plain}"),
            };
        }
        text
    }
}

fn parse_letters(cursor: &mut Cursor, count: usize, neighbours: u32) -> Result<u16, RuleError> {
    let index_in = |count, letter| shapes(count).iter().position(|&(known, _)| known == letter);
    let mut letters = 0;
    while let Some(letter) = cursor.peek().filter(|&letter| index_in(4, letter).is_some()) {
        if neighbours != 8 {
            return Err(cursor.error("letters need all eight neighbours, so no H or V"));
        }
        let Some(index) = index_in(count, letter) else {
            let known: String = shapes(count).iter().map(|&(letter, _)| letter).collect();
            return Err(cursor.error(match known.as_str() {
                "" => format!("{count} takes no letters"),
                known => format!("{count} takes only the letters {known}"),
            }));
        };
        if letters >> index & 1 == 1 {
            return Err(cursor.error(format!("{count} has the letter {letter} twice")));
        }
        letters |= 1 << index;
        cursor.skip(1);
    }
    Ok(letters)
}
