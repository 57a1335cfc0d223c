//! Replacing the scheduler's state with what records hold, in the same scripts or edited ones.

use super::decode::{Decoder, all_ground, ground};
use super::headings::infer_headings;
use super::records::{self as record, Characters, Verdict};
use super::renames::follow_renames;
use crate::agent::session::Session;
use crate::agent::state::{
    By, Claims, Doing, Ending, Mind, Origin, Parties, Queue, Roster, Strand, Tickets,
};
use crate::agent::{Detail, EventKind, Ticket};
use crate::diagnostic::Diagnostic;
use crate::limits::Limit;
use crate::planner::Explanation;
use crate::program::Digests;
use crate::solver::Machine;
use crate::term::Term;

/// At most this many notes say what could not be kept.
const NOTES: usize = 20;

/// How the scripts differ from those that records were made with.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Edited {
    #[default]
    Nothing,
    /// Steps and actions may mean something else, but the declared NPCs are as they were.
    Meanings,
    /// The declared NPCs may differ too.
    Cast,
}

impl Edited {
    /// How scripts with the digests `own` differ from those of a save, which may not have any.
    pub fn between(saved: Option<Digests>, own: Digests) -> Edited {
        // A declaration's `when` reads the clauses, so they bear on the cast too.
        match saved {
            Some(saved) if saved == own => Edited::Nothing,
            Some(saved) if (saved.clauses, saved.npcs) == (own.clauses, own.npcs) => {
                Edited::Meanings
            }
            _ => Edited::Cast,
        }
    }
}

/// A state that has been read, and is not yet in use.
#[derive(Default)]
pub(super) struct Saved<'a> {
    edited: Edited,
    roster: Roster,
    players: Vec<(Term, Mind)>,
    claims: Claims,
    /// Who waits for claims, in which of its queues, and in which strand of that.
    waiters: Vec<(&'a record::Line, &'a Term, usize, usize)>,
    parties: Parties,
    tickets: Tickets,
    test: Option<(Term, Option<Result<(), Explanation>>)>,
    /// The actions and queues that cannot go on, with their NPCs.
    losses: Vec<(Term, EventKind)>,
    notes: Vec<Diagnostic>,
}

impl Session<'_> {
    /// Takes over a saved state, and says what could not be kept. After an error nothing has changed.
    pub fn import(
        &mut self,
        m: &mut Machine,
        mut records: Characters,
        edited: Edited,
    ) -> Result<Vec<Diagnostic>, String> {
        follow_renames(&mut records, self.program);
        infer_headings(&mut records, self.repertoire());
        let mut saved = self.read(m, &records, edited)?;
        self.install(m, &mut saved);
        let Saved { losses, mut notes, .. } = saved;
        for (npc, loss) in losses {
            self.emit_for(m, &npc, Detail::Actions, || loss);
        }
        if edited == Edited::Cast {
            self.recast(m, &records.cast, &mut notes);
        }
        if edited != Edited::Nothing {
            let seats: Vec<u32> = self.s.roster.seats().map(|(id, _)| id).collect();
            seats.into_iter().for_each(|id| self.follow_edits(m, id, &mut notes));
        }
        self.s.cast.inherited = (edited != Edited::Cast).then_some(records.cast);
        self.s.generation = m.generation();
        Ok(first_notes(notes))
    }

    fn read<'a>(
        &self,
        m: &mut Machine,
        records: &'a Characters,
        edited: Edited,
    ) -> Result<Saved<'a>, String> {
        let mut decoder =
            Decoder::new(self, m, records).ok_or("some of its steps are too large")?;
        let mut saved = Saved { edited, ..Saved::default() };
        let unreadable = |name: &Term| format!("the state of {} cannot be read", name.brief());
        for npc in &records.npcs {
            saved.add_npc(&mut decoder, npc).ok_or_else(|| unreadable(&npc.name))?;
        }
        for player in &records.players {
            let mind = saved.mind(&mut decoder, player).ok_or_else(|| unreadable(&player.name))?;
            saved.players.push((player.name.clone(), mind));
        }
        saved.add_rest(records).ok_or("the state of its NPCs cannot be read")?;
        let seats = || saved.roster.seats().map(|(_, seat)| seat);
        let queues = seats().flat_map(|seat| &seat.mind).map(|mind| mind.queues.len()).sum();
        let events = seats().map(|seat| seat.events.len()).sum();
        let totals: [(Limit, usize, u64); 3] = [
            (Limit::Npcs, saved.roster.count(), m.limits.npcs),
            (Limit::Queues, queues, m.limits.queues),
            (Limit::BufferedEvents, events, m.limits.buffered_events),
        ];
        if let Some((limit, ..)) = totals.iter().find(|(_, total, most)| *total as u64 > *most) {
            return Err(format!("it passes {}; {}", limit.describe(&m.limits), limit.help()));
        }
        saved.form_lines(m);
        saved.break_short_parties();
        Ok(saved)
    }

    fn install(&mut self, m: &mut Machine, saved: &mut Saved) {
        let old = std::mem::replace(&mut self.s.roster, std::mem::take(&mut saved.roster));
        for mut mind in old.into_minds(m) {
            for queue in &mut mind.queues {
                queue.strand.for_each(&mut |strand| {
                    if let Doing::Pursuing(pursuit) = &mut strand.doing {
                        self.stop_search(m, pursuit);
                    }
                });
            }
        }
        let s = &mut *self.s;
        let old = std::mem::replace(&mut s.tickets, std::mem::take(&mut saved.tickets));
        let unreported = old.open.into_iter().filter(|(_, (_, report))| report.is_none());
        s.tickets
            .cancelled
            .extend(old.cancelled.into_iter().chain(unreported.map(|(ticket, _)| ticket)));
        s.tickets.cancelled.retain(|ticket| !s.tickets.open.contains_key(ticket));
        s.tickets.cancelled.sort_unstable();
        s.tickets.cancelled.dedup();
        s.tickets.last = s.tickets.last.max(old.last);
        s.claims = std::mem::take(&mut saved.claims);
        s.parties = std::mem::take(&mut saved.parties);
        s.players = std::mem::take(&mut saved.players);
        s.test = saved.test.take();
        m.set_tester(s.test.as_ref().map(|(name, _)| name.clone()));
        let npcs = s.roster.seats().filter_map(|(_, seat)| seat.mind.as_deref());
        let minds = npcs.chain(s.players.iter().map(|(_, mind)| mind));
        s.totals.queues = minds.map(|mind| mind.queues.len() as u64).sum();
        s.totals.events = s.roster.seats().map(|(_, seat)| seat.events.len() as u64).sum();
        s.totals.memory = Default::default();
    }
}

