//! Actions: what they need, change, cost and say.

use super::effect::{self, Changes, Effect};
use super::narration::Narration;
use super::{Condition, Declared};
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::solver::{Context, Fault, Machine, Number, Template, Vars};
use crate::syntax::{Section, Variable};
use crate::term::{Node, Term};

/// One `action` declaration. All its parts share one numbering of variables.
#[derive(Clone)]
pub(crate) struct Action {
    /// Has one argument or more. The first is the actor.
    pub head: Node,
    pub head_template: Template,
    pub variables: Vec<Variable>,
    pub needs: Condition,
    pub effects: Vec<Effect>,
    pub costs: Option<Node>,
    pub takes: Option<Node>,
    pub keeps: Option<Condition>,
    pub claims: Vec<Node>,
    pub says: Option<Narration>,
    /// The variables of the head that `needs` does not bind, which may include the actor.
    pub free: Vec<u32>,
    /// Whether `host_action` names it.
    pub is_host: bool,
    pub span: Span,
}

impl Action {
    /// Leaves `free` and `is_host` empty, as they depend on the rest of the program.
    pub(super) fn compile(
        machine: &mut Machine,
        declared: &Declared,
        sources: &Sources,
    ) -> Result<Action, Diagnostic> {
        let head = declared.head.clone();
        let section = |section| declared.section(section);
        let always = Node::at(Term::atom("true"), head.span());
        let mut compile = || {
            Ok::<_, Fault>((
                machine.template(&head.term)?,
                Condition::compile(machine, section(Section::Needs).unwrap_or(&always))?,
                section(Section::Keeps)
                    .map(|keeps| Condition::compile(machine, keeps))
                    .transpose()?,
            ))
        };
        let (head_template, needs, keeps) =
            compile().map_err(|fault| machine.explain(&fault.at(head.span())))?;
        let effects = section(Section::Causes).map(|causes| effect::compile(machine, causes, 0));
        let says = section(Section::Says).map(|says| Narration::compile(says, declared, sources));
        Ok(Action {
            head,
            head_template,
            variables: declared.variables.clone(),
            needs,
            effects: effects.transpose()?.unwrap_or_default(),
            costs: section(Section::Costs).cloned(),
            takes: section(Section::Takes).cloned(),
            keeps,
            claims: section(Section::Claims).map(Node::sequence).unwrap_or_default(),
            says: says.transpose()?,
            free: Vec::new(),
            is_host: false,
            span: declared.span,
        })
    }

    /// Replaces `changes` with those of this action under `vars`. The conditions inside effects
    /// see what the machine shows now, so turn hiding off first when the action is really done.
    #[inline]
    pub fn changes(
        &self,
        machine: &mut Machine,
        context: &mut dyn Context,
        vars: &mut Vars,
        changes: &mut Changes,
    ) -> Result<(), Fault> {
        changes.removals.clear();
        changes.additions.clear();
        changes.events.clear();
        effect::collect(&self.effects, machine, context, vars, changes)
    }

    /// What it costs the planner under `vars`: a finite number, zero or more.
    pub fn cost(&self, machine: &mut Machine, vars: &mut Vars) -> Result<f64, Fault> {
        let Some(costs) = &self.costs else {
            return Ok(self.duration(machine, vars)? as f64);
        };
        let value = evaluate(costs, machine, vars)?;
        as_cost(&value)
            .ok_or_else(|| self.bad_number("bad-cost", "costs", &value, COST).at(costs.span()))
    }

    /// How many turns it takes under `vars`: one or more.
    #[inline]
    pub fn duration(&self, machine: &mut Machine, vars: &mut Vars) -> Result<i64, Fault> {
        let Some(takes) = &self.takes else { return Ok(1) };
        let value = evaluate(takes, machine, vars)?;
        as_duration(&value).ok_or_else(|| {
            self.bad_number("bad-duration", "takes", &value, DURATION).at(takes.span())
        })
    }

    /// Its line of narration under `vars`, without a line end, if it has one.
    pub fn narrate(
        &self,
        machine: &mut Machine,
        context: &mut dyn Context,
        vars: &mut Vars,
    ) -> Result<Option<String>, Fault> {
        let actor = &self.head.term.args()[0];
        self.says.as_ref().map(|says| says.tell(actor, machine, context, vars)).transpose()
    }

    fn bad_number(&self, code: &'static str, word: &str, value: &Term, help: &str) -> Fault {
        let name = self.head.term.name().unwrap_or_default();
        Fault::script(code, format!("the action {name} {word} {value}"), help.into())
    }
}

pub(super) const COST: &str = "a cost is a number, zero or more; max(0, ...) keeps it so";
pub(super) const DURATION: &str =
    "an action takes a whole number of turns, one or more; max(1, ceiling(...)) keeps it so";

pub(super) fn as_cost(value: &Term) -> Option<f64> {
    // Adding zero turns a negative zero into a plain one.
    value.as_float().filter(|cost| cost.is_finite() && *cost >= 0.0).map(|cost| cost + 0.0)
}

pub(super) fn as_duration(value: &Term) -> Option<i64> {
    let whole = || value.as_float().filter(|turns| turns.fract() == 0.0).map(|turns| turns as i64);
    value.as_int().or_else(whole).filter(|turns| *turns >= 1)
}

fn evaluate(expression: &Node, machine: &mut Machine, vars: &mut Vars) -> Result<Term, Fault> {
    if expression.term.as_float().is_some() {
        return Ok(expression.term.clone());
    }
    let access = std::mem::replace(&mut machine.access, crate::solver::Access::Read);
    let value = machine.put(&expression.term, vars).and_then(|cell| machine.evaluate(cell));
    machine.access = access;
    Ok(match value.map_err(|fault| fault.at(expression.span()))? {
        Number::Int(value) => Term::Int(value),
        Number::Float(value) => Term::Float(value),
    })
}
