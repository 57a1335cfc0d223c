//! A counter that is given its new value and keeps the old one too.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Survey, predicate};
use crate::diagnostic::{Diagnostic, Span};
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
        let is_removal = |found: &Use| removed.iter().any(|(_, span)| *span == found.node.span());
        for added in uses.iter().filter(|found| writes(found) && !is_removal(found)) {
            let id = predicate(survey.machine, &added.key);
            let alike =
                |role| uses.iter().filter(move |own| own.role == role && own.key == added.key);
            let is_removed = |old: &Node| {
                let reads = alike(Role::Goal).chain([added]);
                let bound = reads.flat_map(|own| own.node.term.occurrences()).collect();
                let retracted = alike(Role::Inspected).map(|own| &own.node.term);
                removed
                    .iter()
                    .map(|(fact, _)| fact)
                    .chain(retracted)
                    .any(|fact| covers(fact, &old.term, &bound))
            };
            if let Some(old) = earlier_value(&added.node, &uses)
                .filter(|old| !is_removed(old) && !survey.machine.is_quantity(id))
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

/// The facts that the effects of a declaration remove, with their places.
fn removed(declared: &Declared) -> Vec<(Term, Span)> {
    let Some(causes) = declared.section(Section::Causes) else { return Vec::new() };
    let removal = |(term, part): (&Term, u32)| match term.parts()? {
        ("not" | r"\+", [fact]) => Some((fact.clone(), causes.span_of(part + 1))),
        _ => None,
    };
    causes.term.subterms(|_| true).zip(0..).filter_map(removal).collect()
}

/// Whether to remove `pattern` is to remove `old`. Only the `bound` variables are sure to have values.
fn covers(pattern: &Term, old: &Term, bound: &FxHashSet<u32>) -> bool {
    let is_open = |arg: &Term| arg.occurrences().any(|number| !bound.contains(&number));
    pattern.functor() == old.functor()
        && pattern.args().iter().zip(old.args()).all(|(arg, own)| arg == own || is_open(arg))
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
