//! `seek`: following recipes, one action at a time.

use super::act::Outcome;
use super::failure::Reason;
use super::queue::Doing;
use super::run::{Flow, Mode, Pause, Runner};
use super::steps::{Goal, Step};
use crate::planner;
use crate::solver::{Access, Fault};
use crate::term::Term;

pub(super) const ACTIONS: u32 = 1000;

/// A `seek` in progress.
#[derive(Default)]
pub(super) struct Quest {
    /// How many actions it has started.
    pub actions: u32,
    /// Actions that failed although the NPC saw nothing wrong with them.
    pub excluded: Vec<Term>,
}

impl Runner<'_, '_> {
    pub fn seek(&mut self, step: &Step, goal: &Goal) -> Result<Flow, Fault> {
        let mut quest = match std::mem::replace(&mut self.queue.doing, Doing::Nothing) {
            Doing::Seeking(quest) => quest,
            _ => Box::default(),
        };
        let flow = self.follow_recipes(step, goal, &mut quest);
        match flow {
            Ok(Flow::Go(_)) => self.cx.interrupt(self.m, self.npc, self.queue),
            _ => self.queue.doing = Doing::Seeking(quest),
        }
        flow
    }

    fn follow_recipes(
        &mut self,
        step: &Step,
        goal: &Goal,
        quest: &mut Quest,
    ) -> Result<Flow, Fault> {
        loop {
            let mut action =
                self.queue.running.as_ref().map(|running| running.choice.action.clone());
            let outcome = if self.cx.s.tickets.is_reported(self.queue) {
                Some(self.go_on()?)
            } else {
                if self.holds(goal, Access::Read)? {
                    return Ok(Flow::Go(step.next));
                }
                if self.mode != Mode::Turn {
                    return Ok(Flow::Stop(Pause::Busy));
                }
                if action.is_none() && quest.actions >= ACTIONS {
                    return Ok(Flow::Fail(Reason::Stuck));
                }
                let Some(chosen) = self.next_action(goal, quest)? else {
                    return Ok(Flow::Fail(Reason::NoRecipe));
                };
                if action.replace(chosen.action.clone()).as_ref() == Some(&chosen.action) {
                    Some(self.go_on()?)
                } else {
                    self.cx.interrupt(self.m, self.npc, self.queue);
                    let outcome = self.start_chosen(&chosen)?;
                    quest.actions += u32::from(!matches!(outcome, Some(Outcome::Waiting)));
                    outcome
                }
            };
            match outcome {
                Some(Outcome::Done) => {}
                Some(Outcome::Failed(_, excluded)) => quest.excluded.extend(excluded),
                None => quest.excluded.extend(action),
                Some(unfinished) => return Ok(unfinished.pause()),
            }
        }
    }

    fn next_action(&mut self, goal: &Goal, quest: &Quest) -> Result<Option<planner::Step>, Fault> {
        let goal = self.resolve(&goal.node.term)?;
        let (m, npc, program) = (&mut *self.m, self.npc, self.cx.program);
        self.cx.think(|_, cx| planner::goalseek(m, cx, program, npc, &goal, &quest.excluded))
    }
}
