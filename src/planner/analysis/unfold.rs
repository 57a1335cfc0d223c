//! Seeing through a condition: control constructs and simple rules are opened up.

use super::form::{Form, Goal, Native, conjuncts};
use super::purity::Purity;
use super::reads::{Reading, is_affected};
use super::{Analysis, Trust};
use crate::planner::bindings::{self, Values};
use crate::planner::marks::{any_value, mentions};
use crate::planner::prover::Prover;
use crate::solver::{Fault, Kind, PredId, has_cut, with_value, without_value};
use crate::term::{Node, Term};

/// Beyond this depth, or this many parts, the rest of a condition is left to the solver.
const DEEPEST: usize = 16;
const MOST_PARTS: usize = 400;
const MOST_CLAUSES: usize = 16;

pub(super) struct Unfolder<'a, 'b> {
    pub prover: &'a mut Prover<'b>,
    pub analysis: &'a mut Analysis,
    /// What stands for the actor. Its own facts are looked up even if no action changes them, so
    /// that the rest can be shared with other actors.
    pub actor: Option<Term>,
    /// How many variables there are, counting those of the rules opened so far.
    pub variables: u32,
    pub parts: usize,
    pub open_rules: Vec<PredId>,
}

impl Unfolder<'_, '_> {
    pub fn condition(&mut self, goal: &Node) -> Result<Form, Fault> {
        if self.analysis.trust != Trust::None {
            return self.unfold(goal, 0);
        }
        let reading = Reading { unknown: true, ..Reading::default() };
        Ok(Form::Open(Goal { node: goal.clone(), reading, purity: Purity::Impure }))
    }

    fn unfold(&mut self, goal: &Node, depth: usize) -> Result<Form, Fault> {
        self.parts += 1;
        let may_open = depth < DEEPEST && self.parts < MOST_PARTS && !has_cut(&goal.term);
        if may_open && (goal.term.is(",", 2) || goal.term.is("true", 0)) {
            let members = conjuncts(goal);
            let forms = members.iter().map(|member| self.unfold(member, depth + 1));
            return Ok(Form::All(forms.collect::<Result<_, _>>()?));
        }
        let reading = self.analysis.rules.reading(self.prover.machine, &goal.term)?;
        let is_changeable = reading.is_changeable(self.prover);
        let is_personal = self.actor.as_ref().is_some_and(|actor| mentions(&goal.term, actor));
        let impure = |reading| Goal { node: goal.clone(), reading, purity: Purity::Impure };
        if is_changeable && Native::of(&goal.term).is_some() {
            return Ok(Form::Sum(impure(reading)));
        }
        // The actor's comparisons with others are the same for every actor.
        if is_changeable || (is_personal && (!reading.literals.is_empty() || !reading.volatile)) {
            match self.plain_facts(&goal.term) {
                Some(predicate) => return Ok(self.look_up(impure(reading), predicate)),
                None if may_open && let Some(form) = self.open_up(goal, depth + 1)? => {
                    return Ok(form);
                }
                None => {}
            }
        }
        if is_changeable {
            return Ok(Form::Open(impure(reading)));
        }
        let purity = self.analysis.purity(self.prover, &goal.term)?;
        Ok(Form::Fixed(Goal { purity, ..impure(reading) }))
    }

    fn look_up(&mut self, goal: Goal, predicate: PredId) -> Form {
        if self.prover.machine.is_quantity(predicate) {
            return Form::Amount(goal, predicate);
        }
        match without_value(&goal.node.term) {
            Some((name, _)) if self.analysis.is_counter(self.prover, predicate) => {
                let exists = Form::Fact(with_value(&name, any_value().clone()), predicate);
                Form::All(vec![exists, Form::Amount(goal, predicate)])
            }
            _ => Form::Fact(goal.node.term, predicate),
        }
    }

    /// The predicate of `goal`, if all its clauses are ground facts.
    fn plain_facts(&mut self, goal: &Term) -> Option<PredId> {
        let (name, arity) = goal.functor()?;
        let machine = &mut *self.prover.machine;
        let predicate = machine.predicate(name, arity);
        let is_plain = matches!(machine.kind(predicate), Kind::Facts);
        (is_plain && !machine.has_open_facts(predicate)).then_some(predicate)
    }

