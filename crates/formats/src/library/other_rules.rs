//! Patterns that show off rules other than Life.

use super::Behaviour::{Oscillates, Replicates, Travels};
use super::{Entry, Kind};

pub(super) const OTHER_RULES: &[Entry] = &[
    Entry {
        id: "replicator",
        name: "HighLife replicator",
        kind: Kind::OtherRule,
        description: "Makes two of itself, and so does each copy.",
        discoverer: Some("Nathan Thompson"),
        behaviour: Replicates { generation: 12 },
        rule: "B36/S23",
        rle: "2b3o$bo2bo$o3bo$o2bo$3o!",
    },
    Entry {
        id: "bomber",
        name: "HighLife bomber",
        kind: Kind::OtherRule,
        description: "A replicator that a blinker turns into a spaceship.",
        discoverer: Some("Nathan Thompson"),
        behaviour: Travels { period: 48, dx: -8, dy: -8 },
        rule: "B36/S23",
        rle: "b3o$o5b2o$o4bo$o8bo$9bo$2bo6bo$bo$bo4$5bobo$5b3o$5b2o!",
    },
    Entry {
        id: "seeds-moon",
        name: "Seeds moon",
        kind: Kind::OtherRule,
        description: "Every cell dies at once in this rule, yet the shape runs on at the speed of \
                      light.",
        discoverer: None,
        behaviour: Travels { period: 1, dx: -1, dy: 0 },
        rule: "B2/S",
        rle: "bo$o$o$bo!",
    },
    Entry {
        id: "brain-glider",
        name: "Brian's Brain glider",
        kind: Kind::OtherRule,
        description: "Two firing cells, chased by the two that just fired.",
        discoverer: None,
        behaviour: Travels { period: 1, dx: 0, dy: -1 },
        rule: "/2/3",
        rle: "2A$2B!",
    },
    Entry {
        id: "wireworld-clock",
        name: "WireWorld clock",
        kind: Kind::OtherRule,
        description: "An electron runs round a loop of wire.",
        discoverer: None,
        behaviour: Oscillates { period: 10 },
        rule: "WireWorld",
        rle: ".BA2C$C4.C$.4C!",
    },
];
