//! One NPC going from one world's scheduler to another's, by way of its records.

use super::decode::Decoder;
use super::import::{Edited, Saved, first_notes, not_kept};
use super::records::{self as record, Characters, Role};
use super::renames::follow_renames;
use crate::agent::session::Session;
use crate::agent::state::{By, Ending, Guard, Inside, Mind, Queue, Strand, weight};
use crate::agent::{Detail, EventKind};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Limit;
use crate::program::FOR_EVER;
use crate::solver::{Fault, Machine};
use crate::term::Term;

/// An NPC that has been read, and for which the world has room.
pub(crate) struct Arrival {
    name: Term,
    mind: Box<Mind>,
    events: Vec<Term>,
    /// What the game has reported of each running action, by its old ticket.
    reports: Vec<(u64, Ending)>,
    notes: Vec<Diagnostic>,
}

impl Session<'_> {
    /// Reads the one NPC of `records`, which were made on the tick `then`. It changes nothing.
    pub fn read_arrival(
        &self,
        m: &mut Machine,
        mut records: Characters,
        then: i64,
        edited: Edited,
    ) -> Result<Arrival, Fault> {
        follow_renames(&mut records, self.program);
        let too_large = || Fault::limit(Limit::MemoryBytes);
        let mut npc = records.npcs.pop().ok_or_else(too_large)?;
        shift_ticks(&mut npc, m.now.saturating_sub(then));
        let mut reports = Vec::new();
        for queue in &mut npc.queues {
            leave_parties(queue);
            queue.strand.for_each(&mut |strand| {
                // The game of the new world has yet to start what the old one has not finished.
                strand.running.take_if(|own| own.ticket.is_some() && own.report.is_none());
                reports.extend(
                    strand.running.as_ref().and_then(|own| Some((own.ticket?, own.ending()?))),
                );
            });
        }
        let mut decoder = Decoder::new(self, m, &records).ok_or_else(too_large)?;
        let (mind, notes) = Saved::lone_mind(&mut decoder, &npc).ok_or_else(too_large)?;
        let mut arrival =
            Arrival { name: npc.name, mind: Box::new(mind), events: npc.events, reports, notes };
        self.cast_arrival(&mut arrival, edited);

        let Arrival { name, mind, events, .. } = &arrival;
        self.require_seat(m, name, mind, Span::NOWHERE)?;
        self.require_room(m, events.len())?;
        self.s.totals.memory.require_room(m, weight(name, events, Some(mind)))?;
        Ok(arrival)
    }

    /// Starts the NPC over if both worlds declare it, with different steps.
    fn cast_arrival(&self, arrival: &mut Arrival, edited: Edited) {
        let Some(here) = self.s.cast.role_of(&arrival.name) else { return };
        let has_other_steps = |brought: &Role| {
            let mut parts = here.npcs.iter().zip(&brought.npcs);
            brought.steps.is_some() && parts.any(|(own, part)| !here.agrees(own, (brought, part)))
        };
        if edited == Edited::Cast
            && arrival.mind.role.as_deref().is_some_and(has_other_steps)
            && let Some(member) = self.s.cast.members.iter().find(|own| own.name == arrival.name)
        {
            let body = self.repertoire().declared_body(&member.body.source).unwrap_or(&member.body);
            let name = arrival.name.brief();
            let note = not_kept(format!("{name} starts over, as it has other steps in this world"));
            let span = body.steps.first().map_or(Span::NOWHERE, |step| step.span);
            arrival.notes = vec![note.label(span, "its steps here")];
            arrival.mind = member.mind(body.clone());
        }
        arrival.mind.role = Some(Box::new(here));
    }

    /// Seats the NPC, and says what it could not keep.
    pub fn arrive(&mut self, m: &mut Machine, arrival: Arrival, edited: Edited) -> Vec<Diagnostic> {
        let Arrival { name, mut mind, events, reports, mut notes } = arrival;
        self.s.totals.memory.gain(weight(&name, &events, Some(&mind)));
        self.emit_for(m, &name, Detail::Actions, || EventKind::Spawned);
        for queue in &mut mind.queues {
            queue.strand.for_each(&mut |strand| {
                self.retake_claims(m, &name, strand, &mut notes);
                if let Some(ticket) = strand.running.as_mut().and_then(|own| own.ticket.as_mut()) {
                    let report = reports.iter().find(|(old, _)| *old == ticket.0);
                    *ticket = self.s.tickets.issue(&name);
                    self.report(*ticket, report.map_or(Err(None), |(_, own)| own.clone()));
                }
            });
            if mind.has_begun {
                self.report_arrived(m, &name, queue);
            }
        }
        let id = self.seat(m, name, mind);
        events.iter().for_each(|event| self.deliver(&[id], event));
        if edited != Edited::Nothing {
            self.follow_edits(m, id, &mut notes);
        }
        first_notes(notes)
    }

    /// The host has heard that these were cancelled in the old world.
    fn report_arrived(&mut self, m: &mut Machine, npc: &Term, queue: &Queue) {
        self.on_behalf_of(m, npc, |cx, m| {
            cx.emit_start(m, queue);
            for strand in queue.strand.tree() {
                for action in strand.running.iter().map(|running| running.action.clone()) {
                    cx.emit_in(m, &strand.lane, Detail::Actions, || EventKind::ActionStarted {
                        action,
                    });
                }
            }
        });
    }

    /// Takes the strand's claims that are free. An action that lacks one starts again. A `claim`
    /// step that lacks its own becomes a guard that is due, so that its clean-ups run.
    fn retake_claims(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        strand: &mut Strand,
        notes: &mut Vec<Diagnostic>,
    ) {
        let (claims, lane, mut depth) = (&mut self.s.claims, strand.lane.clone(), 0);
        let who = (npc, &lane);
        let lost = |what: &str, resource: &Term, rival: &Term| {
            let (npc, resource, rival) = (npc.brief(), resource.brief(), rival.brief());
            not_kept(format!("{npc} {what}, as {resource} is claimed by {rival}"))
        };
        for index in 0..strand.frames.len() {
            let frame = &strand.frames[index];
            depth += u32::from(matches!(frame.inside, Inside::Call));
            let Inside::Claim(resource) = &frame.inside else { continue };
            if claims.take(m, resource, who, By::Step) {
                continue;
            }
            let span =
                strand.scope_at(depth).step(frame.step).map_or(Span::NOWHERE, |own| own.span);
            let note =
                claims.hold(m, resource).map(|hold| lost("leaves a claim", resource, &hold.holder));
            notes.extend(note.map(|note| note.label(span, "this claim")));
            strand.frames[index].inside = Inside::Guard;
            let (frame, deadline) = (index as u32, Some(m.now));
            let place = strand.guards.partition_point(|guard| guard.frame < frame);
            strand
                .guards
                .insert(place, Guard { frame, depth, deadline, watch: None, has_fired: false });
        }
        let Some(running) = &mut strand.running else { return };
        let rival = |resource| Some((resource, claims.rival(who, resource, None)?));
        match running.resources.iter().find_map(rival) {
            None => {
                running.resources.iter().for_each(|own| _ = claims.take(m, own, who, By::Action))
            }
            // What the game has finished needs its claims no longer.
            Some(_) if running.ticket.is_some() => running.resources.clear(),
            Some((resource, rival)) => {
                notes.push(lost(
                    &format!("starts {} again", running.action.brief()),
                    resource,
                    rival,
                ));
                strand.running = None;
            }
        }
    }
}

