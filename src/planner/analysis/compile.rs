//! Making code from an action or a condition.

use super::Analysis;
use super::code::{Address, Change, Code, Direction, Instruction, PossibleChange, Stretch};
use super::demand::{Demand, Filter, Follower, Instantiation, Move, Read};
use super::form::{Form, Goal, Native};
use super::order::ordered;
use super::purity::{Purity, Variables};
use super::reads::{ANY, Literal, Sense, quantities_in, with_any_arguments};
use super::unfold::Unfolder;
use crate::planner::bindings;
use crate::planner::prover::Prover;
use crate::program::Effect;
use crate::solver::{FactPattern, Fault, How, PredId, with_value, without_value};
use crate::term::{Node, Term};

/// What a plan must do about a condition.
#[derive(Clone, Copy)]
pub(in crate::planner) enum Purpose {
    Reach,
    /// It is protected, and holds to begin with.
    Keep,
    /// It is protected, and may be false to begin with.
    KeepOnceTrue,
}

impl Code {
    pub(super) fn action(
        analysis: &mut Analysis,
        prover: &mut Prover,
        declaration: u32,
        expected: u64,
    ) -> Result<Code, Fault> {
        let action = &prover.program.actions[declaration as usize];
        let actor = &action.head.term.args()[0];
        let mut free = Vec::new();
        for &variable in &action.free {
            if !actor.occurrences().any(|own| own == variable) {
                let Analysis { domains, rules, .. } = analysis;
                free.push((variable, domains.of(prover, rules, declaration, variable)?));
            }
        }
        let mut given: Variables = actor.occurrences().collect();
        given.extend(free.iter().map(|(variable, _)| *variable));
        let actor = matches!(actor, Term::Var(_)).then(|| actor.clone());
        let mut compiler = Compiler::new(analysis, prover, actor, action.variables.len() as u32);
        compiler.code.names.add_arguments(&action.head.term);

        let keys =
            given.iter().copied().chain((0..u64::BITS).filter(|own| expected >> own & 1 == 1));
        let needs = ordered(compiler.unfolder.condition(&action.tests)?, &keys.collect());
        let (mut scope, mut demand) = (Instantiation::new(given.clone()), Demand::default());
        compiler.follow(&needs, Sense::ADDING, &mut scope, &mut demand);
        let mut tested: Variables = free.iter().map(|(variable, _)| *variable).collect();
        needs.bind(&mut given.clone(), &mut tested);
        for price in action.prices() {
            compiler.read_sum(&price.term, &scope, &mut demand);
        }
        compiler.known = given;
        compiler.note_known_values(&needs);
        let changes = compiler.changes(&action.effects, &scope, &[], &mut demand)?;
        let end = compiler.push(Instruction::Act(changes));
        let mut start = compiler.emit(needs, end);
        for &(variable, domain) in free.iter().rev() {
            start = compiler.push(Instruction::Value { variable, domain, next: start });
        }
        let (declaration, bound) = (Some(declaration), scope.bound);
        Ok(Code { declaration, expected, bound, tested, free, ..compiler.finish(start, demand) })
    }

    /// A goal or a protected condition, in which `actor` stands for the actor.
    pub fn condition(
        analysis: &mut Analysis,
        prover: &mut Prover,
        goal: &Node,
        actor: Option<Term>,
        purpose: Purpose,
    ) -> Result<Code, Fault> {
        let mut compiler = Compiler::new(analysis, prover, actor, goal.term.variable_bound());
        let form = ordered(compiler.unfolder.condition(goal)?, &Variables::default());
        // It can help to make a protected condition true in another way, or to keep it false.
        let sense = match purpose {
            Purpose::Keep | Purpose::KeepOnceTrue if is_one_fact(&form) => Sense::WATCHED,
            Purpose::Reach | Purpose::Keep => Sense::ADDING,
            Purpose::KeepOnceTrue => Sense::BOTH,
        };
        let mut demand = Demand::default();
        compiler.follow(&form, sense, &mut Instantiation::new(Variables::default()), &mut demand);
        let end = compiler.push(Instruction::Holds);
        let start = compiler.emit(form, end);
        Ok(compiler.finish(start, demand))
    }
}

