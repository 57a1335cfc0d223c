//! The loop that takes a strand's steps.

use super::flow::{Flow, Mode, Ran, Wake};
use super::turn::Turn;
use crate::agent::session::Session;
use crate::agent::state::{Doing, Exit, Frame, Inside, Strand};
use crate::agent::{Detail, EventKind};
use crate::program::{Body, Step, StepKind};
use crate::solver::{Access, Condition, Fault, FaultKind, Machine};
use crate::term::Term;

/// About how many bytes a frame takes, with the scope of a call.
const FRAME_BYTES: u64 = 256;

/// One run of one strand.
pub(in crate::agent) struct Runner<'r, 's, 't> {
    pub(super) cx: &'r mut Session<'s>,
    pub(super) m: &'r mut Machine,
    pub(super) turn: &'r mut Turn<'t>,
    pub(super) strand: &'r mut Strand,
    /// The name of the strand's queue.
    pub(super) name: &'r Term,
    pub(super) mode: Mode,
    /// The frames from this index up were entered in this run.
    pub(super) floor: usize,
    /// How the strand ended, if it has.
    pub(super) exit: Option<Exit>,
    has_acted: bool,
    /// An action has waited for a claim in this run.
    pub(super) is_in_line: bool,
}

impl<'r, 's, 't> Runner<'r, 's, 't> {
    #[inline(always)]
    pub fn run(
        cx: &'r mut Session<'s>,
        m: &'r mut Machine,
        turn: &'r mut Turn<'t>,
        (name, strand): (&'r Term, &'r mut Strand),
        mode: Mode,
    ) -> Ran {
        let (floor, has_acted, is_in_line) = (strand.frames.len(), false, false);
        let mut runner =
            Runner { cx, m, turn, strand, name, mode, floor, exit: None, has_acted, is_in_line };
        let wake = match mode {
            Mode::Turn if !runner.strand.may_lead => runner.take_steps(),
            Mode::Guarding if !runner.check_guards() && runner.strand.fork().is_none() => {
                Wake::NextTurn
            }
            Mode::Dropping => runner.drop_branch(),
            Mode::Turn => {
                runner.check_parties();
                runner.take_steps()
            }
            Mode::Guarding | Mode::Closing => runner.take_steps(),
        };
        let Runner { cx, m, strand, exit, has_acted, is_in_line, .. } = runner;
        if !is_in_line && (mode == Mode::Turn || exit.is_some()) {
            cx.s.claims.leave(m, &mut strand.place);
        }
        match exit {
            Some(exit) => Ran::Ended { exit, has_acted },
            None if has_acted => Ran::Acted,
            None => Ran::Waits(wake),
        }
    }
}

