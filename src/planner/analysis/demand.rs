//! What an action or a goal reads, with the fixed goals that say for which values it does.

use std::sync::Arc;

use super::form::{Form, Goal};
use super::purity::{Purity, Variables};
use super::reads::{ANY, Literal, Sense, is_affected};
use crate::planner::prover::Prover;
use crate::solver::{How, PredId, with_value, without_value};
use crate::term::Term;

/// One conjunction. Each of its variables means the value that a solution ends with.
#[derive(Default)]
pub(super) struct Demand {
    pub filters: Vec<Filter>,
    pub reads: Vec<Read>,
    /// Its branches and negations, which its filters apply to as well.
    pub parts: Vec<Demand>,
}

/// A goal that no action affects, and that every solution satisfies.
#[derive(Clone)]
pub(super) struct Filter {
    pub goal: Term,
    pub predicates: Arc<[PredId]>,
    /// It may be called with unbound variables, to list their values.
    pub is_generator: bool,
    /// It gives a value that only other filters use, as `job(Who, Job), trade(Job, Good)` does.
    pub is_link: bool,
}

pub(super) struct Read {
    pub literal: Literal,
    /// It matters only if this change moves the quantity against the literal's sense.
    pub against: Option<Move>,
    /// Every solution has a fact that matches it.
    pub is_sure: bool,
}

/// A change to a quantity that one of its declarations may forbid.
pub(super) struct Move {
    pub how: How,
    pub amount: Term,
    /// The name in that declaration.
    pub declared: Term,
}

/// The variables part of the way through a condition.
#[derive(Clone)]
pub(super) struct Instantiation {
    pub bound: Variables,
    /// New names for variables that are unbound inside a negation, whatever they become later.
    renamed: Vec<(u32, u32)>,
}

impl Instantiation {
    pub fn new(bound: Variables) -> Instantiation {
        Instantiation { bound, renamed: Vec::new() }
    }

    fn name(&self, variable: u32) -> Term {
        let renamed = self.renamed.iter().rev().find(|(old, _)| *old == variable);
        Term::Var(renamed.map_or(variable, |(_, new)| *new))
    }

    fn term(&self, term: &Term) -> Term {
        if self.renamed.is_empty() { term.clone() } else { term.substitute(|own| self.name(own)) }
    }

    /// `literal`, with [`ANY`] for each argument that has no value here.
    pub fn narrowed(&self, literal: &Literal) -> Literal {
        let Some((name, _)) = literal.term.functor() else { return literal.clone() };
        let is_known = |arg: &Term| arg.occurrences().all(|own| self.bound.contains(&own));
        let args =
            literal.term.args().iter().map(|arg| if is_known(arg) { self.term(arg) } else { ANY });
        Literal { term: Term::compound(name, args), ..literal.clone() }
    }
}

pub(super) struct Follower<'a, 'b> {
    pub prover: &'a Prover<'b>,
    /// The count of variables, which new names add to.
    pub variables: &'a mut u32,
    /// Set if any fact at all can matter.
    pub is_unknown: &'a mut bool,
}

