//! The values of the variables of a declaration, kept as plain terms between turns.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Cell, Fault, Machine, Vars};
use crate::limits::Limit;
use crate::term::Term;

/// About how many bytes one subterm takes, for holding terms to the memory limit.
pub(crate) const SUBTERM_BYTES: u64 = 96;

/// The variables of a step that had no value when it began.
pub(super) type Free = SmallVec<[u32; 6]>;

/// Terms up to this size are walked by recursion.
const SMALL: u32 = 32;

/// A value, with the key that the fact store last had for it. The key only saves looking that up
/// again: it is checked on each use, so a slot is tied to no world.
#[derive(Clone)]
pub(crate) struct Slot {
    pub(super) term: Term,
    pub(super) key: Cell,
}

impl From<Term> for Slot {
    #[inline]
    fn from(term: Term) -> Slot {
        Slot { key: term.as_int().and_then(Cell::small).unwrap_or(Cell::ANY), term }
    }
}

impl Slot {
    #[inline]
    pub fn term(&self) -> &Term {
        &self.term
    }

    #[inline]
    pub fn into_term(self) -> Term {
        self.term
    }
}

/// A slot for each variable of one run of a script or an action. `Term::Var(n)` in a value means slot `n`, and
/// of two variables that are made one, the higher refers to the lower.
#[derive(Clone, Default)]
pub(crate) struct Bindings {
    slots: Vec<Option<Slot>>,
    /// The slots that steps have bound, oldest first.
    trail: SmallVec<[u32; 4]>,
    /// Moves whenever a value does, so that a remembered test can tell that it is out of date.
    pub version: u32,
}

/// A moment to which [`Bindings::undo`] can go back.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub trail: u32,
    pub slots: u32,
}

impl Bindings {
    pub fn new(variables: u32) -> Bindings {
        Bindings { slots: vec![None; variables as usize], trail: SmallVec::new(), version: 0 }
    }

    /// With these values, of which those in `trail` can be undone, the last first.
    pub fn with(values: impl IntoIterator<Item = Option<Term>>, trail: Vec<u32>) -> Bindings {
        let slots = values.into_iter().map(|value| value.map(Slot::from)).collect();
        Bindings { slots, trail: trail.into(), version: 0 }
    }

    /// Starts again with this many variables, all unbound, in the memory that it has.
    #[inline]
    pub fn reset(&mut self, variables: u32) {
        self.slots.clear();
        self.widen(variables);
        self.trail.clear();
    }

    /// Makes it have at least this many variables.
    #[inline]
    pub fn widen(&mut self, variables: u32) {
        while self.slots.len() < variables as usize {
            self.slots.push(None);
        }
    }

    /// Drops every value, and says whether its memory is little enough to keep for another use.
    #[inline]
    pub fn empty(&mut self) -> bool {
        self.slots.clear();
        self.trail.clear();
        self.slots.capacity() <= 64
    }

    /// Starts again with the first `count` of `values`, in which an unbound variable stands for
    /// itself. The other values are taken too if those refer to them.
    pub fn reset_to(&mut self, values: &[Term], count: usize) {
        let own = &values[..count.min(values.len())];
        let is_closed = own.iter().all(|value| value.variable_bound() as usize <= count);
        let values = if is_closed { own } else { values };
        self.reset(
            values.iter().map(Term::variable_bound).fold(values.len().max(count) as u32, u32::max),
        );
        for (variable, value) in (0..).zip(values) {
            if !matches!(value, Term::Var(same) if *same == variable) {
                self.set(variable, value.clone().into());
            }
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        crate::term::prefetch::<2>(self.slots.as_ptr());
    }

    /// The value of each slot.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Option<&Term>> {
        self.slots.iter().map(|slot| slot.as_ref().map(Slot::term))
    }

