//! The values in a goal that is false, and the earlier goals that gave them.

use super::{MOST_ALTERNATIVES, library, line, negated};
use crate::planner::Explanation;
use crate::planner::bindings::{self, Bindings};
use crate::planner::prover::Prover;
use crate::term::{Atom, Node, Term};

/// How many sums a value is followed back through.
const DEEPEST: usize = 3;

/// A test or a sum as its author wrote it. With its values in place it would read `0>1`.
pub(super) struct Written {
    /// Such as `Level>60`.
    pub text: String,
    /// Such as "Level is 12".
    pub values: Vec<String>,
}

pub(super) fn is_test(goal: &Term) -> bool {
    const TESTS: [&str; 17] = [
        "<",
        ">",
        "=<",
        ">=",
        "=:=",
        r"=\=",
        "is",
        "=",
        r"\=",
        "==",
        r"\==",
        "@<",
        "@>",
        "@=<",
        "@>=",
        "member",
        "memberchk",
    ];
    goal.is("between", 3) || TESTS.iter().any(|name| goal.is(name, 2))
}

/// `part` with the author's names for its operands, if it has any with a value.
pub(super) fn as_written(prover: &Prover, part: &Node, known: &Bindings) -> Option<Written> {
    let mut names = vec![Atom::from("_"); bindings::width(known) as usize];
    let (mut others, mut values) = (known.to_vec(), Vec::new());
    for number in operands(prover, &part.term) {
        let Some(value) = known.get(number as usize).filter(|value| value.is_ground()) else {
            continue;
        };
        let Some(name) = name_of(prover, part, number) else { continue };
        values.push(format!("{name} is {}", value.brief()));
        (names[number as usize], others[number as usize]) = (name.into(), Term::Var(number));
    }
    let text = bindings::fill(&part.term, &others).brief_with(&names);
    (!values.is_empty()).then_some(Written { text, values })
}

/// The variables of `term`, but for those that only say which quantity is meant.
fn operands(prover: &Prover, term: &Term) -> Vec<u32> {
    let mut numbers = Vec::new();
    for part in term.subterms(|part| prover.machine.quantity_named(part).is_none()) {
        match part {
            _ if numbers.len() >= MOST_ALTERNATIVES => break,
            Term::Var(number) if !numbers.contains(number) => numbers.push(*number),
            _ => {}
        }
    }
    numbers
}

/// A compiled goal keeps no names, but it knows where each of its variables is written.
fn name_of<'a>(prover: &Prover<'a>, part: &Node, number: u32) -> Option<&'a str> {
    let index = part.term.subterms(|_| true).position(|own| *own == Term::Var(number))?;
    let span = part.span_of(index as u32);
    let name = prover.program.written(span);
    let is_name = name.starts_with(|first: char| first.is_uppercase() || first == '_')
        && name.chars().all(|own| own.is_alphanumeric() || own == '_');
    (is_name && !prover.program.is_in_library(span)).then_some(name)
}

/// A proof that has got part of the way through a condition.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    /// The goals that have held.
    pub held: &'a [Node],
    /// The values that it began with, and those that it has now.
    pub given: &'a Bindings,
    pub known: &'a Bindings,
}

impl Attempt<'_> {
    /// A line for each goal that gave a value to `part`. With `by_name` the line speaks of the
    /// variable, and otherwise of the value.
    pub fn origins(
        self,
        prover: &Prover,
        part: &Node,
        by_name: bool,
        depth: usize,
    ) -> Vec<Explanation> {
        let mut sources: Vec<(usize, Vec<String>)> = Vec::new();
        for number in operands(prover, &part.term) {
            let Some(index) = self.giver(prover, number) else { continue };
            let name = name_of(prover, part, number).filter(|_| by_name);
            let name = name.map_or_else(|| self.known[number as usize].brief(), str::to_owned);
            match sources.iter_mut().find(|(own, _)| *own == index) {
                Some((_, names)) => names.push(name),
                None => sources.push((index, vec![name])),
            }
        }
        let each = |(index, names): (usize, Vec<String>)| {
            let verb = if names.len() == 1 { "comes" } else { "come" };
            self.origin(prover, index, format!("{} {verb} from", names.join(" and ")), depth)
        };
        sources.into_iter().map(each).collect()
    }

    /// Which of the goals that have held gave this variable its value, unless it is a library's.
    fn giver(self, prover: &Prover, number: u32) -> Option<usize> {
        let has_value = |all: &Bindings| all.get(number as usize).is_some_and(Term::is_ground);
        if has_value(self.given) || !has_value(self.known) {
            return None;
        }
        let binds = |goal: &Node| {
            negated(&goal.term).is_none() && goal.term.occurrences().any(|own| own == number)
        };
        let index = self.held.iter().position(binds)?;
        (!library::is_inside(prover, &self.held[index])).then_some(index)
    }

    fn origin(self, prover: &Prover, index: usize, opening: String, depth: usize) -> Explanation {
        let goal = &self.held[index];
        let is_sum = goal.term.is("is", 2);
        let source = if is_sum { goal.arg(1) } else { goal.clone() };
        let text = match as_written(prover, &source, self.known).filter(|_| is_sum) {
            Some(Written { text, values }) => format!("{text}, where {}", values.join(" and ")),
            None => bindings::fill(&source.term, self.known).brief(),
        };
        let earlier = Attempt { held: &self.held[..index], ..self };
        let further =
            (is_sum && depth < DEEPEST).then(|| earlier.origins(prover, &source, true, depth + 1));
        line(prover, format!("{opening} {text}"), goal.span()).because(further.unwrap_or_default())
    }
}
