//! Spellings, canonical strings and mistakes.

use lidka_rules::{NAMED_RULES, Rule, RuleError, Tiling};

use crate::{Dice, rule};

const SPELLINGS: &[(&str, &[&str])] = &[
    (
        "B3/S23",
        &["b3s23", "23/3", "S23/B3", "s32b3", "Life", " life ", "B3 / S23", "B3_S23", "23/3/2"],
    ),
    ("B3/S23", &["B3/23", "S23/3", "B3/S23:", "B3/S23:T0,0", "B3aceijknqry/S23"]),
    ("B234/S", &["B234", "/234"]),
    ("B/S23", &["S23", "23/"]),
    ("B2/S34H", &["b2s34h", "34/2H", "hexagonal life"]),
    ("B13/S012V", &["b13s012v"]),
    ("B2-a/S12", &["B2nkiec/S12", "B2-A/S1ce2"]),
    ("B2ace/S", &["B2-ikn/S"]),
    ("B3-jqry/S", &["B3aceikn/S"]),
    ("/2/3", &["B2/S/3", "B2/S/C3", "B2/S/G3", "g3b2s", "Brian's Brain", "brians-brain"]),
    ("345/2/4H", &["B2/S345/4h"]),
    ("B3678/S34678", &["Day & Night", "day-and-night"]),
    ("B36/S125", &["2x2"]),
    ("B34/S34", &["34 life"]),
    ("W30", &["w30", "rule 30"]),
    ("MAPARYXfg", &["MAPARYXfg=="]),
    ("MAPA///fg/12", &["MAPA///fg==/12"]),
    ("LifeHistory", &["B3/S23History", "lifehistory"]),
    ("B2/S34HSuper", &["34/2hsuper"]),
    ("JvN29", &["jvn29", "JvN-29"]),
    ("WireWorld", &["wireworld"]),
    ("R5,C0,M1,S34..58,B34..45,NM", &["5,34,45,34,58", "r5,c2,m1,s34..58,b34..45,nm"]),
    ("R5,C2,S33-57,B34-45", &["R5,C0,S40-57,33-39,B34-45,NM"]),
    ("R2,C3,S,B1,4-5,N@A5A5A5H", &["r2,c3,s,b5,4,1,n@a5a5a5h"]),
    ("R5,C2,S1,B2:T10,40", &["R5,C2,S1,B2:T0,40", "R5,C2,S1,B2:T3,40"]),
    ("B3/S23:T30,30", &["Life:t30", "Life:T30,"]),
    ("B3/S23:P0,20", &["23/3:p0,20"]),
    ("B3/S23:T30-5,20", &["B3/S23:T30-35,20"]),
    ("B3/S23:K30,20*", &["B3/S23:K30,20"]),
    ("B3/S23:K30*+1,20", &["B3/S23:K30*-7,20"]),
    ("B3/S23:K31*,20", &["B3/S23:K31*+1,20"]),
    ("LifeHistory:C3,4", &["LifeHistory:c3,4"]),
    ("B3/S23:S30", &["B3/S23:S30,30"]),
];

#[test]
fn every_spelling_gives_the_canonical_rule() {
    for &(canonical, spellings) in SPELLINGS {
        assert_eq!(rule(canonical).to_string(), canonical);
        for spelling in spellings {
            assert_eq!(rule(spelling), rule(canonical), "{spelling}");
        }
    }
    assert_eq!(rule("Life"), Rule::life());
}

