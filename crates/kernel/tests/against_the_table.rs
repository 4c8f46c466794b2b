//! Every instruction set and kind of logic must do what the rule's table says.

use bytemuck::{cast_slice, cast_slice_mut};
use lidka_kernel::{
    Decay, Isa, Kernel, Logic, Simd, SimdTask, Square, Strip, Task, Vector, step_square,
};
use lidka_rules::{LocalRule, NeighbourhoodTable};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

struct Step(Square);

impl Task for Step {
    type Output = Square;

    #[inline(always)]
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) -> Square {
        Square::from_vectors(step_square(&logic[1], self.0.vectors::<S::Rows>()))
    }
}

/// Runs copies of a square in every lane, each turned by its own number of rows.
struct StepStrip<'a>(&'a Kernel, [u32; 32], usize);

impl SimdTask for StepStrip<'_> {
    type Output = Vec<Vec<u32>>;

    #[inline(always)]
    fn run<S: Simd>(self) -> Self::Output {
        let (Self(kernel, rows, generations), lanes) = (self, S::Wide::LANES);
        let mut strip = Strip::EMPTY;
        for (n, word) in cast_slice_mut(strip.rows_mut::<S>()).iter_mut().enumerate() {
            *word = rows[(n / lanes + n % lanes) % 32];
        }
        strip.step::<S>(kernel, 0..32, 1..1 + generations);
        let words = cast_slice(&strip.rows::<S>()[..32 - 2 * generations]);
        (0..lanes).map(|lane| words[lane..].iter().copied().step_by(lanes).collect()).collect()
    }
}

fn rule() -> impl Strategy<Value = LocalRule> {
    table().prop_map(|table| LocalRule::new(table, 2))
}

fn table() -> impl Strategy<Value = NeighbourhoodTable> {
    prop_oneof![
        (0usize..10).prop_map(|bit| NeighbourhoodTable::from_fn(|index| index >> bit & 1 == 1)),
        Just(NeighbourhoodTable::totalistic(0b1000, 0b1100)),
        (0u16..512, 0u16..512)
            .prop_map(|(births, survivals)| NeighbourhoodTable::totalistic(births, survivals)),
        (0u16..16, 0u16..16).prop_map(|(births, survivals)| NeighbourhoodTable::totalistic(
            births << 2,
            survivals << 1
        )),
        (0u16..512, 0u16..512, prop::collection::vec(0usize..512, 1..6)).prop_map(
            |(births, survivals, flipped)| {
                let base = NeighbourhoodTable::totalistic(births, survivals);
                NeighbourhoodTable::from_fn(|index| {
                    base.get(index) != flipped.iter().any(|&other| are_congruent(index, other))
                })
            }
        ),
        any::<[u64; 8]>()
            .prop_map(|words| NeighbourhoodTable::from_fn(|n| words[n / 64] >> (n % 64) & 1 == 1)),
    ]
}

fn are_congruent(mut index: usize, other: usize) -> bool {
    let moved = |index: usize, from: [usize; 9]| {
        (0..9).fold(0, |moved, bit| moved | (index >> from[bit] & 1) << bit)
    };
    // Transposing and mirroring in turn goes through all eight symmetries.
    (0..8).any(|turn| {
        index = moved(index, [[0, 3, 6, 1, 4, 7, 2, 5, 8], [2, 1, 0, 5, 4, 3, 8, 7, 6]][turn % 2]);
        index == other
    })
}

fn naive_step(table: &NeighbourhoodTable, rows: &[u32; 32]) -> [u32; 32] {
    let alive =
        |x: i32, y: i32| (0..32).contains(&x) && rows[y.rem_euclid(32) as usize] >> x & 1 == 1;
    let next = |x: i32, y: i32| {
        table.get(
            (0..9)
                .fold(0, |index, n| index << 1 | usize::from(alive(x + n % 3 - 1, y + n / 3 - 1))),
        )
    };
    std::array::from_fn(|y| (0..32).fold(0, |row, x| row | u32::from(next(x, y as i32)) << x))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_square_follows_the_table(rule in rule(), rows: [u32; 32]) {
        for isa in Isa::available() {
            let stepped = Kernel::new(&rule, isa).run(Step(Square::from_rows(&rows)));
            prop_assert_eq!(stepped.rows(), naive_step(&rule.tables[1], &rows), "{}", isa.name());
        }
    }

    #[test]
    fn a_strip_follows_the_table(rule in rule(), rows: [u32; 32], generations in 0usize..9) {
        let expected =
            (1..=generations).fold(rows, |rows, nth| naive_step(&rule.tables[nth % 2], &rows));
        for isa in Isa::available() {
            let lanes = isa.run(StepStrip(&Kernel::new(&rule, isa), rows, generations));
            for (lane, stepped) in lanes.iter().enumerate() {
                let turned = expected.iter().cycle().skip(lane + generations);
                let turned: Vec<u32> = turned.copied().take(32 - 2 * generations).collect();
                prop_assert_eq!(stepped, &turned, "lane {} of {}", lane, isa.name());
            }
        }
    }

    #[test]
    fn a_row_of_any_length_follows_the_table_and_writes_nothing_else(
        rule in rule(),
        words in prop::collection::vec(any::<u32>(), 3 * 80 * 16),
        count in 0usize..78,
    ) {
        for isa in Isa::available() {
            let (lanes, mut memory) = (isa.wide_lanes(), [Strip::EMPTY; 11]);
            let (inputs, results) = cast_slice_mut(&mut memory).split_at_mut(words.len());
            inputs.copy_from_slice(&words);
            let rows = [0, 1, 2].map(|row| &inputs[row * 80 * 16..][..(count + 2) * lanes]);
            Kernel::new(&rule, isa).step_row(1, rows, &mut results[lanes..][..count * lanes]);
            for (at, &result) in results.iter().enumerate() {
                let next = |bit: usize| {
                    let cell = |n: usize| rows[n % 3][at + n / 3 * lanes - lanes] as usize >> bit & 1;
                    rule.tables[1].get((0..9).fold(0, |index, n| index << 1 | cell(n)))
                };
                let is_result = (lanes..(count + 1) * lanes).contains(&at);
                let bits = (0..32).filter(|&bit| is_result && next(bit));
                prop_assert_eq!(result, bits.map(|bit| 1 << bit).sum::<u32>(), "{}", isa.name());
            }
        }
    }
}

#[test]
fn every_state_decays_as_in_generations() {
    for states in 3..=256u16 {
        let decay = Decay::new(states).unwrap();
        for (state, by_logic) in (0..states).flat_map(|state| [(state, false), (state, true)]) {
            let mut planes = Decay::split(std::array::from_fn(|bit| u32::from(state >> bit & 1)));
            let planes = &mut planes[..decay.planes()];
            decay.step(planes, u32::from(by_logic));
            let next = Decay::join(planes).iter().rev().fold(0, |next, bit| next << 1 | bit);
            let expected = match (state, by_logic) {
                (0 | 1, true) => 1,
                (0, false) => 0,
                _ => (state + 1) % states,
            };
            assert_eq!(next, u32::from(expected), "state {state} of {states}");
        }
    }
}
