//! Which actions and facts can matter to a goal, found by working backwards over patterns.
//!
//! An action is relevant if it can add a fact that something relevant wants there, or remove one
//! that it wants gone. Leaving the others out of a plan never breaks it and never makes it dearer.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::reads::{ANY, Literal, Sense, is_affected, with_any_arguments};
use super::{Analysis, Code, Places, places};
use crate::planner::bindings::{self, Bindings, Values};
use crate::planner::prover::Prover;
use crate::program::Effect;
use crate::solver::{Fault, PredId};
use crate::term::Term;

/// A predicate or an action with more patterns than this gets one that covers them all.
const MOST_PATTERNS: usize = 48;

/// Goals with equal relevance share their grounding.
#[derive(Default, PartialEq, Eq, Hash)]
pub(in crate::planner) struct Relevance {
    /// The actions to try in each state, in the order of their declarations.
    pub roots: Vec<Root>,
    /// Patterns for the facts that are read. `None` if all may be.
    reads: Option<BTreeMap<PredId, Vec<(Term, Sense)>>>,
    /// Where the actor stands in the facts of each predicate, if that is all that it is used for.
    pub places: Option<BTreeMap<PredId, Places>>,
}

/// An action, with the values that make it useful.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::planner) struct Root {
    pub declaration: u32,
    pub bindings: Bindings,
}

impl Relevance {
    /// What is relevant to `ends`: goals, protected conditions and last actions. If `stand_in` is
    /// given, it stands for `actor` in them and in the result.
    pub fn of(
        analysis: &mut Analysis,
        prover: &mut Prover,
        actor: &Term,
        stand_in: Option<&Term>,
        ends: &[(Arc<Code>, Bindings)],
    ) -> Result<Relevance, Fault> {
        let mut finder = Finder {
            actor,
            stand_in,
            reads: BTreeMap::new(),
            places: stand_in.map(|_| BTreeMap::new()),
            roots: BTreeMap::new(),
            pending: Vec::new(),
            is_unknown: !analysis.optimise,
        };
        for (code, known) in ends {
            finder.need(prover, code, known);
        }
        while let Some(wanted) = finder.pending.pop().filter(|_| !finder.is_unknown) {
            for &declaration in prover.program.actions_affecting(wanted.predicate) {
                prover.machine.charge(1)?;
                finder.consider(analysis, prover, declaration, &wanted)?;
            }
        }
        if finder.is_unknown {
            let declarations = 0..prover.program.actions.len() as u32;
            (finder.places, finder.roots) = (None, BTreeMap::new());
            for declaration in declarations {
                if let Some(values) = finder.own(prover, declaration) {
                    finder.add_root(&*analysis.action(prover, declaration)?, &values);
                }
            }
        }
        finder.reads.values_mut().for_each(|patterns| patterns.sort_unstable());
        let mut roots: Vec<Root> = finder.roots.into_values().flatten().collect();
        roots.sort_unstable();
        let reads = (!finder.is_unknown).then_some(finder.reads);
        Ok(Relevance { roots, reads, places: finder.places })
    }

    /// Whether this change to a fact that matches `pattern` can help. With [`Sense::WATCHED`],
    /// whether such a fact is read at all.
    pub fn may_help(&self, predicate: PredId, pattern: &Term, change: Sense) -> bool {
        let Some(reads) = &self.reads else { return true };
        let may_match = |(own, arg): (&Term, &Term)| *own == ANY || !arg.is_ground() || own == arg;
        reads.get(&predicate).into_iter().flatten().any(|(read, sense)| {
            sense.includes(change) && read.args().iter().zip(pattern.args()).all(may_match)
        })
    }
}

/// Whether all that `narrow` stands for, `wide` does too. A variable stands for anything.
fn covers(wide: &[Term], narrow: &[Term]) -> bool {
    wide.iter().zip(narrow).all(|(wide, narrow)| matches!(wide, Term::Var(_)) || wide == narrow)
}

struct Finder<'a> {
    actor: &'a Term,
    stand_in: Option<&'a Term>,
    reads: BTreeMap<PredId, Vec<(Term, Sense)>>,
    places: Option<BTreeMap<PredId, Places>>,
    roots: BTreeMap<u32, Vec<Root>>,
    pending: Vec<Literal>,
    is_unknown: bool,
}

