//! Goals that cannot be grounded: the solver proves them in the imagined world.

use std::ops::Range;

use super::fluents::{FactId, TOGGLED, share};
use super::task::NodeId;
use super::walk::{Shown, Walker};
use crate::planner::analysis::Instruction;
use crate::planner::table::Table;
use crate::solver::Fault;
use crate::term::mix;

/// The effort of a call to the solver, and of finding its answers in memory.
const EFFORT_TO_PROVE: u64 = 300;
const EFFORT_TO_RECALL: u64 = 12;
/// How many facts and nodes the memory holds at most.
const MOST_WORDS: usize = 1 << 20;

/// The answers that goals gave in one search. They hold in every state that has the same toggled
/// facts among the predicates that the goal reads.
#[derive(Default)]
pub(super) struct Memory {
    answers: Table<Answer>,
    words: Vec<u32>,
    key: Vec<FactId>,
}

struct Answer {
    node: NodeId,
    facts: Range<usize>,
    next: Range<usize>,
}

impl Memory {
    pub fn clear(&mut self) {
        if !self.words.is_empty() {
            self.answers.clear(1);
            self.words.clear();
        }
    }

    fn keep(&mut self, hash: u32, node: NodeId, next: &[NodeId]) {
        if self.words.len() < MOST_WORDS {
            // The node goes in too, so that every answer takes some room.
            self.words.push(node);
            let (start, middle) = (self.words.len(), self.words.len() + self.key.len());
            self.words.extend(self.key.iter().chain(next));
            let answer = Answer { node, facts: start..middle, next: middle..self.words.len() };
            self.answers.push(hash, answer);
        }
    }
}

impl Walker<'_, '_> {
    /// Goes on with each solution of the goal at `node`.
    #[inline(never)]
    pub(super) fn push_solutions(&mut self, node: NodeId) -> Result<(), Fault> {
        let origin = self.task.origins[node].clone();
        let code = self.task.code(&origin);
        let Instruction::Open(stretch) = &code.instructions[origin.address as usize] else {
            return Ok(());
        };
        let (fluents, memory) = (&self.task.fluents, &mut self.scratch.memory);
        let is_toggled = |fact: &FactId| fluents.flags[*fact as usize] & TOGGLED != 0;
        let is_read = |fact: &FactId| stretch.predicates.contains(&fluents.predicate_of(*fact));
        memory.key.clear();
        memory.key.extend(self.scratch.toggled.iter().copied().filter(is_toggled).filter(is_read));
        let hash =
            memory.key.iter().fold(mix(1, node.into()) as u32, |hash, fact| hash ^ share(*fact));
        let known = memory.answers.find(hash, |answer| {
            let facts = &memory.words[answer.facts.clone()];
            answer.node == node && facts.len() == memory.key.len() && facts.iter().all(is_toggled)
        });
        if let Some(known) = known {
            self.effort += EFFORT_TO_RECALL;
            self.scratch.stack.extend(&memory.words[memory.answers[known].next.clone()]);
            return Ok(());
        }

        self.prover.allow_a_turn();
        self.show_imagined_world()?;
        let solutions = self.solve(stretch, &origin.bindings)?;
        let base = self.scratch.stack.len();
        for known in solutions.into_iter().rev() {
            self.scratch.stack.push(self.task.node_after(&origin, stretch.next, known));
        }
        let next = &self.scratch.stack[base..];
        if !stretch.is_unknown {
            self.scratch.memory.keep(hash, node, next);
        }
        self.effort += EFFORT_TO_PROVE * (1 + next.len() as u64 / 2);
        self.spend(0)
    }

    fn show_imagined_world(&mut self) -> Result<(), Fault> {
        if self.shown == Shown::Imagined {
            return Ok(());
        }
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for index in 0..self.scratch.toggled.len() {
            let fact = self.scratch.toggled[index];
            if self.task.fluents.flags[fact as usize] & TOGGLED != 0 {
                let side = if self.holds(fact)? { &mut added } else { &mut removed };
                side.push(self.cast().reveal(self.task.fluents.term(fact)));
            }
        }
        self.shown = Shown::Imagined;
        self.prover.imagine(&removed, &added)
    }
}
