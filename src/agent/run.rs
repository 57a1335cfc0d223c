//! Running the steps of one queue until one of them takes time.

use super::bindings::Bindings;
use super::choose::evaluate;
use super::claims::By;
use super::failure::Reason;
use super::queue::{Doing, Exit, Frame, Guard, Inside, Queue};
use super::steps::{Goal, Phrase, Step, StepKind};
use super::{Detail, EventKind, Session};
use crate::limits::Limit;
use crate::planner::Explanation;
use crate::program::Changes;
use crate::solver::{Access, Fault, FaultKind, Machine, Number, Vars};
use crate::term::Term;

/// About how many bytes a frame takes, with the scope of a call.
const FRAME_BYTES: u64 = 256;

/// A queue that has the turn, or whose guards are being checked.
pub(super) struct Runner<'r, 's> {
    pub cx: &'r mut Session<'s>,
    pub m: &'r mut Machine,
    pub npc: &'r Term,
    pub queue: &'r mut Queue,
    /// The NPC's place in line for a claim.
    pub place: &'r mut Option<u64>,
    pub scratch: &'r mut Scratch,
    pub mode: Mode,
    /// The frames from this index up were entered in this run.
    pub floor: usize,
    /// How the queue ended, if it has.
    pub exit: Option<Exit>,
}

/// How much a run may do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// Any steps, and a turn's worth of action.
    Turn,
    /// An action has ended: constructs close, loops are tested, and no other step starts.
    Closing,
    /// Guards are checked, and what they abandon closes. Nothing else is tested.
    Guarding,
}

/// Why a run stopped.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pause {
    /// There is more to do on the next turn.
    Busy,
    /// It waits or sleeps.
    Blocked,
    /// It has come back to where it will begin the next turn, having only tested conditions.
    Polling,
    Ended,
}

/// What comes after a step has done what it can.
pub(super) enum Flow {
    Go(u32),
    Stop(Pause),
    Fail(Reason),
}

/// Buffers that every turn reuses, and what has happened so far in this one.
#[derive(Default)]
pub(super) struct Scratch {
    pub step_vars: Vars,
    pub action_vars: Vars,
    pub changes: Changes,
    /// The events that the turn has yet to look at.
    pub events: Vec<Term>,
    /// The goals that have started in the turn.
    pub started: Vec<Term>,
    /// The reading of the work counter at which a search pauses.
    pub deadline: Option<u64>,
    /// The work of the turn's last search, a share of which the next one is charged.
    pub search_work: u64,
    /// The turn is a player's, who has no goals.
    pub is_player: bool,
    /// How much the tick had printed when the turn began.
    pub output_before: u64,
    pub has_acted: bool,
    /// The turn has done more than test conditions.
    pub is_eventful: bool,
    /// An action waits for a claim.
    pub is_in_line: bool,
    /// The turn has passed its limit of work.
    pub is_exhausted: bool,
}

impl Scratch {
    #[inline]
    pub fn begin_turn(&mut self, m: &Machine) {
        self.output_before = m.output_total;
        if !self.started.is_empty() {
            self.started.clear();
        }
        (self.has_acted, self.is_eventful, self.is_in_line) = (false, false, false);
        (self.is_exhausted, self.search_work) = (false, 0);
    }
}

impl Session<'_> {
    pub(super) fn raise_in_turn(
        &mut self,
        m: &mut Machine,
        fault: &Fault,
        scratch: &mut Scratch,
    ) -> Explanation {
        scratch.is_eventful = true;
        scratch.is_exhausted |= matches!(fault.kind, FaultKind::Limit(Limit::TurnWork));
        if matches!(fault.kind, FaultKind::Limit(Limit::OutputBytes)) {
            // Half of what the offender printed is forgiven, so that the others can still speak.
            // However many offend, the halves add up to no more than the limit again.
            m.output_total =
                m.output_total.min(m.limits.output_bytes).midpoint(scratch.output_before);
        }
        m.hiding = self.s.repertoire.has_hides;
        self.raise(m, fault)
    }
}

