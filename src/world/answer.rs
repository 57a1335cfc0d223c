//! One answer to a query, which owns its terms.

use std::fmt;
use std::sync::Arc;

use crate::term::operators::Operators;
use crate::term::write::{WriteOptions, write};
use crate::term::{Atom, Term};

/// One answer to a [`Query`](crate::Query). It displays as a Prolog top level would show it.
///
/// ```
/// let mut world = npc::World::from_source("map.npc", "at(jim, study).")?;
/// let answer = world.query_text("at(Who, Where)")?.next().unwrap()?;
/// assert_eq!(answer.get("Where").and_then(npc::Term::as_text), Some("study"));
/// assert_eq!(answer.to_string(), "Who = jim,\nWhere = study");
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone)]
pub struct Answer {
    pub(super) term: Term,
    /// The value of each variable of the query, by its number. Empty unless it came as text.
    pub(super) values: Vec<Term>,
    pub(super) notation: Option<Arc<Notation>>,
}

/// How a query that came as text was written.
pub(super) struct Notation {
    pub names: Vec<Atom>,
    pub operators: Operators,
}

impl Answer {
    /// The goal, with its variables replaced by their values.
    pub fn term(&self) -> &Term {
        &self.term
    }

    /// The value of the variable with this name, in a query that came as text.
    pub fn get(&self, name: &str) -> Option<&Term> {
        self.bindings().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// Each named variable with its value, from the left.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.variables().filter(|(name, _)| *name != "_")
    }

    /// Whether it displays as anything but `true`.
    pub fn has_bindings(&self) -> bool {
        self.shown().next().is_some()
    }

    fn variables(&self) -> impl Iterator<Item = (&str, &Term)> {
        let names = self.notation.iter().flat_map(|notation| &notation.names);
        names.map(Atom::as_str).zip(&self.values)
    }

    /// The bindings that say something, of the variables whose names ask to see them.
    fn shown(&self) -> impl Iterator<Item = (&str, &Term)> {
        let numbered = self.variables().zip(0..);
        numbered
            .filter(|((name, value), number)| {
                !name.starts_with('_') && **value != Term::Var(*number)
            })
            .map(|(binding, _)| binding)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(notation) = self.notation.as_ref().filter(|_| self.has_bindings()) else {
            return f.write_str("true");
        };
        let options = WriteOptions {
            operators: &notation.operators,
            variable_names: &notation.names,
            priority: 699,
            ..WriteOptions::quoted()
        };
        for (index, (name, value)) in self.shown().enumerate() {
            let mut text = String::new();
            write(&mut text, value, &options);
            write!(f, "{}{name} = {text}", if index == 0 { "" } else { ",\n" })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Answer").field(&self.term).finish()
    }
}