impl Finder<'_> {
    /// Notes what `code` reads under `known`.
    fn need(&mut self, prover: &Prover, code: &Code, known: &[Term]) {
        self.is_unknown |= code.uses.unknown;
        if code.uses.is_personal {
            self.places = None;
        }
        for &(predicate, places) in &code.uses.places {
            self.place(predicate, Some(places));
        }
        for literal in code.uses.literals.iter().filter(|l| is_affected(prover, l.predicate)) {
            let instance = bindings::fill(&literal.term, known);
            let Some((name, _)) = instance.functor() else { continue };
            let args = instance.args().iter();
            let term = Term::compound(
                name,
                args.map(|arg| if arg.is_ground() { arg.clone() } else { ANY }),
            );
            for sense in [Sense::WATCHED, Sense::ADDING, Sense::REMOVING] {
                if literal.sense.includes(sense) {
                    self.want(Literal { term: term.clone(), predicate: literal.predicate, sense });
                }
            }
        }
    }

    fn place(&mut self, predicate: PredId, places: Option<Places>) {
        let agrees = |known: &mut BTreeMap<_, _>| {
            places.is_some_and(|places| *known.entry(predicate).or_insert(places) == places)
        };
        self.places = self.places.take().and_then(|mut known| agrees(&mut known).then_some(known));
    }

    fn want(&mut self, mut wanted: Literal) {
        let patterns = self.reads.entry(wanted.predicate).or_default();
        let sense = wanted.sense;
        if patterns.iter().any(|(old, own)| *own == sense && covers(old.args(), wanted.term.args()))
        {
            return;
        }
        if patterns.iter().filter(|(_, own)| *own == sense).count() >= MOST_PATTERNS {
            wanted.term = with_any_arguments(&wanted.term);
        }
        patterns.retain(|(old, own)| *own != sense || !covers(wanted.term.args(), old.args()));
        patterns.push((wanted.term.clone(), sense));
        if sense != Sense::WATCHED {
            self.pending.push(wanted);
        }
    }

    /// The values that make the actor the one who does this action, if it can be.
    fn own(&self, prover: &Prover, declaration: u32) -> Option<Values> {
        let who = &prover.program.actions[declaration as usize].head.term.args()[0];
        let stand_in = self.stand_in.filter(|_| matches!(who, Term::Var(_)));
        bindings::matching(who, stand_in.unwrap_or(self.actor))
    }

    /// Adds the ways in which this action can bring about `wanted`.
    fn consider(
        &mut self,
        analysis: &mut Analysis,
        prover: &mut Prover,
        declaration: u32,
        wanted: &Literal,
    ) -> Result<(), Fault> {
        let Some(own) = self.own(prover, declaration) else { return Ok(()) };
        let mut effects = Vec::new();
        let action = &prover.program.actions[declaration as usize];
        Effect::each_pattern(&action.effects, &mut |pattern, adds| {
            if pattern.predicate == wanted.predicate && Sense::of_effect(adds) == wanted.sense {
                effects.push(&pattern.node.term);
            }
        });
        for effect in effects {
            // A failure to match says nothing if the actor could be named in some other way.
            let who = &action.head.term.args()[0];
            self.place(
                wanted.predicate,
                places(effect, who).filter(|_| matches!(who, Term::Var(_))),
            );
            let mut values = own.clone();
            let mut pairs = effect.args().iter().zip(wanted.term.args());
            if !pairs
                .all(|(arg, value)| *value == ANY || bindings::match_into(arg, value, &mut values))
            {
                continue;
            }
            let code = analysis.action(prover, declaration)?;
            let is_early = |variable: &u32| {
                code.bound.contains(variable) && !code.uses.tested.contains(variable)
            };
            values.retain(|(variable, _)| {
                is_early(variable) || bindings::value_of(&own, *variable).is_some()
            });
            if self.roots.get(&declaration).is_some_and(|roots| roots.len() >= MOST_PATTERNS) {
                values = own.clone();
            }
            if let Some(known) = self.add_root(&code, &values) {
                self.need(prover, &code, &known);
            }
        }
        Ok(())
    }

    /// Adds a root unless another covers it.
    fn add_root(&mut self, code: &Code, values: &Values) -> Option<Bindings> {
        let declaration = code.declaration?;
        let known = bindings::extend(&bindings::unbound(code.variables), values);
        let roots = self.roots.entry(declaration).or_default();
        if roots.iter().any(|root| covers(&root.bindings, &known)) {
            return None;
        }
        roots.retain(|root| !covers(&known, &root.bindings));
        roots.push(Root { declaration, bindings: known.clone() });
        Some(known)
    }
}
