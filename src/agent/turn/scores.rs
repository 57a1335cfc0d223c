//! Working out again the priority of each goal that has a `score`.

use std::cmp::Ordering;

use super::goals::each_candidate;
use super::thinker::Thinker;
use crate::agent::state::Queue;
use crate::solver::Fault;
use crate::term::Term;

impl Thinker<'_, '_> {
    #[inline(never)]
    pub fn rescore(&mut self) {
        let (since, count) = (self.m.work(), self.mind.queues.len());
        for index in 0..count {
            let queue = &self.mind.queues[index];
            let Some(score) = queue.score().filter(|_| !self.turn.is_cut_short(self.cx)) else {
                continue;
            };
            if !self.cx.s.is_thorough
                && score.watch.as_ref().is_some_and(|watch| !self.m.changed(watch))
            {
                continue;
            }
            let (routine, name, reads) = (score.routine, queue.name.clone(), self.m.begin_reads());
            let found = self.score_of(routine, &name);
            let watch = self.m.end_reads(reads);
            let found = found.unwrap_or_else(|fault| {
                self.turn.raise(self.cx, self.m, &fault);
                None
            });
            let queue = &mut self.mind.queues[index];
            let has_turn = index + 1 == count && !queue.is_suspended;
            queue.priority =
                found.filter(|new| !has_turn || *new > queue.priority).unwrap_or(queue.priority);
            queue.score_mut().into_iter().for_each(|score| score.watch = Some(watch.clone()));
        }
        self.reorder_queues();
        self.cx.s.log.count(self.m, self.turn.npc(), || Term::atom("goals"), since);
    }

    /// The highest score among the solutions of the goal's `when` that have this name.
    fn score_of(&mut self, routine: u32, name: &Term) -> Result<Option<f64>, Fault> {
        let goal = &self.cx.repertoire().routines[routine as usize];
        let (mut bindings, mut best) = (self.cx.s.spares.bindings(), None::<f64>);
        if goal.bind_for(self.m, self.turn.name, &mut bindings)?
            && bindings.accept(self.m, &goal.head.term, name)?
        {
            each_candidate(self.m, self.cx, goal, &mut bindings, |_, _, _, score, _| {
                best = Some(best.map_or(score, |best| best.max(score)));
                Ok(true)
            })
            .map_err(|fault| fault.at(goal.span))?;
        }
        self.cx.s.spares.keep_bindings(bindings);
        Ok(best)
    }

    /// Gives the turn to the highest priority. Among equals it stays where it is.
    fn reorder_queues(&mut self) {
        let Thinker { cx, m, turn, mind, .. } = self;
        if mind.queues.is_sorted_by(|lower, higher| lower.priority <= higher.priority) {
            return;
        }
        let order =
            |a: &&Queue, b: &&Queue| a.priority.partial_cmp(&b.priority).unwrap_or(Ordering::Equal);
        if let Some((top, others)) = mind.queues.split_last_mut()
            && let Some(rival) =
                others.iter().max_by(order).filter(|rival| rival.priority > top.priority)
        {
            turn.progress();
            cx.suspend(m, turn.npc(), top, &rival.name);
        }
        mind.queues.sort_by(|a, b| order(&a, &b));
    }
}
