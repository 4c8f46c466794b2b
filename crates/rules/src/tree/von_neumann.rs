//! Von Neumann's 29-state automaton, and Nobili's, which adds crossings.
//!
//! Pulses run along arrows, which are ordinary or special. A pulse of one kind destroys an arrow of
//! the other. Confluent cells delay, split and AND ordinary pulses. A pulse that runs into empty
//! ground sensitises it, and the bits that follow spell out what is built there.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::hutton;
use crate::Rgb;
use crate::looks::Looks;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variant {
    JvN29,
    Nobili32,
    Hutton32,
}

/// Quarter turns anticlockwise from east.
pub(super) type Heading = u8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Ordinary,
    Special,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Arrow {
    pub kind: Kind,
    pub excited: bool,
    pub heading: Heading,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Ground,
    /// The bits received so far, the first of which is always 1.
    Sensitised(u8),
    Arrow(Arrow),
    /// A pulse is `held` for a generation, and then `firing`.
    Confluent {
        held: bool,
        firing: bool,
    },
    /// A confluent cell that is passing a pulse straight on, along one axis or both.
    Crossing {
        across: bool,
        upright: bool,
    },
}

impl Cell {
    pub const QUIET_CONFLUENT: Self = Self::Confluent { held: false, firing: false };

    pub fn quiet(kind: Kind, heading: Heading) -> Self {
        Self::Arrow(Arrow { kind, excited: false, heading: heading % 4 })
    }

    pub fn from_state(state: u8) -> Self {
        let bit = |first: u8, bit: u8| (state - first) >> bit & 1 == 1;
        match state {
            1..=8 => Self::Sensitised(state),
            9..=24 => {
                let kind = if bit(9, 3) { Kind::Special } else { Kind::Ordinary };
                Self::Arrow(Arrow { kind, excited: bit(9, 2), heading: (state - 9) % 4 })
            }
            25..=28 => Self::Confluent { held: bit(25, 0), firing: bit(25, 1) },
            29..=31 => Self::Crossing { across: bit(28, 0), upright: bit(28, 1) },
            _ => Self::Ground,
        }
    }

    fn state(self) -> u8 {
        match self {
            Self::Ground => 0,
            Self::Sensitised(bits) => bits,
            Self::Arrow(Arrow { kind, excited, heading }) => {
                9 + 8 * kind as u8 + 4 * u8::from(excited) + heading
            }
            Self::Confluent { held, firing } => 25 + u8::from(held) + 2 * u8::from(firing),
            Self::Crossing { across, upright } => 28 + u8::from(across) + 2 * u8::from(upright),
        }
    }
}

/// The four neighbours, by the heading that leads to each.
pub(super) struct Sides([Cell; 4]);

impl Sides {
    pub fn toward(&self, heading: Heading) -> Cell {
        self.0[usize::from(heading)]
    }

    /// The arrows that point at the centre: from the west first, then south, east and north.
    pub fn inputs(&self) -> impl Iterator<Item = Arrow> {
        (0..4).filter_map(|heading| match self.toward(heading ^ 2) {
            Cell::Arrow(arrow) if arrow.heading == heading => Some(arrow),
            _ => None,
        })
    }

    pub fn ordinary_inputs(&self) -> impl Iterator<Item = Arrow> {
        self.inputs().filter(|arrow| arrow.kind == Kind::Ordinary)
    }

    /// The sides with arrows that a confluent cell would feed.
    pub fn outputs(&self) -> impl Iterator<Item = Heading> {
        (0..4).filter(|&side| matches!(self.toward(side), Cell::Arrow(a) if a.heading != side ^ 2))
    }

    pub fn pulse(&self, kind: Kind) -> bool {
        self.inputs().any(|arrow| arrow.kind == kind && arrow.excited)
    }

    /// Whether `arrow`, at the centre, gets a pulse to pass on. None comes in by its point.
    pub fn feed(&self, arrow: Arrow) -> bool {
        (0..4).filter(|&side| side != arrow.heading).any(|side| match self.toward(side) {
            Cell::Arrow(other) => other == Arrow { excited: true, heading: side ^ 2, ..arrow },
            Cell::Confluent { firing, .. } => firing,
            Cell::Crossing { across, upright } => [across, upright][usize::from(side % 2)],
            _ => false,
        })
    }

    /// Whether there are ordinary inputs, and all are excited.
    pub fn all_inputs_on(&self) -> bool {
        self.pulse(Kind::Ordinary) && self.ordinary_inputs().all(|arrow| arrow.excited)
    }

    /// What a confluent cell becomes when it acts as a crossing.
    pub fn crossed(&self) -> Cell {
        let along = |axis| self.ordinary_inputs().any(|a| a.excited && a.heading % 2 == axis);
        match (along(0), along(1)) {
            (false, false) => Cell::QUIET_CONFLUENT,
            (across, upright) => Cell::Crossing { across, upright },
        }
    }
}

fn next(cell: Cell, sides: &Sides, variant: Variant) -> Cell {
    let receive = |bits: u8| built(2 * bits + u8::from(sides.inputs().any(|arrow| arrow.excited)));
    match cell {
        Cell::Ground => receive(0),
        Cell::Sensitised(bits) => receive(bits),
        Cell::Arrow(arrow) if sides.inputs().any(|a| a.excited && a.kind != arrow.kind) => {
            Cell::Ground
        }
        Cell::Arrow(arrow) => Cell::Arrow(Arrow { excited: sides.feed(arrow), ..arrow }),
        _ if sides.pulse(Kind::Special) => Cell::Ground,
        _ if variant == Variant::Nobili32 && (0..2).all(|axis| is_wired(sides, axis)) => {
            sides.crossed()
        }
        Cell::Crossing { .. } => Cell::Confluent { held: sides.all_inputs_on(), firing: false },
        Cell::Confluent { held, .. } => {
            // In Nobili's rule, a cell with nowhere to send its pulse remembers it.
            let remembers = variant == Variant::Nobili32 && sides.outputs().next().is_none();
            match sides.all_inputs_on() {
                false if remembers => cell,
                on => Cell::Confluent { held: on, firing: held },
            }
        }
    }
}

