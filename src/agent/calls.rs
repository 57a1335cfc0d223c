//! Calls: of scripts, of plans that are the values of variables, and of inquiries.
//!
//! Each call has variables of its own. The caller's values are copied in, and what the call binds
//! is copied out when it succeeds, so a call in last place can replace its caller.

use rustc_hash::FxHashMap;

use super::Detail;
use super::bindings::Bindings;
use super::failure::Reason;
use super::queue::{Inside, Scope};
use super::run::{Flow, Mode, Pause, Runner};
use super::steps::{END, Goal, Step, StepKind};
use crate::solver::{Access, Fault};
use crate::term::{Node, Term};

/// The work that a call counts as. It is enough that endless recursion meets the limit on work
/// well before the one on memory.
const CALL_WORK: u64 = 32;

impl Runner<'_, '_> {
    pub fn call_script(&mut self, step: &Step) -> Result<Flow, Fault> {
        let (call, repertoire) = (self.resolve(&step.node.term)?, self.cx.s.repertoire.clone());
        let key = call.functor().map(|(name, arity)| (name.clone(), arity));
        let scripts =
            key.and_then(|key| repertoire.scripts.get(&key)).map_or(&[][..], Vec::as_slice);
        for script in repertoire.each(scripts) {
            let (mut bindings, mut names) = (Bindings::new(script.variables), FxHashMap::default());
            let adopted = bindings.adopt_as(&call, &mut names);
            if !bindings.unify(self.m, &script.head.term, &adopted)? {
                continue;
            }
            if script.when.is_some() && self.mode != Mode::Turn {
                return Ok(Flow::Stop(Pause::Busy));
            }
            self.m.access = Access::Draw;
            let vars = &mut self.scratch.step_vars;
            if self.cx.prove(self.m, script.when.as_ref(), &mut bindings, vars)? {
                if self.cx.wants(Detail::Trace) {
                    self.trace(step);
                }
                let mut scope = Scope::new(script.body.clone(), bindings.settled());
                scope.call = Some((adopted, step.span));
                return self.descend(step, &call, scope, names);
            }
        }
        Ok(if self.mode == Mode::Turn {
            Flow::Fail(Reason::NoScript)
        } else {
            Flow::Stop(Pause::Busy)
        })
    }

    pub fn call_value(&mut self, step: &Step) -> Result<Flow, Fault> {
        let plan = self.resolve(&step.node.term)?;
        if matches!(plan, Term::Var(_)) {
            if self.mode != Mode::Turn {
                return Ok(Flow::Stop(Pause::Busy));
            }
            let message = "this step is a variable with no value".to_owned();
            let help = "bind it to a plan first; the name of a step starts with a small letter";
            return Err(Fault::script("unbound-step", message, help.into()));
        }
        let (mut bindings, mut names) = (Bindings::default(), FxHashMap::default());
        let adopted = Node::at(bindings.adopt_as(&plan, &mut names), step.span);
        let scope = self.cx.scope_of(self.m, &adopted)?;
        self.descend(step, &plan, scope, names)
    }

    /// Makes `scope` the running one. `names` gives its slot for each variable of `call`.
    fn descend(
        &mut self,
        step: &Step,
        call: &Term,
        mut scope: Scope,
        mut names: FxHashMap<u32, u32>,
    ) -> Result<Flow, Fault> {
        self.m.charge(CALL_WORK)?;
        let frame = self.queue.frames.last();
        let is_last =
            step.next == END && frame.is_none_or(|frame| matches!(frame.inside, Inside::Call));
        let first = scope.body.first;
        if is_last {
            let caller = &self.queue.scope;
            for (variable, value) in &caller.results {
                let value = caller.bindings.resolve(self.m, value)?;
                scope.results.push((*variable, scope.bindings.adopt_as(&value, &mut names)));
            }
            self.queue.scope = scope;
        } else {
            for variable in call.variables() {
                scope
                    .results
                    .push((variable, scope.bindings.adopt_as(&Term::Var(variable), &mut names)));
            }
            self.push_scope(scope)?;
        }
        Ok(Flow::Go(first))
    }

