//! The last moment of an action: its effects, its events and its narration.

use super::runner::Runner;
use crate::agent::session::Session;
use crate::agent::{Detail, EventKind};
use crate::program::Action;
use crate::solver::{Access, Bindings, Breach, Fault, Looks, Machine, Proof};
use crate::term::Term;

/// A line of narration that waits for the effects to land.
struct Line {
    text: String,
    /// The goal that must hold after the effects for it to be printed, as it did not before them.
    witness: Option<Term>,
}

impl Runner<'_, '_, '_> {
    /// Ends the running action as done: applies its effects, whole or not at all, and reports them.
    /// If they raise an error the action is still running, and so is cancelled. It is still running too
    /// if a bound forbids them.
    #[inline(never)]
    pub(super) fn complete(
        &mut self,
        action: &Action,
        proof: &mut Proof,
    ) -> Result<Option<Box<Breach>>, Fault> {
        let (m, cx) = (&mut *self.m, &mut *self.cx);
        let Some(running) = &mut self.strand.running else { return Ok(None) };
        let (bindings, mut line) = (&mut running.bindings, None);
        let applied = m.really(|m| {
            m.gather_effects(cx, (&action.deed, true), bindings, proof)?;
            if let Some(breach) = m.settle_shifts(cx, proof.gathered().0)? {
                return Ok(Some(breach));
            }
            let made = match proof.gathered() {
                (changes, messages) if messages.is_empty() && action.says.is_none() => {
                    m.commit(changes)
                }
                _ => commit_and_tell(cx, m, action, bindings, proof).map(|own| line = own),
            };
            made.map(|()| None)
        });
        if let Some(breach) = applied.map_err(|fault| fault.at(action.head.span()))? {
            return Ok(Some(breach));
        }
        if let Some(running) = self.strand.running.take() {
            let action = cx.end_action(self.turn.npc(), running);
            cx.emit(m, Detail::Actions, || EventKind::ActionDone { action });
            cx.emit_changes(m);
        }
        line.map_or(Ok(None), |line| line.print(cx, m, action).map(|()| None))
    }
}

impl Line {
    #[inline(never)]
    fn print(self, cx: &mut Session, m: &mut Machine, action: &Action) -> Result<(), Fault> {
        if self.witness.map_or(Ok(true), |goal| m.really(|m| holds(cx, m, &goal, action)))? {
            m.print(&(self.text + "\n"))?;
        }
        Ok(())
    }
}

/// Makes the changes that have been gathered and sends the events, once nothing else can go wrong.
#[inline(never)]
fn commit_and_tell(
    cx: &mut Session,
    m: &mut Machine,
    action: &Action,
    bindings: &Bindings,
    proof: &mut Proof,
) -> Result<Option<Box<Line>>, Fault> {
    let (changes, messages) = proof.gathered();
    let mut prepare = || {
        let (mut audiences, mut count) = (Vec::new(), 0);
        for message in messages.iter() {
            count += audiences.push_mut(cx.hearers(m, Some(&message.npc))?).len();
            cx.require_room(m, count)?;
        }
        Ok::<_, Fault>((audiences, narrate(cx, m, action, bindings)?))
    };
    let (audiences, line) = prepare().inspect_err(|_| m.discard(changes))?;
    m.commit(changes)?;
    audiences
        .iter()
        .zip(messages)
        .for_each(|(hearers, message)| cx.deliver(hearers, &message.event));
    Ok(line.map(Box::new))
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
