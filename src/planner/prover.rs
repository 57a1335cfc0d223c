//! The planner's way to the solver: goals go in as terms, and their answers come out as terms.

use super::bindings::{self, Bindings, Values};
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::program::{Action, Program};
use crate::solver::{
    self, Access, Context, Fault, FaultKind, Looks, Machine, PredId, Vars, Viewpoint,
};
use crate::term::{Node, Term};

/// About how many bytes it takes to keep one part of an answer.
const BYTES_FOR_A_SUBTERM: u64 = 64;

pub(super) struct Prover<'a> {
    pub machine: &'a mut Machine,
    pub context: &'a mut dyn Context,
    pub program: &'a Program,
    /// Off only while finding out what stands in the way of a plan.
    pub heeds_vetoes: bool,
}

impl Looks for Prover<'_> {
    fn machine(&mut self) -> &mut Machine {
        self.machine
    }
}

impl<'a> Prover<'a> {
    pub fn new(
        machine: &'a mut Machine,
        context: &'a mut dyn Context,
        program: &'a Program,
    ) -> Prover<'a> {
        Prover { machine, context, program, heeds_vetoes: true }
    }

    /// Runs `work` reading only, and seeing the world as `actor` does.
    pub fn seen_by<T>(&mut self, actor: &Term, work: impl FnOnce(&mut Self) -> T) -> T {
        self.looking(Viewpoint::of(actor.clone(), Access::Read), work)
    }

    /// As [`Prover::seen_by`], and without counting the work against the turn that asked for it.
    pub fn searching<T>(&mut self, actor: &Term, work: impl FnOnce(&mut Self) -> T) -> T {
        let allowance = self.machine.allowance();
        self.allow_a_turn();
        let result = self.seen_by(actor, work);
        self.machine.restore_allowance(allowance);
        result
    }

    /// Allows what follows as much work as one turn.
    pub fn allow_a_turn(&mut self) {
        self.machine.allow(self.machine.limits.turn_work, Limit::TurnWork);
    }

    /// Counts `work` that no limit on a turn applies to.
    pub fn charge(&mut self, work: u64) -> Result<(), Fault> {
        self.machine.allow(self.machine.limits.turn_work.saturating_add(work), Limit::TurnWork);
        self.machine.charge(work)
    }

    /// Runs `work`, and then drops the cells and bindings that it made.
    pub fn briefly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.machine.mark();
        let result = work(self);
        self.machine.release(mark);
        result
    }

    /// Runs `work`, which the analysis takes to read no quantity but those among `predicates`.
    pub fn foreseeing<T>(
        &mut self,
        predicates: &[PredId],
        work: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let before = self.machine.other_quantity_reads(predicates);
        let result = work(self);
        if self.machine.other_quantity_reads(predicates) == before {
            result
        } else {
            Err(surprise())
        }
    }

    /// Up to `most` solutions of `goal`. Variables that they bring in are numbered from `width`.
    pub fn solutions(
        &mut self,
        goal: &Term,
        span: Span,
        width: u32,
        most: usize,
    ) -> Result<Vec<Values>, Fault> {
        let Prover { machine, context, .. } = self;
        let mark = machine.mark();
        let mut solve = || {
            let (mut vars, mut solutions) = (Vars::new(), Vec::new());
            let cell = machine.put(goal, &mut vars)?;
            let variables = goal.variables();
            let mut room = machine.limits.memory_bytes / BYTES_FOR_A_SUBTERM;
            let mut found = machine.call(*context, cell, span)?;
            while found {
                machine.charge(bindings::work_to_bind(variables.len()))?;
                let values = read_values(machine, &variables, vars.clone(), width)?;
                let size: u64 = values.iter().map(|(_, value)| u64::from(value.size())).sum();
                room =
                    room.checked_sub(size + 3).ok_or_else(|| Fault::limit(Limit::MemoryBytes))?;
                solutions.push(values);
                found = solutions.len() < most && machine.next(*context, &mark)?;
            }
            Ok(solutions)
        };
        let solutions = solve();
        machine.release(mark);
        solutions.map_err(|fault| blame(fault, span))
    }

    /// The bindings after each of up to `most` solutions of `goal` under `known`.
    pub fn extensions(
        &mut self,
        goal: &Node,
        known: &Bindings,
        most: usize,
    ) -> Result<Vec<Bindings>, Fault> {
        let instance = bindings::fill(&goal.term, known);
        let most = if instance.is_ground() { 1 } else { most };
        let solutions = self.solutions(&instance, goal.span(), bindings::width(known), most)?;
        Ok(solutions.iter().map(|values| bindings::extend(known, values)).collect())
    }

    pub fn holds(&mut self, goal: &Node) -> Result<bool, Fault> {
        self.briefly(|prover| {
            let cell = prover.machine.put_fresh(&goal.term)?;
            prover.machine.call(prover.context, cell, goal.span())
        })
    }

    /// The bindings that make `pattern`, over `count` variables, equal to `other`, a term with
    /// variables of its own.
    pub fn unify(
        &mut self,
        pattern: &Term,
        count: usize,
        other: &Term,
    ) -> Result<Option<Bindings>, Fault> {
        self.machine.charge(bindings::work_to_bind(count))?;
        let unbound = bindings::unbound(count);
        if other.is_ground() {
            let values = bindings::matching(pattern, other);
            return Ok(values.map(|values| bindings::extend(&unbound, &values)));
        }
        let other = bindings::shifted(&other.renumbered(), count as u32);
        let width = other.variable_bound();
        let goal = Term::compound("=", [pattern.clone(), other]);
        let solution = self.solutions(&goal, Span::NOWHERE, width, 1)?.pop();
        Ok(solution.map(|values| bindings::extend(&unbound, &values)))
    }

    pub fn cost(&mut self, action: &Action, known: &[Term]) -> Result<f64, Fault> {
        let mut values = solver::Bindings::default();
        if action.prices().next().is_some() {
            values.reset_to(known, action.variables.len());
        }
        action.cost(self.machine, self.context, &values)
    }

    /// Makes the machine show the real world with these facts taken out and these put in.
    pub fn imagine(&mut self, removed: &[Term], added: &[Term]) -> Result<(), Fault> {
        self.briefly(|prover| {
            let mut put = |facts: &[Term]| -> Result<Vec<_>, Fault> {
                facts.iter().map(|fact| prover.machine.put_fresh(fact)).collect()
            };
            let (removed, added) = (put(removed)?, put(added)?);
            prover.machine.imagine(&removed, &added)
        })
    }

    /// Appends the real facts that match `pattern` and are not hidden.
    pub fn stored(&mut self, pattern: &Term, facts: &mut Vec<Term>) -> Result<(), Fault> {
        self.machine.stored(self.context, pattern, facts)
    }

    pub fn stop_imagining(&mut self) -> Result<(), Fault> {
        self.machine.imagine(&[], &[])
    }
}

