//! The values of a plan's variables, kept as plain terms between turns.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::limits::Limit;
use crate::solver::{Fault, Machine, Vars};
use crate::term::Term;

/// About how many bytes one subterm takes, for holding terms to the memory limit.
pub(super) const SUBTERM_BYTES: u64 = 96;

/// The variables of a step that had no value when it began.
pub(super) type Free = SmallVec<[u32; 6]>;

/// A slot for each variable of one run of a script. `Term::Var(n)` in a value means slot `n`, and
/// of two variables that are made one, the higher refers to the lower.
#[derive(Clone, Default)]
pub(super) struct Bindings {
    pub slots: Vec<Option<Term>>,
    /// The slots that steps have bound, oldest first.
    pub trail: Vec<u32>,
    /// Moves whenever a value does, so that a remembered test can tell that it is out of date.
    pub version: u32,
}

/// A moment to which [`Bindings::undo`] can go back.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub trail: u32,
    pub slots: u32,
}

impl Bindings {
    pub fn new(variables: u32) -> Bindings {
        Bindings { slots: vec![None; variables as usize], trail: Vec::new(), version: 0 }
    }

    #[inline]
    pub fn moment(&self) -> Moment {
        Moment { trail: self.trail.len() as u32, slots: self.slots.len() as u32 }
    }

    /// Frees all that was bound since `moment`.
    #[inline]
    pub fn undo(&mut self, moment: Moment) {
        while self.trail.len() > moment.trail as usize {
            if let Some(slot) = self.trail.pop().and_then(|n| self.slots.get_mut(n as usize)) {
                *slot = None;
            }
            self.version = self.version.wrapping_add(1);
        }
        if self.slots.len() > moment.slots as usize {
            self.slots.truncate(moment.slots as usize);
        }
    }

    /// Makes the present values permanent.
    pub fn settled(self) -> Bindings {
        Bindings { trail: Vec::new(), ..self }
    }

    #[inline]
    pub fn value(&self, variable: u32) -> Option<&Term> {
        self.slots.get(variable as usize)?.as_ref()
    }

    pub fn bind(&mut self, variable: u32, value: Term) {
        if let Some(slot @ None) = self.slots.get_mut(variable as usize) {
            *slot = Some(value);
            self.trail.push(variable);
            self.version = self.version.wrapping_add(1);
        }
    }

    /// `term` with the values of its variables filled in.
    pub fn resolve(&self, m: &mut Machine, term: &Term) -> Result<Term, Fault> {
        let most = m.limits.memory_bytes / SUBTERM_BYTES;
        let mut term = term.clone();
        loop {
            if u64::from(term.size()) > most {
                return Err(Fault::limit(Limit::MemoryBytes));
            }
            let (mut parts, mut bound) = (0, false);
            for part in term.subterms(|part| !part.is_ground()) {
                parts += 1;
                bound |= matches!(part, Term::Var(n) if self.value(*n).is_some());
            }
            m.charge(parts)?;
            if !bound {
                return Ok(term);
            }
            term = term.substitute(|n| self.value(n).cloned().unwrap_or(Term::Var(n)));
        }
    }

    /// `term`, whose variables are another's, with new slots for them. `names` remembers which.
    pub fn adopt_as(&mut self, term: &Term, names: &mut FxHashMap<u32, u32>) -> Term {
        term.substitute(|foreign| {
            Term::Var(*names.entry(foreign).or_insert_with(|| {
                self.slots.push(None);
                self.slots.len() as u32 - 1
            }))
        })
    }

    /// Unifies `own` with a term whose variables are another's.
    pub fn accept(&mut self, m: &mut Machine, own: &Term, foreign: &Term) -> Result<bool, Fault> {
        let adopted = self.adopt_as(foreign, &mut FxHashMap::default());
        self.unify(m, own, &adopted)
    }

    /// Unifies without the solver, so a large value is shared and not copied. It makes no cycle.
    /// After `false`, some variables may be left bound.
    pub fn unify(&mut self, m: &mut Machine, left: &Term, right: &Term) -> Result<bool, Fault> {
        let mut pending: SmallVec<[(Term, Term); 4]> = smallvec![(left.clone(), right.clone())];
        while let Some((left, right)) = pending.pop() {
            m.charge(1)?;
            match (self.followed(left), self.followed(right)) {
                (Term::Var(a), Term::Var(b)) if a == b => {}
                (Term::Var(a), Term::Var(b)) => self.bind(a.max(b), Term::Var(a.min(b))),
                (Term::Var(variable), value) | (value, Term::Var(variable)) => {
                    if !value.is_ground()
                        && self.resolve(m, &value)?.occurrences().any(|n| n == variable)
                    {
                        return Ok(false);
                    }
                    self.bind(variable, value);
                }
                (left, right) if left.is_ground() && right.is_ground() => {
                    if left.fingerprint() != right.fingerprint() {
                        return Ok(false);
                    }
                    m.charge(u64::from(left.size()) / 8)?;
                    if left != right {
                        return Ok(false);
                    }
                }
                (left, right) if left.functor() != right.functor() => return Ok(false),
                (left, right) => {
                    pending.extend(left.args().iter().cloned().zip(right.args().iter().cloned()));
                }
            }
        }
        Ok(true)
    }

    fn followed(&self, mut term: Term) -> Term {
        while let Term::Var(variable) = term
            && let Some(value) = self.value(variable)
        {
            term = value.clone();
        }
        term
    }

    /// Gives the solver the values of `variables`, and returns those that have none.
    #[inline]
    pub fn load(&self, m: &mut Machine, variables: &[u32], vars: &mut Vars) -> Result<Free, Fault> {
        vars.clear();
        let (mut free, mut partial) = (Free::new(), false);
        for &variable in variables {
            match self.value(variable) {
                Some(value) if value.is_ground() => {
                    let cell = m.put(value, vars)?;
                    vars.set(variable, cell);
                }
                Some(_) => partial = true,
                None => {
                    m.var(vars, variable);
                    free.push(variable);
                }
            }
        }
        if partial {
            self.load_partial(m, variables, vars, &mut free)?;
        }
        Ok(free)
    }

    /// Loads the values that themselves hold variables.
    fn load_partial(
        &self,
        m: &mut Machine,
        variables: &[u32],
        vars: &mut Vars,
        free: &mut Free,
    ) -> Result<(), Fault> {
        for &variable in variables {
            if vars.get(variable).is_none() {
                let value = self.resolve(m, &Term::Var(variable))?;
                free.extend(value.variables().into_iter().filter(|n| vars.get(*n).is_none()));
                let cell = m.put(&value, vars)?;
                vars.set(variable, cell);
            }
        }
        Ok(())
    }

    /// Keeps the values that the solver has found for the `free` variables.
    pub fn store(&mut self, m: &mut Machine, free: &[u32], vars: &mut Vars) -> Result<(), Fault> {
        for &variable in free {
            vars.grow(self.slots.len());
            let cell = m.var(vars, variable);
            let value = m.get(cell, vars)?;
            self.slots.resize(self.slots.len().max(value.variable_bound() as usize), None);
            if !matches!(value, Term::Var(same) if same == variable) {
                self.bind(variable, value);
            }
        }
        Ok(())
    }

    /// How many subterms the values have.
    pub fn weight(&self) -> u64 {
        self.slots.iter().map(|slot| slot.as_ref().map_or(1, |value| u64::from(value.size()))).sum()
    }
}
