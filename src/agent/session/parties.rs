//! Enlisting NPCs in a party, and breaking it up.
//!
//! Nothing is done to an NPC when its party breaks. It is woken, and drops its part in its own turn.

use std::sync::Arc;

use super::handle::Session;
use super::number;
use crate::agent::state::{Doing, Fork, Inside, Lane, Mind, Origin, Party, Queue, Signal};
use crate::agent::{Detail, EventKind};
use crate::diagnostic::Span;
use crate::program::{SERVE, Track};
use crate::solver::{Fault, Machine};
use crate::term::{Node, Term};

/// The NPCs that the first argument of a `with` names, each once.
pub(in crate::agent) fn members(m: &mut Machine, others: &Term) -> Result<Vec<Term>, Fault> {
    if !others.is_ground() {
        let message = format!(
            "with needs the name of an NPC, but {} holds a variable",
            others.renumbered().brief()
        );
        let help = "choose the NPC first, as in: when near(Who, Partner) with Partner";
        return Err(Fault::script("unbound-name", message, help.into()));
    }
    let joined = || others.subterms(|own| own.is(",", 2)).filter(|own| !own.is(",", 2)).collect();
    let (mut all, mut seen) =
        (others.as_list().unwrap_or_else(joined), rustc_hash::FxHashSet::default());
    m.charge(all.len() as u64)?;
    all.retain(|name| seen.insert(*name));
    Ok(all.into_iter().cloned().collect())
}

/// Why an NPC cannot be enlisted.
pub(in crate::agent) enum Unfree {
    Missing,
    Leader,
    Paused,
    /// The name and the priority of its queue.
    Busy(Term, f64),
}

impl Unfree {
    pub fn words(&self, npc: &Term) -> String {
        let npc = npc.brief();
        match self {
            Unfree::Missing => format!("there is no NPC called {npc}"),
            Unfree::Leader => format!("{npc} cannot enlist itself"),
            Unfree::Paused => format!("the game has paused {npc}"),
            Unfree::Busy(goal, priority) => {
                format!("{npc} is busy with {}, priority {}", goal.brief(), number(*priority))
            }
        }
    }
}

impl Session<'_> {
    /// The first of `members` that is not free for a queue of `leader` with this priority and track.
    pub(in crate::agent) fn first_unfree(
        &mut self,
        m: &mut Machine,
        (leader, members): (&Term, &[Term]),
        (priority, track): (f64, Track),
    ) -> Option<(Term, Unfree)> {
        self.s.hooks.are_intentions_read |= m.is_recording() && !m.is_inspecting();
        members.iter().find_map(|name| {
            Signal::Intention(name).note(m);
            let seat = self.s.roster.find(name).and_then(|id| self.s.roster.seat(id));
            let why = match seat.map(|seat| (seat.mind.as_deref(), seat.pace)) {
                None => Unfree::Missing,
                Some((Some(mind), 1..)) if name != leader => {
                    let mut queues =
                        mind.queues.iter().rev().take_while(|own| own.priority >= priority);
                    let busy =
                        queues.find(|own| track.yields_to(own.track()) && !self.is_spent(own))?;
                    Unfree::Busy(busy.name.clone(), busy.priority)
                }
                Some(_) if name == leader => Unfree::Leader,
                Some(_) => Unfree::Paused,
            };
            Some((name.clone(), why))
        })
    }

    /// Whether it is the queue of a party that is over, and has nothing to clean up.
    fn is_spent(&self, queue: &Queue) -> bool {
        let mut frames = queue.strand.tree().flat_map(|strand| &strand.frames);
        matches!(queue.origin, Origin::Party(id) if self.s.parties.breach(id).is_some())
            && !frames.any(|frame| matches!(frame.inside, Inside::Finally | Inside::Cleanup(_)))
    }

    /// Gives each member of a new party its queue. `lane` is that of the leader's strand.
    pub(in crate::agent) fn enlist(
        &mut self,
        m: &mut Machine,
        party: &Arc<Party>,
        (priority, lane): (f64, &Lane),
    ) -> Result<(), Fault> {
        self.s.parties.all.insert(party.id, (party.clone(), None));
        let scope = self.scope_of(m, &Node::at(Term::atom(SERVE), Span::NOWHERE))?;
        let leaders: Vec<Term> =
            [&party.leader].into_iter().chain(lane.leaders()).cloned().collect();
        for npc in &party.members {
            m.charge(leaders.len() as u64)?;
            let name = Term::compound("party_of", [party.leader.clone()]);
            let mut queue = Queue::new(name, priority, Origin::Party(party.id), scope.clone())
                .on(Lane::on(self.repertoire(), lane.track(), leaders.clone()));
            queue.strand.doing =
                Doing::Forking(Box::new(Fork { party: party.id, ..Fork::default() }));
            let started = self.visit(m, npc, |session, m, mind| {
                session.drop_spent(m, npc, mind);
                session.start_queue(m, npc, mind, queue)
            });
            started.transpose()?;
        }
        Ok(())
    }

    fn drop_spent(&mut self, m: &mut Machine, npc: &Term, mind: &mut Mind) {
        while let Some(index) = mind.queues.iter().position(|queue| self.is_spent(queue)) {
            let mut queue = mind.queues.remove(index);
            self.drop_queue(m, npc, &mut queue);
            self.emit_in(m, &queue.strand.lane, Detail::Actions, || EventKind::GoalDone {
                goal: queue.name,
            });
            mind.release_goals();
        }
    }

    /// Breaks each party that the queue serves or leads.
    #[inline]
    pub(in crate::agent) fn break_parties(
        &mut self,
        m: &mut Machine,
        queue: &Queue,
        why: impl Fn() -> String,
    ) {
        if self.s.parties.all.is_empty() {
            return;
        }
        let served = if let Origin::Party(id) = queue.origin { Some(id) } else { None };
        let led = queue.strand.tree().flat_map(|own| own.parties()).map(|(_, party)| party.id);
        for id in served.into_iter().chain(led) {
            if let Some((party, breach @ None)) = self.s.parties.all.get_mut(&id) {
                *breach = Some(why());
                let party = party.clone();
                party.members.iter().chain([&party.leader]).for_each(|npc| self.stir(m, npc));
            }
        }
    }

    /// Lets the members go, as the leader has left its `with`.
    pub(in crate::agent) fn end_party(&mut self, m: &mut Machine, party: &Party) {
        if let Some((_, None)) = self.s.parties.all.remove(&party.id) {
            party.members.iter().for_each(|npc| self.stir(m, npc));
        }
    }

    /// Sees that an NPC has another turn, and that whoever waits for it to be free looks again.
    pub(in crate::agent) fn stir(&mut self, m: &mut Machine, npc: &Term) {
        if let Some(id) = self.s.roster.find(npc) {
            self.s.roster.wake(id);
            self.s.hooks.is_stirred |= self.s.roster.mind(npc).is_none();
            self.announce_intention(m, npc);
        }
    }
}
