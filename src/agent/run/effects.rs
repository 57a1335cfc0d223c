//! The last moment of an action: its effects, its events and its narration.

use super::runner::Runner;
use crate::agent::session::Session;
use crate::agent::{Detail, EventKind};
use crate::program::{Action, Message};
use crate::solver::{Access, Bindings, Changes, Fault, Looks, Machine};
use crate::term::Term;

/// A line of narration that waits for the effects to land.
struct Line {
    text: String,
    /// The goal that must hold after the effects for it to be printed, as it did not before them.
    witness: Option<Term>,
}

impl Runner<'_, '_, '_> {
    /// Ends the running action as done: applies its effects, whole or not at all, and reports them.
    /// If they raise an error the action is still running, and so is cancelled.
    #[inline(never)]
    pub(super) fn complete(&mut self, action: &Action) -> Result<(), Fault> {
        let (m, cx) = (&mut *self.m, &mut *self.cx);
        let Some(running) = &mut self.strand.running else { return Ok(()) };
        let mut buffers = cx.s.spares.changes.take().unwrap_or_default();
        let line = m.really(|m| apply(cx, m, action, &mut running.bindings, &mut buffers));
        cx.s.spares.changes = Some(buffers);
        let line = line?;
        if let Some(running) = self.strand.running.take() {
            let action = cx.end_action(self.turn.npc(), running);
            cx.emit(m, Detail::Actions, || EventKind::ActionDone { action });
            cx.emit_changes(m);
        }
        let Some(Line { text, witness }) = line else { return Ok(()) };
        if witness.map_or(Ok(true), |goal| m.really(|m| holds(cx, m, &goal, action)))? {
            m.print(&(text + "\n"))?;
        }
        Ok(())
    }
}

#[inline(always)]
fn apply(
    cx: &mut Session,
    m: &mut Machine,
    action: &Action,
    bindings: &mut Bindings,
    (changes, messages): &mut (Changes, Vec<Message>),
) -> Result<Option<Line>, Fault> {
    messages.clear();
    action.gather(m, cx, bindings, changes, Some(messages))?;
    if messages.is_empty() && action.says.is_none() {
        return m.commit(changes).map(|()| None).map_err(|fault| fault.at(action.head.span()));
    }
    let mut prepare = || {
        let (mut audiences, mut count) = (Vec::new(), 0);
        for message in messages.iter() {
            count += audiences.push_mut(cx.hearers(m, Some(&message.npc))?).len();
            cx.require_room(m, count)?;
        }
        Ok::<_, Fault>((audiences, narrate(cx, m, action, bindings)?))
    };
    let (audiences, line) = prepare().inspect_err(|_| m.discard(changes))?;
    m.commit(changes).map_err(|fault| fault.at(action.head.span()))?;
    audiences
        .iter()
        .zip(messages)
        .for_each(|(hearers, message)| cx.deliver(hearers, &message.event));
    Ok(line)
}

fn narrate(
    cx: &mut Session,
    m: &mut Machine,
    action: &Action,
    bindings: &Bindings,
) -> Result<Option<Line>, Fault> {
    let Some(text) = action.narrate(m, cx, bindings)? else { return Ok(None) };
    let goal = Term::compound("witnessed", [bindings.resolve(m, &action.head.term)?]);
    let is_witnessed = !m.is_defined(&goal) || holds(cx, m, &goal, action)?;
    Ok(Some(Line { text, witness: (!is_witnessed).then_some(goal) }))
}

fn holds(cx: &mut Session, m: &mut Machine, goal: &Term, action: &Action) -> Result<bool, Fault> {
    let mark = m.mark();
    let goal = m.put_fresh(goal);
    let holds = m.allowing(Access::Read, |m| m.call(cx, goal?, action.head.span()));
    m.release(mark);
    holds
}
