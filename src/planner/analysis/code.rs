//! An action or a condition as instructions, which the grounder runs ahead of time.

use super::domains::Domain;
use super::uses::{Uses, Variables};
use crate::diagnostic::Span;
use crate::solver::PredId;
use crate::term::{Node, Term};

/// The index of an instruction.
pub(super) type Address = u32;

pub(in crate::planner) struct Code {
    pub instructions: Vec<Instruction>,
    pub start: Address,
    /// How many variables it has, counting those of the rules that were opened up.
    pub variables: usize,
    /// The action that it was made from, if it is not a bare condition.
    pub declaration: Option<u32>,
    pub uses: Uses,
    /// The variables that have a ground value whenever `needs` holds.
    pub(super) bound: Variables,
    /// The variables that take their values from a domain.
    pub free: Vec<(u32, Domain)>,
}

pub(in crate::planner) enum Instruction {
    /// Goes on with each fact that matches.
    Fact {
        pattern: Term,
        predicate: PredId,
        next: Address,
    },
    /// Goes on with each value for a free argument.
    Value {
        variable: u32,
        domain: Domain,
        next: Address,
    },
    /// Goes on with each solution, which are the same in every imagined world.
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

/// Goals in a row that are left to the solver.
pub(in crate::planner) struct Stretch {
    pub goals: Vec<Node>,
    /// Their conjunction.
    pub whole: Node,
    pub predicates: Vec<PredId>,
    /// It can read more than `predicates`.
    pub is_unknown: bool,
    pub is_volatile: bool,
    /// What follows wants one solution at most.
    pub is_last: bool,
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
    /// The changes of every `Cause` that this comes to.
    Conditional(Address),
}

impl Code {
    /// Whether the condition at `address` is one fact, and nothing more.
    pub fn is_one_look_up(&self, address: Address) -> bool {
        let is_end =
            |next: &Address| matches!(self.instructions[*next as usize], Instruction::Holds);
        matches!(&self.instructions[address as usize], Instruction::Fact { next, .. } if is_end(next))
    }

    /// The predicates whose facts the grounder keeps track of for this code.
    pub fn predicates(&self) -> impl Iterator<Item = PredId> {
        self.instructions.iter().flat_map(|instruction| match instruction {
            Instruction::Fact { predicate, .. } => vec![*predicate],
            Instruction::Fixed(stretch) | Instruction::Open(stretch) => stretch.predicates.clone(),
            Instruction::Act(changes) | Instruction::Cause(changes) => {
                changes.iter().filter_map(Change::predicate).collect()
            }
            _ => Vec::new(),
        })
    }
}

impl Change {
    fn predicate(&self) -> Option<PredId> {
        match self {
            Change::Add { predicate, .. } | Change::Remove { predicate, .. } => Some(*predicate),
            Change::Conditional(_) => None,
        }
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
