//! Running ahead through the goals that are the same in every imagined world, so that a search
//! meets only the tests that can differ.

use smallvec::{SmallVec, smallvec};

use super::formula::Comparison;
use super::task::{Kind, NodeId, Origin};
use super::walk::Walker;
use crate::footprint::Footprint;
use crate::limits::Limit;
use crate::planner::analysis::{Address, Code, Instruction, Native, Stretch, is_affected};
use crate::planner::bindings::{self, Bindings, Values};
use crate::planner::calls::{self, Query};
use crate::planner::marks::{self, STAND_IN, SYMBOL, UNKNOWN};
use crate::planner::prover::{is_scripts, is_surprise};
use crate::solver::{Fault, FaultKind, Number, PredId, without_value};
use crate::term::Term;

/// How many goals one node runs ahead through, and how much work each may take. A search may never
/// come to them, so they must be cheap.
const MOST_AHEAD: usize = 96;
const WORK_AHEAD: u64 = 20_000;
/// A larger expression is not kept as a symbol.
const LARGEST_SYMBOL: u32 = 128;

/// What one instruction comes to.
enum Ahead {
    /// These places follow, in every imagined world and for every actor.
    Ways(SmallVec<[(Address, Bindings); 2]>),
    /// It needs the value of this symbol.
    Split(Term),
    /// It is a comparison, of two sides, that differs between imagined worlds.
    Compare(Term, Option<[bool; 3]>),
    /// Its answers may differ between searches.
    Ask(Term),
    /// It needs a node of its own.
    Stop,
}

fn way(address: Address, known: Bindings) -> Ahead {
    Ahead::Ways(smallvec![(address, known)])
}

impl Walker<'_, '_> {
    /// Works out a node that is at a fixed goal, a look-up of an amount, or a disjunction.
    pub(super) fn run_ahead(
        &mut self,
        node: NodeId,
        origin: &Origin,
        code: &Code,
    ) -> Result<Kind, Fault> {
        let ways = match self.step(node, code, origin.address, &origin.bindings)? {
            Ahead::Ways(ways) => ways,
            other => return self.kind_for(other, origin, code),
        };
        let (mut pending, mut ends, mut count) = (ways.into_vec(), Vec::new(), 0);
        pending.reverse();
        while let Some((address, known)) = pending.pop() {
            count += 1;
            self.prover
                .machine
                .allow(WORK_AHEAD.min(self.prover.machine.limits.turn_work), Limit::TurnWork);
            let step = if count <= MOST_AHEAD {
                self.step(node, code, address, &known)
            } else {
                Ok(Ahead::Stop)
            };
            match step {
                Ok(Ahead::Ways(ways)) => pending.extend(ways.into_iter().rev()),
                Err(fault) if matches!(fault.kind, FaultKind::Interrupted) => return Err(fault),
                _ => ends.push(self.task.node_after(origin, address, known)),
            }
        }
        Ok(self.task.any(&ends))
    }

    fn kind_for(&mut self, step: Ahead, origin: &Origin, code: &Code) -> Result<Kind, Fault> {
        let (Instruction::Fixed(stretch) | Instruction::Amount(stretch, _)) =
            &code.instructions[origin.address as usize]
        else {
            return Ok(Kind::Open);
        };
        let span = stretch.whole.span();
        Ok(match step {
            Ahead::Split(symbol) => self.split_on(symbol)?,
            Ahead::Compare(goal, outcomes) => {
                let hash = goal.fingerprint() as u32;
                let is_same = |(own, test): &(Term, Comparison)| *own == goal && test.span == span;
                let id = match self.task.comparisons.find(hash, is_same) {
                    Some(id) => id,
                    None => {
                        let sides =
                            [self.formula(&goal.args()[0])?, self.formula(&goal.args()[1])?];
                        let (is_exact, outcomes) =
                            (outcomes.is_none(), outcomes.unwrap_or([false, true, false]));
                        self.task
                            .comparisons
                            .push(hash, (goal, Comparison { sides, outcomes, is_exact, span }))
                    }
                };
                Kind::Compare(
                    id,
                    self.task.node_after(origin, stretch.next, origin.bindings.clone()),
                )
            }
            Ahead::Ask(goal) => Kind::Ask(self.task.calls.call(Query {
                goal: goal.renumbered(),
                span,
                most: stretch.most,
                predicates: stretch.predicates.clone(),
                is_volatile: stretch.is_volatile,
            })),
            Ahead::Ways(_) | Ahead::Stop => Kind::Open,
        })
    }

