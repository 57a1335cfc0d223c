//! Feeds libFuzzer's inputs to the `restore` target.

#![no_main]

mod shared;

const TARGET: &str = "restore";
