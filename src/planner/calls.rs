//! The answers to goals that no action affects, but that can differ from one search to the next.

use std::sync::Arc;

use super::bindings::Values;
use super::marks::{self, Cast};
use super::prover::{Prover, surprise};
use super::scrap::Scrap;
use super::table::Table;
use crate::diagnostic::Span;
use crate::footprint::{Footprint, footprint, footprints};
use crate::solver::{Fault, PredId};
use crate::term::{Term, mix};

pub(super) type CallId = u32;
/// Equal lists of answers have equal numbers.
pub(super) type AnswersId = u32;

/// About how many bytes it takes to keep one part of a value.
pub(super) const BYTES_FOR_A_SUBTERM: usize = 48;
/// An actor with a larger name than this shares nothing.
pub(super) const LARGEST_NAME: u32 = 16;

#[derive(Default)]
pub(super) struct Calls {
    calls: Table<Call>,
    answers: Table<Answers>,
    /// The search that is asking.
    pub serial: u64,
    pub bytes: usize,
}

/// A goal, and what its answers depend on.
#[derive(Clone)]
pub(super) struct Query {
    /// Its variables are numbered from the left.
    pub goal: Term,
    pub span: Span,
    /// How many answers are wanted at most.
    pub most: usize,
    pub predicates: Arc<[PredId]>,
    pub is_volatile: bool,
}

struct Call {
    query: Query,
    answers: AnswersId,
    /// The last search for which the answers are known to be right.
    serial: u64,
    /// The newest stamp of its predicates, and the actor, when it was answered.
    basis: Option<(u64, Term)>,
    is_personal: bool,
}

footprints!(Call = 96);

struct Answers {
    values: Arc<[Values]>,
    /// The sorted hashes of the parts that could be an actor.
    names: Vec<u64>,
}

/// The hash of each part of `values` that could be an actor.
pub(super) fn names_in(values: &[Values]) -> impl Iterator<Item = u64> {
    let parts = values.iter().flatten().flat_map(|(_, value)| value.subterms(|_| true));
    parts.filter(|part| part.size() <= LARGEST_NAME).map(Term::fingerprint)
}

pub(super) fn bytes_of(values: &[Values]) -> usize {
    let sizes = values.iter().flatten().map(|(_, value)| value.size() as usize - 1);
    sizes.sum::<usize>() * BYTES_FOR_A_SUBTERM
}

/// Whether a value is a compound term with a variable, which may yet turn out to be the actor.
pub(super) fn is_partial(values: &[Values]) -> bool {
    values.iter().flatten().any(|(_, own)| !own.is_ground() && matches!(own, Term::Compound(_)))
}

impl Calls {
    pub fn call(&mut self, query: Query) -> CallId {
        let hash = mix(query.goal.fingerprint(), query.most as u64) as u32;
        let is_same = |own: &Call| {
            let Query { goal, span, most, .. } = &own.query;
            (goal, *span, *most) == (&query.goal, query.span, query.most)
        };
        self.calls.find(hash, is_same).unwrap_or_else(|| {
            self.bytes += Call::BYTES + query.goal.size() as usize * BYTES_FOR_A_SUBTERM;
            let is_personal = true;
            self.calls.push(hash, Call { query, answers: 0, serial: 0, basis: None, is_personal })
        })
    }

    /// The answers for the present search, if it has asked already.
    #[inline]
    pub fn known(&self, call: CallId) -> Option<AnswersId> {
        let call = &self.calls[call];
        (call.serial == self.serial).then_some(call.answers)
    }

    /// The answers for the present search, if they cannot have changed since they were found.
    pub fn unchanged(&mut self, prover: &Prover, cast: &Cast, id: CallId) -> Option<AnswersId> {
        let call = &mut self.calls[id];
        let (stamp, actor) = call.basis.as_ref()?;
        let names = &self.answers[call.answers].names;
        let is_general =
            || !call.is_personal && names.binary_search(&cast.actor.fingerprint()).is_err();
        if Some(*stamp) != newest_stamp(prover, &call.query)
            || !(is_general() || *actor == cast.actor)
        {
            return None;
        }
        call.serial = self.serial;
        Some(call.answers)
    }

