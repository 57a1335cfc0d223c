//! Feeds libFuzzer's inputs to the `inspector` target.

#![no_main]

mod shared;

const TARGET: &str = "inspector";
