//! History, Super and Investigator: extra states laid over a two-state rule.

use std::sync::Arc;

use crate::NeighbourhoodTable;
use crate::looks::Looks;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlay {
    History,
    Super,
    Investigator,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Overlaid {
    pub overlay: Overlay,
    table: NeighbourhoodTable,
    /// All ones in the bytes of a [`ring`] that the rule looks at.
    sight: u64,
    /// Up to this state, all that matters about a neighbour is whether it is odd.
    highest_plain: u8,
    /// Among such states, the next one for each centre and each set of odd neighbours.
    plain: Arc<[[u8; 256]; 8]>,
}

/// A set of states, as bits.
const fn states(list: &[u8]) -> u32 {
    match list {
        [] => 0,
        [first, rest @ ..] => 1 << *first | states(rest),
    }
}

const ODD: u32 = 0xAAAA_AAAA;
const WALL: u8 = 6;

const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

/// The eight neighbours as the bytes of a word.
#[inline(always)]
fn ring([nw, n, ne, w, _, e, sw, s, se]: [u8; 9]) -> u64 {
    u64::from_le_bytes([nw, n, ne, w, e, sw, s, se])
}

impl Overlaid {
    /// `sight` has the bits of a table index that matter.
    pub fn new(overlay: Overlay, table: NeighbourhoodTable, sight: usize) -> Self {
        let sight = ring(std::array::from_fn(|cell| (sight >> (8 - cell) & 1) as u8 * u8::MAX));
        let highest_plain = if overlay == Overlay::Investigator { 1 } else { WALL - 1 };
        let mut plain = [[0; 256]; 8];
        let rule = Self { overlay, table, sight, highest_plain, plain: plain.into() };
        for (results, centre) in plain.iter_mut().zip(0..=highest_plain) {
            for (result, odd) in results.iter_mut().zip(0..=u8::MAX) {
                let bits = std::array::from_fn(|bit| odd >> bit & 1);
                *result = rule.in_general(centre, u64::from_le_bytes(bits));
            }
        }
        Self { plain: plain.into(), ..rule }
    }

    #[inline(always)]
    pub fn next(&self, cells: [u8; 9]) -> u8 {
        let (centre, ring) = (cells[4], ring(cells));
        // A byte that is too high carries into its top bit.
        let raised = ring.wrapping_add(u64::from(0x7F - self.highest_plain) * EVERY_BYTE);
        if raised & EVERY_BYTE << 7 != 0 || centre > self.highest_plain {
            return self.in_general(centre, ring);
        }
        // The product gathers the low bit of each byte into the top byte.
        let odd = (ring & EVERY_BYTE).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        self.plain[usize::from(centre % 8)][odd as usize]
    }

    #[inline(never)]
    fn in_general(&self, centre: u8, ring: u64) -> u8 {
        let neighbours = (ring & self.sight).to_le_bytes();
        let around = neighbours.iter().fold(0, |set, &state| set | 1u32.wrapping_shl(state.into()));
        let [nw, n, ne, w, e, sw, s, se] = neighbours;
        let cells = [nw, n, ne, w, centre, e, sw, s, se];
        let lives = |alive: u32| {
            let bit = |state: u8| (alive.wrapping_shr(state.into()) & 1) as usize;
            self.table.get(cells.into_iter().fold(0, |index, state| index << 1 | bit(state)) % 512)
        };
        match self.overlay {
            Overlay::History => history(centre, around, lives(ODD)),
            Overlay::Super => super_history(centre, around, lives(ODD)),
            Overlay::Investigator => investigator(centre, around, lives),
        }
    }
}

/// `around` is the set of the neighbours' states, and `lives` what the two-state rule decides.
#[inline(always)]
fn history(state: u8, around: u32, lives: bool) -> u8 {
    const NEXT: [[u8; 8]; 2] = [[0, 2, 2, 4, 4, 4, WALL, 0], [1, 1, 1, 3, 3, 5, WALL, 0]];
    let killed = (state % 2 == 1) & (around & states(&[WALL]) != 0);
    NEXT[usize::from(lives & !killed)][usize::from(state % 8)]
}

#[inline(always)]
fn super_history(state: u8, around: u32, lives: bool) -> u8 {
    let beside = |set: u32| around & set != 0;
    let walled = beside(states(&[WALL]));
    match state {
        0 | 2 if beside(ODD << 6) && lives => offspring(around & ODD),
        ..=WALL => history(state, around, lives),
        7 | 8 | 13.. if walled => 0,
        9 | 11 if walled => state + 1,
        _ if lives && state % 2 == 1 => state,
        8 if lives => 7,
        _ if lives => offspring(around & ODD),
        7 | 9 | 11 => state + 1,
        _ if state % 2 == 1 || state == 14 => 0,
        16 if beside(ODD | states(&[14])) => 14,
        24 if beside(ODD | states(&[14, 18])) => 18,
        18 if beside(states(&[22])) => 22,
        20 | 22 if beside(1 << (state - 2)) => state - 2,
        _ => state,
    }
}

/// The state that is born to a set of live parents under Super.
fn offspring(parents: u32) -> u8 {
    let Some(highest) = parents.checked_ilog2() else { return 1 };
    let others = parents & !(1 << highest);
    let inherited = match highest {
        ..9 => false,
        9 | 11 => others & !states(&[7]) == 0,
        _ => others & !states(&[3]) == 0,
    };
    match (inherited, parents & states(&[1, 3, 5, 9, 11])) {
        (true, _) => highest as u8,
        (false, 0) => 13,
        (false, _) => 1,
    }
}

#[inline(always)]
fn investigator(state: u8, around: u32, lives: impl Fn(u32) -> bool) -> u8 {
    const ON: u32 = states(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
    let beside = |list: &[u8]| around & states(list) != 0;
    match state {
        0 if beside(&[8, 9, 12, 13, 14]) => 1,
        0 if beside(&[15, 16]) && !beside(&[1]) => 0,
        0 => lives(ON | states(&[17, 19])).into(),
        1 if beside(&[2, 3, 6, 7, 14, 16]) => 0,
        1 => lives(ON | states(&[18, 20])).into(),
        6 | 10 | 12 | 19 => state + 1,
        7 | 11 | 13 | 20 => state - 1,
        _ => state,
    }
}

impl Overlay {
    pub const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    pub fn suffix(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    pub fn states(self) -> u16 {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }

    /// The colours are those that patterns in these rules are drawn for.
    pub fn looks(self) -> Looks {
        match self {
            Self::History => Looks::listed("dead", &SUPER_STATES[..6]),
            Self::Super => Looks::listed("dead", &SUPER_STATES),
            Self::Investigator => Looks::listed("dead", &INVESTIGATOR_STATES),
        }
    }
}

const SUPER_STATES: [(&str, [u8; 3]); 25] = [
    ("alive", [0, 255, 0]),
    ("once alive", [0, 0, 160]),
    ("marked, alive", [216, 255, 216]),
    ("marked, dead", [255, 0, 0]),
    ("alive since the start", [255, 255, 0]),
    ("wall", [96, 96, 96]),
    ("second mark, alive", [255, 105, 180]),
    ("second mark, dead", [128, 0, 128]),
    ("blue, alive", [0, 191, 255]),
    ("blue, once alive", [0, 64, 128]),
    ("turquoise, alive", [64, 224, 208]),
    ("turquoise, once alive", [0, 128, 64]),
    ("white, no trail", [255, 255, 255]),
    ("label, vanishing", [255, 99, 71]),
    ("salmon, no trail", [250, 128, 114]),
    ("label, vanishes when touched", [219, 112, 147]),
    ("orange, no trail", [255, 165, 0]),
    ("label, first of a cycle", [245, 222, 179]),
    ("cyan, no trail", [0, 255, 255]),
    ("label, second of a cycle", [192, 192, 192]),
    ("lime, no trail", [192, 255, 128]),
    ("label, third of a cycle", [255, 182, 193]),
    ("green, no trail", [0, 255, 127]),
    ("label, appears when touched", [1, 1, 1]),
    ("rose, no trail", [255, 0, 127]),
];

const INVESTIGATOR_STATES: [(&str, [u8; 3]); 20] = [
    ("alive", [0, 236, 91]),
    ("on, kills", [0, 192, 254]),
    ("off, kills", [254, 0, 0]),
    ("on", [254, 254, 254]),
    ("off", [75, 75, 75]),
    ("blinking on, kills", [239, 41, 254]),
    ("blinking off, kills", [64, 0, 128]),
    ("on, forces births", [254, 230, 0]),
    ("off, forces births", [150, 128, 0]),
    ("blinking on", [130, 200, 0]),
    ("blinking off", [0, 120, 40]),
    ("blinking on, forces births", [254, 140, 0]),
    ("blinking off, forces births", [140, 70, 0]),
    ("kills and forces births", [0, 0, 254]),
    ("on, no births unaided", [192, 192, 192]),
    ("on, kills, no births unaided", [128, 128, 128]),
    ("on for births", [254, 112, 140]),
    ("on for survival", [174, 0, 168]),
    ("blinking, on for births", [0, 152, 127]),
    ("blinking, on for survival", [0, 73, 59]),
];