fn is_one_fact(form: &Form) -> bool {
    match form {
        Form::Fact(pattern, _) => pattern.is_ground(),
        Form::Not(inner) => is_one_fact(inner),
        Form::All(only) if only.len() == 1 => is_one_fact(&only[0]),
        _ => false,
    }
}

struct Compiler<'a, 'b> {
    unfolder: Unfolder<'a, 'b>,
    code: Code,
    /// The variables whose values are found in facts.
    known: Variables,
}

impl<'a, 'b> Compiler<'a, 'b> {
    fn new(
        analysis: &'a mut Analysis,
        prover: &'a mut Prover<'b>,
        actor: Option<Term>,
        variables: u32,
    ) -> Self {
        let unfolder =
            Unfolder { prover, analysis, actor, variables, parts: 0, open_rules: Vec::new() };
        let code = Code { adds_known_values: true, ..Code::default() };
        Compiler { unfolder, code, known: Variables::default() }
    }

    fn finish(self, start: Address, mut demand: Demand) -> Code {
        demand.mark_links();
        let (Unfolder { prover, analysis, variables, .. }, mut code) = (self.unfolder, self.code);
        if code.is_unknown {
            code.predicates.extend(prover.machine.quantities());
        }
        code.predicates.sort_unstable();
        code.predicates.dedup();
        for &predicate in &code.predicates {
            code.counters.extend(analysis.is_counter(prover, predicate).then_some(predicate));
            for quantity in prover.machine.quantity_declarations(predicate) {
                code.names.add_arguments(&quantity.name);
                let bounds = quantity.bounds.iter().flat_map(|own| own.term.subterms(|_| true));
                let named = bounds.filter(|part| prover.machine.quantity_named(part).is_some());
                named.for_each(|name| code.names.add_arguments(name));
            }
        }
        Code { start, demand, variables: variables as usize, ..code }
    }

    fn follow(
        &mut self,
        form: &Form,
        sense: Sense,
        scope: &mut Instantiation,
        demand: &mut Demand,
    ) {
        let Code { names, predicates, is_unknown, .. } = &mut self.code;
        let Unfolder { prover, variables, .. } = &mut self.unfolder;
        Follower { prover, variables, is_unknown }.follow(form, sense, scope, demand);
        form.each_goal(&mut |leaf, term| match leaf {
            Form::Fact(_, predicate) | Form::Amount(_, predicate) => {
                predicates.push(*predicate);
                names.add_arguments(term);
            }
            Form::Sum(goal) | Form::Fixed(goal) | Form::Open(goal) => {
                predicates.extend(goal.reading.predicates());
                match Native::of(term) {
                    Some(Native::Is | Native::Compare(_)) => {
                        goal.reading.literals.iter().for_each(|own| names.add_arguments(&own.term));
                    }
                    Some(_) => names.add_arguments(term),
                    None => {}
                }
            }
            _ => {}
        });
    }

    /// Notes the quantities in an expression of the action's.
    fn read_sum(&mut self, expression: &Term, scope: &Instantiation, demand: &mut Demand) {
        for literal in quantities_in(self.unfolder.prover.machine, expression, Sense::BOTH) {
            self.code.predicates.push(literal.predicate);
            self.code.names.add_arguments(&literal.term);
            demand.read(scope.narrowed(&literal));
        }
    }

    fn note_known_values(&mut self, condition: &Form) {
        condition.each_goal(&mut |leaf, term| {
            if let Form::Fact(..) | Form::Fixed(Goal { purity: Purity::Safe, .. }) = leaf {
                self.known.extend(term.occurrences());
            }
        });
    }

    fn push(&mut self, instruction: Instruction) -> Address {
        self.code.instructions.push(instruction);
        self.code.instructions.len() as Address - 1
    }

