//! Moving between imagined worlds: entering a state, trying an action there, and taking it back.

use super::fluents::{FactId, HOLDS, KNOWN, MARKED, TOGGLED, VETOABLE, share};
use super::task::{Kind, Operator, OperatorId, Task};
use super::walk::{Shown, Walker};
use crate::planner::vetoes::{Subject, forbidding};
use crate::solver::Fault;

/// How the world after an action differs from the one before.
#[derive(Clone, Copy)]
pub(in crate::planner) struct Difference {
    /// What to combine with the hash of the state before, by exclusive or.
    pub hash: u32,
    /// How many facts are toggled now.
    pub size: usize,
    /// How many were before.
    before: usize,
    /// The flags of all the changed facts together.
    flags: u8,
}

/// The world after an action with few effects, worked out without going there.
pub(in crate::planner) struct Glimpse<'a> {
    /// What to combine with the hash of the state before, by exclusive or.
    pub hash: u32,
    size: usize,
    changed: [FactId; 8],
    flags: &'a [u8],
}

impl Glimpse<'_> {
    /// Whether this is the state in which `facts` are toggled.
    #[inline]
    pub fn is(&self, facts: &[FactId]) -> bool {
        let is_toggled = |fact: &FactId| {
            let is_changed = self.changed.iter().fold(false, |any, own| any | (own == fact));
            (self.flags[*fact as usize] & TOGGLED != 0) != is_changed
        };
        facts.len() == self.size && facts.iter().all(is_toggled)
    }
}