impl Runner<'_, '_, '_> {
    #[inline(never)]
    fn take_steps(&mut self) -> Wake {
        let mut held;
        while self.exit.is_none() && !self.turn.is_cut_short(self.cx) {
            let body = match self.cx.repertoire().own_body(&self.strand.scope.body) {
                Some(body) => body,
                None => {
                    held = self.strand.scope.body.clone();
                    &held
                }
            };
            if let Some(wake) = self.take_steps_of(body) {
                return wake;
            }
        }
        Wake::NextTurn
    }

    /// Takes steps until the run stops, or else until it may have left this body.
    #[inline(always)]
    fn take_steps_of(&mut self, body: &Body) -> Option<Wake> {
        loop {
            let flow = match body.steps.get(self.strand.at as usize) {
                Some(step) if !self.may_take(step) => return Some(Wake::NextTurn),
                Some(step) => self.step(step).map_err(|fault| fault.at(step.span)),
                None => self.close(body),
            };
            match flow {
                Ok(Flow::Go(next)) => {
                    self.strand.at = next;
                    continue;
                }
                Ok(Flow::Move(next)) => self.strand.at = next,
                Ok(Flow::Stop(wake)) => return Some(wake),
                Ok(Flow::Fail(reason)) => self.fail(reason),
                Err(fault) => self.abort(&fault),
            }
            return None;
        }
    }

    /// Ends the strand for an error, after its clean-ups. Ctrl-C leaves it at its step.
    #[cold]
    fn abort(&mut self, fault: &Fault) {
        self.cx.s.log.flush_changes(self.m);
        if self.strand.way_out().is_some() && self.is_about_missing(fault) && self.give_way() {
            return;
        }
        let reason = self.turn.raise(self.cx, self.m, fault);
        // A clean-up after an error that itself runs out of work gets no clean-ups of its own, or
        // one that starts itself again would take a turn's whole work on every tick.
        let is_recovery = |frame: &Frame| matches!(frame.inside, Inside::Cleanup(Exit::Error(_)));
        if self.turn.is_exhausted()
            && let Some(index) = self.strand.frames.iter().position(is_recovery)
        {
            while self.strand.frames.len() > index + 1 {
                self.pop();
            }
        }
        if !matches!(fault.kind, FaultKind::Interrupted) {
            self.leave(Exit::Error(Some(Box::new(reason))));
        }
    }

    #[inline(always)]
    fn may_take(&self, step: &Step) -> bool {
        match self.mode {
            Mode::Turn => true,
            Mode::Closing => {
                matches!(step.kind, StepKind::While(..) | StepKind::Script(..) | StepKind::Variable)
                    || self.strand.running.is_some()
                    || self.strand.fork().is_some()
            }
            Mode::Guarding | Mode::Dropping => self.strand.fork().is_some(),
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn step(&mut self, step: &Step) -> Result<Flow, Fault> {
        self.m.spend(1)?;
        self.cx.s.hooks.span = step.span;
        if self.cx.wants(Detail::Trace)
            && matches!(self.strand.doing, Doing::Nothing)
            && !matches!(
                step.kind,
                StepKind::Script(..)
                    | StepKind::Variable
                    | StepKind::Branch(_)
                    | StepKind::Fork(_, None)
            )
        {
            self.trace(step);
        }
        match &step.kind {
            StepKind::Do(asked) => self.do_step(step, asked),
            StepKind::If(test, then, otherwise) => {
                Ok(Flow::Go(if self.holds(test, Access::Draw)? { *then } else { *otherwise }))
            }
            StepKind::While(test, pass) => self.begin_pass(step, test, *pass),
            StepKind::Script(call, scripts) => self.call_script(step, call, scripts),
            StepKind::Goal(goal) => self.call_goal(step, goal),
            StepKind::Wait(test) => self.wait(step, test),
            StepKind::Sleep(length) => self.sleep(step, length),
            StepKind::Try { .. } | StepKind::Achieve { .. } => self.pursue(step),
            StepKind::Seek(goal) => self.seek(step, goal),
            StepKind::Variable => self.call_value(step).map(Flow::moved),
            StepKind::FindOut(test) => self.find_out(step, test).map(Flow::moved),
            StepKind::Each(test, _) => self.each(test),
            StepKind::Either(plan, _) => self.go_inside(Inside::Either, *plan),
            StepKind::Finally(plan, _) => self.go_inside(Inside::Finally, *plan),
            StepKind::Claim(resource, plan) => self.claim(resource, *plan),
            StepKind::Until(test, plan) => self.until(step, test, *plan),
            StepKind::Within(length, plan) => self.within(length, *plan),
            StepKind::Fork(join, branches) => self.fork(step, *join, branches.clone()),
            StepKind::Branch(plan) => self.go_inside(Inside::Group, *plan),
            StepKind::With(others, plan) => self.with(others, *plan),
            StepKind::Ask(other, branch, goal) => self.ask(step, (other, *branch), goal),
            StepKind::Serve => self.serve(step),
        }
    }

    /// Proves a goal or a condition, and keeps the values that it finds.
    #[inline(always)]
    pub(super) fn holds(&mut self, goal: &Condition, access: Access) -> Result<bool, Fault> {
        self.m.prove(self.cx, goal, &mut self.strand.scope.bindings, access)
    }

    pub(super) fn resolve(&mut self, term: &Term) -> Result<Term, Fault> {
        self.strand.scope.bindings.resolve(self.m, term)
    }

    /// Goes inside the construct that the present step is.
    #[inline(always)]
    pub(super) fn enter(&mut self, inside: Inside) -> Result<&mut Frame, Fault> {
        if self.strand.frames.len() == self.strand.frames.capacity() {
            self.make_room()?;
        }
        let Strand { scope, frames, at, .. } = &mut *self.strand;
        Ok(frames.push_mut(Frame { step: *at, moment: scope.bindings.moment(), inside }))
    }

    #[cold]
    fn make_room(&mut self) -> Result<(), Fault> {
        let frames = &mut self.strand.frames;
        if frames.len() as u64 >= self.m.limits.memory_bytes / FRAME_BYTES {
            let message = format!("the steps are nested {} deep", frames.len());
            let help = "make the call of a script that never ends its last step, or use \
                        while; the depth allowed follows --max-memory";
            return Err(Fault::script("too-deep", message, help.into()));
        }
        frames.reserve_exact(frames.len().max(1));
        Ok(())
    }

    /// Notes that the strand has spent this turn on an action.
    #[inline(always)]
    pub(super) fn use_turn(&mut self) {
        self.strand.turns = self.strand.turns.wrapping_add(1);
        (self.has_acted, self.mode) = (true, Mode::Closing);
    }

    /// The present step has succeeded.
    #[inline(always)]
    pub(super) fn finish(&mut self, step: &Step) -> Flow {
        if !matches!(self.strand.doing, Doing::Nothing) {
            self.strand.doing = Doing::Nothing;
        }
        Flow::Go(step.next)
    }

    #[cold]
    pub(super) fn trace(&mut self, step: &Step) {
        let place = self.cx.program.sources.label(step.span, "this step");
        let step = self.strand.scope.shown(step);
        self.cx.emit(self.m, Detail::Trace, || EventKind::Step { step, place });
    }
}
