//! Feeds libFuzzer's inputs to the `run` target.

#![no_main]

mod shared;

const TARGET: &str = "run";