impl Runner<'_, '_> {
    #[inline]
    pub fn run(&mut self) -> Pause {
        if self.mode == Mode::Guarding && !self.check_guards() {
            return Pause::Busy;
        }
        let mut body = self.queue.scope.body.clone();
        loop {
            if self.exit.is_some() {
                return Pause::Ended;
            }
            if self.cx.is_cut_short(self.scratch) {
                return Pause::Busy;
            }
            if !std::sync::Arc::ptr_eq(&body, &self.queue.scope.body) {
                body = self.queue.scope.body.clone();
            }
            let step = body.steps.get(self.queue.at as usize);
            let flow = match step {
                Some(step) if !self.may_take(step) => return Pause::Busy,
                Some(step) => self.step(step).map_err(|fault| fault.at(step.span)),
                None => self.close(&body),
            };
            match flow {
                Ok(Flow::Go(next)) => self.queue.at = next,
                Ok(Flow::Stop(pause)) if self.exit.is_none() => return pause,
                Ok(Flow::Stop(_)) => {}
                Ok(Flow::Fail(reason)) => self.fail(reason),
                Err(fault) => self.abort(&fault),
            }
        }
    }

    /// Ends the queue for an error, after its clean-ups. Ctrl-C leaves it at its step.
    #[cold]
    pub fn abort(&mut self, fault: &Fault) {
        self.cx.emit_changes(self.m);
        let reason = self.cx.raise_in_turn(self.m, fault, self.scratch);
        // A clean-up after an error that itself runs out of work gets no clean-ups of its own, or
        // one that starts itself again would take a turn's whole work on every tick.
        let is_recovery = |frame: &Frame| matches!(frame.inside, Inside::Cleanup(Exit::Error(_)));
        if self.scratch.is_exhausted
            && let Some(index) = self.queue.frames.iter().position(is_recovery)
        {
            while self.queue.frames.len() > index + 1 {
                self.pop();
            }
        }
        if !matches!(fault.kind, FaultKind::Interrupted) {
            self.leave(Exit::Error(Some(Box::new(reason))));
        }
    }

    #[inline]
    fn may_take(&self, step: &Step) -> bool {
        match self.mode {
            Mode::Turn => true,
            Mode::Closing => {
                matches!(step.kind, StepKind::While(..) | StepKind::Script | StepKind::Variable)
                    || self.queue.running.is_some()
            }
            Mode::Guarding => false,
        }
    }

    #[inline(always)]
    fn step(&mut self, step: &Step) -> Result<Flow, Fault> {
        self.m.charge(1)?;
        self.cx.s.hooks.span = step.span;
        if self.cx.wants(Detail::Trace)
            && matches!(self.queue.doing, Doing::Nothing)
            && !matches!(step.kind, StepKind::Script | StepKind::Variable)
        {
            self.trace(step);
        }
        Ok(match &step.kind {
            StepKind::Do(action, declarations) => {
                self.order(step, action, declarations.as_deref())?
            }
            StepKind::If(test, then, otherwise) => {
                Flow::Go(if self.holds(test, Access::Draw)? { *then } else { *otherwise })
            }
            StepKind::While(test, pass) => {
                let moment = self.queue.scope.bindings.moment();
                if !self.holds(test, Access::Draw)? {
                    return Ok(Flow::Go(step.next));
                }
                self.enter(Inside::Pass(self.queue.turns))?.moment = moment;
                Flow::Go(*pass)
            }
            _ => return self.other_step(step),
        })
    }

    /// Apart from the commonest steps, so that those are compiled to little code.
    #[inline(never)]
    fn other_step(&mut self, step: &Step) -> Result<Flow, Fault> {
        Ok(match &step.kind {
            StepKind::Do(..) | StepKind::If(..) | StepKind::While(..) => {
                unreachable!("`step` takes these")
            }
            StepKind::Goal(goal) => self.call_goal(step, goal)?,
            StepKind::Wait(test) => self.wait(step, test)?,
            StepKind::Sleep(length) => self.sleep(step, length)?,
            StepKind::Try { .. } | StepKind::Achieve { .. } => self.pursue(step)?,
            StepKind::Seek(goal) => self.seek(step, goal)?,
            StepKind::Script => self.call_script(step)?,
            StepKind::Variable => self.call_value(step)?,
            StepKind::FindOut(test) => self.find_out(step, test)?,
            StepKind::Each(test, _) => self.each(test)?,
            StepKind::Either(plan, _) => self.enter(Inside::Either).map(|_| Flow::Go(*plan))?,
            StepKind::Finally(plan, _) => self.enter(Inside::Finally).map(|_| Flow::Go(*plan))?,
            StepKind::Claim(resource, plan) => self.claim(resource, *plan)?,
            StepKind::Until(test, plan) => self.until(step, test, *plan)?,
            StepKind::Within(length, plan) => {
                let length = self.turns(length, "within")?;
                self.guard(Some(self.m.now.saturating_add(length)))?;
                Flow::Go(*plan)
            }
        })
    }

