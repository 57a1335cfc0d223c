//! Taking terms apart, building them and comparing their shapes.

use smallvec::{SmallVec, smallvec};

use super::{Outcome, Table};
use crate::solver::heap::start_compound;
use crate::solver::{Cell, Fault, Machine, View};

pub(super) const BUILTINS: Table = &[
    ("functor", 3, functor),
    ("$arg", 3, arg),
    ("=..", 2, univ),
    ("compound_name_arity", 3, compound_name_arity),
    ("compound_name_arguments", 3, compound_name_arguments),
    ("copy_term", 2, copy_term),
    ("duplicate_term", 2, copy_term),
    ("ground", 1, |m| m.is_ground(m.arg(0))),
    ("term_variables", 2, |m| term_variables(m, Cell::NIL)),
    ("term_variables", 3, |m| term_variables(m, m.arg(2))),
    ("numbervars", 3, numbervars),
    ("unify_with_occurs_check", 2, |m| m.unify_checked(m.arg(0), m.arg(1))),
    ("=@=", 2, variant),
    ("\\=@=", 2, |m| Ok(!variant(m)?)),
    ("acyclic_term", 1, |m| Ok(!m.is_cyclic(m.arg(0))?)),
    ("cyclic_term", 1, |m| m.is_cyclic(m.arg(0))),
];

fn functor(m: &mut Machine) -> Outcome {
    let [term, name, arity] = m.args();
    let (own_name, own_arity) = match m.view(term) {
        View::Var => {
            check_name(m, name)?;
            let count = m.natural(arity)?;
            let built = begin_term(m, name, count)?;
            for _ in 0..count {
                m.new_var();
            }
            return m.unify(term, built);
        }
        View::Compound { name, arity } => (Cell::atom(name), arity),
        _ => (term, 0),
    };
    Ok(m.unify(name, own_name)? && m.unify_int(arity, own_arity as i64)?)
}

fn check_name(m: &mut Machine, name: Cell) -> Result<(), Fault> {
    match m.view(name) {
        View::Var | View::Compound { .. } => Err(m.wrong_type("atomic", name)),
        _ => Ok(()),
    }
}

/// Begins `name(...)`, whose arguments the caller puts on the heap next. With none, the term is
/// just `name`, which may then be a number or a string.
#[inline]
fn begin_term(m: &mut Machine, name: Cell, arity: usize) -> Result<Cell, Fault> {
    if arity == 0 {
        return check_name(m, name).map(|()| name);
    }
    let name = m.atom_id(name)?;
    m.reserve(arity)?;
    if arity > Cell::MAX_ARITY {
        return Err(Fault::representation_error("max_arity"));
    }
    Ok(start_compound(&mut m.heap, name, arity))
}

fn assemble(m: &mut Machine, name: Cell, args: &[Cell]) -> Result<Cell, Fault> {
    let term = begin_term(m, name, args.len())?;
    m.heap.extend_from_slice(args);
    Ok(term)
}

#[inline]
fn arity_of_compound(m: &mut Machine, term: Cell) -> Result<usize, Fault> {
    match m.view(term) {
        View::Compound { arity, .. } => Ok(arity),
        _ => Err(m.wrong_type("compound", term)),
    }
}

/// `arg/3` with a known position.
fn arg(m: &mut Machine) -> Outcome {
    let [position, term, value] = m.args();
    let arity = arity_of_compound(m, term)?;
    let position = m.natural(position)?;
    Ok((1..=arity).contains(&position) && m.unify(value, m.child(term, position - 1))?)
}

fn univ(m: &mut Machine) -> Outcome {
    let [term, list] = m.args();
    match m.view(term) {
        View::Var => {
            let items = m.items(list)?;
            let (name, args) =
                items.split_first().ok_or_else(|| m.outside("non_empty_list", list))?;
            let built = assemble(m, *name, args)?;
            m.unify(term, built)
        }
        View::Compound { name, .. } => {
            let items: Vec<Cell> = [Cell::atom(name)].into_iter().chain(m.children(term)).collect();
            m.unify_list(list, &items)
        }
        _ => m.unify_list(list, &[term]),
    }
}

fn compound_name_arity(m: &mut Machine) -> Outcome {
    m.if_bound(m.arg(0), arity_of_compound)?;
    functor(m)
}

fn compound_name_arguments(m: &mut Machine) -> Outcome {
    let [term, name, arguments] = m.args();
    match m.view(term) {
        View::Var => {
            let args = m.items(arguments)?;
            let built = assemble(m, name, &args)?;
            m.unify(term, built)
        }
        View::Compound { name: own_name, .. } => {
            let args: Vec<Cell> = m.children(term).collect();
            Ok(m.unify(name, Cell::atom(own_name))? && m.unify_list(arguments, &args)?)
        }
        _ => Err(m.wrong_type("compound", term)),
    }
}

fn copy_term(m: &mut Machine) -> Outcome {
    let copy = m.copy(m.arg(0))?;
    m.unify(m.arg(1), copy)
}

fn term_variables(m: &mut Machine, tail: Cell) -> Outcome {
    let variables = m.variables(m.arg(0))?;
    m.reserve(2 * variables.len())?;
    let list = m.new_list(&variables, tail);
    m.unify(m.arg(1), list)
}

fn numbervars(m: &mut Machine) -> Outcome {
    let [term, start, end] = m.args();
    let mut next = m.integer(start)?;
    let variables = m.variables(term)?;
    m.reserve(3 * variables.len())?;
    for variable in variables {
        let number = m.new_int(next);
        let numbered = m.structure("$VAR", &[number])?;
        m.unify(variable, numbered)?;
        next = next.checked_add(1).ok_or_else(|| Fault::evaluation_error("int_overflow"))?;
    }
    m.unify_int(end, next)
}

/// Two terms are variants if copies of them are equal once their variables are paired in order.
fn variant(m: &mut Machine) -> Outcome {
    let (left, right) = (m.copy(m.arg(0))?, m.copy(m.arg(1))?);
    for (a, b) in m.variables(left)?.into_iter().zip(m.variables(right)?) {
        m.unify(a, b)?;
    }
    Ok(m.compare(left, right)?.is_eq())
}

impl Machine {
    pub(super) fn is_ground(&mut self, term: Cell) -> Outcome {
        // A short look settles most terms, and needs no guard against sharing and cycles.
        const GLANCE: usize = 32;
        let mut seen: SmallVec<[Cell; GLANCE]> = smallvec![term];
        let mut next = 0;
        while let Some(&cell) = seen.get(next) {
            match self.view(cell) {
                View::Var => return Ok(false),
                View::Compound { arity, .. } if seen.len() + arity > GLANCE => {
                    return Ok(self.variables(term)?.is_empty());
                }
                _ => seen.extend(self.children(cell)),
            }
            next += 1;
        }
        Ok(true)
    }
}
