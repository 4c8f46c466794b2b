//! What is written reads back the same.

use lidka_formats::{Document, ErrorKind, Format, Loader, Metadata, read, to_rle, write};
use lidka_oracle::{any_topology, life_like_rule, small_world, world};
use lidka_pattern::{BigInt, BigPoint, BigRect, BigUint, Pattern, World};
use lidka_rules::Rule;
use proptest::prelude::*;

use crate::support::{FALL_RULE, assert_says, document, glider_at};

fn metadata() -> impl Strategy<Value = Metadata> {
    let words = || prop::option::of("[A-Zé#!][a-z $#!]{0,9}[a-z]");
    let awkward = [
        "",
        "  indented",
        "x = 1, y = 1",
        "3o$3o!",
        "[code]",
        "@RULE R",
        "#Life 1.06",
        "lidka: Gen=9",
    ];
    let comment = prop::sample::select(awkward.map(String::from).to_vec());
    (words(), words(), prop::collection::vec(comment, 0..4))
        .prop_map(|(name, author, comments)| Metadata { name, author, comments })
}

#[track_caller]
fn assert_survives(document: &Document, format: Format) {
    let bytes = write(document, format).unwrap();
    assert_eq!(read(&bytes).as_ref(), Ok(document), "{}", String::from_utf8_lossy(&bytes));
}

proptest! {
    #![proptest_config(lidka_oracle::config(120))]

    #[test]
    fn any_world_survives_rle_and_macrocell(world in small_world(), metadata in metadata()) {
        let document = Document::new(world, metadata);
        assert_survives(&document, Format::Rle);
        assert_survives(&document, Format::Macrocell);
    }

    #[test]
    fn a_two_state_world_survives_every_format(
        world in world(life_like_rule(), any_topology()),
        metadata in metadata(),
    ) {
        let document = Document::new(world, metadata);
        Format::ALL.into_iter().for_each(|format| assert_survives(&document, format));
    }
}

#[test]
fn an_empty_world_survives_every_format() {
    let empty = World::new(Pattern::empty(), Rule::life()).into();
    Format::ALL.into_iter().for_each(|format| assert_survives(&empty, format));
}

#[test]
fn positions_and_generations_may_be_of_any_size() {
    let far = BigInt::from(1) << 300u32;
    let pattern = glider_at(0, 0).shifted(&BigPoint::new(-&far, far));
    let world =
        World { generation: BigUint::from(7u8).pow(99), ..World::new(pattern, Rule::life()) };
    let document = world.into();
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext] {
        assert_survives(&document, format);
    }
    assert_says(write(&document, Format::Life106), "too far out");
}

#[test]
fn only_macrocell_holds_a_vast_pattern() {
    let side = BigUint::from(3u8).pow(50);
    let square = Pattern::filled(&BigRect::new(-5, 9, side.clone(), side), 1);
    let document = World::new(square, Rule::life()).into();
    assert_survives(&document, Format::Macrocell);
    assert_says(write(&document, Format::Rle), "use macrocell");

    let pair = Pattern::from_points([(0, 0), (1 << 40, 1 << 40)]);
    let document = World::new(pair, Rule::life()).into();
    assert_survives(&document, Format::Rle);
    assert_says(write(&document, Format::Plaintext), "limit of 512 MiB");
}

#[test]
fn a_two_state_format_refuses_higher_states() {
    let wire = document("x = 2, y = 1, rule = WireWorld\nAC!");
    for format in [Format::Plaintext, Format::Life105, Format::Life106] {
        assert_eq!(write(&wire, format).unwrap_err().kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn a_rule_file_travels_with_a_saved_pattern_but_not_with_copied_cells() {
    let sand = document(format!("x = 1, y = 1, rule = Fall\nA!\n{FALL_RULE}"));
    assert_survives(&sand, Format::Rle);
    assert_survives(&sand, Format::Macrocell);

    let copied = to_rle(&sand).unwrap();
    assert_eq!(copied, "x = 1, y = 1, rule = Fall\nA!\n");
    let pasting = Loader { fallback_rule: Some(sand.world.rule.clone()), ..Loader::default() };
    assert_eq!(pasting.read(copied.as_bytes()), Ok(sand));
}

#[test]
fn line_breaks_in_a_name_cannot_become_cells() {
    let metadata = Metadata {
        name: Some("a\nx = 1, y = 1\n9o!".into()),
        comments: vec!["b\r9o!\nOOO".into()],
        ..Metadata::default()
    };
    let document = Document::new(World::new(glider_at(0, 0), Rule::life()), metadata);
    for format in Format::ALL {
        assert_eq!(read(&write(&document, format).unwrap()).unwrap().world, document.world);
    }
}

#[test]
fn the_text_is_what_golly_writes() {
    let text = |input, format| String::from_utf8(write(&document(input), format).unwrap()).unwrap();
    let rle = "#CXRLE Pos=0,1 Gen=4\n#N G\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
    assert_eq!(text(rle, Format::Rle), rle);
    let macrocell = "#R B3/S23\n#G 4\n#N G\n.*$..*$***$\n4 1 0 0 0\n5 0 0 0 2\n";
    assert!(text(rle, Format::Macrocell).ends_with(macrocell));
    assert_eq!(text("b2o!", Format::Life106), "#Life 1.06\n1 0\n2 0\n");
    assert_eq!(text("obo$bo!", Format::Life105), "#Life 1.05\n#P 0 0\n*.*\n.*\n");
    let long = format!("{}!", "12bo".repeat(99));
    assert!(text(&long, Format::Rle).lines().all(|line| line.len() <= 70));
}
