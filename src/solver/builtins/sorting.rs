//! Sorting in the standard order, and sets that are sorted lists.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::{Outcome, Table};
use crate::solver::{Cell, Fault, Machine, View};

pub(super) const BUILTINS: Table = &[
    ("sort", 2, |m| sort_items(m, Repeats::Drop)),
    ("list_to_ord_set", 2, |m| sort_items(m, Repeats::Drop)),
    ("msort", 2, |m| sort_items(m, Repeats::Keep)),
    ("sort", 4, sort_on_key),
    ("keysort", 2, keysort),
    ("list_to_set", 2, list_to_set),
    ("ord_union", 3, |m| combine_sets(m, &[Less, Equal, Greater])),
    ("ord_intersection", 3, |m| combine_sets(m, &[Equal])),
    ("ord_subtract", 3, |m| combine_sets(m, &[Less])),
    ("ord_symdiff", 3, |m| combine_sets(m, &[Less, Greater])),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repeats {
    Keep,
    /// Of entries with equal keys only the first stays.
    Drop,
}

impl Machine {
    /// Sorts `entries` by their keys, stably, so that each is `direction` to the next or equal.
    pub(super) fn sort_entries<T: Copy>(
        &mut self,
        mut entries: Vec<(Cell, T)>,
        direction: Ordering,
        repeats: Repeats,
    ) -> Result<Vec<(Cell, T)>, Fault> {
        let count = entries.len();
        self.charge(count as u64 * u64::from(count.max(1).ilog2()) / 2)?;
        // This is a merge sort of its own because a comparison can fail, and because cyclic terms
        // have no total order, which the standard library's sorts answer with a panic.
        let (mut merged, mut width) = (Vec::with_capacity(count), 1);
        while width < count {
            for run in entries.chunks(2 * width) {
                let (mut left, mut right) = run.split_at(width.min(run.len()));
                while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right) {
                    if self.compare(b.0, a.0)? == direction {
                        merged.push(*b);
                        right = after_b;
                    } else {
                        merged.push(*a);
                        left = after_a;
                    }
                }
                merged.extend_from_slice(left);
                merged.extend_from_slice(right);
            }
            std::mem::swap(&mut entries, &mut merged);
            merged.clear();
            width *= 2;
        }
        if repeats == Repeats::Keep {
            return Ok(entries);
        }
        for entry in entries {
            match merged.last() {
                Some((last, _)) if self.compare(*last, entry.0)?.is_eq() => {}
                _ => merged.push(entry),
            }
        }
        Ok(merged)
    }
}

/// Sorts the list `input` by the keys that `key` finds in its items, and unifies it with `output`.
fn sort_list(
    m: &mut Machine,
    [input, output]: [Cell; 2],
    key: impl Fn(&mut Machine, Cell) -> Result<Cell, Fault>,
    direction: Ordering,
    repeats: Repeats,
) -> Outcome {
    let entries = m.items(input)?.into_iter().map(|item| Ok((key(m, item)?, item)));
    let entries = entries.collect::<Result<_, Fault>>()?;
    let sorted = m.sort_entries(entries, direction, repeats)?;
    let items: Vec<Cell> = sorted.into_iter().map(|(_, item)| item).collect();
    m.unify_list(output, &items)
}

fn sort_items(m: &mut Machine, repeats: Repeats) -> Outcome {
    sort_list(m, m.args(), |_, item| Ok(item), Less, repeats)
}

fn keysort(m: &mut Machine) -> Outcome {
    sort_list(m, m.args(), |m, item| Ok(m.pair(item)?.0), Less, Repeats::Keep)
}

fn sort_on_key(m: &mut Machine) -> Outcome {
    let [position, order, input, output] = m.args();
    let index = m.natural(position)?.checked_sub(1);
    let (direction, repeats) = match m.atom_text(order)?.as_str() {
        "@<" | "<" => (Less, Repeats::Drop),
        "@=<" | "=<" => (Less, Repeats::Keep),
        "@>" | ">" => (Greater, Repeats::Drop),
        "@>=" | ">=" => (Greater, Repeats::Keep),
        _ => return Err(m.outside("order", order)),
    };
    let key = |m: &mut Machine, item: Cell| match (index, m.view(item)) {
        (None, _) => Ok(item),
        (Some(index), View::Compound { arity, .. }) if index < arity => Ok(m.child(item, index)),
        (_, View::Compound { .. }) => {
            Err(m.blame(position, |position| Fault::existence_error("argument", position)))
        }
        _ => Err(m.wrong_type("compound", item)),
    };
    sort_list(m, [input, output], key, direction, repeats)
}

fn list_to_set(m: &mut Machine) -> Outcome {
    let entries = m.items(m.arg(0))?.into_iter().zip(0usize..).collect();
    let mut firsts = m.sort_entries(entries, Less, Repeats::Drop)?;
    firsts.sort_unstable_by_key(|(_, position)| *position);
    let items: Vec<Cell> = firsts.into_iter().map(|(item, _)| item).collect();
    m.unify_list(m.arg(1), &items)
}

/// Merges two sets. `kept` says which items stay: `Less` for those of the first set alone,
/// `Greater` for those of the second alone, and `Equal` for those of both.
fn combine_sets(m: &mut Machine, kept: &[Ordering]) -> Outcome {
    let [first, second, result] = m.args();
    let (mut left, mut right, mut items) = (first, second, Vec::new());
    while let (Some((a, after_a)), Some((b, after_b))) = (m.as_cons(left), m.as_cons(right)) {
        let order = m.compare(a, b)?;
        // Those that are dropped count too, so that a cyclic list runs out of memory.
        m.gather(
            &mut items,
            kept.contains(&order).then_some(if order == Greater { b } else { a }),
        )?;
        left = if order == Greater { left } else { after_a };
        right = if order == Less { right } else { after_b };
    }
    for (list, rest) in [(first, left), (second, right)] {
        if m.as_cons(rest).is_none() {
            m.check_end(list, rest)?;
        }
    }
    // What is left of the longer set is shared, so adding to the front of a large set is quick.
    let (rest, side) = if m.is_nil(left) { (right, Greater) } else { (left, Less) };
    let items: Vec<Cell> = items.into_iter().flatten().collect();
    m.reserve(2 * items.len())?;
    let set = m.new_list(&items, if kept.contains(&side) { rest } else { Cell::NIL });
    m.unify(result, set)
}
