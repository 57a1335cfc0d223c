//! The last moment of an action: its effects, its events and its narration.

use super::run::Runner;
use super::{Detail, EventKind, Session};
use crate::program::Action;
use crate::solver::{Access, Fault, Machine, Vars};
use crate::term::Term;

impl Runner<'_, '_> {
    /// Applies the effects, whole or not at all, and reports them.
    #[inline]
    pub fn land(&mut self, action: &Action, term: Option<Term>) -> Result<(), Fault> {
        let (m, cx, scratch) = (&mut *self.m, &mut *self.cx, &mut *self.scratch);
        let (vars, changes) = (&mut scratch.action_vars, &mut scratch.changes);
        scratch.is_eventful = true;
        let hiding = std::mem::replace(&mut m.hiding, false);
        m.access = Access::Draw;
        action.changes(m, cx, vars, changes)?;
        m.access = Access::Read;
        let mut messages = Vec::new();
        for (npc, event) in &changes.events {
            let npc = m.get_fresh(*npc)?;
            messages.push((cx.hearers(m, Some(&npc))?, m.get_fresh(*event)?));
            cx.require_room(m, messages.iter().map(|(hearers, _)| hearers.len()).sum())?;
        }
        let line = if action.says.is_some() { action.narrate(m, cx, vars)? } else { None };
        let is_witnessed = line.is_some() && cx.is_witnessed(m, action, vars)?;
        m.access = Access::Full;
        m.change(&changes.removals, &changes.additions)
            .map_err(|fault| fault.at(action.head.span()))?;
        messages.iter().for_each(|(hearers, event)| cx.deliver(hearers, event));
        if let Some(running) = self.queue.running.take() {
            cx.end_action(self.npc, *running);
        }
        if let Some(action) = term {
            cx.emit(m, Detail::Actions, || EventKind::ActionDone { action });
            cx.emit_changes(m);
        }
        if let Some(line) = line
            && (is_witnessed || cx.is_witnessed(m, action, vars)?)
        {
            m.access = Access::Full;
            m.print(&(line + "\n"))?;
        }
        m.hiding = hiding;
        Ok(())
    }
}

impl Session<'_> {
    /// Whether the action's narration is to be printed, as things stand.
    fn is_witnessed(
        &mut self,
        m: &mut Machine,
        action: &Action,
        vars: &mut Vars,
    ) -> Result<bool, Fault> {
        let goal = Term::compound("witnessed", [action.head.term.clone()]);
        if !super::cast::is_defined(m, &goal) {
            return Ok(true);
        }
        m.access = Access::Read;
        let mark = m.mark();
        let goal = m.put(&goal, &mut vars.clone());
        let holds = goal.and_then(|goal| m.call(self, goal, action.head.span()));
        m.release(mark);
        holds
    }
}
