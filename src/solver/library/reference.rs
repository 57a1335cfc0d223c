//! The tables of `docs/builtins.md` as data, so that help and the manual never differ.

use std::sync::LazyLock;

/// What the manual says about one built-in or library predicate.
///
/// ```
/// let entry = npc::Reference::all().iter().find(|e| (e.name, e.arity) == ("append", 3)).unwrap();
/// assert_eq!(entry.usage, "append(?Front, ?Back, ?Whole)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// The predicate's name.
    pub name: &'static str,
    /// How many arguments it takes.
    pub arity: usize,
    /// A call with named arguments: `+` must be bound, `-` is an answer and `?` may be either.
    pub usage: &'static str,
    /// What it does, in Markdown.
    pub summary: &'static str,
    /// The heading that it stands under.
    pub topic: &'static str,
}

impl Reference {
    /// Every predicate that a script can call without defining it, in the order of the manual.
    pub fn all() -> &'static [Reference] {
        static ALL: LazyLock<Vec<Reference>> =
            LazyLock::new(|| read(include_str!("../../../docs/builtins.md")));
        &ALL
    }
}

/// Reads the rows of each table whose first column is headed "Predicate".
fn read(page: &'static str) -> Vec<Reference> {
    let (mut entries, mut topic, mut in_table) = (Vec::new(), "", false);
    for line in page.lines() {
        topic = line.strip_prefix("## ").unwrap_or(topic);
        in_table = line.starts_with("| Predicate |") || in_table && line.starts_with('|');
        let row = line.strip_suffix(" |").and_then(|row| row.split_once(" | "));
        let Some((usages, summary)) = row.filter(|_| in_table) else { continue };
        for usage in usages.split('`').skip(1).step_by(2) {
            let (name, arities) = indicators(usage);
            entries.extend(arities.map(|arity| Reference { name, arity, usage, summary, topic }));
        }
    }
    entries
}

/// How many arguments more than it shows a usage that ends in `, ...)` stands for.
const FURTHER_ARGUMENTS: usize = 5;

/// The name and arities in `name`, `name(+A, -B)`, `name(+A, ...)`, `op +A` or `+A op +B`.
fn indicators(usage: &str) -> (&str, std::ops::RangeInclusive<usize>) {
    if let Some((name, arguments)) = usage.split_once('(') {
        let count = arguments.split(", ").count();
        return match arguments.ends_with("...)") {
            true => (name, count - 1..=count - 1 + FURTHER_ARGUMENTS),
            false => (name, count..=count),
        };
    }
    match usage.split(' ').collect::<Vec<_>>()[..] {
        [_, name, _] => (name, 2..=2),
        [name, _] => (name, 1..=1),
        _ => (usage, 0..=0),
    }
}

#[cfg(test)]
mod tests {
    use super::Reference;
    use crate::limits::Limits;
    use crate::solver::Machine;

    #[test]
    fn the_manual_has_every_predicate_of_the_library() {
        let mut missing = Machine::new(Limits::default(), 0).library_indicators();
        missing.retain(|(name, arity)| {
            !Reference::all().iter().any(|entry| (entry.name, entry.arity) == (name, *arity))
        });
        assert_eq!(missing, []);
    }
}
