//! One turn: a look, scores, guards, reactions, and then goals and the top queue until the turn is used.

use crate::agent::run::{Mode, Ran, Runner, Searching, Turn, Wake};
use crate::agent::session::Session;
use crate::agent::state::{Exit, Intention, Mind, Origin, Queue};
use crate::agent::{Detail, EventKind};
use crate::planner::Explanation;
use crate::solver::{Access, Lessons, Looks, Machine, Slot, Viewpoint};
use crate::term::Term;

/// For how many of its goals an NPC remembers the last failure.
const SETBACKS: usize = 8;

/// An NPC, or the player, in its turn.
pub(super) struct Thinker<'t, 's> {
    pub cx: &'t mut Session<'s>,
    pub m: &'t mut Machine,
    pub turn: Turn<'t>,
    pub mind: &'t mut Mind,
    /// The goals that have started in this turn.
    pub started: Vec<Term>,
}

/// What a turn is given.
pub(super) struct Occasion {
    /// The events in the NPC's buffer.
    pub events: Vec<Term>,
    pub searching: Searching,
    /// A player has no goals, and the end of its command is not reported.
    pub is_player: bool,
}

/// Takes a turn. Returns what the NPC then waits for, and the work of its searches.
#[inline(always)]
pub(super) fn take_turn(
    cx: &mut Session,
    m: &mut Machine,
    name: &Slot,
    mind: &mut Mind,
    occasion: Occasion,
) -> (Wake, u64) {
    m.looking(Viewpoint::of(name.clone(), Access::Full), |m| {
        let turn = Turn::begin(m, name, occasion.searching);
        cx.begin(m, mind);
        let mut thinker = Thinker { cx, m, turn, mind, started: Vec::new() };
        let wake = thinker.think_and_act(occasion);
        let Thinker { cx, m, turn, .. } = thinker;
        if turn.has_progressed() {
            cx.announce_intention(m, turn.npc());
        }
        cx.s.log.flush(m);
        (wake, turn.search_work)
    })
}

impl Thinker<'_, '_> {
    #[inline(always)]
    fn think_and_act(&mut self, Occasion { mut events, is_player, .. }: Occasion) -> Wake {
        let late = if self.m.has_beliefs() { self.look_round(&mut events, is_player) } else { 0 };
        // What the game has finished is not for a guard or a reaction to cancel.
        let top = self.mind.queues.last();
        if top.is_some_and(|queue| self.cx.s.tickets.is_reported(&queue.strand)) {
            self.run_queue(self.mind.queues.len() - 1, Mode::Closing, is_player);
        }
        if self.cx.repertoire().has_scores {
            self.rescore();
        }
        let has_goals = !is_player && self.has_goals();
        let has_guards = self.mind.queues.iter().any(|queue| !queue.strand.guards.is_empty());
        let has_events = !events.is_empty();
        if has_guards || has_events || (has_goals && !self.are_goals_known()) {
            self.cx.s.hooks.intention =
                self.mind.queues.last().map(Intention::of).unwrap_or_default();
            if has_guards {
                self.check_guards(is_player);
            }
            if has_events {
                self.sense(events, late);
            }
            if has_goals {
                self.choose_goal();
            }
            self.cx.s.hooks.intention.clear();
        }
        while !self.turn.is_cut_short(self.cx) {
            let Some(top) = self.mind.queues.len().checked_sub(1) else { return Wake::Due };
            match self.run_queue(top, Mode::Turn, is_player) {
                None if has_goals => self.choose_goal(),
                None => {}
                Some(Wake::Change) if self.turn.has_progressed() => break,
                Some(wake) => return wake,
            }
        }
        Wake::NextTurn
    }

    /// The look that begins a turn. Its events join `events`, unless it is the player's. It gives how
    /// many of those were sent before this tick.
    #[inline(never)]
    fn look_round(&mut self, events: &mut Vec<Term>, is_player: bool) -> usize {
        let (Thinker { cx, m, turn, .. }, lessons) = (self, Lessons::default());
        let (npc, since) = (turn.npc(), m.work());
        let late = if events.is_empty() {
            0
        } else {
            events.len().saturating_sub(cx.s.roster.take_fresh(npc))
        };
        let looked = match is_player {
            false => cx.look_into(m, npc, lessons, events),
            true => cx.look(m, npc, lessons),
        };
        if let Err(fault) = looked {
            turn.raise(cx, m, &fault);
        }
        cx.s.log.count(m, npc, || Term::atom("looking"), since);
        late
    }

