//! Pairing the steps of an old text with those of its edit, much as `diff` pairs lines.

use std::mem::discriminant;
use std::ops::Range;

use super::steps::{Body, Place, StepKind};
use crate::term::{Term, hash_text, mix};

/// Only this many subterms of a step count towards its likeness to another.
const MOST_SUBTERMS: usize = 256;
/// Two lists with more pairs of steps than this are paired only where they begin and end alike.
const MOST_PAIRS: usize = 1 << 20;

/// What has become of one step of the old text.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    /// It is this step of the new text, which may differ in its arguments.
    Paired(u32),
    /// It is gone. What replaces or follows it is here.
    Gap(Place),
    /// The construct that holds it has no pair.
    Enclosed,
}

/// What a step is compared by. Variables do not count.
#[derive(Clone, Copy)]
struct Sketch {
    /// Only steps of one sort can be a pair.
    sort: (Option<std::mem::Discriminant<StepKind>>, usize),
    hash: u64,
    /// A bit for each name and constant in it.
    words: u128,
    has_loop: bool,
}

/// The fate of each step of `old`.
pub(super) fn pair(old: &Body, new: &Body) -> Vec<Fate> {
    let (olds, news) = (sketches(old), sketches(new));
    let (mut fates, mut pending) = (vec![Fate::Enclosed; olds.len()], vec![(None, None)]);
    while let Some((from, within)) = pending.pop() {
        let (left, right) = (old.members(from), new.members(within));
        let slice = |range: &Range<u32>| range.start as usize..range.end as usize;
        let mut member = 0;
        for (at, paired) in left.clone().zip(align(&olds[slice(&left)], &news[slice(&right)])) {
            let Some(paired) = paired else {
                fates[at as usize] = Fate::Gap(Place { within, member });
                continue;
            };
            let step = right.start + paired;
            (fates[at as usize], member) = (Fate::Paired(step), paired + 1);
            pending.extend(Body::ARGUMENTS.map(|index| (Some((at, index)), Some((step, index)))));
        }
    }
    fates
}

fn sketches(body: &Body) -> Vec<Sketch> {
    let mut all = Vec::with_capacity(body.steps.len());
    for step in &body.steps {
        let (mut hash, mut words) = (0, 0);
        for term in step.node.term.subterms(|_| true).take(MOST_SUBTERMS) {
            let word = match term {
                Term::Var(_) => None,
                _ => Some(term.name().map_or_else(|| term.fingerprint(), hash_text)),
            };
            hash = mix(hash, word.unwrap_or(0));
            words |= word.map_or(0, |word| 1 << (mix(0, word) >> 57));
        }
        // The call of a script that is gone reads as a goal.
        let sort = match step.kind {
            StepKind::Script(..) | StepKind::Goal(_) => (None, step.node.term.args().len()),
            _ => (Some(discriminant(&step.kind)), 0),
        };
        all.push(Sketch { sort, hash, words, has_loop: matches!(step.kind, StepKind::While(..)) });
    }
    for (at, step) in body.steps.iter().enumerate().rev() {
        if let Some((construct, _)) = step.place.within {
            all[construct as usize].has_loop |= all[at].has_loop;
        }
    }
    all
}

/// How alike two steps are, or 0 if they cannot be a pair. Loops matter most.
fn likeness(old: &Sketch, new: &Sketch) -> u32 {
    let (shared, all) =
        ((old.words & new.words).count_ones(), (old.words | new.words).count_ones());
    let score = 1 + 100 * shared / all.max(1) + if old.hash == new.hash { 100 } else { 0 };
    u32::from(old.sort == new.sort) * score * if old.has_loop && new.has_loop { 16 } else { 1 }
}

/// For each of `old`, its pair in `new`. Pairs are as alike as can be, and but for loops keep their order.
fn align(old: &[Sketch], new: &[Sketch]) -> Vec<Option<u32>> {
    let mut pairs = vec![None; old.len()];
    if old.len().saturating_mul(new.len()) > MOST_PAIRS {
        let is_same =
            |(old, new): &(&Sketch, &Sketch)| (old.sort, old.hash) == (new.sort, new.hash);
        let start = old.iter().zip(new).take_while(is_same).count();
        let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
        (0..start).for_each(|at| pairs[at] = Some(at as u32));
        for back in 1..=ends.take_while(is_same).count() {
            pairs[old.len() - back] = Some((new.len() - back) as u32);
        }
        return pairs;
    }
    // A loop is paired with the one most like it, even if the edit has changed their order.
    let closest = |one: &Sketch, others: &[Sketch]| {
        let scores = others.iter().map(|own| likeness(one, own) * u32::from(own.has_loop));
        let most = scores.clone().max().filter(|most| *most > 0 && one.has_loop)?;
        let mut best = scores.enumerate().filter(|(_, score)| *score == most).map(|(at, _)| at);
        best.next().filter(|_| best.next().is_none())
    };
    let mut is_taken = vec![false; new.len()];
    for (row, sketch) in old.iter().enumerate() {
        if let Some(column) = closest(sketch, new).filter(|at| closest(&new[*at], old) == Some(row))
        {
            (pairs[row], is_taken[column]) = (Some(column as u32), true);
        }
    }
    let loops = pairs.clone();
    let likeness = |row: usize, column: usize| match loops[row] {
        Some(own) if own as usize != column => 0,
        None if is_taken[column] => 0,
        _ => likeness(&old[row], &new[column]),
    };
    // The best total likeness of `old[row..]` and `new[column..]`.
    let width = new.len() + 1;
    let mut best = vec![0; (old.len() + 1) * width];
    for row in (0..old.len()).rev() {
        for column in (0..new.len()).rev() {
            let here = row * width + column;
            let paired = likeness(row, column) + best[here + width + 1];
            best[here] = paired.max(best[here + 1]).max(best[here + width]);
        }
    }
    let (mut row, mut column) = (0, 0);
    while row < old.len() && column < new.len() {
        let (here, score) = (row * width + column, likeness(row, column));
        if score > 0 && best[here] == score + best[here + width + 1] {
            pairs[row] = Some(column as u32);
            (row, column) = (row + 1, column + 1);
        } else if best[here] == best[here + width] {
            row += 1;
        } else {
            column += 1;
        }
    }
    pairs
}
