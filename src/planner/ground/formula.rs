//! Arithmetic on the amounts of an imagined world.

use super::fluents::{FactId, KNOWN};
use super::walk::Walker;
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::planner::analysis::Code;
use crate::planner::bindings;
use crate::planner::calls::BYTES_FOR_A_SUBTERM;
use crate::planner::marks::{self, STAND_IN};
use crate::planner::prover::{is_scripts, surprise};
use crate::solver::{Binary, Fault, Number, PredId, Unary, unbound_name};
use crate::term::{CONS, NIL, Term};

/// A deeper expression is an error in a search.
const DEEPEST: usize = 256;

#[derive(Clone)]
pub(in crate::planner) enum Formula {
    Constant(Number),
    Amount(FactId),
    Unary(Unary, std::sync::Arc<Formula>),
    Binary(Binary, std::sync::Arc<[Formula; 2]>),
    /// Working it out raises this.
    Broken(Fault),
}

#[derive(Clone)]
pub(in crate::planner) struct Comparison {
    pub sides: [Formula; 2],
    /// Whether it holds when the left side is less than the right, equal to it, and greater.
    pub outcomes: [bool; 3],
    /// An integer and a float differ, as they do for unification.
    pub is_exact: bool,
    pub span: Span,
}

impl Formula {
    /// Calls `visit` with each amount that it reads.
    pub fn each_amount(&self, visit: &mut impl FnMut(FactId)) {
        match self {
            Formula::Amount(fact) => visit(*fact),
            Formula::Unary(_, inner) => inner.each_amount(visit),
            Formula::Binary(_, sides) => sides.iter().for_each(|side| side.each_amount(visit)),
            Formula::Constant(_) | Formula::Broken(_) => {}
        }
    }
}

impl Walker<'_, '_> {
    /// Checks that no variable of the expression `written` has a quantity in its value. The analysis
    /// knows only of those that the text shows.
    pub fn foresee(&self, code: &Code, written: &Term, known: &[Term]) -> Result<(), Fault> {
        let machine = &*self.prover.machine;
        let is_plain = |part: &Term| marks::inside_symbol(part).is_none();
        let has_quantity = |value: &Term| {
            value.subterms(is_plain).any(|own| machine.quantity_named(own).is_some())
        };
        let outside = written.subterms(|part| machine.quantity_named(part).is_none());
        let mut values = outside
            .filter(|part| matches!(part, Term::Var(_)))
            .map(|own| bindings::fill(own, known));
        let is_unforeseen =
            machine.has_quantities() && !code.is_unknown && values.any(|own| has_quantity(&own));
        if is_unforeseen { Err(surprise()) } else { Ok(()) }
    }

    /// As [`Walker::foresee`], for the bounds of the quantity `name`, which may use its arguments.
    pub(super) fn foresee_bounds(
        &self,
        code: &Code,
        name: &Term,
        predicate: PredId,
    ) -> Result<(), Fault> {
        for quantity in self.prover.machine.quantity_declarations(predicate) {
            for bound in quantity.bounds.iter().filter(|bound| !bound.term.is_ground()) {
                let Some(values) = bindings::matching(&quantity.name, name) else { break };
                let unbound = bindings::unbound(quantity.name.variable_bound() as usize);
                self.foresee(code, &bound.term, &bindings::extend(&unbound, &values))?;
            }
        }
        Ok(())
    }