impl Walker<'_, '_> {
    /// Most actions lead to a state that is known already, and this is the quick way to see so.
    #[inline]
    pub fn glimpse(&self, operator: &Operator) -> Option<Glimpse<'_>> {
        let (flags, size) = (&self.task.fluents.flags[..], self.scratch.toggled.len());
        let mut glimpse = Glimpse { hash: 0, size, changed: [FactId::MAX; 8], flags };
        let effects = &self.task.effects[operator.removals().start..operator.additions().end];
        if effects.len() > glimpse.changed.len() || !operator.conditionals().is_empty() {
            return None;
        }
        let removals = operator.removals().len();
        for (index, (&fact, changed)) in effects.iter().zip(&mut glimpse.changed).enumerate() {
            let own = flags[fact as usize];
            if own & KNOWN == 0 {
                return None;
            } else if (own & HOLDS != 0) == (index < removals) {
                *changed = fact;
                glimpse.hash ^= share(fact);
                glimpse.size = glimpse.size + 1 - 2 * usize::from(own & TOGGLED != 0);
            }
        }
        Some(glimpse)
    }

    /// Goes from the real world to the one in which these facts are toggled.
    #[inline]
    pub fn enter(&mut self, facts: &[FactId]) {
        for &fact in facts {
            self.task.fluents.toggle(fact);
            self.scratch.toggled.push(fact);
        }
        self.effort += facts.len() as u64;
        self.note_move();
    }

    /// Goes back to the real world.
    #[inline(always)]
    pub fn leave(&mut self) {
        while let Some(fact) = self.scratch.changed.pop() {
            self.task.fluents.toggle(fact);
        }
        for &fact in &self.scratch.toggled {
            if self.task.fluents.flags[fact as usize] & TOGGLED != 0 {
                self.task.fluents.toggle(fact);
            }
        }
        self.scratch.toggled.clear();
        self.note_move();
    }

    #[inline]
    fn note_move(&mut self) {
        if self.shown == Shown::Imagined {
            self.shown = Shown::Stale;
        }
    }

    #[inline]
    pub fn toggled(&self) -> impl Iterator<Item = FactId> {
        self.scratch.toggled.iter().copied().filter(|fact| self.is_toggled(*fact))
    }

    #[inline]
    pub fn is_toggled(&self, fact: FactId) -> bool {
        self.task.fluents.flags[fact as usize] & TOGGLED != 0
    }

    /// Does `operator`. [`Walker::undo`] must follow.
    #[inline]
    pub fn apply(&mut self, operator: &Operator) -> Result<Difference, Fault> {
        let before = self.scratch.toggled.len();
        let mut difference = Difference { hash: 0, size: before, before, flags: 0 };
        if operator.conditionals().is_empty() {
            for index in operator.removals() {
                self.set(self.task.effects[index], false, &mut difference)?;
            }
            for index in operator.additions() {
                self.set(self.task.effects[index], true, &mut difference)?;
            }
        } else {
            self.apply_conditionally(operator, &mut difference)?;
        }
        self.note_move();
        Ok(difference)
    }

    #[inline(always)]
    fn set(&mut self, fact: FactId, holds: bool, difference: &mut Difference) -> Result<(), Fault> {
        if self.holds(fact)? != holds {
            let flags = self.task.fluents.toggle(fact);
            if flags & TOGGLED != 0 {
                self.scratch.toggled.push(fact);
                difference.size += 1;
            } else {
                difference.size -= 1;
            }
            self.scratch.changed.push(fact);
            difference.hash ^= share(fact);
            difference.flags |= flags;
        }
        Ok(())
    }

    #[inline(never)]
    fn apply_conditionally(
        &mut self,
        operator: &Operator,
        difference: &mut Difference,
    ) -> Result<(), Fault> {
        let mut parts = std::mem::take(&mut self.scratch.parts);
        parts.clear();
        parts.push(*operator);
        // Every condition is judged before anything changes.
        let base = self.scratch.stack.len();
        self.scratch.stack.extend(self.task.effects[operator.conditionals()].iter().rev());
        while let Some(Kind::Does(part)) = self.next_end(base)? {
            let part = self.task.operators[part as usize];
            self.scratch.stack.extend(self.task.effects[part.conditionals()].iter().rev());
            parts.push(part);
        }
        // A fact that is both removed and added stays as if it were only added.
        let additions = || parts.iter().flat_map(Operator::additions);
        let Task { fluents, effects, .. } = &mut *self.task;
        additions().for_each(|index| fluents.flags[effects[index] as usize] |= MARKED);
        let removals = parts.iter().flat_map(Operator::removals).map(|index| effects[index]);
        let removals: smallvec::SmallVec<[FactId; 8]> =
            removals.filter(|fact| fluents.flags[*fact as usize] & MARKED == 0).collect();
        additions().for_each(|index| fluents.flags[effects[index] as usize] &= !MARKED);
        for fact in removals {
            self.set(fact, false, difference)?;
        }
        for index in additions() {
            self.set(self.task.effects[index], true, difference)?;
        }
        self.effort += 4 * parts.len() as u64;
        self.scratch.parts = parts;
        Ok(())
    }

    #[inline]
    pub fn has_changed(&self) -> bool {
        !self.scratch.changed.is_empty()
    }

    #[inline]
    pub fn undo(&mut self, difference: Difference) {
        while let Some(fact) = self.scratch.changed.pop() {
            self.task.fluents.toggle(fact);
        }
        self.scratch.toggled.truncate(difference.before);
        self.note_move();
    }

    /// Whether the request leaves `operator` out.
    #[inline]
    pub fn is_excluded(&mut self, operator: OperatorId) -> bool {
        let Walker { request, task, prover, .. } = self;
        if request.excluded.is_empty() && request.taken.is_none() {
            return false;
        }
        let step = task.step(prover.program, operator, &request.actor);
        let is_taken =
            |resource| request.taken.as_ref().is_some_and(|taken| taken.contains(&resource));
        step.is_among(&request.excluded) || step.resources(prover.program).any(is_taken)
    }

    /// Whether a veto forbids `operator`, which has just been applied.
    #[inline]
    pub fn is_vetoed(
        &mut self,
        operator: OperatorId,
        difference: Difference,
    ) -> Result<bool, Fault> {
        if self.task.operators[operator as usize].is_vetoable
            && self.is_forbidden(Subject::Action, operator)?
        {
            return Ok(true);
        }
        if difference.flags & VETOABLE != 0 {
            for index in 0..self.scratch.changed.len() {
                let fact = self.scratch.changed[index];
                let subject = if self.holds(fact)? { Subject::Addition } else { Subject::Removal };
                if self.task.fluents.flags[fact as usize] & VETOABLE != 0
                    && self.is_forbidden(subject, fact)?
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    #[inline(never)]
    fn is_forbidden(&mut self, subject: Subject, id: u32) -> Result<bool, Fault> {
        if let Some(verdict) = self.scratch.verdicts.get(&(subject, id)) {
            return Ok(*verdict);
        }
        let actor = &self.request.actor;
        let term = match subject {
            Subject::Action => self.task.step(self.prover.program, id, actor).action,
            _ => self.cast().reveal(self.task.fluents.term(id)),
        };
        self.show_real_world()?;
        self.prover.allow_a_turn();
        let verdict = forbidding(self.prover, actor, subject, &term)?.is_some();
        self.scratch.verdicts.insert((subject, id), verdict);
        self.spend(0)?;
        Ok(verdict)
    }
}
