//! NPCs coming and going, the events sent to them, and the limits on all of these.

use super::handle::Session;
use crate::agent::state::{Memory, Mind, Origin, Queue, Scope, own_steps, weight};
use crate::agent::{Detail, EventKind};
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::planner::Explanation;
use crate::program::END;
use crate::solver::{Bindings, Fault, Machine, SUBTERM_BYTES};
use crate::term::{Node, Term};

pub(in crate::agent) fn require_name(name: &Term) -> Result<(), Fault> {
    if name.is_ground() {
        return Ok(());
    }
    let message = format!("the name of an NPC cannot hold a variable, as {} does", name.brief());
    let help = "a name starts with a small letter; to make several NPCs, bind the variable: \
                npc guard(N) when between(1, 3, N)";
    Err(Fault::script("unbound-name", message, help.into()))
}

impl Session<'_> {
    /// Adds an NPC, whose first turn is on the next tick.
    pub fn spawn(&mut self, m: &mut Machine, npc: &Term, steps: &Term) -> Result<(), Fault> {
        require_name(npc)?;
        let steps = Node::at(steps.renumbered(), self.s.hooks.span);
        let scope = self.scope_of(m, &steps)?;
        let mut mind = Box::<Mind>::default();
        if scope.body.first != END {
            mind.queues.push(Queue::new(own_steps(), 0.0, Origin::Steps, scope));
        }
        let weight = weight(npc, &[], Some(&mind));
        self.s.totals.memory.require_room(m, weight)?;
        self.admit(m, npc.clone(), mind, Span::NOWHERE)?;
        self.s.totals.memory.gain(weight);
        self.emit_for(m, npc, Detail::Actions, || EventKind::Spawned);
        self.first_look(m, npc);
        Ok(())
    }

    /// Gives an NPC a queue above all that it has. An NPC that does not exist is spawned.
    pub fn run_steps(&mut self, m: &mut Machine, npc: &Term, steps: &Node) -> Result<(), Fault> {
        let scope = self.scope_of(m, steps)?;
        if self.s.roster.find(npc).is_none() {
            self.spawn(m, npc, &Term::list([]))?;
        }
        self.visit(m, npc, |session, m, mind| {
            let top = mind.queues.last().map_or(0.0, |queue| queue.priority);
            let queue = Queue::new(Term::atom("order"), top.max(ORDER), Origin::Order, scope);
            session.start_queue(m, npc, mind, queue)
        })
        .unwrap_or(Ok(()))
    }

    /// A scope for a plan that was made at run time.
    pub(in crate::agent) fn scope_of(&self, m: &mut Machine, plan: &Node) -> Result<Scope, Fault> {
        let size = u64::from(plan.term.size()).max(plan.term.variable_bound().into());
        if size > m.limits.memory_bytes / SUBTERM_BYTES {
            return Err(Fault::limit(Limit::MemoryBytes));
        }
        m.charge(4 * size)?;
        let body = self.repertoire().new_body(m, self.program, plan);
        Ok(Scope::new(body, Bindings::new(plan.term.variable_bound())))
    }

    /// Seats a new NPC.
    pub(in crate::agent) fn admit(
        &mut self,
        m: &mut Machine,
        name: Term,
        mind: Box<Mind>,
        span: Span,
    ) -> Result<(), Fault> {
        self.require_seat(m, &name, &mind, span)?;
        self.seat(m, name, mind);
        Ok(())
    }

    /// Checks that the name is free, and that the limits allow one more NPC with these queues.
    pub(in crate::agent) fn require_seat(
        &self,
        m: &Machine,
        name: &Term,
        mind: &Mind,
        span: Span,
    ) -> Result<(), Fault> {
        if self.s.roster.find(name).is_some() {
            let message = format!("there is already an NPC called {}", name.brief());
            let help = "give each NPC a name of its own, or despawn the old one first";
            return Err(Fault::script("duplicate-npc", message, help.into()).at(span));
        }
        if self.s.roster.count() as u64 >= m.limits.npcs {
            return Err(Fault::limit(Limit::Npcs));
        }
        if self.s.totals.queues + mind.queues.len() as u64 > m.limits.queues {
            return Err(Fault::limit(Limit::Queues));
        }
        Ok(())
    }

    /// Seats an NPC that [`Session::require_seat`] has allowed, and gives its seat.
    pub(in crate::agent) fn seat(&mut self, m: &mut Machine, name: Term, mind: Box<Mind>) -> u32 {
        self.s.totals.queues += mind.queues.len() as u64;
        self.announce_intention(m, &name);
        self.s.roster.add(name, mind, m.now)
    }

    /// Removes an NPC, if there is one of that name. Its clean-ups do not run.
    pub fn despawn(&mut self, m: &mut Machine, npc: &Term) -> bool {
        let Some(seat) = self.s.roster.find(npc).and_then(|id| self.s.roster.remove(m, id)) else {
            return false;
        };
        self.s.totals.events -= seat.events.len() as u64;
        self.s.totals.memory.lose(weight(npc, &seat.events, seat.mind.as_deref()));
        match seat.mind {
            Some(mut mind) => self.dismiss(m, npc, &mut mind),
            None => self.s.hooks.has_left = true,
        }
        true
    }

    /// Ends all that an NPC which has left the roster was doing.
    pub(in crate::agent) fn dismiss(&mut self, m: &mut Machine, npc: &Term, mind: &mut Mind) {
        self.on_behalf_of(m, npc, |session, m| {
            session.end_test(npc, || Err(Explanation::new("the test's NPC was despawned")));
            session.abandon_queues(m, npc, mind);
            session.s.claims.forget(m, npc);
            session.bury(m, npc);
            session.emit(m, Detail::Actions, || EventKind::Despawned);
            session.announce_intention(m, npc);
        });
        self.s.log.tap.iter_mut().for_each(|tap| tap.forget(npc));
    }

    /// Adds up what the NPCs hold, and removes those that hold most while it is over the limit.
    #[cold]
    pub(in crate::agent) fn audit(&mut self, m: &mut Machine) {
        let (mut weights, mut visited) = (Vec::new(), 0);
        for (id, seat) in self.s.roster.seats() {
            let strands = seat.mind.iter().flat_map(|mind| mind.strands());
            let frames: usize = strands.map(|own| own.frames.len() + own.lane.depth()).sum();
            visited += (1 + seat.events.len() + frames) as u64;
            weights.push((weight(seat.name(), &seat.events, seat.mind.as_deref()), id));
        }
        let total = weights.iter().map(|(weight, _)| weight).sum();
        self.s.totals.memory = Memory::audited(m, total, visited);
        if self.s.totals.memory.is_over_limit(m) {
            weights.sort_unstable();
        }
        while self.s.totals.memory.is_over_limit(m)
            && let Some((_, id)) = weights.pop()
            && let Some(name) = self.s.roster.seat(id).map(|seat| seat.name().clone())
        {
            let fault = Fault::limit(Limit::WorldBytes);
            self.on_behalf_of(m, &name, |session, m| session.raise(m, &fault));
            self.despawn(m, &name);
        }
    }

    /// Puts `event` in the buffer of `npc`. With no NPC, or a name that holds variables, it goes
    /// to each that matches, other than the one whose turn it is.
    pub fn notify(
        &mut self,
        m: &mut Machine,
        npc: Option<&Term>,
        event: &Term,
    ) -> Result<(), Fault> {
        let hearers = self.hearers(m, npc)?;
        self.require_room(m, hearers.len())?;
        self.deliver(&hearers, event);
        Ok(())
    }

    pub(in crate::agent) fn hearers(
        &self,
        m: &mut Machine,
        npc: Option<&Term>,
    ) -> Result<Vec<u32>, Fault> {
        if let Some(npc) = npc.filter(|npc| npc.is_ground()) {
            return Ok(self.s.roster.find(npc).into_iter().collect());
        }
        let pattern = npc.map_or(Term::Var(0), Term::renumbered);
        let mut bindings = Bindings::new(pattern.variable_bound());
        let (start, mut hearers) = (bindings.moment(), Vec::new());
        for (id, seat) in self.s.roster.seats() {
            if bindings.unify(m, &pattern, seat.name())? && m.viewer() != Some(seat.name()) {
                hearers.push(id);
            }
            bindings.undo(start);
        }
        Ok(hearers)
    }

    pub(in crate::agent) fn require_room(&self, m: &Machine, events: usize) -> Result<(), Fault> {
        let fits = self.s.totals.events + events as u64 <= m.limits.buffered_events;
        if fits || events == 0 { Ok(()) } else { Err(Fault::limit(Limit::BufferedEvents)) }
    }

    pub(in crate::agent) fn deliver(&mut self, hearers: &[u32], event: &Term) {
        let event = event.renumbered();
        for &id in hearers {
            if let Some(seat) = self.s.roster.seat_mut(id) {
                seat.events.push(event.clone());
                self.s.totals.events += 1;
                self.s.roster.wake(id);
                if self.repertoire().has_effects {
                    *self.s.roster.fresh.entry(id).or_default() += 1;
                }
            }
        }
    }

    /// Lends out an NPC's mind between turns, and wakes the NPC to act on what is done to it.
    pub(in crate::agent) fn visit<T>(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        visit: impl FnOnce(&mut Self, &mut Machine, &mut Mind) -> T,
    ) -> Option<T> {
        let id = self.s.roster.find(npc)?;
        let mut mind = self.s.roster.seat_mut(id)?.mind.take()?;
        let result = self.on_behalf_of(m, npc, |session, m| visit(session, m, &mut mind));
        self.announce_intention(m, npc);
        self.s.roster.seat_mut(id)?.mind = Some(mind);
        self.s.roster.wake(id);
        Some(result)
    }
}

/// The least priority of a queue that the host orders.
const ORDER: f64 = 1000.0;
