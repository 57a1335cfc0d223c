//! Actions: what they need, change, cost and say.

use std::sync::Arc;

use super::narration::{Narration, Telling};
use super::{COOLDOWN, Declared, SAID, cooldown, effect};
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::solver::{
    Access, Bindings, Condition, Context, Deed, Effect, Expression, FITS, Fault, Machine, Number,
    meaning,
};
use crate::syntax::{Section, Variable};
use crate::term::{Node, Term};

/// One `action` declaration. All its parts share one numbering of variables.
#[derive(Clone)]
pub(crate) struct Action {
    /// Has one argument or more. The first is the actor.
    pub head: Node,
    pub variables: Vec<Variable>,
    /// What must hold for it to be possible: `tests`, and then that no bound forbids its changes.
    pub needs: Condition,
    /// The goal that its `needs` and its `cooldown` stand for.
    pub tests: Node,
    pub effects: Arc<[Effect]>,
    /// Its conditions and effects, compiled.
    pub deed: Deed,
    pub costs: Option<Expression>,
    pub takes: Option<Expression>,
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
    /// Leaves `is_host` false. `find_free` is given the head and the `needs`.
    pub(super) fn compile(
        machine: &mut Machine,
        (declared, among_named): (&Declared, usize),
        sources: &Sources,
        find_free: impl FnOnce(&Term, &Term) -> Vec<u32>,
    ) -> Result<Action, Diagnostic> {
        let head = declared.head.clone();
        let section = |section| declared.section(section);
        let always = Node::at(Term::atom("true"), head.span());
        let mut variables = declared.variables.clone();
        let effects = section(Section::Causes).map(|causes| effect::compile(machine, causes, 0));
        let effects = effects.transpose()?.unwrap_or_default();
        let mut effects = effect::with_imagined_news(machine, effects, &mut variables)?;
        let written = section(Section::Needs).unwrap_or(&always);
        let mut tests = meaning(written);
        let free = find_free(&head.term, &tests.term);
        let mut unwritten = Vec::new();
        if let Some(length) = section(Section::Cooldown) {
            let id = machine.predicate(&COOLDOWN.into(), 3);
            machine
                .declare(id, false)
                .map_err(|fault| machine.explain(&fault.at(length.span())))?;
            let [need, effect] = cooldown::expand((declared, among_named), length, &mut variables);
            effects.extend(effect::compile(machine, &effect, 0)?);
            tests = Node::compound(",", written.span(), &[tests, need.clone()]);
            unwritten.push(need);
        }
        let effects: Arc<[Effect]> = effects.into();
        let fits = effect::bounded(machine, &effects).zip(section(Section::Causes));
        unwritten
            .extend(fits.map(|(changes, at)| Node::at(Term::compound(FITS, [changes]), at.span())));
        let unwritten = unwritten
            .into_iter()
            .reduce(|first, next| Node::compound(",", first.span(), &[first, next]));
        let compile = || {
            Ok::<_, Fault>((
                match unwritten {
                    Some(more) => Condition::compile_with(machine, written, more)?,
                    None => Condition::compile(machine, written)?,
                },
                section(Section::Keeps)
                    .map(|keeps| Condition::compile(machine, keeps))
                    .transpose()?,
            ))
        };
        let (needs, keeps) = compile().map_err(|fault| machine.explain(&fault.at(head.span())))?;
        let says = section(Section::Says)
            .map(|says| Narration::compile(says, (declared, declared.handle(among_named)), sources))
            .transpose()?;
        if says.as_ref().is_some_and(|says| says.order.is_some()) {
            let id = machine.predicate(&SAID.into(), 3);
            machine.declare(id, false).map_err(|fault| machine.explain(&fault.at(head.span())))?;
        }

        let conditions = [&needs, keeps.as_ref().unwrap_or(&needs)];
        Ok(Action {
            deed: Deed::new(
                machine,
                (&head.term, variables.len() as u32, &free),
                conditions,
                &effects,
            ),
            head,
            variables,
            needs,
            tests,
            effects,
            costs: section(Section::Costs).map(Expression::new),
            takes: section(Section::Takes).map(Expression::new),
            keeps,
            claims: section(Section::Claims).map(Node::sequence).unwrap_or_default(),
            says,
            free,
            is_host: false,
            span: declared.span,
        })
    }

    /// Whether doing it needs nothing of its variables but what its effects do.
    #[inline]
    pub fn is_bare(&self) -> bool {
        self.takes.is_none() && self.claims.is_empty() && self.says.is_none() && !self.is_host
    }

    /// Its `costs` and its `takes`, as far as it has them.
    pub fn prices(&self) -> impl Iterator<Item = &Node> {
        self.costs.iter().chain(&self.takes).map(|price| &price.node)
    }

    /// Each resource that it claims, once `fill` has given its variables their values.
    pub fn resources(
        &self,
        mut fill: impl FnMut(&Term) -> Result<Term, Fault>,
    ) -> Result<Vec<Node>, Fault> {
        let mut resources = Vec::new();
        for claim in &self.claims {
            resources.append(&mut Node::at(fill(&claim.term)?, claim.span()).sequence());
        }
        Ok(resources)
    }

    /// What it costs the planner under `bindings`: a finite number, zero or more.
    pub fn cost(
        &self,
        machine: &mut Machine,
        context: &mut dyn Context,
        bindings: &Bindings,
    ) -> Result<f64, Fault> {
        let Some(price) = self.costs.as_ref().or(self.takes.as_ref()) else { return Ok(1.0) };
        self.cost_from(price.value(machine, context, bindings, Access::Read)?)
    }

    /// Its cost when the first of its prices comes to `value`.
    pub fn cost_from(&self, value: Number) -> Result<f64, Fault> {
        let Some(costs) = &self.costs else { return Ok(self.duration_from(value)? as f64) };
        let value = value.into();
        as_cost(&value)
            .ok_or_else(|| self.bad_number("bad-cost", "costs", &value, COST).at(costs.node.span()))
    }

    /// How many turns it takes under `bindings`: one or more.
    #[inline]
    pub fn duration(
        &self,
        machine: &mut Machine,
        context: &mut dyn Context,
        bindings: &Bindings,
    ) -> Result<i64, Fault> {
        let Some(takes) = &self.takes else { return Ok(1) };
        self.duration_from(takes.value(machine, context, bindings, Access::Read)?)
    }

    #[inline]
    fn duration_from(&self, value: Number) -> Result<i64, Fault> {
        let value = value.into();
        as_duration(&value).ok_or_else(|| {
            let span = self.takes.as_ref().map_or(self.span, |takes| takes.node.span());
            self.bad_number("bad-duration", "takes", &value, DURATION).at(span)
        })
    }

    /// Its next line of narration under `bindings`, if it has one.
    pub fn narrate(
        &self,
        machine: &mut Machine,
        context: &mut dyn Context,
        bindings: &Bindings,
    ) -> Result<Option<Telling>, Fault> {
        let actor = &self.head.term.args()[0];
        self.says.as_ref().map(|says| says.tell(actor, machine, context, bindings)).transpose()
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
