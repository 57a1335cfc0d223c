//! Whether a veto forbids an action, or a change to a fact.

use super::prover::Prover;
use crate::program::{Program, Veto};
use crate::solver::{Access, Bindings, Fault, PredId};
use crate::term::Term;

/// What a veto can be about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Action,
    Addition,
    Removal,
}

/// The part of `veto` that a `subject` like `term` must match, unless it plainly cannot.
fn pattern<'a>(veto: &'a Veto, subject: Subject, term: &Term) -> Option<&'a Term> {
    let (pattern, is_removal) = match veto.pattern.term.parts() {
        Some(("not" | r"\+", [fact])) => (fact, true),
        _ => (&veto.pattern.term, false),
    };
    let may_match = matches!(pattern, Term::Var(_)) || pattern.functor() == term.functor();
    (may_match && is_removal == (subject == Subject::Removal)).then_some(pattern)
}

/// Whether some veto is about terms with the name and arity of `term`.
pub(super) fn may_forbid(program: &Program, subject: Subject, term: &Term) -> bool {
    program.vetoes.iter().any(|veto| pattern(veto, subject, term).is_some())
}

/// Whether some veto forbids every action like `head`, to everyone and at all times.
pub(super) fn always_forbids(prover: &Prover, head: &Term) -> bool {
    let is_total = |veto: &Veto| {
        let Some(pattern) = pattern(veto, Subject::Action, head) else { return false };
        let is_for_all = veto.who.as_ref().is_none_or(|who| match who.term {
            Term::Var(_) => !pattern.args().iter().skip(1).any(|own| *own == who.term),
            _ => false,
        });
        let is_open = pattern.args().iter().all(|own| matches!(own, Term::Var(_)))
            && pattern.variables().len() >= pattern.args().len();
        veto.when.is_none() && is_for_all && is_open
    };
    prover.heeds_vetoes && prover.program.vetoes.iter().any(is_total)
}

/// Whether some veto is about adding or removing facts of `predicate`.
pub(super) fn may_forbid_change(prover: &Prover, predicate: PredId) -> bool {
    if prover.program.vetoes.is_empty() {
        return false;
    }
    let (name, arity) = prover.machine.indicator(predicate);
    let fact = Term::compound(name, (0..arity as u32).map(Term::Var));
    [Subject::Addition, Subject::Removal]
        .into_iter()
        .any(|own| may_forbid(prover.program, own, &fact))
}

/// The first veto that forbids `term` to `actor`. The machine must show the real world.
pub(super) fn forbidding<'a>(
    prover: &mut Prover<'a>,
    actor: &Term,
    subject: Subject,
    term: &Term,
) -> Result<Option<&'a Veto>, Fault> {
    if !prover.heeds_vetoes {
        return Ok(None);
    }
    for veto in &prover.program.vetoes {
        let Some(pattern) = pattern(veto, subject, term) else { continue };
        let Prover { machine, context, .. } = prover;
        let mut applies = || {
            let mut bindings = Bindings::new(veto.variables);
            let who = veto.who.iter().map(|who| (&who.term, actor));
            for (written, value) in who.chain([(pattern, term)]) {
                if !bindings.accept(machine, written, value)? {
                    return Ok(false);
                }
            }
            let prove = |when| machine.prove(*context, when, &mut bindings, Access::Read);
            veto.when.as_ref().map_or(Ok(true), prove)
        };
        if applies().map_err(|fault| fault.at(veto.span))? {
            return Ok(Some(veto));
        }
    }
    Ok(None)
}
