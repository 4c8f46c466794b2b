//! Each text format, as its definition has it.

use lidka_formats::Loader;
use lidka_pattern::{BigInt, BigUint, Pattern};
use proptest::prelude::*;

use crate::support::{cells, document, glider_at};

#[test]
fn rle_keeps_its_words_position_and_generation() {
    let read = document(
        "#CXRLE Pos=-7000000001,5 Gen=100000000000000000000\n#N Glider\n#O Guy\n#C  indented\n\
         x = 3, y = 3, rule = 23/36\nbo$2bo$\n#C inside\n3o! after\nmore",
    );
    assert_eq!(read.world.pattern, glider_at(-7_000_000_001, 5));
    assert_eq!(read.world.generation, BigUint::from(10u8).pow(20));
    assert_eq!(read.world.rule.to_string(), "B36/S23");
    assert_eq!(read.metadata.name.as_deref(), Some("Glider"));
    assert_eq!(read.metadata.author.as_deref(), Some("Guy"));
    assert_eq!(read.metadata.comments, [" indented", "inside", "after", "more"]);
}

#[test]
fn rle_states_run_up_to_255() {
    let rle = "x = 0, y = 0, rule = /2/256\n.A2X$pA2.yOp\nX!";
    let expected = [(1, 0, 1), (2, 0, 24), (3, 0, 24), (0, 1, 25), (3, 1, 255), (4, 1, 48)];
    assert_eq!(cells(rle), expected);
}

#[test]
fn rle_has_old_spellings() {
    assert_eq!(document("x = 1, y = 1\nbx$2by$\nxzo!").world.pattern, glider_at(0, 0));
    assert_eq!(document("#r 23/36\nx = 1, y = 1\no!").world.rule.to_string(), "B36/S23");
    assert_eq!(cells("#P -4 2\nx = 1, y = 1\no!"), [(-4, 2, 1)]);
    // Golly ignores both of these.
    assert_eq!(cells("#R -4 2\n#CXRLE Pos=9,9\nx = 1, y = 1\no!"), [(0, 0, 1)]);
}

#[test]
fn the_rule_ends_where_its_own_punctuation_does() {
    for (header, rule) in [
        ("rule = B36 / S23", "B36/S23"),
        ("rule = B3/S23 : T8, 9,", "B3/S23:T8,9"),
        ("rule = B36/S23, h = 4", "B36/S23"),
        ("h = 4, rule = B36/S23 from a forum", "B36/S23"),
        ("rule = Day & Night", "B3678/S34678"),
        ("rule = Life", "B3/S23"),
        ("rule =", "B3/S23"),
    ] {
        assert_eq!(document(format!("x = 1, y = 1, {header}\no!")).world.rule.to_string(), rule);
    }
}

#[test]
fn a_bounded_grid_centres_what_fits_and_clips_the_rest() {
    let on_grid = |header: &str| document(format!("{header}, rule = B3/S23:T10,8\nbo$2bo$3o!"));
    assert_eq!(on_grid("x = 3, y = 3").world.pattern, glider_at(-1, -1));
    assert_eq!(on_grid("x = 0, y = 0").world.pattern, glider_at(-5, -4));
    assert_eq!(on_grid("x = 11, y = 3").world.pattern, glider_at(-5, -4));
    assert_eq!(on_grid("#CXRLE Pos=1,1\nx = 3, y = 3").world.pattern, glider_at(1, 1));

    let clipped = document("x = 5, y = 1, rule = B3/S23:P2,0\n5o!");
    assert_eq!(clipped.world.pattern, Pattern::from_points([(-1, 0), (0, 0)]));
    assert_eq!(clipped.warnings, ["cells outside the grid were dropped: 3"]);
}

#[test]
fn a_loader_replaces_or_supplies_the_rule_and_grid() {
    let rule = |text| Some(Loader::default().find_rule(text).unwrap().into());
    let rule_of =
        |loader: &Loader, text: &str| loader.read(text.as_bytes()).unwrap().world.rule.to_string();
    let replacing = Loader { rule: rule("B2/S"), ..Loader::default() };
    assert_eq!(rule_of(&replacing, "x = 1, y = 1, rule = Unheard:T4,4\no!"), "B2/S");
    let wiring = Loader { rule: rule("WireWorld"), ..Loader::default() };
    assert_eq!(wiring.read(b"ABC!").unwrap().world.pattern.highest_state(), 3);
    let supplying = Loader { fallback_rule: rule("B2/S"), ..Loader::default() };
    assert_eq!(rule_of(&supplying, "o!"), "B2/S");
    assert_eq!(rule_of(&supplying, "x = 1, y = 1, rule = B3/S23\no!"), "B3/S23");
    let board = Loader {
        board: rule("B3/S23:P50,40")
            .map(|rule: std::sync::Arc<lidka_rules::Rule>| *rule.topology()),
        ..Loader::default()
    };
    assert_eq!(rule_of(&board, "o!"), "B3/S23:P50,40");
    assert_eq!(rule_of(&board, "x = 1, y = 1, rule = B3/S23:T4,4\no!"), "B3/S23:T4,4");
    assert_eq!(board.resolve_name("glider").unwrap().world.pattern, glider_at(-1, -1));
}

#[test]
fn plaintext_counts_empty_lines_as_rows() {
    let read = "!Name: Pair\n!Author: Anon\n!two cells\nO\n\n!between\n .*\n";
    assert_eq!(cells(read), [(0, 0, 1), (2, 2, 1)]);
    let metadata = document(read).metadata;
    assert_eq!((metadata.name.unwrap(), metadata.author.unwrap()), ("Pair".into(), "Anon".into()));
    assert_eq!(metadata.comments, ["two cells", "between"]);
}

