//! Walking the graph in an imagined world, which is the real one with a few facts and amounts changed.

use rustc_hash::FxHashMap;

use super::fluents::{Asker, FactId, Flags, HOLDS, KNOWN, ProbeId, TOGGLED};
use super::levels::{Levels, LevelsId};
use super::open::Memory;
use super::operator::OperatorId;
use super::task::{Kind, NodeId, Task};
use crate::limits::Limit;
use crate::planner::kept::Setting;
use crate::planner::marks::Cast;
use crate::planner::prover::Prover;
use crate::planner::request::Request;
use crate::planner::scrap::Scrap;
use crate::planner::vetoes::Subject;
use crate::solver::{Fault, Number};

/// A task, a search that is using it, and the machine.
pub(in crate::planner) struct Walker<'a, 'b> {
    pub prover: &'a mut Prover<'b>,
    pub task: &'a mut Task,
    pub request: &'a Request,
    pub setting: &'a Setting,
    pub scratch: &'a mut Scratch,
    /// The amounts that differ from the real ones.
    pub levels: LevelsId,
    /// Steps taken in this slice of the search, each of a few nanoseconds. It depends neither on
    /// what was grounded before nor on the shape that the graph has taken, so it may decide a plan.
    pub effort: u64,
    /// The steps that do depend on that shape, which count only as work.
    pub toil: u64,
    /// The effort at which to stop. Toil lowers it.
    pub stop: u64,
    /// The machine's work at which to pause, and whether that has come.
    pub deadline: u64,
    pub is_late: bool,
    /// The most bytes that the task may grow to.
    pub ceiling: usize,
    /// The effort at which a condition, which cannot pause, has had a turn's worth.
    most_effort: u64,
    pub(super) shown: Shown,
}

/// How much effort counts as one inference.
pub(in crate::planner) const EFFORT_FOR_WORK: u64 = 8;
/// What it takes to find out whether a fact is in the real world.
const WORK_FOR_A_LOOKUP: u64 = 16;

/// The effort that the conditions of one state may take.
fn a_turn(prover: &Prover) -> u64 {
    prover.machine.limits.turn_work.saturating_mul(EFFORT_FOR_WORK).max(1 << 20)
}

/// Which world the machine shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shown {
    Real,
    Imagined,
    /// An imagined world that the walker has left.
    Stale,
}

/// What a walker keeps for the length of one search.
#[derive(Default)]
pub(in crate::planner) struct Scratch {
    /// Nodes that are still to be visited, the next one last.
    pub stack: Vec<NodeId>,
    /// The toggled facts, oldest first. While an action is applied it also has some that no longer
    /// are.
    pub(super) toggled: Vec<FactId>,
    /// The facts that the applied action changed.
    pub(super) changed: Vec<FactId>,
    /// The amounts that it changed, with their old values.
    pub(super) shifted: Vec<(FactId, Number)>,
    pub(super) levels: Levels,
    /// Whether each operator or change that has been judged is forbidden.
    pub(super) verdicts: FxHashMap<(Subject, u32), bool>,
    pub(super) exclusions: FxHashMap<OperatorId, bool>,
    pub(super) memory: Memory,
}

impl Scratch {
    pub fn clear(&mut self) {
        self.stack.clear();
        self.verdicts.clear();
        self.exclusions.clear();
        self.levels.clear();
        self.memory.clear();
    }

    /// Whether the search has changed an amount.
    pub fn has_amounts(&self) -> bool {
        !self.levels.is_empty()
    }

    pub fn scrap(self, scrap: &mut Scrap) {
        self.levels.scrap(scrap);
        self.memory.scrap(scrap);
    }

    pub fn bytes(&self) -> usize {
        self.levels.bytes() + self.memory.bytes()
    }
}

/// Where a walk has come to.
pub(in crate::planner) enum Reached {
    /// A `Commit`, `Holds` or `Does`.
    End(Kind),
    /// No more.
    Nothing,
    /// The deadline, with more to do.
    Deadline,
}

impl<'a, 'b> Walker<'a, 'b> {
    pub fn new(
        prover: &'a mut Prover<'b>,
        task: &'a mut Task,
        request: &'a Request,
        setting: &'a Setting,
        scratch: &'a mut Scratch,
    ) -> Self {
        Walker {
            most_effort: a_turn(prover),
            prover,
            task,
            request,
            setting,
            scratch,
            levels: 0,
            effort: 0,
            toil: 0,
            stop: u64::MAX,
            deadline: u64::MAX,
            is_late: false,
            ceiling: usize::MAX,
            shown: Shown::Real,
        }
    }

