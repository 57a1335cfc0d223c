//! What is compiled: a condition, a goal step, the test of a `hide`, or a whole action.

use std::sync::Arc;

use super::code::{Change, Code, Op, Operand, Output, PARTIAL, Rows, UNBOUND};
use super::effect::Effect;
use super::symbols::{Compiler, Fit, Symbol, Unfit};
use crate::solver::{Kind, Machine, without_value};
use crate::term::{Node, Term};

pub(super) struct Procedure {
    /// The first key registers hold values that these must match, as far as there are values.
    pub inputs: Box<[Term]>,
    pub goal: Node,
    /// The variables whose values are wanted, unless they were inputs that had one.
    pub outputs: Box<[u32]>,
    pub purpose: Purpose,
}

pub(super) enum Purpose {
    Condition,
    /// A goal step, which may change the world.
    Step,
    /// An action's `needs` and then its effects. The inputs are its arguments, and these variables
    /// must get values from them.
    Call(Arc<[Effect]>, Box<[u32]>),
    /// As `Call`, with the action's own variables as the inputs.
    Start(Arc<[Effect]>),
    /// As `Start`, but the effects do not get the values that the goal finds.
    Check(Arc<[Effect]>),
}

impl Procedure {
    /// The code for when the inputs in the bit set `bound` have values.
    pub fn compile(&self, m: &mut Machine, bound: u64) -> Fit<Code> {
        let mut c = Compiler::new(m);
        let wanted = self.take_inputs(&mut c, bound)?;
        let (before, mut change) = (c.known.clone(), None);
        if matches!(self.purpose, Purpose::Step) {
            change = c.change(&self.goal.term)?;
        }
        if change.is_none() {
            c.opaque(&self.goal, 0)?;
        }
        let solves = c.solves(0);
        let is_worse = match self.purpose {
            // What a step's goals have changed cannot be taken back, so it must not be begun twice.
            Purpose::Step => solves > 0,
            Purpose::Condition if c.size() == 1 => solves > 0,
            _ => solves > 2 && !c.reads_clock(0),
        };
        if is_worse {
            return Err(Unfit);
        }
        if matches!(self.purpose, Purpose::Check(_)) {
            c.known.unbind(before);
        }
        let is_reached = !c.known.is_unreachable;
        let outputs = if is_reached { c.outputs(&wanted)?.into() } else { Box::default() };
        let (mut arguments, may_be_partial) = (None, c.has_perhaps());
        if is_reached && matches!(self.purpose, Purpose::Call(..)) {
            arguments = self.inputs.iter().map(|arg| c.operand(arg)).collect::<Fit<_>>().ok();
        }
        let start = c.emit(Op::Succeed) + 1;
        let effects = match &self.purpose {
            Purpose::Call(effects, _) | Purpose::Start(effects) | Purpose::Check(effects) => {
                c.effects(effects).ok().map(|()| c.emit(Op::Succeed)).map(|_| start)
            }
            _ => None,
        };
        Ok(Code { ops: c.ops.into(), outputs, change, effects, arguments, may_be_partial })
    }

    /// Matches the inputs that have values, and gives the variables that are then wanted.
    fn take_inputs(&self, c: &mut Compiler, bound: u64) -> Fit<Vec<u32>> {
        let terms = self.inputs.iter().chain([&self.goal.term]).map(Term::variable_bound);
        let listed = self.outputs.iter().map(|variable| variable + 1);
        c.new_variables(terms.chain(listed).max().unwrap_or(0))?;
        let mut given = Vec::new();
        for (index, input) in self.inputs.iter().enumerate() {
            let register = c.key_register()?;
            if bound >> index & 1 == 1 {
                given.push((input, c.key_variable(register)?));
            }
        }
        given.iter().try_for_each(|(input, value)| c.unify(input, value))?;
        let mut wanted = self.outputs.to_vec();
        match &self.purpose {
            Purpose::Call(_, required) => {
                let is_unbound =
                    |own: &u32| matches!(c.follow(&Term::Var(*own)), Symbol::Unbound(_));
                if required.iter().any(is_unbound) {
                    return Err(Unfit);
                }
            }
            _ => wanted.retain(|own| !given.iter().any(|(input, _)| **input == Term::Var(*own))),
        }
        Ok(wanted)
    }
}

