//! A counter that is given its new value and keeps the old one too.

use rustc_hash::FxHashMap;

use super::{Survey, predicate};
use crate::diagnostic::Diagnostic;
use crate::program::Declared;
use crate::program::uses::{Role, Use, Uses};
use crate::syntax::Section;
use crate::term::{Node, Term};

/// A clause or a declaration that names more things than this is not looked at.
const MOST_USES: usize = 200;

pub(super) fn check(survey: &mut Survey) {
    let (program, text) = (survey.program, &survey.program.text);
    let writes = |found: &Use| matches!(found.role, Role::Effect | Role::Asserted);
    if !survey.uses.iter().any(writes) {
        return;
    }
    let declared = (text.actions.iter().chain(&program.declarations))
        .filter(|own| !program.is_in_library(own.span));
    let in_declarations = declared.map(|own| (Uses::in_declaration(text, own).found, removed(own)));
    let rules =
        text.clauses.iter().filter(|own| own.rule().is_some() && !program.is_in_library(own.span));
    let in_rules = rules.map(|own| (Uses::in_clause(text, own).found, Vec::new()));
    for (uses, removed) in in_declarations.chain(in_rules) {
        if uses.len() > MOST_USES {
            continue;
        }
        for added in uses.iter().filter(|found| writes(found)) {
            let id = predicate(survey.machine, &added.key);
            let is_removed = removed.iter().any(|fact| fact.functor() == added.node.term.functor())
                || uses.iter().any(|found| found.role == Role::Inspected && found.key == added.key);
            if let Some(old) = earlier_value(&added.node, &uses)
                .filter(|_| !is_removed && !survey.machine.is_quantity(id))
            {
                let (name, written) = (&added.key.0, program.written(old.span()));
                let removal = if added.role == Role::Effect { "not" } else { "retract" };
                survey.report.add(
                    Diagnostic::warning("old-value-kept", format!("this adds a new value of {name}, and leaves the old one"))
                        .label(added.node.span(), "this is one more fact")
                        .label(old.span(), "and this still holds")
                        .help(format!("put {removal}({written}) before it, or declare a quantity and change it with +=")),
                );
            }
        }
    }
}

/// The facts that the effects of a declaration remove.
fn removed(declared: &Declared) -> Vec<Term> {
    let is_removal = |term: &Term| term.is("not", 1) || term.is(r"\+", 1);
    let effects = declared
        .section(Section::Causes)
        .into_iter()
        .flat_map(|causes| causes.term.subterms(|_| true));
    effects.filter(|term| is_removal(term)).map(|term| term.args()[0].clone()).collect()
}

/// The goal that reads a fact which differs from `added` in one number, that `is` makes the new one from.
fn earlier_value<'a>(added: &Node, uses: &'a [Use]) -> Option<&'a Node> {
    let goals = || uses.iter().filter(|found| found.role == Role::Goal).map(|found| &found.node);
    let sums: FxHashMap<&Term, &Term> = goals()
        .filter(|goal| goal.term.is("is", 2))
        .map(|goal| (&goal.term.args()[0], &goal.term.args()[1]))
        .collect();
    // One who asks whether the new fact is there already means to collect such facts.
    if goals().any(|goal| goal.term == added.term) {
        return None;
    }
    goals().filter(|goal| goal.term.functor() == added.term.functor()).find(|goal| {
        let mut differing =
            goal.term.args().iter().zip(added.term.args()).filter(|(old, new)| old != new);
        let (Some((Term::Var(old), new)), None) = (differing.next(), differing.next()) else {
            return false;
        };
        let sources = |sum: &&Term| {
            let through = sum.occurrences().filter_map(|number| sums.get(&Term::Var(number)));
            sum.occurrences()
                .chain(through.flat_map(|earlier| earlier.occurrences()))
                .any(|number| number == *old)
        };
        sums.get(new).is_some_and(sources)
    })
}
