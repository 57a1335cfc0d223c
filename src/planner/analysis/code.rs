//! An action or a condition as instructions, which the grounder runs ahead of time.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::demand::{Demand, Filter};
use super::domains::Domain;
use super::form::Native;
use super::purity::Variables;
use crate::diagnostic::Span;
use crate::footprint::footprints;
use crate::solver::{How, PredId};
use crate::term::{Node, Term, mix};

/// The index of an instruction.
pub(in crate::planner) type Address = u32;

#[derive(Default)]
pub(in crate::planner) struct Code {
    pub instructions: Vec<Instruction>,
    pub start: Address,
    /// How many variables it has, counting those of the rules that were opened up.
    pub variables: usize,
    /// The action that it was made from, if it is not a bare condition.
    pub declaration: Option<u32>,
    /// A bit for each variable that its order takes to have a value from the start.
    pub expected: u64,
    /// The variables that take their values from a domain.
    pub free: Vec<(u32, Domain)>,
    /// The predicates that it reads or changes, sorted, and the counters among them.
    pub predicates: Vec<PredId>,
    pub counters: Vec<PredId>,
    /// Each value in the facts that it adds comes from some fact, so they cannot be endless.
    pub adds_known_values: bool,
    /// Any fact at all can matter to it.
    pub is_unknown: bool,
    pub(super) names: Names,
    pub(super) demand: Demand,
    pub(super) outcomes: Vec<PossibleChange>,
    /// The variables that have a ground value whenever `needs` holds.
    pub(super) bound: Variables,
    /// Variables that are tested while they may be unbound, so binding them early is not safe.
    pub(super) tested: Variables,
}

pub(in crate::planner) enum Instruction {
    /// Goes on with each fact that matches.
    Fact {
        pattern: Term,
        predicate: PredId,
        next: Address,
    },
    /// Looks up the value of a quantity or a counter.
    Amount(Stretch, PredId),
    /// Goes on with each value for a free argument.
    Value {
        variable: u32,
        domain: Domain,
        next: Address,
    },
    /// Goes on with each solution. Only arithmetic on amounts differs between imagined worlds.
    Fixed(Stretch),
    /// Goes on with each solution in the imagined world.
    Open(Stretch),
    Any(Vec<Address>),
    /// Goes on if `test`, which needs only these variables, comes to no end.
    Unless {
        test: Address,
        variables: Vec<u32>,
        next: Address,
    },
    /// Goes on from the first `Commit` that `test` comes to, or else from `otherwise`.
    First {
        test: Address,
        otherwise: Address,
    },
    Commit(Address),
    /// The end of a condition.
    Holds,
    /// The end of an action's `needs`.
    Act(Vec<Change>),
    /// The end of the condition of an effect.
    Cause(Vec<Change>),
}

footprints!(Instruction = 96);

/// Goals in a row that are left to the solver.
pub(in crate::planner) struct Stretch {
    /// Their conjunction.
    pub whole: Node,
    pub native: Option<Native>,
    /// Where the same goals start one by one, if there are several.
    pub apart: Option<Address>,
    pub predicates: Arc<[PredId]>,
    /// It can read more than `predicates`.
    pub is_unknown: bool,
    pub is_volatile: bool,
    /// How many solutions what follows can use.
    pub most: usize,
    pub next: Address,
}

pub(in crate::planner) enum Change {
    Add {
        pattern: Node,
        predicate: PredId,
    },
    /// `sweep` finds the facts to remove when the pattern is not ground.
    Remove {
        pattern: Term,
        predicate: PredId,
        sweep: Option<Address>,
    },
    Update {
        name: Term,
        predicate: PredId,
        how: How,
        amount: Node,
    },
    /// The changes of every `Cause` that this comes to.
    Conditional(Address),
}

/// A change that an action may make, with the fixed conditions of the effect that holds it.
pub(super) struct PossibleChange {
    pub pattern: Term,
    pub predicate: PredId,
    pub direction: Direction,
    pub filters: Vec<Filter>,
}

pub(super) enum Direction {
    Adds(bool),
    /// How a quantity or a counter changes, and by what amount.
    Moves(How, Term),
}

/// The constants and the shapes that some code compares values with. An actor that is among them
/// cannot be replaced by the stand-in.
#[derive(Clone, Default)]
pub(super) struct Names(FxHashSet<u64>);

impl Names {
    /// Adds what is inside each argument of `goal`.
    pub fn add_arguments(&mut self, goal: &Term) {
        goal.args().iter().for_each(|arg| self.add(arg));
    }

    pub fn add(&mut self, value: &Term) {
        let key =
            |part: &Term| if part.is_ground() { Some(part.fingerprint()) } else { shape(part) };
        self.0.extend(value.subterms(|_| true).filter_map(key));
    }

    pub fn add_all(&mut self, others: &Names) {
        self.0.extend(&others.0);
    }

    pub fn has(&self, actor: &Term) -> bool {
        self.0.contains(&actor.fingerprint())
            || shape(actor).is_some_and(|own| self.0.contains(&own))
    }
}

fn shape(term: &Term) -> Option<u64> {
    let (name, arity) = term.functor().filter(|(_, arity)| *arity > 0)?;
    Some(mix(Term::Atom(name.clone()).fingerprint(), !(arity as u64)))
}

impl Code {
    /// Whether the condition at `address` is one fact, and nothing more.
    pub fn is_one_look_up(&self, address: Address) -> bool {
        let is_end =
            |next: &Address| matches!(self.instructions[*next as usize], Instruction::Holds);
        matches!(&self.instructions[address as usize], Instruction::Fact { next, .. } if is_end(next))
    }

    /// Whether it changes an amount inside an `if` or an `each`.
    pub fn has_conditional_update(&self) -> bool {
        let is_update = |change: &Change| matches!(change, Change::Update { .. });
        let updates =
            |own: &Instruction| matches!(own, Instruction::Cause(all) if all.iter().any(is_update));
        self.instructions.iter().any(updates)
    }

    pub fn may_bind_early(&self, variable: u32) -> bool {
        !self.tested.contains(&variable)
    }

    /// Whether no action can help to keep this protected condition.
    pub fn only_watches(&self) -> bool {
        !self.is_unknown && self.demand.only_watches()
    }
}

impl Stretch {
    /// The conjunction of `goals`, at the place of the last.
    pub fn join(goals: &[Node]) -> Node {
        let terms = goals.iter().rev().map(|goal| goal.term.clone());
        let whole = terms.reduce(|rest, goal| Term::compound(",", [goal, rest]));
        let span = goals.last().map_or(Span::NOWHERE, Node::span);
        Node::at(whole.unwrap_or_else(|| Term::atom("true")), span)
    }
}
