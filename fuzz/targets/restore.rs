//! Feeds libFuzzer's inputs to the `restore` target.

#![no_main]

#[expect(dead_code, reason = "each fuzzer uses one target")]
#[path = "../../tests/fuzz/targets.rs"]
mod targets;

libfuzzer_sys::fuzz_target!(|input: &[u8]| targets::restore(input));
