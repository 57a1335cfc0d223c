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
