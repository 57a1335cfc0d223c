//! Quantities: numbers with names.
//!
//! The value of `coins(abe)` is the last argument of the one fact `coins(abe, N)`. While there is
//! no such fact it is the declaration's `starts`, and a value equal to that is stored as no fact.

mod bounds;
mod goals;
mod shift;

use std::sync::Arc;

pub(crate) use bounds::{Bounds, Breach};
pub(super) use goals::{FIRST_HOOK, HOOKS};
pub(crate) use goals::{FITS, change_term};
pub(crate) use shift::{How, Shift, name_and_value};

use super::{Cell, Context, Fault, Kind, Machine, Number, PredId};
use crate::facts::Row;
use crate::term::{Atom, Matched, Node, Term};

/// One `quantity` declaration. Its bounds share the variables of its name.
pub(crate) struct Quantity {
    pub name: Term,
    pub starts: Number,
    pub bounds: Bounds<Node>,
}

/// The declarations that have one name and arity, in order. The first that matches applies.
pub(super) type Declarations = Vec<Arc<Quantity>>;

impl Quantity {
    /// The value of each variable of the declaration, if it is about the ground `name`.
    fn values<'a>(&self, name: &'a Term) -> Option<Matched<'a>> {
        let mut values = Matched::new();
        self.name.match_into(name, &mut values).then_some(values)
    }

    /// Whether it is about every name that has its functor.
    pub fn is_general(&self) -> bool {
        let args = self.name.args();
        args.iter().all(|arg| matches!(arg, Term::Var(_)))
            && self.name.variables().len() == args.len()
    }

    fn bounds_for(&self, name: &Term) -> Bounds<Node> {
        let values = self.values(name).unwrap_or_default();
        let value = |own: u32| values.get(own as usize).copied().flatten().cloned();
        self.bounds.map(|bound| {
            let filled = bound.term.substitute(|own| value(own).unwrap_or(Term::Var(own)));
            Node::at(filled, bound.span())
        })
    }
}

/// The fact that gives `name` this value.
pub(crate) fn with_value(name: &Term, value: Term) -> Term {
    let Some((functor, _)) = name.functor() else { return value };
    Term::compound(functor, name.args().iter().cloned().chain([value]))
}

/// The name that `fact` gives a value to, and the value.
pub(crate) fn without_value(fact: &Term) -> Option<(Term, &Term)> {
    let (value, args) = fact.args().split_last()?;
    Some((Term::compound(fact.functor()?.0, args.iter().cloned()), value))
}

impl Machine {
    /// Makes the facts of `id` those of a quantity. The facts that it has are left as they are.
    pub fn declare_quantity(&mut self, id: PredId, quantity: Quantity) -> Result<(), Fault> {
        self.declare(id, true)?;
        self.predicates[id].quantities.push(Arc::new(quantity));
        let (name, arity) = self.indicator(id);
        self.quantities.insert((name, arity - 1), id);
        self.predicates.rules_generation += 1;
        self.predicates.definitions += 1;
        self.predicates.unlink(id);
        self.facts.changes.change_everything();
        Ok(())
    }

    #[inline]
    pub fn is_quantity(&self, id: PredId) -> bool {
        !self.predicates[id].quantities.is_empty()
    }

    /// The predicate of each quantity, in the order in which they were first named.
    pub fn quantities(&self) -> Vec<PredId> {
        let mut all: Vec<PredId> = self.quantities.values().copied().collect();
        all.sort_unstable();
        all
    }

    pub fn has_quantities(&self) -> bool {
        !self.quantities.is_empty()
    }

    /// The predicate that holds the value of `name`, if that is a quantity.
    pub fn quantity_named(&self, name: &Term) -> Option<PredId> {
        let (functor, arity) = name.functor().filter(|_| self.has_quantities())?;
        self.quantity_with(functor, arity)
    }

    pub(super) fn quantity_with(&self, functor: &Atom, arity: usize) -> Option<PredId> {
        self.quantities.get(&(functor.clone(), arity)).copied()
    }

    pub fn quantity_declarations(&self, id: PredId) -> &[Arc<Quantity>] {
        &self.predicates[id].quantities
    }

    fn declaration_of(&self, id: PredId, name: &Term) -> Option<&Quantity> {
        let mut all = self.predicates[id].quantities.iter().map(|own| &**own);
        all.find(|own| own.values(name).is_some())
    }

    /// The value of the ground `name` while it has no fact.
    pub fn starts(&self, id: PredId, name: &Term) -> Number {
        self.declaration_of(id, name).map_or(Number::Int(0), |own| own.starts)
    }

