//! Feeds libFuzzer's inputs to the `sheet` target.

#![no_main]

mod shared;

const TARGET: &str = "sheet";
