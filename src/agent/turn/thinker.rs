//! One turn: a look, scores, guards, reactions, and then on each track goals and the top queue until
//! its turn is used.

use crate::agent::run::{Mode, Ran, Runner, Searching, Turn, Wake};
use crate::agent::session::Session;
use crate::agent::state::{Exit, Intention, Mind, Origin, Queue};
use crate::agent::{Detail, EventKind};
use crate::planner::Explanation;
use crate::program::Track;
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
    /// See [`Turn::is_resumed`].
    pub is_resumed: bool,
}

/// Takes a turn. Returns what the NPC then waits for, the work of its searches, and whether one
/// of those has yet to end.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn take_turn(
    cx: &mut Session,
    m: &mut Machine,
    name: &Slot,
    mind: &mut Mind,
    occasion: Occasion,
) -> (Wake, u64, bool) {
    m.looking(Viewpoint::of(name.clone(), Access::Full), |m| {
        let turn = Turn::begin(m, name, occasion.searching);
        cx.begin(m, mind);
        let mut thinker = Thinker { cx, m, turn, mind, started: Vec::new() };
        let wake =
            if occasion.is_resumed { thinker.resume() } else { thinker.think_and_act(occasion) };
        let Thinker { cx, m, turn, mind, .. } = thinker;
        if turn.has_progressed() {
            cx.announce_intention(m, turn.npc());
        }
        cx.s.log.flush(m);
        (wake, turn.search_work, turn.has_searcher && mind.awaits_search())
    })
}

impl Thinker<'_, '_> {
    #[inline(always)]
    fn think_and_act(&mut self, Occasion { mut events, is_player, .. }: Occasion) -> Wake {
        let late = if self.m.has_beliefs() { self.look_round(&mut events, is_player) } else { 0 };
        // What the game has finished is not for a guard or a reaction to cancel.
        if !self.cx.s.tickets.open.is_empty() {
            self.close_reported(is_player);
        }
        if self.cx.repertoire().has_scores {
            self.rescore();
        }
        let has_goals = !is_player && self.has_goals();
        let has_guards = match &self.mind.queues[..] {
            [only] => only.strand.may_have_guards(),
            all => all.iter().any(|queue| queue.strand.may_have_guards()),
        };
        let has_events = !events.is_empty();
        if has_guards || has_events || (has_goals && !self.are_goals_known()) {
            self.cx.s.hooks.intention = self.mind.foremost().map(Intention::of).unwrap_or_default();
            if has_guards {
                self.check_guards(is_player);
            }
            if has_events {
                self.sense(events, late);
            }
            if has_goals {
                self.choose_goal(Track::MAIN);
            }
            self.cx.s.hooks.intention.clear();
        }
        let mut wake = self.act_on(Track::MAIN, has_goals, is_player);
        if self.cx.repertoire().named_tracks().len() > 0 && !is_player {
            wake = self.act_on_others(wake, has_goals);
        }
        if wake == Wake::Due && self.mind.queues.len() > 1 {
            self.cx.look_for_starving(self.m, self.turn.npc(), self.mind);
        }
        wake
    }

    #[inline(never)]
    fn close_reported(&mut self, is_player: bool) {
        for track in std::iter::once(Track::MAIN).chain(self.cx.repertoire().named_tracks()) {
            let is_reported =
                |top: &usize| self.cx.s.tickets.is_reported(&self.mind.queues[*top].strand);
            if let Some(top) = self.mind.top(track).filter(is_reported) {
                self.run_queue(top, Mode::Closing, is_player);
            }
        }
    }

    /// Gives the tracks that have names their turns. `wake` is what the main one waits for.
    #[inline(never)]
    fn act_on_others(&mut self, mut wake: Wake, has_goals: bool) -> Wake {
        // They see what the main track is doing, which may have changed in this very turn.
        self.cx.s.hooks.intention = self.mind.foremost().map(Intention::of).unwrap_or_default();
        if self.turn.has_progressed() {
            self.cx.announce_intention(self.m, self.turn.npc());
        }
        for track in self.cx.repertoire().named_tracks() {
            if has_goals {
                self.choose_goal(track);
            }
            wake = wake.and(self.act_on(track, has_goals, false));
        }
        self.cx.s.hooks.intention.clear();
        if wake == Wake::Change && self.turn.has_progressed() { Wake::NextTurn } else { wake }
    }

    #[cold]
    fn resume(&mut self) -> Wake {
        self.turn.is_resumed = true;
        for track in std::iter::once(Track::MAIN).chain(self.cx.repertoire().named_tracks()) {
            if let Some(top) =
                self.mind.top(track).filter(|top| self.mind.queues[*top].strand.awaits_search())
            {
                self.run_queue(top, Mode::Turn, false);
            }
        }
        Wake::NextTurn
    }

    /// Runs the queues of one track until its turn is used.
    #[inline(always)]
    fn act_on(&mut self, track: Track, has_goals: bool, is_player: bool) -> Wake {
        while !self.turn.is_cut_short(self.cx) {
            let Some(top) = self.mind.top(track) else { return Wake::Due };
            match self.run_queue(top, Mode::Turn, is_player) {
                None if has_goals => self.choose_goal(track),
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
            if self.mind.queues[index].strand.may_have_guards() && !self.turn.is_cut_short(self.cx)
            {
                self.run_queue(index, Mode::Guarding, is_player);
            }
        }
    }

    /// Gives what the NPC then waits for, unless the queue has ended and left the turn unused.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn run_queue(&mut self, index: usize, mode: Mode, is_player: bool) -> Option<Wake> {
        match self.mind.queues[index].strand.lane.is_default() {
            true => self.run_strand(index, mode, is_player),
            false => self.run_in_lane(index, mode, is_player),
        }
    }

    #[inline(never)]
    fn run_in_lane(&mut self, index: usize, mode: Mode, is_player: bool) -> Option<Wake> {
        let outer = self.cx.s.log.switch_to(self.m, self.mind.queues[index].strand.lane.clone());
        let wake = self.run_strand(index, mode, is_player);
        self.cx.s.log.switch_to(self.m, outer);
        wake
    }

    #[inline(always)]
    fn run_strand(&mut self, index: usize, mode: Mode, is_player: bool) -> Option<Wake> {
        let Thinker { cx, m, turn, mind, .. } = self;
        let Queue { name, strand, is_suspended, priority, .. } = &mut mind.queues[index];
        let since = m.work();
        turn.priority = *priority;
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
        let (queue, npc) = (mind.queues.remove(index), turn.npc());
        cx.break_parties(m, &queue, || format!("{} has had an error", npc.brief()));
        let Queue { name: goal, origin, strand, .. } = queue;
        if mind.queues.len() <= 1 {
            mind.queues.shrink_to_fit();
        }
        cx.s.totals.queues = cx.s.totals.queues.saturating_sub(1);
        if strand.symptoms.is_sampled {
            cx.end_stint(m, (npc, &goal), false);
        }
        if let (Origin::Goal(cause), Exit::Success) = (&origin, &exit)
            && cause.cooldown == 0
            && m.has_hides()
        {
            cx.look_for_unseen_change(m, npc, &goal, cause);
        }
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
        cx.s.log.unreported_failures += u64::from(!is_error && cx.s.log.asked < detail);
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
