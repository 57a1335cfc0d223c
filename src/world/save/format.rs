//! A [`State`] to and from the text of a save.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use rustc_hash::FxHashSet;
use serde_json::error::Category;

use super::refusal::Refusal;
use super::state::{Predicate, State, head_and_body};
use super::terms::{Decoder, Encoder};
use super::wire::{self, FORMAT, VERSION, Value};
use crate::limits::{Limit, Limits};
use crate::program::clause_term;
use crate::term::operators::OperatorKind;
use crate::term::{Atom, Term};

/// The latest tick that a save may have, which leaves room for any run to count on.
const LAST_TICK: i64 = i64::MAX / 4;
/// The least that a predicate takes, even with no clauses.
const BYTES_PER_PREDICATE: u64 = 1024;
/// The most arguments that a predicate with no clause to show for them may have.
const MOST_UNUSED_ARGUMENTS: usize = 1024;

pub(super) fn write(state: &State) -> String {
    let mut encoder = Encoder::default();
    let predicates =
        state.predicates.iter().map(|predicate| write_predicate(predicate, &mut encoder)).collect();
    let characters = state.characters.iter().map(|record| encoder.value(record)).collect();
    let operator = |(priority, kind, name): &(u16, OperatorKind, Atom)| {
        (*priority, kind.name().to_owned(), name.to_string())
    };
    let world = wire::Body {
        scripts: state.scripts.clone(),
        tick: state.tick,
        generator: state.generator.state().iter().map(|byte| format!("{byte:02x}")).collect(),
        operators: state.operators.iter().map(operator).collect(),
        flags: state.flags.clone(),
        terms: encoder.table,
        predicates,
        characters,
    };
    let file = wire::File {
        format: FORMAT.into(),
        version: VERSION,
        checksum: Some(world.checksum()),
        world,
    };
    serde_json::to_string(&file).expect("the wire types have only text for keys")
}

fn write_predicate(predicate: &Predicate, encoder: &mut Encoder) -> wire::Predicate {
    let mut row = |clause: &Term| {
        let (head, body) = head_and_body(clause);
        head.args().iter().chain(body).map(|term| encoder.value(term)).collect()
    };
    wire::Predicate {
        name: predicate.name.to_string(),
        arity: predicate.arity as u32,
        dynamic: predicate.is_dynamic,
        clauses: predicate.clauses.iter().map(|(clause, _)| row(clause)).collect(),
        added: (0..)
            .zip(&predicate.clauses)
            .filter(|(_, (_, added))| *added)
            .map(|(index, _)| index)
            .collect(),
        removed: predicate.removed.iter().map(row).collect(),
    }
}

pub(super) fn read(text: &str, limits: &Limits) -> Result<State, Refusal> {
    if text.len() as u64 > limits.world_bytes {
        return Err(Refusal::Limit(Limit::WorldBytes));
    }
    let world = parse(text.strip_prefix('\u{feff}').unwrap_or(text))?;
    if !(0..=LAST_TICK).contains(&world.tick) {
        return Err(Refusal::damaged("its tick is out of range"));
    }
    if world.predicates.len() as u64 * BYTES_PER_PREDICATE > limits.world_bytes {
        return Err(Refusal::Limit(Limit::WorldBytes));
    }
    let mut decoder = Decoder::new(world.terms, limits)?;
    let (mut predicates, mut names) = (Vec::new(), FxHashSet::default());
    for predicate in world.predicates {
        let predicate = read_predicate(predicate, &mut decoder)?;
        if !names.insert((predicate.name.clone(), predicate.arity)) {
            return Err(Refusal::damaged("a predicate is listed twice"));
        }
        predicates.push(predicate);
    }
    let operator = |(priority, kind, name): (u16, String, String)| {
        let kind = OperatorKind::named(&kind);
        Ok((
            priority,
            kind.ok_or_else(|| Refusal::damaged("an operator is not valid"))?,
            name.into(),
        ))
    };
    Ok(State {
        scripts: world.scripts,
        tick: world.tick,
        generator: generator(&world.generator)
            .ok_or_else(|| Refusal::damaged("its generator is not valid"))?,
        operators: world.operators.into_iter().map(operator).collect::<Result<_, _>>()?,
        flags: world.flags,
        predicates,
        characters: world
            .characters
            .into_iter()
            .map(|record| decoder.record(record))
            .collect::<Result<_, _>>()?,
    })
}