/// Moves every tick in the records by `ticks`.
fn shift_ticks(npc: &mut record::Character, ticks: i64) {
    let shift = |tick: &mut i64| *tick = tick.saturating_add(ticks);
    npc.resting
        .iter_mut()
        .filter(|rest| rest.until < FOR_EVER)
        .for_each(|rest| shift(&mut rest.until));
    npc.setbacks.iter_mut().for_each(|setback| shift(&mut setback.tick));
    for record::Queue { origin, strand, .. } in &mut npc.queues {
        if let record::Origin::Goal { tick, .. } | record::Origin::Reaction { tick, .. } = origin {
            shift(tick);
        }
        strand.for_each(&mut |strand| {
            if let record::Doing::Sleeping { until } = &mut strand.doing {
                shift(until);
            }
            for frame in &mut strand.frames {
                if let record::Inside::Within { deadline, .. } = &mut frame.inside {
                    shift(deadline);
                }
            }
        });
    }
}

/// Gives the queue's parties the number 0, which none has in any world, so that they count as broken.
fn leave_parties(queue: &mut record::Queue) {
    if let record::Origin::Party { party, .. } = &mut queue.origin {
        *party = 0;
    }
    queue.strand.for_each(&mut |strand| {
        if let record::Doing::Asking { branch, .. } = &mut strand.doing {
            *branch = 0;
        }
        for frame in &mut strand.frames {
            if let record::Inside::With { party, .. } = &mut frame.inside {
                *party = 0;
            }
        }
    });
}
