//! What `World::extend` did to the facts, kept so that an edit to its file can be told from play.

use rustc_hash::{FxHashMap, FxHashSet};

use super::state::{Bag, Predicate, changeable_clauses, compare, head_and_body};
use crate::program::Program;
use crate::solver::{Machine, without_value};
use crate::term::{Atom, Term};

/// One call of `extend` that changed some facts.
#[derive(Clone)]
pub(in crate::world) struct Extension {
    /// The name of its first source.
    pub file: String,
    /// How many sources of that name were loaded before it.
    pub among_named: u32,
    pub added: Vec<Term>,
    pub removed: Vec<Term>,
}

impl Extension {
    /// The extension that began with this source and led from one machine to the other, if it
    /// changed any fact.
    pub fn between(
        before: &Machine,
        after: &Machine,
        program: &Program,
        source: u32,
    ) -> Option<Extension> {
        let known: FxHashSet<_> = before.predicates().into_iter().collect();
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for id in after.predicates() {
            let Some(new) = changeable_clauses(after, id) else { continue };
            let old = if known.contains(&id) { changeable_clauses(before, id) } else { None };
            let (marked, gone) = compare(new, old.unwrap_or_default());
            added.extend(marked.into_iter().filter(|(_, is_added)| *is_added).map(|own| own.0));
            removed.extend(gone);
        }
        if source >= program.sources.count() || (added.is_empty() && removed.is_empty()) {
            return None;
        }
        let file = program.sources.name(source).to_owned();
        let among_named = count_named(program, &file, source);
        Some(Extension { file, among_named, added, removed })
    }

    /// Whether the program has loaded its file, edited or not.
    pub fn is_in(&self, program: &Program) -> bool {
        count_named(program, &self.file, program.sources.count()) > self.among_named
    }
}

/// How many of the first `sources` have this name.
fn count_named(program: &Program, file: &str, sources: u32) -> u32 {
    (0..sources).filter(|source| program.sources.name(*source) == file).count() as u32
}

/// What some extensions did to each predicate, in order.
pub(super) struct Extended<'a>(FxHashMap<(&'a Atom, usize), Vec<Change<'a>>>);

#[derive(Default)]
struct Change<'a> {
    added: Vec<&'a Term>,
    removed: Vec<&'a Term>,
}

impl<'a> Extended<'a> {
    pub fn by(extensions: impl IntoIterator<Item = &'a Extension>) -> Self {
        let mut all = FxHashMap::<_, Vec<Change>>::default();
        for Extension { added, removed, .. } in extensions {
            let mut own = FxHashMap::<_, Change>::default();
            let key = |clause: &'a Term| head_and_body(clause).0.functor();
            added.iter().for_each(|clause| own.entry(key(clause)).or_default().added.push(clause));
            removed
                .iter()
                .for_each(|clause| own.entry(key(clause)).or_default().removed.push(clause));
            for (key, change) in own.into_iter().filter_map(|(key, change)| Some((key?, change))) {
                all.entry(key).or_default().push(change);
            }
        }
        Extended(all)
    }

    /// Makes the changes to the clauses that building a world gave a predicate.
    pub fn apply(&self, name: &Atom, arity: usize, is_quantity: bool, clauses: &mut Vec<Term>) {
        for change in self.0.get(&(name, arity)).into_iter().flatten() {
            change.remove_from(clauses, is_quantity);
            clauses.extend(change.added.iter().copied().cloned());
        }
    }

    /// Counts the changes to a saved predicate as the scripts', where the save has them as play's.
    pub fn credit(&self, saved: &mut Predicate, is_quantity: bool) {
        let Predicate { name, arity, clauses, removed, .. } = saved;
        if !self.0.contains_key(&(&*name, *arity)) {
            return;
        }
        let untouched = clauses.iter().filter(|(_, is_added)| !is_added);
        let mut scripted: Vec<Term> = untouched.map(|(clause, _)| clause.clone()).collect();
        scripted.append(removed);
        self.apply(name, *arity, is_quantity, &mut scripted);
        (*clauses, *removed) = compare(clauses.drain(..).map(|own| own.0).collect(), scripted);
    }
}

impl Change<'_> {
    /// The new value of a quantity takes the place of any other.
    fn remove_from(&self, clauses: &mut Vec<Term>, is_quantity: bool) {
        let name = |fact: &Term| without_value(fact).filter(|_| is_quantity).map(|(name, _)| name);
        let set: FxHashSet<Term> = self.added.iter().filter_map(|fact| name(fact)).collect();
        let mut gone = Bag::of(self.removed.iter().copied());
        clauses.retain(|own| !gone.take(own) && name(own).is_none_or(|name| !set.contains(&name)));
    }
}
