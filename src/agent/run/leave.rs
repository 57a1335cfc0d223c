//! Leaving constructs: when their plan is complete, when it fails, and when a guard abandons it.

use super::flow::{Flow, Mode, Reason, Wake};
use super::runner::Runner;
use crate::agent::Detail;
use crate::agent::state::{By, Doing, Exit, Frame, Guard, Inside};
use crate::program::{Body, END, Step, StepKind};
use crate::solver::{Access, Fault};
use crate::term::Term;

impl Runner<'_, '_, '_> {
    /// The plan of the innermost construct is complete.
    #[inline(always)]
    pub(super) fn close(&mut self, body: &Body) -> Result<Flow, Fault> {
        let Some(frame) = self.strand.frames.last_mut() else {
            self.exit = Some(Exit::Success);
            return Ok(Flow::Stop(Wake::NextTurn));
        };
        match frame.inside {
            Inside::Pass(_) | Inside::Inquiries(_) if self.mode == Mode::Guarding => {
                Ok(Flow::Stop(Wake::NextTurn))
            }
            Inside::Pass(turns) => {
                let (step, moment) = (frame.step, frame.moment);
                self.strand.symptoms.close_pass(step);
                // A loop with no test goes round in the frame that it has.
                if let Some(own @ Step { kind: StepKind::While(test, pass), .. }) =
                    body.steps.get(step as usize)
                    && test.is_true()
                    && turns != self.strand.turns
                    && self.mode == Mode::Closing
                {
                    frame.inside = Inside::Pass(self.strand.turns);
                    self.strand.scope.bindings.undo(moment);
                    if self.cx.wants(Detail::Trace) {
                        self.trace(own);
                    }
                    return Ok(Flow::Go(*pass));
                }
                let is_whole = self.strand.frames.len() > self.floor && self.mode == Mode::Turn;
                self.pop();
                self.strand.scope.bindings.undo(moment);
                if turns != self.strand.turns {
                    return Ok(Flow::Go(step));
                }
                self.strand.turns = turns.wrapping_add(1);
                self.strand.at = step;
                Ok(Flow::Stop(if is_whole { Wake::Change } else { Wake::NextTurn }))
            }
            Inside::Call if self.strand.scope.results.is_empty() => {
                Ok(Flow::Move(self.return_from_call()))
            }
            _ => {
                let span = body.steps.get(frame.step as usize).map(|step| step.span);
                self.close_other()
                    .map(Flow::moved)
                    .map_err(|fault| span.into_iter().fold(fault, Fault::at))
            }
        }
    }

    #[inline(never)]
    fn close_other(&mut self) -> Result<Flow, Fault> {
        self.m.charge(1)?;
        let scope = &mut self.strand.scope;
        let Some(frame) = self.strand.frames.last_mut() else { return Ok(Flow::Go(END)) };
        match (&mut frame.inside, scope.body.steps.get(frame.step as usize).map(|step| &step.kind))
        {
            (Inside::Each(each), Some(StepKind::Each(_, plan))) => {
                scope.bindings.undo(frame.moment);
                if let Some(solution) = each.1.pop() {
                    scope.bindings.accept(self.m, &each.0, &solution)?;
                    return Ok(Flow::Go(*plan));
                }
            }
            (Inside::Finally, Some(StepKind::Finally(_, cleanup))) => {
                frame.inside = Inside::Cleanup(Exit::Success);
                return Ok(Flow::Go(*cleanup));
            }
            (Inside::Inquiries(_), _) => return self.inquire(),
            (Inside::Call, _) => return self.return_with_results().map(Flow::Go),
            _ => {}
        }
        match self.pop() {
            Some(Frame { inside: Inside::Cleanup(exit), step, .. })
                if !matches!(exit, Exit::Success) =>
            {
                self.strand.at = step;
                self.leave(exit);
                Ok(Flow::Go(self.strand.at))
            }
            frame => Ok(Flow::Go(frame.map_or(END, |frame| self.after(&frame)))),
        }
    }

    /// The step that follows the construct of a frame that has been popped.
    pub(super) fn after(&self, frame: &Frame) -> u32 {
        self.strand.scope.step(frame.step).map_or(END, |step| step.next)
    }

    /// Goes out of the innermost construct, and lets go of what it holds.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<Frame> {
        let frame = self.strand.frames.pop()?;
        self.floor = self.floor.min(self.strand.frames.len());
        match &frame.inside {
            Inside::Guard => drop(self.strand.guards.pop()),
            Inside::Claim(resource) => {
                self.cx.s.claims.release(self.m, resource, By::Step, &self.strand.lane)
            }
            Inside::With(party) => self.cx.end_party(self.m, party),
            Inside::Call => self.strand.callers.resume(&mut self.strand.scope),
            _ => {}
        }
        Some(frame)
    }

    /// Gives up the present step, and goes out of constructs until one has a use for `exit`.
    pub(super) fn leave(&mut self, mut exit: Exit) {
        match self.strand.doing {
            Doing::Forking(_) => {
                let Some(ending) = self.drop_branches(exit) else { return };
                exit = ending;
            }
            Doing::Asking(_) => self.withdraw(),
            _ => self.cx.interrupt(self.m, self.turn.npc(), self.strand),
        }
        self.strand.doing = Doing::Nothing;
        loop {
            if matches!(exit, Exit::Retake(frame) if frame as usize >= self.strand.frames.len()) {
                let Some(outer) = self.retake() else { return };
                exit = Exit::Retake(outer);
            }
            let (index, scope) = (self.strand.frames.len().wrapping_sub(1), &mut self.strand.scope);
            let Some(frame) = self.strand.frames.last_mut() else {
                self.exit = Some(exit);
                return;
            };
            if !matches!(frame.inside, Inside::Call) {
                scope.bindings.undo(frame.moment);
            }
            let kind = scope.body.steps.get(frame.step as usize).map(|step| &step.kind);
            match (&mut frame.inside, kind, exit) {
                (inside @ (Inside::Pass(_) | Inside::Inquiries(_)), _, Exit::Failure(_)) => {
                    self.strand.symptoms.has_pass_failed = matches!(inside, Inside::Pass(_));
                    self.strand.at = END;
                    return;
                }
                (Inside::Either, Some(StepKind::Either(_, other)), Exit::Failure(_)) => {
                    self.strand.at = *other;
                    return drop(self.pop());
                }
                (Inside::Finally, Some(StepKind::Finally(_, cleanup)), exit) => {
                    frame.inside = Inside::Cleanup(exit);
                    self.strand.at = *cleanup;
                    return;
                }
                // The NPC has moved to a world in which another holds the resource.
                (Inside::Guard, Some(StepKind::Claim(..)), Exit::Abandon(target, _))
                    if target as usize == index =>
                {
                    exit = Exit::Retake(target);
                }
                (Inside::Guard, kind, Exit::Abandon(target, found)) if target as usize == index => {
                    let is_success = matches!(kind, Some(StepKind::Until(..)));
                    let Some(frame) = self.pop() else { return };
                    if is_success {
                        let bindings = &mut self.strand.scope.bindings;
                        found
                            .into_iter()
                            .for_each(|(variable, value)| bindings.bind(variable, value));
                        self.strand.at = self.after(&frame);
                        return;
                    }
                    self.strand.at = frame.step;
                    exit = self.failure(Reason::OutOfTime);
                    continue;
                }
                (Inside::With(party), _, Exit::Abandon(target, _)) if target as usize == index => {
                    let why = self.cx.s.parties.breach(party.id).unwrap_or_default().to_owned();
                    self.strand.at = frame.step;
                    self.pop();
                    exit = self.failure(Reason::Broken(why));
                    continue;
                }
                // A branch that has no place in the new text leaves that to the strand around it.
                (Inside::Group, _, exit @ Exit::Retake(_))
                    if index == 0 && self.strand.lane.depth() > 0 =>
                {
                    self.exit = Some(exit);
                    return drop(self.pop());
                }
                (Inside::Cleanup(pending), _, new) => {
                    exit = further(std::mem::replace(pending, Exit::Success), new);
                }
                (_, _, same) => exit = same,
            }
            self.strand.at = frame.step;
            self.pop();
        }
    }

    /// Checks each `until` and `within`, outermost first. Returns whether a plan was abandoned.
    #[inline(never)]
    pub(super) fn check_guards(&mut self) -> bool {
        for index in 0..self.strand.guards.len() {
            let Guard { frame, depth, .. } = self.strand.guards[index];
            let exit = match self.fires(index) {
                Ok(None) => continue,
                Ok(Some(found)) => Exit::Abandon(frame, found),
                Err(fault)
                    if self.strand.scope_at(depth).body.gives_way()
                        && self.is_about_missing(&fault) =>
                {
                    Exit::Retake(self.strand.end_of_scope(frame))
                }
                Err(fault) => Exit::Error(Some(Box::new(self.turn.raise(self.cx, self.m, &fault)))),
            };
            if self.cx.s.log.is_stopping {
                return false;
            }
            self.turn.progress();
            self.strand.guards[index].has_fired = !matches!(exit, Exit::Retake(_));
            // After an error the whole queue ends, so every clean-up that has started counts.
            let outermost = if matches!(exit, Exit::Error(_)) { 0 } else { frame as usize };
            if self.abandon(outermost, exit) {
                return true;
            }
            if self.turn.is_exhausted() {
                break;
            }
        }
        false
    }

    /// Leaves the present step, and says so, unless a clean-up has begun inside the frame `outermost`.
    /// Then `exit` follows that clean-up.
    pub(super) fn abandon(&mut self, outermost: usize, exit: Exit) -> bool {
        let cleanup = self.strand.frames.iter_mut().skip(outermost).find_map(|frame| {
            if let Inside::Cleanup(pending) = &mut frame.inside { Some(pending) } else { None }
        });
        let Some(pending) = cleanup else {
            self.leave(exit);
            return true;
        };
        *pending = further(std::mem::replace(pending, Exit::Success), exit);
        false
    }

    /// Whether the guard at `index` fires now, with the values that its condition found.
    #[allow(clippy::type_complexity)]
    fn fires(&mut self, index: usize) -> Result<Option<Box<[(u32, Term)]>>, Fault> {
        let guard = &self.strand.guards[index];
        self.m.charge(1)?;
        if guard.has_fired {
            return Ok(None);
        }
        if let Some(deadline) = guard.deadline {
            return Ok((deadline <= self.m.now).then(Box::default));
        }
        let watch = self.strand.guard_watch(guard).filter(|_| !self.cx.s.is_thorough);
        if watch.is_some_and(|watch| !self.m.changed(watch)) {
            return Ok(None);
        }
        let at = self.strand.frames[guard.frame as usize].step;
        let scope =
            self.strand.callers.get_mut(guard.depth as usize).unwrap_or(&mut self.strand.scope);
        let Some(StepKind::Until(test, _)) =
            scope.body.steps.get(at as usize).map(|step| &step.kind)
        else {
            return Ok(None);
        };
        let bindings = &mut scope.bindings;
        let (moment, reads) = (bindings.moment(), self.m.begin_reads());
        let holds = self.m.prove(self.cx, test, bindings, Access::Read);
        self.strand.guards[index].watch = Some((self.m.end_reads(reads), bindings.version));
        let bound = bindings.trail()[moment.trail as usize..].iter();
        let found =
            bound.filter_map(|&variable| Some((variable, bindings.value(variable)?.clone())));
        let found = found.filter(|(_, value)| value.is_ground()).collect();
        bindings.undo(moment);
        Ok(holds?.then_some(found))
    }
}

/// Of two reasons to leave, the one that reaches further out. `first` wins among equals.
pub(super) fn further(first: Exit, second: Exit) -> Exit {
    let rank = |exit: &Exit| match exit {
        Exit::Success => (0, 0),
        Exit::Failure(_) => (1, 0),
        Exit::Abandon(frame, _) | Exit::Retake(frame) => (2, u32::MAX - frame),
        Exit::Error(_) => (3, 0),
    };
    if rank(&second) > rank(&first) { second } else { first }
}
