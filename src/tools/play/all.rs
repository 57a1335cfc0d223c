//! "take all", and "put all except the bat in the box".

use super::names::{Fit, Names};
use super::reading::readings;
use super::words;
use crate::term::Term;

/// How many ways to read the other words are tried.
const MOST_WAYS: usize = 8;

/// For each way to read `typed`, the arguments with each thing in the place of "all". There are no
/// ways if it has no such word, or if the world has a thing of that name.
pub fn expansions(names: &Names, typed: &[String], arity: usize) -> Vec<Vec<Vec<Term>>> {
    let Some(at) = typed.iter().position(|word| words::is_all(word) && !names.knows(word)) else {
        return Vec::new();
    };
    let (mut things, mut rest) = (names.things(), &typed[at + 1..]);
    if rest.first().is_some_and(|word| words::is_except(word)) {
        let mut joint = 1;
        while let Some(length) = names.length_at(&rest[joint..]) {
            let (name, after) = rest[joint..].split_at(length);
            names.named(name).iter().for_each(|thing| _ = things.remove(thing));
            (rest, joint) = (after, usize::from(after.first().is_some_and(|word| word == "and")));
        }
    }
    let (gap, mut names) = (Term::Var(0), names.clone());
    names.add(&Term::atom(&*typed[at]), &gap);
    let ways = readings(&names, &[&typed[..=at], rest].concat(), arity).into_iter();
    let ways = ways.filter(|way| way.doubt.0 <= Fit::Ending && way.arguments.contains(&gap));
    let expand = |arguments: Vec<Term>| {
        let with = |thing: &Term| {
            arguments.iter().map(|own| if *own == gap { thing } else { own }).cloned().collect()
        };
        things.iter().filter(|thing| !arguments.contains(thing)).map(|thing| with(thing)).collect()
    };
    ways.take(MOST_WAYS).map(|way| expand(way.arguments)).collect()
}