    /// Proves a goal or a condition, and keeps the values that it finds.
    #[inline]
    pub fn holds(&mut self, goal: &Goal, access: Access) -> Result<bool, Fault> {
        self.m.access = access;
        let (bindings, vars) = (&mut self.queue.scope.bindings, &mut self.scratch.step_vars);
        self.cx.prove(self.m, Some(goal), bindings, vars)
    }

    pub fn resolve(&mut self, term: &Term) -> Result<Term, Fault> {
        self.queue.scope.bindings.resolve(self.m, term)
    }

    /// Goes inside the construct that the present step is.
    #[inline]
    pub fn enter(&mut self, inside: Inside) -> Result<&mut Frame, Fault> {
        let (moment, frames) = (self.queue.scope.bindings.moment(), &mut self.queue.frames);
        if frames.len() == frames.capacity() {
            if frames.len() as u64 >= self.m.limits.memory_bytes / FRAME_BYTES {
                let message = format!("the steps are nested {} deep", frames.len());
                let help = "make the call of a script that never ends its last step, or use \
                            while; the depth allowed follows --max-memory";
                return Err(Fault::script("too-deep", message, help.into()));
            }
            frames.reserve_exact(frames.len().max(1));
        }
        frames.push(Frame { step: self.queue.at, moment, inside });
        let last = frames.len() - 1;
        Ok(&mut frames[last])
    }

    /// Notes that the queue has spent this turn on an action.
    #[inline]
    pub fn use_turn(&mut self) {
        self.queue.turns = self.queue.turns.wrapping_add(1);
        (self.scratch.has_acted, self.mode) = (true, Mode::Closing);
    }

    /// The present step has succeeded.
    #[inline]
    pub fn finish(&mut self, step: &Step) -> Flow {
        self.queue.doing = Doing::Nothing;
        Flow::Go(step.next)
    }

    #[cold]
    pub fn trace(&mut self, step: &Step) {
        let place = self.cx.program.sources.label(step.span, "this step");
        let step = self.queue.scope.shown(step);
        self.cx.emit(self.m, Detail::Trace, || EventKind::Step { step, place });
    }

    fn call_goal(&mut self, step: &Step, goal: &Goal) -> Result<Flow, Fault> {
        self.scratch.is_eventful |= !goal.is_true();
        let holds = self.holds(goal, Access::Full)?;
        self.cx.emit_changes(self.m);
        Ok(if holds { Flow::Go(step.next) } else { Flow::Fail(Reason::False) })
    }

    fn wait(&mut self, step: &Step, test: &Goal) -> Result<Flow, Fault> {
        if let Doing::Waiting(Some(watch)) = &self.queue.doing
            && !self.cx.s.is_thorough
            && !self.m.changed(watch)
        {
            return Ok(Flow::Stop(Pause::Blocked));
        }
        let reads = self.m.begin_reads();
        let holds = self.holds(test, Access::Read);
        let watch = self.m.end_reads(reads);
        if holds.map_err(|fault| self.misused_wait(test).unwrap_or(fault))? {
            return Ok(self.finish(step));
        }
        match &mut self.queue.doing {
            Doing::Waiting(Some(known)) => **known = watch,
            doing => *doing = Doing::Waiting(Some(Box::new(watch))),
        }
        Ok(Flow::Stop(Pause::Blocked))
    }

    /// The error for a `wait` that is given a number, as if it were `sleep`.
    fn misused_wait(&self, test: &Goal) -> Option<Fault> {
        let length = self.queue.scope.filled(&test.node.term);
        let message = format!("wait needs a condition, but was given {}", length.brief());
        let help = format!("to let turns go by, write sleep({})", length.brief());
        length.as_float().map(|_| Fault::script("bad-condition", message, help))
    }

    fn sleep(&mut self, step: &Step, length: &Phrase) -> Result<Flow, Fault> {
        let end = match self.queue.doing {
            Doing::SleepingUntil(end) => end,
            _ => self.turns(length, "sleep")?.saturating_add(self.m.now),
        };
        if end <= self.m.now {
            return Ok(self.finish(step));
        }
        self.queue.doing = Doing::SleepingUntil(end);
        self.queue.turns = self.queue.turns.wrapping_add(1);
        Ok(Flow::Stop(Pause::Blocked))
    }

