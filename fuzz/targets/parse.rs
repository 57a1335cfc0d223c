//! Feeds libFuzzer's inputs to the `parse` target.

#![no_main]

mod shared;

libfuzzer_sys::fuzz_target!(|input: &[u8]| shared::targets::parse(input));
