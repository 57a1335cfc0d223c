//! Visiting and rebuilding terms without recursion.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::Term;

impl Term {
    /// The subterms in preorder, leaving out the arguments of those that `enter` refuses.
    pub(crate) fn subterms(&self, enter: impl Fn(&Term) -> bool) -> impl Iterator<Item = &Term> {
        let mut pending: SmallVec<[&Term; 8]> = smallvec![self];
        std::iter::from_fn(move || {
            let term = pending.pop()?;
            if enter(term) {
                pending.extend(term.args().iter().rev());
            }
            Some(term)
        })
    }

    /// Every occurrence of a variable, from the left.
    pub(crate) fn occurrences(&self) -> impl Iterator<Item = u32> {
        self.subterms(|term| !term.is_ground()).filter_map(|term| match term {
            Term::Var(number) => Some(*number),
            _ => None,
        })
    }

    /// Each variable once, from the left.
    pub(crate) fn variables(&self) -> Vec<u32> {
        let mut seen = FxHashSet::default();
        self.occurrences().filter(|number| seen.insert(*number)).collect()
    }

    /// The term with each variable replaced by what `value` gives for it. Ground parts are shared.
    pub(crate) fn substitute(&self, mut value: impl FnMut(u32) -> Term) -> Term {
        let mut built: SmallVec<[Term; 8]> = SmallVec::new();
        let mut pending: SmallVec<[(&Term, bool); 8]> = smallvec![(self, false)];
        while let Some((term, entered)) = pending.pop() {
            match term {
                Term::Var(number) => built.push(value(*number)),
                Term::Compound(compound) if entered => {
                    let args = built.drain(built.len() - compound.args().len()..);
                    let rebuilt = Term::compound(compound.name(), args);
                    built.push(rebuilt);
                }
                _ if term.is_ground() => built.push(term.clone()),
                _ => {
                    pending.push((term, true));
                    pending.extend(term.args().iter().rev().map(|arg| (arg, false)));
                }
            }
        }
        built.swap_remove(0)
    }

    /// The term with its variables numbered 0, 1, ... from the left. Variants become equal.
    pub(crate) fn renumbered(&self) -> Term {
        if self.is_ground() {
            return self.clone();
        }
        let mut numbers = FxHashMap::default();
        self.substitute(|old| {
            let next = numbers.len() as u32;
            Term::Var(*numbers.entry(old).or_insert(next))
        })
    }
}