    fn open_up(&mut self, goal: &Node, depth: usize) -> Result<Option<Form>, Fault> {
        let Some((name, arity)) = goal.term.functor() else { return Ok(None) };
        let predicate = self.prover.machine.predicate(name, arity);
        match self.prover.machine.kind(predicate) {
            Kind::Rules => return self.open_rule(goal, predicate, depth),
            Kind::Facts | Kind::Host => return Ok(None),
            Kind::Undefined if !matches!(name.as_str(), ";" | "->") => return Ok(None),
            _ => {}
        }
        let mut part = |node: Node| self.unfold(&node, depth);
        let first = |test, then, otherwise| Form::First(Box::new([test, then, otherwise]));
        let (always, never) = (Form::All(Vec::new()), Form::Any(Vec::new()));
        Ok(Some(match (name.as_str(), goal.term.args()) {
            (";", [left, _]) if left.is("*->", 2) => return Ok(None),
            (";", [left, _]) if left.is("->", 2) => {
                let left = goal.arg(0);
                first(part(left.arg(0))?, part(left.arg(1))?, part(goal.arg(1))?)
            }
            (";", [_, _]) => Form::Any(vec![part(goal.arg(0))?, part(goal.arg(1))?]),
            ("->", [_, _]) => first(part(goal.arg(0))?, part(goal.arg(1))?, never),
            ("once", [_]) => first(part(goal.arg(0))?, always, never),
            ("not" | r"\+", [_]) => Form::Not(Box::new(part(goal.arg(0))?)),
            ("forall", [_, _]) => {
                let each = part(goal.arg(0))?;
                let fails = Form::Not(Box::new(part(goal.arg(1))?));
                Form::Not(Box::new(Form::All(vec![each, fails])))
            }
            _ => return Ok(None),
        }))
    }

    fn open_rule(
        &mut self,
        goal: &Node,
        predicate: PredId,
        depth: usize,
    ) -> Result<Option<Form>, Fault> {
        let machine = &*self.prover.machine;
        if machine.is_dynamic(predicate)
            || machine.is_hidden(predicate)
            || machine.clause_count(predicate) > MOST_CLAUSES
            || is_affected(self.prover, predicate)
            || self.open_rules.contains(&predicate)
        {
            return Ok(None);
        }
        let clauses = self.analysis.rules.clauses(self.prover.machine, predicate)?;
        if clauses.iter().any(|(_, body)| has_cut(body)) {
            return Ok(None);
        }
        self.open_rules.push(predicate);
        let mut forms = Vec::new();
        for (head, body) in clauses.iter() {
            if let Some(body) = self.resolve(&goal.term, head, body) {
                forms.push(self.unfold(&Node::at(body, goal.span()), depth)?);
            }
        }
        self.open_rules.pop();
        Ok(Some(if forms.len() == 1 { forms.remove(0) } else { Form::Any(forms) }))
    }

    /// What is left to prove when a clause is used for `goal`, unless it plainly does not apply.
    fn resolve(&mut self, goal: &Term, head: &Term, body: &Term) -> Option<Term> {
        let offset = self.variables;
        self.variables += head.variable_bound().max(body.variable_bound());
        let head = bindings::shifted(head, offset);
        let (mut values, mut equations) = (Values::new(), Vec::new());
        for (formal, actual) in head.args().iter().zip(goal.args()) {
            let is_actor = self.actor.as_ref().is_some_and(|actor| mentions(actual, actor));
            match formal {
                Term::Var(number) if bindings::value_of(&values, *number).is_none() => {
                    values.push((*number, actual.clone()));
                }
                _ if formal.is_ground() && actual.is_ground() && !is_actor => {
                    (formal == actual).then_some(())?;
                }
                _ => equations.push(Term::compound("=", [actual.clone(), formal.clone()])),
            }
        }
        let join = |rest, equation| Term::compound(",", [equation, rest]);
        let rest = equations.into_iter().rev().fold(bindings::shifted(body, offset), join);
        Some(bindings::apply(&rest, &values))
    }
}
