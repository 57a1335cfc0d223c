//! What is known of a condition's variables while it is compiled, and unifying with that knowledge.

use std::collections::BTreeMap;

use super::code::{Address, Formula, Op, Operand, PARTIAL, Register, UNBOUND};
use crate::facts::Cell;
use crate::solver::arithmetic::{Binary, Constant, Unary};
use crate::solver::{Machine, Number, PredId};
use crate::term::Term;

/// Bounds on one condition. Beyond any of them it is left to the solver.
const DEEPEST: usize = 48;
const MOST_EFFORT: u32 = 8_000;
const MOST_OPS: usize = 1_000;

/// Operations cannot do this as the solver would.
pub(super) struct Unfit;

pub(super) type Fit<T = ()> = Result<T, Unfit>;

/// What a variable stands for at one place in the code. One with no entry is unbound.
#[derive(Clone, PartialEq)]
enum Binding {
    Term(Term),
    Key(Register),
    Number(Register),
    /// The register may hold [`UNBOUND`] or [`PARTIAL`].
    Perhaps(Register),
}

/// The top of a term, with variables followed.
#[derive(Clone)]
pub(super) enum Symbol {
    Unbound(u32),
    Perhaps(u32, Register),
    Key(Register),
    Number(Register),
    /// Not a variable, though it may hold some.
    Term(Term),
}

/// All that is known at one place in the code.
#[derive(Clone, Default)]
pub(super) struct Knowledge {
    bindings: BTreeMap<u32, Binding>,
    /// The compound terms whose keys are in registers.
    built: Vec<(Term, Register)>,
    /// The facts that probes have found, each with the register that has its row.
    pub found: Vec<(PredId, Vec<Operand>, Register)>,
    /// No run comes here, as something before it always fails.
    pub is_unreachable: bool,
}

pub(super) struct Compiler<'m> {
    pub m: &'m mut Machine,
    pub ops: Vec<Op>,
    pub known: Knowledge,
    /// The rules that are being compiled in place, outermost first.
    pub open_rules: Vec<PredId>,
    /// Whether this place is inside `really`.
    pub is_real: bool,
    variables: u32,
    keys: usize,
    numbers: usize,
    depth: usize,
    effort: u32,
}

/// `term` with `offset` added to the number of each variable.
pub(super) fn shifted(term: &Term, offset: u32) -> Term {
    if offset == 0 { term.clone() } else { term.substitute(|number| Term::Var(number + offset)) }
}

impl Knowledge {
    /// Goes back to what was known of the variables `earlier`. Rows that were found stay so.
    pub fn unbind(&mut self, earlier: Knowledge) {
        (self.bindings, self.built) = (earlier.bindings, earlier.built);
    }
}

