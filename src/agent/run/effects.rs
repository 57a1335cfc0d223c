//! The last moment of an action: its effects, its events and its narration.

use super::runner::Runner;
use crate::agent::session::Session;
use crate::agent::{Detail, EventKind};
use crate::program::{Action, Telling};
use crate::solver::{
    Access, Bindings, Breach, Effect, Fault, Lessons, Looks, Machine, Message, Proof,
};
use crate::term::Term;

/// A line of narration that waits for the effects to land.
struct Line {
    told: Telling,
    /// `witnessed(Action)`.
    witness: Term,
    /// Whether that held before the effects. If not, it must hold after them.
    is_witnessed: bool,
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
        let (is_sampled, who) = (self.strand.symptoms.is_sampled, (self.turn.npc(), self.name));
        self.strand.symptoms.restarts = 0;
        let Some(running) = &mut self.strand.running else { return Ok(None) };
        let (bindings, mut line, mut lessons) = (&mut running.bindings, None, None);
        let applied = m.really(|m| {
            m.gather_effects(cx, (&action.deed, true), bindings, proof)?;
            if let Some(breach) = m.settle_shifts(cx, proof.gathered().0)? {
                return Ok(Some(breach));
            }
            if is_sampled {
                cx.sample_changes(m, who, proof.gathered().0);
            }
            let made = match proof.gathered() {
                (changes, messages)
                    if messages.is_empty() && action.says.is_none() && !m.has_beliefs() =>
                {
                    m.commit(changes)
                }
                _ => commit_and_send(cx, m, Some((action, bindings)), proof)
                    .map(|own| (line, lessons) = own),
            };
            made.map(|()| None)
        });
        if let Some(breach) = applied.map_err(|fault| fault.at(action.head.span()))? {
            return Ok(Some(breach));
        }
        if let Some(running) = self.strand.running.take() {
            let action = cx.end_action((self.turn.npc(), &self.strand.lane), running);
            cx.emit(m, Detail::Actions, || EventKind::ActionDone { action });
            cx.s.log.flush_changes(m);
        }
        let printed = line.map_or(Ok(None), |line| line.print(cx, m, action).map(|()| None));
        if let Some(lessons) = lessons
            && let Err(fault) = cx.follow_effects(m, self.turn.npc(), *lessons, proof.gathered().1)
        {
            self.turn.raise(cx, m, &fault.at(action.head.span()));
        }
        printed
    }
}

impl Line {
    #[inline(never)]
    fn print(self, cx: &mut Session, m: &mut Machine, action: &Action) -> Result<(), Fault> {
        let Line { mut told, witness, is_witnessed } = self;
        let Some(says) = &action.says else { return Ok(()) };
        if !is_witnessed && !m.really(|m| holds(cx, m, &witness, action))? {
            return Ok(());
        }
        told.text.push('\n');
        m.print(&told.text)?;
        told.text.pop();
        says.count(m, &told)?;
        cx.emit(m, Detail::Narration, || {
            let line = &says.lines[told.line];
            EventKind::Narrated {
                action: witness.args()[0].renumbered(),
                id: line.id.clone(),
                template: line.template.text.clone(),
                values: line.template.variables.iter().cloned().zip(told.values).collect(),
                text: told.text,
            }
        });
        Ok(())
    }
}

/// Applies effects that are no action's, as those of an action of `npc` would be. It says whether the
/// bounds of quantities have allowed them. If they `are_late`, they answer an event of the last tick.
pub(in crate::agent) fn apply_effects(
    cx: &mut Session,
    m: &mut Machine,
    npc: &Term,
    (effects, are_late): (&[Effect], bool),
    bindings: &mut Bindings,
) -> Result<bool, Fault> {
    let mut proof = m.begin_proof();
    let landed = m.really(|m| {
        m.gather_loose_effects(cx, effects, bindings, &mut proof)?;
        if m.settle_shifts(cx, proof.gathered().0)?.is_some() {
            return Ok(false);
        }
        let (_, lessons) = commit_and_send(cx, m, None, &mut proof)?;
        cx.s.log.flush_changes(m);
        if let Some(mut lessons) = lessons {
            lessons.is_late = are_late;
            cx.follow_effects(m, npc, *lessons, proof.gathered().1)?;
        }
        Ok(true)
    });
    m.end_proof(proof);
    landed
}

/// What is left to do once effects have landed: a line to print, and what the actor learns.
type Aftermath = (Option<Box<Line>>, Option<Box<Lessons>>);

/// Makes the changes that have been gathered and sends the events, once nothing else can go wrong.
#[inline(never)]
fn commit_and_send(
    cx: &mut Session,
    m: &mut Machine,
    action: Option<(&Action, &Bindings)>,
    proof: &mut Proof,
) -> Result<Aftermath, Fault> {
    let (changes, messages) = proof.gathered();
    let mut prepare = || {
        let (mut deliveries, mut count) = (Vec::new(), 0);
        for message in messages.iter() {
            if let Message::Event { npc, event } = message {
                count += deliveries.push_mut((cx.hearers(m, Some(npc))?, event)).0.len();
                cx.require_room(m, count)?;
            }
        }
        let line =
            action.map_or(Ok(None), |(action, bindings)| narrate(cx, m, action, bindings))?;
        let lessons = m.has_beliefs().then(|| m.lessons(changes)).transpose()?;
        Ok::<_, Fault>((deliveries, (line.map(Box::new), lessons.map(Box::new))))
    };
    let (deliveries, aftermath) = prepare().inspect_err(|_| m.discard(changes))?;
    m.commit(changes)?;
    deliveries.iter().for_each(|(hearers, event)| cx.deliver(hearers, event));
    Ok(aftermath)
}

fn narrate(
    cx: &mut Session,
    m: &mut Machine,
    action: &Action,
    bindings: &Bindings,
) -> Result<Option<Line>, Fault> {
    let Some(told) = action.narrate(m, cx, bindings)? else { return Ok(None) };
    let witness = Term::compound("witnessed", [bindings.resolve(m, &action.head.term)?]);
    let is_witnessed = !m.is_defined(&witness) || holds(cx, m, &witness, action)?;
    Ok(Some(Line { told, witness, is_witnessed }))
}

fn holds(cx: &mut Session, m: &mut Machine, goal: &Term, action: &Action) -> Result<bool, Fault> {
    let mark = m.mark();
    let goal = m.put_fresh(goal);
    let holds = m.allowing(Access::Read, |m| m.call(cx, goal?, action.head.span()));
    m.release(mark);
    holds
}
