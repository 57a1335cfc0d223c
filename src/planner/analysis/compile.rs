//! Making code from an action or a condition.

use super::Analysis;
use super::code::{Address, Change, Code, Instruction, Stretch};
use super::form::{Form, Unfolder, conjuncts};
use super::reads::{Reading, Sense};
use super::uses::{Follower, Uses, Variables};
use crate::planner::prover::Prover;
use crate::program::Effect;
use crate::solver::FactPattern;
use crate::solver::{Fault, PredId};
use crate::term::{Node, Term};

impl Code {
    pub(super) fn action(
        analysis: &mut Analysis,
        prover: &mut Prover,
        declaration: u32,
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
        let mut bound: Variables = actor.occurrences().collect();
        bound.extend(free.iter().map(|(variable, _)| *variable));
        let actor = matches!(actor, Term::Var(_)).then(|| actor.clone());
        let mut compiler = Compiler::new(analysis, prover, actor, action.variables.len() as u32);
        compiler.uses.is_personal = compiler.unfolder.actor.is_none();
        compiler.uses.tested.extend(free.iter().map(|(variable, _)| *variable));

        let needs = compiler.unfolder.condition(&action.needs.node)?;
        compiler.follow(|follower| follower.follow(&needs, Sense::ADDING, &mut bound));
        for price in action.prices() {
            compiler.follow(|follower| follower.note_use(&price.term));
        }
        let changes = compiler.changes(&action.effects, &bound)?;
        let end = compiler.push(Instruction::Act(changes));
        let mut start = compiler.emit(needs, end);
        for &(variable, domain) in free.iter().rev() {
            start = compiler.push(Instruction::Value { variable, domain, next: start });
        }
        Ok(Code { declaration: Some(declaration), bound, free, ..compiler.finish(start) })
    }

    /// A goal, or else a protected condition, in which `actor` stands for the actor.
    pub fn condition(
        analysis: &mut Analysis,
        prover: &mut Prover,
        goal: &Node,
        actor: Option<Term>,
        is_protected: bool,
    ) -> Result<Code, Fault> {
        let mut compiler = Compiler::new(analysis, prover, actor, goal.term.variable_bound());
        let form = compiler.unfolder.condition(goal)?;
        // It can help to make a protected condition true in another way, or to keep it false.
        let sense = match (is_protected, is_one_fact(&form)) {
            (false, _) => Sense::ADDING,
            (true, true) => Sense::WATCHED,
            (true, false) => Sense::BOTH,
        };
        compiler.follow(|follower| follower.follow_test(&form, sense, &Variables::default()));
        let end = compiler.push(Instruction::Holds);
        let start = compiler.emit(form, end);
        Ok(compiler.finish(start))
    }
}

fn changes_facts(effects: &[Effect]) -> bool {
    let mut any = false;
    Effect::each_pattern(effects, &mut |_, _| any = true);
    any
}

fn is_one_fact(form: &Form) -> bool {
    match form {
        Form::Fact(pattern, _) => pattern.is_ground(),
        Form::Not(inner) => is_one_fact(inner),
        _ => false,
    }
}

struct Compiler<'a, 'b> {
    unfolder: Unfolder<'a, 'b>,
    instructions: Vec<Instruction>,
    uses: Uses,
}

impl<'a, 'b> Compiler<'a, 'b> {
    fn new(
        analysis: &'a mut Analysis,
        prover: &'a mut Prover<'b>,
        actor: Option<Term>,
        variables: u32,
    ) -> Self {
        let (rules, optimise) = (&mut analysis.rules, analysis.optimise);
        let unfolder = Unfolder {
            prover,
            rules,
            optimise,
            actor,
            variables,
            parts: 0,
            open_rules: Vec::new(),
        };
        Compiler { unfolder, instructions: Vec::new(), uses: Uses::default() }
    }

    fn finish(self, start: Address) -> Code {
        Code {
            instructions: self.instructions,
            start,
            variables: self.unfolder.variables as usize,
            declaration: None,
            uses: self.uses,
            bound: Variables::default(),
            free: Vec::new(),
        }
    }

    fn follow(&mut self, work: impl FnOnce(&mut Follower)) {
        let Unfolder { prover, actor, .. } = &mut self.unfolder;
        work(&mut Follower { prover, actor: actor.as_ref(), uses: &mut self.uses });
    }

    fn push(&mut self, instruction: Instruction) -> Address {
        self.instructions.push(instruction);
        self.instructions.len() as Address - 1
    }