impl<'m> Compiler<'m> {
    pub fn new(m: &'m mut Machine) -> Compiler<'m> {
        Compiler {
            m,
            ops: Vec::new(),
            known: Knowledge::default(),
            open_rules: Vec::new(),
            is_real: false,
            variables: 0,
            keys: 0,
            numbers: 0,
            depth: 0,
            effort: 0,
        }
    }

    /// Runs `work` one level deeper. Every recursion of the compiler goes through here.
    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Fit<T>) -> Fit<T> {
        self.effort += 1;
        if self.depth >= DEEPEST || self.effort > MOST_EFFORT || self.is_too_long() {
            return Err(Unfit);
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub fn emit(&mut self, op: Op) -> usize {
        self.ops.push(op);
        self.ops.len() - 1
    }

    pub fn fail(&mut self) {
        self.emit(Op::Fail);
        self.known.is_unreachable = true;
    }

    /// The first of `count` new variables.
    pub fn new_variables(&mut self, count: u32) -> Fit<u32> {
        let end = self.variables.checked_add(count).ok_or(Unfit)?;
        Ok(std::mem::replace(&mut self.variables, end))
    }

    pub fn key_register(&mut self) -> Fit<Register> {
        self.keys += 1;
        Register::try_from(self.keys - 1).or(Err(Unfit))
    }

    pub fn has_perhaps(&self) -> bool {
        self.known.bindings.values().any(|binding| matches!(binding, Binding::Perhaps(_)))
    }

    pub fn number_register(&mut self) -> Fit<Register> {
        self.numbers += 1;
        Register::try_from(self.numbers - 1).or(Err(Unfit))
    }

    /// A new variable that stands for the key in `register`.
    pub fn key_variable(&mut self, register: Register) -> Fit<Term> {
        let variable = self.new_variables(1)?;
        self.bind_key(variable, register);
        Ok(Term::Var(variable))
    }

    /// A new variable that stands for the number in `register`.
    pub fn number_variable(&mut self, register: Register) -> Fit<Term> {
        let variable = self.new_variables(1)?;
        self.known.bindings.insert(variable, Binding::Number(register));
        Ok(Term::Var(variable))
    }

    fn bind_key(&mut self, variable: u32, register: Register) {
        self.known.bindings.insert(variable, Binding::Key(register));
    }

    pub fn bind_perhaps(&mut self, variable: u32, register: Register) {
        self.known.bindings.insert(variable, Binding::Perhaps(register));
    }

    pub fn follow(&self, term: &Term) -> Symbol {
        let mut term = term;
        while let Term::Var(variable) = term {
            match self.known.bindings.get(variable) {
                None => return Symbol::Unbound(*variable),
                Some(Binding::Key(register)) => return Symbol::Key(*register),
                Some(Binding::Number(register)) => return Symbol::Number(*register),
                Some(Binding::Perhaps(register)) => return Symbol::Perhaps(*variable, *register),
                Some(Binding::Term(value)) => term = value,
            }
        }
        Symbol::Term(term.clone())
    }

    /// As [`Compiler::follow`], but a variable that may have a value is required to.
    pub fn settle(&mut self, term: &Term) -> Symbol {
        let symbol = self.follow(term);
        let Symbol::Perhaps(variable, register) = symbol else { return symbol };
        self.emit(Op::Require(register));
        self.bind_key(variable, register);
        Symbol::Key(register)
    }

    /// Whether `term` holds an unbound variable for which `is_sought` is true.
    fn holds_unbound(&mut self, term: &Term, is_sought: &impl Fn(u32) -> bool) -> Fit<bool> {
        match self.follow(term) {
            Symbol::Unbound(variable) => Ok(is_sought(variable)),
            Symbol::Term(term) if !term.is_ground() => self.deeper(|c| {
                let holds = |found, arg| Ok(found || c.holds_unbound(arg, is_sought)?);
                term.args().iter().try_fold(false, holds)
            }),
            _ => Ok(false),
        }
    }

    pub fn is_ground(&mut self, term: &Term) -> Fit<bool> {
        Ok(!self.holds_unbound(term, &|_| true)?)
    }

    /// The key of a ground term.
    pub fn operand(&mut self, term: &Term) -> Fit<Operand> {
        let term = match self.settle(term) {
            Symbol::Unbound(_) | Symbol::Perhaps(..) => return Err(Unfit),
            Symbol::Key(register) => return Ok(Operand::register(register)),
            Symbol::Number(number) => {
                let register = self.key_register()?;
                self.emit(Op::Keep(number, register));
                return Ok(Operand::register(register));
            }
            Symbol::Term(term) => term,
        };
        let Some((name, _)) = term.functor().filter(|_| !term.is_ground()) else {
            return self.m.lasting_key(&term).map(Operand::constant).ok_or(Unfit);
        };
        if let Some((_, register)) = self.known.built.iter().find(|(built, _)| *built == term) {
            return Ok(Operand::register(*register));
        }
        if term.args().len() > usize::from(Register::MAX) {
            return Err(Unfit);
        }
        let args = self.deeper(|c| term.args().iter().map(|arg| c.operand(arg)).collect())?;
        let (name, register) = (self.m.facts.atoms.pinned(name), self.key_register()?);
        self.emit(Op::Build(name, args, register));
        self.known.built.push((term, register));
        Ok(Operand::register(register))
    }

    pub fn formula(&mut self, term: &Term) -> Fit<Formula> {
        match self.settle(term) {
            Symbol::Key(register) => Ok(Formula::Key(register.into())),
            Symbol::Number(register) => Ok(Formula::Number(register)),
            Symbol::Term(term) if let Some(id) = self.m.quantity_named(&term) => {
                let value = self.deeper(|c| c.amount(id, &term))?;
                self.formula(&value)
            }
            Symbol::Term(term) => self.deeper(|c| formula(&term, &mut |arg| c.formula(arg))),
            Symbol::Unbound(_) | Symbol::Perhaps(..) => Err(Unfit),
        }
    }

    /// Unifies now what can be, and emits the operations for the rest.
    pub fn unify(&mut self, left: &Term, right: &Term) -> Fit {
        match (self.settle(left), self.settle(right)) {
            _ if self.known.is_unreachable => {}
            (Symbol::Unbound(a), Symbol::Unbound(b)) if a == b => {}
            (Symbol::Unbound(a), Symbol::Unbound(b)) => {
                self.known.bindings.insert(a.max(b), Binding::Term(Term::Var(a.min(b))));
            }
            (Symbol::Unbound(variable), value) | (value, Symbol::Unbound(variable)) => {
                let binding = match value {
                    Symbol::Key(register) => Binding::Key(register),
                    Symbol::Number(register) => Binding::Number(register),
                    Symbol::Term(term) if !self.holds_unbound(&term, &|own| own == variable)? => {
                        Binding::Term(term)
                    }
                    _ => return Err(Unfit),
                };
                self.known.bindings.insert(variable, binding);
            }
            (Symbol::Term(a), Symbol::Term(b)) if a == b => {}
            (Symbol::Term(a), Symbol::Term(b)) => {
                if (a.is_ground() && b.is_ground()) || a.functor() != b.functor() {
                    self.fail();
                } else {
                    self.unify_all(a.args(), b.args())?;
                }
            }
            (Symbol::Number(_), Symbol::Term(term)) | (Symbol::Term(term), Symbol::Number(_))
                if term.as_float().is_none() =>
            {
                self.fail();
            }
            (Symbol::Key(register), Symbol::Term(term))
            | (Symbol::Term(term), Symbol::Key(register))
                if !term.is_ground() =>
            {
                self.split(register, &term)?;
            }
            _ => {
                let (a, b) = (self.operand(left)?, self.operand(right)?);
                self.emit(Op::Same(true, a, b));
            }
        }
        Ok(())
    }

    pub fn unify_all(&mut self, left: &[Term], right: &[Term]) -> Fit {
        self.deeper(|c| left.iter().zip(right).try_for_each(|(a, b)| c.unify(a, b)))
    }

    /// Unifies the key in `register` with a compound term.
    fn split(&mut self, register: Register, pattern: &Term) -> Fit {
        let (name, arity) = pattern.functor().ok_or(Unfit)?;
        let parts: Vec<Register> = (0..arity).map(|_| self.key_register()).collect::<Fit<_>>()?;
        let functor = self.m.pinned_functor(name, arity);
        self.emit(Op::Split(Operand::register(register), functor, parts[0]));
        let parts: Vec<Term> =
            parts.into_iter().map(|part| self.key_variable(part)).collect::<Fit<_>>()?;
        self.unify_all(&parts, pattern.args())
    }

    /// Compiles `count` alternatives, which are tried in order, and joins their ends.
    pub fn alternatives(
        &mut self,
        count: usize,
        mut alternative: impl FnMut(&mut Self, usize) -> Fit,
    ) -> Fit {
        let (before, older) = (self.known.clone(), self.variables);
        let (mut ends, mut is_open) = (Vec::new(), true);
        for index in 0..count {
            let start = self.ops.len();
            is_open = index + 1 < count;
            if is_open {
                self.emit(Op::Try(0));
            }
            self.known = before.clone();
            self.deeper(|c| alternative(c, index))?;
            if !self.known.is_unreachable {
                ends.push((self.emit(Op::Jump(0)), std::mem::take(&mut self.known)));
            }
            match &self.ops[start..] {
                [Op::Try(_), Op::Fail] => self.ops.truncate(start),
                _ if is_open => self.ops[start] = Op::Try(self.here()?),
                _ => {}
            }
        }
        if is_open {
            self.fail();
        }
        self.join(before, older, ends)
    }

    /// How many operations there are, without those that only count calls for the statistics.
    pub fn size(&self) -> usize {
        self.ops.iter().filter(|op| !matches!(op, Op::Count(_))).count()
    }

    fn is_too_long(&self) -> bool {
        self.ops.len() > MOST_OPS && self.size() > MOST_OPS
    }

    pub fn here(&self) -> Fit<Address> {
        Address::try_from(self.ops.len()).or(Err(Unfit))
    }

    /// Leads each end, which is a jump and what is known there, to one place. Each variable below
    /// `older` that any of them has bound gets one register for all.
    fn join(&mut self, before: Knowledge, older: u32, mut ends: Vec<(usize, Knowledge)>) -> Fit {
        if ends.len() <= 1 {
            let Some((jump, known)) = ends.pop() else { return Ok(()) };
            self.known = known;
            return self.land(&[jump]);
        }
        let bound = ends.iter().flat_map(|(_, known)| known.bindings.range(..older));
        let changed = bound.filter(|(variable, own)| before.bindings.get(variable) != Some(own));
        let mut changed: Vec<u32> = changed.map(|(variable, _)| *variable).collect();
        changed.sort_unstable();
        changed.dedup();
        let mut joined = before;
        for &variable in &changed {
            let binding = self.common_binding(&Term::Var(variable), &mut ends)?;
            joined.bindings.insert(variable, binding);
        }
        let mut jumps = Vec::new();
        for (jump, known) in ends.into_iter().rev() {
            if changed.is_empty() {
                jumps.push(jump);
                continue;
            }
            self.land(&[jump])?;
            self.known = known;
            for variable in &changed {
                self.carry(*variable, &joined.bindings[variable])?;
            }
            jumps.push(self.emit(Op::Jump(0)));
        }
        self.known = joined;
        self.land(&jumps)
    }

    /// Points the jumps here. One that would only skip itself goes.
    fn land(&mut self, jumps: &[usize]) -> Fit {
        if jumps.contains(&(self.ops.len() - 1)) {
            self.ops.pop();
        }
        let here = self.here()?;
        jumps.iter().filter(|jump| **jump < here.into()).for_each(|jump| {
            self.ops[*jump] = Op::Jump(here);
        });
        Ok(())
    }

    fn common_binding(&mut self, variable: &Term, ends: &mut [(usize, Knowledge)]) -> Fit<Binding> {
        let (mut is_number, mut is_ground) = (true, true);
        for (_, known) in ends {
            std::mem::swap(&mut self.known, known);
            let symbol = self.follow(variable);
            is_number &= match &symbol {
                Symbol::Term(term) => term.as_float().is_some(),
                other => matches!(other, Symbol::Number(_)),
            };
            is_ground &= !matches!(symbol, Symbol::Perhaps(..)) && self.is_ground(variable)?;
            std::mem::swap(&mut self.known, known);
        }
        Ok(match (is_number, is_ground) {
            (true, _) => Binding::Number(self.number_register()?),
            (_, true) => Binding::Key(self.key_register()?),
            _ => Binding::Perhaps(self.key_register()?),
        })
    }

    /// Puts the value that `variable` has here where `to` says.
    fn carry(&mut self, variable: u32, to: &Binding) -> Fit {
        let op = match *to {
            Binding::Number(to) => Op::Evaluate(self.formula(&Term::Var(variable))?, to),
            Binding::Key(to) | Binding::Perhaps(to) => Op::Move(self.outcome(variable)?, to),
            Binding::Term(_) => return Err(Unfit),
        };
        self.emit(op);
        Ok(())
    }

    /// The key of a variable's value, or else [`UNBOUND`] or [`PARTIAL`].
    pub fn outcome(&mut self, variable: u32) -> Fit<Operand> {
        let term = Term::Var(variable);
        let marker = |marker: Cell| Ok(Operand::constant(marker));
        match self.follow(&term) {
            Symbol::Unbound(own) if own == variable => marker(UNBOUND),
            Symbol::Perhaps(own, register) if own == variable => Ok(Operand::register(register)),
            _ if self.is_ground(&term)? => self.operand(&term),
            _ => marker(PARTIAL),
        }
    }
}

/// The formula for a term that is no variable. `part` compiles its arguments.
pub(super) fn formula(term: &Term, part: &mut dyn FnMut(&Term) -> Fit<Formula>) -> Fit<Formula> {
    Ok(match (term, term.parts()) {
        (Term::Int(value), _) => Formula::Constant(Number::Int(*value)),
        (Term::Float(value), _) => Formula::Constant(Number::Float(*value)),
        (_, Some((name, []))) => Formula::Constant(Constant::named(name).ok_or(Unfit)?.value()),
        (_, Some((name, [a]))) => {
            Formula::Unary(Unary::named(name).ok_or(Unfit)?, Box::new(part(a)?))
        }
        (_, Some((name, [a, b]))) => {
            Formula::Binary(Binary::named(name).ok_or(Unfit)?, Box::new([part(a)?, part(b)?]))
        }
        _ => return Err(Unfit),
    })
}
