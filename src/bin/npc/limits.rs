//! The `--max-*` flags, one for each of the library's limits.

use clap::Args;
use npc::Limits;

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

/// Largest first within each family, so that a default is shown in its shortest form.
const SUFFIXES: [(&str, u64); 9] = [
    ("GiB", 1 << 30),
    ("MiB", 1 << 20),
    ("G", 1_000_000_000),
    ("M", 1_000_000),
    ("KiB", 1 << 10),
    ("K", 1_000),
    ("GB", 1_000_000_000),
    ("MB", 1_000_000),
    ("KB", 1_000),
];

fn describe(help: &str, default: u64) -> String {
    let unit = SUFFIXES.iter().find(|(_, size)| default.is_multiple_of(*size));
    let (suffix, size) = unit.unwrap_or(&("", 1));
    format!("{help} [default: {}{suffix}]", default / size)
}

/// Reads a count such as `5000`, `1_000_000`, `2M`, `512MiB` or `none`.
pub fn amount(text: &str) -> Result<u64, String> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(u64::MAX);
    }
    let plain = text.replace(['_', ','], "");
    let digits = plain.trim_end_matches(char::is_alphabetic);
    let suffix = &plain[digits.len()..];
    let unit =
        SUFFIXES.iter().chain(&[("", 1)]).find(|(name, _)| name.eq_ignore_ascii_case(suffix));
    let value = unit.zip(digits.trim().parse::<u64>().ok());
    let ((_, size), count) =
        value.ok_or("write a whole number from 0 up, such as 5000, 2M or 512MiB, or `none`")?;
    count.checked_mul(*size).ok_or_else(|| "that is too large; write `none` for no limit".into())
}

#[cfg(test)]
mod tests {
    use super::amount;

    #[test]
    fn amounts_take_separators_and_suffixes() {
        assert_eq!(amount("1_000,000"), Ok(1_000_000));
        assert_eq!(amount("2m"), Ok(2_000_000));
        assert_eq!(amount("3MiB"), Ok(3 << 20));
        assert_eq!(amount("none"), Ok(u64::MAX));
        for wrong in ["", "-1", "1.5", "M", "5 apples", "99999999999G"] {
            assert!(amount(wrong).is_err(), "{wrong}");
        }
    }
}