    fn changes(&mut self, effects: &[Effect], bound: &Variables) -> Result<Vec<Change>, Fault> {
        let mut changes = Vec::new();
        for effect in effects {
            changes.push(match effect {
                Effect::Notify(..) => continue,
                Effect::Add(FactPattern { node, predicate, .. }) => {
                    self.follow(|follower| follower.note_fact(&node.term, *predicate));
                    Change::Add { pattern: node.clone(), predicate: *predicate }
                }
                Effect::Remove(FactPattern { node, predicate, .. }) => {
                    self.follow(|follower| follower.note_fact(&node.term, *predicate));
                    self.removal(&node.term, *predicate)
                }
                Effect::If(_, inner) | Effect::Each(_, inner) if !changes_facts(inner) => continue,
                Effect::If(test, inner) | Effect::Each(test, inner) => {
                    let mut form = self.unfolder.condition(&test.node)?;
                    self.follow(|follower| follower.follow_test(&form, Sense::BOTH, bound));
                    if let Effect::If(..) = effect {
                        let (always, never) = (Form::All(Vec::new()), Form::Any(Vec::new()));
                        form = Form::First(Box::new([form, always, never]));
                    }
                    let inner = self.changes(inner, bound)?;
                    let end = self.push(Instruction::Cause(inner));
                    Change::Conditional(self.emit(form, end))
                }
            });
        }
        Ok(changes)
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
                let mut variables = Vec::new();
                collect_variables(&inner, &mut variables);
                let end = self.push(Instruction::Holds);
                Instruction::Unless { test: self.emit(*inner, end), variables, next }
            }
            Form::First(parts) => {
                let [test, then, otherwise] = *parts;
                let (then, otherwise) = (self.emit(then, next), self.emit(otherwise, next));
                let commit = self.push(Instruction::Commit(then));
                Instruction::First { test: self.emit(test, commit), otherwise }
            }
            Form::Fact(pattern, predicate) => Instruction::Fact { pattern, predicate, next },
            Form::Fixed(goal, reading) => {
                Instruction::Fixed(self.stretch(vec![(goal, reading)], next))
            }
            Form::Open(goal, reading) => {
                Instruction::Open(self.stretch(vec![(goal, reading)], next))
            }
        };
        self.push(instruction)
    }

    /// Fixed goals in a row become one stretch, so that the solver runs their join.
    fn emit_all(&mut self, mut members: Vec<Form>, mut next: Address) -> Address {
        let mut row = Vec::new();
        loop {
            match members.pop() {
                Some(Form::All(inner)) => members.extend(inner),
                Some(Form::Fixed(goal, reading)) => row.push((goal, reading)),
                other => {
                    if !row.is_empty() {
                        let stretch = self.stretch(row.drain(..).rev().collect(), next);
                        next = self.push(Instruction::Fixed(stretch));
                    }
                    let Some(form) = other else { return next };
                    next = self.emit(form, next);
                }
            }
        }
    }

    fn stretch(&self, parts: Vec<(Node, Reading)>, next: Address) -> Stretch {
        let readings = || parts.iter().map(|(_, reading)| reading);
        let literals = readings().flat_map(|reading| &reading.literals);
        let mut predicates: Vec<_> = literals.map(|literal| literal.predicate).collect();
        predicates.sort_unstable();
        predicates.dedup();
        let goals: Vec<_> = parts.iter().flat_map(|(goal, _)| conjuncts(goal)).collect();
        let ends = &self.instructions[next as usize];
        Stretch {
            whole: Stretch::join(&goals),
            goals,
            predicates,
            is_unknown: readings().any(|reading| reading.unknown),
            is_volatile: readings().any(|reading| reading.volatile),
            is_last: matches!(ends, Instruction::Holds | Instruction::Commit(_)),
            next,
        }
    }
}

fn collect_variables(form: &Form, variables: &mut Vec<u32>) {
    match form {
        Form::All(parts) | Form::Any(parts) => {
            parts.iter().for_each(|part| collect_variables(part, variables));
        }
        Form::Not(inner) => collect_variables(inner, variables),
        Form::First(parts) => parts.iter().for_each(|part| collect_variables(part, variables)),
        Form::Fact(pattern, _) => variables.extend(pattern.occurrences()),
        Form::Fixed(goal, _) | Form::Open(goal, _) => variables.extend(goal.term.occurrences()),
    }
}
