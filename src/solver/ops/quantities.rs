//! Operations that read quantities, change them, and test their bounds.

use super::code::{Formula, Op, Update};
use super::meaning::meaning;
use super::slate::{Slate, Verdict};
use super::symbols::{Compiler, Fit, Unfit};
use crate::diagnostic::Span;
use crate::solver::quantities::{How, Shift, with_value, without_value};
use crate::solver::{Context, Fault, Looks, Machine, Number, PredId};
use crate::term::{Node, Term};

impl Compiler<'_> {
    /// Compiles a call of a quantity's predicate.
    pub fn quantity_goal(&mut self, id: PredId, goal: &Term) -> Fit {
        let (name, value) = without_value(goal).ok_or(Unfit)?;
        if !self.is_ground(&name)? {
            return self.probe(id, goal, self.rows_of(id)).map(drop);
        }
        let amount = self.amount(id, &name)?;
        self.unify(value, &amount)
    }

    /// Compiles the reading of `name`, and gives a variable that has its value.
    pub fn amount(&mut self, id: PredId, name: &Term) -> Fit<Term> {
        let first = self.m.quantity_declarations(id).first().filter(|own| own.is_general());
        let starts = Term::from(first.ok_or(Unfit)?.starts);
        if !self.is_ground(name)? || name.args().len() >= crate::facts::Columns::BITS as usize {
            return Err(Unfit);
        }
        let value = Term::Var(self.new_variables(1)?);
        let fact = with_value(name, value.clone());
        let find = |c: &mut Self| c.probe(id, &fact, c.rows_of(id)).map(drop);
        self.choose(find, |_| Ok(()), |c| c.unify(&value, &starts))?;
        Ok(value)
    }

    /// The operation that gathers a change. A trial one is only for [`Op::Fits`] to test.
    pub fn update(&mut self, how: How, name: &Term, amount: &Term, is_trial: bool) -> Fit<Op> {
        let predicate = self.m.quantity_named(name).ok_or(Unfit)?;
        let amount = match how {
            How::Reset => Formula::Constant(Number::Int(0)),
            _ => self.formula(amount)?,
        };
        let name = name.args().iter().map(|arg| self.operand(arg)).collect::<Fit<_>>()?;
        Ok(Op::Update(Box::new(Update { predicate, name, how, amount, is_trial })))
    }

    /// Compiles `'$fits'(Effects)`.
    pub fn fits(&mut self, effects: &Term) -> Fit {
        let start = self.emit(Op::BeginTrial);
        self.trial(effects)?;
        self.emit(Op::Fits);
        // Only the solver passes over a condition that draws a random number.
        if self.solves(start) > 0 { Err(Unfit) } else { Ok(()) }
    }

    fn trial(&mut self, effects: &Term) -> Fit {
        for effect in effects.as_list().ok_or(Unfit)? {
            match (How::of(effect), effect.parts()) {
                (Some(how), Some((_, [name, amount]))) => {
                    let op = self.update(how, name, amount, true)?;
                    self.emit(op);
                }
                (_, Some((word @ ("if" | "each"), [test, inner]))) => {
                    let test = meaning(&Node::at(test.clone(), Span::NOWHERE));
                    self.for_solutions(&test, word == "each", |c| c.trial(inner))?;
                }
                _ => return Err(Unfit),
            }
        }
        Ok(())
    }
}

impl Machine {
    pub(super) fn gather_update(
        &mut self,
        update: &Update,
        slate: &mut Slate,
    ) -> Result<Verdict, Fault> {
        let Some(amount) = self.compute(&update.amount, slate) else {
            return Ok(Verdict::Declines);
        };
        let amount = slate.tape.used(amount);
        let name = self.fact_of(update.predicate, slate.arguments(&update.name))?;
        let shifts = if update.is_trial { &mut slate.trial } else { &mut slate.changes.shifts };
        shifts.push(Shift { predicate: update.predicate, name, how: update.how, amount });
        Ok(Verdict::Holds)
    }

    pub(super) fn judge_trial(
        &mut self,
        cx: &mut dyn Context,
        slate: &mut Slate,
    ) -> Result<Verdict, Fault> {
        let breach = self.allowing(slate.access, |m| m.breach(cx, &slate.trial))?;
        Ok(breach.is_none().into())
    }
}
