//! The instructions that match and build terms, and the registers that they use.

use super::allocate::Homes;
use super::{MOST_DEPTH, TooLarge};
use crate::solver::Machine;
use crate::solver::code::{Address, Instruction as I, Register, Slot, WINDOW};
use crate::term::{CONS, Term};

/// A ground term with more parts than this is copied whole rather than built by instructions.
const MOST_INLINE_PARTS: u32 = 12;

pub(super) type Emitted = Result<(), TooLarge>;

/// Where a variable is, once it has a value.
#[derive(Clone, Copy)]
enum Place {
    Register(Register),
    Slot(Slot),
}

/// What is where, on the path through the clause that is being compiled.
#[derive(Clone)]
pub(super) struct Path {
    places: Vec<Option<Place>>,
    holders: Vec<Option<u32>>,
}

pub(super) struct Emitter<'a> {
    pub m: &'a mut Machine,
    homes: Homes,
    path: Path,
    /// A locked register holds a value that an instruction still to come will read.
    locks: [u16; 256],
}

impl<'a> Emitter<'a> {
    pub fn new(m: &'a mut Machine, mut homes: Homes) -> Emitter<'a> {
        homes.escaping.reverse();
        let path = Path { places: vec![None; homes.variables.len()], holders: vec![None; 256] };
        Emitter { m, homes, path, locks: [0; 256] }
    }

    pub fn emit(&mut self, instruction: I) -> Address {
        self.m.code.emit(instruction)
    }

    pub fn save(&self) -> Path {
        self.path.clone()
    }

    pub fn restore(&mut self, path: &Path) {
        self.path.clone_from(path);
    }

    pub fn is_settled(&self, variable: u32) -> bool {
        self.path.places[variable as usize].is_some()
    }

    /// Notes that a variable's slot now has its value, and gives the slot if it has one.
    pub fn settle(&mut self, variable: u32) -> Option<Slot> {
        let slot = self.homes.variables[variable as usize].slot?;
        self.path.places[variable as usize] = Some(Place::Slot(slot));
        Some(slot)
    }

    fn keep(&mut self, variable: u32, register: Register) {
        self.path.places[variable as usize] = Some(Place::Register(register));
        self.path.holders[register as usize] = Some(variable);
    }

    /// Counts an occurrence, and gives the variable's place unless this is its first.
    fn occur(&mut self, variable: u32) -> Option<Place> {
        self.homes.variables[variable as usize].uses -= 1;
        self.path.places[variable as usize]
    }

    fn is_needed(&self, variable: u32) -> bool {
        self.homes.variables[variable as usize].uses > 0
    }

    fn is_held(&self, register: Register) -> bool {
        self.path.holders[register as usize].is_some_and(|holder| self.is_needed(holder))
    }

    /// The register in which a call will want this term, if it is a new variable.
    pub fn wanted_for(&self, term: &Term) -> Option<Register> {
        let Term::Var(variable) = term else { return None };
        self.homes.variables[*variable as usize].wanted.filter(|_| !self.is_settled(*variable))
    }

    /// Locks a free register: the wanted one if it can.
    pub fn scratch(&mut self, wanted: Option<Register>) -> Result<Register, TooLarge> {
        let mut candidates = wanted.into_iter().chain(self.homes.arguments as Register..WINDOW);
        let is_free = |r: &Register| self.locks[*r as usize] == 0 && !self.is_held(*r);
        let register = candidates.find(is_free).ok_or(TooLarge)?;
        self.path.holders[register as usize] = None;
        self.locks[register as usize] += 1;
        Ok(register)
    }

    pub fn unlock(&mut self, register: Register) {
        self.locks[register as usize] -= 1;
    }

    /// Finds a register for a variable to live in.
    fn house(&mut self, variable: u32) -> Result<Register, TooLarge> {
        let register = self.scratch(self.homes.variables[variable as usize].wanted)?;
        self.unlock(register);
        self.keep(variable, register);
        Ok(register)
    }

    /// Makes the variables that the next branch shares with later goals, so both its ways agree.
    pub fn make_escaping(&mut self) -> Emitted {
        for variable in self.homes.escaping.pop().unwrap_or_default() {
            let is_call_level = variable as usize == self.homes.level;
            if !self.is_settled(variable) && !is_call_level {
                let instruction = match self.settle(variable) {
                    Some(slot) => I::NewVarInSlot(Register::MAX, slot),
                    None => I::NewVar(self.house(variable)?),
                };
                self.emit(instruction);
            }
        }
        Ok(())
    }

    pub fn head(&mut self, args: &[Term]) -> Emitted {
        self.locks[..args.len()].fill(1);
        (0..).zip(args).try_for_each(|(register, arg)| self.get(arg, register, 0))
    }

    /// Matches a term against a locked register, and unlocks it.
    pub fn get(&mut self, term: &Term, register: Register, depth: usize) -> Emitted {
        if let Term::Var(variable) = term {
            match self.occur(*variable) {
                Some(Place::Register(known)) => _ = self.emit(I::GetValue(register, known)),
                Some(Place::Slot(slot)) => _ = self.emit(I::GetSlot(register, slot)),
                None => self.name(*variable, register)?,
            }
        } else if let Some(constant) = self.m.constant_for(term) {
            self.emit(I::GetConstant(register, constant));
        } else if is_copied(term) {
            let copy = self.operand(term, depth)?;
            self.emit(I::GetValue(register, copy));
            self.unlock(copy);
        } else {
            return self.get_compound(term, register, depth);
        }
        self.unlock(register);
        Ok(())
    }

    /// Gives a new variable the value in a locked register.
    fn name(&mut self, variable: u32, register: Register) -> Emitted {
        if !self.is_needed(variable) {
            return Ok(());
        }
        if let Some(slot) = self.settle(variable) {
            self.emit(I::Store(slot, register));
        } else if self.is_held(register) {
            let own = self.house(variable)?;
            self.emit(I::Move(own, register));
        } else {
            self.keep(variable, register);
        }
        Ok(())
    }

    fn get_compound(&mut self, term: &Term, register: Register, depth: usize) -> Emitted {
        let start = self.open(term, depth, I::GetList(register), |f| I::GetStruct(register, f))?;
        self.unlock(register);
        let mut inner = Vec::new();
        for arg in term.args() {
            if !self.simple_argument(arg)? {
                let register = self.scratch(None)?;
                self.emit(I::ArgNew(register));
                inner.push((arg, register));
            }
        }
        let fused = match self.m.code.instructions[start as usize..] {
            [I::GetList(a), I::ArgNew(h), I::ArgNew(t)] => Some(I::GetListNewNew(a, h, t)),
            [I::GetList(a), I::ArgValue(h), I::ArgNew(t)] => Some(I::GetListValueNew(a, h, t)),
            _ => None,
        };
        if let Some(fused) = fused {
            self.m.code.instructions.truncate(start as usize);
            self.emit(fused);
        }
        inner.into_iter().try_for_each(|(arg, register)| self.get(arg, register, depth + 1))
    }

    /// Emits the instruction that starts a compound term.
    fn open(
        &mut self,
        term: &Term,
        depth: usize,
        list: I,
        structure: impl Fn(crate::solver::Cell) -> I,
    ) -> Result<Address, TooLarge> {
        let (name, arity) = term.functor().filter(|_| depth < MOST_DEPTH).ok_or(TooLarge)?;
        let functor = self.m.pinned_functor(name, arity);
        Ok(self.emit(if term.is(CONS, 2) { list } else { structure(functor) }))
    }

    /// Emits the instruction for an argument that is a variable or a constant, if it is one.
    fn simple_argument(&mut self, arg: &Term) -> Result<bool, TooLarge> {
        let instruction = match (arg, self.m.constant_for(arg)) {
            (_, Some(constant)) => I::ArgConstant(constant),
            (Term::Var(variable), _) => match self.occur(*variable) {
                Some(Place::Register(known)) => I::ArgValue(known),
                Some(Place::Slot(slot)) => I::ArgSlot(slot),
                None if !self.is_needed(*variable) => I::ArgVoid,
                None => match self.settle(*variable) {
                    Some(slot) => I::ArgNewInSlot(slot),
                    None => I::ArgNew(self.house(*variable)?),
                },
            },
            _ => return Ok(false),
        };
        self.emit(instruction);
        Ok(true)
    }

    /// A locked register that holds the term.
    pub fn operand(&mut self, term: &Term, depth: usize) -> Result<Register, TooLarge> {
        if let Term::Var(variable) = term
            && let Some(Place::Register(register)) = self.path.places[*variable as usize]
        {
            self.occur(*variable);
            self.locks[register as usize] += 1;
            return Ok(register);
        }
        let register = self.scratch(None)?;
        self.put(term, register, depth)?;
        Ok(register)
    }

    /// Puts a term in a register that is locked, or is in the window.
    pub fn put(&mut self, term: &Term, to: Register, depth: usize) -> Emitted {
        let instruction = match (term, self.m.constant_for(term)) {
            (_, Some(constant)) => I::PutConstant(to, constant),
            (Term::Var(variable), _) => match self.occur(*variable) {
                Some(Place::Register(known)) if known == to => return Ok(()),
                Some(Place::Register(known)) => I::Move(to, known),
                Some(Place::Slot(slot)) => I::Load(to, slot),
                None => match self.settle(*variable) {
                    Some(slot) => I::NewVarInSlot(to, slot),
                    None if to >= WINDOW && self.is_needed(*variable) => {
                        let own = self.house(*variable)?;
                        self.emit(I::NewVar(own));
                        I::Move(to, own)
                    }
                    None => {
                        self.keep(*variable, to);
                        I::NewVar(to)
                    }
                },
            },
            _ if is_copied(term) => {
                let template = self.m.template(term).map_err(|_| TooLarge)?;
                self.m.code.terms.push(template);
                I::PutTerm(to, self.m.code.terms.len() as u32 - 1)
            }
            _ => return self.put_compound(term, to, depth),
        };
        self.emit(instruction);
        Ok(())
    }

    fn put_compound(&mut self, term: &Term, to: Register, depth: usize) -> Emitted {
        if depth >= MOST_DEPTH {
            return Err(TooLarge);
        }
        let mut inner = Vec::new();
        for arg in term.args().iter().rev() {
            if !matches!(arg, Term::Var(_)) && self.m.constant_for(arg).is_none() {
                inner.push(self.operand(arg, depth + 1)?);
            }
        }
        self.open(term, depth, I::PutList(to), |functor| I::PutStruct(to, functor))?;
        for arg in term.args() {
            if !self.simple_argument(arg)? {
                let built = inner.pop().ok_or(TooLarge)?;
                self.emit(I::ArgValue(built));
                self.unlock(built);
            }
        }
        Ok(())
    }

    /// Puts a call's arguments in their registers.
    pub fn arguments(&mut self, args: &[Term]) -> Emitted {
        for (register, arg) in (0..).zip(args) {
            let index = register as usize;
            self.locks[index] += 1;
            if let Some(holder) = self.path.holders[index].filter(|held| *arg != Term::Var(*held)) {
                self.path.holders[index] = None;
                if args[index..].iter().flat_map(Term::occurrences).any(|used| used == holder) {
                    let refuge = self.house(holder)?;
                    self.emit(I::Move(refuge, register));
                }
            }
            self.put(arg, register, 0)?;
        }
        self.locks[..args.len()].fill(0);
        self.path.holders.fill(None);
        Ok(())
    }
}

/// Whether a term that is no variable and no constant is copied whole.
fn is_copied(term: &Term) -> bool {
    term.is_ground() && (term.size() > MOST_INLINE_PARTS || term.args().is_empty())
}