    /// Finds the answers in the world that the machine shows.
    pub fn ask(
        &mut self,
        prover: &mut Prover,
        cast: &Cast,
        id: CallId,
    ) -> Result<AnswersId, Fault> {
        let Query { goal, span, most, predicates, .. } = &self.calls[id].query;
        let (asked, width) = (cast.reveal(goal), goal.variable_bound());
        let most = if goal.is_ground() { 1 } else { *most };
        let mut all =
            prover.foreseeing(predicates, |own| own.solutions(&asked, *span, width, most))?;
        let mut is_personal = marks::marks(goal) & marks::STAND_IN != 0;
        for (_, value) in all.iter_mut().flatten().filter(|_| cast.is_shared) {
            let may_be_actor =
                |part: &Term| !part.is_ground() && part.functor() == cast.actor.functor();
            if !value.is_ground()
                && cast.actor.size() > 1
                && value.subterms(|_| true).any(may_be_actor)
            {
                return Err(surprise());
            }
            is_personal |= marks::mentions(value, &cast.actor);
            *value = cast.conceal(value);
        }
        is_personal |= is_partial(&all);
        let answers = self.answer(id, all);
        let call = &mut self.calls[id];
        let stamp = newest_stamp(prover, &call.query);
        (call.basis, call.is_personal) = (stamp.map(|own| (own, cast.actor.clone())), is_personal);
        Ok(answers)
    }

    /// Gives a call these answers for the present search.
    pub fn answer(&mut self, id: CallId, values: Vec<Values>) -> AnswersId {
        let answers = self.number(values);
        let call = &mut self.calls[id];
        (call.answers, call.serial, call.basis) = (answers, self.serial, None);
        answers
    }

    pub fn number(&mut self, values: Vec<Values>) -> AnswersId {
        let hashes = values.iter().flatten().map(|(_, value)| value.fingerprint());
        let hash = hashes.fold(values.len() as u64, mix) as u32;
        self.answers.find(hash, |own| *own.values == *values).unwrap_or_else(|| {
            let mut names: Vec<u64> = names_in(&values).collect();
            names.sort_unstable();
            names.dedup();
            self.bytes += 64 + footprint(&values) + footprint(&names) + bytes_of(&values);
            self.answers.push(hash, Answers { values: values.into(), names })
        })
    }

    pub fn values(&self, answers: AnswersId) -> Arc<[Values]> {
        self.answers[answers].values.clone()
    }

    pub fn scrap(self, scrap: &mut Scrap) {
        self.calls.scrap(scrap);
        self.answers.scrap(scrap);
    }

    pub fn shed(&mut self, count: usize) -> bool {
        self.calls.shed(count) || self.answers.shed(count)
    }
}

/// Nothing, if the answers may differ each time, or are those of a past world.
fn newest_stamp(prover: &Prover, query: &Query) -> Option<u64> {
    let mut stamps = query.predicates.iter().map(|own| prover.machine.stamp_as_read(*own));
    stamps.try_fold(0, |newest, stamp| Some(stamp?.max(newest))).filter(|_| !query.is_volatile)
}

/// What an answer to the renumbered `goal` says of the variables of `goal` itself. Variables that
/// it brings in are numbered from `width`.
pub(super) fn restored(answer: &Values, variables: &[u32], width: u32) -> Values {
    let variable = |own: u32| variables.get(own as usize).copied().unwrap_or(own + width);
    let value = |value: &Term| match value.is_ground() {
        true => value.clone(),
        false => value.substitute(|own| Term::Var(variable(own))),
    };
    answer.iter().map(|(own, given)| (variable(*own), value(given))).collect()
}
