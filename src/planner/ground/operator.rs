//! Ground actions: making them, and turning them back into steps.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::fluents::FactId;
use super::formula::Formula;
use super::resolve::symbol_in;
use super::task::{Kind, NodeId, Origin};
use super::walk::Walker;
use crate::diagnostic::Span;
use crate::footprint::{Footprint, footprint, footprints};
use crate::planner::analysis::{Change, Code};
use crate::planner::bindings::{self, Bindings};
use crate::planner::marks::{self, SYMBOL};
use crate::planner::prover::{blame, surprise};
use crate::planner::request::Step;
use crate::planner::vetoes::{Subject, may_forbid};
use crate::program::Action;
use crate::solver::{Bounds, Fault, How, Number, PredId, unbound_name};
use crate::term::{Node, Term};

pub(in crate::planner) type OperatorId = u32;

/// A ground action, or a ground conditional effect.
#[derive(Clone, Copy)]
pub(in crate::planner) struct Operator {
    /// It is not a number if `price` gives it.
    pub cost: f64,
    pub node: NodeId,
    /// Bounds in `effects` of its removals, its additions, the nodes that find more facts to remove,
    /// and the nodes of its conditional effects.
    pub(super) bounds: [u32; 5],
    /// Bounds in `updates`.
    pub(super) shifts: [u32; 2],
    /// One of the task's formulas.
    pub price: u32,
    /// A veto may be about the action.
    pub is_vetoable: bool,
    /// It only adds and removes a few facts that it names.
    pub(super) is_plain: bool,
}

footprints!(Operator = 48);

/// A change to a quantity or a counter.
#[derive(Clone)]
pub(in crate::planner) struct Update {
    pub fact: FactId,
    pub how: How,
    pub amount: Formula,
    pub span: Span,
    /// A counter has none.
    pub declared: Option<Arc<Declared>>,
}

footprints!(Update = 56);

/// What a quantity's declaration says of one name.
pub(in crate::planner) struct Declared {
    pub starts: Number,
    pub bounds: Bounds<Formula>,
}

footprints!(Declared = 112);

/// The most effects that a plain operator has.
pub(super) const MOST_PLAIN: usize = 8;

impl Operator {
    #[inline]
    fn part(&self, from: usize, to: usize) -> Range<usize> {
        self.bounds[from] as usize..self.bounds[to] as usize
    }

    #[inline]
    pub fn removals(&self) -> Range<usize> {
        self.part(0, 1)
    }

    #[inline]
    pub fn additions(&self) -> Range<usize> {
        self.part(1, 2)
    }

    pub fn sweeps(&self) -> Range<usize> {
        self.part(2, 3)
    }

    pub fn conditionals(&self) -> Range<usize> {
        self.part(3, 4)
    }

    /// Its sweeps and its conditionals.
    #[inline]
    pub fn branches(&self) -> Range<usize> {
        self.part(2, 4)
    }

    #[inline]
    pub fn updates(&self) -> Range<usize> {
        self.shifts[0] as usize..self.shifts[1] as usize
    }
}

