//! The `--max-*` flags, one for each of the library's limits.

use clap::Args;
use npc::Limits;

use crate::text::{SUFFIXES, amount};

macro_rules! limit_options {
    ($($field:ident, $flag:literal, $help:literal;)*) => {
        #[derive(Args, Clone)]
        #[command(next_help_heading = "Limits (N may end in K, M, G, KiB, MiB or GiB, or be `none`)")]
        pub struct LimitOptions {$(
            #[arg(long = $flag, help = $help, value_name = "N", value_parser = amount)]
            #[arg(hide_short_help = true, long_help = describe($help, Limits::default().$field))]
            $field: Option<u64>,
        )*}

        impl LimitOptions {
            /// `limits`, with those that the user set replaced.
            pub fn over(&self, mut limits: Limits) -> Limits {
                $(limits.$field = self.$field.unwrap_or(limits.$field);)*
                limits
            }
        }
    };
}

limit_options! {
    source_bytes, "max-source", "Bytes of source text, over all files";
    nesting, "max-nesting", "Brackets open at once in source text";
    include_depth, "max-includes", "Files that include one another in a chain";
    turn_work, "max-work", "Inferences in one turn or query; `npc query` has no limit unless this is given";
    directive_work, "max-directive-work", "Inferences in one directive";
    search_states, "max-states", "States in one search for a plan";
    memory_bytes, "max-memory", "Bytes of solver memory for one goal; `npc query` has 1GiB unless this is given";
    text_bytes, "max-text", "Bytes in one atom or string";
    facts, "max-facts", "Facts and rules in the world";
    atoms, "max-atoms", "Distinct atoms and strings in use";
    world_bytes, "max-world", "Bytes that all facts, rules, atoms and strings take together";
    npcs, "max-npcs", "NPCs in the world";
    queues, "max-queues", "Queues, over all NPCs";
    buffered_events, "max-events", "Events that wait in sensory buffers, over all NPCs";
    output_bytes, "max-output", "Bytes of output in one tick";
}

fn describe(help: &str, default: u64) -> String {
    let unit = SUFFIXES.iter().find(|(_, size)| default.is_multiple_of(*size));
    let (suffix, size) = unit.unwrap_or(&("", 1));
    format!("{help} [default: {}{suffix}]", default / size)
}