#[test]
fn errors_point_at_the_wrong_character() {
    // The caret comes just before the character that is blamed.
    let mistakes = [
        "^",
        "B3/S2^9",
        "B3/S23^x",
        "B3/^B3",
        "B1^k/S",
        "B8^c/S",
        "B3/S23Q^Q",
        "B2-^/S",
        "B^7/S2H",
        "B2^a/SV",
        "23^",
        "23/3/^1",
        "23/3/^257",
        "23/3/^",
        "B^0/S2/3",
        "B^03/S23History",
        "W^31",
        "W^300",
        "MAPabc^",
        "B3/S23^é",
        "B3/S23:^X4",
        "B3/S23:T^",
        "B3/S23:T4,^x",
        "B3/S23:T4+1,4^+1",
        "B3/S23:T0^+1,4",
        "B3/S23:K^0,4",
        "B3/S23:K4*,4^*",
        "B3/S23:P4^*,4",
        "B3/S23:S4^,5",
        "B3/S23:T^2000000001",
        "R^501,C2,S1,B1",
        "R2,C^257,S1,B1",
        "R2,C2,S^25,B1",
        "R2,C2,S5-^4,B1",
        "R2,C2,S1^",
        "R2,C2,S1,B1,N^Q",
        "R51,C2,S1,B1,N^G",
        "R2,C2,S1,B1,N@12^",
        "R2,C2,S1,B1:^K9,9",
        "R^2,C3,S1,B0",
    ];
    for mistake in mistakes {
        let error = mistake.replace('^', "").parse::<Rule>().expect_err(mistake);
        assert_eq!(error.position(), mistake.find('^'), "{mistake}: {error}");
    }
}

#[test]
fn an_unknown_name_asks_for_its_file() {
    let message = |text: &str| text.parse::<Rule>().unwrap_err().to_string();
    assert!(message("tlife").ends_with("tlife.rule was not found"));
    assert!(message("HihgLife:T9").ends_with("did you mean \"HighLife\"?"));
    assert!(message(&"x".repeat(100_000)).len() < 600);
}

#[test]
fn a_rule_name_cannot_leave_the_folder() {
    let result = Rule::parse_with(r"../..\secret", |name| {
        assert!(!name.contains(['/', '\\']), "{name}");
        None
    });
    assert!(matches!(result, Err(RuleError::Syntax { .. })));
}

#[test]
fn named_rules_are_listed_canonically() {
    for entry in NAMED_RULES {
        assert_eq!(rule(entry.name).to_string(), entry.rule);
        assert_eq!(rule(entry.rule).common_name(), Some(entry.name));
    }
    assert_eq!(rule("R5,C2,S33-57,B34-45:T99").common_name(), Some("Bosco's Rule"));
}

#[test]
fn mangled_strings_are_refused_or_read_back() {
    let alphabet: Vec<char> = "0123456789BSCRMNWHVGLTKcaek/,.-+*:@=_ é".chars().collect();
    let mut dice = Dice(1);
    for _ in 0..20_000 {
        let mut text: Vec<char> = SPELLINGS[dice.below(SPELLINGS.len())].0.chars().collect();
        for _ in 0..=dice.below(3) {
            let at = dice.below(text.len() + 1);
            let new = alphabet.get(dice.below(alphabet.len() + 12)).copied();
            text.splice(at..text.len().min(at + dice.below(2)), new);
        }
        let text: String = text.into_iter().collect();
        match text.parse::<Rule>() {
            Ok(parsed) => assert_eq!(rule(&parsed.to_string()), parsed, "{text}"),
            Err(error) => assert!(error.position() <= Some(text.chars().count()), "{error}"),
        }
    }
}

#[test]
fn rules_know_their_looks() {
    assert_eq!(rule("Life").colour(1), None);
    assert_eq!(
        [1, 2].map(|state| rule("/2/3").colour(state)),
        [[255, 0, 0], [255, 255, 0]].map(Some)
    );
    assert_eq!(rule("WireWorld").state_name(3), "wire");
    assert_eq!(rule("B2/S34HHistory").tiling(), Tiling::Hexagonal);
    assert_eq!(rule("R2,C2,S1,B1,NL").tiling(), Tiling::Triangular);
    let neighbours = ["Life", "B2/SH", "B2/SV", "W30", "JvN29", "R1,C2,S,B1,NX", "R2,C2,S,B1"];
    assert_eq!(neighbours.map(|text| rule(text).neighbours().len()), [8, 6, 4, 3, 4, 4, 24]);
}
