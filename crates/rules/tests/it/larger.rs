//! Larger than Life.

use lidka_rules::{RangeRule, Transition};

use crate::{Dice, rule};

fn range_rule(text: &str) -> RangeRule {
    match rule(text).transition() {
        Transition::Range(range) => range.clone(),
        other => panic!("{text} compiled to {other:?}"),
    }
}

#[test]
fn neighbourhoods_have_their_shapes() {
    let pictures = [
        ("M", "11111 11111 11011 11111 11111"),
        ("N", "00100 01110 11011 01110 00100"),
        ("C", "01110 11111 11011 11111 01110"),
        ("2", "00100 01110 11011 01110 00100"),
        ("+", "00100 00100 11011 00100 00100"),
        ("X", "10001 01010 00000 01010 10001"),
        ("*", "10101 01110 11011 01110 10101"),
        ("#", "01010 11111 01010 11111 01010"),
        ("B", "01010 10101 01010 10101 01010"),
        ("D", "10101 01010 10001 01010 10101"),
        ("H", "11100 11110 11011 01111 00111"),
        ("A", "10100 01100 11011 00110 00101"),
        ("3", "00100 00100 11000 00010 00001"),
        ("L", "011111110 111111111 111101111 011111110 001111100"),
        ("G", "12321 24642 36963 24642 12321"),
        ("@C00801", "11000 00000 00010 00000 00001"),
        ("W1234500000007000000000009", "12345 00000 00700 00000 0000-1"),
    ];
    for (letter, picture) in pictures {
        let rule = range_rule(&format!("R2,C2,S,B1,N{letter}"));
        let reach = rule.reach().cast_signed();
        let row =
            |dy| (-reach..=reach).map(|dx| rule.weight(dx, dy).to_string()).collect::<String>();
        assert_eq!((-2..=2).map(row).collect::<Vec<_>>().join(" "), picture, "{letter}");
    }
}

#[test]
fn the_notations_agree_about_the_centre() {
    let hrot = range_rule("R5,C2,S33-57,B34-45");
    assert_eq!(range_rule("R5,C0,M1,S34..58,B34..45,NM"), hrot);
    assert_eq!(range_rule("R5,C1,M0,S33..57,B34..45,NM"), hrot);
    assert_eq!([32, 33, 57, 58].map(|sum| hrot.next(1, sum, false)), [0, 1, 1, 0]);
}

#[test]
fn range_one_is_a_small_rule() {
    let pairs = [
        ("R1,C0,M1,S3..4,B3..3,NM", "Life"),
        ("R1,C4,S3-5,B2", "345/2/4"),
        ("R1,C2,S3-4,B2,NH", "B2/S34H"),
        ("R1,C2,S1,B0,2,NN", "B02/S1V"),
        ("R1,C2,S2,8,B0-1,3", "B013/S28"),
        ("R1,C2,S2-3,B3,NW010101010001010101", "Life"),
    ];
    for (larger, small) in pairs {
        assert_eq!(rule(larger).transition(), rule(small).transition(), "{larger}");
    }
}

#[test]
fn states_can_have_weights_even_empty_space() {
    let rule = rule("R1,C3,S9-12,B14-15,NW111101111,132");
    let mut dice = Dice(2);
    for _ in 0..500 {
        let cells: [u8; 9] = std::array::from_fn(|_| dice.below(3) as u8);
        let weight = |cell: usize| if cell == 4 { 0 } else { [1, 3, 2][usize::from(cells[cell])] };
        let expected = match (cells[4], (0..9).map(weight).sum()) {
            (0, 14..=15) | (1, 9..=12) => 1,
            (1, _) => 2,
            _ => 0,
        };
        assert_eq!(crate::next(&rule, cells), expected, "{cells:?}");
    }
}
