//! Goals that cannot be grounded: the solver proves them in the imagined world.

use std::ops::Range;

use super::fluents::{Content, FactId, TOGGLED};
use super::task::NodeId;
use super::walk::{Shown, Walker};
use crate::footprint::{footprint, footprints};
use crate::planner::analysis::{Instruction, Stretch, conjuncts};
use crate::planner::bindings::{self, Bindings, Values};
use crate::planner::calls;
use crate::planner::prover::{Prover, is_scripts, surprise};
use crate::planner::scrap::Scrap;
use crate::planner::table::Table;
use crate::solver::{Fault, with_value, without_value};
use crate::term::{Node, Term, mix};

/// The effort of a call to the solver, and of finding its answers in memory.
const EFFORT_TO_PROVE: u64 = 300;
const EFFORT_TO_RECALL: u64 = 12;
/// How many facts and nodes the memory holds at most.
const MOST_WORDS: usize = 1 << 20;

/// The answers that goals gave in one search. They hold in every state that has the same toggled
/// facts and levels among the predicates that the goal reads.
#[derive(Default)]
pub(super) struct Memory {
    answers: Table<Answer>,
    words: Vec<u32>,
    key: Vec<u32>,
}

struct Answer {
    key: Range<usize>,
    next: Range<usize>,
}

footprints!(Answer = 32);

impl Memory {
    pub fn clear(&mut self) {
        if !self.words.is_empty() {
            self.answers.clear(1);
            self.words.clear();
        }
    }

    pub fn scrap(self, scrap: &mut Scrap) {
        self.answers.scrap(scrap);
        scrap.add(self.words);
    }

    pub fn bytes(&self) -> usize {
        self.answers.bytes() + footprint(&self.words)
    }

    fn keep(&mut self, hash: u32, next: &[NodeId]) {
        if self.words.len() < MOST_WORDS {
            let (start, middle) = (self.words.len(), self.words.len() + self.key.len());
            self.words.extend(self.key.iter().chain(next));
            self.answers.push(hash, Answer { key: start..middle, next: middle..self.words.len() });
        }
    }
}

impl Walker<'_, '_> {
    /// Goes on with each solution of the goal at `node`.
    #[inline(never)]
    pub(super) fn push_solutions(&mut self, node: NodeId) -> Result<(), Fault> {
        let origin = self.task.origins[node].clone();
        let code = self.task.code(&origin);
        let (Instruction::Open(stretch) | Instruction::Amount(stretch, _)) =
            &code.instructions[origin.address as usize]
        else {
            return Ok(());
        };
        let (fluents, scratch) = (&self.task.fluents, &mut *self.scratch);
        let is_read = |fact: FactId| stretch.predicates.contains(&fluents.predicate_of(fact));
        let is_toggled = |fact: FactId| fluents.flags[fact as usize] & TOGGLED != 0;
        let memory = &mut scratch.memory;
        memory.key.clear();
        memory.key.extend(scratch.toggled.iter().filter(|own| is_toggled(**own) && is_read(**own)));
        memory.key.sort_unstable();
        memory
            .key
            .extend(scratch.levels.of(self.levels).filter(|own| is_read(own.1)).map(|own| !own.0));
        memory.key.push(node);
        let hash = memory.key.iter().fold(0, |hash, word| mix(hash, u64::from(*word))) as u32;
        if let Some(known) =
            memory.answers.find(hash, |own| memory.words[own.key.clone()] == memory.key)
        {
            self.effort += EFFORT_TO_RECALL;
            scratch.stack.extend(&memory.words[memory.answers[known].next.clone()]);
            return Ok(());
        }

        self.prover.allow_a_turn();
        self.show_imagined_world()?;
        let solutions = self.solve(stretch, &origin.bindings)?;
        let base = self.scratch.stack.len();
        for values in solutions.iter().rev() {
            let (known, made) = (bindings::extend(&origin.bindings, values), self.task.kinds.len());
            self.scratch.stack.push(self.task.node_after(&origin, stretch.next, known));
            if self.task.kinds.len() > made {
                self.task.extra_bytes += calls::bytes_of(std::slice::from_ref(values));
            }
        }
        let next = &self.scratch.stack[base..];
        if !stretch.is_unknown {
            self.scratch.memory.keep(hash, next);
        }
        self.effort += EFFORT_TO_PROVE * (1 + next.len() as u64 / 2);
        self.spend(0)
    }

    /// The solutions of `stretch` in the world that the machine shows.
    fn solve(&mut self, stretch: &Stretch, known: &Bindings) -> Result<Vec<Values>, Fault> {
        let (cast, width) = (&self.setting.cast, bindings::width(known));
        let filled = |goal: &Node| cast.reveal(&bindings::fill(&goal.term, known));
        let goal = filled(&stretch.whole);
        let most = if goal.is_ground() { 1 } else { stretch.most };
        let solve =
            |prover: &mut Prover| prover.solutions(&goal, stretch.whole.span(), width, most);
        let solved = if stretch.is_unknown {
            solve(self.prover)
        } else {
            self.prover.foreseeing(&stretch.predicates, solve)
        };
        let mut all = solved.map_err(|fault| {
            // The goals ran as one, so fewer of them are run to see which is to blame.
            let goals = conjuncts(&stretch.whole);
            let counts =
                (1..=goals.len().min(16)).filter(|_| goals.len() > 1 && is_scripts(&fault));
            let earliest = counts.map(|count| Stretch::join(&goals[..count])).find_map(|own| {
                self.prover.solutions(&filled(&own), own.span(), width, usize::MAX).err()
            });
            earliest.filter(|earliest| earliest.culprit == fault.culprit).unwrap_or(fault)
        })?;
        if cast.is_shared && cast.actor.size() > 1 && calls::is_partial(&all) {
            return Err(surprise());
        }
        all.iter_mut().flatten().for_each(|(_, value)| *value = cast.conceal(value));

        Ok(all)
    }

    fn show_imagined_world(&mut self) -> Result<(), Fault> {
        if self.shown == Shown::Imagined {
            return Ok(());
        }
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        let shifted = self.scratch.levels.of(self.levels).map(|(_, fact, _)| fact);
        let shifted: Vec<FactId> = shifted.filter(|fact| !self.is_toggled(*fact)).collect();
        for fact in self.toggled().chain(shifted).collect::<Vec<_>>() {
            let (term, holds) =
                (self.cast().reveal(self.task.fluents.term(fact)), self.holds(fact)?);
            let group = self.task.fluents.group_of(fact);
            let (content, predicate) = (group.content, group.predicate);
            match without_value(&term).filter(|_| content != Content::Facts) {
                Some((name, _)) => {
                    let value = self.amount(fact)?;
                    removed.push(with_value(&name, Term::Var(0)));
                    if content == Content::Counters
                        || value != self.prover.machine.starts(predicate, &name)
                    {
                        added.push(with_value(&name, value.into()));
                    }
                }
                None if holds => added.push(term),
                None => removed.push(term),
            }
        }
        self.shown = Shown::Imagined;
        self.prover.imagine(&removed, &added)
    }
}
