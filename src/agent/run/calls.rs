//! Calls: of scripts, of plans that are the values of variables, and of inquiries.
//!
//! Each call has variables of its own. The caller's values are copied in, and what the call binds
//! is copied out when it succeeds, so a call in last place can replace its caller.

use rustc_hash::FxHashMap;

use super::flow::{Flow, Mode, Reason, Wake};
use super::runner::Runner;
use crate::agent::Detail;
use crate::agent::state::{Inside, Scope};
use crate::program::{END, Step, StepKind};
use crate::solver::{Access, Bindings, Call, Condition, Fault};
use crate::term::{Node, Term};

/// The work that a call counts as. It is enough that endless recursion meets the limit on work
/// well before the one on memory.
const CALL_WORK: u64 = 32;

impl Runner<'_, '_, '_> {
    #[inline(never)]
    pub(super) fn call_script(
        &mut self,
        step: &Step,
        call: &Call,
        scripts: &[u32],
    ) -> Result<Flow, Fault> {
        for script in self.cx.repertoire().each(scripts.iter().copied()) {
            let (callee, shared) =
                (self.strand.callers.callee(&script.body), &mut self.cx.s.spares.shared);
            let (caller, head) = (&mut self.strand.scope.bindings, &script.head.term);
            callee.bindings.reset(script.variables);
            if !call.pass(self.m, caller, head, &mut callee.bindings, shared)? {
                continue;
            } else if script.has_when && self.mode != Mode::Turn {
                break;
            }
            // Its `when` may pass arguments of its own.
            let shared = (!shared.is_empty()).then(|| Box::new(shared.clone()));
            if self.m.prove(self.cx, &script.when, &mut callee.bindings, Access::Draw)? {
                callee.bindings.settle();
                match &mut callee.call {
                    Some((own, span)) if own == head => *span = step.span,
                    call => *call = Some((head.clone(), step.span)),
                }
                if self.cx.wants(Detail::Trace) {
                    self.trace(step);
                }
                return self.descend(step, shared).map(Flow::Move);
            }
        }
        Ok(if self.mode == Mode::Turn {
            Flow::Fail(Reason::NoScript)
        } else {
            Flow::Stop(Wake::NextTurn)
        })
    }

    #[inline(never)]
    pub(super) fn call_value(&mut self, step: &Step) -> Result<Flow, Fault> {
        let plan = self.resolve(&step.node.term)?;
        if matches!(plan, Term::Var(_)) {
            if self.mode != Mode::Turn {
                return Ok(Flow::Stop(Wake::NextTurn));
            }
            let message = "this step is a variable with no value".to_owned();
            let help = "give it some steps as its value first; the name of a step starts with a small letter";
            return Err(Fault::script("unbound-step", message, help.into()));
        }
        let (mut bindings, mut names) = (Bindings::default(), FxHashMap::default());
        let adopted = Node::at(bindings.adopt_as(&plan, &mut names), step.span);
        let scope = self.cx.scope_of(self.m, &adopted)?;
        self.prepare_call(scope);
        self.descend(step, Some(Box::new(names))).map(Flow::Go)
    }

    fn prepare_call(&mut self, scope: Scope) {
        let callee = self.strand.callers.callee(&scope.body);
        *callee = scope;
    }

    /// Goes into the scope that has been prepared, and gives its first step. `shared` has its slot
    /// for each unbound variable of the call.
    #[inline(always)]
    fn descend(
        &mut self,
        step: &Step,
        shared: Option<Box<FxHashMap<u32, u32>>>,
    ) -> Result<u32, Fault> {
        self.m.spend(CALL_WORK as i64)?;
        let frame = self.strand.frames.last();
        let is_last =
            step.next == END && frame.is_none_or(|frame| matches!(frame.inside, Inside::Call));
        if !is_last {
            self.enter(Inside::Call)?;
        }
        if shared.is_some() || (is_last && !self.strand.scope.results.is_empty()) {
            self.list_results(shared.map(|shared| *shared).unwrap_or_default(), is_last)?;
        }
        self.strand.callers.call(&mut self.strand.scope, is_last);
        Ok(self.strand.scope.body.first)
    }

    /// Tells the prepared scope what to hand back. One that replaces its caller hands back what that
    /// would have.
    #[inline(never)]
    fn list_results(
        &mut self,
        mut shared: FxHashMap<u32, u32>,
        is_last: bool,
    ) -> Result<(), Fault> {
        let (caller, callee) = (&self.strand.scope, self.strand.callers.prepared());
        let mut results = Vec::new();
        if is_last {
            for (variable, value) in &caller.results {
                let value = caller.bindings.resolve(self.m, value)?;
                results.push((*variable, callee.bindings.adopt_as(&value, &mut shared)));
            }
        } else {
            results.extend(shared.into_iter().map(|(theirs, own)| (theirs, Term::Var(own))));
            results.sort_unstable_by_key(|(variable, _)| *variable);
        }
        callee.results = results;
        Ok(())
    }

    /// Goes back to the caller, and gives the step that it goes on from.
    #[inline(never)]
    pub(super) fn return_from_call(&mut self) -> u32 {
        let Some(frame) = self.strand.frames.pop() else { return END };
        self.floor = self.floor.min(self.strand.frames.len());
        self.strand.callers.resume(&mut self.strand.scope);
        // An inquiry's call belongs to the frame under it, and not to a step of its own.
        let step = self.strand.scope.step(frame.step);
        step.filter(|step| !matches!(step.kind, StepKind::FindOut(_))).map_or(END, |step| step.next)
    }

    /// The same, for a call that binds variables of the caller's.
    pub(super) fn return_with_results(&mut self) -> Result<u32, Fault> {
        let results = self.strand.scope.resolved_results(self.m)?;
        let next = self.return_from_call();
        self.receive(results).map(|_| next)
    }

    /// Takes in the results of a call or a branch, and says whether they agree with what is bound.
    pub(super) fn receive(&mut self, results: Vec<(u32, Term)>) -> Result<bool, Fault> {
        let (bindings, mut names) = (&mut self.strand.scope.bindings, FxHashMap::default());
        for (variable, value) in results {
            if (variable as usize) < bindings.values().len()
                && !bindings.receive(self.m, &Term::Var(variable), &value, &mut names)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn find_out(&mut self, step: &Step, test: &Condition) -> Result<Flow, Fault> {
        if self.holds(test, Access::Read)? {
            return Ok(Flow::Go(step.next));
        }
        let question = self.resolve(&test.written.term)?;
        let inquiries = self.inquiries(&question)?;
        self.enter(Inside::Inquiries(inquiries))?;
        self.next_inquiry()
    }

    /// The runs of inquiries into `question`, or into one of its parts, last first.
    fn inquiries(&mut self, question: &Term) -> Result<Vec<Scope>, Fault> {
        let parts = Node::at(question.clone(), self.cx.s.hooks.span).sequence();
        let (repertoire, mut bindings, mut scopes) =
            (self.cx.repertoire(), Bindings::default(), Vec::new());
        for inquiry in repertoire.each(repertoire.inquiries.candidates(self.turn.npc())) {
            for topic in [question].into_iter().chain(parts.iter().map(|part| &part.term)) {
                if !inquiry.bind_for(self.m, self.turn.name, &mut bindings)?
                    || !bindings.accept(self.m, &inquiry.head.term, topic)?
                {
                    continue;
                }
                self.m.each_solution(
                    self.cx,
                    &inquiry.when,
                    &mut bindings,
                    Access::Read,
                    &mut |m, _, found| {
                        m.charge(CALL_WORK + found.values().len() as u64)?;
                        let call = Some((inquiry.head.term.clone(), inquiry.span));
                        let scope =
                            Scope { call, ..Scope::new(inquiry.body.clone(), found.clone()) };
                        scopes.push_mut(scope).bindings.settle();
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
    pub(super) fn inquire(&mut self) -> Result<Flow, Fault> {
        let body = self.strand.scope.body.clone();
        let step = self.strand.frames.last().and_then(|frame| body.steps.get(frame.step as usize));
        if let Some(Step { kind: StepKind::FindOut(test), next, .. }) = step
            && self.holds(test, Access::Read)?
        {
            self.pop();
            return Ok(Flow::Go(*next));
        }
        self.next_inquiry()
    }

    fn next_inquiry(&mut self) -> Result<Flow, Fault> {
        let Some(frame) = self.strand.frames.last_mut() else { return Ok(Flow::Go(END)) };
        let next = if let Inside::Inquiries(rest) = &mut frame.inside { rest.pop() } else { None };
        if next.is_none() && self.mode != Mode::Turn {
            return Ok(Flow::Stop(Wake::NextTurn));
        }
        self.strand.at = frame.step;
        let Some(scope) = next else {
            self.pop();
            return Ok(Flow::Fail(Reason::NotFound));
        };
        self.enter(Inside::Call)?;
        self.prepare_call(scope);
        self.strand.callers.call(&mut self.strand.scope, false);
        Ok(Flow::Go(self.strand.scope.body.first))
    }
}
