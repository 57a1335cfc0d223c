//! Terms to and from the flat table of a save. Equal parts are written once, and nothing recurses.

use rustc_hash::FxHashMap;

use super::refusal::Refusal;
use super::wire::Value;
use crate::limits::{Limit, Limits};
use crate::term::{Atom, Term};

/// The least that the solver needs for one subterm.
const BYTES_PER_SUBTERM: u64 = 8;
/// About what a subterm of an NPC's state takes once it is spelt out, as a step of a plan is.
const BYTES_PER_HELD_SUBTERM: u64 = 256;
/// How many subterms a value of the file may stand for at no charge, as NPCs are much alike.
const SHARING: u64 = 8;
/// How far a variable's number may exceed the count of variables, as those of a declaration can.
const SPARE_VARIABLES: u64 = 1 << 16;

#[derive(Default)]
pub(super) struct Encoder {
    pub table: Vec<Vec<Value>>,
    positions: FxHashMap<Term, u32>,
}

impl Encoder {
    pub fn value(&mut self, root: &Term) -> Value {
        let mut pending = Vec::new();
        pending.extend(matches!(root, Term::Compound(_)).then_some((root, false)));
        while let Some((term, has_parts)) = pending.pop() {
            let Term::Compound(compound) = term else { continue };
            if has_parts {
                let name = Value::Atom(compound.name().as_str().into());
                let entry = std::iter::once(name)
                    .chain(compound.args().iter().map(|arg| self.known(arg)))
                    .collect();
                self.positions.insert(term.clone(), self.table.len() as u32);
                self.table.push(entry);
            } else if !self.positions.contains_key(term) {
                pending.push((term, true));
                pending.extend(compound.args().iter().rev().map(|arg| (arg, false)));
            }
        }
        self.known(root)
    }

    /// The value of a term that, if it is compound, is in the table already.
    fn known(&self, term: &Term) -> Value {
        match term {
            Term::Var(number) => Value::Var(*number),
            Term::Int(value) => Value::Int(*value),
            Term::Float(value) => Value::Float(*value),
            Term::Atom(name) => Value::Atom(name.as_str().into()),
            Term::Str(text) => Value::Str(text.as_str().into()),
            Term::Compound(_) => Value::Compound(self.positions[term]),
        }
    }
}

/// Builds terms, and refuses those that a short file could use to stand for a huge amount.
pub(super) struct Decoder<'a> {
    limits: &'a Limits,
    table: Vec<Term>,
    atoms: FxHashMap<Box<str>, Atom>,
    variables: u64,
    /// Of all the terms handed out, with shared parts counted each time.
    subterms: u64,
    /// The values in the table.
    written: u64,
    /// The subterms of records that will not stay shared.
    spelt_out: u64,
}

impl<'a> Decoder<'a> {
    pub fn new(table: Vec<Vec<Value>>, limits: &'a Limits) -> Result<Self, Refusal> {
        let variables =
            table.iter().flatten().filter(|value| matches!(value, Value::Var(_))).count() as u64;
        let written = table.iter().map(|entry| entry.len() as u64).sum();
        let mut decoder = Decoder {
            limits,
            table: Vec::new(),
            atoms: FxHashMap::default(),
            variables,
            written,
            subterms: 0,
            spelt_out: 0,
        };
        for entry in table {
            let mut values = entry.into_iter();
            let (Some(Value::Atom(name)), 1..) = (values.next(), values.len()) else {
                return Err(Refusal::damaged("a compound term lacks its name or its arguments"));
            };
            let name = decoder.atom(name)?;
            let args: Vec<Term> =
                values.map(|value| decoder.part(value)).collect::<Result<_, _>>()?;
            decoder.table.push(Term::compound(name, args));
        }
        Ok(decoder)
    }

    pub fn term(&mut self, value: Value) -> Result<Term, Refusal> {
        self.variables += u64::from(matches!(value, Value::Var(_)));
        let term = self.part(value)?;
        self.subterms += u64::from(term.size());
        if u64::from(term.size()) * BYTES_PER_SUBTERM > self.limits.memory_bytes
            || term.size() == u32::MAX
        {
            Err(Refusal::Limit(Limit::MemoryBytes))
        } else if self.subterms * BYTES_PER_SUBTERM > self.limits.world_bytes {
            Err(Refusal::Limit(Limit::WorldBytes))
        } else {
            Ok(term)
        }
    }

    /// A record of the scheduler's. A plan will be compiled and the parts with variables may be
    /// copied, which undoes their sharing, so the file or the limit must account for their size.
    pub fn record(&mut self, value: Value) -> Result<Term, Refusal> {
        let record = self.term(value)?;
        self.spelt_out += match record.is("plan", 2) {
            true => u64::from(record.size()),
            false => record.subterms(|part| !part.is_ground()).count() as u64,
        };
        let unwritten = self.spelt_out.saturating_sub(SHARING * self.written);
        if unwritten * BYTES_PER_HELD_SUBTERM > self.limits.world_bytes {
            return Err(Refusal::Limit(Limit::WorldBytes));
        }
        Ok(record)
    }

    fn part(&mut self, value: Value) -> Result<Term, Refusal> {
        Ok(match value {
            Value::Atom(name) => Term::Atom(self.atom(name)?),
            Value::Int(value) => Term::Int(value),
            Value::Float(value) => Term::Float(value),
            Value::Str(text) => Term::Str(self.atom(text)?),
            Value::Var(number) if u64::from(number) < self.variables + SPARE_VARIABLES => {
                Term::Var(number)
            }
            Value::Var(_) => return Err(Refusal::damaged("a variable's number is out of range")),
            Value::Compound(position) => {
                let term = self.table.get(position as usize).cloned();
                term.ok_or_else(|| {
                    Refusal::damaged("a term refers to one that does not come before it")
                })?
            }
        })
    }

    pub fn atom(&mut self, text: Box<str>) -> Result<Atom, Refusal> {
        if text.len() as u64 > self.limits.text_bytes {
            return Err(Refusal::Limit(Limit::TextBytes));
        }
        Ok(self.atoms.entry(text).or_insert_with_key(|text| Atom::from(&**text)).clone())
    }
}
