//! Feeds libFuzzer's inputs to the `run` target.

#![no_main]

mod shared;

libfuzzer_sys::fuzz_target!(|input: &[u8]| shared::targets::run(input));