    #[inline(never)]
    fn check_guards(&mut self, is_player: bool) {
        for index in (0..self.mind.queues.len()).rev() {
            if !self.mind.queues[index].strand.guards.is_empty() && !self.turn.is_cut_short(self.cx)
            {
                self.run_queue(index, Mode::Guarding, is_player);
            }
        }
    }

    /// Gives what the NPC then waits for, unless the queue has ended and left the turn unused.
    #[inline(always)]
    fn run_queue(&mut self, index: usize, mode: Mode, is_player: bool) -> Option<Wake> {
        let Thinker { cx, m, turn, mind, .. } = self;
        let (Queue { name, strand, is_suspended, .. }, since) = (&mut mind.queues[index], m.work());
        if mode == Mode::Turn && std::mem::take(is_suspended) {
            turn.progress();
            cx.emit(m, Detail::Actions, || EventKind::Resumed { goal: name.clone() });
        }
        let ran = Runner::run(cx, m, turn, (name, strand), mode);
        cx.s.log.count(m, turn.npc(), || name.clone(), since);
        match ran {
            Ran::Acted => Some(Wake::NextTurn),
            Ran::Waits(wake) => Some(wake),
            Ran::Ended { exit, has_acted } => {
                self.end_queue(index, exit, is_player);
                has_acted
                    .then(|| if self.mind.queues.is_empty() { Wake::Due } else { Wake::NextTurn })
            }
        }
    }

    #[inline(never)]
    fn end_queue(&mut self, index: usize, exit: Exit, is_player: bool) {
        let Thinker { cx, m, turn, mind, .. } = self;
        let (Queue { name: goal, origin, strand, .. }, npc) =
            (mind.queues.remove(index), turn.npc());
        if mind.queues.len() <= 1 {
            mind.queues.shrink_to_fit();
        }
        cx.s.totals.queues = cx.s.totals.queues.saturating_sub(1);
        cx.s.spares.keep_bindings(strand.scope.bindings);
        turn.progress();
        cx.announce_intention(m, npc);
        mind.release_goals();
        if let Origin::Goal(cause) | Origin::Reaction(cause) = &origin
            && cause.cooldown > 0
        {
            mind.rest(&goal, m.now.saturating_add(cause.cooldown));
        }
        let is_error = matches!(exit, Exit::Error(_));
        let reason = match exit {
            Exit::Failure(reason) | Exit::Error(reason) => reason,
            Exit::Success if is_player => return,
            Exit::Success | Exit::Abandon(..) | Exit::Retake(_) => {
                if matches!(origin, Origin::Steps) {
                    cx.end_test(npc, || Ok(()));
                }
                return cx.emit(m, Detail::Actions, || EventKind::GoalDone { goal });
            }
        };
        let mut reason = reason.map_or_else(|| Explanation::new("a step failed"), |reason| *reason);
        let earlier = mind.setbacks.iter().position(|(name, ..)| *name == goal);
        let detail = if earlier.is_some() || is_error { Detail::Actions } else { Detail::Output };
        if cx.wants(detail) {
            cx.explain_search(m, &mut reason);
        }
        match origin {
            Origin::Steps => cx.end_test(npc, || Err(reason.clone())),
            Origin::Goal(cause) => mind.rest(&goal, turn.end_of_rest(cx, m, cause.retry)),
            _ => {}
        }
        cx.s.log.unreported_failures += u64::from(!is_error && !cx.wants(detail));
        cx.emit(m, detail, || match is_error {
            true => EventKind::GoalCancelled { goal: goal.clone() },
            false => EventKind::GoalFailed { goal: goal.clone(), reason: reason.clone() },
        });
        if let Some(stale) = earlier.or((mind.setbacks.len() >= SETBACKS).then_some(0)) {
            mind.setbacks.remove(stale);
        }
        mind.setbacks.push((goal, m.now, reason));
    }
}
