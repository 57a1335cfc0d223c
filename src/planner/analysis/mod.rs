//! What the planner works out from the text of a program, before it looks at any fact.

mod code;
mod compile;
mod domains;
mod form;
mod reads;
mod relevance;
mod uses;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use code::{Change, Code, Instruction, Stretch};
pub(super) use domains::{Domain, Domains};
pub(super) use form::conjuncts;
pub(super) use reads::{Rules, Sense};
pub(super) use relevance::Relevance;

use super::prover::Prover;
use crate::solver::Fault;
use crate::term::Term;

/// What has been worked out so far. It holds until a rule changes.
#[derive(Default)]
pub(super) struct Analysis {
    pub rules: Rules,
    pub domains: Domains,
    /// With this off, each condition is one goal for the solver, and every action is relevant.
    pub optimise: bool,
    actions: FxHashMap<u32, Arc<Code>>,
}

impl Analysis {
    pub fn new(optimise: bool) -> Analysis {
        Analysis { optimise, ..Analysis::default() }
    }

    pub fn action(&mut self, prover: &mut Prover, declaration: u32) -> Result<Arc<Code>, Fault> {
        if let Some(code) = self.actions.get(&declaration) {
            return Ok(code.clone());
        }
        let code = Arc::new(Code::action(self, prover, declaration)?);
        self.actions.insert(declaration, code.clone());
        Ok(code)
    }
}

/// The arguments of a fact that are the actor, one bit for each.
pub(super) type Places = u64;

/// Where `actor` stands in `fact`, if it stands only as whole arguments among the first 64.
pub(super) fn places(fact: &Term, actor: &Term) -> Option<Places> {
    let mut places = 0;
    for (index, arg) in fact.args().iter().enumerate() {
        if arg == actor && index < Places::BITS as usize {
            places |= 1 << index;
        } else if mentions(arg, actor) {
            return None;
        }
    }
    Some(places)
}

pub(super) fn mentions(term: &Term, part: &Term) -> bool {
    term.subterms(|inner| inner.size() > part.size()).any(|inner| inner == part)
}