    /// `filters` are those of the conditions that the effects are inside.
    fn changes(
        &mut self,
        effects: &[Effect],
        scope: &Instantiation,
        filters: &[Filter],
        demand: &mut Demand,
    ) -> Result<Vec<Change>, Fault> {
        let mut changes = Vec::new();
        for effect in effects {
            let (fact, direction) = match effect {
                Effect::Notify(..) | Effect::Inform(_) => continue,
                Effect::If(_, inner) | Effect::Each(_, inner) if !Effect::change_facts(inner) => {
                    continue;
                }
                Effect::If(test, inner) | Effect::Each(test, inner) => {
                    let mut form = self.unfolder.condition(&test.node)?;
                    let (mut scope, own) =
                        (scope.clone(), demand.parts.push_mut(Demand::default()));
                    self.follow(&form, Sense::BOTH, &mut scope, own);
                    self.note_known_values(&form);
                    let filters = [filters, &own.filters].concat();
                    if let Effect::If(..) = effect {
                        let (always, never) = (Form::All(Vec::new()), Form::Any(Vec::new()));
                        form = Form::First(Box::new([form, always, never]));
                    }
                    let inner = self.changes(inner, &scope, &filters, own)?;
                    let end = self.push(Instruction::Cause(inner));
                    changes.push(Change::Conditional(self.emit(form, end)));
                    continue;
                }
                Effect::Remove(fact) if self.is_counter(fact) => continue,
                Effect::Remove(fact) => {
                    changes.push(self.removal(&fact.node.term, fact.predicate));
                    (fact, Direction::Adds(false))
                }
                Effect::Add(fact) if !self.is_counter(fact) => {
                    let is_known = |arg: &Term| match arg {
                        Term::Var(own) => self.known.contains(own),
                        _ => arg.is_ground(),
                    };
                    self.code.adds_known_values &= fact.node.term.args().iter().all(is_known);
                    changes.push(Change::Add {
                        pattern: fact.node.clone(),
                        predicate: fact.predicate,
                    });
                    (fact, Direction::Adds(true))
                }
                Effect::Add(fact) => {
                    (fact, self.update(How::Set, fact, scope, demand, &mut changes))
                }
                Effect::Update(how, fact) => {
                    (fact, self.update(*how, fact, scope, demand, &mut changes))
                }
            };
            let (pattern, predicate) = (fact.node.term.clone(), fact.predicate);
            let named =
                without_value(&pattern).filter(|_| matches!(direction, Direction::Moves(..)));
            self.code.names.add_arguments(named.as_ref().map_or(&pattern, |(name, _)| name));
            self.code.predicates.push(predicate);
            self.code.outcomes.push(PossibleChange {
                pattern,
                predicate,
                direction,
                filters: filters.to_vec(),
            });
        }
        Ok(changes)
    }

    fn is_counter(&mut self, fact: &FactPattern) -> bool {
        self.unfolder.analysis.is_counter(self.unfolder.prover, fact.predicate)
    }

    /// A change depends on its amount, on its bounds, and on having room to move within them.
    fn update(
        &mut self,
        how: How,
        FactPattern { node, predicate }: &FactPattern,
        scope: &Instantiation,
        demand: &mut Demand,
        changes: &mut Vec<Change>,
    ) -> Direction {
        let amount = node.arg(node.term.args().len() - 1);
        let name = without_value(&node.term).map_or(ANY, |(name, _)| name);
        let own = |sense| {
            scope.narrowed(&Literal { term: with_value(&name, ANY), predicate: *predicate, sense })
        };
        self.read_sum(&amount.term, scope, demand);
        for quantity in self.unfolder.prover.machine.quantity_declarations(*predicate).to_vec() {
            let (bounds, values) = (&quantity.bounds, bindings::matching(&quantity.name, &name));
            let senses = [(&bounds.min, Sense::ADDING), (&bounds.max, Sense::REMOVING)];
            for (_, sense) in senses.into_iter().filter(|(bound, _)| bound.is_some()) {
                // Whether `:=` is a move down or up depends on the old value.
                let sense = if matches!(how, How::Set | How::Reset) { Sense::BOTH } else { sense };
                demand.reads.push(Read {
                    literal: own(sense),
                    against: Some(Move {
                        how,
                        amount: amount.term.clone(),
                        declared: quantity.name.clone(),
                    }),
                    is_sure: false,
                });
            }
            for bound in bounds.iter() {
                let machine = &*self.unfolder.prover.machine;
                let bound = match &values {
                    Some(values) => bindings::apply(&bound.term, values),
                    None => {
                        let read = quantities_in(machine, &bound.term, Sense::BOTH).into_iter();
                        let names = read.filter_map(|own| Some(without_value(&own.term)?.0));
                        Term::list(names.map(|name| with_any_arguments(&name)))
                    }
                };
                self.read_sum(&bound, scope, demand);
            }
        }
        changes.push(Change::Update { name, predicate: *predicate, how, amount: amount.clone() });
        Direction::Moves(how, amount.term)
    }

