//! An NPC's queues, and the turn in which one of them runs.

use smallvec::SmallVec;

use super::claims::By;
use super::queue::{Doing, Exit, Origin, Queue};
use super::repertoire::Repertoire;
use super::run::{Mode, Pause, Runner, Scratch};
use super::view::Intention;
use super::{Detail, EventKind, Session};
use crate::limits::Limit;
use crate::planner::Explanation;
use crate::solver::{Fault, Machine, Watch};
use crate::term::Term;

/// For how many of its goals an NPC remembers the last failure.
const SETBACKS: usize = 8;

#[derive(Default)]
pub(super) struct Mind {
    /// By priority and then by age, so the last has the turn.
    pub queues: SmallVec<[Queue; 1]>,
    /// Goals that have failed, each with the tick on which it may start again.
    pub resting: Vec<(Term, i64)>,
    /// What was read when the goals were last looked at and none started.
    pub goal_watch: Option<Box<Watch>>,
    /// Its place in line, while an action waits for a claim.
    pub place: Option<u64>,
    /// The latest failures, oldest first: the queue's name, the tick and the reason.
    pub setbacks: Vec<(Term, i64, Explanation)>,
    /// Its last turn only tested conditions, so it is worth recording what the next one reads.
    pub may_be_polling: bool,
    /// Whether the start of its own steps has been reported.
    pub has_begun: bool,
}

/// How a turn leaves an NPC.
#[derive(Clone, Copy)]
pub(super) enum Rest {
    /// It needs its next turn.
    Busy,
    /// It waits, sleeps or has nothing to do.
    Blocked,
    /// Its next turn will be the same as this one, unless something that this one read changes.
    Polling,
}

impl Mind {
    pub fn is_thinking(&self) -> bool {
        matches!(self.queues.last(), Some(Queue { doing: Doing::Pursuing(pursuit), .. })
            if pursuit.search.is_some())
    }

    /// The first tick on which time alone changes what it does.
    pub fn alarm(&self) -> Option<i64> {
        let sleep = self.queues.last().and_then(|queue| match queue.doing {
            Doing::SleepingUntil(tick) => Some(tick),
            _ => None,
        });
        let guards = self.queues.iter().flat_map(|queue| &queue.guards);
        let deadlines = guards.filter(|guard| !guard.has_fired).filter_map(|guard| guard.deadline);
        self.resting.iter().map(|(_, tick)| *tick).chain(deadlines).chain(sleep).min()
    }

    /// What each of its standing conditions last read, or `None` for one that needs a new test.
    pub fn watches(
        &self,
        repertoire: &Repertoire,
    ) -> impl Iterator<Item = Option<&Watch>> + use<'_> {
        let goals = (!repertoire.goals.is_empty()).then_some(self.goal_watch.as_deref());
        let wait = self.queues.last().and_then(|queue| match &queue.doing {
            Doing::Waiting(watch) => Some(watch.as_deref()),
            _ => None,
        });
        let guards = self.queues.iter().flat_map(|queue| {
            let open = queue.guards.iter().filter(|guard| !guard.has_fired);
            open.filter(|guard| guard.deadline.is_none()).map(|guard| queue.guard_watch(guard))
        });
        goals.into_iter().chain(wait).chain(guards)
    }
}

