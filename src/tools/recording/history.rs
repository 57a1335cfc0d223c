//! The facts of a recording, and each change to them. The page draws its map, its graphs and the
//! beliefs of a past tick from these.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tables::{Link, NONE, Tables};
use crate::term::Term;
use crate::world::World;

/// Of the facts that hold when it looks at a world, no more than this many are taken in.
pub const MOST_FACTS: usize = 100_000;
/// The arguments of a fact are listed up to this many.
const MOST_ARGUMENTS: usize = 12;

/// When a fact came or went.
#[derive(Clone, Copy)]
pub struct Moment {
    pub tick: i64,
    /// The name of whoever changed it, and the item by which they did.
    pub by: Link,
    pub item: Link,
}

#[derive(Default)]
pub struct History {
    /// Each is its text, its name, the start of its quantity, and then its arguments.
    pub rows: Vec<Vec<Link>>,
    /// Each fact, and whether it holds.
    facts: Vec<(Term, bool)>,
    index_of: FxHashMap<Term, usize>,
    /// Each is its tick, its fact, whether that came, and the rest of its [`Moment`].
    pub changes: Vec<[i64; 5]>,
    /// Some facts were left out, as there were too many.
    pub is_partial: bool,
}

impl History {
    pub fn note(
        &mut self,
        world: &World,
        tables: &mut Tables,
        (fact, holds): (&Term, bool),
        at: Moment,
    ) {
        if fact.is(":-", 2) || world.is_private(fact) {
            return;
        }
        let index = self.index_of.get(fact).copied().unwrap_or_else(|| {
            let start = world.start_of(fact).map_or(NONE, |start| tables.term(world, &start));
            let name = tables.text(fact.name().unwrap_or_default());
            let mut row = vec![tables.term(world, fact), name, start];
            row.extend(fact.args().iter().take(MOST_ARGUMENTS).map(|own| tables.term(world, own)));
            self.rows.push(row);
            self.facts.push((fact.clone(), false));
            self.index_of.insert(fact.clone(), self.facts.len() - 1);
            self.facts.len() - 1
        });
        if std::mem::replace(&mut self.facts[index].1, holds) != holds {
            self.changes.push([at.tick, index as i64, holds.into(), at.by, at.item]);
        }
    }

    /// Makes `present` the facts that hold, among those that `is_covered` picks. Nobody is named
    /// for the changes that this takes.
    pub fn catch_up(
        &mut self,
        world: &World,
        tables: &mut Tables,
        present: &[Term],
        is_covered: impl Fn(&Term) -> bool,
    ) {
        let at = Moment { tick: world.now(), by: NONE, item: NONE };
        let holding: FxHashSet<&Term> = present.iter().collect();
        let known = self.facts.iter().filter(|(_, holds)| *holds).map(|(fact, _)| fact);
        let gone: Vec<_> =
            known.filter(|own| is_covered(own) && !holding.contains(own)).cloned().collect();
        gone.iter().for_each(|fact| self.note(world, tables, (fact, false), at));
        present.iter().take(MOST_FACTS).for_each(|fact| self.note(world, tables, (fact, true), at));
        self.is_partial |= present.len() > MOST_FACTS;
    }

    /// Undoes the changes that came after this tick.
    pub fn cut(&mut self, tick: i64) {
        while let Some([_, fact, came, ..]) = self.changes.pop_if(|change| change[0] > tick) {
            self.facts[fact as usize].1 = came == 0;
        }
    }
}
