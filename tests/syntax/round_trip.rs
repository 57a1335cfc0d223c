//! What is written reads back as the same term.

use npc::Term;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::common::load;

const OPERATORS: &str = ":- op(200, xf, squared), op(200, yf, ++), op(700, fy, maybe).
    :- op(700, xfx, 'is not'), op(300, fx, #), op(650, xfy, #), op(1150, xfx, →).";

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "a", "é", "e\u{301}", "日本", "A", "", " ", "it's", "\\", "\"", "\n", "\r", "\0", "\u{A0}", "“", "%",
    ".", "/*", "[]", "{}", "[|]", "!", ";", ",", "|", "(", "0", "npc", "steps", "e", "x1",
    "-", "-", "+", "*", "^", "**", "=", "=..", ":-", ":", "->", "\\+", "//", "mod", "is", "dynamic", "$",
    "squared", "++", "maybe", "is not", "#", "→",
];

fn random_term(random: &mut Xoshiro256PlusPlus, depth: u32) -> Term {
    let name = *NAMES.choose(random).unwrap();
    match random.random_range(0..if depth == 0 { 7 } else { 24 }) {
        0 => Term::Int(random.random_range(-2..17)),
        1 => Term::Int(*[i64::MIN, i64::MAX, 0].choose(random).unwrap()),
        2 => Term::Float(
            Some(f64::from_bits(random.random())).filter(|it| !it.is_nan()).unwrap_or(0.5),
        ),
        3 => Term::string(name),
        4 => Term::Var(0),
        5 | 6 => Term::atom(name),
        7 => Term::list((0..3).map(|_| random_term(random, depth - 1))),
        kind => {
            let arity = if kind == 8 { 3 } else { 1 + kind % 2 };
            Term::compound(name, (0..arity).map(|_| random_term(random, depth - 1)))
        }
    }
}

#[test]
fn seeded_terms_read_back() {
    for world in [load(""), load(OPERATORS)] {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for round in 0..20_000 {
            let term = random_term(&mut random, 1 + round % 4);
            let text = world.write(&term);
            assert_eq!(world.parse(&text), Ok(term), "{text}");
        }
    }
}
