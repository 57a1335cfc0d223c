//! Walking the graph in an imagined world, which is the real one with a few facts toggled.

use rustc_hash::FxHashMap;

use super::fluents::{Cast, FactId, HOLDS, KNOWN, ProbeId, TOGGLED};
use super::open::Memory;
use super::task::{Kind, NodeId, Operator, Task};
use crate::limits::Limit;
use crate::planner::prover::Prover;
use crate::planner::request::Request;
use crate::planner::vetoes::Subject;
use crate::solver::Fault;

/// A task, a search that is using it, and the machine.
pub(in crate::planner) struct Walker<'a, 'b> {
    pub prover: &'a mut Prover<'b>,
    pub task: &'a mut Task,
    pub request: &'a Request,
    pub scratch: &'a mut Scratch,
    /// Steps taken in this slice of the search, each of a few nanoseconds. It does not depend on
    /// what was grounded before.
    pub effort: u64,
    /// The effort at which to stop. It drops to zero when the machine's work reaches `deadline`.
    pub stop: u64,
    pub deadline: u64,
    /// The most bytes that the task may grow to.
    pub ceiling: usize,
    /// The effort at which a condition, which cannot pause, has had a turn's worth.
    most_effort: u64,
    pub(super) shown: Shown,
}

/// How much effort counts as one inference.
pub(in crate::planner) const EFFORT_FOR_WORK: u64 = 8;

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
    /// The applied action and those of its conditional effects that apply.
    pub(super) parts: Vec<Operator>,
    /// Whether each operator or change that has been judged is forbidden.
    pub(super) verdicts: FxHashMap<(Subject, u32), bool>,
    pub(super) memory: Memory,
}

impl Scratch {
    pub fn clear(&mut self) {
        self.stack.clear();
        self.verdicts.clear();
        self.memory.clear();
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
        scratch: &'a mut Scratch,
    ) -> Self {
        let (effort, stop, deadline, ceiling) = (0, u64::MAX, u64::MAX, usize::MAX);
        let most_effort =
            prover.machine.limits.turn_work.saturating_mul(EFFORT_FOR_WORK).max(1 << 20);
        let shown = Shown::Real;
        Walker {
            prover,
            task,
            request,
            scratch,
            effort,
            stop,
            deadline,
            ceiling,
            most_effort,
            shown,
        }
    }

    pub(super) fn cast(&self) -> Cast<'_> {
        Task::cast(&self.task.stand_in, &self.request.actor)
    }

    /// Walks on from the nodes that the stack has above `base`.
    #[inline(always)]
    pub fn walk(&mut self, base: usize) -> Result<Reached, Fault> {
        while self.scratch.stack.len() > base
            && let Some(mut node) = self.scratch.stack.pop()
        {
            if self.effort > self.most_effort {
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
                        if self.stop == 0 {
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
    pub(super) fn next_end(&mut self, base: usize) -> Result<Option<Kind>, Fault> {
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
                Kind::Holds => return Ok(true),
                Kind::Fresh => self.resolve(node).map(|()| node)?,
                _ => return Ok(self.first_end(node)?.is_some()),
            };
        }
    }

    #[inline]
    pub fn holds(&mut self, fact: FactId) -> Result<bool, Fault> {
        match self.task.fluents.flags[fact as usize] {
            flags if flags & KNOWN != 0 => Ok(flags & HOLDS != 0),
            _ => self.look_up(fact),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, fact: FactId) -> Result<bool, Fault> {
        let cast = Task::cast(&self.task.stand_in, &self.request.actor);
        self.task.fluents.learn_fact(self.prover, cast, fact)?;
        Ok(self.task.fluents.flags[fact as usize] & HOLDS != 0)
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
        let (cast, known) =
            (Task::cast(&self.task.stand_in, &self.request.actor), self.task.fluents.len());
        self.task.fluents.learn_probe(self.prover, cast, probe)?;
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
        self.effort += 1 + children.len() as u64;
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
            self.stop = 0;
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
