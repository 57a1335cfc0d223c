//! Terms from Rust values.

use super::{Atom, Term};

macro_rules! from_integer {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Term {
            fn from(value: $integer) -> Term {
                Term::Int(value.into())
            }
        }
    )*};
}

from_integer!(i8, i16, i32, i64, u8, u16, u32);

impl From<f64> for Term {
    fn from(value: f64) -> Term {
        Term::Float(value)
    }
}

impl From<f32> for Term {
    fn from(value: f32) -> Term {
        Term::Float(value.into())
    }
}

/// The atom with this text.
impl From<&str> for Term {
    fn from(name: &str) -> Term {
        Term::atom(name)
    }
}

/// The atom with this text.
impl From<String> for Term {
    fn from(name: String) -> Term {
        Term::atom(name)
    }
}

impl From<Atom> for Term {
    fn from(name: Atom) -> Term {
        Term::Atom(name)
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Term {
        term.clone()
    }
}

impl Term {
    /// The text of a quoted term, whatever the `double_quotes` flag made of it.
    pub(crate) fn quoted_text(&self) -> Option<String> {
        let character = |item: &Term| match item {
            Term::Int(code) => char::from_u32(u32::try_from(*code).ok()?),
            _ => item.as_text()?.parse().ok(),
        };
        match self.as_list() {
            Some(items) => items.into_iter().map(character).collect(),
            None => self.as_text().map(str::to_owned),
        }
    }
}