    fn removal(&mut self, pattern: &Term, predicate: PredId) -> Change {
        let remove = |sweep| Change::Remove { pattern: pattern.clone(), predicate, sweep };
        let next = self.push(Instruction::Cause(vec![remove(None)]));
        remove(Some(self.push(Instruction::Fact { pattern: pattern.clone(), predicate, next })))
    }

    fn emit(&mut self, form: Form, next: Address) -> Address {
        let instruction = match form {
            Form::All(members) => return self.emit_all(members, next),
            Form::Any(branches) => {
                Instruction::Any(branches.into_iter().map(|form| self.emit(form, next)).collect())
            }
            Form::Not(inner) => {
                let (variables, end) = (inner.variables(), self.push(Instruction::Holds));
                Instruction::Unless { test: self.emit(*inner, end), variables, next }
            }
            Form::First(parts) => {
                let [test, then, otherwise] = *parts;
                let (then, otherwise) = (self.emit(then, next), self.emit(otherwise, next));
                let commit = self.push(Instruction::Commit(then));
                Instruction::First { test: self.emit(test, commit), otherwise }
            }
            Form::Fact(pattern, predicate) => Instruction::Fact { pattern, predicate, next },
            Form::Amount(goal, predicate) => {
                Instruction::Amount(self.stretch(&[goal], next), predicate)
            }
            Form::Fixed(goal) | Form::Sum(goal) => Instruction::Fixed(self.stretch(&[goal], next)),
            Form::Open(goal) => Instruction::Open(self.stretch(&[goal], next)),
        };
        self.push(instruction)
    }

    fn emit_all(&mut self, mut members: Vec<Form>, mut next: Address) -> Address {
        let mut row = Vec::new();
        loop {
            match members.pop() {
                Some(Form::All(inner)) => members.extend(inner),
                Some(Form::Fixed(goal)) => row.push(goal),
                other => {
                    next = self.emit_row(std::mem::take(&mut row), next);
                    let Some(form) = other else { return next };
                    next = self.emit(form, next);
                }
            }
        }
    }

    /// Fixed goals in a row, last first, become one stretch too, so that the solver runs their join.
    fn emit_row(&mut self, mut row: Vec<Goal>, next: Address) -> Address {
        let mut start = next;
        for goal in &row {
            start = self.push(Instruction::Fixed(self.stretch(std::slice::from_ref(goal), start)));
        }
        if row.len() < 2 {
            return start;
        }
        row.reverse();
        self.push(Instruction::Fixed(Stretch { apart: Some(start), ..self.stretch(&row, next) }))
    }

    fn stretch(&self, goals: &[Goal], next: Address) -> Stretch {
        let mut predicates: Vec<_> =
            goals.iter().flat_map(|own| own.reading.predicates()).collect();
        predicates.sort_unstable();
        predicates.dedup();
        let whole = match goals {
            [only] => only.node.clone(),
            _ => Stretch::join(&goals.iter().map(|own| own.node.clone()).collect::<Vec<_>>()),
        };
        let ends = &self.code.instructions[next as usize];
        Stretch {
            native: Native::of(&whole.term),
            whole,
            apart: None,
            predicates: predicates.into(),
            is_unknown: goals.iter().any(|own| own.reading.unknown),
            is_volatile: goals.iter().any(|own| own.reading.volatile),
            most: if matches!(ends, Instruction::Holds | Instruction::Commit(_)) {
                1
            } else {
                usize::MAX
            },
            next,
        }
    }
}