/// Whether an ordinary wire runs in on one side and any wire out on the other.
fn is_wired(sides: &Sides, axis: u8) -> bool {
    sides.ordinary_inputs().any(|arrow| arrow.heading % 2 == axis)
        && sides.outputs().any(|side| side % 2 == axis)
}

fn built(bits: u8) -> Cell {
    match bits {
        0 => Cell::Ground,
        1..=0b1000 => Cell::Sensitised(bits),
        0b10000.. => Cell::quiet(Kind::Ordinary, bits - 0b10000),
        0b1001..=0b1010 => Cell::quiet(Kind::Ordinary, bits - 0b1001 + 2),
        0b1011..=0b1110 => Cell::quiet(Kind::Special, bits - 0b1011),
        0b1111 => Cell::QUIET_CONFLUENT,
    }
}

const MEMO_BITS: u32 = 14;

/// One of the three rules. A tree would take too long to build, and machines use few of the 2^25
/// neighbourhoods, so those that turn up are remembered.
#[derive(Clone)]
pub(super) struct Constructor {
    variant: Variant,
    /// Five states and the result, five bits each. Zero is right for empty ground.
    memo: Arc<[AtomicU32; 1 << MEMO_BITS]>,
}

impl Constructor {
    pub fn new(variant: Variant) -> Self {
        Self { variant, memo: Arc::new([const { AtomicU32::new(0) }; _]) }
    }

    #[inline(always)]
    pub fn next(&self, [_, north, _, west, centre, east, _, south, _]: [u8; 9]) -> u8 {
        let states = [centre, east, north, west, south];
        let key = states.into_iter().fold(0, |key, state| key << 5 | u32::from(state));
        let slot = &self.memo[(key.wrapping_mul(0x9E37_79B1) >> (32 - MEMO_BITS)) as usize];
        let known = slot.load(Relaxed);
        if known >> 5 == key { (known % 32) as u8 } else { self.learn(key, slot) }
    }

    #[cold]
    fn learn(&self, key: u32, slot: &AtomicU32) -> u8 {
        let cell = |shift: u32| Cell::from_state((key >> shift) as u8 % 32);
        let (centre, sides) = (cell(20), Sides([15, 10, 5, 0].map(cell)));
        let result = match self.variant {
            Variant::Hutton32 => hutton::next(centre, &sides),
            variant => next(centre, &sides, variant),
        };
        slot.store(key << 5 | u32::from(result.state()), Relaxed);
        result.state()
    }
}

impl PartialEq for Constructor {
    fn eq(&self, other: &Self) -> bool {
        self.variant == other.variant
    }
}

impl Eq for Constructor {}

impl Variant {
    /// Old files use the second name of each.
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "jvn29" | "jvn-29" => Some(Self::JvN29),
            "nobili32" | "jvn-32" => Some(Self::Nobili32),
            "hutton32" | "modjvn-32" => Some(Self::Hutton32),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::JvN29 => "JvN29",
            Self::Nobili32 => "Nobili32",
            Self::Hutton32 => "Hutton32",
        }
    }

    pub fn states(self) -> u16 {
        if self == Self::JvN29 { 29 } else { 32 }
    }

    pub fn looks(self) -> Looks {
        let states: Vec<_> = (1..self.states() as u8).map(describe).collect();
        let states: Vec<_> = states.iter().map(|(name, colour)| (name.as_str(), *colour)).collect();
        Looks::listed("ground", &states)
    }
}

/// The customary hues: ordinary arrows blue and, when excited, green; special ones red and purple.
fn describe(state: u8) -> (String, Rgb) {
    match Cell::from_state(state) {
        Cell::Ground => ("ground".into(), [0; 3]),
        Cell::Sensitised(bits) => (format!("sensitised {bits:b}"), [255, 30 * bits, 0]),
        Cell::Arrow(Arrow { kind, excited, heading }) => {
            let (name, colour): (_, Rgb) = match (kind, excited) {
                (Kind::Ordinary, false) => ("ordinary", [90, 90, 255]),
                (Kind::Ordinary, true) => ("excited ordinary", [30, 200, 40]),
                (Kind::Special, false) => ("special", [255, 60, 60]),
                (Kind::Special, true) => ("excited special", [190, 50, 255]),
            };
            let way = ["east", "north", "west", "south"][usize::from(heading)];
            (format!("{name} {way}"), colour.map(|level| level.saturating_add(18 * heading)))
        }
        Cell::Confluent { held, firing } => {
            let name = format!("confluent {}{}", u8::from(firing), u8::from(held));
            (
                name,
                [[0, 255, 128], [33, 215, 215], [255, 255, 128], [255, 128, 64]]
                    [usize::from(state - 25)],
            )
        }
        Cell::Crossing { upright: false, .. } => ("crossing east-west".into(), [240, 170, 60]),
        Cell::Crossing { across: false, .. } => ("crossing north-south".into(), [250, 200, 90]),
        Cell::Crossing { .. } => ("crossing both ways".into(), [255, 230, 190]),
    }
}
