//! Putting a [`State`] into a world, whole or not at all.

use rustc_hash::{FxHashMap, FxHashSet};

use super::extensions::{Extended, Extension};
use super::refusal::Refusal;
use super::state::{Predicate, Scripted, State, changeable_clauses, head_and_body};
use crate::agent::Edited;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Limit;
use crate::program::{Program, clause_term};
use crate::solver::{
    Context, Fault, FaultKind, Kind, Knowledge, Machine, NoHooks, PredId, name_and_value,
};
use crate::term::{Node, Term};
use crate::world::World;
use crate::world::notes::{FactNotes, beliefs_not_kept};
use crate::world::reload::{merge, merge_values};

impl World {
    /// Returns a note for each thing that the scripts, if edited since, leave no place for.
    pub(in crate::world) fn adopt(
        &mut self,
        mut state: State,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let (saved, own) = (state.scripts, self.program.digests);
        let is_merged = saved.is_none_or(|saved| saved.clauses != own.clauses);
        let edited = Edited::between(saved, own);
        let loaded = Scripted::of(self.loaded.as_deref().expect("a world is built"));
        // All work is on a copy, so that a refusal leaves no trace.
        let mut machine = self.machine.clone();

        // The facts of a file that `extend` loaded are play's, unless these scripts have the file.
        let is_present = |extension: &&Extension| extension.is_in(&self.program);
        let credited = Extended::by(state.extensions.iter().flatten().filter(is_present));
        for predicate in &mut state.predicates {
            let id = machine.predicate(&predicate.name, predicate.arity);
            credited.credit(predicate, machine.is_quantity(id));
        }
        let known = self.extensions.iter().filter(|_| state.extensions.is_some());

        machine.allow(u64::MAX, Limit::TurnWork);
        let mut adoption = Adoption {
            machine: &mut machine,
            program: &self.program,
            loaded,
            extended: Extended::by(known.filter(is_present)),
            edited,
            is_merged,
            notes: FactNotes::default(),
        };
        let adopted = adoption.facts(&state.predicates).and_then(|()| adoption.settings(&state));
        let mut notes = adoption.notes.finish();
        adopted.map_err(|fault| refusal(&mut machine, &fault).diagnostic(&machine.limits))?;
        (machine.now, machine.random) = (state.tick, state.generator);
        machine.seed = state.seed.unwrap_or(machine.seed);
        let mut session = self.scheduler.without_game(&self.program);
        let believers = state
            .believers
            .unwrap_or_else(|| self.loaded.as_deref().map(starting_knowledge).unwrap_or_default());
        notes.extend(
            adopt_beliefs(&mut machine, &mut session, &believers)
                .map_err(|refusal| refusal.diagnostic(&machine.limits))?,
        );
        machine.forget_history();
        let imported = session.import(&mut machine, state.characters, edited);
        notes.extend(
            imported.map_err(|reason| Refusal::Damaged(reason).diagnostic(&machine.limits))?,
        );
        self.scheduler.forget_history();
        machine.tidy();
        self.machine = machine;
        self.extensions.retain(|own| own.is_in(&self.program));
        let saved = state.extensions.into_iter().flatten();
        self.extensions.extend(saved.filter(|own| !own.is_in(&self.program)));
        Ok(notes.into_iter().map(|note| note.located(&self.program.sources)).collect())
    }
}

fn refusal(machine: &mut Machine, fault: &Fault) -> Refusal {
    match fault.kind {
        FaultKind::Limit(limit) => Refusal::Limit(limit),
        FaultKind::Interrupted => Refusal::Interrupted,
        _ => Refusal::damaged(machine.explain(fault).message()),
    }
}

/// What characters believe if an edit has brought the first `remember`: what they would in a new game.
fn starting_knowledge(loaded: &Machine) -> Vec<Knowledge> {
    let mut all = loaded.all_knowledge();
    all.iter_mut().flat_map(|own| &mut own.beliefs).for_each(|belief| belief.is_in_sight = false);
    all
}

fn adopt_beliefs(
    machine: &mut Machine,
    cx: &mut dyn Context,
    believers: &[Knowledge],
) -> Result<Option<Diagnostic>, Refusal> {
    machine.dismiss_believers();
    machine.set_tester(None);
    let mut dropped = Vec::new();
    for knowledge in believers {
        let sources = knowledge
            .beliefs
            .iter()
            .flat_map(|belief| &belief.told)
            .flat_map(|told| [&told.speaker, &told.origin]);
        if !sources.chain([&knowledge.name]).all(Term::is_ground) {
            return Err(Refusal::damaged("a believer's name holds a variable"));
        }
        dropped.extend(
            machine.adopt_knowledge(cx, knowledge).map_err(|fault| refusal(machine, &fault))?,
        );
    }
    Ok(beliefs_not_kept(&dropped))
}

struct Adoption<'a> {
    machine: &'a mut Machine,
    program: &'a Program,
    /// What the present scripts say: those that the world was built from, and those loaded since.
    loaded: Scripted<'a>,
    extended: Extended<'a>,
    edited: Edited,
    /// Whether the clauses or the directives have been edited, which calls for a merge of facts.
    is_merged: bool,
    notes: FactNotes,
}

