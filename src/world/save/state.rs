//! All that a world is beyond its scripts, as terms and names. Saving and reloading both move it.

use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::extensions::Extension;
use crate::agent::records::Characters;
use crate::program::{Digests, clause_term};
use crate::solver::{Image, Knowledge, Machine, PredId};
use crate::term::operators::OperatorKind;
use crate::term::{Atom, Term};

pub(in crate::world) struct State {
    /// To tell what in the scripts has been edited since. Without them, everything has.
    pub scripts: Option<Digests>,
    pub tick: i64,
    pub generator: Xoshiro256PlusPlus,
    /// Absent if no action has variants, which alone depend on it.
    pub seed: Option<u64>,
    /// The calls of `op/3` that lead from the table after loading to the present one.
    pub operators: Vec<(u16, OperatorKind, Atom)>,
    /// The flags that have changed since loading.
    pub flags: Vec<(String, String)>,
    pub predicates: Vec<Predicate>,
    /// Which of the changes in `predicates` came from `extend`. Format 1 does not say.
    pub extensions: Option<Vec<Extension>>,
    /// The scheduler's records: NPCs, queues, running actions, claims, buffers and timers.
    pub characters: Characters,
    /// Absent if the scripts have no `remember`.
    pub believers: Option<Vec<Knowledge>>,
}

/// A predicate that can change at run time. Each clause has its variables numbered from the left.
pub(in crate::world) struct Predicate {
    pub name: Atom,
    pub arity: usize,
    pub is_dynamic: bool,
    /// In order, each with whether play added it.
    pub clauses: Vec<(Term, bool)>,
    /// Those of the scripts that play removed.
    pub removed: Vec<Term>,
}

/// Clauses, counted, since a predicate can hold the same one twice.
pub(in crate::world) struct Bag<'a>(FxHashMap<&'a Term, usize>);

impl<'a> Bag<'a> {
    pub fn of(clauses: impl IntoIterator<Item = &'a Term>) -> Bag<'a> {
        let mut counts = FxHashMap::default();
        clauses.into_iter().for_each(|clause| *counts.entry(clause).or_default() += 1);
        Bag(counts)
    }

    /// Takes one out, if there is one.
    pub fn take(&mut self, clause: &Term) -> bool {
        self.0.get_mut(clause).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }
}

/// Marks those of `present` that `first` lacks, and gives those of `first` that are gone.
pub(super) fn compare(present: Vec<Term>, first: Vec<Term>) -> (Vec<(Term, bool)>, Vec<Term>) {
    let same = present.iter().zip(&first).take_while(|(now, then)| now == then).count();
    let mut unmatched = Bag::of(&first[same..]);
    let marked = present.into_iter().enumerate().map(|(index, clause)| {
        let is_added = index >= same && !unmatched.take(&clause);
        (clause, is_added)
    });
    (
        marked.collect(),
        first[same..].iter().filter(|clause| unmatched.take(clause)).cloned().collect(),
    )
}

/// The predicates as loading left them.
pub(super) struct Scripted<'a> {
    pub machine: &'a Machine,
    ids: FxHashMap<(Atom, usize), PredId>,
}

impl<'a> Scripted<'a> {
    pub fn of(machine: &'a Machine) -> Self {
        let ids = machine.predicates().into_iter().map(|id| (machine.indicator(id), id)).collect();
        Scripted { machine, ids }
    }

    pub fn find(&self, name: &Atom, arity: usize) -> Option<PredId> {
        self.ids.get(&(name.clone(), arity)).copied()
    }

    /// As [`changeable_clauses`]. A predicate that the scripts lack has none.
    pub fn clauses(&self, name: &Atom, arity: usize) -> Option<Vec<Term>> {
        self.find(name, arity).map_or(Some(Vec::new()), |id| changeable_clauses(self.machine, id))
    }
}

/// The clauses of a predicate, unless it has fixed rules, which belong to the scripts.
pub(super) fn changeable_clauses(machine: &Machine, id: PredId) -> Option<Vec<Term>> {
    machine.is_changeable(id).then(|| clause_terms(&machine.image(id)))
}

pub(super) fn clause_terms(image: &Image) -> Vec<Term> {
    let truth = Term::atom("true");
    let term = |(head, body): (Term, Option<Term>)| match body {
        Some(body) => clause_term(head, body).renumbered(),
        None => clause_term(head, truth.clone()),
    };
    image.clauses().map(term).collect()
}

pub(super) fn head_and_body(clause: &Term) -> (&Term, Option<&Term>) {
    match clause.parts() {
        Some((":-", [head, body])) => (head, Some(body).filter(|body| !body.is("true", 0))),
        _ => (clause, None),
    }
}
