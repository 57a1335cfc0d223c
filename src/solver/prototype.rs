//! The machine that every world starts as a copy of, so that the library is read only once.

use std::sync::{Arc, LazyLock};

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use super::code::Instruction;
use super::predicates::{Definition, Known};
use super::{Cell, Flags, Machine, Viewpoint, builtins, library, paths, primitives};
use crate::limits::Limits;
use crate::syntax::DoubleQuotes;
use crate::term::Atom;
use crate::term::operators::Operators;

/// The most arguments that `call/N` adds to its goal.
const MOST_EXTRA: u8 = 10;

impl Machine {
    pub fn new(limits: Limits, seed: u64) -> Machine {
        static PROTOTYPE: LazyLock<Machine> = LazyLock::new(Machine::with_library);
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Machine { limits, random, seed, ..PROTOTYPE.clone() }
    }

    fn with_library() -> Machine {
        let mut m = Machine::bare();
        let in_rust = primitives::ALL.iter().copied().chain(builtins::all());
        for (name, arity, builtin) in in_rust.chain(paths::builtins()) {
            m.define(&name.into(), arity, Definition::Builtin(builtin));
        }
        for (hook, (name, arity)) in
            (super::quantities::FIRST_HOOK + 1..).zip(super::quantities::HOOKS)
        {
            m.define(&name.into(), arity, Definition::Hook(hook));
        }
        for (name, arity) in super::beliefs::HELPERS {
            m.define(&name.into(), arity, Definition::Hook(super::beliefs::HOOK));
        }
        m.define(&"$text".into(), 3, Definition::Hook(super::words::HOOK));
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
        for (name, arity, text) in library::SOURCES.iter().copied().flat_map(library::skim) {
            m.add_library_clause(&name, arity, text);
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
            remembered: known("$remembered", 1),
            hide,
        };
        m.settle_library();
        m
    }

    fn add_library_clause(&mut self, name: &Atom, arity: usize, text: &'static str) {
        let functor = self.pinned_functor(name, arity);
        let id = self.predicates.in_library(functor);
        let id =
            id.unwrap_or_else(|| self.define(name, arity, Definition::Clauses(Arc::default())));
        match &mut self.predicates[id].definition {
            Definition::Clauses(clauses) => Arc::make_mut(clauses).push(text),
            _ => panic!("the library has a clause for the built-in {name}/{arity}"),
        }
    }

    fn bare() -> Machine {
        Machine {
            limits: Limits::default(),
            operators: Operators::default(),
            flags: Flags { double_quotes: DoubleQuotes::String, unknown_fails: false },
            random: Xoshiro256PlusPlus::seed_from_u64(0),
            seed: 0,
            language: None,
            now: 0,
            viewpoint: Viewpoint::WORLD,
            hides: Default::default(),
            beliefs: Default::default(),
            ops: Default::default(),
            digest: None,
            output: String::new(),
            output_total: 0,
            interrupt: None,
            journal: None,
            facts: Default::default(),
            predicates: Default::default(),
            quantities: Default::default(),

            code: Default::default(),
            work: Default::default(),
            profile: None,
            inspected: 0,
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
