//! What the planner works out from the text of a program, before it looks at any fact that actions
//! change.

mod code;
mod compile;
mod counters;
mod demand;
mod domains;
mod form;
mod order;
mod patterns;
mod purity;
mod reads;
mod relevance;
mod unfold;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use code::{Address, Change, Code, Instruction, Stretch};
pub(super) use compile::Purpose;
pub(super) use domains::{Domain, Domains};
pub(super) use form::{Native, conjuncts};
pub(super) use reads::{Rules, Sense, is_affected};
pub(super) use relevance::{Entry, Finder, Findings, Relevance};

use super::prover::Prover;
use crate::solver::{Fault, PredId};

/// About what it takes to compile one action for the planner.
const WORK_TO_COMPILE: u64 = 300;

/// How much the analysis takes for granted. A search that finds it wrong starts again at the next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trust {
    /// NPCs share a graph, and a counter has one number for each key.
    #[default]
    Full,
    /// Only that every quantity in arithmetic is written there, and is not a variable's value.
    Some,
    /// Each condition is one goal for the solver, and every action is relevant.
    None,
}

/// What has been worked out so far. It holds until a rule changes.
#[derive(Default)]
pub(super) struct Analysis {
    pub rules: Rules,
    pub domains: Domains,
    pub trust: Trust,
    /// By declaration, and by the variables that the code expects to have values.
    actions: FxHashMap<(u32, u64), Arc<Code>>,
    counters: FxHashMap<PredId, bool>,
    purities: FxHashMap<PredId, purity::Purity>,
}

impl Analysis {
    pub fn new(trust: Trust) -> Analysis {
        Analysis { trust, ..Analysis::default() }
    }

    pub fn action(&mut self, prover: &mut Prover, declaration: u32) -> Result<Arc<Code>, Fault> {
        self.action_expecting(prover, declaration, 0)
    }

    /// The same, with its look-ups in the best order for when the variables whose bits are in
    /// `expected` have values from the start.
    fn action_expecting(
        &mut self,
        prover: &mut Prover,
        declaration: u32,
        expected: u64,
    ) -> Result<Arc<Code>, Fault> {
        if let Some(code) = self.actions.get(&(declaration, expected)) {
            return Ok(code.clone());
        }
        let code = Arc::new(Code::action(self, prover, declaration, expected)?);
        prover.machine.count_work(WORK_TO_COMPILE);
        self.actions.insert((declaration, expected), code.clone());
        Ok(code)
    }

    /// Whether the last argument of each fact is a number that actions work out from its old value.
    pub fn is_counter(&mut self, prover: &Prover, predicate: PredId) -> bool {
        let is_counter = || counters::is_counter(prover, predicate);
        self.trust == Trust::Full && *self.counters.entry(predicate).or_insert_with(is_counter)
    }
}
