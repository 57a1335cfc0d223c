//! The values that the variables of an action can have, as far as that is plain before a search.

use std::sync::Arc;

use super::{Finder, is_walked};
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::planner::analysis::code::{Code, Direction};
use crate::planner::analysis::demand::{Demand, Filter, Read};
use crate::planner::bindings::{self, Bindings, Values};
use crate::planner::calls::{self, AnswersId, CallId, Calls, Query};
use crate::planner::marks::Cast;
use crate::planner::prover::{Prover, is_scripts};
use crate::solver::{Fault, FaultKind, PredId};
use crate::term::Term;

/// Fixed goals split one instance into at most this many, and a fact that actions add into this many.
const MOST_INSTANCES: usize = 64;
const MOST_FACTS: usize = 1_024;
/// A fixed goal that takes more work than this tells nothing.
const WORK_FOR_A_FILTER: u64 = 200_000;

/// The answers to a filter, unless it raises an error or takes long.
pub(super) fn answer(
    prover: &mut Prover,
    calls: &mut Calls,
    cast: &Cast,
    call: CallId,
) -> Result<Option<AnswersId>, Fault> {
    if let Some(answers) = calls.known(call).or_else(|| calls.unchanged(prover, cast, call)) {
        return Ok(Some(answers));
    }
    prover.machine.allow(WORK_FOR_A_FILTER.min(prover.machine.limits.turn_work), Limit::TurnWork);
    let answers = calls.ask(prover, cast, call);
    prover.allow_a_turn();
    match answers {
        Err(fault) if is_scripts(&fault) || matches!(fault.kind, FaultKind::Limit(_)) => Ok(None),
        other => other.map(Some),
    }
}

impl Finder<'_, '_> {
    /// `instances`, each with the values for which the fact of `read` is real or can be added. This is
    /// what tells that the `Box` of `inside(key, Box), near(Who, Box)` is a container and no other thing.
    pub(super) fn narrowed_by_read(
        &mut self,
        instances: Vec<Bindings>,
        (code, demand): (&Code, &Demand),
        read: &Read,
        filters: &[&Filter],
    ) -> Result<Vec<Bindings>, Fault> {
        let (predicate, mut narrowed) = (read.literal.predicate, Vec::new());
        if is_walked(self.prover, predicate) || self.analysis.is_counter(self.prover, predicate) {
            return Ok(instances);
        }
        let action = code.declaration.map(|own| &self.prover.program.actions[own as usize]);
        let actor = action.map_or(self.cast.name(), |own| &own.head.term.args()[0]);
        for known in &instances {
            let pattern = bindings::fill(&read.literal.term, known);
            let is_shared = |variable: u32| demand.count_reads(variable) > 1;
            // What the actor has changes often, and would make for a new question each time.
            let is_key = |(value, written): (&Term, &Term)| value.is_ground() && written != actor;
            let has_key = pattern.args().iter().zip(read.literal.term.args()).any(is_key);
            let facts = if has_key && pattern.occurrences().any(is_shared) {
                self.possible(&pattern, predicate)?
            } else {
                None
            };
            let Some(facts) = facts.filter(|facts| narrowed.len() + facts.len() <= MOST_FACTS)
            else {
                narrowed.push(known.clone());
                continue;
            };
            for values in facts {
                narrowed.extend(self.instances(filters, bindings::extend(known, &values))?);
            }
        }
        Ok(narrowed)
    }

    /// The values for `pattern` in each fact that is real or can be added, if they can be listed.
    fn possible(
        &mut self,
        pattern: &Term,
        predicate: PredId,
    ) -> Result<Option<Vec<Values>>, Fault> {
        let mut facts = Vec::new();
        for &declaration in self.prover.program.actions_affecting(predicate) {
            let Some((code, own)) = self.own(declaration)? else { continue };
            for outcome in code.outcomes.iter().filter(|own| own.predicate == predicate) {
                let (mut values, mut pairs) =
                    (own.clone(), outcome.pattern.args().iter().zip(pattern.args()));
                if !matches!(outcome.direction, Direction::Adds(true))
                    || !pairs.all(|(arg, value)| {
                        !value.is_ground() || bindings::match_into(arg, value, &mut values)
                    })
                {
                    continue;
                }
                let filters: Vec<&Filter> =
                    code.demand.filters.iter().chain(&outcome.filters).collect();
                for known in self.instances(
                    &filters,
                    bindings::extend(&bindings::unbound(code.variables), &values),
                )? {
                    let Some(added) = self.listed_by(&filters, &outcome.pattern, &known)? else {
                        return Ok(None);
                    };
                    facts.extend(added);
                }
            }
        }
        let is_hidden = self.prover.machine.is_hidden(predicate);
        let Some(real) = self.answers(pattern, [predicate].into(), is_hidden, MOST_FACTS)? else {
            return Ok(None);
        };
        self.found.listed.push((predicate, pattern.renumbered()));
        facts.extend(real.iter().map(|values| bindings::apply(pattern, values)));
        facts.sort_unstable();
        facts.dedup();
        let is_listed = facts.iter().all(Term::is_ground);
        Ok(is_listed
            .then(|| facts.iter().filter_map(|fact| bindings::matching(pattern, fact)).collect()))
    }