    fn turns(&mut self, length: &Phrase, word: &str) -> Result<i64, Fault> {
        self.m.access = Access::Draw;
        turns(self.m, length, &self.queue.scope.bindings, word)
    }

    fn each(&mut self, test: &Goal) -> Result<Flow, Fault> {
        let most = self.m.limits.memory_bytes / super::bindings::SUBTERM_BYTES;
        let (outer, m, vars) = (self.m.mark(), &mut *self.m, &mut self.scratch.step_vars);
        let (mut solutions, mut size) = (Vec::new(), 0);
        m.access = Access::Draw;
        let mut collect = || {
            let free = self.queue.scope.bindings.load(m, &test.variables, vars)?;
            let row = m.put(&row(&free), vars)?;
            let mark = m.mark();
            let mut more = test.solve(m, self.cx, vars)?;
            while more {
                let solution = m.get_fresh(row)?;
                size += u64::from(solution.size());
                if size > most {
                    return Err(Fault::limit(Limit::MemoryBytes));
                }
                solutions.push(solution);
                more = m.next(self.cx, &mark)?;
            }
            m.release(mark);
            Ok(free)
        };
        let free = collect();
        m.release(outer);
        solutions.reverse();
        self.enter(Inside::Each(Box::new((row(&free?), solutions))))?;
        Ok(Flow::Go(super::steps::END))
    }

    fn claim(&mut self, resource: &Term, plan: u32) -> Result<Flow, Fault> {
        let resource = self.resolve(resource)?;
        require_resource(&resource)?;
        let claims = &self.cx.s.claims;
        if let Some(holder) = claims.holder(self.m, &resource).filter(|holder| *holder != self.npc)
        {
            return Ok(Flow::Fail(Reason::Claimed(Box::new((resource, holder.clone())))));
        }
        self.scratch.is_eventful = true;
        self.enter(Inside::Claim(resource.clone()))?;
        self.cx.s.claims.take(self.m, &resource, self.npc, By::Step);
        Ok(Flow::Go(plan))
    }

    fn until(&mut self, step: &Step, test: &Goal, plan: u32) -> Result<Flow, Fault> {
        let reads = self.m.begin_reads();
        let holds = self.holds(test, Access::Read);
        let watch = self.m.end_reads(reads);
        if holds? {
            return Ok(Flow::Go(step.next));
        }
        let version = self.queue.scope.bindings.version;
        self.guard(None)?.watch = Some((watch, version));
        Ok(Flow::Go(plan))
    }

    fn guard(&mut self, deadline: Option<i64>) -> Result<&mut Guard, Fault> {
        let (frame, depth) = (self.queue.frames.len() as u32, self.queue.callers.len() as u32);
        self.enter(Inside::Guard)?;
        let last = self.queue.guards.len();
        self.queue.guards.push(Guard { frame, depth, deadline, watch: None, has_fired: false });
        Ok(&mut self.queue.guards[last])
    }
}

/// A term that holds each of `variables`.
fn row(variables: &[u32]) -> Term {
    match variables {
        [only] => Term::Var(*only),
        _ => Term::compound("row", variables.iter().map(|variable| Term::Var(*variable))),
    }
}

pub(super) fn require_resource(resource: &Term) -> Result<(), Fault> {
    if resource.is_ground() {
        return Ok(());
    }
    let message = format!("the resource to claim, {}, holds an unbound variable", resource.brief());
    let help = "give the variable a value first; the name of a resource starts with a small letter";
    Err(Fault::script("unbound-claim", message, help.into()))
}

/// The number of turns that `word` is given: whole, and zero or more.
pub(super) fn turns(
    m: &mut Machine,
    length: &Phrase,
    bindings: &Bindings,
    word: &str,
) -> Result<i64, Fault> {
    match evaluate(m, length, bindings) {
        Ok(Number::Int(turns)) if turns >= 0 => return Ok(turns),
        Ok(Number::Float(turns)) if turns >= 0.0 && turns.fract() == 0.0 => return Ok(turns as i64),
        Err(fault) if !matches!(fault.kind, FaultKind::Thrown(_)) => return Err(fault),
        _ => {}
    }
    let given = match bindings.resolve(m, &length.node.term)? {
        Term::Var(_) => "an unbound variable".to_owned(),
        given => given.brief(),
    };
    let help = "give a whole number, zero or more, such as 3; to wait for something to become \
                true, write wait(Condition)";
    let message = format!("{word} needs a number of turns, but was given {given}");
    Err(Fault::script("bad-duration", message, help.into()).at(length.node.span()))
}