    pub(super) fn split_on(&mut self, symbol: Term) -> Result<Kind, Fault> {
        let formula = self.formula(&symbol)?;
        self.task.formulas.push((symbol, formula));
        Ok(Kind::Split(self.task.formulas.len() as u32 - 1))
    }

    /// What the instruction at `address` comes to. If that is a list of ways, `node` depends on it.
    fn step(
        &mut self,
        node: NodeId,
        code: &Code,
        address: Address,
        known: &Bindings,
    ) -> Result<Ahead, Fault> {
        let (stretch, amount) = match &code.instructions[address as usize] {
            Instruction::Any(branches) => {
                return Ok(Ahead::Ways(branches.iter().map(|own| (*own, known.clone())).collect()));
            }
            Instruction::Fixed(stretch) => (stretch, None),
            Instruction::Amount(stretch, predicate) => (stretch, Some(*predicate)),
            _ => return Ok(Ahead::Stop),
        };
        let goal = bindings::fill(&stretch.whole.term, known);
        let marks = marks::marks(&goal);
        if let Some(apart) = stretch.apart {
            let is_plain = marks == 0 && !stretch.is_volatile;
            return match is_plain.then(|| self.solve_for_all(node, stretch, &goal, known)) {
                Some(Ok(ways @ Ahead::Ways(_))) => Ok(ways),
                Some(Err(fault)) if !is_scripts(&fault) && !is_surprise(&fault) => Err(fault),
                _ => Ok(way(apart, known.clone())),
            };
        } else if marks & UNKNOWN != 0 {
            return Ok(way(stretch.next, with_unknowns(&goal, known)));
        } else if let Some(predicate) = amount {
            return Ok(self.read_amount(stretch, predicate, &goal, known));
        }
        if let Some(native @ (Native::Is | Native::Compare(_))) = stretch.native
            && (marks & SYMBOL != 0
                || stretch.predicates.iter().any(|own| is_affected(self.prover, *own)))
        {
            self.foresee(code, &stretch.whole.term, known)?;
            return Ok(self.sum(stretch, native, goal, known));
        }
        if let Some(symbol) = (marks & SYMBOL != 0).then(|| marks::first_symbol(&goal)).flatten() {
            return Ok(Ahead::Split(symbol.clone()));
        }
        match stretch.native.and_then(|native| without_solver(native, &goal)) {
            Some(values) => Ok(Ahead::Ways(
                values.iter().map(|own| (stretch.next, bindings::extend(known, own))).collect(),
            )),
            None if marks & STAND_IN != 0 || stretch.is_volatile => Ok(Ahead::Ask(goal)),
            None => self.solve_for_all(node, stretch, &goal, known),
        }
    }

    /// Has the solver answer a goal that does not mention the actor, unless its answers do.
    fn solve_for_all(
        &mut self,
        node: NodeId,
        stretch: &Stretch,
        goal: &Term,
        known: &Bindings,
    ) -> Result<Ahead, Fault> {
        let (span, width) = (stretch.whole.span(), bindings::width(known));
        let most = if goal.is_ground() { 1 } else { stretch.most };
        let all = self
            .prover
            .foreseeing(&stretch.predicates, |own| own.solutions(goal, span, width, most))?;
        let (task, cast) = (&mut *self.task, &self.setting.cast);
        if cast.is_shared {
            let actor = cast.actor.fingerprint();
            if calls::is_partial(&all) || calls::names_in(&all).any(|own| own == actor) {
                return Ok(Ahead::Ask(goal.clone()));
            }
            for name in calls::names_in(&all) {
                let nodes = task.mentions.entry(name).or_default();
                if nodes.last() != Some(&node) {
                    task.extra_bytes += if nodes.is_empty() { 40 } else { 4 };
                    nodes.push(node);
                }
            }
        }
        for &predicate in &*stretch.predicates {
            let group = task.fluents.group(predicate);
            let dependents = &mut task.fluents.groups[group as usize].dependents;
            if dependents.last() != Some(&node) {
                dependents.push(node);
                task.extra_bytes += NodeId::BYTES;
            }
        }
        task.extra_bytes += calls::bytes_of(&all);
        Ok(Ahead::Ways(
            all.iter().map(|own| (stretch.next, bindings::extend(known, own))).collect(),
        ))
    }

