//! Working out again the priority of each goal that has a `score`.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::goals::{choosing, each_candidate};
use super::thinker::Thinker;
use crate::agent::session::Interrupter;
use crate::agent::state::Queue;
use crate::solver::Fault;
use crate::term::Term;

impl Thinker<'_, '_> {
    #[inline(never)]
    pub fn rescore(&mut self) {
        let (since, count) = (self.m.work(), self.mind.queues.len());
        let had_turn: SmallVec<[bool; 8]> = (0..count).map(|own| self.mind.has_turn(own)).collect();
        let mut has_changed = false;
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
            let has_turn = had_turn[index] && !queue.is_suspended;
            if let Some(new) =
                found.filter(|new| *new > queue.priority || (!has_turn && *new < queue.priority))
            {
                (queue.priority, has_changed) = (new, true);
            }
            queue.score_mut().into_iter().for_each(|score| score.watch = Some(watch.clone()));
        }
        if has_changed {
            self.turn.progress();
            self.reorder_queues(&had_turn);
        }
        self.cx.s.log.count(self.m, self.turn.npc(), || Term::atom("goals"), since);
    }

    /// The highest score among the solutions of the goal's `when` that have this name.
    fn score_of(&mut self, routine: u32, name: &Term) -> Result<Option<f64>, Fault> {
        let goal = &self.cx.repertoire().routines[routine as usize];
        let (mut bindings, mut best) = (self.cx.s.spares.bindings(), None::<f64>);
        let since = self.m.work();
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
        self.cx.s.log.count(self.m, self.turn.npc(), || choosing(goal), since);
        Ok(best)
    }

    /// Gives each track's turn to its highest priority. Among equals it stays where it is.
    fn reorder_queues(&mut self, had_turn: &[bool]) {
        let Thinker { cx, m, turn, mind, .. } = self;
        let mut queues: SmallVec<[(Queue, bool); 2]> =
            mind.queues.drain(..).zip(had_turn.iter().copied()).collect();
        queues.sort_by(|(a, _), (b, _)| {
            a.priority.partial_cmp(&b.priority).unwrap_or(Ordering::Equal)
        });
        let had_turn: SmallVec<[bool; 8]> = queues.iter().map(|(_, had_turn)| *had_turn).collect();
        mind.queues.extend(queues.into_iter().map(|(queue, _)| queue));
        for index in (0..had_turn.len()).filter(|own| had_turn[*own]) {
            if !mind.has_turn(index)
                && let Some(by) = mind.rival(mind.queues[index].track()).map(Interrupter::from)
            {
                cx.suspend(m, turn.npc(), &mut mind.queues[index], by);
            }
        }
    }
}