impl Follower<'_, '_> {
    /// Adds what `form` reads to `demand`, and what it binds to `scope`.
    pub fn follow(
        &mut self,
        form: &Form,
        sense: Sense,
        scope: &mut Instantiation,
        demand: &mut Demand,
    ) {
        match form {
            Form::All(members) => {
                return members.iter().for_each(|own| self.follow(own, sense, scope, demand));
            }
            Form::Any(branches) => self.follow_branches(branches, sense, scope, demand),
            Form::Not(inner) => self.follow_test(inner, sense.negated(), scope, demand),
            Form::First(parts) => {
                self.follow_test(&parts[0], Sense::BOTH, scope, demand);
                self.follow_branches(&parts[1..], sense, scope, demand);
            }
            Form::Fact(pattern, predicate) if is_affected(self.prover, *predicate) => {
                let literal = Literal { term: scope.term(pattern), predicate: *predicate, sense };
                demand.reads.push(Read { literal, against: None, is_sure: true });
            }
            Form::Fact(_, predicate) if self.prover.machine.is_hidden(*predicate) => {}
            Form::Fact(pattern, predicate) => {
                let (goal, predicates) = (scope.term(pattern), [*predicate].into());
                demand.filters.push(Filter {
                    goal,
                    predicates,
                    is_generator: true,
                    is_link: false,
                });
            }
            Form::Amount(goal, predicate) => {
                let name = without_value(&scope.term(&goal.node.term)).map(|(name, _)| name);
                let term = with_value(&name.unwrap_or(ANY), ANY);
                demand.read(Literal { term, predicate: *predicate, sense: Sense::BOTH });
            }
            Form::Fixed(goal) => demand.filters.extend(filter(goal, scope)),
            Form::Sum(goal) | Form::Open(goal) => {
                *self.is_unknown |= goal.reading.unknown;
                for literal in &goal.reading.literals {
                    let sense = literal.sense.within(sense);
                    demand.read(Literal { sense, ..scope.narrowed(literal) });
                }
            }
        }
        form.bind(&mut scope.bound, &mut Variables::default());
    }

    fn follow_branches(
        &mut self,
        all: &[Form],
        sense: Sense,
        scope: &Instantiation,
        demand: &mut Demand,
    ) {
        for branch in all {
            self.follow(
                branch,
                sense,
                &mut scope.clone(),
                demand.parts.push_mut(Demand::default()),
            );
        }
    }

    /// Follows a part whose outcome depends on all its solutions, and not only on the one chosen.
    fn follow_test(
        &mut self,
        form: &Form,
        sense: Sense,
        scope: &Instantiation,
        demand: &mut Demand,
    ) {
        let (mut inner, mut seen) = (scope.clone(), scope.bound.clone());
        for variable in form.variables().into_iter().filter(|own| seen.insert(*own)) {
            inner.renamed.push((variable, *self.variables));
            *self.variables += 1;
        }
        self.follow(form, sense, &mut inner, demand.parts.push_mut(Demand::default()));
    }
}

fn filter(goal: &Goal, scope: &Instantiation) -> Option<Filter> {
    let is_generator = goal.purity > Purity::Impure;
    let is_test = goal.node.term.occurrences().all(|own| scope.bound.contains(&own));
    ((is_generator || is_test) && !goal.reading.volatile).then(|| Filter {
        goal: scope.term(&goal.node.term),
        predicates: goal.reading.predicates().into(),
        is_generator,
        is_link: false,
    })
}

impl Demand {
    pub fn read(&mut self, literal: Literal) {
        self.reads.push(Read { literal, against: None, is_sure: false });
    }

    /// How many of its reads, and those of its parts, have `variable`.
    pub fn count_reads(&self, variable: u32) -> usize {
        let own = self
            .reads
            .iter()
            .filter(|read| read.literal.term.occurrences().any(|own| own == variable));
        own.count() + self.parts.iter().map(|part| part.count_reads(variable)).sum::<usize>()
    }

    /// Finds which of its filters, and those of its parts, are links.
    pub fn mark_links(&mut self) {
        for index in 0..self.filters.len() {
            let is_passed_on = |variable: u32| {
                let has = |other: &&Filter| other.goal.occurrences().any(|own| own == variable);
                self.filters.iter().filter(|own| own.is_generator).filter(has).count() > 1
                    && self.count_reads(variable) == 0
            };
            let own = &self.filters[index];
            let is_link = own.is_generator && own.goal.occurrences().any(is_passed_on);
            self.filters[index].is_link = is_link;
        }
        self.parts.iter_mut().for_each(Demand::mark_links);
    }

    /// Whether each thing that it reads is only watched.
    pub fn only_watches(&self) -> bool {
        self.reads.iter().all(|read| read.literal.sense == Sense::WATCHED)
            && self.parts.iter().all(Demand::only_watches)
    }
}
