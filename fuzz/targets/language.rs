//! Feeds libFuzzer's inputs to the `language` target.

#![no_main]

mod shared;

const TARGET: &str = "language";
