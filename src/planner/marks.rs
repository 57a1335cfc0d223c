//! The terms that stand for something else while a graph is made. No script can write one.
//!
//! The **stand-in** is the actor, whoever that is, so that all NPCs can share one graph. A
//! **symbol** is a number that differs from state to state, and holds the expression that gives it.
//! The **unknown** is a value that the relaxed problem does not follow.

use std::sync::LazyLock;

use crate::diagnostic::Span;
use crate::term::{Atom, Node, Rewrite, Term, rebuild};

pub(super) const STAND_IN: u8 = 1;
pub(super) const SYMBOL: u8 = 2;
pub(super) const UNKNOWN: u8 = 4;

/// Terms no larger than this are walked by recursion.
const SMALL: u32 = 128;

pub(super) fn stand_in() -> &'static Term {
    static TERM: LazyLock<Term> = LazyLock::new(|| Term::Str(Atom::reserved("\0actor")));
    &TERM
}

pub(super) fn unknown() -> &'static Term {
    static TERM: LazyLock<Term> = LazyLock::new(|| Term::Str(Atom::reserved("\0unknown")));
    &TERM
}

/// The last argument of the fact that stands for a quantity or a counter, whatever its value.
pub(super) fn any_value() -> &'static Term {
    static TERM: LazyLock<Term> = LazyLock::new(|| Term::Atom(Atom::reserved("\0value")));
    &TERM
}

/// The name of the goal whose answers are the values of a domain.
pub(super) fn domain_name() -> &'static Atom {
    static NAME: LazyLock<Atom> = LazyLock::new(|| Atom::reserved("\0domain"));
    &NAME
}

static SYMBOL_NAME: LazyLock<Atom> = LazyLock::new(|| Atom::reserved("\0symbol"));

pub(super) fn symbol(expression: Term) -> Term {
    Term::compound(&*SYMBOL_NAME, [expression])
}

/// The expression of a symbol.
pub(super) fn inside_symbol(term: &Term) -> Option<&Term> {
    term.args().first().filter(|_| own_mark(term) == SYMBOL)
}

pub(super) fn first_symbol(term: &Term) -> Option<&Term> {
    term.subterms(|_| true).find(|part| own_mark(part) == SYMBOL)
}

#[inline]
fn own_mark(term: &Term) -> u8 {
    match term {
        Term::Str(_) if term == stand_in() => STAND_IN,
        Term::Str(_) if term == unknown() => UNKNOWN,
        Term::Compound(compound) if compound.name().is_same(&SYMBOL_NAME) => SYMBOL,
        _ => 0,
    }
}

/// The kinds of mark that `term` holds.
pub(super) fn marks(term: &Term) -> u8 {
    if term.size() > SMALL {
        return term.subterms(|_| true).fold(0, |all, part| all | own_mark(part));
    }
    term.args().iter().fold(own_mark(term), |all, arg| all | marks(arg))
}

pub(super) fn mentions(term: &Term, part: &Term) -> bool {
    match term.size() {
        size if size <= part.size() => term == part,
        ..=SMALL => term.args().iter().any(|arg| mentions(arg, part)),
        _ => term.subterms(|inner| inner.size() > part.size()).any(|inner| inner == part),
    }
}

/// `term` with `new` in the place of each `old`.
pub(super) fn replaced(term: &Term, old: &Term, new: &Term) -> Term {
    match term {
        _ if term == old => new.clone(),
        Term::Compound(compound) if mentions(term, old) => match term.size() {
            ..=SMALL => Term::compound(
                compound.name(),
                term.args().iter().map(|arg| replaced(arg, old, new)),
            ),
            _ => replaced_in_large(term, old, new),
        },
        _ => term.clone(),
    }
}

fn replaced_in_large(term: &Term, old: &Term, new: &Term) -> Term {
    let each = |node: Node| match node.term.functor() {
        _ if node.term == *old => Rewrite::Keep(Node::at(new.clone(), Span::NOWHERE)),
        Some((name, 1..)) => Rewrite::Enter(name.clone(), node.args().collect()),
        _ => Rewrite::Keep(node),
    };
    rebuild(&Node::at(term.clone(), Span::NOWHERE), each).term
}

/// The actor of a search, and whether the stand-in has its place.
#[derive(Clone)]
pub(super) struct Cast {
    pub actor: Term,
    pub is_shared: bool,
}

impl Cast {
    /// The actor as the graph has it.
    pub fn name(&self) -> &Term {
        if self.is_shared { stand_in() } else { &self.actor }
    }

    /// A term of the graph as the machine knows it.
    pub fn reveal(&self, term: &Term) -> Term {
        if self.is_shared { replaced(term, stand_in(), &self.actor) } else { term.clone() }
    }

    /// A value of the machine's as the graph knows it.
    pub fn conceal(&self, value: &Term) -> Term {
        if self.is_shared { replaced(value, &self.actor, stand_in()) } else { value.clone() }
    }

    /// The same for a fact or an action, which is never the actor itself.
    pub fn conceal_arguments(&self, term: Term) -> Term {
        if term == self.actor { term } else { self.conceal(&term) }
    }
}