    pub(super) fn cast(&self) -> &'a Cast {
        &self.setting.cast
    }

    #[inline(always)]
    pub fn toil(&mut self, steps: u64) {
        self.toil += steps;
        self.stop = self.stop.saturating_sub(steps);
    }

    /// Gives the conditions that follow a turn's worth of effort, whatever has been spent so far.
    #[inline]
    pub fn allow_a_turn(&mut self) {
        self.most_effort = a_turn(self.prover).saturating_add(self.effort + self.toil);
    }

    /// Whether the effort of this slice takes the machine's work to the deadline.
    #[inline]
    pub fn is_at_deadline(&self) -> bool {
        self.prover.machine.work() + (self.effort + self.toil) / EFFORT_FOR_WORK >= self.deadline
    }

    /// Walks on from the nodes that the stack has above `base`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn walk(&mut self, base: usize) -> Result<Reached, Fault> {
        while self.scratch.stack.len() > base
            && let Some(mut node) = self.scratch.stack.pop()
        {
            if self.effort + self.toil > self.most_effort {
                return Err(Fault::limit(Limit::TurnWork));
            }
            loop {
                let kind = self.task.kinds[node as usize];
                node = match kind {
                    Kind::Has(fact, next) if self.holds(fact)? => next,
                    Kind::Lacks(fact, next) if !self.holds(fact)? => next,
                    Kind::Has(..) | Kind::Lacks(..) => break,
                    Kind::Any(start, end) if end == start + 1 => self.task.children[start as usize],
                    Kind::Any(start, end) => break self.push_children(start, end),
                    Kind::Each(probe) => break self.push_matches(node, probe)?,
                    Kind::Ask(call) => self.ask(node, call)?,
                    Kind::Compare(id, next) if self.compare(id)? => next,
                    Kind::Compare(..) => break,
                    Kind::Split(id) => self.split(node, id)?,
                    Kind::Open => break self.push_solutions(node)?,
                    Kind::Unless(test, next) => match self.first_end(test)? {
                        Some(_) => break,
                        None => next,
                    },
                    Kind::First(test, otherwise) => match self.first_end(test)? {
                        Some(Kind::Commit(next)) => next,
                        _ => otherwise,
                    },
                    end @ (Kind::Commit(_) | Kind::Holds | Kind::Does(_)) => {
                        return Ok(Reached::End(end));
                    }
                    Kind::Fresh => {
                        self.resolve(node)?;
                        if self.is_late {
                            self.scratch.stack.push(node);
                            return Ok(Reached::Deadline);
                        }
                        node
                    }
                };
            }
        }
        Ok(Reached::Nothing)
    }

    /// Walks on to the next end, deadline or not. Nested walks are no deeper than the code.
    #[inline(never)]
    pub fn next_end(&mut self, base: usize) -> Result<Option<Kind>, Fault> {
        loop {
            match self.walk(base)? {
                Reached::End(end) => return Ok(Some(end)),
                Reached::Nothing => return Ok(None),
                Reached::Deadline => {}
            }
        }
    }

    #[inline]
    fn first_end(&mut self, node: NodeId) -> Result<Option<Kind>, Fault> {
        let base = self.scratch.stack.len();
        self.scratch.stack.push(node);
        let end = self.next_end(base);
        self.scratch.stack.truncate(base);
        end
    }

    /// Whether the condition that starts at `node` holds in the imagined world.
    #[inline]
    pub fn is_met(&mut self, mut node: NodeId) -> Result<bool, Fault> {
        loop {
            let kind = self.task.kinds[node as usize];
            node = match kind {
                Kind::Has(fact, next) if self.holds(fact)? => next,
                Kind::Lacks(fact, next) if !self.holds(fact)? => next,
                Kind::Has(..) | Kind::Lacks(..) => return Ok(false),
                Kind::Compare(id, next) if self.compare(id)? => next,
                Kind::Compare(..) => return Ok(false),
                Kind::Any(start, end) if end == start + 1 => self.task.children[start as usize],
                Kind::Holds => return Ok(true),
                Kind::Fresh => self.resolve(node).map(|()| node)?,
                _ => return Ok(self.first_end(node)?.is_some()),
            };
        }
    }

    #[inline]
    pub fn are_met(&mut self, conditions: &[NodeId]) -> Result<bool, Fault> {
        for &condition in conditions {
            if !self.is_met(condition)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Puts in `held` the protected conditions that hold in the imagined world.
    #[inline]
    pub fn note_held(&mut self, held: &mut Vec<NodeId>) -> Result<(), Fault> {
        held.clear();
        for &condition in &self.setting.question.protected {
            if self.is_met(condition)? {
                held.push(condition);
            }
        }
        Ok(())
    }

    /// What a node does, once that has been worked out.
    #[inline]
    pub fn kind(&mut self, node: NodeId) -> Result<Kind, Fault> {
        if let Kind::Fresh = self.task.kinds[node as usize] {
            self.resolve(node)?;
        }
        Ok(self.task.kinds[node as usize])
    }

    #[inline]
    pub fn holds(&mut self, fact: FactId) -> Result<bool, Fault> {
        match self.task.fluents.flags[fact as usize] {
            flags if flags & KNOWN != 0 => Ok(flags & HOLDS != 0),
            _ => Ok(self.look_up(fact)? & HOLDS != 0),
        }
    }

    /// Looks a fact up, and gives its flags.
    #[inline(never)]
    pub(super) fn look_up(&mut self, fact: FactId) -> Result<Flags, Fault> {
        self.prover.allow_a_turn();
        let Setting { cast, question, .. } = self.setting;
        self.task.fluents.learn_fact(&mut Asker { prover: self.prover, cast, question }, fact)?;
        self.spend(WORK_FOR_A_LOOKUP)?;
        Ok(self.task.fluents.flags[fact as usize])
    }

    /// The real facts that match `probe`.
    #[inline(always)]
    pub fn real(&mut self, probe: ProbeId) -> Result<&[FactId], Fault> {
        if self.task.fluents.real(probe).is_none() {
            self.learn(probe)?;
        }
        Ok(self.task.fluents.real(probe).unwrap_or_default())
    }

    #[inline(never)]
    fn learn(&mut self, probe: ProbeId) -> Result<(), Fault> {
        self.prover.allow_a_turn();
        let (Setting { cast, question, .. }, known) = (self.setting, self.task.fluents.len());
        self.task.fluents.learn_probe(&mut Asker { prover: self.prover, cast, question }, probe)?;
        self.spend((self.task.fluents.len() - known) as u64 * super::resolve::WORK_FOR_A_NODE)
    }

    /// Goes on with a range of children, but for those that start with a test known to fail.
    #[inline(always)]
    fn push_children(&mut self, start: u32, end: u32) {
        let Task { children, kinds, fluents, .. } = &*self.task;
        let children = &children[start as usize..end as usize];
        for &child in children {
            let is_missing = |fact| fluents.flags[fact as usize] & (KNOWN | HOLDS) == KNOWN;
            if !matches!(kinds[child as usize], Kind::Has(fact, _) if is_missing(fact)) {
                self.scratch.stack.push(child);
            }
        }
        self.toil(u64::from(1 + end - start));
    }

    /// Goes on with the real facts that are left, and then the imagined ones, as the solver does.
    #[inline(always)]
    fn push_matches(&mut self, node: NodeId, probe: ProbeId) -> Result<(), Fault> {
        let count = self.real(probe)?.len();
        let (task, scratch) = (&mut *self.task, &mut *self.scratch);
        for &fact in scratch.toggled.iter().rev() {
            let is_added = task.fluents.flags[fact as usize] & (HOLDS | TOGGLED) == HOLDS | TOGGLED;
            if is_added && task.fluents.may_match(probe, fact) {
                scratch.stack.push(task.follow(node, fact));
            }
        }
        for index in (0..count).rev() {
            let fact = task.fluents.real(probe).unwrap_or_default()[index];
            if task.fluents.flags[fact as usize] & HOLDS != 0 {
                scratch.stack.push(task.follow(node, fact));
            }
        }
        self.effort += (4 + count + scratch.toggled.len() / 2) as u64;
        Ok(())
    }

    /// Counts work done outside the solver, and sees whether the search must stop.
    pub(super) fn spend(&mut self, work: u64) -> Result<(), Fault> {
        self.prover.charge(work)?;
        if self.task.bytes() > self.ceiling {
            return Err(Fault::limit(Limit::MemoryBytes));
        }
        if self.prover.machine.work() >= self.deadline {
            (self.stop, self.is_late) = (0, true);
        }
        Ok(())
    }

    pub(super) fn show_real_world(&mut self) -> Result<(), Fault> {
        if std::mem::replace(&mut self.shown, Shown::Real) == Shown::Real {
            return Ok(());
        }
        self.prover.stop_imagining()
    }

    /// Leaves the task and the machine in the real world.
    pub fn finish(mut self) -> Result<(), Fault> {
        self.leave();
        self.show_real_world()
    }
}
