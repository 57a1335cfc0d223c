//! Arithmetic in a declaration, worked out without the solver where its variables are numbers.

use super::code::Formula;
use super::symbols::{Fit, formula};
use crate::solver::{Access, Bindings, Context, Fault, Looks, Machine, Number, Vars};
use crate::term::{Node, Term};

/// An arithmetic expression of a declaration.
#[derive(Clone)]
pub(crate) struct Expression {
    pub node: Node,
    formula: Option<std::sync::Arc<Formula>>,
}

impl Expression {
    pub fn new(node: &Node) -> Expression {
        fn compile(term: &Term) -> Fit<Formula> {
            match term {
                Term::Var(variable) => Ok(Formula::Key(*variable)),
                _ => formula(term, &mut compile),
            }
        }
        let is_small = node.term.size() <= super::keys::LARGEST_TERM;
        let formula = is_small.then(|| compile(&node.term).ok()).flatten();
        Expression { node: node.clone(), formula: formula.map(Into::into) }
    }

    #[inline]
    pub fn value(
        &self,
        m: &mut Machine,
        cx: &mut dyn Context,
        bindings: &Bindings,
        access: Access,
    ) -> Result<Number, Fault> {
        match self.formula.as_deref().and_then(|formula| work_out(formula, bindings)) {
            Some(number) => Ok(number),
            None => m.allowing(access, |m| self.solver_value(m, cx, bindings)),
        }
    }

    #[inline(never)]
    fn solver_value(
        &self,
        m: &mut Machine,
        cx: &mut dyn Context,
        bindings: &Bindings,
    ) -> Result<Number, Fault> {
        let (mark, term, mut vars) = (m.mark(), &self.node.term, Vars::new());
        let cell =
            bindings.load(m, &term.variables(), &mut vars).and_then(|_| m.put(term, &mut vars));
        let value = cell.and_then(|cell| m.evaluate_alone(cx, cell));
        m.release(mark);
        value.map_err(|fault| fault.at(self.node.span()))
    }
}

/// The value, unless a variable is no number or working it out is an error.
fn work_out(formula: &Formula, bindings: &Bindings) -> Option<Number> {
    match formula {
        Formula::Constant(number) => Some(*number),
        Formula::Key(variable) => Number::of(bindings.value(*variable)?),
        Formula::Number(_) => None,
        Formula::Unary(op, a) => op.apply(work_out(a, bindings)?).ok(),
        Formula::Binary(op, parts) => {
            op.apply(work_out(&parts[0], bindings)?, work_out(&parts[1], bindings)?).ok()
        }
    }
}
