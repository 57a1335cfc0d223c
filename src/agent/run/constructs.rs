//! Beginning the steps that neither act nor call: goals, loops, waits, claims and guards.

use super::flow::{Flow, Reason, Wake};
use super::runner::Runner;
use crate::agent::state::{By, Doing, Guard, Inside};
use crate::limits::Limit;
use crate::program::{END, Step};
use crate::solver::{
    Access, Bindings, Condition, Context, Expression, Fault, FaultKind, Lessons, Machine, Number,
    SUBTERM_BYTES,
};
use crate::term::Term;

impl Runner<'_, '_, '_> {
    #[inline(never)]
    pub(super) fn call_goal(&mut self, step: &Step, goal: &Condition) -> Result<Flow, Fault> {
        if !goal.is_true() {
            self.turn.progress();
        }
        let generation = self.m.generation();
        let holds = self.holds(goal, Access::Full)?;
        self.cx.s.log.flush_changes(self.m);
        if self.m.has_beliefs() && self.m.generation() != generation {
            self.look(Lessons::default());
        }
        Ok(match holds {
            true if self.cx.s.hooks.has_left => Flow::Move(step.next),
            true => Flow::Go(step.next),
            false => Flow::Fail(Reason::False),
        })
    }

    /// Has the character look round, and says whether it has gained or lost a belief. An error in looking is
    /// not the step's.
    #[inline(never)]
    pub(super) fn look(&mut self, lessons: Lessons) -> bool {
        let looked = self.cx.look(self.m, self.turn.npc(), lessons);
        looked.inspect_err(|fault| _ = self.turn.raise(self.cx, self.m, fault)).unwrap_or(false)
    }

    #[inline(never)]
    pub(super) fn begin_pass(
        &mut self,
        step: &Step,
        test: &Condition,
        pass: u32,
    ) -> Result<Flow, Fault> {
        let moment = self.strand.scope.bindings.moment();
        if !self.holds(test, Access::Draw)? {
            let is_old = self.strand.scope.body.edit.is_some();
            return if is_old { self.begin_old_pass(step, pass) } else { Ok(Flow::Go(step.next)) };
        }
        self.enter(Inside::Pass(self.strand.turns))?.moment = moment;
        Ok(Flow::Go(pass))
    }

    #[inline(never)]
    pub(super) fn go_inside(&mut self, inside: Inside, plan: u32) -> Result<Flow, Fault> {
        self.enter(inside).map(|_| Flow::Go(plan))
    }

    #[inline(never)]
    pub(super) fn wait(&mut self, step: &Step, test: &Condition) -> Result<Flow, Fault> {
        if let Doing::Waiting(Some(watch)) = &self.strand.doing
            && !self.cx.s.is_thorough
            && !self.m.changed(watch)
        {
            return Ok(Flow::Stop(Wake::Due));
        }
        let reads = self.m.begin_reads();
        let holds = self.holds(test, Access::Read);
        let watch = self.m.end_reads(reads);
        if holds.map_err(|fault| self.misused_wait(test).unwrap_or(fault))? {
            return Ok(self.finish(step));
        }
        match &mut self.strand.doing {
            Doing::Waiting(Some(known)) => **known = watch,
            doing => *doing = Doing::Waiting(Some(Box::new(watch))),
        }
        Ok(Flow::Stop(Wake::Due))
    }

    /// The error for a `wait` that is given a number, as if it were `sleep`.
    fn misused_wait(&self, test: &Condition) -> Option<Fault> {
        let length = self.strand.scope.filled(&test.written.term);
        let message = format!("wait needs a condition, but was given {}", length.brief());
        let help = format!("to let turns go by, write sleep({})", length.brief());
        length.as_float().map(|_| Fault::script("bad-condition", message, help))
    }

    #[inline(never)]
    pub(super) fn sleep(&mut self, step: &Step, length: &Expression) -> Result<Flow, Fault> {
        let end = match self.strand.doing {
            Doing::SleepingUntil(end) => end,
            _ => self.tick_after(length, "sleep")?,
        };
        if end <= self.m.now {
            return Ok(self.finish(step));
        }
        self.strand.doing = Doing::SleepingUntil(end);
        self.strand.turns = self.strand.turns.wrapping_add(1);
        Ok(Flow::Stop(Wake::Due))
    }

    fn tick_after(&mut self, length: &Expression, word: &str) -> Result<i64, Fault> {
        let length =
            turns(self.m, self.cx, length, &self.strand.scope.bindings, Access::Draw, word)?;
        Ok(self.m.now.saturating_add(length))
    }

    #[inline(never)]
    pub(super) fn each(&mut self, test: &Condition) -> Result<Flow, Fault> {
        let row = match &self.resolve(&test.written.term)?.variables()[..] {
            [only] => Term::Var(*only),
            free => Term::compound("row", free.iter().map(|variable| Term::Var(*variable))),
        };
        let (mut solutions, mut size) = (Vec::new(), 0);
        let bindings = &mut self.strand.scope.bindings;
        self.m.each_solution(self.cx, test, bindings, Access::Draw, &mut |m, _, bindings| {
            let solution = bindings.resolve(m, &row)?.renumbered();
            size += u64::from(solution.size());
            if size > m.limits.memory_bytes / SUBTERM_BYTES {
                return Err(Fault::limit(Limit::MemoryBytes));
            }
            solutions.push(solution);
            Ok(true)
        })?;
        solutions.reverse();
        self.go_inside(Inside::Each(Box::new((row, solutions))), END)
    }

    #[inline(never)]
    pub(super) fn claim(&mut self, resource: &Term, plan: u32) -> Result<Flow, Fault> {
        let (resource, npc) = (self.resolve(resource)?, self.turn.npc());
        require_resource(&resource)?;
        let (claims, lane) = (&self.cx.s.claims, &self.strand.lane);
        if let Some(hold) = claims.hold(self.m, &resource).filter(|own| own.excludes((npc, lane))) {
            return Ok(Flow::Fail(Reason::Claimed(Box::new((resource, hold.holder.clone())))));
        } else if claims.is_lent(lane, &resource) {
            return self.go_inside(Inside::Group, plan);
        }
        self.turn.progress();
        self.enter(Inside::Claim(resource.clone()))?;
        self.cx.s.claims.take(self.m, &resource, (npc, &self.strand.lane), By::Step);
        Ok(Flow::Go(plan))
    }

    #[inline(never)]
    pub(super) fn until(
        &mut self,
        step: &Step,
        test: &Condition,
        plan: u32,
    ) -> Result<Flow, Fault> {
        let reads = self.m.begin_reads();
        let holds = self.holds(test, Access::Read);
        let watch = self.m.end_reads(reads);
        if holds? {
            return Ok(Flow::Go(step.next));
        }
        let version = self.strand.scope.bindings.version;
        self.guard(None)?.watch = Some((watch, version));
        Ok(Flow::Go(plan))
    }

    #[inline(never)]
    pub(super) fn within(&mut self, length: &Expression, plan: u32) -> Result<Flow, Fault> {
        let deadline = self.tick_after(length, "within")?;
        self.guard(Some(deadline)).map(|_| Flow::Go(plan))
    }

    fn guard(&mut self, deadline: Option<i64>) -> Result<&mut Guard, Fault> {
        let (frame, depth) = (self.strand.frames.len() as u32, self.strand.callers.len() as u32);
        self.enter(Inside::Guard)?;
        Ok(self.strand.guards.push_mut(Guard {
            frame,
            depth,
            deadline,
            watch: None,
            has_fired: false,
        }))
    }
}

pub(super) fn require_resource(resource: &Term) -> Result<(), Fault> {
    if resource.is_ground() {
        return Ok(());
    }
    let resource = resource.renumbered().brief();
    let message = format!("the resource to claim, {resource}, holds an unbound variable");
    let help = "give the variable a value first; the name of a resource starts with a small letter";
    Err(Fault::script("unbound-claim", message, help.into()))
}

/// The number of turns that `word` is given: whole, and zero or more.
pub(in crate::agent) fn turns(
    m: &mut Machine,
    cx: &mut dyn Context,
    length: &Expression,
    bindings: &Bindings,
    access: Access,
    word: &str,
) -> Result<i64, Fault> {
    match length.value(m, cx, bindings, access) {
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