    /// The ground `fact` with its starting value in place of its own, if `id` is a quantity's predicate.
    pub(super) fn at_start(&self, id: PredId, fact: &Term) -> Option<Term> {
        let (name, _) = self.is_quantity(id).then(|| without_value(fact))??;
        Some(with_value(&name, self.starts(id, &name).into()))
    }

    pub(super) fn is_at_start(&self, id: PredId, fact: &Term) -> bool {
        self.at_start(id, fact).is_some_and(|start| start == *fact)
    }

    /// The expressions that bound the ground `name`.
    pub fn bounds_of(&self, id: PredId, name: &Term) -> Bounds<Node> {
        self.declaration_of(id, name).map(|own| own.bounds_for(name)).unwrap_or_default()
    }

    /// Whether a `min` or a `max` can forbid a change to some fact of `id`.
    pub fn may_forbid_change(&self, id: PredId) -> bool {
        self.predicates[id].quantities.iter().any(|own| own.bounds.may_forbid())
    }

    /// How often the solver has read a quantity whose predicate is not among `known`.
    pub fn other_quantity_reads(&self, known: &[PredId]) -> u64 {
        let others = self.quantities.values().filter(|id| !known.contains(id));
        others.map(|id| self.predicates[*id].reads).sum()
    }

    /// The value of `name`, as the viewer has it.
    pub fn amount(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        name: &Term,
    ) -> Result<Number, Fault> {
        let row = self.amount_row(id, name)?;
        self.amount_in(cx, id, name, row)
    }

    /// The row of `name` in the world that the machine shows, hidden or not.
    fn amount_row(&mut self, id: PredId, name: &Term) -> Result<Option<u32>, Fault> {
        if !name.is_ground() {
            return Err(unbound_name(name));
        }
        self.predicates[id].reads += 1;
        self.count_call(id);
        let (sight, mut rows) = (self.sight(), Vec::new());
        let pattern = self.put_fresh(&with_value(name, Term::Var(0)))?;
        self.find_matches(pattern, true, |row: &Row| row.is_seen(sight), &mut rows)?;
        Ok(rows.pop().map(|(_, row)| row))
    }

    fn amount_in(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        name: &Term,
        row: Option<u32>,
    ) -> Result<Number, Fault> {
        let value = match self.is_filtered(id, self.viewpoint.lens()) {
            true => self.filtered_amount(cx, id, name, row)?,
            false => row.and_then(|row| self.value_in_row(id, row)),
        };
        Ok(value.unwrap_or_else(|| self.starts(id, name)))
    }

    fn value_in_row(&self, id: PredId, row: u32) -> Option<Number> {
        self.table(id).cells(row).last().and_then(|key| self.key_number(*key))
    }

    /// The value that the viewer has, of a quantity that may be hidden from it or that it may only believe.
    fn filtered_amount(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        name: &Term,
        row: Option<u32>,
    ) -> Result<Option<Number>, Fault> {
        // Arithmetic runs in the middle of a clause, whose registers the tests would use.
        let registers = self.x;
        let mut value = || {
            if let Some(row) = row
                && !self.withholds(cx, id, row)?
            {
                return Ok(self.value_in_row(id, row));
            }
            let believed = self
                .is_remembered(id)
                .then(|| self.believed_amount(cx, id, &with_value(name, Term::Var(0))));
            Ok(believed.transpose()?.flatten().as_ref().and_then(Number::of))
        };
        let value = value();
        self.x = registers;
        value
    }

    /// The value of a quantity that the running goal's arithmetic has come to.
    pub(super) fn evaluate_quantity(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        name: Cell,
    ) -> Result<Number, Fault> {
        let name = self.get_fresh(name)?;
        self.through(self.at.lens, |m| m.amount(cx, id, &name))
    }

    /// Why `name/arity` cannot be a quantity's name, if it cannot.
    pub fn bars_quantity(&mut self, name: &Atom, arity: usize) -> Option<&'static str> {
        let id = self.predicate(name, arity + 1);
        match self.kind(id) {
            _ if super::arithmetic::is_function(name, arity) => Some("arithmetic has this name"),
            Kind::Library { protected: true } => Some("its facts would replace a built-in"),
            Kind::Rules => Some("its facts have rules"),
            _ => None,
        }
    }
}

#[cold]
pub(crate) fn unbound_name(name: &Term) -> Fault {
    let message = format!("the quantity {} has an argument with no value", name.brief());
    let listing = with_value(name, Term::Var(name.variable_bound()));
    let help = format!("bind it first, or call {} to list those that have facts", listing.brief());
    Fault::script("unbound-quantity", message, help)
}
