//! Which facts make the map of a world that uses `library(rooms)` or `library(grid)`.

use serde::Serialize;

use super::history::MOST_FACTS;
use crate::term::Term;
use crate::world::World;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Map {
    Rooms,
    Grid,
}

type Predicates = &'static [(&'static str, u32)];

impl Map {
    pub fn of(world: &World) -> Option<Map> {
        let marks = [(Map::Grid, "can_enter", 2), (Map::Rooms, "way", 3)];
        marks.into_iter().find(|(_, name, arity)| world.library_has(name, *arity)).map(|own| own.0)
    }

    /// What seldom changes.
    pub fn layout(self) -> Predicates {
        match self {
            Map::Rooms => &[("way", 3), ("door", 3), ("person", 1), ("player", 1)],
            Map::Grid => &[("tile", 2), ("solid", 1), ("glyph", 2)],
        }
    }

    pub fn pieces(self) -> Predicates {
        match self {
            Map::Rooms => &[("at", 2), ("holding", 2), ("locked", 1), ("opened", 1)],
            Map::Grid => &[("position", 2)],
        }
    }
}

/// Every solution of these predicates, as any of them may be a rule.
pub fn solutions(world: &mut World, predicates: Predicates) -> Vec<Term> {
    let mut found = Vec::new();
    for (name, arity) in predicates {
        let answers = world.query(&Term::compound(*name, (0..*arity).map(Term::Var))).read_only();
        let terms = answers.map_while(Result::ok).map(|answer| answer.term().clone());
        found.extend(terms.take(MOST_FACTS).filter(Term::is_ground));
    }
    found
}

pub fn is_among(fact: &Term, predicates: Predicates) -> bool {
    predicates.iter().any(|(name, arity)| fact.is(name, *arity as usize))
}
