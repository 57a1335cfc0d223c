//! `--stats`: where the work went.

use std::collections::BTreeMap;

use npc::{Term, World};

use crate::text::{LONGEST_TERM, clip, count, grouped};

/// How many rows each table has before the rest are added together.
const ROWS: usize = 10;

pub fn table(world: &World) -> String {
    let stats = world.stats();
    // A goal that a thousand NPCs share is one row.
    let mut goals = BTreeMap::<Term, u64>::new();
    for (_, goal, work) in stats.goals {
        *goals.entry(goal).or_default() += work;
    }
    let total: u64 = stats.npcs.iter().map(|(_, work)| work).sum();
    [
        format!("work: {} up to tick {}", count(total, "inference"), world.now()),
        section(world, "inferences", "NPC", stats.npcs),
        section(world, "inferences", "goal", goals.into_iter().collect()),
        section(world, "inferences", "when of", stats.choosing),
        section(world, "calls", "predicate", stats.predicates),
    ]
    .join("\n")
}

fn section(world: &World, unit: &str, subject: &str, mut rows: Vec<(Term, u64)>) -> String {
    rows.retain(|(_, amount)| *amount > 0);
    rows.sort_by_key(|(_, amount)| std::cmp::Reverse(*amount));
    let sum = |rows: &[(Term, u64)]| rows.iter().map(|(_, amount)| amount).sum::<u64>();
    let (shown, rest) = rows.split_at(rows.len().min(ROWS));
    let named = shown
        .iter()
        .map(|(name, amount)| (clip(&world.write(name), LONGEST_TERM).into_owned(), *amount));
    let others =
        (!rest.is_empty()).then(|| (format!("({})", count(rest.len(), "other")), sum(rest)));
    let mut lines = vec![format!("\n{unit:>15}  share  {subject}")];
    lines.extend(named.chain(others).map(|(name, amount)| {
        let share = 100.0 * amount as f64 / sum(&rows) as f64;
        format!("{:>15} {share:>5.1}%  {name}", grouped(amount))
    }));
    lines.join("\n")
}
