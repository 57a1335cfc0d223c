//! Moving between imagined worlds: entering a state, trying an action there, and taking it back.

use smallvec::SmallVec;

use super::fluents::{
    FactId, Flags, HOLDS, IGNORED, KNOWN, MARKED, SHIFTED, TOGGLED, UNWANTED, VETOABLE, WANTED,
    share,
};
use super::levels::LevelsId;
use super::operator::{MOST_PLAIN, Operator, OperatorId};
use super::task::{Kind, Task};
use super::walk::{Shown, Walker};
use crate::planner::vetoes::{Subject, forbidding};
use crate::solver::{Bounds, Fault, How, Number, with_value, without_value};
use crate::term::Term;

/// How the world after an action differs from the one before.
#[derive(Clone, Copy)]
pub(in crate::planner) struct Difference {
    /// What to combine with the hash of the state before, by exclusive or.
    pub hash: u32,
    /// How many facts are toggled now.
    pub size: usize,
    /// Some change can bring the goal nearer.
    pub helps: bool,
    /// How many facts were toggled before, and the levels then.
    before: (usize, LevelsId),
    /// The flags of all the changed facts together.
    flags: Flags,
}

/// The world after an action with few effects, worked out without going there.
pub(in crate::planner) struct Preview<'a> {
    /// What to combine with the hash of the state before, by exclusive or.
    pub hash: u32,
    pub helps: bool,
    size: usize,
    changed: [FactId; MOST_PLAIN],
    flags: &'a [Flags],
}

impl Preview<'_> {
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

/// A change to an amount: its fact, its place in the text, its place among the updates and its size.
type PendingUpdate = (FactId, u32, usize, How, Number);

/// The flag of the facts that it helps to add or raise, or else to remove or lower.
#[inline]
fn helpful(is_up: bool) -> Flags {
    if is_up { WANTED } else { UNWANTED }
}

