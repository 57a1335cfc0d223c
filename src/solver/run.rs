//! The loop that runs instructions.

use std::cmp::Ordering;

use super::code::{self, Instruction as I, Outcomes};
use super::metacall::Next;
use super::{Cell, Context, Fault, Machine, PredId, Vars, View};
use crate::facts::Tag;

/// What a switch chooses by: an atomic term, a functor, or one key for all lists or all boxes.
#[inline(always)]
fn switch_key(heap: &[Cell], cell: Cell) -> Cell {
    match cell.tag() {
        Tag::Struct => heap[cell.address()],
        tag @ (Tag::List | Tag::Boxed) => Cell::pointer(tag, 0),
        _ => cell,
    }
}

#[inline(always)]
pub(super) fn allows(outcomes: Outcomes, order: Ordering) -> bool {
    outcomes >> (order as i8 + 1) & 1 != 0
}

impl Machine {
    /// Runs from `p` until the goal is solved or exhausted. A fault comes with the address after
    /// the instruction that raised it.
    pub(super) fn execute(
        &mut self,
        cx: &mut dyn Context,
        mut p: usize,
    ) -> Result<bool, (Fault, usize)> {
        // The address of the next argument to read, or `WRITING` while a term is being built.
        const WRITING: usize = usize::MAX;
        let mut next_argument = WRITING;
        let mut callee = PredId::default();
        // The address after the latest call, where a fault on entering its predicate belongs.
        let mut call_site = p;

        macro_rules! x {
            ($register:expr) => {
                self.x[$register as usize]
            };
        }
        macro_rules! attempt {
            ($outcome:expr) => {
                attempt!($outcome, p)
            };
            ($outcome:expr, $site:expr) => {
                match $outcome {
                    Ok(value) => value,
                    Err(fault) => return Err((fault, $site)),
                }
            };
        }
        macro_rules! must {
            ($holds:expr) => {
                if !$holds {
                    p = self.backtrack();
                    continue;
                }
            };
        }
        macro_rules! unless {
            ($holds:expr, $otherwise:expr) => {
                if !$holds {
                    p = $otherwise as usize;
                }
            };
        }
        macro_rules! enter {
            ($predicate:expr) => {{
                callee = $predicate;
                self.work.fuel -= 1;
                if self.work.fuel < 0 {
                    let refuelled = self.refuel(callee);
                    attempt!(refuelled.map_err(|fault| self.blaming(fault, callee)), call_site);
                }
                self.at.level = self.choices.len() as u32;
                p = self.predicates.entry(callee) as usize;
            }};
        }
        macro_rules! go {
            ($next:expr) => {
                match attempt!($next, call_site) {
                    Next::Go(address) => p = address as usize,
                    Next::Enter(predicate) => enter!(predicate),
                }
            };
        }
        macro_rules! new_argument {
            () => {
                if next_argument == WRITING {
                    self.new_var()
                } else {
                    next_argument += 1;
                    self.heap[next_argument - 1]
                }
            };
        }
        macro_rules! known_argument {
            ($value:expr) => {{
                let value = $value;
                if next_argument == WRITING {
                    self.heap.push(value);
                } else {
                    next_argument += 1;
                    must!(attempt!(self.unify(self.heap[next_argument - 1], value)));
                }
            }};
        }

        loop {
            let instruction = &self.code.instructions[p];
            p += 1;
            match *instruction {
                I::Move(to, from) => x!(to) = x!(from),
                I::Load(to, slot) => x!(to) = *self.slot(slot),
                I::Store(slot, from) => *self.slot(slot) = x!(from),
                I::NewVar(to) => x!(to) = self.new_var(),
                I::NewVarInSlot(to, slot) => {
                    x!(to) = self.new_var();
                    *self.slot(slot) = x!(to);
                }
                I::PutConstant(to, constant) => x!(to) = constant,
                I::PutTerm(to, term) => x!(to) = self.stored_term(term),
                I::PutList(to) => {
                    x!(to) = Cell::pointer(Tag::List, self.heap.len());
                    next_argument = WRITING;
                }
                I::PutStruct(to, functor) => {
                    x!(to) = Cell::pointer(Tag::Struct, self.heap.len());
                    self.heap.push(functor);
                    next_argument = WRITING;
                }

                I::GetValue(a, b) => must!(attempt!(self.unify(x!(a), x!(b)))),
                I::GetSlot(a, slot) => {
                    let value = *self.slot(slot);
                    must!(attempt!(self.unify(x!(a), value)));
                }
                I::GetConstant(a, constant) => must!(self.unify_constant(x!(a), constant)),
                I::GetList(a) => {
                    let term = self.deref(x!(a));
                    next_argument = term.address();
                    if term.tag() != Tag::List {
                        must!(term.is_ref());
                        self.bind(term, Cell::pointer(Tag::List, self.heap.len()));
                        next_argument = WRITING;
                    }
                }
                I::GetStruct(a, functor) => {
                    let term = self.deref(x!(a));
                    if term.tag() == Tag::Struct {
                        must!(self.heap[term.address()] == functor);
                        next_argument = term.address() + 1;
                    } else {
                        must!(term.is_ref());
                        self.bind(term, Cell::pointer(Tag::Struct, self.heap.len()));
                        self.heap.push(functor);
                        next_argument = WRITING;
                    }
                }
                I::GetListNewNew(a, head, tail) => {
                    let term = self.deref(x!(a));
                    if term.tag() == Tag::List {
                        x!(head) = self.heap[term.address()];
                        x!(tail) = self.heap[term.address() + 1];
                    } else {
                        must!(term.is_ref());
                        self.bind(term, Cell::pointer(Tag::List, self.heap.len()));
                        x!(head) = self.new_var();
                        x!(tail) = self.new_var();
                    }
                }
                I::GetListValueNew(a, head, tail) => {
                    let term = self.deref(x!(a));
                    if term.is_ref() {
                        let address = self.heap.len();
                        let rest = Cell::pointer(Tag::Ref, address + 1);
                        self.heap.extend([x!(head), rest]);
                        self.bind(term, Cell::pointer(Tag::List, address));
                        x!(tail) = rest;
                    } else {
                        must!(term.tag() == Tag::List);
                        must!(attempt!(self.unify(self.heap[term.address()], x!(head))));
                        x!(tail) = self.heap[term.address() + 1];
                    }
                }

                I::ArgNew(to) => x!(to) = new_argument!(),
                I::ArgNewInSlot(slot) => {
                    let argument = new_argument!();
                    *self.slot(slot) = argument;
                }
                I::ArgValue(from) => known_argument!(x!(from)),
                I::ArgSlot(slot) => known_argument!(*self.slot(slot)),
                I::ArgConstant(constant) => {
                    if next_argument == WRITING {
                        self.heap.push(constant);
                    } else {
                        next_argument += 1;
                        must!(self.unify_constant(self.heap[next_argument - 1], constant));
                    }
                }
                I::ArgVoid => _ = new_argument!(),

                I::Allocate(slots) => self.push_frame(slots as usize),
                I::Deallocate => self.pop_frame(),
                I::Call(predicate) => {
                    (self.at.continuation, call_site) = (p as u32, p);
                    enter!(predicate);
                }
                I::Execute(predicate) => {
                    call_site = p;
                    enter!(predicate);
                }
                I::Depart(predicate) => {
                    self.pop_frame();
                    call_site = p;
                    enter!(predicate);
                }
                I::Proceed => p = self.at.continuation as usize,
                I::Jump(address) => p = address as usize,
                I::Fail => p = self.backtrack(),
                I::Solved => return Ok(true),
                I::Exhausted => return Ok(false),
                I::Builtin(predicate) => must!(attempt!(self.run_builtin(predicate))),

                I::Try(arity, clause) => {
                    self.push_choice(p as u32, arity as usize);
                    p = clause as usize;
                }
                I::Retry(clause) => {
                    if let Some(choice) = self.choices.last_mut() {
                        choice.alternative = p as u32;
                    }
                    self.work.fuel -= 1;
                    p = clause as usize;
                }
                I::Trust(clause) => {
                    self.pop_choice();
                    p = clause as usize;
                }
                I::Either(otherwise) => self.push_choice(otherwise, 0),
                I::Else => {
                    self.pop_choice();
                    attempt!(self.charge(1));
                }
                I::Switch { argument, unbound, list, table } => {
                    let term = self.deref(x!(argument));
                    x!(argument) = term;
                    p = if term.tag() == Tag::List {
                        list
                    } else if term.is_ref() {
                        unbound
                    } else {
                        self.code.cases[table as usize].target(switch_key(&self.heap, term))
                    } as usize;
                }
                I::SwitchInside { argument, unbound, table } => {
                    p = match self.as_cons(x!(argument)) {
                        Some((item, _)) if !item.is_ref() => {
                            self.code.cases[table as usize].target(switch_key(&self.heap, item))
                        }
                        _ => unbound,
                    } as usize;
                }
                I::CutCall => self.cut_to(self.at.level as usize),
                I::SaveCallLevel(slot) => *self.slot(slot) = Cell::count(self.at.level as usize),
                I::SaveLevel(to) => x!(to) = Cell::count(self.choices.len()),
                I::Cut(level) => self.cut_to(x!(level).address()),
                I::SoftCut(level) => self.soft_cut(x!(level).address()),

                I::Evaluate(to, a) => x!(to) = attempt!(self.evaluate_to_cell(cx, x!(a))),
                I::Add(to, a, b) => x!(to) = attempt!(self.add(cx, x!(a), x!(b))),
                I::AddSmall(to, a, b) => x!(to) = attempt!(self.add(cx, x!(a), Cell::from(b))),
                I::Subtract(to, a, b) => x!(to) = attempt!(self.subtract(cx, x!(a), x!(b))),
                I::Binary(to, op, a, b) => {
                    x!(to) = attempt!(self.apply_binary(cx, op, x!(a), x!(b)))
                }
                I::Unary(to, op, a) => x!(to) = attempt!(self.apply_unary(cx, op, x!(a))),
                I::Compare(outcomes, a, b, otherwise) => {
                    unless!(attempt!(self.compare_numbers(cx, outcomes, x!(a), x!(b))), otherwise);
                }
                I::CompareSmall(outcomes, a, b, otherwise) => {
                    let holds = self.compare_numbers(cx, outcomes, x!(a), Cell::from(b));
                    unless!(attempt!(holds), otherwise);
                }
                I::Order(outcomes, a, b, otherwise) => {
                    unless!(allows(outcomes, attempt!(self.compare(x!(a), x!(b)))), otherwise);
                }
                I::Identical(wanted, a, b, otherwise) => {
                    unless!(attempt!(self.identical(x!(a), x!(b))) == wanted, otherwise);
                }
                I::Type(types, a, otherwise) => {
                    unless!(types & self.type_of(x!(a)) != 0, otherwise)
                }

                I::Link => p = attempt!(self.link(callee), call_site) as usize,
                I::Rows(predicate) => go!(self.call_rows(predicate)),
                I::MoreRows => {
                    call_site = p;
                    go!(self.more_rows());
                }
                I::Inspect(remove) => go!(self.inspect_rows(remove)),
                I::CallBuiltin(predicate) => {
                    let arity = self.predicates[predicate].arity;
                    self.x.copy_within(..arity, code::WINDOW as usize);
                    must!(attempt!(self.run_builtin(predicate), call_site));
                    p = self.at.continuation as usize;
                }
                I::Hook(predicate, hook) => go!(self.call_hook(cx, predicate, hook)),
                I::Meta(extra) => go!(self.call_goal(extra as usize)),
                I::Unfiltered => go!(self.call_unfiltered()),
                I::Catch => enter!(self.begin_catch()),
                I::Hidden(predicate) => {
                    if let Some(filter) = self.filter_for(predicate) {
                        enter!(filter);
                    }
                }
                I::Note(predicate) => self.note_predicate(predicate),
                I::Interpret(clause) => {
                    call_site = p;
                    let clause = self.stored_term(clause);
                    go!(self.interpret(clause));
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn unify_constant(&mut self, term: Cell, constant: Cell) -> bool {
        let term = self.deref(term);
        if term.is_ref() {
            self.bind(term, constant);
            return true;
        }
        term == constant
    }

    #[inline(never)]
    fn stored_term(&mut self, term: u32) -> Cell {
        let terms = std::mem::take(&mut self.code.terms);
        let built = self.build(&terms[term as usize], &mut Vars::new());
        self.code.terms = terms;
        built
    }

    #[inline(always)]
    fn type_of(&self, term: Cell) -> code::Types {
        match self.deref(term).tag() {
            Tag::Boxed if matches!(self.view(term), View::Float(_)) => code::FLOAT_TYPE,
            tag => 1 << tag as u8,
        }
    }

    /// Takes away the alternative of the choice point at `level`, and keeps the newer ones.
    fn soft_cut(&mut self, level: usize) {
        if level + 1 == self.choices.len() {
            self.pop_choice();
        } else if let Some(choice) = self.choices.get_mut(level) {
            choice.alternative = code::DISCARD;
        }
    }
}