    /// The variables that have been bound and can be undone, oldest first.
    pub fn trail(&self) -> &[u32] {
        &self.trail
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
    #[inline]
    pub fn settle(&mut self) {
        self.trail.clear();
    }

    #[inline(always)]
    pub fn value(&self, variable: u32) -> Option<&Term> {
        self.slots.get(variable as usize)?.as_ref().map(Slot::term)
    }

    #[inline(always)]
    pub(super) fn slot_mut(&mut self, variable: u32) -> Option<&mut Slot> {
        self.slots.get_mut(variable as usize)?.as_mut()
    }

    /// Whether each of these variables has a value with no variable in it.
    #[inline]
    pub fn are_ground(&self, variables: &[u32]) -> bool {
        variables.iter().all(|variable| self.value(*variable).is_some_and(Term::is_ground))
    }

    /// Gives a variable a value for good.
    #[inline(always)]
    pub fn set(&mut self, variable: u32, value: Slot) {
        if let Some(slot @ None) = self.slots.get_mut(variable as usize) {
            *slot = Some(value);
        }
    }

    #[inline(always)]
    pub fn bind(&mut self, variable: u32, value: impl Into<Slot>) {
        debug_assert!((variable as usize) < self.slots.len(), "variable {variable} has no slot");
        if let Some(slot @ None) = self.slots.get_mut(variable as usize) {
            *slot = Some(value.into());
            self.trail.push(variable);
            self.version = self.version.wrapping_add(1);
        }
    }

    /// `term` with the values of its variables filled in.
    pub fn resolve(&self, m: &mut Machine, term: &Term) -> Result<Term, Fault> {
        let most = m.limits.memory_bytes / SUBTERM_BYTES;
        if term.size() <= SMALL
            && let Some(filled) = self.fill(term).filter(|filled| u64::from(filled.size()) <= most)
        {
            return m.charge(1).map(|()| filled);
        }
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

    /// `term` with its values, as far as they are worth showing. It costs the script no work.
    pub fn filled(&self, term: &Term) -> Term {
        const DEEPEST: usize = 8;
        const LARGEST: u32 = 10_000;
        let mut term = term.clone();
        for _ in 0..DEEPEST {
            if term.size() > LARGEST || !term.occurrences().any(|n| self.value(n).is_some()) {
                break;
            }
            term = term.substitute(|n| self.value(n).cloned().unwrap_or(Term::Var(n)));
        }
        term
    }

    /// As [`Bindings::resolve`] for a small term, unless one of the values holds a variable.
    fn fill(&self, term: &Term) -> Option<Term> {
        match term {
            Term::Var(variable) => match self.value(*variable) {
                Some(value) => value.is_ground().then(|| value.clone()),
                None => Some(term.clone()),
            },
            Term::Compound(compound) if !term.is_ground() => {
                let mut is_whole = true;
                let args = compound.args().iter().map(|arg| {
                    self.fill(arg).unwrap_or_else(|| {
                        is_whole = false;
                        Term::Int(0)
                    })
                });
                let filled = Term::compound(compound.name(), args);
                is_whole.then_some(filled)
            }
            _ => Some(term.clone()),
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
        self.receive(m, own, foreign, &mut FxHashMap::default())
    }

    /// As [`Bindings::accept`]. `names` has the slots that the other's variables have been given so far.
    #[inline(never)]
    pub fn receive(
        &mut self,
        m: &mut Machine,
        own: &Term,
        foreign: &Term,
        names: &mut FxHashMap<u32, u32>,
    ) -> Result<bool, Fault> {
        if foreign.is_ground() && own.size() <= SMALL {
            m.charge(1)?;
            return self.match_ground(m, own, foreign);
        }
        if let (Term::Var(variable), Term::Var(other)) = (own, foreign)
            && self.value(*variable).is_none()
            && *names.entry(*other).or_insert(*variable) == *variable
        {
            return Ok(true);
        }
        let adopted = self.adopt_as(foreign, names);
        self.unify(m, own, &adopted)
    }

    fn match_ground(&mut self, m: &mut Machine, own: &Term, value: &Term) -> Result<bool, Fault> {
        match own {
            Term::Var(variable) if self.value(*variable).is_none() => {
                self.bind(*variable, value.clone());
                Ok(true)
            }
            Term::Var(_) => self.unify(m, own, value),
            _ if own.is_ground() => Ok(own == value),
            _ if own.functor() != value.functor() => Ok(false),
            _ => {
                let mut pairs = own.args().iter().zip(value.args());
                pairs.try_fold(true, |so_far, (a, b)| Ok(so_far && self.match_ground(m, a, b)?))
            }
        }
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
    pub(super) fn load(
        &self,
        m: &mut Machine,
        variables: &[u32],
        vars: &mut Vars,
    ) -> Result<Free, Fault> {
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
    pub(super) fn store(
        &mut self,
        m: &mut Machine,
        free: &[u32],
        vars: &mut Vars,
    ) -> Result<(), Fault> {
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
        self.values().map(|value| value.map_or(1, |value| u64::from(value.size()))).sum()
    }
}
