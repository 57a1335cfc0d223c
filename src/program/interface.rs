//! The facts and events that the scripts know of, against which a strict world checks the game.

use rustc_hash::{FxHashMap, FxHashSet};

use super::uses::{Role, Use, Uses};
use super::{Key, Program, key, shown};
use crate::diagnostic::nearest;
use crate::solver::Machine;
use crate::syntax::{Keyword, Section};
use crate::term::{Node, Term, may_match};

/// The predicates that the language reads by itself, with no call in the scripts.
pub(super) const READ_BY_LANGUAGE: [(&str, usize); 3] =
    [("player", 1), ("called", 2), ("witnessed", 1)];

/// How many of the events that reactions wait for are suggested at once.
const MOST_SUGGESTED: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Interface {
    /// Each predicate that the scripts name. Built-ins are not among them.
    predicates: FxHashSet<Key>,
    /// The `on` of each reaction, by its name if it has one.
    events: FxHashMap<Option<Key>, Vec<Term>>,
}

impl Program {
    /// The host predicate that may have been meant by a goal that is of none.
    pub fn host_predicate_like(&self, machine: &Machine, goal: &Term) -> Option<String> {
        let all: Vec<Key> = self.host_predicates.iter().map(|id| machine.indicator(*id)).collect();
        let (name, arity) = goal.functor()?;
        most_like(&(name.clone(), arity), all.iter())
    }

    /// It is worked out on the first call after a load.
    pub fn interface(&self, machine: &Machine) -> &Interface {
        self.interface.get_or_init(|| Interface::of(self, machine))
    }

    /// Each mention of a predicate, and whether it stands in a test.
    pub(super) fn predicate_uses(&self) -> impl Iterator<Item = (Use, bool)> {
        let text = &self.text;
        let in_clauses = text.clauses.iter().map(|clause| (Uses::in_clause(text, clause), false));
        let in_declarations = (text.actions.iter().chain(&self.declarations))
            .map(|declared| (Uses::in_declaration(text, declared), declared.kind == Keyword::Test));
        in_clauses
            .chain(in_declarations)
            .flat_map(|(uses, in_test)| uses.found.into_iter().map(move |found| (found, in_test)))
            .filter(|(found, _)| !matches!(found.role, Role::Step | Role::Script | Role::Action))
    }

    /// The built-ins that no script has replaced.
    pub(super) fn built_ins(&self, machine: &Machine) -> FxHashSet<Key> {
        let is_replaced = |key: &Key| self.text.defines(key) || self.text.implied.contains(key);
        machine.library_indicators().into_iter().filter(|key| !is_replaced(key)).collect()
    }

    /// The `on` of each reaction.
    pub(super) fn awaited_events(&self) -> impl Iterator<Item = &Node> {
        self.declarations.iter().filter_map(|declared| declared.section(Section::On))
    }
}

impl Interface {
    fn of(program: &Program, machine: &Machine) -> Interface {
        let (text, built_ins) = (&program.text, program.built_ins(machine));
        let predicates = (program.predicate_uses().map(|(found, _)| found.key))
            .chain(text.defined.keys().chain(&text.stored).cloned())
            .chain(text.announced.iter().map(|(name, ..)| name.clone()))
            .chain(READ_BY_LANGUAGE.map(|(name, arity)| (name.into(), arity)))
            .filter(|key| !built_ins.contains(key))
            .collect();
        let mut interface = Interface { predicates, ..Interface::default() };
        for on in program.awaited_events() {
            interface.events.entry(key(on)).or_default().push(on.term.clone());
        }
        interface
    }

    /// Whether the scripts name this predicate.
    pub fn names(&self, predicate: &Key) -> bool {
        self.predicates.contains(predicate)
    }

    /// Whether some reaction could match `event`, whoever hears it.
    pub fn awaits(&self, event: &Term) -> bool {
        if matches!(event, Term::Var(_)) {
            return !self.events.is_empty();
        }
        self.named_like(event).iter().chain(self.filed(None)).any(|on| may_match(on, event))
    }

    /// What may have been meant by a predicate that the scripts do not name.
    pub fn predicate_like(&self, predicate: &Key) -> Option<String> {
        most_like(predicate, self.predicates.iter())
    }

    /// What may have been meant by an event that no reaction could match.
    pub fn event_like(&self, event: &Term) -> Option<String> {
        let mut patterns: Vec<String> = self.named_like(event).iter().map(Term::brief).collect();
        if patterns.is_empty() {
            let (name, arity) = event.functor()?;
            return most_like(&(name.clone(), arity), self.events.keys().flatten());
        }
        if let Some(near) = nearest(&event.brief(), patterns.iter().map(String::as_str)) {
            return Some(near.to_owned());
        }
        patterns.sort_unstable();
        patterns.dedup();
        patterns.truncate(MOST_SUGGESTED);
        Some(patterns.join(" or "))
    }

    fn named_like(&self, event: &Term) -> &[Term] {
        self.filed(event.signature())
    }

    fn filed(&self, name: Option<Key>) -> &[Term] {
        self.events.get(&name).map_or(&[], Vec::as_slice)
    }
}

/// Those of `known` that have the same name, or else a near one, as in `at/2 or at/3`.
fn most_like<'a>(
    (name, arity): &Key,
    known: impl Iterator<Item = &'a Key> + Clone,
) -> Option<String> {
    let names = || known.clone().map(|key| key.0.as_str());
    let fitting = known.clone().filter(|key| key.1 == *arity).map(|key| key.0.as_str());
    let meant = (names().find(|own| *own == name.as_str()))
        .or_else(|| nearest(name, fitting))
        .or_else(|| nearest(name, names()))?;
    let mut keys: Vec<&Key> = known.clone().filter(|key| key.0.as_str() == meant).collect();
    if keys.iter().any(|key| key.1 == *arity) {
        keys.retain(|key| key.1 == *arity);
    }
    keys.sort_unstable();
    Some(keys.into_iter().map(shown).collect::<Vec<_>>().join(" or "))
}
