//! Terms to and from the flat table of a save. Equal parts are written once, and nothing recurses.

use rustc_hash::FxHashMap;

use super::json::{Json, MOST_EXACT, write_exact, write_text};
use super::refusal::Refusal;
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
    /// The rows of the table as JSON, with commas between them.
    pub table: Vec<u8>,
    rows: FxHashMap<Term, u32>,
}

impl Encoder {
    /// Appends the JSON of `root` to `out`, and its compound parts to the table.
    pub fn write(&mut self, root: &Term, out: &mut Vec<u8>) {
        let mut pending = smallvec::SmallVec::<[_; 8]>::new();
        pending.push((root, false));
        while let Some((term, has_parts)) = pending.pop() {
            let Term::Compound(compound) = term else { continue };
            if has_parts {
                self.table.extend_from_slice(if self.rows.is_empty() { b"[" } else { b",[" });
                write_text(&mut self.table, compound.name());
                for arg in compound.args() {
                    self.table.push(b',');
                    write_known(&self.rows, arg, &mut self.table);
                }
                self.table.push(b']');
                self.rows.insert(term.clone(), self.rows.len() as u32);
            } else if !self.rows.contains_key(term) {
                pending.push((term, true));
                pending.extend(compound.args().iter().rev().map(|arg| (arg, false)));
            }
        }
        write_known(&self.rows, root, out);
    }
}

/// Writes a term that, if it is compound, is among `rows`.
fn write_known(rows: &FxHashMap<Term, u32>, term: &Term, out: &mut Vec<u8>) {
    let mut tagged = |opening: &str, text: &str| {
        out.extend_from_slice(opening.as_bytes());
        write_text(out, text);
        out.push(b'}');
    };
    match term {
        Term::Int(value) if value.unsigned_abs() <= MOST_EXACT => write_exact(out, *value),
        Term::Int(value) => tagged(r#"{"int":"#, &value.to_string()),
        Term::Float(value) => tagged(r#"{"float":"#, &format!("{value:?}")),
        Term::Str(text) => tagged(r#"{"string":"#, text),
        Term::Atom(name) => write_text(out, name),
        Term::Var(number) => {
            out.extend_from_slice(br#"{"var":"#);
            write_exact(out, (*number).into());
            out.push(b'}');
        }
        Term::Compound(_) => {
            out.push(b'[');
            write_exact(out, rows[term].into());
            out.push(b']');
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
    /// The values in the table and in the NPCs' records.
    written: u64,
    /// The subterms of those records that will not stay shared.
    spelt_out: u64,
}

impl<'a> Decoder<'a> {
    pub fn new(table: &[Json], limits: &'a Limits) -> Result<Self, Refusal> {
        let values = || table.iter().flat_map(|row| row.list().unwrap_or_default());
        let mut decoder = Decoder {
            limits,
            table: Vec::with_capacity(table.len()),
            atoms: FxHashMap::default(),
            variables: values().filter(|value| value.get("var").is_some()).count() as u64,
            written: values().count() as u64,
            subterms: 0,
            spelt_out: 0,
        };
        for row in table {
            let [Json::Text(name), args @ ..] = row.list()? else {
                return Err(Refusal::damaged("a compound term lacks its name"));
            };
            if args.is_empty() {
                return Err(Refusal::damaged("a compound term lacks its arguments"));
            }
            let name = decoder.atom(name)?;
            let args: Vec<Term> =
                args.iter().map(|arg| decoder.part(arg)).collect::<Result<_, _>>()?;
            decoder.table.push(Term::compound(name, args));
        }
        Ok(decoder)
    }

    pub fn term(&mut self, json: &Json) -> Result<Term, Refusal> {
        self.variables += u64::from(json.get("var").is_some());
        let term = self.part(json)?;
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

    /// A term that an NPC holds. Its parts with variables may be copied, which undoes their sharing.
    pub fn held(&mut self, json: &Json) -> Result<Term, Refusal> {
        let term = self.term(json)?;
        self.written += 1;
        self.spell_out(term.subterms(|part| !part.is_ground()).count() as u64)?;
        Ok(term)
    }

    /// Counts subterms that will not stay shared, such as those of a plan, which is compiled. The
    /// size of the file or the limit must account for them.
    pub fn spell_out(&mut self, subterms: u64) -> Result<(), Refusal> {
        self.spelt_out += subterms;
        let unwritten = self.spelt_out.saturating_sub(SHARING * self.written);
        if unwritten * BYTES_PER_HELD_SUBTERM > self.limits.world_bytes {
            return Err(Refusal::Limit(Limit::WorldBytes));
        }
        Ok(())
    }

    fn part(&mut self, json: &Json) -> Result<Term, Refusal> {
        let wrong = || Refusal::expected("a term");
        match json {
            Json::Text(name) => self.atom(name).map(Term::Atom),
            Json::Int(value) => Ok(Term::Int(*value)),
            Json::List(items) => {
                let [Json::Int(row)] = **items else { return Err(wrong()) };
                let term = usize::try_from(row).ok().and_then(|row| self.table.get(row)).cloned();
                term.ok_or_else(|| {
                    Refusal::damaged("a term refers to one that does not come before it")
                })
            }
            Json::Object(one) if one.len() == 1 => match (&*one[0].0, &one[0].1) {
                ("int", Json::Text(text)) => text.parse().map(Term::Int).map_err(|_| wrong()),
                ("float", Json::Text(text)) => text.parse().map(Term::Float).map_err(|_| wrong()),
                ("string", Json::Text(text)) => self.atom(text).map(Term::Str),
                ("var", Json::Int(number)) => u32::try_from(*number)
                    .ok()
                    .filter(|number| u64::from(*number) < self.variables + SPARE_VARIABLES)
                    .map(Term::Var)
                    .ok_or_else(|| Refusal::damaged("a variable's number is out of range")),
                _ => Err(wrong()),
            },
            _ => Err(wrong()),
        }
    }

    pub fn atom(&mut self, text: &str) -> Result<Atom, Refusal> {
        if text.len() as u64 > self.limits.text_bytes {
            return Err(Refusal::Limit(Limit::TextBytes));
        }
        if let Some(atom) = self.atoms.get(text) {
            return Ok(atom.clone());
        }
        Ok(self.atoms.entry(text.into()).or_insert(text.into()).clone())
    }
}
