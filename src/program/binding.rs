//! Which variables a condition is sure to bind.
//!
//! Where it cannot tell, it says "bound": that is what an ordinary goal does.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Key;
use crate::term::{CONS, NIL, Term};

/// How deep disjunctions are followed.
const DEEPEST: usize = 32;
/// How long a chain of rules is followed.
const PASSES: usize = 8;

/// For each predicate of the scripts that has rules, the arguments that it may leave unbound,
/// as `clear(X) :- not(on(_, X))` does.
pub(super) struct Modes(FxHashMap<Key, Vec<bool>>);

impl Modes {
    /// `rules` has a head and a body for each.
    pub fn of(rules: &[(&Term, &Term)]) -> Modes {
        let keys = rules.iter().filter_map(|(head, _)| head.signature());
        let mut modes = Modes(keys.map(|key| (key.clone(), vec![false; key.1])).collect());
        for _ in 0..PASSES {
            let mut changed = false;
            for (head, body) in rules {
                let loose = modes.left_loose(head, body);
                let Some(known) = head.signature().and_then(|key| modes.0.get_mut(&key)) else {
                    continue;
                };
                for index in loose {
                    changed |= !std::mem::replace(&mut known[index], true);
                }
            }
            if !changed {
                break;
            }
        }
        modes
    }

    fn left_loose(&self, head: &Term, body: &Term) -> Vec<usize> {
        let mut binder =
            Binder { modes: self, bound: FxHashSet::default(), trail: Vec::new(), in_rule: true };
        if !binder.all_of(body, 0) {
            return Vec::new();
        }
        // A variable that the head repeats passes a value from one argument to another.
        let mut seen = FxHashSet::default();
        binder.bound.extend(head.occurrences().filter(|number| !seen.insert(*number)));
        let is_loose =
            |arg: &Term| matches!(arg, Term::Var(number) if !binder.bound.contains(number));
        (0..head.args().len()).filter(|index| is_loose(&head.args()[*index])).collect()
    }

    /// The variables that have values after `condition`, when those in `given` had them before.
    pub fn bound_by(&self, condition: &Term, given: FxHashSet<u32>) -> FxHashSet<u32> {
        let mut binder = Binder { modes: self, bound: given, trail: Vec::new(), in_rule: false };
        // The second pass is for `Place = cell(X, Y)` ahead of the goal that binds X and Y.
        binder.all_of(condition, 0);
        binder.all_of(condition, 0);
        binder.bound
    }
}

struct Binder<'a> {
    modes: &'a Modes,
    bound: FxHashSet<u32>,
    /// What was bound, in order, so that a branch can be undone.
    trail: Vec<u32>,
    /// A rule's caller may have bound either side of an `=`.
    in_rule: bool,
}

impl Binder<'_> {
    fn bind(&mut self, term: &Term) {
        self.trail.extend(term.occurrences().filter(|number| self.bound.insert(*number)));
    }

    fn is_bound(&self, term: &Term) -> bool {
        term.occurrences().all(|number| self.bound.contains(&number))
    }

    /// Returns false for a goal that always fails.
    fn all_of(&mut self, goals: &Term, depth: usize) -> bool {
        let mut pending = vec![goals];
        while let Some(goal) = pending.pop() {
            let Some((name, arity)) = goal.functor() else { continue };
            if let Some(loose) = self.modes.0.get(&(name.clone(), arity)) {
                let bound = goal.args().iter().zip(loose).filter(|(_, loose)| !**loose);
                bound.for_each(|(arg, _)| self.bind(arg));
                continue;
            }
            match (name.as_str(), goal.args()) {
                ("," | CONS | "->" | "*->", [first, second]) => pending.extend([second, first]),
                ("once" | "really" | "call", [inner]) => pending.push(inner),
                ("fail" | "false", []) | ("throw", [_]) => return false,
                (";", [_, _]) if depth < DEEPEST => {
                    if !self.any_of(goal, depth + 1) {
                        return false;
                    }
                }
                ("=", [left, right]) => {
                    if self.in_rule || self.is_bound(left) || self.is_bound(right) {
                        self.bind(goal);
                    }
                }
                ("is", [result, _]) | ("findall" | "aggregate_all", [_, _, result]) => {
                    self.bind(result)
                }
                _ if binds_nothing(name, arity) => {}
                _ => self.bind(goal),
            }
        }
        true
    }

    /// Binds what every branch of a disjunction binds.
    fn any_of(&mut self, branches: &Term, depth: usize) -> bool {
        let mut common: Option<Vec<u32>> = None;
        for branch in branches.subterms(|term| term.is(";", 2)).filter(|term| !term.is(";", 2)) {
            let before = self.trail.len();
            if self.all_of(branch, depth) {
                common
                    .get_or_insert_with(|| self.trail[before..].to_vec())
                    .retain(|number| self.bound.contains(number));
            }
            for number in self.trail.drain(before..) {
                self.bound.remove(&number);
            }
        }
        common.iter().flatten().for_each(|number| self.bind(&Term::Var(*number)));
        common.is_some()
    }
}

/// Whether `name/2` compares two numbers.
pub(crate) fn compares_numbers(name: &str) -> bool {
    matches!(name, "<" | ">" | "=<" | ">=" | "=:=" | r"=\=")
}

/// Negations, comparisons and type tests.
fn binds_nothing(name: &str, arity: usize) -> bool {
    match arity {
        0 => name == NIL,
        1 => matches!(
            name,
            "not"
                | r"\+"
                | "ignore"
                | "$holds"
                | "var"
                | "nonvar"
                | "atom"
                | "number"
                | "integer"
                | "float"
                | "atomic"
                | "compound"
                | "callable"
                | "string"
                | "is_list"
                | "ground"
        ),
        2 => {
            compares_numbers(name)
                || matches!(
                    name,
                    "forall"
                        | "dif"
                        | r"\="
                        | "=="
                        | r"\=="
                        | "@<"
                        | "@>"
                        | "@=<"
                        | "@>="
                        | "=@="
                        | r"\=@="
                )
        }
        _ => false,
    }
}
