//! RLE, from the middle of its header on.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lidka_fuzz::check_pattern("x = ", data));