impl Walker<'_, '_> {
    /// Most actions lead to a state that is known already, and this is the quick way to see so.
    #[inline]
    pub fn preview(&self, operator: &Operator) -> Option<Preview<'_>> {
        if !operator.is_plain {
            return None;
        }
        let (flags, size) = (&self.task.fluents.flags[..], self.scratch.toggled.len());
        let changed = [FactId::MAX; MOST_PLAIN];
        let mut preview = Preview { hash: 0, helps: false, size, changed, flags };
        let effects = &self.task.effects[operator.removals().start..operator.additions().end];
        let removals = operator.removals().len();
        for (index, (&fact, changed)) in effects.iter().zip(&mut preview.changed).enumerate() {
            let own = flags[fact as usize];
            if own & (KNOWN | IGNORED) == 0 {
                return None;
            } else if own & IGNORED == 0 && (own & HOLDS != 0) == (index < removals) {
                *changed = fact;
                preview.hash ^= share(fact);
                preview.helps |= own & helpful(index >= removals) != 0;
                preview.size = preview.size + 1 - 2 * usize::from(own & TOGGLED != 0);
            }
        }
        Some(preview)
    }

    /// Goes from the real world to the one in which these facts are toggled, with these levels.
    #[inline]
    pub fn enter(&mut self, facts: &[FactId], levels: LevelsId) {
        for &fact in facts {
            self.task.fluents.toggle(fact);
            self.scratch.toggled.push(fact);
        }
        self.set_levels(levels);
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
        self.scratch.shifted.clear();
        self.set_levels(0);
        self.note_move();
    }

    #[inline]
    fn set_levels(&mut self, levels: LevelsId) {
        if self.levels != levels {
            self.change_levels(levels);
        }
    }

    #[inline(never)]
    fn change_levels(&mut self, levels: LevelsId) {
        let fluents = &mut self.task.fluents;
        for (_, fact, _) in self.scratch.levels.of(std::mem::replace(&mut self.levels, levels)) {
            fluents.flags[fact as usize] &= !SHIFTED;
            fluents.amounts[fact as usize].imagined = fluents.amounts[fact as usize].real;
        }
        for (_, fact, value) in self.scratch.levels.of(levels) {
            fluents.flags[fact as usize] |= SHIFTED;
            fluents.amounts[fact as usize].imagined = value;
        }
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

    /// The flags of a fact that an effect names. It has been looked up, unless it is ignored.
    #[inline(always)]
    fn weighed(&mut self, fact: FactId) -> Result<Flags, Fault> {
        match self.task.fluents.sense(&self.setting.question, fact) {
            flags if flags & (KNOWN | IGNORED) != 0 => Ok(flags),
            _ => self.look_up(fact),
        }
    }

    /// Whether changes to `fact` are followed, and whether this one can help.
    pub fn weigh(&mut self, fact: FactId, is_up: bool) -> Option<bool> {
        let flags = self.task.fluents.sense(&self.setting.question, fact);
        (flags & IGNORED == 0).then_some(flags & helpful(is_up) != 0)
    }

    /// Does `operator`, unless a bound forbids it. [`Walker::undo`] or [`Walker::stay`] must follow.
    #[inline]
    pub fn apply(&mut self, operator: &Operator) -> Result<Option<Difference>, Fault> {
        let size = self.scratch.toggled.len();
        let mut difference =
            Difference { hash: 0, size, helps: false, before: (size, self.levels), flags: 0 };
        if operator.is_plain {
            for index in operator.removals() {
                self.set(self.task.effects[index], false, &mut difference)?;
            }
            for index in operator.additions() {
                self.set(self.task.effects[index], true, &mut difference)?;
            }
        } else if !self.apply_in_parts(operator, &mut difference)? {
            return Ok(None);
        }
        self.note_move();
        Ok(Some(difference))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn set(&mut self, fact: FactId, holds: bool, difference: &mut Difference) -> Result<(), Fault> {
        let flags = self.weighed(fact)?;
        if flags & IGNORED == 0 && (flags & HOLDS != 0) != holds {
            if self.task.fluents.toggle(fact) & TOGGLED != 0 {
                self.scratch.toggled.push(fact);
                difference.size += 1;
            } else {
                difference.size -= 1;
            }
            self.scratch.changed.push(fact);
            difference.hash ^= share(fact);
            difference.helps |= flags & helpful(holds) != 0;
            difference.flags |= flags;
        }
        Ok(())
    }

    #[inline(never)]
    fn apply_in_parts(
        &mut self,
        operator: &Operator,
        difference: &mut Difference,
    ) -> Result<bool, Fault> {
        let mut parts: SmallVec<[Operator; 4]> = smallvec::smallvec![*operator];
        // Every condition is judged, and every amount worked out, before anything changes.
        let base = self.scratch.stack.len();
        self.scratch.stack.extend(self.task.effects[operator.branches()].iter().rev());
        while self.scratch.stack.len() > base
            && let Some(Kind::Does(part)) = self.next_end(base)?
        {
            let part = self.task.operators[part as usize];
            self.scratch.stack.extend(self.task.effects[part.branches()].iter().rev());
            parts.push(part);
        }
        self.effort += 4 * parts.len() as u64;
        if !self.shift(&parts, difference)? {
            return Ok(false);
        }
        // A fact that is both removed and added stays as if it were only added.
        let additions = || parts.iter().flat_map(Operator::additions);
        let Task { fluents, effects, .. } = &mut *self.task;
        additions().for_each(|index| fluents.flags[effects[index] as usize] |= MARKED);
        let removals = parts.iter().flat_map(Operator::removals).map(|index| effects[index]);
        let removals: SmallVec<[FactId; 8]> =
            removals.filter(|fact| fluents.flags[*fact as usize] & MARKED == 0).collect();
        additions().for_each(|index| fluents.flags[effects[index] as usize] &= !MARKED);
        for fact in removals {
            self.set(fact, false, difference)?;
        }
        for index in additions() {
            self.set(self.task.effects[index], true, difference)?;
        }
        Ok(true)
    }

    /// Makes the changes to amounts among `parts`, and says whether the bounds allow them.
    fn shift(&mut self, parts: &[Operator], difference: &mut Difference) -> Result<bool, Fault> {
        let mut shifts: SmallVec<[PendingUpdate; 8]> = SmallVec::new();
        for index in parts.iter().flat_map(Operator::updates) {
            if self.weighed(self.task.updates[index].fact)? & IGNORED == 0 {
                let own = &self.task.updates[index];
                let (fact, how, span) = (own.fact, own.how, own.span);
                let amount = match self.known_value(&own.amount) {
                    Some(amount) => amount,
                    None => self.evaluate(&own.amount.clone()).map_err(|fault| fault.at(span))?,
                };
                shifts.push((fact, span.start, index, how, amount));
            }
        }
        shifts.sort_by_key(|own| (own.0, own.1));
        self.effort += 12 * shifts.len() as u64;
        let mut changes: SmallVec<[(FactId, Option<Number>); 8]> = SmallVec::new();
        self.scratch.shifted.clear();
        for own in shifts.chunk_by(|a, b| a.0 == b.0) {
            let (fact, _, index, ..) = own[0];
            let amount = self.task.fluents.amounts[fact as usize];
            let Some(new) =
                self.outcome(index, own.iter().map(|own| (own.3, own.4)), amount.imagined)?
            else {
                return Ok(false);
            };
            if new != amount.imagined {
                let flags = self.task.fluents.flags[fact as usize];
                difference.helps |= flags & helpful(new.compare(amount.imagined).is_gt()) != 0;
                difference.flags |= flags;
                changes.push((fact, (new != amount.real).then_some(new)));
                self.scratch.shifted.push((fact, amount.imagined));
            }
        }
        if !changes.is_empty() {
            let levels = self.scratch.levels.changed(self.levels, &changes);
            difference.hash ^= share(!self.levels) ^ share(!levels);
            self.set_levels(levels);
        }
        Ok(true)
    }

    /// What `changes` make of `old`, unless a bound of the update at `index` forbids them.
    #[inline]
    fn outcome(
        &mut self,
        index: usize,
        changes: impl Iterator<Item = (How, Number)> + Clone,
        old: Number,
    ) -> Result<Option<Number>, Fault> {
        let update = &self.task.updates[index];
        let starts = update.declared.as_ref().map_or(old, |own| own.starts);
        let new = How::combine(changes, old, starts).map_err(|fault| fault.at(update.span))?;
        let Some(declared) = &update.declared else { return Ok(Some(new)) };
        let bounds: Bounds<Number> = match declared
            .bounds
            .try_map(|own| self.known_value(own).ok_or(()))
        {
            Ok(bounds) => bounds,
            Err(()) => {
                let (declared, span) = (declared.clone(), update.span);
                declared.bounds.try_map(|own| self.evaluate(own)).map_err(|fault| fault.at(span))?
            }
        };
        Ok(match bounds.apply(old, new) {
            (new, None) => Some(if new.compare(starts).is_eq() { starts } else { new }),
            _ => None,
        })
    }

    #[inline]
    pub fn undo(&mut self, difference: Difference) {
        while let Some(fact) = self.scratch.changed.pop() {
            self.task.fluents.toggle(fact);
        }
        self.scratch.toggled.truncate(difference.before.0);
        self.set_levels(difference.before.1);
        self.note_move();
    }

    /// Keeps the changes of the action that has just been applied.
    pub fn stay(&mut self) {
        let flags = &self.task.fluents.flags;
        self.scratch.changed.clear();
        self.scratch.toggled.retain(|fact| flags[*fact as usize] & TOGGLED != 0);
    }

    /// Whether the request leaves `operator` out.
    #[inline]
    pub fn is_excluded(&mut self, operator: OperatorId) -> bool {
        (!self.request.excluded.is_empty() || self.request.taken.is_some())
            && self.is_left_out(operator)
    }

    #[inline(never)]
    fn is_left_out(&mut self, operator: OperatorId) -> bool {
        if let Some(verdict) = self.scratch.exclusions.get(&operator) {
            return *verdict;
        }
        let (request, step) = (self.request, self.step_for(operator, 0.0));
        let is_taken =
            |resource| request.taken.as_ref().is_some_and(|taken| taken.contains(&resource));
        let verdict =
            step.is_among(&request.excluded) || step.resources(self.prover.program).any(is_taken);
        self.scratch.exclusions.insert(operator, verdict);
        verdict
    }

    /// Whether a veto forbids `operator`, which has just been applied.
    #[inline]
    pub fn is_vetoed(
        &mut self,
        operator: OperatorId,
        difference: Difference,
    ) -> Result<bool, Fault> {
        if self.is_action_vetoed(operator)? {
            return Ok(true);
        }
        if difference.flags & VETOABLE == 0 { Ok(false) } else { self.is_change_vetoed(difference) }
    }

    /// Whether a veto forbids `operator` whatever it changes.
    #[inline]
    pub fn is_action_vetoed(&mut self, operator: OperatorId) -> Result<bool, Fault> {
        Ok(self.task.operators[operator as usize].is_vetoable
            && self.is_forbidden(Subject::Action, operator)?)
    }

    #[inline(never)]
    fn is_change_vetoed(&mut self, difference: Difference) -> Result<bool, Fault> {
        for index in 0..self.scratch.changed.len() {
            let fact = self.scratch.changed[index];
            let subject = if self.holds(fact)? { Subject::Addition } else { Subject::Removal };
            if self.task.fluents.flags[fact as usize] & VETOABLE != 0
                && self.is_forbidden(subject, fact)?
            {
                return Ok(true);
            }
        }
        // A new value removes the fact of the old one and adds another.
        let count = if difference.before.1 == self.levels { 0 } else { self.scratch.shifted.len() };
        for index in 0..count {
            let (fact, old) = self.scratch.shifted[index];
            let (term, predicate) = (
                self.cast().reveal(self.task.fluents.term(fact)),
                self.task.fluents.predicate_of(fact),
            );
            let Some((name, _)) = without_value(&term) else { continue };
            for (subject, value) in
                [(Subject::Removal, old), (Subject::Addition, self.amount(fact)?)]
            {
                if value != self.prover.machine.starts(predicate, &name)
                    && self.is_vetoed_now(subject, &with_value(&name, value.into()))?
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
        let term = match subject {
            Subject::Action => self.head(id),
            _ => self.task.fluents.term(id).clone(),
        };
        let verdict = self.is_vetoed_now(subject, &self.cast().reveal(&term))?;
        self.scratch.verdicts.insert((subject, id), verdict);
        Ok(verdict)
    }

    fn is_vetoed_now(&mut self, subject: Subject, term: &Term) -> Result<bool, Fault> {
        self.show_real_world()?;
        self.prover.allow_a_turn();
        let verdict = forbidding(self.prover, &self.request.actor, subject, term)?.is_some();
        self.spend(0).map(|()| verdict)
    }
}
