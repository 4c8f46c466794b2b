//! Random rules of every family, on the open plane. All are written as text and then parsed.

use lidka_rules::{RangeRule, Rule, Transition};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

fn parse(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("a strategy wrote a bad rule: {error}"))
}

/// The rules of all three forms.
pub fn any_rule() -> impl Strategy<Value = Rule> + Clone {
    prop_oneof![4 => local_rule(), 2 => tree_rule(), 1 => range_rule()].boxed()
}

/// Every family that compiles to [`Transition::Local`], with Life itself the most common.
pub fn local_rule() -> impl Strategy<Value = Rule> + Clone {
    let wolfram = (0..128u32).prop_map(|half| parse(&format!("W{}", 2 * half)));
    prop_oneof![
        4 => Just(Rule::life()),
        6 => life_like_rule(),
        2 => map_rule(),
        3 => generations_rule(),
        1 => wolfram,
    ]
    .boxed()
}

/// Two-state B/S rules: totalistic, isotropic, hexagonal and von Neumann, some with B0.
pub fn life_like_rule() -> impl Strategy<Value = Rule> + Clone {
    (conditions(), prop::bool::weighted(0.2)).prop_map(|((births, survivals, suffix), b0)| {
        parse(&format!("B{}{births}/S{survivals}{suffix}", if b0 { "0" } else { "" }))
    })
}

/// Generations rules, with state counts on both sides of powers of two.
pub fn generations_rule() -> impl Strategy<Value = Rule> + Clone {
    (conditions(), select(&[3, 3, 4, 5, 6, 8, 9, 10, 17, 18, 256][..])).prop_map(
        |((births, survivals, suffix), states)| {
            parse(&format!("{survivals}/{births}/{states}{suffix}"))
        },
    )
}

/// Two-state rules with no symmetry; half have B0.
pub fn map_rule() -> impl Strategy<Value = Rule> + Clone {
    const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    (vec(select(BASE64), 86), select(&[86, 86, 22, 6][..])).prop_map(|(data, length)| {
        parse(&format!("MAP{}", String::from_utf8_lossy(&data[..length])))
    })
}

/// Births (never with no neighbours), survivals, and the neighbourhood's letter.
fn conditions() -> impl Strategy<Value = (String, String, &'static str)> + Clone {
    const LETTERS: [&str; 5] = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"];
    let kinds = select(
        &[(8, "", false), (8, "", false), (8, "", true), (6, "H", false), (4, "V", false)][..],
    );
    (kinds, any::<[[u16; 9]; 2]>()).prop_map(
        |((neighbours, suffix, lettered), [births, survivals])| {
            let spell = |dice: [u16; 9], least: usize| -> String {
                // Fewer than half of the counts are chosen, or nearly every rule would fill the plane.
                let counts = (least..=neighbours).filter(|&count| dice[count] % 5 < 2);
                let spelled = counts.map(|count| {
                    let letters = LETTERS[count.min(8 - count)].chars().zip(3..);
                    let chosen = letters.filter(|(_, bit)| lettered && dice[count] >> bit & 1 == 1);
                    format!("{count}{}", chosen.map(|(letter, _)| letter).collect::<String>())
                });
                spelled.collect()
            };
            (spell(births, 1), spell(survivals, 0), suffix)
        },
    )
}

/// Every family that compiles to [`Transition::Tree`].
pub fn tree_rule() -> impl Strategy<Value = Rule> + Clone {
    let named = ["WireWorld", "LifeHistory", "LifeSuper", "JvN29", "Nobili32", "Hutton32"];
    let overlaid = (conditions(), select(&["History", "Super", "Investigator"][..])).prop_map(
        |((births, survivals, suffix), overlay)| {
            parse(&format!("B{births}/S{survivals}{suffix}{overlay}"))
        },
    );
    prop_oneof![select(named.to_vec()).prop_map(parse), overlaid, table_rule()].boxed()
}

/// Rule tables of three or more states.
pub fn table_rule() -> impl Strategy<Value = Rule> + Clone {
    let layouts = select(
        &[
            ("vonNeumann", 4, "none"),
            ("vonNeumann", 4, "rotate4"),
            ("Moore", 8, "none"),
            ("Moore", 8, "rotate4reflect"),
            ("hexagonal", 6, "rotate3"),
            ("oneDimensional", 2, "none"),
        ][..],
    );
    let lines = vec(any::<[u8; 11]>(), 4..24);
    (layouts, 3..6u8, lines).prop_map(|((neighbourhood, neighbours, symmetry), states, lines)| {
        let all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
        let mut text = format!(
            "@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n"
        );
        text.extend((0..=neighbours).map(|cell| format!("var any{cell}={{{}}}\n", all.join(","))));
        text += &format!("{}0\n", "0,".repeat(neighbours + 1));
        for dice in lines {
            // Only about two neighbours matter to a line, so that it matches often.
            text.extend((0..=neighbours).map(|cell| match usize::from(dice[cell]) / 8 % neighbours {
                choice if cell == 0 || choice < 2 => format!("{},", dice[cell] % states),
                _ => format!("any{cell},"),
            }));
            text += &format!("{}\n", dice[10] % states);
        }
        Rule::from_rule_file(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
    })
}

/// Larger than Life with every neighbourhood, at ranges 2 to 4; some with B0 or decay.
pub fn range_rule() -> impl Strategy<Value = Rule> + Clone {
    let letters: Vec<char> = "MMMMNC2+X*#BDHA3LG@W".chars().collect();
    let states = select(&[2, 2, 2, 3, 5][..]);
    let parts = (2..=4usize, states, select(letters), vec(0..16u32, 90), any::<[u8; 8]>());
    parts.prop_map(|(range, states, letter, digits, dice)| {
        let hex =
            |digits: &[u32]| digits.iter().map(|digit| format!("{digit:X}")).collect::<String>();
        let cells = (2 * range + 1).pow(2);
        let tiling = ["", "", "L"][usize::from(dice[0] % 3)];
        // Mostly positive, or few sums would be.
        let weights: Vec<u32> =
            digits.iter().map(|&d| if d < 14 { d % 5 } else { d - 5 }).collect();
        let neighbourhood = match letter {
            '@' => format!("@{}{tiling}", hex(&digits[..cells / 4])),
            'W' if dice[1] % 2 == 0 => format!("W{}{tiling}", hex(&weights[..cells])),
            'W' => format!(
                "W{},02{}{tiling}",
                hex(&weights[..cells]),
                hex(&weights[90 - (states - 2)..])
            ),
            _ => letter.to_string(),
        };
        let rule = |sums: String| parse(&format!("R{range},C{states},{sums},N{neighbourhood}"));
        let (_, full) = as_range(&rule("S,B".into())).weight_totals();
        let interval = |start: u8, length: u8| {
            let start = (full * (15 + i32::from(start % 30)) / 100).max(1);
            format!("{start}-{}", (start + full * i32::from(length % 30) / 100).min(full))
        };
        let (survivals, births) = (interval(dice[2], dice[3]), interval(dice[4], dice[5]));
        rule(match dice[6] % 8 {
            0 if states == 2 => format!("S{survivals},B0,{births}"),
            1 if states == 2 => format!("S{survivals},{full},B0-1,{births}"),
            2 | 3 => format!("S0,{survivals},{full},B{births},{}", interval(dice[7], 0)),
            _ => format!("S{survivals},B{births}"),
        })
    })
}

fn as_range(rule: &Rule) -> &RangeRule {
    match rule.transition() {
        Transition::Range(range) => range,
        _ => panic!("{rule} should be a range rule"),
    }
}
