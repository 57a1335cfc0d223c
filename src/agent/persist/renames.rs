//! Following an action to its new name, in steps that are data and so have no new text.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::records::{ActionDigest, Characters, Inside, Strand};
use crate::diagnostic::Span;
use crate::program::Program;
use crate::term::{Atom, Node, Rewrite, Term, rebuild};

/// A larger value is not searched for steps.
const LARGEST_VALUE: u32 = 10_000;

/// The new name of each renamed action, by the [`ActionDigest::name`] that it had.
struct Renames<'a>(FxHashMap<u64, &'a Atom>);

/// Rewrites each `do` and `try` of an action that is gone, if a new one says the same.
pub(super) fn follow_renames(records: &mut Characters, program: &Program) {
    let renames = Renames::between(&records.actions, program);
    if renames.0.is_empty() {
        return;
    }
    records.plans.iter_mut().for_each(|plan| renames.apply(&mut plan.steps));
    let mut follow = |strand: &mut Strand| {
        let solutions = strand.frames.iter_mut().flat_map(|frame| match &mut frame.inside {
            Inside::Each { solutions, .. } => &mut solutions[..],
            _ => &mut [],
        });
        let values = strand.scopes.iter_mut().flat_map(|scope| scope.values.iter_mut().flatten());
        for value in values.chain(solutions).filter(|value| value.size() <= LARGEST_VALUE) {
            renames.apply(value);
        }
    };
    let queues = records.npcs.iter_mut().flat_map(|npc| &mut npc.queues);
    queues.for_each(|queue| queue.strand.for_each(&mut follow));
}

impl<'a> Renames<'a> {
    fn between(old: &[ActionDigest], program: &'a Program) -> Self {
        let new = program.action_digests();
        let old_names: FxHashSet<u64> = old.iter().map(|action| action.name).collect();
        let new_names: FxHashSet<u64> = new.iter().map(|(_, action)| action.name).collect();
        // For each text, the names that it has lost and those that it has gained, in order.
        let mut by_text = BTreeMap::<u64, (Vec<u64>, Vec<&Atom>)>::default();
        for action in old.iter().filter(|action| !new_names.contains(&action.name)) {
            by_text.entry(action.text).or_default().0.push(action.name);
        }
        for (name, action) in new.iter().filter(|(_, action)| !old_names.contains(&action.name)) {
            by_text.entry(action.text).or_default().1.push(name);
        }
        let certain = by_text.into_values().filter(|(lost, gained)| lost.len() == gained.len());
        Renames(certain.flat_map(|(lost, gained)| lost.into_iter().zip(gained)).collect())
    }

    /// The step with its action's new name, if it is a `do` or a `try` of one that has one.
    fn renamed(&self, step: &Term) -> Option<Term> {
        let (word @ ("do" | "try"), [action, rest @ ..]) = step.parts()? else { return None };
        let (name, arity) = action.functor()?;
        let name = self.0.get(&ActionDigest::name_of(name, arity))?;
        let action = Term::compound(*name, action.args().iter().cloned());
        Some(Term::compound(word, [action].into_iter().chain(rest.iter().cloned())))
    }

    fn apply(&self, steps: &mut Term) {
        if !steps.subterms(|_| true).any(|part| self.renamed(part).is_some()) {
            return;
        }
        let rewrite = |node: Node| match (self.renamed(&node.term), node.term.functor()) {
            (Some(step), _) => Rewrite::Keep(Node::at(step, Span::NOWHERE)),
            (None, Some((name, 1..))) => Rewrite::Enter(name.clone(), node.args().collect()),
            (None, _) => Rewrite::Keep(node),
        };
        *steps = rebuild(&Node::at(steps.clone(), Span::NOWHERE), rewrite).term;
    }
}
