//! From changes to quantities, whose amounts have been worked out, to changes of rows.

use super::{Bounds, Breach, with_value, without_value};
use crate::solver::arithmetic::Binary;
use crate::solver::{Changes, Context, Fault, Looks, Machine, NoHooks, Number, PredId};
use crate::term::Term;

/// A way to change a quantity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum How {
    /// Its fact is removed, unless something else sets it.
    Reset,
    Set,
    Raise,
    Lower,
}

/// One change to one quantity.
#[derive(Clone)]
pub(crate) struct Shift {
    pub predicate: PredId,
    pub name: Term,
    pub how: How,
    pub amount: Number,
}

impl How {
    /// The operator that is written for it.
    pub fn word(self) -> &'static str {
        match self {
            How::Reset => "$reset",
            How::Set => ":=",
            How::Raise => "+=",
            How::Lower => "-=",
        }
    }

    pub fn of(change: &Term) -> Option<How> {
        let all = [How::Reset, How::Set, How::Raise, How::Lower];
        all.into_iter().find(|how| change.is(how.word(), 2))
    }

    /// Where these changes to one quantity lead from `old`: they add up, on top of the last `:=`.
    #[inline]
    pub fn combine(
        changes: impl Iterator<Item = (How, Number)> + Clone,
        old: Number,
        starts: Number,
    ) -> Result<Number, Fault> {
        let base = changes.clone().fold(None, |base, (how, amount)| match how {
            How::Set => Some(amount),
            How::Reset => base.or(Some(starts)),
            _ => base,
        });
        changes.into_iter().try_fold(base.unwrap_or(old), |value, (how, amount)| match how {
            How::Raise | How::Lower => {
                let op = if how == How::Raise { Binary::Add } else { Binary::Subtract };
                op.quickly(value, amount).map_or_else(|| op.apply(value, amount), Ok)
            }
            How::Set | How::Reset => Ok(value),
        })
    }
}

/// A quantity's row, if it has one, and the value that is to take its place.
struct Outcome<'a> {
    predicate: PredId,
    name: &'a Term,
    row: Option<u32>,
    value: Number,
}

