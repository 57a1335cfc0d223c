//! The `npc` command.

fn main() {}
