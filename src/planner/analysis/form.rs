//! Seeing through a condition: control constructs and simple rules are opened up, down to look-ups
//! of facts that actions change, and goals that are left to the solver.

use super::mentions;
use super::reads::{Reading, Rules, is_affected};
use crate::planner::bindings::{self, Values};
use crate::planner::prover::Prover;
use crate::solver::{Fault, Kind, PredId, has_cut};
use crate::term::{Node, Term};

/// Beyond this depth, or this many parts, the rest of a condition is left to the solver.
const DEEPEST: usize = 16;
const MOST_PARTS: usize = 400;
const MOST_CLAUSES: usize = 16;

pub(super) enum Form {
    All(Vec<Form>),
    Any(Vec<Form>),
    Not(Box<Form>),
    /// A test, what follows its first solution, and what follows if it has none.
    First(Box<[Form; 3]>),
    Fact(Term, PredId),
    /// A goal whose answers are the same in every imagined world.
    Fixed(Node, Reading),
    /// A goal to prove again in each imagined world.
    Open(Node, Reading),
}

pub(super) struct Unfolder<'a, 'b> {
    pub prover: &'a mut Prover<'b>,
    pub rules: &'a mut Rules,
    pub optimise: bool,
    /// What stands for the actor. Its own facts are looked up even if no action changes them, so
    /// that the rest can be shared with other actors.
    pub actor: Option<Term>,
    /// How many variables there are, counting those of the rules opened so far.
    pub variables: u32,
    pub parts: usize,
    pub open_rules: Vec<PredId>,
}

/// The members of a conjunction, from the left.
pub(in crate::planner) fn conjuncts(goal: &Node) -> Vec<Node> {
    let (mut members, mut pending) = (Vec::new(), vec![goal.clone()]);
    while let Some(node) = pending.pop() {
        if node.term.is(",", 2) {
            pending.extend([node.arg(1), node.arg(0)]);
        } else if !node.term.is("true", 0) {
            members.push(node);
        }
    }
    members
}

impl Unfolder<'_, '_> {
    pub fn condition(&mut self, goal: &Node) -> Result<Form, Fault> {
        if self.optimise {
            return self.unfold(goal, 0);
        }
        Ok(Form::Open(goal.clone(), Reading { unknown: true, ..Reading::default() }))
    }

    fn unfold(&mut self, goal: &Node, depth: usize) -> Result<Form, Fault> {
        self.parts += 1;
        let may_open = depth < DEEPEST && self.parts < MOST_PARTS && !has_cut(&goal.term);
        if may_open && (goal.term.is(",", 2) || goal.term.is("true", 0)) {
            let members = conjuncts(goal);
            let forms = members.iter().map(|member| self.unfold(member, depth + 1));
            return Ok(Form::All(forms.collect::<Result<_, _>>()?));
        }
        let reading = self.rules.reading(self.prover.machine, &goal.term)?;
        let is_changeable = reading.is_changeable(self.prover);
        let is_personal = self.actor.as_ref().is_some_and(|actor| mentions(&goal.term, actor));
        if (is_changeable || is_personal) && !reading.literals.is_empty() {
            if let Some(predicate) = self.plain_facts(&goal.term) {
                return Ok(Form::Fact(goal.term.clone(), predicate));
            }
            if may_open && let Some(form) = self.open_up(goal, depth + 1)? {
                return Ok(form);
            }
        }
        let form = if is_changeable { Form::Open } else { Form::Fixed };
        Ok(form(goal.clone(), reading))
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
        let clauses = self.rules.clauses(self.prover.machine, predicate)?;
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
