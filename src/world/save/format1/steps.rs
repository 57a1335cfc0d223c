//! The numbers that format 1 gave to the steps of a plan: breadth first, from the left.

use crate::agent::records::Position;
use crate::program::Program;
use crate::term::{Atom, Term};

/// The constructs that an author's script or predicate could replace, and so leave with no steps
/// inside. A set of them is a number, with a bit for each.
const REPLACEABLE: [&str; 6] = ["each", "either", "until", "within", "finally", "claim"];

/// The position of each step of `plan`, by its number, given that it had `count` steps.
pub(super) fn positions(plan: &Term, count: usize, program: &Program) -> Option<Vec<Position>> {
    let all = numbered(plan, 0);
    let mut counts = [0; 1 << REPLACEABLE.len()];
    all.iter().for_each(|step| counts[step.around] += 1);
    let count_without = |replaced: usize| -> usize {
        (0..counts.len()).filter(|around| around & replaced == 0).map(|around| counts[around]).sum()
    };
    // The save does not say which were replaced. The present scripts do, unless they have been
    // edited or the plan is the standard library's. Then the count tells.
    let is_defined = |name: &Atom| {
        program.is_authors(name, 2) || !program.repertoire.scripts_named(name, 2).is_empty()
    };
    let bits = REPLACEABLE.iter().enumerate();
    let likely = bits.map(|(bit, name)| usize::from(is_defined(&Atom::from(*name))) << bit).sum();
    let replaced =
        [likely].into_iter().chain(0..counts.len()).find(|set| count_without(*set) == count)?;
    let steps = if count == all.len() { all } else { numbered(plan, replaced) };
    Some(steps.into_iter().map(|step| step.position).collect())
}

#[derive(Clone, Copy)]
struct Numbered<'a> {
    term: &'a Term,
    position: Position,
    /// The replaceable constructs that it is inside.
    around: usize,
}

fn numbered(plan: &Term, replaced: usize) -> Vec<Numbered<'_>> {
    let mut steps = Vec::new();
    add_members(&mut steps, plan, None, 0, 0);
    let mut at = 0;
    while let Some(&Numbered { term, around, .. }) = steps.get(at) {
        let (name, args) = term.parts().unwrap_or_default();
        let bit = REPLACEABLE.iter().position(|own| *own == name).map_or(0, |bit| 1 << bit);
        let inner = match (name, args.len()) {
            _ if bit & replaced != 0 => 0..0,
            ("if", 2 | 3) => 1..args.len(),
            ("either" | "finally", 2) => 0..2,
            ("while" | "each" | "until" | "$until" | "within" | "claim", 2) => 1..2,
            _ => 0..0,
        };
        for argument in inner {
            add_members(
                &mut steps,
                &args[argument],
                Some(at as u32),
                argument as u32,
                around | bit,
            );
        }
        at += 1;
    }
    steps
}

/// Adds the members of a list or a comma sequence, nested ones included.
fn add_members<'a>(
    steps: &mut Vec<Numbered<'a>>,
    plan: &'a Term,
    within: Option<u32>,
    argument: u32,
    around: usize,
) {
    let (first, mut pending) = (steps.len(), vec![plan]);
    while let Some(term) = pending.pop() {
        match term.parts() {
            Some(("," | "[|]", [left, right])) => pending.extend([right, left]),
            Some(("[]", [])) => {}
            _ => {
                let position = Position { within, argument, member: (steps.len() - first) as u32 };
                steps.push(Numbered { term, position, around });
            }
        }
    }
}
