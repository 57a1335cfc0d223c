//! Searches that found no plan, remembered until something that they read changes.

use rustc_hash::FxHashMap;

use super::Explanation;
use super::request::{NoPlan, Request, Target};
use crate::diagnostic::Span;
use crate::solver::{Machine, Watch};
use crate::term::Term;

/// About how many bytes all the failures may take, and again all their explanations.
const MOST_BYTES: usize = 8 << 20;

/// How much of a watch can be checked in the time of one inference.
const BYTES_FOR_WORK: u64 = 64;

#[derive(Default)]
pub(super) struct Failures {
    all: FxHashMap<Key, Failure>,
    bytes: usize,
    /// These are counted apart, since how many there are depends on who wants them.
    explanation_bytes: usize,
}

/// All of a request that bears on whether it has a plan, and the limit on states.
#[derive(PartialEq, Eq, Hash)]
struct Key(Term, Target, Term, Vec<Term>, Span, u64);

struct Failure {
    cause: NoPlan,
    watch: Watch,
    /// An explanation reads more than the search did, so it has a watch of its own.
    explanation: Option<(Explanation, Watch)>,
}

fn key(machine: &Machine, request: &Request) -> Option<Key> {
    let Request { actor, target, protected, excluded, span, .. } = request.clone();
    let is_plain = request.taken.is_none() && request.most_cost.is_infinite();
    is_plain.then_some(Key(actor, target, protected, excluded, span, machine.limits.search_states))
}

impl Failures {
    fn current(&mut self, machine: &Machine, request: &Request) -> Option<&mut Failure> {
        let key = (!self.all.is_empty()).then(|| key(machine, request))??;
        self.all.get_mut(&key).filter(|failure| !machine.changed(&failure.watch))
    }

    /// How the same request failed, if it would again. All that it read counts as read.
    pub fn recall(&mut self, machine: &mut Machine, request: &Request) -> Option<NoPlan> {
        let failure = self.current(machine, request)?;
        machine.note_watch(&failure.watch);
        machine.count_work(8 + failure.watch.bytes() as u64 / BYTES_FOR_WORK);
        Some(failure.cause)
    }

    pub fn remember(&mut self, machine: &Machine, request: &Request, cause: NoPlan, watch: Watch) {
        let Some(key) = key(machine, request).filter(|_| !machine.changed(&watch)) else { return };
        self.make_room(512 + watch.bytes());
        self.all.insert(key, Failure { cause, watch, explanation: None });
    }

    pub fn recall_explanation(
        &mut self,
        machine: &Machine,
        request: &Request,
    ) -> Option<Explanation> {
        let (explanation, watch) = self.current(machine, request)?.explanation.as_ref()?;
        (!machine.changed(watch)).then(|| explanation.clone())
    }

    pub fn remember_explanation(
        &mut self,
        machine: &Machine,
        request: &Request,
        explanation: &Explanation,
        watch: Watch,
    ) {
        if self.explanation_bytes > MOST_BYTES {
            self.all.values_mut().for_each(|failure| failure.explanation = None);
            self.explanation_bytes = 0;
        }
        let bytes = 4_096 + watch.bytes();
        if let Some(failure) = self.current(machine, request)
            && failure.explanation.replace((explanation.clone(), watch)).is_none()
        {
            self.explanation_bytes += bytes;
        }
    }

    fn make_room(&mut self, bytes: usize) {
        if self.bytes + bytes > MOST_BYTES {
            *self = Failures::default();
        }
        self.bytes += bytes;
    }
}