fn parse(text: &str) -> Result<wire::Body, Refusal> {
    let known = |format: Option<&str>, version| match (format, version) {
        (Some(FORMAT), Some(VERSION)) => Ok(()),
        (Some(FORMAT), Some(version)) if version > VERSION => Err(Refusal::Newer(version)),
        (Some(FORMAT), _) => Err(Refusal::damaged("it has no valid format version")),
        _ => Err(Refusal::NotASave),
    };
    let file: wire::File = match serde_json::from_str(text) {
        Ok(file) => file,
        Err(_) if text.trim_start().starts_with(|first| first != '{') => {
            return Err(Refusal::NotASave);
        }
        Err(error) => {
            match serde_json::from_str::<wire::Header>(text) {
                Ok(header) => known(header.format.as_str(), header.version.as_u64())?,
                Err(error) if error.classify() == Category::Eof => return Err(Refusal::CutOff),
                Err(_) => {}
            }
            return Err(Refusal::damaged(error.to_string()));
        }
    };
    known(Some(&file.format), Some(file.version))?;
    if file.checksum.is_some_and(|checksum| checksum != file.world.checksum()) {
        return Err(Refusal::damaged("its contents do not match its checksum"));
    }
    Ok(file.world)
}

fn generator(digits: &str) -> Option<Xoshiro256PlusPlus> {
    let byte = |at: usize| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    let bytes: Vec<u8> = (0..digits.len()).step_by(2).map(byte).collect::<Option<_>>()?;
    Some(Xoshiro256PlusPlus::from_seed(bytes.try_into().ok()?))
}

fn read_predicate(predicate: wire::Predicate, decoder: &mut Decoder) -> Result<Predicate, Refusal> {
    let (name, arity) = (decoder.atom(predicate.name.into())?, predicate.arity as usize);
    let wrong = |what: &str| {
        Refusal::damaged(format!("{}/{arity} {what}", crate::diagnostic::clip(&name, 60)))
    };
    if arity > MOST_UNUSED_ARGUMENTS && predicate.clauses.is_empty() && predicate.removed.is_empty()
    {
        return Err(wrong("has too many arguments"));
    }
    if (name.as_str(), arity) == (":-", 2) {
        return Err(wrong("is not a predicate"));
    }
    let truth = Term::atom("true");
    let mut clause = |row: Vec<Value>| {
        if !(arity..=arity + 1).contains(&row.len()) {
            return Err(wrong("has a clause of another length"));
        }
        let mut args: Vec<Term> =
            row.into_iter().map(|value| decoder.term(value)).collect::<Result<_, _>>()?;
        let body = args.split_off(arity).pop().unwrap_or_else(|| truth.clone());
        let clause = clause_term(Term::compound(&name, args), body);
        // Numbering them here instead would spell out the parts that the clause shares.
        let in_order = |count: u32, number: u32| (number <= count).then(|| count.max(number + 1));
        let is_in_order = clause.occurrences().try_fold(0, in_order).is_some();
        if is_in_order {
            Ok(clause)
        } else {
            Err(wrong("has variables that are not numbered from the left"))
        }
    };
    let clauses = predicate.clauses.into_iter().map(|row| Ok((clause(row)?, false)));
    let mut clauses: Vec<(Term, bool)> = clauses.collect::<Result<_, Refusal>>()?;
    let removed = predicate.removed.into_iter().map(clause).collect::<Result<_, _>>()?;
    for index in predicate.added {
        clauses.get_mut(index as usize).ok_or_else(|| wrong("marks a clause that it lacks"))?.1 =
            true;
    }
    if !predicate.dynamic && clauses.iter().any(|(clause, _)| head_and_body(clause).1.is_some()) {
        return Err(wrong("has rules, and is not dynamic"));
    }
    Ok(Predicate { name, arity, is_dynamic: predicate.dynamic, clauses, removed })
}
