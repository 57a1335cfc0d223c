//! Starting queues, and stopping what they are doing.

use super::handle::Session;
use super::traps::Interrupter;
use crate::agent::state::{By, Claimant, Doing, Mind, Origin, Pursuit, Queue, Running, Strand};
use crate::agent::{Detail, EventKind};
use crate::limits::Limit;
use crate::planner::Explanation;
use crate::program::Track;
use crate::solver::{Fault, Machine};
use crate::term::Term;

/// The work of making a queue and, later, of ending it.
const WORK_FOR_A_QUEUE: u64 = 24;

impl Session<'_> {
    /// Reports the start of the NPC's own steps, before anything else is said of them.
    #[inline]
    pub(in crate::agent) fn begin(&mut self, m: &mut Machine, mind: &mut Mind) {
        if !std::mem::replace(&mut mind.has_begun, true) {
            self.report_beginning(m, mind);
        }
    }

    #[cold]
    fn report_beginning(&mut self, m: &mut Machine, mind: &Mind) {
        for queue in mind.queues.iter().filter(|queue| matches!(queue.origin, Origin::Steps)) {
            self.emit_start(m, queue);
        }
    }

    /// Gives the NPC a new queue, which takes the turn from those that it outranks.
    pub(in crate::agent) fn start_queue(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        mind: &mut Mind,
        queue: Queue,
    ) -> Result<(), Fault> {
        if self.s.totals.queues >= m.limits.queues {
            return Err(Fault::limit(Limit::Queues));
        }
        self.s.totals.queues += 1;
        m.count_work(WORK_FOR_A_QUEUE);
        self.begin(m, mind);
        let priority = queue.priority;
        let index = mind.queues.partition_point(|other| other.priority <= priority);
        let track = queue.track();
        let others = self.repertoire().named_tracks().filter(|_| track == Track::ALL);
        for own in std::iter::once(track.home()).chain(others) {
            if let Some(top) = mind.top(own).filter(|top| *top < index)
                && (own == track.home() || mind.queues[top].priority < priority)
            {
                self.suspend(m, npc, &mut mind.queues[top], (&queue).into());
            }
        }
        self.emit_start(m, &queue);
        mind.queues.insert(index, queue);
        Ok(())
    }

    /// Takes the turn from a queue, and gives it to another.
    pub(in crate::agent) fn suspend(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        top: &mut Queue,
        by: Interrupter,
    ) {
        if std::mem::replace(&mut top.is_suspended, true) {
            return;
        }
        // A score that was kept from falling may now do so.
        top.score_mut().into_iter().for_each(|score| score.watch = None);
        let priority = top.priority;
        top.strand.for_each(&mut |strand| {
            self.count_restart(m, (npc, strand), (priority, &by));
            self.interrupt(m, npc, strand);
            self.s.claims.step_aside(m, strand.place);
        });
        let by = by.name;
        self.break_parties(m, top, || format!("{} was called away by {}", npc.brief(), by.brief()));
        self.emit_in(m, &top.strand.lane, Detail::Actions, || EventKind::Suspended {
            goal: top.name.clone(),
            by,
        });
    }

    /// Cancels the strand's action and its search, either of which starts over if it goes on.
    pub(in crate::agent) fn interrupt(&mut self, m: &mut Machine, npc: &Term, strand: &mut Strand) {
        if let Some(running) = strand.running.take() {
            let action = self.end_action((npc, &strand.lane), running);
            self.emit_in(m, &strand.lane, Detail::Actions, || EventKind::ActionCancelled {
                action,
            });
        }
        if let Doing::Pursuing(pursuit) = &mut strand.doing {
            self.stop_search(m, pursuit);
        }
    }

    /// Lets go of what an action holds, and returns its term.
    #[inline(always)]
    pub(in crate::agent) fn end_action(
        &mut self,
        who: Claimant,
        mut running: Box<Running>,
    ) -> Term {
        if let Some(ticket) = running.ticket.take() {
            self.s.tickets.close(ticket);
        }
        self.s.claims.end_action(who, &mut running.resources);
        let action = std::mem::replace(&mut running.action, Running::NO_ACTION);
        self.s.spares.keep_action(running);
        action
    }

    pub(in crate::agent) fn stop_search(&mut self, m: &mut Machine, pursuit: &mut Pursuit) {
        if let (Some((search, _)), Some(planner)) = (pursuit.search.take(), &mut self.s.planner) {
            planner.abandon(m, search);
        }
    }

    /// Lets go of all that a queue holds, without running its clean-ups.
    pub(in crate::agent) fn drop_queue(&mut self, m: &mut Machine, npc: &Term, queue: &mut Queue) {
        self.break_parties(m, queue, || format!("{} has left", npc.brief()));
        queue.strand.for_each(&mut |strand| {
            self.s.claims.leave(m, &mut strand.place);
            self.interrupt(m, npc, strand);
            strand.claims().for_each(|own| self.s.claims.release(m, own, By::Step, &strand.lane));
            strand.parties().for_each(|(_, party)| self.end_party(m, party));
        });
        self.s.totals.queues = self.s.totals.queues.saturating_sub(1);
    }

    /// Drops every queue of an NPC, without clean-ups.
    pub(in crate::agent) fn abandon_queues(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        mind: &mut Mind,
    ) {
        self.begin(m, mind);
        while let Some(mut queue) = mind.queues.pop() {
            self.drop_queue(m, npc, &mut queue);
            self.emit_in(m, &queue.strand.lane, Detail::Actions, || EventKind::GoalCancelled {
                goal: queue.name,
            });
        }
        mind.release_goals();
    }

    /// Records the result of the test, if `npc` runs one that has none yet.
    pub(in crate::agent) fn end_test(
        &mut self,
        npc: &Term,
        result: impl FnOnce() -> Result<(), Explanation>,
    ) {
        if let Some((_, slot @ None)) = self.s.test.as_mut().filter(|(name, _)| name == npc) {
            *slot = Some(result());
        }
    }
}