impl Session<'_> {
    /// One turn: guards, senses, and then goals and the top queue until the turn is used.
    #[inline]
    pub(super) fn turn(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        mind: &mut Mind,
        scratch: &mut Scratch,
    ) -> Rest {
        m.myself = Some(npc.clone());
        m.hiding = self.s.repertoire.has_hides;
        m.allow(m.limits.turn_work, Limit::TurnWork);
        scratch.begin_turn(m);
        self.begin(m, mind);
        let rest = self.think_and_act(m, npc, mind, scratch);
        if mind.place.is_some() && !scratch.is_in_line {
            self.s.claims.leave(m, &mut mind.place);
        }
        if scratch.is_eventful {
            self.announce_intentions(m);
        }
        self.s.report.flush(m);
        rest
    }

    /// Reports the start of the NPC's own steps, before anything else is said of them.
    #[inline]
    pub(super) fn begin(&mut self, m: &mut Machine, mind: &mut Mind) {
        if !std::mem::replace(&mut mind.has_begun, true) {
            self.report_beginning(m, mind);
        }
    }

    #[cold]
    fn report_beginning(&mut self, m: &mut Machine, mind: &Mind) {
        for queue in mind.queues.iter().filter(|queue| matches!(queue.origin, Origin::Steps)) {
            let goal = queue.name.clone();
            let started = EventKind::GoalStarted { goal, priority: 0.0, trigger: None };
            self.emit(m, Detail::Actions, || started);
        }
    }

    #[inline]
    fn think_and_act(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        mind: &mut Mind,
        scratch: &mut Scratch,
    ) -> Rest {
        // What the game has finished is not for a guard or a reaction to cancel.
        if mind.queues.last().is_some_and(|queue| self.s.tickets.is_reported(queue)) {
            self.run_queue(m, npc, mind, mind.queues.len() - 1, Mode::Closing, scratch);
        }
        let has_goals = !self.s.repertoire.goals.is_empty() && !scratch.is_player;
        if has_goals
            || !scratch.events.is_empty()
            || mind.queues.iter().any(|queue| !queue.guards.is_empty())
        {
            self.s.hooks.intention = mind.queues.last().map(Intention::of).unwrap_or_default();
            for index in (0..mind.queues.len()).rev() {
                if !mind.queues[index].guards.is_empty() && !self.is_cut_short(scratch) {
                    self.run_queue(m, npc, mind, index, Mode::Guarding, scratch);
                }
            }
            self.sense(m, npc, mind, scratch);
            if !has_goals {
                self.s.hooks.intention.clear();
            }
        }
        loop {
            if has_goals {
                self.choose_goal(m, npc, mind, scratch);
                self.s.hooks.intention.clear();
            }
            if self.is_cut_short(scratch) {
                return Rest::Busy;
            }
            let Some(top) = mind.queues.len().checked_sub(1) else { return Rest::Blocked };
            match self.run_queue(m, npc, mind, top, Mode::Turn, scratch) {
                Pause::Ended if !scratch.has_acted => {}
                Pause::Ended if mind.queues.is_empty() => return Rest::Blocked,
                Pause::Blocked => return Rest::Blocked,
                Pause::Polling if !scratch.is_eventful => return Rest::Polling,
                _ => return Rest::Busy,
            }
        }
    }

    /// Whether nothing more may happen in this turn.
    #[inline]
    pub(super) fn is_cut_short(&self, scratch: &Scratch) -> bool {
        scratch.is_exhausted || self.s.report.is_stopping || self.s.hooks.has_left
    }

    #[inline]
    fn run_queue(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        mind: &mut Mind,
        index: usize,
        mode: Mode,
        scratch: &mut Scratch,
    ) -> Pause {
        let (queue, since) = (&mut mind.queues[index], m.work());
        if queue.is_suspended && mode == Mode::Turn {
            queue.is_suspended = false;
            scratch.is_eventful = true;
            self.emit(m, Detail::Actions, || EventKind::Resumed { goal: queue.name.clone() });
        }
        let (place, floor) = (&mut mind.place, queue.frames.len());
        let mut runner =
            Runner { cx: self, m, npc, queue, place, scratch, mode, floor, exit: None };
        let pause = runner.run();
        let exit = runner.exit;
        self.s.report.count(m, npc, || queue.name.clone(), since);
        if let Some(exit) = exit {
            scratch.is_eventful = true;
            let queue = mind.queues.remove(index);
            self.s.totals.queues = self.s.totals.queues.saturating_sub(1);
            if !(scratch.is_player && matches!(exit, Exit::Success)) {
                self.end_queue(m, npc, mind, queue, exit);
            }
        }
        pause
    }

    /// Gives the NPC a new queue, which takes the turn from the top one if it outranks it.
    pub(super) fn start_queue(
        &mut self,
        m: &mut Machine,
        mind: &mut Mind,
        queue: Queue,
    ) -> Result<(), Fault> {
        if self.s.totals.queues >= m.limits.queues {
            return Err(Fault::limit(Limit::Queues));
        }
        self.s.totals.queues += 1;
        self.begin(m, mind);
        let trigger = match &queue.origin {
            Origin::Reaction(cause) => Some(cause.trigger.clone()),
            _ => None,
        };
        let (goal, priority) = (queue.name.clone(), queue.priority);
        let index = mind.queues.partition_point(|other| other.priority <= priority);
        if index == mind.queues.len()
            && let Some(top) = mind.queues.last_mut().filter(|top| !top.is_suspended)
            && let Some(npc) = m.myself.clone()
        {
            top.is_suspended = true;
            self.interrupt(m, &npc, top);
            self.s.claims.leave(m, &mut mind.place);
            let suspended = || EventKind::Suspended { goal: top.name.clone(), by: goal.clone() };
            self.emit(m, Detail::Actions, suspended);
        }
        self.emit(m, Detail::Actions, || EventKind::GoalStarted { goal, priority, trigger });
        mind.queues.insert(index, queue);
        mind.goal_watch = None;
        Ok(())
    }

    /// Cancels the queue's action and its search, either of which starts over if it goes on.
    pub(super) fn interrupt(&mut self, m: &mut Machine, npc: &Term, queue: &mut Queue) {
        if let Some(running) = queue.running.take() {
            self.cancel(m, npc, *running);
        }
        if let Doing::Pursuing(pursuit) = &mut queue.doing {
            self.stop_search(m, pursuit);
        }
    }

    /// Lets go of all that a queue holds, without running its clean-ups.
    pub(super) fn drop_queue(&mut self, m: &mut Machine, npc: &Term, queue: &mut Queue) {
        self.interrupt(m, npc, queue);
        queue.claims().for_each(|resource| self.s.claims.release(m, resource, By::Step));
        self.s.totals.queues = self.s.totals.queues.saturating_sub(1);
    }

    #[inline(never)]
    fn end_queue(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        mind: &mut Mind,
        queue: Queue,
        exit: Exit,
    ) {
        mind.goal_watch = None;
        let (goal, is_error) = (queue.name, matches!(exit, Exit::Error(_)));
        let reason = match exit {
            Exit::Failure(reason) | Exit::Error(reason) => reason,
            Exit::Success | Exit::Abandon(..) => {
                if matches!(queue.origin, Origin::Steps) {
                    self.end_test(npc, || Ok(()));
                }
                return self.emit(m, Detail::Actions, || EventKind::GoalDone { goal });
            }
        };
        let reason = reason.map_or_else(|| Explanation::new("a step failed"), |reason| *reason);
        match &queue.origin {
            Origin::Steps => self.end_test(npc, || Err(reason.clone())),
            Origin::Goal(cause) => {
                mind.resting.push((goal.clone(), m.now.saturating_add(cause.retry)))
            }
            _ => {}
        }
        let earlier = mind.setbacks.iter().position(|(name, ..)| *name == goal);
        let detail = if earlier.is_some() || is_error { Detail::Actions } else { Detail::Output };
        self.s.report.unreported_failures += u64::from(!is_error && !self.wants(detail));
        self.emit(m, detail, || match is_error {
            true => EventKind::GoalCancelled { goal: goal.clone() },
            false => EventKind::GoalFailed { goal: goal.clone(), reason: reason.clone() },
        });
        if let Some(stale) = earlier.or((mind.setbacks.len() >= SETBACKS).then_some(0)) {
            mind.setbacks.remove(stale);
        }
        mind.setbacks.push((goal, m.now, reason));
    }

    /// Records the result of the test, if `npc` runs one that has none yet.
    pub(super) fn end_test(
        &mut self,
        npc: &Term,
        result: impl FnOnce() -> Result<(), Explanation>,
    ) {
        if let Some((_, slot @ None)) = self.s.test.as_mut().filter(|(name, _)| name == npc) {
            *slot = Some(result());
        }
    }
}
