//! The native parts of `bagof/3`, lambdas and the predicates that count solutions.

use std::cmp::Ordering::Less;

use rustc_hash::FxHashSet;

use super::sorting::Repeats;
use super::{Outcome, Table};
use crate::solver::{Cell, Fault, Machine};

pub(super) const BUILTINS: Table = &[
    ("$free_variables", 4, free_variables),
    ("$bags", 2, bags),
    ("$lambda", 4, lambda),
    ("$extend", 3, |m| {
        let extra = m.items(m.arg(1))?;
        let goal = extend(m, m.arg(0), &extra)?;
        m.unify(m.arg(2), goal)
    }),
    ("$counter", 1, counter),
    ("$count", 2, count),
];

/// `'$free_variables'(+Template, +Goal, -Plain, -Free)`: `Plain` is `Goal` without the `V^` in
/// front, and `Free` lists its variables that are neither in `Template` nor before any `^`.
fn free_variables(m: &mut Machine) -> Outcome {
    let [template, mut goal, plain, free] = m.args();
    let (mut quantified, mut seen) = (vec![template], FxHashSet::default());
    let mut pending = vec![goal];
    while let Some(cell) = pending.pop() {
        match m.shape(cell) {
            Some(("^" | "," | ";" | "->" | "*->", 2) | ("\\+", 1)) if seen.insert(cell) => {
                m.charge(1)?;
                if let Some((variables, inner)) = m.operands(cell, "^") {
                    quantified.push(variables);
                    goal = if cell == goal { m.deref(inner) } else { goal };
                    pending.push(m.deref(inner));
                } else {
                    pending.extend(m.children(cell));
                }
            }
            _ => {}
        }
    }
    let quantified = m.list_of(&quantified)?;
    let bound: FxHashSet<Cell> = m.variables(quantified)?.into_iter().collect();
    let mut variables = m.variables(goal)?;
    variables.retain(|variable| !bound.contains(variable));
    Ok(m.unify(plain, goal)? && m.unify_list(free, &variables)?)
}

/// `'$bags'(+Pairs, -Groups)` sorts `Key-Item` pairs into `Key-Items`, joining variant keys.
fn bags(m: &mut Machine) -> Outcome {
    let (mut entries, mut shared) = (Vec::new(), Vec::new());
    for pair in m.items(m.arg(0))? {
        let entry = m.pair(pair)?;
        // Variants become equal once every key draws its variables from one series.
        for (index, variable) in m.variables(entry.0)?.into_iter().enumerate() {
            match shared.get(index) {
                Some(earlier) => drop(m.unify(variable, *earlier)?),
                None => shared.push(variable),
            }
        }
        entries.push(entry);
    }
    let mut entries = m.sort_entries(entries, Less, Repeats::Keep)?.into_iter().peekable();
    let mut groups = Vec::new();
    while let Some((key, item)) = entries.next() {
        let mut items = vec![item];
        while let Some(&(next, item)) = entries.peek()
            && m.compare(key, next)?.is_eq()
        {
            items.push(item);
            entries.next();
        }
        let items = m.list_of(&items)?;
        groups.push(m.structure("-", &[key, items])?);
    }
    m.unify_list(m.arg(1), &groups)
}

/// `'$lambda'(+Parameters, +Body, +Arguments, -Goal)` copies a lambda but for its `Free/`
/// variables, binds the parameters, and adds the arguments that are left over to the body.
fn lambda(m: &mut Machine) -> Outcome {
    let [written, body, arguments, goal] = m.args();
    let (free, parameters) = m.operands(written, "/").unwrap_or((Cell::NIL, written));
    let whole = m.structure("lambda", &[free, parameters, body])?;
    let copy = m.copy(whole)?;
    m.unify(m.child(copy, 0), free)?;
    let (parameters, arguments) = (m.items(m.child(copy, 1))?, m.items(arguments)?);
    let Some(extra) = arguments.get(parameters.len()..) else {
        return Err(m.outside("lambda_parameters", written));
    };
    for (parameter, argument) in parameters.iter().zip(&arguments) {
        if !m.unify(*parameter, *argument)? {
            return Ok(false);
        }
    }
    let body = extend(m, m.child(copy, 2), extra)?;
    m.unify(goal, body)
}

/// `goal` with more arguments.
fn extend(m: &mut Machine, goal: Cell, extra: &[Cell]) -> Result<Cell, Fault> {
    if extra.is_empty() {
        return Ok(goal);
    }
    let (functor, _) = m.must_be_callable(goal)?;
    m.reserve(functor.arity() + extra.len())?;
    let args: Vec<Cell> = m.children(goal).chain(extra.iter().copied()).collect();
    Ok(m.new_compound(functor.name(), &args))
}

/// `'$counter'(-Counter)` makes a count that backtracking does not undo.
fn counter(m: &mut Machine) -> Outcome {
    let zero = m.new_int(0);
    let counter = m.structure("$counter", &[zero])?;
    m.unify(m.arg(0), counter)
}

/// `'$count'(+Counter, -Count)` adds one.
fn count(m: &mut Machine) -> Outcome {
    let [counter, count] = m.args();
    if m.shape(counter) != Some(("$counter", 1)) {
        return Err(m.wrong_type("counter", counter));
    }
    let next = m.integer(m.child(counter, 0))?.saturating_add(1);
    let cell = m.new_int(next);
    m.overwrite(counter, 0, cell);
    m.unify(count, cell)
}
