//! A naive stepper and test strategies, for tests only.
//!
//! The stepper is slow and plain, and shares no code with the engines, which are tested against it.
//!
//! ```
//! use proptest::prelude::*;
//!
//! proptest!(lidka_oracle::config(8), |(start in lidka_oracle::small_world())| {
//!     let in_two_goes = lidka_oracle::advance(&lidka_oracle::advance(&start, 1), 2);
//!     prop_assert_eq!(in_two_goes, lidka_oracle::advance(&start, 3));
//! });
//! ```

mod edges;
mod rules;
mod stepper;
mod worlds;

use proptest::test_runner::{Config, RngSeed};
pub use rules::{
    any_rule, generations_rule, life_like_rule, local_rule, map_rule, range_rule, table_rule,
    tree_rule,
};
pub use stepper::{Cells, advance, cells, pattern, step};
pub use worlds::{any_topology, bounded, open, small_world, world};

/// Runs the same `cases` cases every time. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override both,
/// for a longer search.
pub fn config(cases: u32) -> Config {
    let from_environment = Config::default();
    let is_set = |name| std::env::var_os(name).is_some();
    Config {
        cases: if is_set("PROPTEST_CASES") { from_environment.cases } else { cases },
        rng_seed: if is_set("PROPTEST_RNG_SEED") {
            from_environment.rng_seed
        } else {
            RngSeed::Fixed(1970)
        },
        failure_persistence: None,
        max_shrink_iters: 200,
        ..from_environment
    }
}