impl Compiler<'_> {
    fn outputs(&mut self, variables: &[u32]) -> Fit<Vec<(u32, Output)>> {
        let mut outputs = Vec::new();
        for &variable in variables {
            let output = match self.follow(&Term::Var(variable)) {
                Symbol::Number(register) => Output::Number(register),
                _ => match self.outcome(variable)? {
                    key if key == Operand::constant(UNBOUND) => continue,
                    key if key == Operand::constant(PARTIAL) => return Err(Unfit),
                    key => Output::Key(key),
                },
            };
            outputs.push((variable, output));
        }
        Ok(outputs)
    }

    /// Compiles a step that is a `retract` or an `assert` of one fact, if this is one.
    fn change(&mut self, goal: &Term) -> Fit<Option<Change>> {
        let Some((word @ ("retract" | "assert" | "assertz"), [fact])) = goal.parts() else {
            return Ok(None);
        };
        if !matches!(self.callee(goal), Some((_, Kind::Library { .. }))) || fact.is(":-", 2) {
            return Err(Unfit);
        }
        let id = self.facts(fact).ok_or(Unfit)?;
        if word != "retract" {
            let args = fact.args().iter().map(|arg| self.operand(arg)).collect::<Fit<_>>()?;
            return Ok(Some(Change::Assert(id, args)));
        }
        let row = self.probe(id, fact, Rows::Removable)?;
        Ok(Some(Change::Retract(id, row)))
    }

    fn effects(&mut self, effects: &[Effect]) -> Fit {
        effects.iter().try_for_each(|effect| self.deeper(|c| c.effect(effect)))
    }

    fn effect(&mut self, effect: &Effect) -> Fit {
        let op = match effect {
            Effect::Add(fact) => {
                let (fact, id) = (&fact.node.term, self.facts(&fact.node.term).ok_or(Unfit)?);
                Op::Add(id, fact.args().iter().map(|arg| self.operand(arg)).collect::<Fit<_>>()?)
            }
            Effect::Remove(fact) => {
                let (fact, id) = (&fact.node.term, self.facts(&fact.node.term).ok_or(Unfit)?);
                if !self.is_matched_by_key(fact)? {
                    return Err(Unfit);
                }
                let rows = if self.m.is_remembered(id) { Rows::Visible } else { Rows::All };
                let probe = self.aim(id, fact, rows)?;
                let keys: Vec<Operand> = probe.inputs.iter().map(|(_, key)| *key).collect();
                let found =
                    self.known.found.iter().find(|(own, row, _)| *own == id && *row == keys);
                Op::Remove(probe, found.map(|(.., row)| *row))
            }
            Effect::Update(how, fact) => {
                let (name, amount) = without_value(&fact.node.term).ok_or(Unfit)?;
                self.update(*how, &name, amount, false)?
            }
            Effect::Inform(_) => return Err(Unfit),
            Effect::Notify(npc, event) => {
                let is_for_all = matches!(self.follow(&npc.term), Symbol::Unbound(_));
                let npc = (!is_for_all).then(|| self.operand(&npc.term)).transpose()?;
                Op::Send(npc, self.operand(&event.term)?)
            }
            Effect::If(test, inner) | Effect::Each(test, inner) => {
                let (is_each, test) = (matches!(effect, Effect::Each(..)), &test.node);
                return self.loop_by_failure(|c| {
                    if !Effect::change_facts(inner) {
                        c.emit(Op::Real);
                    }
                    c.each_solution(test, is_each, |c| c.effects(inner))
                });
            }
        };
        self.emit(op);
        Ok(())
    }

    /// Runs `body` for the first solution of `test` or for each, and then goes on.
    pub fn for_solutions(
        &mut self,
        test: &Node,
        is_each: bool,
        body: impl Fn(&mut Self) -> Fit,
    ) -> Fit {
        self.loop_by_failure(|c| c.each_solution(test, is_each, &body))
    }

    /// Compiles a loop that ends by failing, and goes on after it.
    fn loop_by_failure(&mut self, passes: impl Fn(&mut Self) -> Fit) -> Fit {
        self.alternatives(2, |c, index| if index == 0 { passes(c) } else { Ok(()) })
    }

    fn each_solution(
        &mut self,
        test: &Node,
        is_each: bool,
        body: impl Fn(&mut Self) -> Fit,
    ) -> Fit {
        if is_each {
            self.opaque(test, 0)?
        } else {
            self.once(|c| c.opaque(test, 0))?
        }
        let start = self.ops.len();
        if !self.known.is_unreachable {
            body(self)?;
        }
        self.fail();
        // Every solution must be found before an inner condition can draw a random number.
        if is_each && self.solves(start) > 0 { Err(Unfit) } else { Ok(()) }
    }
}