    fn read_amount(
        &mut self,
        stretch: &Stretch,
        predicate: PredId,
        goal: &Term,
        known: &Bindings,
    ) -> Ahead {
        let Some((name, value)) = without_value(goal).filter(|(name, _)| name.is_ground()) else {
            return Ahead::Stop;
        };
        if let Some(symbol) = marks::first_symbol(&name) {
            return Ahead::Split(symbol.clone());
        }
        let fact = self.task.fluents.amount(&name, predicate);
        self.unify_with_sum(
            stretch,
            value,
            marks::symbol(self.task.fluents.term(fact).clone()),
            known,
        )
    }

    fn sum(&mut self, stretch: &Stretch, native: Native, goal: Term, known: &Bindings) -> Ahead {
        let large = marks::first_symbol(&goal)
            .filter(|_| native == Native::Is && goal.size() > LARGEST_SYMBOL);
        match (self.symbol_in_names(&goal).or(large), native, goal.args()) {
            (Some(symbol), ..) => Ahead::Split(symbol.clone()),
            (_, Native::Compare(outcomes), _) => Ahead::Compare(goal, Some(outcomes)),
            (_, _, [result, sum]) if sum.is_ground() => {
                self.unify_with_sum(stretch, result, marks::symbol(sum.clone()), known)
            }
            // It is an error, which comparing raises too.
            (_, _, args) => {
                Ahead::Compare(Term::compound("=", [args[1].clone(), args[1].clone()]), None)
            }
        }
    }

    fn unify_with_sum(
        &mut self,
        stretch: &Stretch,
        value: &Term,
        symbol: Term,
        known: &Bindings,
    ) -> Ahead {
        let is_number = Number::of(&self.cast().reveal(value)).is_some();
        match value {
            Term::Var(own) => {
                way(stretch.next, bindings::extend(known, &smallvec![(*own, symbol)]))
            }
            _ if is_number
                || value == marks::stand_in()
                || marks::inside_symbol(value).is_some() =>
            {
                Ahead::Compare(Term::compound("=", [symbol, value.clone()]), None)
            }
            _ => Ahead::Ways(SmallVec::new()),
        }
    }
}

/// The solution of a unification or of a test of identity, if that is plain to see.
fn without_solver(native: Native, goal: &Term) -> Option<Option<Values>> {
    let [a, b] = goal.args() else { return None };
    let unify = || match (a, b) {
        (pattern, value) | (value, pattern) if value.is_ground() => {
            Some(bindings::matching(pattern, value))
        }
        (Term::Var(own), value) | (value, Term::Var(own))
            if value.occurrences().all(|other| other != *own) =>
        {
            Some(Some(smallvec![(*own, value.clone())]))
        }
        _ => None,
    };
    match native {
        Native::Unify => unify(),
        Native::Differ => unify().map(|values| values.is_none().then(Values::new)),
        Native::Same(wanted) => Some(((a == b) == wanted).then(Values::new)),
        Native::Is | Native::Compare(_) => None,
    }
}

/// `known`, after `goal` has given unknown values to its unbound variables.
pub(in crate::planner) fn with_unknowns(goal: &Term, known: &Bindings) -> Bindings {
    let unbound = goal.variables().into_iter();
    bindings::extend(known, &unbound.map(|number| (number, marks::unknown().clone())).collect())
}
