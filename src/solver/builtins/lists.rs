//! The list predicates that gain from being native. The others are in the library.

use std::cmp::Ordering;

use super::{Outcome, Table};
use crate::solver::arithmetic::{Binary, Number};
use crate::solver::heap::cyclic;
use crate::solver::{Cell, Machine};

pub(super) const BUILTINS: Table = &[
    ("is_list", 1, |m| m.skip_links(m.arg(0), usize::MAX).map(|(_, tail)| m.is_nil(tail))),
    ("$length", 4, length),
    ("$drop", 5, drop_items),
    ("numlist", 3, numlist),
    ("flatten", 2, flatten),
    ("sum_list", 2, |m| fold(m, Binary::Add, Some(Number::Int(0)))),
    ("sumlist", 2, |m| fold(m, Binary::Add, Some(Number::Int(0)))),
    ("max_list", 2, |m| fold(m, Binary::Max, None)),
    ("min_list", 2, |m| fold(m, Binary::Min, None)),
    ("max_member", 2, |m| extreme_member(m, Ordering::Greater)),
    ("min_member", 2, |m| extreme_member(m, Ordering::Less)),
];

/// `'$length'(?List, ?Length, -Tail, -Known)` does all of `length/2` that has one answer, and
/// then `Tail` is `[]`. Otherwise `Tail` is the unbound end of `List`, after `Known` items.
fn length(m: &mut Machine) -> Outcome {
    let [list, length, open_tail, known] = m.args();
    let wanted = m.if_bound(length, Machine::natural)?;
    let (count, tail) = m.skip_links(list, usize::MAX)?;
    if !m.is_unbound(tail) {
        m.check_end(list, tail)?;
        return Ok(m.unify_int(length, count as i64)? && m.unify(open_tail, Cell::NIL)?);
    }
    let Some(wanted) = wanted else {
        return Ok(tail != length
            && m.unify(open_tail, tail)?
            && m.unify_int(known, count as i64)?);
    };
    let Some(missing) = wanted.checked_sub(count) else { return Ok(false) };
    let items = m.new_vars(missing)?;
    let rest = m.new_list(&items, Cell::NIL);
    Ok(m.unify(tail, rest)? && m.unify(open_tail, Cell::NIL)?)
}

/// `'$drop'(+Index, +Base, ?List, -Rest, -Missing)` skips the items before `Index`, or as many as
/// there are, with `Missing` still to go.
fn drop_items(m: &mut Machine) -> Outcome {
    let [index, base, list, rest, missing] = m.args();
    let wanted @ 0.. = m.integer(index)?.saturating_sub(m.integer(base)?) else { return Ok(false) };
    let (count, tail) = m.skip_links(list, usize::try_from(wanted).unwrap_or(usize::MAX))?;
    Ok(m.unify(rest, tail)? && m.unify_int(missing, wanted - count as i64)?)
}

fn numlist(m: &mut Machine) -> Outcome {
    let (low, high) = (m.integer(m.arg(0))?, m.integer(m.arg(1))?);
    if high < low {
        return Ok(false);
    }
    let count = usize::try_from(high.abs_diff(low)).unwrap_or(usize::MAX).saturating_add(1);
    m.reserve(count.saturating_mul(2))?;
    let items: Vec<Cell> = (low..=high).map(|number| m.new_int(number)).collect();
    let list = m.new_list(&items, Cell::NIL);
    m.unify(m.arg(2), list)
}

fn flatten(m: &mut Machine) -> Outcome {
    let (mut flat, mut pending) = (Vec::new(), vec![(m.arg(0), 0)]);
    while let Some((cell, depth)) = pending.pop() {
        m.charge(1)?;
        match m.as_cons(cell) {
            // A path longer than the heap has been somewhere twice.
            Some(_) if depth > m.heap.len() => return Err(cyclic()),
            Some((head, tail)) => pending.extend([(tail, depth + 1), (head, depth + 1)]),
            None if m.is_nil(cell) => {}
            None => m.gather(&mut flat, cell)?,
        }
    }
    m.unify_list(m.arg(1), &flat)
}

/// Combines the values of a list of expressions. With no `start`, it fails on the empty list.
fn fold(m: &mut Machine, function: Binary, start: Option<Number>) -> Outcome {
    let mut total = start;
    for item in m.items(m.arg(0))? {
        let value = m.evaluate(&mut crate::solver::NoHooks, item)?;
        total = Some(total.map_or(Ok(value), |total| function.apply(total, value))?);
    }
    let Some(total) = total else { return Ok(false) };
    let total = m.new_number(total);
    m.unify(m.arg(1), total)
}

fn extreme_member(m: &mut Machine, direction: Ordering) -> Outcome {
    let mut items = m.items(m.arg(1))?.into_iter();
    let Some(mut best) = items.next() else { return Ok(false) };
    for item in items {
        if m.compare(item, best)? == direction {
            best = item;
        }
    }
    m.unify(m.arg(0), best)
}