    /// The ground forms of `term` under `known`, if it is ground or one of `filters` lists them.
    fn listed_by(
        &mut self,
        filters: &[&Filter],
        term: &Term,
        known: &Bindings,
    ) -> Result<Option<Vec<Term>>, Fault> {
        let term = bindings::fill(term, known);
        if term.is_ground() {
            return Ok(Some(vec![term]));
        }
        for filter in filters.iter().filter(|own| own.is_generator) {
            let goal = bindings::fill(&filter.goal, known);
            if term.occurrences().all(|own| goal.occurrences().any(|other| own == other))
                && let Some(answers) = self.solutions(filter, &goal, MOST_FACTS)?
            {
                return Ok(Some(
                    answers.iter().map(|values| bindings::apply(&term, values)).collect(),
                ));
            }
        }
        Ok(None)
    }

    /// `known`, with the further values that `filters` allow. Only those are asked that have a value
    /// to go by other than the actor, so that what is relevant seldom depends on who asks. A link is
    /// asked all the same, as it tells what kind of actor this is, and kinds are few.
    pub(super) fn instances(
        &mut self,
        filters: &[&Filter],
        known: Bindings,
    ) -> Result<Vec<Bindings>, Fault> {
        let (mut instances, mut unasked) = (vec![known], filters.to_vec());
        while let Some(first) = instances.first() {
            let has_value = |variable: u32| first[variable as usize].is_ground();
            let is_ready = |filter: &&Filter| {
                let mut variables = filter.goal.occurrences();
                filter.goal.occurrences().all(has_value)
                    || (filter.is_generator
                        && variables.any(|variable| {
                            has_value(variable) && first[variable as usize] != *self.cast.name()
                        }))
            };
            let is_link = |own: &&Filter| own.is_link && own.goal.occurrences().any(has_value);
            let next = unasked.iter().position(is_ready);
            let Some(index) = next.or_else(|| unasked.iter().position(is_link)) else { break };
            let (filter, mut narrowed) = (unasked.remove(index), Some(Vec::new()));
            for known in &instances {
                let answers =
                    self.solutions(filter, &bindings::fill(&filter.goal, known), MOST_INSTANCES)?;
                narrowed = narrowed.zip(answers).map(|(mut all, answers)| {
                    all.extend(answers.iter().map(|values| bindings::extend(known, values)));
                    all
                });
                if narrowed.take_if(|all| all.len() > MOST_INSTANCES).is_some()
                    || narrowed.is_none()
                {
                    break;
                }
            }
            instances = narrowed.unwrap_or(instances);
        }
        Ok(instances)
    }

    /// The solutions of an instance of `filter`, if there are at most `most`.
    pub(super) fn solutions(
        &mut self,
        filter: &Filter,
        goal: &Term,
        most: usize,
    ) -> Result<Option<Vec<Values>>, Fault> {
        self.answers(goal, filter.predicates.clone(), false, most)
    }

    fn answers(
        &mut self,
        goal: &Term,
        predicates: Arc<[PredId]>,
        is_volatile: bool,
        most: usize,
    ) -> Result<Option<Vec<Values>>, Fault> {
        let call = self.calls.call(Query {
            goal: goal.renumbered(),
            span: Span::NOWHERE,
            most: most + 1,
            predicates,
            is_volatile,
        });
        let answers = answer(self.prover, self.calls, self.cast, call)?;
        self.found.asked.insert(call, answers);
        let answers = answers.map(|own| self.calls.values(own)).filter(|all| all.len() <= most);
        let variables = goal.variables();
        self.prover.charge(
            super::WORK_FOR_A_PATTERN * (2 + answers.as_ref().map_or(0, |all| all.len() as u64)),
        )?;
        Ok(answers.map(|all| all.iter().map(|own| calls::restored(own, &variables, 0)).collect()))
    }
}
