//! Patterns that grow without end.

use super::Behaviour::{Fires, Grows, Puffs};
use super::{Entry, Kind, LIFE};

pub(super) const GUNS: &[Entry] = &[
    Entry {
        id: "gosper-glider-gun",
        name: "Gosper glider gun",
        kind: Kind::Gun,
        description: "Two queen bees meet and make a glider: the first proof that Life can grow \
                      for ever.",
        discoverer: Some("Bill Gosper"),
        behaviour: Fires { period: 30 },
        rule: LIFE,
        rle: "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$\
              10bo5bo7bo$11bo3bo$12b2o!",
    },
    Entry {
        id: "simkin-glider-gun",
        name: "Simkin glider gun",
        kind: Kind::Gun,
        description: "A Herschel bounces between two sets of blocks and sheds gliders as it goes.",
        discoverer: Some("Michael Simkin"),
        behaviour: Fires { period: 120 },
        rule: LIFE,
        rle: "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$\
              20b2o$20bo$21b3o$23bo!",
    },
];

pub(super) const PUFFERS: &[Entry] = &[
    Entry {
        id: "puffer-1",
        name: "Puffer 1",
        kind: Kind::Puffer,
        description: "The first ship found that leaves a trail.",
        discoverer: Some("Bill Gosper"),
        behaviour: Puffs { period: 128, dx: 0, dy: -64 },
        rule: LIFE,
        rle: "b3o6bo5bo6b3o$o2bo5b3o3b3o5bo2bo$3bo4b2obo3bob2o4bo$3bo19bo$3bo2bo13bo2bo$\
              3bo2b2o11b2o2bo$2bo3b2o11b2o3bo!",
    },
    Entry {
        id: "puffer-2",
        name: "Puffer 2",
        kind: Kind::Puffer,
        description: "A B-heptomino between two escorts, whose smoke takes thousands of \
                      generations to find its rhythm.",
        discoverer: Some("Bill Gosper"),
        behaviour: Puffs { period: 140, dx: 0, dy: -70 },
        rule: LIFE,
        rle: "b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!",
    },
    Entry {
        id: "blinker-puffer",
        name: "Blinker puffer",
        kind: Kind::Puffer,
        description: "Lays a neat row of blinkers.",
        discoverer: Some("Robert Wainwright"),
        behaviour: Puffs { period: 8, dx: -4, dy: 0 },
        rule: LIFE,
        rle: "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!",
    },
    Entry {
        id: "space-rake",
        name: "Space rake",
        kind: Kind::Puffer,
        description: "A gun on the move: it fires gliders as it flies.",
        discoverer: None,
        behaviour: Puffs { period: 20, dx: 10, dy: 0 },
        rule: LIFE,
        rle: "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$\
              7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!",
    },
];

pub(super) const GROWTH: &[Entry] = &[
    Entry {
        id: "ten-cell-growth",
        name: "Ten-cell infinite growth",
        kind: Kind::Growth,
        description: "Ten cells that turn into a switch engine and lay blocks for ever.",
        discoverer: Some("Paul Callahan"),
        behaviour: Grows,
        rule: LIFE,
        rle: "6bo$4bob2o$4bobo$4bo$2bo$obo!",
    },
    Entry {
        id: "five-by-five-growth",
        name: "Five-by-five infinite growth",
        kind: Kind::Growth,
        description: "Endless growth from a square five cells wide.",
        discoverer: Some("Paul Callahan"),
        behaviour: Grows,
        rule: LIFE,
        rle: "3obo$o$3b2o$b2obo$obobo!",
    },
    Entry {
        id: "one-row-growth",
        name: "One-row infinite growth",
        kind: Kind::Growth,
        description: "A single row of cells that sends out two switch engines.",
        discoverer: Some("Paul Callahan"),
        behaviour: Grows,
        rule: LIFE,
        rle: "8ob5o3b3o6b7ob5o!",
    },
    Entry {
        id: "max",
        name: "Max",
        kind: Kind::Growth,
        description: "Spreads in all four directions and fills the plane with stripes.",
        discoverer: Some("Tim Coe"),
        behaviour: Grows,
        rule: LIFE,
        rle: "18bo$17b3o$12b3o4b2o$11bo2b3o2bob2o$10bo3bobo2bobo$10bo4bobobobob2o$\
              12bo4bobo3b2o$4o5bobo4bo3bob3o$o3b2obob3ob2o9b2o$o5b2o5bo$bo2b2obo2bo2bob2o$\
              7bobobobobobo5b4o$bo2b2obo2bo2bo2b2obob2o3bo$o5b2o3bobobo3b2o5bo$\
              o3b2obob2o2bo2bo2bob2o2bo$4o5bobobobobobo$10b2obo2bo2bob2o2bo$13bo5b2o5bo$\
              b2o9b2ob3obob2o3bo$2b3obo3bo4bobo5b4o$2b2o3bobo4bo$2b2obobobobo4bo$\
              5bobo2bobo3bo$4b2obo2b3o2bo$6b2o4b3o$7b3o$8bo!",
    },
];
