//! Replacing the scheduler's state with what `export` wrote, in the same scripts or edited ones.

use rustc_hash::FxHashMap;

use super::decode::{Decoder, SavedAction, any, each, flag, ground, optional, reason};
use crate::agent::session::Session;
use crate::agent::state::{By, Claims, Doing, Mind, Queue, Roster, Tickets};
use crate::agent::{Detail, EventKind, Ticket};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Limit;
use crate::planner::Explanation;
use crate::solver::Machine;
use crate::term::{Node, Term};

/// At most this many notes say what could not be kept.
const NOTES: usize = 20;

/// A state that has been read, and is not yet in use.
#[derive(Default)]
struct Saved {
    declared: Vec<(Term, i64)>,
    roster: Roster,
    players: Vec<(Term, Mind)>,
    claims: Claims,
    /// Who waits for claims: the saved place, the name and the resources.
    waiters: Vec<(i64, Term, Vec<Term>)>,
    tickets: Tickets,
    test: Option<(Term, Option<Result<(), Explanation>>)>,
    /// The actions and queues that cannot go on, with their NPCs.
    losses: Vec<(Term, EventKind)>,
    notes: Vec<String>,
}

impl Session<'_> {
    /// Takes over a saved state, and says what could not be kept. `is_edited` is whether the
    /// scripts differ from those that it was saved with. After an error nothing has changed.
    pub fn import(
        &mut self,
        m: &mut Machine,
        records: &[Term],
        is_edited: bool,
    ) -> Result<Vec<Diagnostic>, String> {
        let mut saved = self.read(m, records, is_edited)?;
        self.install(m, &mut saved);
        for (npc, loss) in std::mem::take(&mut saved.losses) {
            self.emit_for(m, &npc, Detail::Actions, || loss);
        }
        if is_edited {
            self.recast(m, &saved.declared, &mut saved.notes);
        }
        self.s.cast.inherited = (!is_edited).then_some(saved.declared);
        self.s.generation = m.generation();
        if let Some(more) = saved.notes.len().checked_sub(NOTES).filter(|more| *more > 0) {
            saved.notes.truncate(NOTES);
            saved.notes.push(format!("and {more} more changes to NPCs"));
        }
        Ok(saved.notes.into_iter().map(|note| Diagnostic::note("not-kept", note)).collect())
    }

    fn read(&self, m: &mut Machine, records: &[Term], is_edited: bool) -> Result<Saved, String> {
        // The number of a variable sizes the tables that hold it, so it must be in proportion.
        let size: u64 = records.iter().map(|record| u64::from(record.size())).sum();
        let mut decoder = Decoder { session: self, m, plans: Vec::new() };
        let mut saved = Saved::default();
        for record in records {
            let is_sound = u64::from(record.variable_bound()) <= size + u64::from(u16::MAX);
            if !is_sound || saved.record(&mut decoder, record, is_edited).is_none() {
                return Err(format!("the state of its NPCs cannot be read at {}", record.brief()));
            }
        }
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
        saved.waiters.sort_by_key(|(place, ..)| *place);
        for (_, name, resources) in std::mem::take(&mut saved.waiters) {
            let player = saved.players.iter_mut().find(|(player, _)| *player == name);
            let seat = saved.roster.find(&name).and_then(|id| saved.roster.seat_mut(id));
            if let Some(mind) =
                player.map(|(_, mind)| mind).or(seat.and_then(|seat| seat.mind.as_deref_mut()))
            {
                let Some(top) = mind.queues.last_mut() else { continue };
                saved.claims.wait(m, &name, resources, &mut top.strand.place);
            }
        }
        Ok(saved)
    }

    fn install(&mut self, m: &mut Machine, saved: &mut Saved) {
        let old = std::mem::replace(&mut self.s.roster, std::mem::take(&mut saved.roster));
        for mut mind in old.into_minds(m) {
            for queue in &mut mind.queues {
                if let Doing::Pursuing(pursuit) = &mut queue.strand.doing {
                    self.stop_search(m, pursuit);
                }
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
        s.players = std::mem::take(&mut saved.players);
        s.test = saved.test.take();
        let npcs = s.roster.seats().filter_map(|(_, seat)| seat.mind.as_deref());
        let minds = npcs.chain(s.players.iter().map(|(_, mind)| mind));
        s.totals.queues = minds.map(|mind| mind.queues.len() as u64).sum();
        s.totals.events = s.roster.seats().map(|(_, seat)| seat.events.len() as u64).sum();
        s.totals.memory = Default::default();
    }

    /// Follows the edits to the declared NPCs, which were `before` when the state was saved.
    fn recast(&mut self, m: &mut Machine, before: &[(Term, i64)], notes: &mut Vec<String>) {
        let mut gone: FxHashMap<&Term, i64> =
            before.iter().map(|(name, own)| (name, *own)).collect();
        let repertoire = self.repertoire();
        for member in self.s.cast.members.clone() {
            let signature = gone.remove(&member.name);
            if signature == Some(member.signature()) {
                continue;
            }
            let body = repertoire.declared_body(&member.body.source).unwrap_or(&member.body);
            let (fresh, name) = (member.mind(body.clone()), &member.name);
            if self.s.roster.find(name).is_some() {
                self.visit(m, name, |session, m, mind| {
                    session.abandon_queues(m, name, mind);
                    session.s.totals.queues += fresh.queues.len() as u64;
                    *mind = *fresh;
                });
                notes.push(format!("{} starts over, as its own steps have changed", name.brief()));
            } else if signature.is_none() {
                match self.admit(m, name.clone(), fresh, Span::NOWHERE) {
                    Ok(()) => self.emit_for(m, name, Detail::Actions, || EventKind::Spawned),
                    Err(fault) => {
                        notes.push(format!("{} is left out: {}", name.brief(), m.explain(&fault)))
                    }
                }
            }
        }
        for (name, _) in before.iter().filter(|(name, _)| gone.contains_key(name)) {
            if self.despawn(m, name) {
                notes.push(format!("{} is removed, as it is no longer declared", name.brief()));
            }
        }
    }
}

impl Saved {
    fn record(&mut self, decoder: &mut Decoder, record: &Term, is_edited: bool) -> Option<()> {
        match record.parts()? {
            ("plan", [steps, count]) => {
                let (session, plan) = (decoder.session, Node::at(steps.clone(), Span::NOWHERE));
                let body = session.repertoire().declared_body(steps).cloned().or_else(|| {
                    decoder.m.allow(decoder.m.limits.directive_work, Limit::DirectiveWork);
                    session.scope_of(decoder.m, &plan).ok().map(|scope| scope.body)
                })?;
                decoder.plans.push((body.steps.len() as i64 == count.as_int()?).then_some(body));
            }
            ("declared", [name, signature]) => {
                self.declared.push((ground(name)?, signature.as_int()?))
            }
            ("npc", [name, events, mind]) if self.roster.find(name).is_none() => {
                let mind = Box::new(self.mind(decoder, name, mind, is_edited)?);
                let id = self.roster.add(ground(name)?, mind, decoder.m.now);
                self.roster.seat_mut(id)?.events = each(events, |event| Some(event.renumbered()))?;
            }
            ("player", [name, mind]) => {
                let mind = self.mind(decoder, name, mind, is_edited)?;
                self.players.push((ground(name)?, mind));
            }
            ("missed", [name]) => self.roster.put_off(self.roster.find(name)?),
            ("lapsed", [name, resources]) => {
                self.claims.lapsed.insert(ground(name)?, each(resources, ground)?);
            }
            ("tickets", [last, cancelled]) => {
                self.tickets.last = last.as_int()? as u64;
                self.tickets
                    .cancelled
                    .extend(each(cancelled, |n| Some(Ticket(n.as_int()? as u64)))?);
            }
            ("test", [name, result]) => {
                let result = match result.parts()? {
                    ("running", []) => None,
                    ("passed", []) => Some(Ok(())),
                    ("failed", [text]) => Some(Err(reason(text)?)),
                    _ => return None,
                };
                self.test = Some((ground(name)?, result));
            }
            _ => return None,
        }
        Some(())
    }

    fn mind(
        &mut self,
        decoder: &mut Decoder,
        npc: &Term,
        mind: &Term,
        is_edited: bool,
    ) -> Option<Mind> {
        let ("mind", [queues, resting, place, setbacks, has_begun]) = mind.parts()? else {
            return None;
        };
        let mut mind = Mind { has_begun: flag(has_begun)?, ..Mind::default() };
        for queue in queues.as_list()? {
            let ("queue", parts @ [name, _, _, _, running, _]) = queue.parts()? else {
                return None;
            };
            let action = optional(running, |running| decoder.running(running))?;
            let mut queue = decoder.queue(npc, parts);
            if let Some(action) = action {
                self.resume(npc, queue.as_mut(), action);
            }
            match queue {
                Some(queue) => mind.queues.push(self.holding_claims(decoder.m, npc, queue)?),
                None if is_edited => {
                    let (npc_name, goal) = (npc.brief(), name.brief());
                    self.notes.push(format!(
                        "{npc_name} gives up {goal}, as an edit changes what its steps mean"
                    ));
                    self.losses
                        .push((npc.clone(), EventKind::GoalCancelled { goal: name.clone() }));
                }
                None => return None,
            }
        }
        mind.resting = each(resting, |rest| match rest.parts()? {
            ("rests", [goal, tick]) => Some((any(goal)?, tick.as_int()?)),
            _ => None,
        })?;
        mind.setbacks = each(setbacks, |setback| match setback.parts()? {
            ("failed", [goal, tick, text]) => Some((any(goal)?, tick.as_int()?, reason(text)?)),
            _ => None,
        })?;
        self.waiters.extend(optional(place, |place| match place.parts()? {
            ("waits", [place, resources]) => {
                Some((place.as_int()?, npc.clone(), each(resources, ground)?))
            }
            _ => None,
        })?);
        mind.queues.is_sorted_by(|lower, higher| lower.priority <= higher.priority).then_some(mind)
    }

    /// Gives a queue its running action back, or cancels the action if it cannot go on.
    fn resume(&mut self, npc: &Term, queue: Option<&mut Queue>, saved: SavedAction) {
        let queue = queue.filter(|queue| match &queue.strand.doing {
            Doing::Pursuing(pursuit) => !pursuit.rest().is_empty(),
            doing => matches!(doing, Doing::Acting | Doing::Seeking(_)),
        });
        if let (Some(queue), Some(running)) = (queue, saved.running) {
            queue.strand.running = Some(Box::new(running));
            self.tickets
                .open
                .extend(saved.ticket.map(|(ticket, report)| (ticket, (npc.clone(), report))));
            return;
        }
        let (name, action) = (npc.brief(), saved.action.brief());
        self.notes
            .push(format!("{name} stops {action}, as an edit has changed that action or its plan"));
        self.tickets.cancelled.extend(saved.ticket.map(|(ticket, _)| ticket));
        self.losses.push((npc.clone(), EventKind::ActionCancelled { action: saved.action }));
    }

    /// The queue, once it has its claims again, unless another holds one.
    fn holding_claims(&mut self, m: &mut Machine, npc: &Term, queue: Queue) -> Option<Queue> {
        let of_action = queue.strand.running.iter().flat_map(|running| &running.resources);
        let claims = queue
            .strand
            .claims()
            .map(|held| (held, By::Step))
            .chain(of_action.map(|held| (held, By::Action)));
        let is_free = { claims }.all(|(resource, by)| self.claims.take(m, resource, npc, by));
        is_free.then_some(queue)
    }
}