    /// A symbol among the arguments of a quantity in `expression`, which must get its value first.
    pub(super) fn symbol_in_names<'t>(&self, expression: &'t Term) -> Option<&'t Term> {
        let is_name = |part: &Term| self.prover.machine.quantity_named(part).is_some();
        let names = expression.subterms(|part| !is_name(part)).filter(|part| is_name(part));
        names.into_iter().find_map(marks::first_symbol)
    }

    /// The formula for an expression. An error in it is raised only if it is worked out.
    pub fn formula(&mut self, expression: &Term) -> Result<Formula, Fault> {
        self.prover.machine.charge(u64::from(expression.size()))?;
        self.task.extra_bytes += BYTES_FOR_A_SUBTERM * expression.size() as usize;
        self.formula_at(expression, 0)
    }

    fn formula_at(&mut self, term: &Term, depth: usize) -> Result<Formula, Fault> {
        if let Some(number) = Number::of(term) {
            return Ok(Formula::Constant(number));
        } else if depth > DEEPEST {
            return Err(Fault::limit(Limit::MemoryBytes));
        } else if let Some(inner) = marks::inside_symbol(term) {
            // A counter's symbol holds the fact that stands for it.
            return match inner
                .args()
                .last()
                .filter(|last| *last == marks::any_value())
                .and(inner.functor())
            {
                Some((name, arity)) => {
                    let predicate = self.prover.machine.predicate(name, arity);
                    Ok(Formula::Amount(self.task.fluents.fact(inner.clone(), predicate)))
                }
                None => self.formula_at(inner, depth + 1),
            };
        } else if let Some(predicate) = self.prover.machine.quantity_named(term) {
            return Ok(match term.is_ground() {
                true => Formula::Amount(self.task.fluents.amount(term, predicate)),
                false => Formula::Broken(unbound_name(&self.cast().reveal(term))),
            });
        }
        let is_fixed = !term.subterms(|_| true).take(64).any(|part| {
            marks::inside_symbol(part).is_some()
                || self.prover.machine.quantity_named(part).is_some()
        });
        match term.parts().filter(|_| !(is_fixed && term.size() <= 64)) {
            Some((CONS, [only, rest])) if rest.is(NIL, 0) => self.formula_at(only, depth + 1),
            Some((name, [a])) if let Some(op) = Unary::named(name) => {
                Ok(Formula::Unary(op, self.formula_at(a, depth + 1)?.into()))
            }
            Some((name, [a, b])) if let Some(op) = Binary::named(name) => Ok(Formula::Binary(
                op,
                [self.formula_at(a, depth + 1)?, self.formula_at(b, depth + 1)?].into(),
            )),
            _ if marks::marks(term) & STAND_IN != 0 && Number::of(&self.cast().actor).is_some() => {
                Err(surprise())
            }
            _ => match self
                .prover
                .machine
                .value_of(self.prover.context, &self.setting.cast.reveal(term))
            {
                Ok(number) => Ok(Formula::Constant(number)),
                Err(fault) if is_scripts(&fault) => Ok(Formula::Broken(fault)),
                Err(fault) => Err(fault),
            },
        }
    }

    /// The value of a quantity or a counter in the imagined world.
    #[inline]
    pub fn amount(&mut self, fact: FactId) -> Result<Number, Fault> {
        if self.task.fluents.flags[fact as usize] & KNOWN == 0 {
            self.look_up(fact)?;
        }
        Ok(self.task.fluents.amounts[fact as usize].imagined)
    }

    /// The value of `formula` in the imagined world.
    pub fn evaluate(&mut self, formula: &Formula) -> Result<Number, Fault> {
        match formula {
            Formula::Constant(number) => Ok(*number),
            Formula::Amount(fact) => self.amount(*fact),
            Formula::Unary(op, inner) => op.apply(self.evaluate(inner)?),
            Formula::Binary(op, sides) => {
                op.apply(self.evaluate(&sides[0])?, self.evaluate(&sides[1])?)
            }
            Formula::Broken(fault) => Err(fault.clone()),
        }
    }

    /// The same, if it is no error and all that it reads has been looked up.
    #[inline]
    pub(super) fn known_value(&self, formula: &Formula) -> Option<Number> {
        let fluents = &self.task.fluents;
        match formula {
            Formula::Constant(number) => Some(*number),
            Formula::Amount(fact) => (fluents.flags[*fact as usize] & KNOWN != 0)
                .then(|| fluents.amounts[*fact as usize].imagined),
            _ => self.known_sum(formula),
        }
    }

    fn known_sum(&self, formula: &Formula) -> Option<Number> {
        match formula {
            Formula::Unary(op, inner) => op.apply(self.known_value(inner)?).ok(),
            Formula::Binary(op, sides) => {
                op.quickly(self.known_value(&sides[0])?, self.known_value(&sides[1])?)
            }
            _ => None,
        }
    }

    /// Whether one of the task's comparisons holds in the imagined world.
    #[inline(never)]
    pub(super) fn compare(&mut self, id: u32) -> Result<bool, Fault> {
        self.effort += 2;
        let Comparison { sides, outcomes, is_exact, .. } = &self.task.comparisons[id].1;
        let (outcomes, is_exact) = (*outcomes, *is_exact);
        let (a, b) = match (self.known_value(&sides[0]), self.known_value(&sides[1])) {
            (Some(a), Some(b)) => (a, b),
            _ => {
                let Comparison { sides, span, .. } = self.task.comparisons[id].1.clone();
                let mut side = |own| self.evaluate(own).map_err(|fault| fault.at(span));
                (side(&sides[0])?, side(&sides[1])?)
            }
        };
        Ok(match a.partial_compare(b) {
            _ if is_exact => a == b,
            Some(order) => outcomes[(order as i8 + 1) as usize],
            None => outcomes == [true, false, true],
        })
    }
}
