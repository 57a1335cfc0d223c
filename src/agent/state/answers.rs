//! The game's answers for stable host predicates, kept until the game invalidates them.

use rustc_hash::FxHashMap;

use super::signal::Signal;
use crate::solver::{Machine, SUBTERM_BYTES};
use crate::term::{Atom, Term, may_match};

/// The answers take no more than one part in this many of the limit on a world's bytes.
const SHARE: u64 = 16;

/// The goals of one predicate that have the same first argument, or none that is ground.
type Group = FxHashMap<Term, Vec<Term>>;

#[derive(Default)]
pub(in crate::agent) struct StableAnswers {
    predicates: FxHashMap<(Atom, usize), FxHashMap<Option<Term>, Group>>,
    /// How many subterms they hold.
    weight: u64,
}

fn group(goal: &Term) -> Option<Term> {
    goal.args().first().filter(|first| first.is_ground()).cloned()
}

fn weight(goal: &Term, answers: &[Term]) -> u64 {
    answers.iter().chain([goal]).map(|term| 1 + u64::from(term.size())).sum()
}

impl StableAnswers {
    pub fn get(&self, goal: &Term) -> Option<&Vec<Term>> {
        self.predicates.get(&goal.signature()?)?.get(&group(goal))?.get(goal)
    }

    /// Keeps the answers to a goal, and says whether there was room.
    pub fn keep(&mut self, m: &Machine, goal: &Term, answers: &[Term]) -> bool {
        let total = self.weight + weight(goal, answers);
        let fits = total <= m.limits.world_bytes / SUBTERM_BYTES / SHARE;
        let Some(predicate) = goal.signature().filter(|_| fits) else { return false };
        let group = self.predicates.entry(predicate).or_default().entry(group(goal)).or_default();
        group.insert(goal.clone(), answers.to_vec());
        self.weight = total;
        true
    }

    /// Drops the answers to each goal that may match `pattern`, and wakes whoever read them.
    pub fn invalidate(&mut self, m: &mut Machine, pattern: &Term) {
        let Some(groups) = pattern.signature().and_then(|key| self.predicates.get_mut(&key)) else {
            return;
        };
        let mut sweep = |group: &mut Group| {
            for (goal, answers) in group.extract_if(|goal, _| may_match(goal, pattern)) {
                self.weight -= weight(&goal, &answers);
                Signal::Answer(&goal).raise(m);
            }
            !group.is_empty()
        };
        let Some(first) = group(pattern) else { return groups.retain(|_, group| sweep(group)) };
        for key in [Some(first), None] {
            if groups.get_mut(&key).is_some_and(|group| !sweep(group)) {
                groups.remove(&key);
            }
        }
    }
}
