//! All that a world is beyond its scripts, as terms and names. Saving and reloading both move it.

use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::extensions::Extension;
use crate::agent::records::Characters;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Limit;
use crate::program::{Digests, clause_term};
use crate::solver::{Fault, Kind, Machine, NoHooks, PredId};
use crate::term::operators::OperatorKind;
use crate::term::{Atom, Term};
use crate::world::World;

/// The Prolog flags that a script can set.
const FLAGS: [&str; 3] = ["double_quotes", "occurs_check", "unknown"];

pub(in crate::world) struct State {
    /// To tell what in the scripts has been edited since. Without them, everything has.
    pub scripts: Option<Digests>,
    pub tick: i64,
    pub generator: Xoshiro256PlusPlus,
    /// The calls of `op/3` that lead from the table after loading to the present one.
    pub operators: Vec<(u16, OperatorKind, Atom)>,
    /// The flags that have changed since loading.
    pub flags: Vec<(String, String)>,
    pub predicates: Vec<Predicate>,
    /// Which of the changes in `predicates` came from `extend`. Format 1 does not say.
    pub extensions: Option<Vec<Extension>>,
    /// The scheduler's records: NPCs, queues, running actions, claims, buffers and timers.
    pub characters: Characters,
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
    pub fn clauses(&self, name: &Atom, arity: usize) -> Result<Option<Vec<Term>>, Fault> {
        self.find(name, arity)
            .map_or(Ok(Some(Vec::new())), |id| changeable_clauses(self.machine, id))
    }
}

impl World {
    pub(in crate::world) fn capture(&mut self) -> Result<State, Diagnostic> {
        self.capture_state().map_err(|fault| self.diagnose(&fault, None))
    }

    fn capture_state(&mut self) -> Result<State, Fault> {
        self.machine.allow(u64::MAX, Limit::TurnWork);
        let (machine, loaded) =
            (&mut *self.machine, self.loaded.as_deref_mut().expect("a world is built"));
        let (settings, mut predicates) = (flags(loaded)?, Vec::new());
        let scripted = Scripted::of(loaded);
        for id in machine.predicates() {
            if let Some(present) = changeable_clauses(machine, id)? {
                let (name, arity) = machine.indicator(id);

                let (clauses, removed) =
                    compare(present, scripted.clauses(&name, arity)?.unwrap_or_default());
                predicates.push(Predicate {
                    name,
                    arity,
                    is_dynamic: machine.is_dynamic(id),
                    clauses,
                    removed,
                });
            }
        }

        Ok(State {
            scripts: Some(self.program.digests),
            tick: machine.now,
            generator: machine.random.clone(),
            operators: changed_operators(machine, loaded),
            flags: flags(machine)?.into_iter().filter(|flag| !settings.contains(flag)).collect(),
            predicates,
            extensions: Some(self.extensions.clone()),
            characters: self.scheduler.export(&self.program),
        })
    }
}

/// The clauses of a predicate, unless it has fixed rules, which belong to the scripts.
pub(super) fn changeable_clauses(
    machine: &Machine,
    id: PredId,
) -> Result<Option<Vec<Term>>, Fault> {
    let is_dynamic = machine.is_dynamic(id);
    if machine.kind(id) == Kind::Rules && !is_dynamic {
        return Ok(None);
    }
    let clauses: Vec<Term> = machine
        .clauses(id)?
        .into_iter()
        .map(|(head, body)| clause_term(head, body).renumbered())
        .collect();
    // The kind of a host predicate does not say what its stand-ins are.
    Ok((is_dynamic || clauses.iter().all(|clause| head_and_body(clause).1.is_none()))
        .then_some(clauses))
}

pub(super) fn head_and_body(clause: &Term) -> (&Term, Option<&Term>) {
    match clause.parts() {
        Some((":-", [head, body])) => (head, Some(body)),
        _ => (clause, None),
    }
}

/// Marks those of `present` that `first` lacks, and gives those of `first` that are gone.
fn compare(present: Vec<Term>, first: Vec<Term>) -> (Vec<(Term, bool)>, Vec<Term>) {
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

fn changed_operators(machine: &Machine, loaded: &Machine) -> Vec<(u16, OperatorKind, Atom)> {
    let only_in = |one: &Machine, other: &Machine| -> Vec<_> {
        let is_in_other = |priority, kind, name: &Atom| {
            let roles = other.operators.roles(name);
            [roles.prefix, roles.infix, roles.postfix]
                .into_iter()
                .flatten()
                .any(|known| (known.priority, known.kind) == (priority, kind))
        };
        let own = one
            .operators
            .iter()
            .filter(|(priority, kind, name)| !is_in_other(*priority, *kind, name));
        own.map(|(priority, kind, name)| (priority, kind, name.clone())).collect()
    };
    let removals = only_in(loaded, machine).into_iter().map(|(_, kind, name)| (0, kind, name));
    removals.chain(only_in(machine, loaded)).collect()
}

fn flags(machine: &mut Machine) -> Result<Vec<(String, String)>, Fault> {
    machine.allow(u64::MAX, Limit::TurnWork);
    let mut values = Vec::new();
    for name in FLAGS {
        let answer =
            ask(machine, &Term::compound("current_prolog_flag", [Term::atom(name), Term::Var(0)]))?;
        values.extend(answer.map(|answer| (name.to_owned(), answer.args()[1].to_string())));
    }
    Ok(values)
}

/// The first answer to the goal of a built-in.
pub(super) fn ask(machine: &mut Machine, goal: &Term) -> Result<Option<Term>, Fault> {
    let mark = machine.mark();
    let answer = machine.put_fresh(goal).and_then(|goal| {
        machine
            .call(&mut NoHooks, goal, Span::NOWHERE)?
            .then(|| machine.get_fresh(goal))
            .transpose()
    });
    machine.release(mark);
    answer
}
