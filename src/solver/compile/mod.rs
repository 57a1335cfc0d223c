//! Compiling one clause: to a list of goals, to a home for each variable, to instructions.
//!
//! These passes recur, so they give up on a clause that nests deeply, or that needs more
//! registers than there are. Such a clause is interpreted from its term.

mod allocate;
mod emit;
mod lower;
mod operands;

pub(super) use lower::{Test, test_named};

use super::code::{Address, Instruction, MOST_ARGUMENTS};
use super::{Cell, Fault, Machine};
use crate::diagnostic::Span;
use crate::term::{Node, Term};

/// The deepest nesting of terms, and of control constructs, that is compiled.
const MOST_DEPTH: usize = 48;
const MOST_VARIABLES: u32 = 4096;

/// The name space in which a clause's goals are looked up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Script,
    Library,
}

/// The clause cannot be compiled.
struct TooLarge;

/// The head and the body of a clause. A fact's body is `true`.
pub(super) fn split_clause(clause: &Node) -> (Node, Node) {
    match clause.term.is(":-", 2) {
        true => (clause.arg(0), clause.arg(1)),
        false => (clause.clone(), Node::at(Term::atom("true"), clause.span())),
    }
}

/// Whether a cut in `body` could commit the clause that it is in.
pub(crate) fn has_cut(body: &Term) -> bool {
    let joins = |term: &Term| matches!(term.parts(), Some(("," | ";" | "->" | "*->", [_, _])));
    body.subterms(joins).any(|goal| goal.is("!", 0))
}

impl Machine {
    pub(super) fn compile(&mut self, clause: &Node, scope: Scope) -> Result<Address, Fault> {
        let (head, body) = split_clause(clause);
        if let Some(entry) = self.try_compile(head.term.args(), &body, scope) {
            return Ok(entry);
        }
        let whole = self.template(&Term::compound(":-", [head.term, body.term]))?;
        self.code.terms.push(whole);
        Ok(self.code.emit(Instruction::Interpret(self.code.terms.len() as u32 - 1)))
    }

    /// Compiles a goal as the body of a clause whose arguments are its variables.
    pub(super) fn compile_query(&mut self, goal: &Node, variables: &[u32]) -> Option<Address> {
        let parameters: Vec<Term> = variables.iter().map(|number| Term::Var(*number)).collect();
        self.try_compile(&parameters, goal, Scope::Script)
    }

    fn try_compile(&mut self, head: &[Term], body: &Node, scope: Scope) -> Option<Address> {
        let variables = head.iter().chain([&body.term]).map(Term::variable_bound).max()?;
        if head.len() > MOST_ARGUMENTS || variables > MOST_VARIABLES {
            return None;
        }
        let start = self.code.end();
        let compiled = lower::lower(self, body, variables, scope).and_then(|body| {
            let homes = allocate::allocate(head, &body)?;
            emit::emit(self, head, &body, homes)
        });
        if compiled.is_err() {
            self.code.retract(start);
        }
        self.code.place(Span::NOWHERE);
        compiled.ok().map(|()| start)
    }

    /// The one cell that is this term, if there is one. Its atom is kept for good.
    pub(super) fn constant_for(&mut self, term: &Term) -> Option<Cell> {
        match term {
            Term::Int(value) => Cell::small(*value),
            Term::Atom(name) => Some(Cell::atom(self.facts.atoms.pinned(name))),
            Term::Str(text) => Some(Cell::string(self.facts.atoms.pinned(text))),
            _ => None,
        }
    }
}