impl Adoption<'_> {
    fn facts(&mut self, saved: &[Predicate]) -> Result<(), Fault> {
        let (mut wanted, mut is_saved) = (Vec::new(), FxHashSet::default());
        for predicate in saved {
            if let Some((id, clauses)) = self.wanted(predicate)? {
                is_saved.insert(id);
                wanted.push((id, clauses));
            }
        }
        for id in self.machine.predicates().into_iter().filter(|id| !is_saved.contains(id)) {
            wanted.extend(self.scripted(id).map(|clauses| (id, clauses)));
        }
        // Everything goes before anything comes, or the two together might pass a limit.
        let mut changed = Vec::new();
        for (id, clauses) in wanted {
            if changeable_clauses(self.machine, id).is_some_and(|present| present != clauses) {
                self.machine.remove_clauses(id);
                changed.push((id, clauses));
            }
        }
        changed.into_iter().try_for_each(|(id, clauses)| self.fill(id, &clauses))
    }

    /// The clauses that the present scripts give a predicate, unless it has fixed rules.
    fn scripted(&self, id: PredId) -> Option<Vec<Term>> {
        let (name, arity) = self.machine.indicator(id);
        let mut clauses = self.loaded.clauses(&name, arity)?;
        self.extended.apply(&name, arity, self.machine.is_quantity(id), &mut clauses);
        Some(clauses)
    }

    /// The clauses that a saved predicate is to have, unless the scripts now decide that.
    fn wanted(&mut self, saved: &Predicate) -> Result<Option<(PredId, Vec<Term>)>, Fault> {
        let id = self.machine.predicate(&saved.name, saved.arity);

        let added = saved.clauses.iter().filter(|(_, is_added)| *is_added).count();
        let name = Term::indicator(&saved.name, saved.arity).brief();
        let has_rules = self.machine.kind(id) == Kind::Rules && !self.machine.is_dynamic(id);
        let Some(scripted) = self.scripted(id).filter(|_| !has_rules) else {
            if added + saved.removed.len() > 0 {
                self.notes.push(
                    Diagnostic::note(
                        "facts-not-kept",
                        format!("{name} now has rules, so what play changed in it is not kept"),
                    )
                    .help(format!("write :- dynamic({name}). to let it have both")),
                );
            }
            return Ok(None);
        };
        // Such a predicate may have existed only because a declaration, now gone, named it.
        let is_gone = self.edited != Edited::Nothing
            && matches!(self.machine.kind(id), Kind::Undefined | Kind::Library { .. });
        // The library's fixed facts are part of its code, and must match the rules that read them.
        let is_code = !saved.is_dynamic && self.program.is_librarys(&saved.name, saved.arity);
        if !self.is_merged && !is_code {
            if saved.clauses.is_empty() && is_gone && !saved.is_dynamic {
                return Ok(None);
            }
            self.machine.declare(id, saved.is_dynamic)?;
            return Ok(Some((
                id,
                saved.clauses.iter().map(|(clause, _)| clause.clone()).collect(),
            )));
        }
        let is_quantity = self.machine.is_quantity(id);
        let merged =
            if is_quantity { merge_values(saved, scripted) } else { merge(saved, scripted) };
        for (old, new) in merged.overruled {
            let message = format!(
                "the edit to {} is not applied, as play has changed {}",
                new.brief(),
                old.brief()
            );
            self.notes.push(
                Diagnostic::note("edit-not-applied", message)
                    .help("start the game afresh to see it"),
            );
        }
        if merged.clauses.is_empty() && is_gone {
            return Ok(None);
        }
        let has_rule = merged.clauses.iter().any(|clause| head_and_body(clause).1.is_some());
        self.machine.declare(id, has_rule)?;
        Ok(Some((id, merged.clauses)))
    }

    /// A rule that the scripts have keeps its place in them, for errors to point at.
    fn fill(&mut self, id: PredId, clauses: &[Term]) -> Result<(), Fault> {
        let (name, arity) = self.machine.indicator(id);
        let (loaded, mut sources) = (self.loaded.machine, FxHashMap::<Term, Node>::default());
        if let Some(first) =
            self.loaded.find(&name, arity).filter(|first| loaded.kind(*first) != Kind::Facts)
        {
            for ((head, body), source) in
                loaded.clauses(first)?.into_iter().zip(loaded.clause_sources(first))
            {
                sources.extend(source.map(|source| (clause_term(head, body).renumbered(), source)));
            }
        }
        for clause in clauses {
            if let Some(source) = sources.get(clause) {
                self.machine.add_clause(source)?;
            } else if self.edited != Edited::Nothing
                && self.machine.is_quantity(id)
                && name_and_value(clause).is_err()
            {
                let message = format!(
                    "{} is not kept, as {} is now a quantity",
                    clause.brief(),
                    name.as_str()
                );
                self.notes.push(
                    Diagnostic::note("facts-not-kept", message)
                        .help("a quantity's facts end in a number"),
                );
            } else {
                let mark = self.machine.mark();
                let asserted = self
                    .machine
                    .put_fresh(clause)
                    .and_then(|clause| self.machine.assert(clause, false));
                self.machine.release(mark);
                asserted?;
            }
        }
        Ok(())
    }

    /// Sets the operators and the flags by calling their built-ins, which refuse what is not allowed.
    fn settings(&mut self, state: &State) -> Result<(), Fault> {
        self.machine.operators = self.loaded.machine.operators.clone();
        self.machine.flags = self.loaded.machine.flags.clone();
        let operators = state.operators.iter().map(|(priority, kind, name)| {
            Term::compound("op", [Term::from(*priority), Term::atom(kind.name()), Term::atom(name)])
        });
        let flags = state.flags.iter().map(|(name, value)| {
            Term::compound(
                "set_prolog_flag",
                [Term::atom(name.as_str()), Term::atom(value.as_str())],
            )
        });
        operators.chain(flags).try_for_each(|goal| {
            let machine = &mut *self.machine;
            let mark = machine.mark();
            let called = machine
                .put_fresh(&goal)
                .and_then(|goal| machine.call(&mut NoHooks, goal, Span::NOWHERE));
            machine.release(mark);
            called.map(drop)
        })
    }
}
