//! Feeds libFuzzer's inputs to the `restore` target.

#![no_main]

mod shared;

libfuzzer_sys::fuzz_target!(|input: &[u8]| shared::targets::restore(input));
