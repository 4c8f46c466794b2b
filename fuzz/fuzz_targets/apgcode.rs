//! apgcodes.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lidka_fuzz::check_pattern("xp2_", data));
