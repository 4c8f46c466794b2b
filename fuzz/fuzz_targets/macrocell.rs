//! Macrocell.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lidka_fuzz::check_pattern("[M2]\n", data));
