//! The predicates of a save, to and from their JSON.

use rustc_hash::FxHashSet;

use super::fields::{Fields, Writer};
use super::json::{Json, write_text};
use super::refusal::Refusal;
use super::state::{Predicate, head_and_body};
use super::terms::Decoder;
use crate::limits::{Limit, Limits};
use crate::program::clause_term;
use crate::term::Term;

/// The least that a predicate takes, even with no clauses.
const BYTES_PER_PREDICATE: u64 = 1024;
/// The most arguments that a predicate with no clause to show for them may have.
const MOST_UNUSED_ARGUMENTS: usize = 1024;

pub(super) fn write(predicate: &Predicate, out: &mut Writer) {
    let added = (0u32..).zip(&predicate.clauses).filter(|(_, (_, is_added))| *is_added);
    out.put("{");
    out.field("added", &added.map(|(index, _)| index).collect::<Vec<_>>());
    out.field("arity", &(predicate.arity as u32));
    write_clauses("clauses", &mut predicate.clauses.iter().map(|(clause, _)| clause), out);
    out.field("dynamic", &predicate.is_dynamic);
    out.key("name");
    write_text(&mut out.text, &predicate.name);
    write_clauses("removed", &mut predicate.removed.iter(), out);
    out.put("}");
}

fn write_clauses(key: &str, clauses: &mut dyn ExactSizeIterator<Item = &Term>, out: &mut Writer) {
    if clauses.len() == 0 {
        return;
    }
    out.key(key);
    out.put("[");
    for (head, body) in clauses.map(head_and_body) {
        out.item();
        out.put("[");
        for term in head.args().iter().chain(body) {
            out.item();
            out.term(term);
        }
        out.put("]");
    }
    out.put("]");
}

pub(super) fn read(
    list: &[Json],
    terms: &mut Decoder,
    limits: &Limits,
) -> Result<Vec<Predicate>, Refusal> {
    if list.len() as u64 * BYTES_PER_PREDICATE > limits.world_bytes {
        return Err(Refusal::Limit(Limit::WorldBytes));
    }
    let (mut predicates, mut names) = (Vec::new(), FxHashSet::default());
    for json in list {
        let predicate = read_one(json, terms)?;
        if !names.insert((predicate.name.clone(), predicate.arity)) {
            return Err(Refusal::damaged("a predicate is listed twice"));
        }
        predicates.push(predicate);
    }
    Ok(predicates)
}

fn read_one(json: &Json, terms: &mut Decoder) -> Result<Predicate, Refusal> {
    let mut fields = Fields::of(json)?;
    let added: Vec<u32> = fields.take("added", terms)?;
    let arity = fields.take::<u32>("arity", terms)? as usize;
    let clauses = fields.list("clauses")?;
    let is_dynamic: bool = fields.take("dynamic", terms)?;
    let name = fields.take::<String>("name", terms).and_then(|name| terms.atom(&name))?;
    let removed = fields.list("removed")?;
    fields.finish()?;

    let wrong = |what: &str| {
        Refusal::damaged(format!("{}/{arity} {what}", crate::diagnostic::clip(&name, 60)))
    };
    if arity > MOST_UNUSED_ARGUMENTS && clauses.is_empty() && removed.is_empty() {
        return Err(wrong("has too many arguments"));
    }
    let truth = Term::atom("true");
    let mut clause = |row: &Json| {
        let row = row.list()?;
        if !matches!(row.len().checked_sub(arity), Some(0 | 1)) {
            return Err(wrong("has a clause of another length"));
        }
        let mut args: Vec<Term> =
            row.iter().map(|json| terms.term(json)).collect::<Result<_, _>>()?;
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
    let clauses = clauses.iter().map(|row| Ok((clause(row)?, false)));
    let mut clauses: Vec<(Term, bool)> = clauses.collect::<Result<_, Refusal>>()?;
    let removed = removed.iter().map(clause).collect::<Result<_, _>>()?;
    for index in added {
        clauses.get_mut(index as usize).ok_or_else(|| wrong("marks a clause that it lacks"))?.1 =
            true;
    }
    if !is_dynamic && clauses.iter().any(|(clause, _)| head_and_body(clause).1.is_some()) {
        return Err(wrong("has rules, and is not dynamic"));
    }
    Ok(Predicate { name, arity, is_dynamic, clauses, removed })
}
