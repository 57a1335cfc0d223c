//! What the scripts leave to the game: predicates to answer, actions to run, facts and events.

use rustc_hash::FxHashSet;

use super::interface::READ_BY_LANGUAGE;
use super::uses::Role;
use super::{Declared, Effect, Key, Program};
use crate::diagnostic::Span;
use crate::solver::Machine;
use crate::syntax::Keyword;
use crate::term::{Atom, Term, may_match};

impl Program {
    /// See [`crate::World::expectations`].
    pub fn expectations(&self, machine: &Machine) -> Vec<Term> {
        let entry =
            |kind, (name, arity): &Key| Term::compound(kind, [Term::indicator(name, *arity)]);
        let hosted: Vec<Key> =
            self.host_predicates.iter().map(|id| machine.indicator(*id)).collect();
        let facts = self.unsupplied_facts(machine);
        let mut all: Vec<Term> = (hosted.iter().map(|key| entry("host_predicate", key)))
            .chain(self.text.host_actions.keys().map(|key| entry("host_action", key)))
            .chain(facts.iter().filter(|key| !hosted.contains(key)).map(|key| entry("fact", key)))
            .chain(self.unsent_events().map(|event| match event.functor() {
                Some((name, arity)) => entry("event", &(name.clone(), arity)),
                None => Term::compound("event", [event.clone()]),
            }))
            .collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Where a host predicate is declared, unless a step asserts facts to stand in for it.
    pub fn left_to_the_game(&self, name: &Atom, arity: usize) -> Option<Span> {
        let key = (name.clone(), arity);
        let (_, span, _) = self.text.announced.iter().find(|(own, ..)| *own == key)?;
        (!self.text.stored.contains(&key)).then_some(*span)
    }

    /// The predicates that are read, and to which only the game can give facts.
    ///
    /// A test plays the game's part, so what it does counts for nothing. The standard library reads
    /// many facts that are optional, so a predicate counts only if the author names it too.
    fn unsupplied_facts(&self, machine: &Machine) -> Vec<Key> {
        let text = &self.text;
        let mut read: FxHashSet<Key> =
            READ_BY_LANGUAGE.iter().map(|(name, arity)| ((*name).into(), *arity)).collect();
        let mut authors: FxHashSet<Key> = text.defined.keys().cloned().collect();
        let mut supplied = self.built_ins(machine);
        // What remains here is asserted by a plan that is held as data.
        let mut stored = text.stored.clone();
        for (found, in_test) in self.predicate_uses() {
            if matches!(found.role, Role::Asserted | Role::Inspected) {
                stored.remove(&found.key);
            }
            if in_test {
                continue;
            }
            if !self.is_in_library(found.node.span()) {
                authors.insert(found.key.clone());
            }
            match found.role {
                Role::Goal | Role::Inspected | Role::Pattern => _ = read.insert(found.key),
                Role::Asserted => _ = supplied.insert(found.key),
                _ => {}
            }
        }
        supplied.extend(stored.into_iter().chain(text.stated.iter().cloned()));
        for effects in
            self.actions.iter().map(|action| &action.effects).chain(self.reaction_effects.values())
        {
            Effect::each_pattern(effects, &mut |fact, adds| {
                supplied.extend(adds.then(|| machine.indicator(fact.predicate)));
            });
        }
        read.into_iter().filter(|key| authors.contains(key) && !supplied.contains(key)).collect()
    }

    /// Patterns for the events that the scripts and the libraries send, with or without those of tests.
    pub(super) fn sent_events(&self, in_tests_too: bool) -> Vec<Term> {
        let text = &self.text;
        let declared = (text.actions.iter().chain(&self.declarations))
            .filter(|declared| in_tests_too || declared.kind != Keyword::Test);
        let notified = (text.clauses.iter().map(|clause| &clause.node))
            .chain(declared.flat_map(Declared::nodes))
            .flat_map(|node| node.term.subterms(|_| true))
            .filter(|term| term.is("notify", 2))
            .map(|call| &call.args()[1]);
        // The events of a move are the last arguments of the library's rules for it.
        let library = text.clauses.iter().filter(|clause| self.is_in_library(clause.span));
        let passed = library.filter_map(|clause| clause.rule()?.0.args().last());
        let passed = passed.filter(|event| !event.args().is_empty());
        // To pass on whatever one is given is not to send any one event.
        let mut sent: Vec<Term> = notified
            .chain(passed)
            .filter(|event| !matches!(event, Term::Var(_)))
            .cloned()
            .collect();
        let of_beliefs =
            [("noticed", 1), ("missed", 2), ("heard", 2)].into_iter().filter(|_| text.has_beliefs);
        sent.extend(
            of_beliefs.map(|(name, arity)| Term::compound(name, (0..arity).map(Term::Var))),
        );
        sent.sort_unstable();
        sent.dedup();
        sent
    }

    /// The events that reactions wait for, and that only the game or a test can send.
    fn unsent_events(&self) -> impl Iterator<Item = &Term> {
        let sent = self.sent_events(false);
        (self.awaited_events().map(|on| &on.term))
            .filter(|on| !matches!(on, Term::Var(_)))
            .filter(move |on| !sent.iter().any(|event| may_match(on, event)))
    }
}
