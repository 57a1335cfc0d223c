//! Building and reading terms.

use std::mem::MaybeUninit;

use npc::Term;

use crate::outcome::{Failure, NpcStatus, Outcome, guard, required, verdict};
use crate::raw::{NpcString, NpcTerms, NpcText, store};

/// A value of the language. It never changes, belongs to no world, and any thread may read it.
#[repr(transparent)]
pub struct NpcTerm(pub(crate) Term);

/// What a term is. A list is a chain of compound terms that ends in the atom `[]`.
#[repr(C)]
pub enum NpcTermKind {
    /// The term was NULL.
    Error = -1,
    Variable = 0,
    Int = 1,
    Float = 2,
    Atom = 3,
    String = 4,
    Compound = 5,
}

impl NpcTerm {
    pub(crate) fn lend(term: &Term) -> &NpcTerm {
        // SAFETY: `NpcTerm` is a transparent wrapper of `Term`.
        unsafe { &*std::ptr::from_ref(term).cast() }
    }
}

pub(crate) fn given<'a>(term: Option<&'a NpcTerm>, name: &str) -> Outcome<&'a Term> {
    Ok(&required(term, name)?.0)
}

/// The items of an argument that must be a list.
pub(crate) fn items(list: Option<&NpcTerm>, name: &str) -> Outcome<Vec<Term>> {
    let items = given(list, name)?.as_list();
    let items = items.ok_or_else(|| Failure::misuse(format!("`{name}` is not a list")))?;
    Ok(items.into_iter().cloned().collect())
}

/// [`guard`] for a function that returns a new term.
pub(crate) fn boxed(body: impl FnOnce() -> Outcome<Term>) -> Option<Box<NpcTerm>> {
    guard(body).map(|term| Box::new(NpcTerm(term)))
}

/// The atom with this text, which is never read as code.
#[unsafe(no_mangle)]
pub extern "C" fn npc_atom(text: NpcText) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(Term::atom(text.read("text")?)))
}

/// The string with this text.
#[unsafe(no_mangle)]
pub extern "C" fn npc_string(text: NpcText) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(Term::string(text.read("text")?)))
}

/// A whole number.
#[unsafe(no_mangle)]
pub extern "C" fn npc_int(value: i64) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(Term::Int(value)))
}

/// A floating-point number.
#[unsafe(no_mangle)]
pub extern "C" fn npc_float(value: f64) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(Term::Float(value)))
}

/// A variable. Within one term, equal numbers are the same variable.
#[unsafe(no_mangle)]
pub extern "C" fn npc_variable(number: u16) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(Term::Var(number.into())))
}

/// `name(args...)`. The arguments are consumed, even on failure, so that calls can nest.
#[unsafe(no_mangle)]
pub extern "C" fn npc_compound(
    name: NpcText,
    args: NpcTerms,
    count: usize,
) -> Option<Box<NpcTerm>> {
    boxed(|| {
        let args = args.consume(count)?;
        Ok(Term::compound(name.read("name")?, args))
    })
}

/// The list of these items. They are consumed, even on failure.
#[unsafe(no_mangle)]
pub extern "C" fn npc_list(items: NpcTerms, count: usize) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(Term::list(items.consume(count)?)))
}

/// A term of your own that is equal to `term`. It takes constant time.
#[unsafe(no_mangle)]
pub extern "C" fn npc_term_copy(term: Option<&NpcTerm>) -> Option<Box<NpcTerm>> {
    boxed(|| given(term, "term").cloned())
}

/// Frees a term.
#[unsafe(no_mangle)]
pub extern "C" fn npc_term_free(term: Option<Box<NpcTerm>>) {
    drop(term);
}

/// What the term is.
#[unsafe(no_mangle)]
pub extern "C" fn npc_term_kind(term: Option<&NpcTerm>) -> NpcTermKind {
    match guard(|| given(term, "term")) {
        Some(Term::Var(_)) => NpcTermKind::Variable,
        Some(Term::Int(_)) => NpcTermKind::Int,
        Some(Term::Float(_)) => NpcTermKind::Float,
        Some(Term::Atom(_)) => NpcTermKind::Atom,
        Some(Term::Str(_)) => NpcTermKind::String,
        Some(Term::Compound(_)) => NpcTermKind::Compound,
        _ => NpcTermKind::Error,
    }
}

/// Whether the term is an atom or a compound term with this name and number of arguments.
#[unsafe(no_mangle)]
pub extern "C" fn npc_term_is(term: Option<&NpcTerm>, name: NpcText, arity: usize) -> bool {
    let matches = || {
        let term = given(term, "term")?;
        Ok(term.name() == Some(name.read("name")?) && term.args().len() == arity)
    };
    guard(matches).unwrap_or(false)
}

/// Whether two terms are identical.
#[unsafe(no_mangle)]
pub extern "C" fn npc_term_equals(one: Option<&NpcTerm>, other: Option<&NpcTerm>) -> bool {
    guard(|| Ok(given(one, "one")? == given(other, "other")?)).unwrap_or(false)
}

/// The text of an atom or a string, or the name of a compound term.
#[unsafe(no_mangle)]
pub extern "C" fn npc_term_text(term: Option<&NpcTerm>) -> NpcString {
    NpcString::new(guard(|| {
        let term = given(term, "term")?;
        term.as_text().or(term.name()).ok_or_else(|| Failure::misuse(format!("{term} has no text")))
    }))
}

/// Reads a whole number, or the number of a variable. No for other terms. `value` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn npc_term_int(
    term: Option<&NpcTerm>,
    value: Option<&mut MaybeUninit<i64>>,
) -> NpcStatus {
    verdict(|| {
        let number = match given(term, "term")? {
            Term::Var(number) => Some(i64::from(*number)),
            other => other.as_int(),
        };
        Ok(number.map(|number| store(value, number)).is_some())
    })
}

/// Reads any number. No for other terms. `value` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn npc_term_float(
    term: Option<&NpcTerm>,
    value: Option<&mut MaybeUninit<f64>>,
) -> NpcStatus {
    verdict(|| Ok(given(term, "term")?.as_float().map(|number| store(value, number)).is_some()))
}

/// The number of arguments, which is 0 for all but compound terms.
#[unsafe(no_mangle)]
pub extern "C" fn npc_term_arity(term: Option<&NpcTerm>) -> usize {
    guard(|| Ok(given(term, "term")?.args().len())).unwrap_or(0)
}

/// The argument at `index`, counted from 0.
#[unsafe(no_mangle)]
pub extern "C" fn npc_term_arg(term: Option<&NpcTerm>, index: usize) -> Option<&NpcTerm> {
    guard(|| {
        let arg = given(term, "term")?.args().get(index).map(NpcTerm::lend);
        arg.ok_or_else(|| Failure::misuse(format!("the term has no argument {index}")))
    })
}

/// The first item of `*list`, which then becomes the rest of the list. NULL at the end.
#[unsafe(no_mangle)]
pub extern "C" fn npc_list_next<'a>(list: Option<&mut Option<&'a NpcTerm>>) -> Option<&'a NpcTerm> {
    guard(|| {
        let list = required(list, "list")?;
        let Some(("[|]", [item, rest])) = given(*list, "*list")?.parts() else { return Ok(None) };
        *list = Some(NpcTerm::lend(rest));
        Ok(Some(NpcTerm::lend(item)))
    })?
}

/// The term as `writeq/1` writes it.
#[unsafe(no_mangle)]
pub extern "C" fn npc_term_write(term: Option<&NpcTerm>) -> NpcString {
    NpcString::new(guard(|| Ok(given(term, "term")?.to_string())))
}
