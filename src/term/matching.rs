//! Matching terms without binding their variables.

use smallvec::{SmallVec, smallvec};

use super::{Term, mix};

/// The value of each variable of a pattern, by its number.
pub(crate) type Matched<'a> = SmallVec<[Option<&'a Term>; 8]>;

impl Term {
    /// Whether `term` is this pattern with values for its variables. They are added to `values`, and
    /// must agree with those that are there.
    #[inline(always)]
    pub(crate) fn match_into<'a>(&self, term: &'a Term, values: &mut Matched<'a>) -> bool {
        if let Term::Var(own) = self
            && let Some(value @ None) = values.get_mut(*own as usize)
        {
            *value = Some(term);
            return true;
        }
        self.match_parts(term, values)
    }

    fn match_parts<'a>(&self, term: &'a Term, values: &mut Matched<'a>) -> bool {
        if values.len() < self.variable_bound() as usize {
            values.resize(self.variable_bound() as usize, None);
        }
        let mut pending: SmallVec<[(&Term, &Term); 4]> = smallvec![(self, term)];
        while let Some((pattern, part)) = pending.pop() {
            match pattern {
                Term::Var(own)
                    if values[*own as usize].replace(part).is_none_or(|old| old == part) => {}
                _ if pattern.is_ground() && pattern == part => {}
                Term::Compound(_)
                    if !pattern.is_ground() && pattern.functor() == part.functor() =>
                {
                    pending.extend(pattern.args().iter().zip(part.args()));
                }
                _ => return false,
            }
        }
        true
    }

    pub(crate) fn matches(&self, term: &Term) -> bool {
        self.match_into(term, &mut Matched::new())
    }

    /// The fingerprint that this small term would have with `values` filled in.
    pub(crate) fn fingerprint_with(&self, values: &Matched) -> u64 {
        match self {
            Term::Var(own) => {
                values.get(*own as usize).copied().flatten().unwrap_or(self).fingerprint()
            }
            Term::Compound(compound) if !self.is_ground() => {
                let args = compound.args().iter().map(|arg| arg.fingerprint_with(values));
                args.fold(compound.name().fingerprint(), mix)
            }
            _ => self.fingerprint(),
        }
    }
}

/// Whether the two could unify, taking each occurrence of a variable for a different one.
pub(crate) fn may_match(a: &Term, b: &Term) -> bool {
    let mut pending: SmallVec<[_; 32]> = smallvec![(a, b)];
    while let Some(pair) = pending.pop() {
        match pair {
            (Term::Var(_), _) | (_, Term::Var(_)) => {}
            (a @ Term::Compound(_), b) if a.functor() == b.functor() => {
                pending.extend(a.args().iter().zip(b.args()))
            }
            (a, b) if a == b => {}
            _ => return false,
        }
    }
    true
}
