//! `seek`: following recipes, one action at a time.

use super::flow::{Attempt, Flow, Mode, Reason, Wake};
use super::runner::Runner;
use crate::agent::state::{Doing, Seeking};
use crate::planner;
use crate::program::Step;
use crate::solver::{Access, Condition, Fault};

/// A `seek` is stuck once it has started this many actions, if the last [`REPEATS`] of them have
/// each left the facts as they had been before. It remembers this many states, too.
const ACTIONS: u32 = 1000;
pub(super) const REPEATS: u32 = 100;

impl Runner<'_, '_, '_> {
    #[inline(never)]
    pub(super) fn seek(&mut self, step: &Step, goal: &Condition) -> Result<Flow, Fault> {
        let mut seeking = match std::mem::replace(&mut self.strand.doing, Doing::Nothing) {
            Doing::Seeking(seeking) => seeking,
            _ => Box::default(),
        };
        self.m.digest = Some(seeking.state);
        let flow = self.follow_recipes(step, goal, &mut seeking);
        self.m.digest = None;
        match flow {
            Ok(Flow::Go(_)) => self.cx.interrupt(self.m, self.turn.npc(), self.strand),
            _ => self.strand.doing = Doing::Seeking(seeking),
        }
        flow
    }

    fn follow_recipes(
        &mut self,
        step: &Step,
        goal: &Condition,
        seeking: &mut Seeking,
    ) -> Result<Flow, Fault> {
        loop {
            let mut action = self.strand.running.as_ref().map(|running| running.action.clone());
            let attempt = if self.cx.s.tickets.is_reported(self.strand) {
                Some(self.go_on()?)
            } else {
                if self.holds(goal, Access::Read)? {
                    return Ok(Flow::Go(step.next));
                }
                if self.mode != Mode::Turn {
                    return Ok(Flow::Stop(Wake::NextTurn));
                }
                if action.is_none() && seeking.actions >= ACTIONS && seeking.repeats >= REPEATS {
                    return Ok(Flow::Fail(Reason::Stuck));
                }
                let Some(chosen) = self.next_action(goal, seeking)? else {
                    return Ok(Flow::Fail(Reason::NoRecipe));
                };
                if action.replace(chosen.action.clone()).as_ref() == Some(&chosen.action) {
                    Some(self.go_on()?)
                } else {
                    self.cx.interrupt(self.m, self.turn.npc(), self.strand);
                    let attempt = self.start_chosen(&chosen)?;
                    if !matches!(attempt, Some(Attempt::InLine)) {
                        seeking.actions = seeking.actions.saturating_add(1);
                        seeking.repeats = seeking.repeats.saturating_add(1);
                    }
                    attempt
                }
            };
            match attempt {
                Some(Attempt::Done) => reach(seeking, self.m.digest.unwrap_or_default()),
                Some(Attempt::Failed(_, excluded)) => seeking.excluded.extend(excluded),
                None => seeking.excluded.extend(action),
                Some(unfinished) => return Ok(unfinished.pause()),
            }
        }
    }

    fn next_action(
        &mut self,
        goal: &Condition,
        seeking: &Seeking,
    ) -> Result<Option<planner::Step>, Fault> {
        let goal = self.resolve(&goal.written.term)?;
        let (m, npc, program) = (&mut *self.m, self.turn.npc(), self.cx.program);
        self.cx.overlooking_own_claims(|cx| {
            cx.think(|_, cx| planner::goalseek(m, cx, program, npc, &goal, &seeking.excluded))
        })
    }
}

/// Notes the state that an action has led to.
fn reach(seeking: &mut Seeking, state: u64) {
    if state != seeking.state && !seeking.earlier.contains(&state) {
        seeking.repeats = 0;
    }
    if !seeking.earlier.contains(&seeking.state) {
        if seeking.earlier.len() >= ACTIONS as usize {
            seeking.earlier.pop_front();
        }
        seeking.earlier.push_back(seeking.state);
    }
    seeking.state = state;
}
