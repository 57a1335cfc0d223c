//! The small values in the terms of format 1. Each function gives `None` for any other term.

use crate::agent::records::Binding;
use crate::term::Term;

pub(super) fn each<T>(list: &Term, read: impl FnMut(&Term) -> Option<T>) -> Option<Vec<T>> {
    list.as_list()?.into_iter().map(read).collect()
}

/// A list with no item or one.
pub(super) fn optional<T>(list: &Term, read: impl FnMut(&Term) -> Option<T>) -> Option<Option<T>> {
    let mut items = each(list, read)?;
    (items.len() <= 1).then(|| items.pop())
}

pub(super) fn any(term: &Term) -> Option<Term> {
    Some(term.clone())
}

pub(super) fn flag(term: &Term) -> Option<bool> {
    term.as_text()?.parse().ok()
}

pub(super) fn text(term: &Term) -> Option<String> {
    term.as_text().map(str::to_owned)
}

pub(super) fn count(term: &Term) -> Option<u32> {
    u32::try_from(term.as_int()?).ok()
}

/// An unsigned number, which was written as the signed one with the same bits.
pub(super) fn unsigned(term: &Term) -> Option<u64> {
    term.as_int().map(i64::cast_unsigned)
}

/// A list of `Variable = Value`.
pub(super) fn bindings(list: &Term) -> Option<Vec<Binding>> {
    each(list, |pair| match pair.parts()? {
        ("=", [variable, value]) => {
            Some(Binding { variable: count(variable)?, value: value.clone() })
        }
        _ => None,
    })
}
