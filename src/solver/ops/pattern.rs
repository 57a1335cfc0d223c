//! The arguments of a call in a declaration, which are filled in many times.

use rustc_hash::FxHashMap;

use crate::facts::{AtomId, Cell};
use crate::solver::bindings::{Bindings, Slot};
use crate::solver::{Fault, Machine};
use crate::term::Term;

/// The most arguments that a flat pattern makes a key of.
const WIDEST: usize = 4;

/// An argument of a call.
#[derive(Clone)]
struct Pattern {
    term: Term,
    form: Form,
}

#[derive(Clone)]
#[repr(u8)]
enum Form {
    Variable(u32),
    Constant(Slot),
    /// A name whose arguments are variables and constants, as `guard(N)` is.
    Flat(AtomId, Box<[Form]>),
    Other,
}

impl Pattern {
    /// Only a declaration's pattern may hold on to atoms, which it does for good.
    pub fn new(m: &mut Machine, term: &Term, is_declared: bool) -> Pattern {
        let mut simple = |term: &Term| match term {
            Term::Var(variable) => Some(Form::Variable(*variable)),
            _ if is_declared && term.is_ground() => {
                m.lasting_key(term).and_then(|key| m.key_slot(key).ok()).map(Form::Constant)
            }
            _ => None,
        };
        let form = match (simple(term), term.functor().filter(|_| is_declared)) {
            (Some(form), _) => form,
            (None, Some((name, _))) => match term.args().iter().map(simple).collect() {
                Some(parts) => Form::Flat(m.facts.atoms.pinned(name), parts),
                None => Form::Other,
            },
            (None, None) => Form::Other,
        };
        Pattern { term: term.clone(), form }
    }

    /// Its key, or [`Cell::ANY`] if it is an unbound variable. `None` if it is large, or is a term
    /// that holds such a variable.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn key(&self, m: &mut Machine, bindings: &mut Bindings) -> Option<Cell> {
        match &self.form {
            Form::Flat(name, parts) => flat_key(m, *name, parts, bindings),
            Form::Other => self.resolved_key(m, bindings),
            simple => simple_key(m, simple, bindings),
        }
    }

    #[inline(never)]
    fn resolved_key(&self, m: &mut Machine, bindings: &Bindings) -> Option<Cell> {
        let mut slot = bindings.resolve(m, &self.term).ok()?.into();
        m.slot_key(&mut slot)
    }

    /// The term with its variables filled in.
    #[inline(always)]
    pub fn value(&self, m: &mut Machine, bindings: &mut Bindings) -> Result<Slot, Fault> {
        match &self.form {
            Form::Constant(slot) => Ok(slot.clone()),
            Form::Variable(variable)
                if let Some(slot) = bindings.slot_mut(*variable)
                    && slot.term.is_ground() =>
            {
                m.refresh(slot);
                Ok(slot.clone())
            }
            _ => self.built_value(m, bindings),
        }
    }

    #[inline(never)]
    fn built_value(&self, m: &mut Machine, bindings: &mut Bindings) -> Result<Slot, Fault> {
        m.recall_loans();
        // A list that grows by one link on each call must share its tail, and not be stored whole.
        let is_atomic = |part: &Form| match part {
            Form::Variable(variable) => {
                bindings.value(*variable).is_some_and(|own| own.size() == 1)
            }
            _ => true,
        };
        if let Form::Flat(name, parts) = &self.form
            && parts.iter().all(is_atomic)
            && let Some(key) = flat_key(m, *name, parts, bindings)
        {
            return m.key_slot(key);
        }
        bindings.resolve(m, &self.term).map(Slot::from)
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn simple_key(m: &mut Machine, form: &Form, bindings: &mut Bindings) -> Option<Cell> {
    match form {
        Form::Variable(variable) => match bindings.slot_mut(*variable) {
            Some(slot) => m.slot_key(slot),
            None => Some(Cell::ANY),
        },
        Form::Constant(slot) => Some(slot.key),
        _ => None,
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn flat_key(
    m: &mut Machine,
    name: AtomId,
    parts: &[Form],
    bindings: &mut Bindings,
) -> Option<Cell> {
    let mut keys = [Cell::NIL; WIDEST];
    for (key, part) in keys.iter_mut().zip(parts) {
        *key = simple_key(m, part, bindings).filter(|key| *key != Cell::ANY)?;
    }
    m.compound_key(name, keys.get(..parts.len())?)
}

/// The arguments with which a step calls a script or an action.
#[derive(Clone)]
pub(crate) struct Call {
    arguments: Box<[Pattern]>,
    /// Whether no variable is in it twice.
    is_linear: bool,
}

impl Call {
    pub fn new(m: &mut Machine, call: &Term, is_declared: bool) -> Call {
        let arguments = call.args().iter().map(|arg| Pattern::new(m, arg, is_declared)).collect();
        Call { arguments, is_linear: call.variables().len() == call.occurrences().count() }
    }

    /// Puts the arguments in the first registers, and gives the set of those that have values,
    /// unless one is neither a key nor a variable of its own.
    #[inline(always)]
    pub(super) fn load(
        &self,
        m: &mut Machine,
        caller: &mut Bindings,
        keys: &mut [Cell; 256],
    ) -> Option<u64> {
        let mut bound = 0;
        for (index, argument) in self.arguments.iter().enumerate() {
            match argument.key(m, caller)? {
                Cell::ANY if self.is_linear => {}
                Cell::ANY => return None,
                key => (keys[index % 64], bound) = (key, bound | 1 << (index % 64)),
            }
        }
        Some(bound)
    }

    /// Matches the arguments with those of `head`, whose variables are the callee's. Each unbound
    /// variable of the caller's gets one of the callee's to stand for it, which `shared` lists.
    #[inline(always)]
    pub fn pass(
        &self,
        m: &mut Machine,
        caller: &mut Bindings,
        head: &Term,
        callee: &mut Bindings,
        shared: &mut FxHashMap<u32, u32>,
    ) -> Result<bool, Fault> {
        if !shared.is_empty() {
            shared.clear();
        }
        for (argument, parameter) in self.arguments.iter().zip(head.args()) {
            let value = argument.value(m, caller)?;
            let matches = match parameter {
                Term::Var(own) if value.term.is_ground() && callee.value(*own).is_none() => {
                    callee.set(*own, value);
                    true
                }
                _ => callee.receive(m, parameter, &value.term, shared)?,
            };
            if !matches {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