pub(super) fn not_kept(message: String) -> Diagnostic {
    Diagnostic::note("not-kept", message)
}

pub(super) fn first_notes(mut notes: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if let Some(more) = notes.len().checked_sub(NOTES).filter(|more| *more > 0) {
        notes.truncate(NOTES);
        notes.push(not_kept(format!("and {more} more changes to NPCs")));
    }
    notes
}

impl<'a> Saved<'a> {
    /// The mind of an NPC from another world, and what it could not keep. It holds no claims yet.
    pub(super) fn lone_mind(
        decoder: &mut Decoder,
        npc: &'a record::Character,
    ) -> Option<(Mind, Vec<Diagnostic>)> {
        let mut saved = Saved { edited: Edited::Meanings, ..Saved::default() };
        Some((saved.mind(decoder, npc)?, saved.notes))
    }

    fn add_npc(&mut self, decoder: &mut Decoder, npc: &'a record::Character) -> Option<()> {
        if self.roster.find(&npc.name).is_some() {
            return None;
        }
        let mind = Box::new(self.mind(decoder, npc)?);
        let id = self.roster.add(npc.name.clone(), mind, decoder.m.now);
        let seat = self.roster.seat_mut(id)?;
        seat.events = npc.events.iter().map(Term::renumbered).collect();
        seat.pace = npc.pace.unwrap_or(1);
        Some(())
    }

    /// Adds all that belongs to no one character.
    fn add_rest(&mut self, records: &Characters) -> Option<()> {
        for name in &records.missed {
            self.roster.put_off(self.roster.find(name)?);
        }
        for record::Lapsed { holder, resources } in &records.lapsed {
            self.claims.lapsed.insert(ground(holder)?, all_ground(resources)?);
        }
        (self.tickets.last, self.parties.last) = (records.last_ticket, records.last_party);
        self.tickets.cancelled.extend(records.cancelled.iter().copied().map(Ticket));
        if let Some(record::Test { npc, result }) = &records.test {
            let result = match result {
                Verdict::Running => None,
                Verdict::Passed => Some(Ok(())),
                Verdict::Failed { reason } => Some(Err(Explanation::new(reason))),
            };
            self.test = Some((ground(npc)?, result));
        }
        records
            .cast
            .iter()
            .flat_map(|role| &role.npcs)
            .all(|npc| npc.name.is_ground())
            .then_some(())
    }

