//! Feeds libFuzzer's inputs to the `parse` target.

#![no_main]

mod shared;

const TARGET: &str = "parse";
