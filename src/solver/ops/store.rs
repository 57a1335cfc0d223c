//! A machine's procedures, their code, and the slates in which that runs.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::code::{Code, ProcedureId};
use super::procedure::Procedure;
use super::slate::Slate;
use crate::diagnostic::Span;
use crate::solver::{Access, Bindings, Cell, Fault, Machine, Query};
use crate::term::{Node, Term};

/// A procedure is compiled for at most this many sets of bound inputs.
const MOST_VARIANTS: usize = 16;

/// A set of bound inputs, and the code for it if operations can do that.
type Variant = (u64, Option<Arc<Code>>);

#[derive(Clone, Default)]
pub(in crate::solver) struct Operations {
    procedures: Vec<Arc<Procedure>>,
    variants: Vec<Vec<Variant>>,
    /// The count of changes to definitions for which the code was compiled.
    pub(in crate::solver) definitions: u64,
    /// The solver's code for single goals, which outlasts the operations that call it.
    queries: FxHashMap<(Term, Span), Query>,
    slates: SpareSlates,
    /// How many runs have begun and not ended.
    pub(super) running: u32,
    /// The key of a compound term that is likely to be wanted.
    pub(super) recent: Option<Cell>,
    are_off: bool,
}

#[derive(Default)]
struct SpareSlates {
    next: Option<Box<Slate>>,
    #[allow(clippy::vec_box, reason = "a slate is large, and is taken out for each run")]
    others: Vec<Box<Slate>>,
}

impl Clone for SpareSlates {
    fn clone(&self) -> SpareSlates {
        SpareSlates::default()
    }
}

impl Machine {
    /// With false, the solver runs every condition and effect. Runs are the same, and slower.
    pub fn use_operations(&mut self, are_on: bool) {
        self.ops.are_off = !are_on;
    }

    pub(super) fn add_procedure(&mut self, procedure: Procedure) -> ProcedureId {
        self.ops.procedures.push(Arc::new(procedure));
        self.ops.variants.push(Vec::new());
        ProcedureId(self.ops.procedures.len() - 1)
    }

    /// Takes a slate for one run, which must go back to [`Machine::end_run`].
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn begin_run(&mut self, access: Access) -> Box<Slate> {
        if self.facts.is_untidy() | self.has_many_loans() {
            self.tidy_for_run();
        }
        self.ops.running += 1;
        let mut slate = self.ops.slates.next.take().unwrap_or_else(|| self.another_slate());
        slate.access = access;
        slate.is_noting = self.facts.changes.is_recording() | self.is_profiling();
        slate.is_present = self.as_of.is_none() & !self.is_imagining();
        slate
    }

    #[cold]
    fn tidy_for_run(&mut self) {
        self.recall_loans();
        // A row that is freed later in the run could take with it a value that a register holds.
        self.purge_tables();
    }

    #[cold]
    fn another_slate(&mut self) -> Box<Slate> {
        self.ops.slates.others.pop().unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn end_run(&mut self, mut slate: Box<Slate>) {
        if slate.random.is_some() | !slate.tape.is_empty() {
            self.settle_run(&mut slate);
        }
        slate.choices.clear();
        self.ops.running -= 1;
        if let Some(other) = self.ops.slates.next.replace(slate) {
            self.keep_slate(other);
        }
    }

    #[inline(never)]
    fn settle_run(&mut self, slate: &mut Slate) {
        self.cut_choices(slate, 0);
        slate.random = None;
        if !slate.tape.is_empty() {
            self.facts.changes.note_expiry(slate.tape.expiry(self.now));
            slate.tape.clear();
        }
    }

    #[inline(never)]
    fn keep_slate(&mut self, slate: Box<Slate>) {
        self.ops.slates.others.push(slate);
    }

    /// Puts the values of `variables` in the first registers, and gives the code for those that
    /// have one.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn load(
        &mut self,
        id: ProcedureId,
        variables: &[u32],
        bindings: &mut Bindings,
        slate: &mut Slate,
    ) -> Option<Arc<Code>> {
        let mut bound = 0;
        for (index, variable) in variables.iter().enumerate() {
            if let Some(slot) = bindings.slot_mut(*variable) {
                slate.keys[index % 64] = self.slot_key(slot)?;
                bound |= 1 << (index % 64);
            }
        }
        self.code_for(id, bound)
    }

    #[inline(always)]
    pub(super) fn code_for(&mut self, id: ProcedureId, bound: u64) -> Option<Arc<Code>> {
        match self.ops.variants[id.0].first() {
            Some((own, code))
                if *own == bound && self.ops.definitions == self.predicates.definitions =>
            {
                code.clone()
            }
            _ => self.other_variant(id, bound),
        }
    }

    #[inline(never)]
    fn other_variant(&mut self, id: ProcedureId, bound: u64) -> Option<Arc<Code>> {
        if self.is_inspecting() {
            return None;
        }
        if self.ops.definitions != self.predicates.definitions {
            self.ops.definitions = self.predicates.definitions;
            self.ops.variants.iter_mut().for_each(Vec::clear);
        }
        let variants = &self.ops.variants[id.0];
        if let Some((_, code)) = variants.iter().find(|(own, _)| *own == bound) {
            return code.clone();
        }
        let procedure = self.ops.procedures[id.0].clone();
        if self.ops.are_off || variants.len() >= MOST_VARIANTS || procedure.inputs.len() > 64 {
            return None;
        }
        let work = self.work();
        let code = procedure.compile(self, bound).ok().map(Arc::new);
        self.refund(work);
        self.ops.variants[id.0].push((bound, code.clone()));
        code
    }

    pub(super) fn shared_query(&mut self, goal: &Node) -> Result<Query, Fault> {
        let key = (goal.term.clone(), goal.span());
        if let Some(query) = self.ops.queries.get(&key) {
            return Ok(query.clone());
        }
        let query = self.prepare(goal)?;
        self.ops.queries.insert(key, query.clone());
        Ok(query)
    }
}
