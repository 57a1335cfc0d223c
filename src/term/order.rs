//! Equality and the standard order of terms.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::Term;

/// Compares by value, exactly, even where the integer has no equal among floats.
pub(crate) fn compare_int_float(int: i64, float: f64) -> Ordering {
    match (int as f64).partial_cmp(&float) {
        Some(Ordering::Equal) => i128::from(int).cmp(&(float as i128)),
        Some(order) => order,
        None => 0f64.total_cmp(&float),
    }
}

fn rank(term: &Term) -> u8 {
    match term {
        Term::Var(_) => 0,
        Term::Int(_) | Term::Float(_) => 1,
        Term::Str(_) => 2,
        Term::Atom(_) => 3,
        Term::Compound(_) => 4,
    }
}

/// Compares all but the arguments.
fn compare_tops(a: &Term, b: &Term) -> Ordering {
    match (a, b) {
        (Term::Var(a), Term::Var(b)) => a.cmp(b),
        (Term::Int(a), Term::Int(b)) => a.cmp(b),
        (Term::Float(a), Term::Float(b)) => a.total_cmp(b),
        (Term::Int(a), Term::Float(b)) => compare_int_float(*a, *b).then(Ordering::Greater),
        (Term::Float(a), Term::Int(b)) => compare_int_float(*b, *a).reverse().then(Ordering::Less),
        (Term::Atom(a), Term::Atom(b)) | (Term::Str(a), Term::Str(b)) => a.cmp(b),
        (Term::Compound(a), Term::Compound(b)) => {
            a.args().len().cmp(&b.args().len()).then_with(|| a.name().cmp(b.name()))
        }
        _ => rank(a).cmp(&rank(b)),
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        let mut pending: SmallVec<[(&Term, &Term); 8]> = SmallVec::new();
        pending.push((self, other));
        while let Some((a, b)) = pending.pop() {
            if matches!((a, b), (Term::Compound(a), Term::Compound(b)) if a.is_same(b)) {
                continue;
            }
            let order = compare_tops(a, b);
            if order.is_ne() {
                return order;
            }
            pending.extend(a.args().iter().zip(b.args()).rev());
        }
        Ordering::Equal
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Term {
    #[inline]
    fn eq(&self, other: &Term) -> bool {
        match (self, other) {
            (Term::Var(a), Term::Var(b)) => a == b,
            (Term::Int(a), Term::Int(b)) => a == b,
            (Term::Float(a), Term::Float(b)) => a.to_bits() == b.to_bits(),
            (Term::Atom(a), Term::Atom(b)) | (Term::Str(a), Term::Str(b)) => a == b,
            (Term::Compound(a), Term::Compound(b)) => {
                a.is_same(b) || (a.fingerprint() == b.fingerprint() && self.cmp(other).is_eq())
            }
            _ => false,
        }
    }
}

impl Eq for Term {}

impl Hash for Term {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.fingerprint());
    }
}
