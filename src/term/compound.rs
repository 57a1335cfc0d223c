//! A name with arguments, shared and immutable.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Atom, Term, mix};

pub(super) type Args = SmallVec<[Term; 2]>;

/// A name with one or more arguments. [`Term::compound`] makes one.
///
/// ```
/// use npc::Term;
///
/// let Term::Compound(fact) = Term::compound("awake", [Term::atom("jim")]) else { panic!() };
/// assert_eq!((fact.name().as_str(), fact.args().len()), ("awake", 1));
/// ```
#[derive(Clone)]
pub struct Compound(Arc<Parts>);

struct Parts {
    name: Atom,
    hash: u64,
    size: u32,
    variable_bound: u32,
    args: Args,
}

impl Compound {
    pub(super) fn build(name: Atom, args: Args) -> Term {
        if args.is_empty() {
            return Term::Atom(name);
        }
        let (mut hash, mut size, mut variable_bound) = (name.fingerprint(), 1u32, 0);
        for arg in &args {
            hash = mix(hash, arg.fingerprint());
            size = size.saturating_add(arg.size());
            variable_bound = variable_bound.max(arg.variable_bound());
        }
        Term::Compound(Compound(Arc::new(Parts { name, hash, size, variable_bound, args })))
    }

    /// The name.
    #[inline]
    pub fn name(&self) -> &Atom {
        &self.0.name
    }

    /// The arguments.
    #[inline]
    pub fn args(&self) -> &[Term] {
        &self.0.args
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        // The counts that a clone changes come just before the parts.
        super::prefetch::<2>(Arc::as_ptr(&self.0).cast::<usize>().wrapping_sub(2));
    }

    pub(super) fn fingerprint(&self) -> u64 {
        self.0.hash
    }

    pub(super) fn size(&self) -> u32 {
        self.0.size
    }

    pub(super) fn variable_bound(&self) -> u32 {
        self.0.variable_bound
    }

    #[inline]
    pub(crate) fn is_same(&self, other: &Compound) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Drop for Parts {
    /// Takes a large term apart in a loop, as dropping it by recursion could overflow the stack.
    fn drop(&mut self) {
        if self.size <= 32 {
            return;
        }
        let mut pending: Vec<Term> = self.args.drain(..).collect();
        while let Some(term) = pending.pop() {
            if let Term::Compound(Compound(shared)) = term
                && let Some(mut parts) = Arc::into_inner(shared)
            {
                parts.size = 0;
                pending.extend(parts.args.drain(..));
            }
        }
    }
}

impl std::fmt::Debug for Compound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Term::Compound(self.clone()).fmt(f)
    }
}