    fn push_scope(&mut self, scope: Scope) -> Result<(), Fault> {
        self.enter(Inside::Call)?;
        let caller = std::mem::replace(&mut self.queue.scope, scope);
        self.queue.callers.push(caller);
        Ok(())
    }

    pub fn return_from_call(&mut self) -> Result<Flow, Fault> {
        let scope = &self.queue.scope;
        let results = scope
            .results
            .iter()
            .map(|(variable, value)| Ok((*variable, scope.bindings.resolve(self.m, value)?)));
        let results = results.collect::<Result<Vec<_>, Fault>>()?;
        let Some(frame) = self.pop() else { return Ok(Flow::Go(END)) };
        let (bindings, mut names) = (&mut self.queue.scope.bindings, FxHashMap::default());
        for (variable, value) in results {
            let value = bindings.adopt_as(&value, &mut names);
            bindings.unify(self.m, &Term::Var(variable), &value)?;
        }
        // An inquiry's call belongs to the frame under it, and not to a step of its own.
        let step = self.queue.scope.step(frame.step);
        Ok(Flow::Go(
            step.filter(|step| !matches!(step.kind, StepKind::FindOut(_)))
                .map_or(END, |step| step.next),
        ))
    }

    pub fn find_out(&mut self, step: &Step, test: &Goal) -> Result<Flow, Fault> {
        if self.holds(test, Access::Read)? {
            return Ok(Flow::Go(step.next));
        }
        let question = self.resolve(&test.node.term)?;
        let mark = self.m.mark();
        let inquiries = self.inquiries(&question);
        self.m.release(mark);
        self.enter(Inside::Inquiries(inquiries?))?;
        self.next_inquiry()
    }

    /// The runs of inquiries into `question`, or into one of its parts, last first.
    fn inquiries(&mut self, question: &Term) -> Result<Vec<Scope>, Fault> {
        let repertoire = self.cx.s.repertoire.clone();
        let parts = Node::at(question.clone(), self.cx.s.hooks.span).sequence();
        let mut scopes = Vec::new();
        for inquiry in repertoire.each(&repertoire.inquiries) {
            let Some(general) = inquiry.bindings_for(self.m, self.npc)? else { continue };
            for topic in [question].into_iter().chain(parts.iter().map(|part| &part.term)) {
                let mut bindings = general.clone();
                if !bindings.accept(self.m, &inquiry.head.term, topic)? {
                    continue;
                }
                self.m.access = Access::Read;
                self.cx.each_solution(
                    self.m,
                    inquiry.when.as_ref(),
                    &bindings,
                    |_, m, bindings| {
                        m.charge(CALL_WORK)?;
                        let call = Some((inquiry.head.term.clone(), inquiry.span));
                        scopes.push(Scope { call, ..Scope::new(inquiry.body.clone(), bindings) });
                        Ok(true)
                    },
                )?;
                break;
            }
        }
        scopes.reverse();
        Ok(scopes)
    }

    /// An inquiry has ended, one way or the other.
    pub fn inquire(&mut self) -> Result<Flow, Fault> {
        let body = self.queue.scope.body.clone();
        let step = self.queue.frames.last().and_then(|frame| body.steps.get(frame.step as usize));
        if let Some(Step { kind: StepKind::FindOut(test), next, .. }) = step
            && self.holds(test, Access::Read)?
        {
            self.pop();
            return Ok(Flow::Go(*next));
        }
        self.next_inquiry()
    }

    fn next_inquiry(&mut self) -> Result<Flow, Fault> {
        let Some(frame) = self.queue.frames.last_mut() else { return Ok(Flow::Go(END)) };
        let next = if let Inside::Inquiries(rest) = &mut frame.inside { rest.pop() } else { None };
        if next.is_none() && self.mode != Mode::Turn {
            return Ok(Flow::Stop(Pause::Busy));
        }
        self.queue.at = frame.step;
        let Some(scope) = next else {
            self.pop();
            return Ok(Flow::Fail(Reason::NotFound));
        };
        let first = scope.body.first;
        self.push_scope(scope)?;
        Ok(Flow::Go(first))
    }
}
