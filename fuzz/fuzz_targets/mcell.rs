//! MCell.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lidka_fuzz::check_pattern("#MCell 4.20\n", data));