fn read_values(
    machine: &mut Machine,
    variables: &[u32],
    mut vars: Vars,
    width: u32,
) -> Result<Values, Fault> {
    let mut values = Values::new();
    for &number in variables {
        let cell = machine.var(&mut vars, number);
        let value = machine.get(cell, &mut vars)?;
        let rename = |own| Term::Var(if variables.contains(&own) { own } else { own + width });
        let value = if value.is_ground() { value } else { value.substitute(rename) };
        if value != Term::Var(number) {
            values.push((number, value));
        }
    }
    Ok(values)
}

/// Gives `fault` the place `span`, unless it has a real one.
pub(super) fn blame(mut fault: Fault, span: Span) -> Fault {
    fault.span = fault.span.and_then(Span::known).or(span.known());
    fault
}

const SURPRISE: &str = "planner-surprised";

/// Not an error of the script's: the analysis took something for granted that is not so.
pub(super) fn surprise() -> Fault {
    Fault::script(SURPRISE, String::new(), String::new())
}

pub(super) fn is_surprise(fault: &Fault) -> bool {
    fault.wording.as_ref().is_some_and(|(code, ..)| *code == SURPRISE)
}

/// Whether this is an error that a script has raised.
pub(super) fn is_scripts(fault: &Fault) -> bool {
    matches!(fault.kind, FaultKind::Thrown(_)) && !is_surprise(fault)
}
