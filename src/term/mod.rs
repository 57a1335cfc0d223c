//! Terms: the values of the language, owned and tied to no world.
//!
//! Sources, queues, events and hosts all hold this type. Only the solver has another form, its cells.

use crate::footprint::footprints;

mod atom;
mod compound;
mod convert;
mod index;
mod matching;
mod node;
pub(crate) mod operators;
mod order;
mod prefetch;
mod rebuild;
mod walk;
pub(crate) mod write;

pub use atom::Atom;
pub(crate) use atom::{hash_text, mix};
pub use compound::Compound;
pub(crate) use index::PatternIndex;
pub(crate) use matching::{Matched, may_match};
pub(crate) use node::Node;
pub(crate) use order::compare_int_float;
pub(crate) use prefetch::prefetch;
pub(crate) use rebuild::{Rewrite, assemble, rebuild};

/// A value of the language: a number, a name, a string, a variable, or a name with arguments.
///
/// A clone shares its parts, so it is cheap. Text that goes into a term is never read as code.
/// Terms compare in Prolog's standard order.
///
/// ```
/// use npc::Term;
///
/// let fact = Term::compound("health", [Term::atom("Sir Robin"), Term::from(3)]);
/// assert_eq!(fact.name(), Some("health"));
/// assert_eq!(fact.args()[1].as_int(), Some(3));
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub enum Term {
    /// A variable. Within one term, equal numbers are the same variable.
    Var(u32),
    /// A whole number.
    Int(i64),
    /// A floating-point number.
    Float(f64),
    /// A name, such as `kitchen`, or the empty list.
    Atom(Atom),
    /// A string, such as `"Good morning"`.
    Str(Atom),
    /// A name with arguments, such as `at(jim, hall)`, or one link of a list.
    Compound(Compound),
}

footprints!(Term = 16);

/// The name of a link of a list.
pub(crate) const CONS: &str = "[|]";
/// The name of the empty list.
pub(crate) const NIL: &str = "[]";

impl Term {
    /// The atom with this text, which may hold any characters.
    pub fn atom(name: impl Into<Atom>) -> Term {
        Term::Atom(name.into())
    }

    /// The string with this text.
    pub fn string(text: impl Into<Atom>) -> Term {
        Term::Str(text.into())
    }

    /// `name(args...)`, or the atom `name` when there are no arguments.
    pub fn compound(name: impl Into<Atom>, args: impl IntoIterator<Item = Term>) -> Term {
        Compound::build(name.into(), args.into_iter().collect())
    }

    /// The list of these items.
    pub fn list(items: impl IntoIterator<Item = Term>) -> Term {
        Term::list_with_tail(items.into_iter().collect(), Term::Atom(Atom::nil()))
    }

    /// `[items... | tail]`.
    pub(crate) fn list_with_tail(items: Vec<Term>, tail: Term) -> Term {
        let link = |rest, item| Term::compound(Atom::cons(), [item, rest]);
        items.into_iter().rev().fold(tail, link)
    }

    /// `name/arity`.
    pub(crate) fn indicator(name: &Atom, arity: usize) -> Term {
        Term::compound("/", [Term::Atom(name.clone()), Term::Int(arity as i64)])
    }

    /// Its name and its arity, to keep.
    pub(crate) fn signature(&self) -> Option<(Atom, usize)> {
        self.functor().map(|(name, arity)| (name.clone(), arity))
    }

    /// The name of an atom or of a compound term.
    pub fn name(&self) -> Option<&str> {
        self.functor().map(|(name, _)| name.as_str())
    }

    /// The arguments of a compound term. Other terms have none.
    #[inline]
    pub fn args(&self) -> &[Term] {
        match self {
            Term::Compound(compound) => compound.args(),
            _ => &[],
        }
    }

    /// The name and the number of arguments of an atom or a compound term.
    #[inline]
    pub(crate) fn functor(&self) -> Option<(&Atom, usize)> {
        match self {
            Term::Atom(name) => Some((name, 0)),
            Term::Compound(compound) => Some((compound.name(), compound.args().len())),
            _ => None,
        }
    }

    /// The name and arguments of an atom or a compound term, to match on:
    /// `Some(("not", [goal]))`.
    pub fn parts(&self) -> Option<(&str, &[Term])> {
        Some((self.name()?, self.args()))
    }

    /// Whether this is `name` with `arity` arguments.
    pub(crate) fn is(&self, name: &str, arity: usize) -> bool {
        self.functor().is_some_and(|(own, count)| count == arity && own.as_str() == name)
    }

    /// The value of a whole number.
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Term::Int(value) => Some(*value),
            _ => None,
        }
    }

    /// The value of any number.
    pub fn as_float(&self) -> Option<f64> {
        match self {
            Term::Int(value) => Some(*value as f64),
            Term::Float(value) => Some(*value),
            _ => None,
        }
    }

    /// The text of an atom or a string.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Term::Atom(text) | Term::Str(text) => Some(text),
            _ => None,
        }
    }

    /// The items of a list that ends in `[]`.
    pub fn as_list(&self) -> Option<Vec<&Term>> {
        let (items, tail) = self.list_parts();
        tail.is(NIL, 0).then_some(items)
    }

    /// The items of a list and what it ends in. A term that is no list is its own end.
    pub(crate) fn list_parts(&self) -> (Vec<&Term>, &Term) {
        let (mut items, mut rest) = (Vec::new(), self);
        while let Some((CONS, [item, tail])) = rest.parts() {
            items.push(item);
            rest = tail;
        }
        (items, rest)
    }

    /// Starts to load the top of a compound term.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        if let Term::Compound(compound) = self {
            compound.prefetch();
        }
    }

    /// Whether the term holds no variable.
    #[inline]
    pub fn is_ground(&self) -> bool {
        self.variable_bound() == 0
    }

    /// One more than the highest variable number in the term, or 0. Takes constant time.
    #[inline]
    pub(crate) fn variable_bound(&self) -> u32 {
        match self {
            Term::Var(number) => number.saturating_add(1),
            Term::Compound(compound) => compound.variable_bound(),
            _ => 0,
        }
    }

    /// How many subterms it has, itself included, up to `u32::MAX`. Takes constant time.
    #[inline]
    pub(crate) fn size(&self) -> u32 {
        match self {
            Term::Compound(compound) => compound.size(),
            _ => 1,
        }
    }

    /// A hash of the whole term that is the same on every run. Takes constant time.
    #[inline]
    pub(crate) fn fingerprint(&self) -> u64 {
        match self {
            Term::Var(number) => mix(1, u64::from(*number)),
            Term::Int(value) => mix(2, *value as u64),
            Term::Float(value) => mix(3, value.to_bits()),
            Term::Atom(name) => name.fingerprint(),
            Term::Str(text) => mix(4, text.fingerprint()),
            Term::Compound(compound) => compound.fingerprint(),
        }
    }
}
