//! The machine that every world starts as a copy of, so that the library is read only once.

use std::sync::{Arc, LazyLock};

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use super::code::Instruction;
use super::compile::split_clause;
use super::predicates::{Definition, Known};
use super::{Access, Cell, Flags, Machine, builtins, library, primitives};
use crate::diagnostic::Span;
use crate::limits::Limits;
use crate::syntax::{DoubleQuotes, Form, ReadOptions, Reader};
use crate::term::Node;
use crate::term::operators::Operators;

const CONTROL: (&str, &str) = ("control.pl", include_str!("control.pl"));
/// The most arguments that `call/N` adds to its goal.
const MOST_EXTRA: u8 = 10;

impl Machine {
    pub fn new(limits: Limits, seed: u64) -> Machine {
        static PROTOTYPE: LazyLock<Machine> = LazyLock::new(Machine::with_library);
        Machine { limits, random: Xoshiro256PlusPlus::seed_from_u64(seed), ..PROTOTYPE.clone() }
    }

    fn with_library() -> Machine {
        let mut m = Machine::bare();
        for (name, arity, builtin) in primitives::ALL.iter().copied().chain(builtins::all()) {
            m.define(&name.into(), arity, Definition::Builtin(builtin));
        }
        let calls = (0..=MOST_EXTRA).map(|n| ("call", n as usize + 1, Instruction::Meta(n)));
        let others = [
            ("catch", 3, Instruction::Catch),
            ("$clause", 2, Instruction::Inspect(false)),
            ("$retract", 2, Instruction::Inspect(true)),
            ("$unfiltered", 1, Instruction::Unfiltered),
        ];
        for (name, arity, instruction) in calls.chain(others) {
            m.define(&name.into(), arity, Definition::Instruction(instruction));
        }
        for (name, text) in [&CONTROL].into_iter().chain(library::SOURCES) {
            m.read_library(name, text);
        }
        let hide = m.define(&"$hide".into(), 2, Definition::Hides(Vec::new()));
        let mut known = |name: &str, arity| {
            let functor = m.pinned_functor(&name.into(), arity);
            m.predicates.in_library(functor).expect("control.pl defines it")
        };
        m.predicates.known = Known {
            body: known("$body", 2),
            catching: known("$catching", 2),
            answers: known("$answers", 3),
            visible: known("$visible", 1),
            hide,
        };
        m.settle_library();
        m
    }

    /// Reads a file of the library. It is part of this crate, so a fault in it is a bug.
    fn read_library(&mut self, file: &str, text: &str) {
        let operators = self.operators.clone();
        let (double_quotes, nesting) = (self.flags.double_quotes, self.limits.nesting);
        let options = ReadOptions { operators: &operators, double_quotes, nesting };
        let mut reader = Reader::new(0, text);
        while let Some(item) = reader.next(&options) {
            let clause = match item.map(|item| item.form) {
                Ok(Form::Clause(clause)) => Node::at(clause.term, Span::NOWHERE),
                Ok(_) => panic!("{file} has a declaration"),
                Err(errors) => panic!("{file} has a syntax error: {errors:?}"),
            };
            let head = split_clause(&clause).0.term;
            let (name, arity) = head.functor().expect("a clause of the library has a head");
            let functor = self.pinned_functor(name, arity);
            let id = self.predicates.in_library(functor);
            let id =
                id.unwrap_or_else(|| self.define(name, arity, Definition::Clauses(Arc::default())));
            match &mut self.predicates[id].definition {
                Definition::Clauses(clauses) => Arc::make_mut(clauses).push(clause),
                _ => panic!("{file} has a clause for the built-in {name}/{arity}"),
            }
        }
    }

    fn bare() -> Machine {
        Machine {
            limits: Limits::default(),
            operators: Operators::default(),
            flags: Flags { double_quotes: DoubleQuotes::String, unknown_fails: false },
            random: Xoshiro256PlusPlus::seed_from_u64(0),
            now: 0,
            myself: None,
            access: Access::Full,
            hiding: false,
            output: String::new(),
            output_total: 0,
            interrupt: None,
            journal: None,
            facts: Default::default(),
            predicates: Default::default(),
            code: Default::default(),
            work: Default::default(),
            collector: Default::default(),
            imagination: Default::default(),
            as_of: None,
            heap: Vec::new(),
            trail: Vec::new(),
            stack: Machine::empty_stack(),
            choices: Vec::new(),
            x: [Cell::NIL; 256],
            at: Default::default(),
            heap_floor: 0,
            stack_floor: 0,
            run: Default::default(),
            gathered: Default::default(),
            key: [Cell::NIL; 256],
            scratch: Default::default(),
        }
    }
}