impl<'b> Walker<'_, 'b> {
    /// The declaration of the action that an operator is, or is an effect of.
    pub fn declaration(&self, id: OperatorId) -> u32 {
        let code = self.task.code_at(self.task.operators[id as usize].node);
        code.and_then(|code| code.declaration).unwrap_or_default()
    }

    fn action(&self, id: OperatorId) -> &'b Action {
        &self.prover.program.actions[self.declaration(id) as usize]
    }

    pub(super) fn operator(
        &mut self,
        node: NodeId,
        origin: &Origin,
        code: &Code,
        changes: &[Change],
        is_action: bool,
    ) -> Result<Kind, Fault> {
        let known = &origin.bindings;
        let program = self.prover.program;
        let action =
            code.declaration.filter(|_| is_action).map(|own| &program.actions[own as usize]);
        if let Some(symbol) = self.symbol_in_effects(changes, action, known) {
            return self.split_on(symbol);
        }
        let (mut parts, mut updates): ([SmallVec<[u32; 4]>; 4], Vec<Update>) = Default::default();
        let [removals, additions, sweeps, conditionals] = &mut parts;
        for change in changes {
            match change {
                Change::Add { pattern, predicate } => {
                    let fact = bindings::fill(&pattern.term, known);
                    if !fact.is_ground() {
                        return Err(unbound_effect(&self.cast().reveal(&fact), pattern.span()));
                    }
                    additions.push(self.effect(fact, *predicate)?);
                }
                Change::Remove { pattern, predicate, sweep } => {
                    match bindings::fill(pattern, known) {
                        fact if fact.is_ground() => removals.push(self.effect(fact, *predicate)?),
                        _ => sweeps.extend(
                            sweep.map(|own| self.narrow_node(origin, own, &pattern.variables())),
                        ),
                    }
                }
                Change::Update { name, predicate, how, amount } => {
                    let name = bindings::fill(name, known);
                    self.foresee(code, &amount.term, known)?;
                    self.foresee_bounds(code, &name, *predicate)?;
                    let update = self.update(&name, *predicate, *how, amount, known)?;
                    if update.declared.is_none() {
                        // Two new numbers for one counter would both be facts.
                        if updates.iter().any(|own| own.fact == update.fact) {
                            return Err(surprise());
                        }
                        additions.push(update.fact);
                    }
                    updates.push(update);
                }
                Change::Conditional(address) => {
                    conditionals.push(self.task.node_after(origin, *address, known.clone()))
                }
            }
        }
        // Each fact is named once, and one that is both removed and added is only added.
        let mut named = FxHashSet::default();
        additions.retain(|fact| named.insert(*fact));
        removals.retain(|fact| named.insert(*fact));
        let is_plain = named.len() <= MOST_PLAIN
            && sweeps.is_empty()
            && conditionals.is_empty()
            && updates.is_empty();
        let (cost, price) = action.map_or(Ok((0.0, 0)), |action| {
            self.price(code, action, known).map_err(|fault| blame(fault, action.span))
        })?;
        let is_vetoable =
            action.is_some_and(|own| may_forbid(program, Subject::Action, &own.head.term));
        let task = &mut *self.task;
        let mut bounds = [task.effects.len() as u32; 5];
        for (index, part) in parts.into_iter().enumerate() {
            task.effects.extend(part);
            bounds[index + 1] = task.effects.len() as u32;
        }
        let shifts = [task.updates.len(), task.updates.len() + updates.len()].map(|own| own as u32);
        task.extra_bytes += footprint(&updates);
        task.updates.extend(updates);
        task.operators.push(Operator { cost, node, bounds, shifts, price, is_vetoable, is_plain });
        Ok(Kind::Does(task.operators.len() as u32 - 1))
    }

    /// A symbol that stands anywhere but in arithmetic.
    fn symbol_in_effects(
        &self,
        changes: &[Change],
        action: Option<&Action>,
        known: &Bindings,
    ) -> Option<Term> {
        if known.iter().all(|value| marks::marks(value) & SYMBOL == 0) {
            return None;
        }
        let inside = |term: &Term| symbol_in(&bindings::fill(term, known));
        let in_sum = |sum: &Node| self.symbol_in_names(&bindings::fill(&sum.term, known)).cloned();
        let in_change = |change: &Change| match change {
            Change::Add { pattern, .. } => inside(&pattern.term),
            Change::Remove { pattern, .. } => inside(pattern),
            Change::Update { name, amount, .. } => inside(name).or_else(|| in_sum(amount)),
            Change::Conditional(_) => None,
        };
        changes.iter().find_map(in_change).or_else(|| {
            let mut named = [&action?.head].into_iter().chain(&action?.claims);
            named.find_map(|own| inside(&own.term)).or_else(|| action?.prices().find_map(in_sum))
        })
    }

    fn effect(&mut self, fact: Term, predicate: PredId) -> Result<FactId, Fault> {
        self.prover.machine.charge(u64::from(fact.size()))?;
        Ok(self.task.fluents.fact(fact, predicate))
    }

    fn update(
        &mut self,
        name: &Term,
        predicate: PredId,
        how: How,
        amount: &Node,
        known: &Bindings,
    ) -> Result<Update, Fault> {
        let (span, value) = (amount.span(), bindings::fill(&amount.term, known));
        let mut declared = None;
        if self.prover.machine.is_quantity(predicate) {
            if !name.is_ground() {
                return Err(unbound_name(&self.cast().reveal(name)).at(span));
            }
            let (starts, bounds) = (
                self.prover.machine.starts(predicate, name),
                self.prover.machine.bounds_of(predicate, name),
            );
            declared = Some(Arc::new(Declared {
                starts,
                bounds: bounds.try_map(|own| self.formula(&own.term))?,
            }));
            self.task.extra_bytes += Declared::BYTES;
        } else if !name.is_ground()
            || (Number::of(&value).is_none() && marks::inside_symbol(&value).is_none())
        {
            return Err(surprise());
        }
        let amount = if how == How::Reset {
            Formula::Constant(Number::Int(0))
        } else {
            self.formula(&value)?
        };
        Ok(Update { fact: self.task.fluents.amount(name, predicate), how, amount, span, declared })
    }

    /// The cost of an action, or else the number of a formula for it.
    fn price(
        &mut self,
        code: &Code,
        action: &Action,
        known: &Bindings,
    ) -> Result<(f64, u32), Fault> {
        let Some(written) = action.prices().next() else { return Ok((1.0, 0)) };
        self.foresee(code, &written.term, known)?;
        let expression = bindings::fill(&written.term, known);
        match self.formula(&expression)? {
            Formula::Constant(number) => Ok((action.cost_from(number)?, 0)),
            Formula::Broken(fault) => Err(fault.at(written.span())),
            formula => {
                self.task.formulas.push((expression, formula));
                Ok((f64::NAN, self.task.formulas.len() as u32 - 1))
            }
        }
    }

    /// What an operator costs in the imagined world.
    #[inline]
    pub fn cost(&mut self, id: OperatorId) -> Result<f64, Fault> {
        let cost = self.task.operators[id as usize].cost;
        if cost.is_nan() { self.varying_cost(id) } else { Ok(cost) }
    }

    #[inline(never)]
    fn varying_cost(&mut self, id: OperatorId) -> Result<f64, Fault> {
        let formula = self.task.formulas[self.task.operators[id as usize].price as usize].1.clone();
        let action = self.action(id);
        let span = action.prices().next().map_or(action.span, Node::span);
        action.cost_from(self.evaluate(&formula).map_err(|fault| fault.at(span))?)
    }

    /// The action that an operator is, with the stand-in for the actor if the graph has that.
    pub fn head(&self, id: OperatorId) -> Term {
        let origin = &self.task.origins[self.task.operators[id as usize].node];
        bindings::fill(&self.action(id).head.term, &origin.bindings)
    }

    /// Those of `roots` that can come to the same action as `id`, each narrowed to it where that is safe.
    pub fn roots_for(&mut self, id: OperatorId, roots: &[NodeId]) -> SmallVec<[NodeId; 1]> {
        let own = self.task.origins[self.task.operators[id as usize].node].clone();
        let (code, named) = (self.task.code(&own), self.action(id).head.term.variables());
        let narrow = |root: &NodeId| {
            let root =
                Some(self.task.origins[*root].clone()).filter(|root| root.code == own.code)?;
            let mut values = bindings::Values::new();
            for &variable in named.iter().filter(|variable| code.may_bind_early(**variable)) {
                let (given, value) =
                    (&root.bindings[variable as usize], &own.bindings[variable as usize]);
                if value.is_ground() && !bindings::match_into(given, value, &mut values) {
                    return None;
                }
            }
            Some(self.task.node_after(
                &root,
                root.address,
                bindings::extend(&root.bindings, &values),
            ))
        };
        roots.iter().filter_map(narrow).collect()
    }

    /// The step for an operator. A variable that has a symbol for its value is left unbound.
    pub fn step_for(&self, id: OperatorId, cost: f64) -> Step {
        let (action, cast) = (self.action(id), self.cast());
        let all = &self.task.origins[self.task.operators[id as usize].node].bindings;
        let own = &all[..action.variables.len()];
        let is_closed = own.iter().all(|value| value.variable_bound() as usize <= own.len());
        let value = |(number, value): (u32, &Term)| match marks::marks(value) {
            0 => value.clone(),
            marks if marks & SYMBOL != 0 => Term::Var(number),
            _ => cast.reveal(value),
        };
        let bindings: Bindings = (0..).zip(if is_closed { own } else { all }).map(value).collect();
        let declaration = self.declaration(id);
        Step { declaration, action: bindings::fill(&action.head.term, &bindings), bindings, cost }
    }
}

fn unbound_effect(fact: &Term, span: Span) -> Fault {
    let message = format!("a plan would add {}, which has an argument with no value", fact.brief());
    let help = "an added fact must be ground: bind each of its variables in needs".to_owned();
    blame(Fault::script("unbound-effect", message, help), span)
}
