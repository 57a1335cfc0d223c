//! Speaking of a library's rules by the author's facts, as their insides mean nothing to an author.

use super::{MOST_ALTERNATIVES, first_solution, kind};
use crate::diagnostic::Span;
use crate::planner::Explanation;
use crate::planner::analysis::Rules;
use crate::planner::bindings;
use crate::planner::prover::Prover;
use crate::solver::Kind;
use crate::term::{Node, Term};

/// How many facts are looked at for each place in which a name may stand.
const MOST_FACTS: usize = 16;

/// Whether `goal` is a library's call of a predicate that it keeps to itself.
pub(super) fn is_inside(prover: &Prover, goal: &Node) -> bool {
    let mut call = &goal.term;
    while let Some(("not" | r"\+" | "once", [inner])) = call.parts() {
        call = inner;
    }
    prover.program.is_in_library(goal.span()) && prover.program.is_private(call)
}

/// If `goal` is about the level of a drive, the fact that an effect on that drive adds.
pub(super) fn drive_fact(prover: &Prover, goal: &Term) -> Option<Term> {
    let ("urge", [who, need, _]) = goal.parts()? else { return None };
    let [level, tick] = [0, 1].map(|own| Term::Var(goal.variable_bound() + own));
    let fact = Term::compound("drives_set", [who.clone(), need.clone(), level, tick]);
    prover.program.is_librarys(&"urge".into(), 3).then_some(fact)
}

/// What a library's rule went by when it found `goal` false. The rule is written at `rule`.
pub(super) fn grounds(prover: &mut Prover, goal: &Term, rule: Span) -> Vec<Explanation> {
    let facts: Vec<String> = facts_read(prover, goal).iter().map(Term::brief).collect();
    let facts = (!facts.is_empty()).then(|| format!("it goes by {}", facts.join(", ")));
    let is_timed = prover.program.library_part(rule.source) == Some("drives");
    let time = is_timed.then(|| time_of_day(prover)).flatten();
    facts.into_iter().chain(time).map(Explanation::new).collect()
}

/// Of the facts that `goal` can read, those that name the most of its arguments.
fn facts_read(prover: &mut Prover, goal: &Term) -> Vec<Term> {
    let Ok(reading) = Rules::default().reading(prover.machine, goal) else { return Vec::new() };
    let names: Vec<&Term> = goal.args().iter().filter(|arg| arg.is_ground()).collect();
    let mut facts = Vec::new();
    for predicate in reading.predicates() {
        let (name, arity) = prover.machine.indicator(predicate);
        let pattern = |place: usize, value: &Term| {
            let arg = |own| if own == place { value.clone() } else { Term::Var(own as u32) };
            Term::compound(&name, (0..arity).map(arg))
        };
        for (value, place) in names.iter().flat_map(|own| (0..arity).map(move |at| (*own, at))) {
            let pattern = pattern(place, value);
            if kind(prover, &pattern) != Some(Kind::Facts) || prover.program.is_private(&pattern) {
                break;
            }
            let found = prover.solutions(&pattern, Span::NOWHERE, arity as u32, MOST_FACTS);
            for values in found.unwrap_or_default() {
                let fact = bindings::apply(&pattern, &values);
                if !facts.contains(&fact) {
                    facts.push(fact);
                }
            }
        }
    }
    let named = |fact: &Term| names.iter().filter(|name| fact.args().contains(name)).count();
    let most = facts.iter().map(named).max();
    facts.retain(|fact| Some(named(fact)) == most);
    facts.truncate(MOST_ALTERNATIVES);
    facts
}

/// As in "the time is 8:05 on day 1".
fn time_of_day(prover: &mut Prover) -> Option<String> {
    if !prover.program.is_librarys(&"calendar".into(), 2) {
        return None;
    }
    let time = Term::compound(":", [Term::Var(1), Term::Var(2)]);
    let goal = Term::compound("calendar", [Term::Var(0), time]);
    let values = first_solution(prover, &goal)?;
    let value = |number| bindings::value_of(&values, number)?.as_int();
    Some(format!("the time is {}:{:02} on day {}", value(1)?, value(2)?, value(0)?))
}
