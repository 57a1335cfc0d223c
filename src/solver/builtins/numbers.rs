//! Relations between numbers.

use super::{Outcome, Table};
use crate::solver::arithmetic::{Binary, Number};
use crate::solver::{Fault, Machine, View};

pub(super) const BUILTINS: Table = &[("succ", 2, succ), ("plus", 3, plus)];

fn succ(m: &mut Machine) -> Outcome {
    let [smaller, larger] = m.args();
    m.if_bound(larger, Machine::natural)?;
    if m.if_bound(smaller, Machine::natural)?.is_some() {
        let next = Binary::Add.apply(Number::Int(m.integer(smaller)?), Number::Int(1))?;
        return m.unify_int(larger, next.to_int()?);
    }
    let larger = m.integer(larger)?;
    Ok(larger > 0 && m.unify_int(smaller, larger - 1)?)
}

fn plus(m: &mut Machine) -> Outcome {
    let [left, right, sum] = m.args();
    let mut known = [None; 3];
    for (slot, cell) in known.iter_mut().zip([left, right, sum]) {
        *slot = match m.view(cell) {
            View::Var => None,
            View::Int(value) => Some(Number::Int(value)),
            View::Float(value) => Some(Number::Float(value)),
            _ => return Err(m.wrong_type("number", cell)),
        };
    }
    let (cell, value) = match known {
        [Some(a), Some(b), _] => (sum, Binary::Add.apply(a, b)?),
        [Some(a), None, Some(total)] => (right, Binary::Subtract.apply(total, a)?),
        [None, Some(b), Some(total)] => (left, Binary::Subtract.apply(total, b)?),
        _ => return Err(Fault::instantiation()),
    };
    let value = m.new_number(value);
    m.unify(cell, value)
}
