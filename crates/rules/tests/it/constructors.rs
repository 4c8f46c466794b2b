//! The JvN family, through the things that its machines do.

use lidka_rules::Rule;

use crate::{next, rule};

const EAST: u8 = 9;
const NORTH: u8 = 10;
const WEST: u8 = 11;
const SOUTH: u8 = 12;
const EXCITED: u8 = 4;
const SPECIAL: u8 = 8;
const CONFLUENT: u8 = 25;

/// A row of cells after a wire from the west has sent it `bits`, and as many zeros as it needs.
fn after_signal(rule: &Rule, row: &[u8], bits: &str) -> Vec<u8> {
    let mut row = row.to_vec();
    for bit in bits.chars().chain(['0'; 8]) {
        let line = [&[if bit == '1' { EAST + EXCITED } else { EAST }], &row[..], &[0]].concat();
        row = line.windows(3).map(|w| next(rule, [0, 0, 0, w[0], w[1], w[2], 0, 0, 0])).collect();
    }
    row
}

fn among(rule: &Rule, centre: u8, [north, west, east, south]: [u8; 4]) -> u8 {
    next(rule, [0, north, 0, west, centre, east, 0, south, 0])
}

#[test]
fn von_neumanns_codes_build_each_part() {
    let codes = ["10000", "10001", "1001", "1010", "1011", "1100", "1101", "1110", "1111"];
    let parts = [EAST, NORTH, WEST, SOUTH, 17, 18, 19, 20, CONFLUENT];
    for name in ["JvN29", "Nobili32"] {
        assert_eq!(codes.map(|code| after_signal(&rule(name), &[EAST, 0], code)[1]), parts);
    }
}

#[test]
fn pulses_destroy_the_other_kind() {
    let jvn = rule("JvN29");
    let (ordinary, special) = ([0, EAST + EXCITED, 0, 0], [0, EAST + EXCITED + SPECIAL, 0, 0]);
    assert_eq!(
        [NORTH, WEST, NORTH + SPECIAL].map(|c| among(&jvn, c, ordinary)),
        [NORTH + EXCITED, WEST, 0]
    );
    assert_eq!([NORTH, CONFLUENT].map(|c| among(&jvn, c, special)), [0, 0]);
}

#[test]
fn confluent_cells_are_slow_and_gates() {
    for name in ["JvN29", "Nobili32", "Hutton32"] {
        let rule = rule(name);
        assert_eq!(among(&rule, CONFLUENT, [SOUTH, EAST + EXCITED, EAST, 0]), CONFLUENT);
        assert_eq!(among(&rule, CONFLUENT, [SOUTH + EXCITED, EAST + EXCITED, EAST, 0]), 26);
        assert_eq!([26, 27].map(|c| among(&rule, c, [0, EAST, EAST, 0])), [27, CONFLUENT]);
        assert_eq!([26, 27].map(|c| among(&rule, EAST, [0, c, 0, 0])), [EAST, EAST + EXCITED]);
    }
}

#[test]
fn wires_cross_only_in_the_larger_rules() {
    let crossing = [SOUTH, EAST + EXCITED, EAST, SOUTH];
    let results =
        ["JvN29", "Nobili32", "Hutton32"].map(|name| among(&rule(name), CONFLUENT, crossing));
    assert_eq!(results, [CONFLUENT, 29, 29]);
    assert_eq!(among(&rule("Nobili32"), EAST, [0, 29, 0, 0]), EAST + EXCITED);
    assert_eq!(among(&rule("Nobili32"), SOUTH, [29, 0, 0, 0]), SOUTH);
    assert_eq!(among(&rule("Nobili32"), 27, [0; 4]), 27);
}

#[test]
fn huttons_arm_advances_or_writes_and_retracts() {
    let arm = |bits| after_signal(&rule("Hutton32"), &[EAST, EAST, 0], bits);
    assert_eq!(
        ["100000", "100010", "10100"].map(arm),
        [EAST, NORTH, SOUTH].map(|tip| [EAST, EAST, tip])
    );
    let codes =
        ["100001", "100011", "10011", "10101", "101101", "110001", "110101", "111001", "1111"];
    let parts = [EAST, NORTH, WEST, SOUTH, 17, 18, 19, 20, CONFLUENT];
    assert_eq!(codes.map(arm), parts.map(|part| [EAST, 0, part]));
}
