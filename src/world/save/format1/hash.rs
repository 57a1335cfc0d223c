//! The hashes by which format 1 knows an action's declaration and a declared NPC's steps.

use crate::program::Action;
use crate::term::Term;

fn mix(state: u64, value: u64) -> u64 {
    let wide =
        u128::from(state.rotate_left(23) ^ value ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (wide as u64) ^ ((wide >> 64) as u64)
}

fn of_text(text: &str) -> u64 {
    let word = |chunk: &[u8]| chunk.iter().fold(0, |word, byte| word << 8 | u64::from(*byte));
    text.as_bytes().chunks(8).map(word).fold(mix(0, text.len() as u64), mix)
}

pub(super) fn of_term(term: &Term) -> u64 {
    of_part(term, false)
}

/// Of the head, the needs and the name of every variable.
pub(super) fn of_action(action: &Action) -> u64 {
    let parts = [of_term(&action.head.term), of_part(&action.needs.written.term, true)];
    let names = action.variables.iter().map(|variable| of_text(&variable.name));
    parts.into_iter().chain(names).fold(0, mix)
}

/// A condition was hashed as the goal that it stands for: a list as a conjunction, and a variable
/// as `'$holds'(Variable)`, inside control constructs too.
fn of_part(root: &Term, is_condition: bool) -> u64 {
    // Each open term has its hash so far, its remaining arguments, and whether those are conditions.
    let mut open: Vec<(u64, &[Term], bool)> = Vec::new();
    let mut next = (root, is_condition);
    loop {
        let (term, is_condition) = next;
        open.push(match (term, term.parts().filter(|_| is_condition)) {
            (_, Some(("[]", []))) => (of_text("true"), &[], false),
            (_, Some(("[|]", [only, rest]))) if rest.is("[]", 0) => {
                next = (only, true);
                continue;
            }
            (_, Some(("[|]", args @ [_, _]))) => (of_text(","), args, true),
            (_, Some((name @ ("," | ";" | "->" | "*->" | "forall"), args @ [_, _])))
            | (_, Some((name @ ("not" | r"\+" | "once" | "really"), args @ [_]))) => {
                (of_text(name), args, true)
            }
            (Term::Var(_), _) if is_condition => {
                (of_text("$holds"), std::slice::from_ref(term), false)
            }
            (Term::Var(number), _) => (mix(1, (*number).into()), &[], false),
            (Term::Int(value), _) => (mix(2, value.cast_unsigned()), &[], false),
            (Term::Float(value), _) => (mix(3, value.to_bits()), &[], false),
            (Term::Str(text), _) => (mix(4, of_text(text)), &[], false),
            (Term::Atom(name), _) => (of_text(name), &[], false),
            (Term::Compound(compound), _) => (of_text(compound.name()), compound.args(), false),
        });
        let mut finished = None;
        next = loop {
            let Some((hash, args, are_conditions)) = open.last_mut() else {
                return finished.unwrap_or_default();
            };
            *hash = finished.map_or(*hash, |part| mix(*hash, part));
            if let Some(arg) = args.split_off_first() {
                break (arg, *are_conditions);
            }
            finished = open.pop().map(|(hash, ..)| hash);
        };
    }
}