    fn mind(&mut self, decoder: &mut Decoder, character: &'a record::Character) -> Option<Mind> {
        let npc = Some(&character.name).filter(|name| name.is_ground())?;
        let mut mind = Mind { has_begun: !character.is_new, ..Mind::default() };
        mind.role = character.role.clone().map(Box::new);
        for saved in &character.queues {
            let mut queue = decoder.queue(npc, saved);
            let mut records = saved.strand.tree();
            if let Some(queue) = &mut queue {
                queue.strand.for_each(&mut |strand| {
                    let running = records.next().and_then(|own| own.running.as_ref());
                    running
                        .into_iter()
                        .for_each(|own| self.resume(decoder, npc, Some(strand), own));
                });
            }
            records
                .flat_map(|own| &own.running)
                .for_each(|own| self.resume(decoder, npc, None, own));
            match queue {
                Some(queue) => {
                    for (index, (strand, record)) in
                        queue.strand.tree().zip(saved.strand.tree()).enumerate()
                    {
                        if let Some(line) = &record.line {
                            all_ground(&line.resources)?;
                            self.waiters.push((line, npc, mind.queues.len(), index));
                        }
                        self.add_parties(strand, record);
                        self.take_claims(decoder.m, npc, strand)?;
                    }
                    mind.queues.push(queue);
                }
                None if self.edited == Edited::Nothing => return None,
                None => {
                    let (name, goal) = (npc.brief(), saved.name.brief());
                    self.notes.push(not_kept(format!(
                        "{name} gives up {goal}, as an edit changes what its steps mean"
                    )));
                    self.losses
                        .push((npc.clone(), EventKind::GoalCancelled { goal: saved.name.clone() }));
                }
            }
        }
        mind.resting =
            character.resting.iter().map(|rest| (rest.goal.clone(), rest.until)).collect();
        let setback =
            |own: &record::Setback| (own.goal.clone(), own.tick, Explanation::new(&own.reason));
        mind.setbacks = character.setbacks.iter().map(setback).collect();
        mind.queues.is_sorted_by(|lower, higher| lower.priority <= higher.priority).then_some(mind)
    }

    /// Gives a strand its running action back, or cancels the action if it cannot go on.
    fn resume(
        &mut self,
        decoder: &Decoder,
        npc: &Term,
        strand: Option<&mut Strand>,
        saved: &record::Running,
    ) {
        let strand = strand.filter(|strand| match &strand.doing {
            Doing::Pursuing(pursuit) => !pursuit.rest().is_empty(),
            doing => matches!(doing, Doing::Acting | Doing::Seeking(_)),
        });
        let ticket = saved.ticket.map(Ticket);
        if let (Some(strand), Some(running)) = (strand, decoder.running(saved)) {
            strand.running = Some(Box::new(running));
            let ending = saved.ending();
            self.tickets.open.extend(ticket.map(|ticket| (ticket, (npc.clone(), ending))));
            return;
        }
        let action = saved.choice.action.clone();
        let (name, shown) = (npc.brief(), action.brief());
        self.notes.push(not_kept(format!(
            "{name} stops {shown}, as an edit has changed that action or the steps around it"
        )));
        self.tickets.cancelled.extend(ticket);
        self.losses.push((npc.clone(), EventKind::ActionCancelled { action }));
    }

    /// Puts those who wait for claims back in line, in their old order.
    fn form_lines(&mut self, m: &mut Machine) {
        self.waiters.sort_by_key(|(line, ..)| line.place);
        for (line, name, index, wanted) in self.waiters.drain(..) {
            let player = self.players.iter_mut().find(|(player, _)| player == name);
            let seat = self.roster.find(name).and_then(|id| self.roster.seat_mut(id));
            let mind =
                player.map(|(_, mind)| mind).or(seat.and_then(|seat| seat.mind.as_deref_mut()));
            let Some(queue) = mind.and_then(|mind| mind.queues.get_mut(index)) else { continue };
            let mut places = 0..;
            queue.strand.for_each(&mut |strand| {
                if places.next() == Some(wanted) {
                    self.claims.wait(
                        m,
                        (name, &strand.lane),
                        line.resources.clone(),
                        &mut strand.place,
                    );
                    self.claims.step_aside(m, strand.place.filter(|_| line.is_away));
                }
            });
        }
    }

    /// Gives a strand its claims again, unless another NPC holds one.
    fn take_claims(&mut self, m: &mut Machine, npc: &Term, strand: &Strand) -> Option<()> {
        let of_action = strand.running.iter().flat_map(|running| &running.resources);
        let claims = strand
            .claims()
            .map(|held| (held, By::Step))
            .chain(of_action.map(|held| (held, By::Action)));
        { claims }
            .all(|(resource, by)| self.claims.take(m, resource, (npc, &strand.lane), by))
            .then_some(())
    }

    fn add_parties(&mut self, strand: &Strand, saved: &record::Strand) {
        for (frame, party) in strand.parties().filter(|(_, party)| party.id != 0) {
            if let record::Inside::With { breach, .. } = &saved.frames[frame].inside {
                self.parties.all.insert(party.id, (party.clone(), breach.clone()));
            }
        }
    }

    /// Breaks each party of which a member has lost its queue.
    fn break_short_parties(&mut self) {
        for (party, breach) in self.parties.all.values_mut().filter(|(_, breach)| breach.is_none())
        {
            let serves =
                |queue: &Queue| matches!(queue.origin, Origin::Party(id) if id == party.id);
            let is_gone = |npc: &&Term| {
                self.roster.mind(npc).is_none_or(|mind| !mind.queues.iter().any(serves))
            };
            *breach =
                party.members.iter().find(is_gone).map(|npc| format!("{} has left", npc.brief()));
        }
    }
}

impl record::Running {
    /// What the game has reported of the action, if it has.
    pub(super) fn ending(&self) -> Option<Ending> {
        self.report.map(|is_success| match is_success {
            true => Ok(self.result.as_ref().map(Term::renumbered)),
            false => Err(self.reason.clone()),
        })
    }
}