impl Machine {
    /// What comes of `shifts`, as the viewer has the values. The first breach ends it.
    fn outcomes<'a>(
        &mut self,
        cx: &mut dyn Context,
        shifts: &'a [Shift],
    ) -> Result<Result<Vec<Outcome<'a>>, Breach>, Fault> {
        let mut sorted: Vec<&Shift> = shifts.iter().collect();
        sorted.sort_by(|a, b| a.name.cmp(&b.name));
        let mut outcomes = Vec::new();
        for own in sorted.chunk_by(|a, b| a.name == b.name) {
            let (predicate, name) = (own[0].predicate, &own[0].name);
            let row = self.amount_row(predicate, name)?;
            let old = self.amount_in(cx, predicate, name, row)?;
            let changes = own.iter().map(|shift| (shift.how, shift.amount));
            let new = How::combine(changes, old, self.starts(predicate, name))?;
            let bounds: Bounds<Number> = self.bounds_of(predicate, name).try_map(|bound| {
                self.value_of(cx, &bound.term).map_err(|fault| fault.at(bound.span()))
            })?;
            match bounds.apply(old, new) {
                (value, None) => outcomes.push(Outcome { predicate, name, row, value }),
                (new, Some(bound)) => {
                    return Ok(Err(Breach { name: name.clone(), old, new, bound }));
                }
            }
        }
        Ok(Ok(outcomes))
    }

    /// The first bound that forbids `shifts`, as the viewer has the values.
    pub(in crate::solver) fn breach(
        &mut self,
        cx: &mut dyn Context,
        shifts: &[Shift],
    ) -> Result<Option<Breach>, Fault> {
        let mark = self.mark();
        let breach = self.outcomes(cx, shifts).map(Result::err);
        self.release(mark);
        breach
    }

    /// Turns the shifts among `changes` into removals and additions. A breach or a fault leaves
    /// `changes` empty.
    #[inline(always)]
    pub fn settle_shifts(
        &mut self,
        cx: &mut dyn Context,
        changes: &mut Changes,
    ) -> Result<Option<Box<Breach>>, Fault> {
        if changes.shifts.is_empty() { Ok(None) } else { self.settle_some(cx, changes) }
    }

    #[inline(never)]
    fn settle_some(
        &mut self,
        cx: &mut dyn Context,
        changes: &mut Changes,
    ) -> Result<Option<Box<Breach>>, Fault> {
        let (shifts, mark) = (std::mem::take(&mut changes.shifts), self.mark());
        let breach = self.outcomes(cx, &shifts).and_then(|outcomes| match outcomes {
            Ok(all) => {
                all.iter().try_for_each(|own| self.gather_outcome(own, changes)).map(|()| None)
            }
            Err(breach) => Ok(Some(Box::new(breach))),
        });
        self.release(mark);
        if !matches!(breach, Ok(None)) {
            self.discard(changes);
        }
        breach
    }

    fn gather_outcome(&mut self, outcome: &Outcome, changes: &mut Changes) -> Result<(), Fault> {
        let Outcome { predicate, name, row, value } = *outcome;
        let has_fact = value.compare(self.starts(predicate, name)).is_ne();
        let is_remembered = self.is_remembered(predicate);
        if is_remembered {
            self.gather_doubts(predicate, &with_value(name, Term::Var(0)), changes)?;
        }
        if let Some(row) = row {
            let is_same =
                has_fact && !is_remembered && self.value_in_row(predicate, row) == Some(value);
            // What the viewer imagines setting it must see, even where the real fact is hidden.
            if is_same && !self.is_hiding() && !changes.removals.contains(&(predicate, row)) {
                return Ok(());
            }
            changes.removals.push((predicate, row));
        }
        if has_fact {
            let fact = self.put_fresh(&with_value(name, value.into()))?;
            self.gather_fact(fact, changes)?;
        }
        Ok(())
    }

    /// Gathers what makes each of `facts` the one fact of its name, whatever the bounds say.
    pub(in crate::solver) fn gather_values(
        &mut self,
        facts: &[(PredId, Term)],
        changes: &mut Changes,
    ) -> Result<(), Fault> {
        let mut seen = rustc_hash::FxHashSet::default();
        for (predicate, fact) in facts.iter().rev() {
            let (name, value) = name_and_value(fact)?;
            if seen.insert(name.clone()) {
                let row = self.amount_row(*predicate, &name)?;
                let outcome = Outcome { predicate: *predicate, name: &name, row, value };
                self.really(|m| m.gather_outcome(&outcome, changes))?;
            }
        }
        Ok(())
    }

    /// Adds `fact` in place of the one that has its name.
    pub(in crate::solver) fn store_value(&mut self, id: PredId, fact: Term) -> Result<(), Fault> {
        let mut changes = Changes::default();
        match self.gather_values(&[(id, fact)], &mut changes) {
            Ok(()) => self.commit(&mut changes),
            Err(fault) => {
                self.discard(&mut changes);
                Err(fault)
            }
        }
    }

    /// Makes one change at once, and says whether the bounds allowed it.
    pub(super) fn make_shift(&mut self, shift: Shift) -> Result<bool, Fault> {
        let mut changes = Changes::default();
        changes.shifts.push(shift);
        match self.really(|m| m.settle_shifts(&mut NoHooks, &mut changes))? {
            Some(_) => Ok(false),
            None => self.commit(&mut changes).map(|()| true),
        }
    }
}

/// The parts of a fact that is to be a quantity's, or the error that it cannot be.
pub(crate) fn name_and_value(fact: &Term) -> Result<(Term, Number), Fault> {
    let parts = without_value(fact).filter(|_| fact.is_ground() && !fact.is(":-", 2));
    parts.and_then(|(name, value)| Some((name, Number::of(value)?))).ok_or_else(|| {
        let message = format!("{} cannot be the fact of a quantity", fact.brief());
        let help = "such a fact has no variables and no body, and ends in a number, as \
                    coins(abe, 5) does; the declaration's starts gives a value to all the rest";
        Fault::script("bad-quantity", message, help.into())
    })
}
