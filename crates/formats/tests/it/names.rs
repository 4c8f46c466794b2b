//! Built-in names, apgcodes and numbers.

use std::fs;

use lidka_formats::number::{grouped, parse};
use lidka_formats::{ErrorKind, Loader, apgcode};
use lidka_pattern::{BigUint, Pattern};
use proptest::prelude::*;
use tempfile::tempdir;

use crate::support::{assert_says, cells, document, glider_at};

#[test]
fn built_in_names_forgive_case_and_punctuation() {
    let name_of = |name| Loader::default().resolve(name).unwrap().metadata.name.unwrap();
    assert_eq!(name_of("R_Pentomino"), "R-pentomino");
    assert_eq!(name_of("lightweight spaceship"), "Lightweight spaceship");
    assert_eq!(name_of("glider-gun"), "Gosper glider gun");
    assert!(Loader::default().resolve("empty").unwrap().world.pattern.is_empty());
}

#[test]
fn a_mistyped_name_gets_the_nearest() {
    let loader = Loader::default();
    assert_says(loader.resolve("pulser"), "did you mean \"pulsar\"?");
    assert_says(loader.resolve_name("gosper-glider-gnu"), "did you mean \"gosper-glider-gun\"?");
    assert!(!loader.resolve("qqqq").unwrap_err().to_string().contains("mean"));

    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    fs::write(path("breeder.rle"), "bo$2bo$3o!").unwrap();
    assert_says(loader.resolve(&path("breder.rle")), "breeder.rle\"?");
    assert_says(loader.resolve(&path("")), "this is a folder");
    assert_eq!(loader.resolve(&path("breeder.rle")).unwrap().world.pattern, glider_at(0, 0));
    assert_eq!(loader.resolve_name(&path("breeder.rle")).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn apgcodes_hold_cells() {
    assert_eq!(cells("xq4_153"), [(0, 0, 1), (1, 0, 1), (2, 0, 1), (2, 1, 1), (1, 2, 1)]);
    assert_eq!(cells("xs3_1w1x0y01zz2"), [(0, 0, 1), (3, 0, 1), (12, 0, 1), (0, 11, 1)]);
    assert_eq!(cells("xp2_11_01/g4b2s"), [(0, 0, 1), (1, 0, 3)]);
    assert_eq!(document("xp2_7/b36s23").world.rule.to_string(), "B36/S23");
    assert_says(Loader::default().resolve("yl144_1_16_afb5f3db"), "holds no cells");
    assert_says(apgcode::decode("xs4_3-3"), "stray symbol '-'");
    assert_says(apgcode::decode("xs4_3y"), "cut short");
}

#[test]
fn gaps_take_their_shortest_spelling() {
    for (gap, code) in [(0, "11"), (1, "101"), (2, "1w1"), (3, "1x1"), (4, "1y01"), (41, "1yzw1")] {
        assert_eq!(apgcode::wechsler([(gap + 1, 0), (0, 0)]), code);
    }
}

proptest! {
    #![proptest_config(lidka_oracle::config(100))]

    #[test]
    fn wechsler_round_trips(cells in prop::collection::vec((0u32..120, 0u32..30), 0..40)) {
        let decoded = apgcode::decode(&format!("xs1_{}", apgcode::wechsler(cells.clone())));
        let expected = Pattern::from_points(cells.into_iter().map(|(x, y)| (x.into(), y.into())));
        prop_assert_eq!(decoded, Ok(expected));
    }
}

#[test]
fn numbers_have_many_spellings() {
    for text in ["1000000", "1,000,000", "1_000_000", "1 000 000", "1e6", "1E+6", "0.10e7", "10^6"]
    {
        assert_eq!(parse(text), Ok(1_000_000u32.into()), "{text}");
    }
    assert_eq!(parse("2^100"), Ok(BigUint::from(1u8) << 100));
    for text in
        ["", "-1", "+", "1.5", "1.000", "1,5", "1,00,000", "1.25e1", "1e-3", "e5", "2^", "0x10"]
    {
        assert_says(parse(text), "is not a whole number");
    }
    for text in ["1e10000", "2^99999999999", "9^999999999"] {
        assert_says(parse(text), "the limit is 10,000 digits");
    }
}

#[test]
fn digits_are_grouped_in_threes() {
    assert_eq!([0, 999, 1000, -123_456].map(|n| grouped(&n)), ["0", "999", "1,000", "-123,456"]);
}