#[test]
fn plaintext_may_be_drawn_with_other_symbols() {
    for symbol in ["O", "*", "o", "x", "X", "#", "■"] {
        let glider = ".O\n..O\nOOO\n".replace('O', symbol);
        assert_eq!(document(glider).world.pattern, glider_at(0, 0), "{symbol}");
        assert_eq!(cells("O.\n.O".replace('O', symbol)), [(0, 0, 1), (1, 1, 1)], "{symbol}");
    }
    assert_eq!(cells("$.*"), [(11, 0, 1)]);
}

#[test]
fn dblife_has_counts_and_editor_commands() {
    assert_eq!(cells("! rake\n5k10h@!\n23.O.2O\n"), [(23, 1, 1), (25, 1, 1), (26, 1, 1)]);
}

#[test]
fn life_105_places_blocks() {
    let text = "#Life 1.05\n#D two blocks\n#R 23/36\n#P -1 -1\n.*\n\n.\n*\n#P\n*\n#P 10 0\n*\n";
    assert_eq!(cells(text), [(0, -1, 1), (10, 0, 1), (-1, 1, 1), (-1, 2, 1)]);
    assert_eq!(document(text).world.rule.to_string(), "B36/S23");
    assert_eq!(document(text).metadata.comments, ["two blocks"]);
    assert_eq!(document("#Life 1.05\n#N\n*").metadata.name, None);
    assert_eq!(cells("#P 3 4\n.*"), [(4, 4, 1)]);
}

#[test]
fn life_106_lists_cells_in_any_order() {
    let expected = [(7, -9_000_000_000, 1), (-1, 2, 1)];
    assert_eq!(cells("#Life 1.06\n -1 2\n7\t-9000000000\n-1, 2\n"), expected);
    assert_eq!(cells("-1 2\n7 -9000000000\n"), expected);
}

#[test]
fn macrocell_roots_are_centred_one_row_down() {
    let read = document("[M2] (x)\n#R B36/S23\n#G 12\n#N G\n.*$..*$***$\n4 0 0 0 1\n");
    assert_eq!(read.world.pattern, glider_at(0, 1));
    assert_eq!(
        (read.world.generation, read.world.rule.to_string()),
        (12u8.into(), "B36/S23".into())
    );
    assert_eq!(read.metadata.name.as_deref(), Some("G"));
    assert_eq!(cells("[M2]\n#R /2/4\n1 0 3 1 0\n"), [(0, 0, 3), (-1, 1, 1)]);
    assert_eq!(cells("[M2]\n1 1 0 0 0\n2 0 0 0 1\n"), [(0, 1, 1)]);
    assert_eq!(cells("[M2]\n#R B3/S23\n"), []);
}

#[test]
fn macrocell_is_not_expanded() {
    let levels: String =
        (4..=200).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let pattern = document(format!("[M2]\n*$\n{levels}")).world.pattern;
    assert_eq!(pattern.population(), BigUint::from(4u8).pow(197));
    assert_eq!(pattern.bounds().unwrap().x, -(BigInt::from(1) << 199u32));
}

#[test]
fn a_lost_tail_is_pointed_out() {
    assert_eq!(document("[M2]\n*$\n4 1 0 0 0\n**$\n").warnings.len(), 1);
    assert_eq!(document("x = 3, y = 3\nbo$2bo").warnings.len(), 1);
    assert!(document("x = 3, y = 3\nbo$2bo$3o").warnings.is_empty());
}

#[test]
fn mcell_boards_are_bounded_and_centre_the_pattern() {
    let text = "#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#BOARD 10x8\n#WRAP 1\n#SPEED 20\n\
                #D A note\n#L .A$2\n#L BaA";
    assert_eq!(document(text).world.rule.to_string(), "345/2/4:T10,8");
    assert_eq!(document(text).metadata.comments, ["A note"]);
    // State 25 is too high for the rule, so it becomes 1.
    assert_eq!(cells(text), [(0, -1, 1), (-1, 0, 2), (0, 0, 2), (1, 0, 1)]);
}

#[test]
fn mcell_tables_map_to_golly_rules() {
    let table = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    let history = |more: &str| format!("#MCell 4\n#GAME Rules table\n#RULE {table}{more}\n#L CEH");
    assert_eq!(document(history("")).world.rule.to_string(), "LifeHistory");
    assert_eq!(cells(history(",")), [(0, 0, 5), (1, 0, 3), (2, 0, 4)]);
    let named = "#MCell 4\n#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0,0\n#L 2C";
    assert_eq!(document(named).world.rule.to_string(), "WireWorld");
}

proptest! {
    #![proptest_config(lidka_oracle::config(200))]

    /// Lengths lie on both sides of the fast path's limit, and lines break anywhere.
    #[test]
    fn rle_runs_land_where_they_should(
        runs in prop::collection::vec((prop_oneof![1i64..4, 28i64..70], "[bbboo$]"), 0..80),
        line_length in 1usize..30,
    ) {
        let (mut x, mut y, mut body, mut expected) = (0, 0, String::new(), Vec::new());
        for (length, symbol) in runs {
            body += &if length == 1 { symbol.clone() } else { format!("{length}{symbol}") };
            if symbol == "o" {
                expected.extend((x..x + length).map(|x| (x, y, 1)));
            }
            (x, y) = if symbol == "$" { (0, y + length) } else { (x + length, y) };
        }
        let lines: Vec<&[u8]> = body.as_bytes().chunks(line_length).collect();
        prop_assert_eq!(cells([b"x=0,y=0\n".to_vec(), lines.join(&b'\n')].concat()), expected);
    }
}
