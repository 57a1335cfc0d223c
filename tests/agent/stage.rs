//! A game for the generated scripts: it answers `sees/2` and runs `dash/2`.

use std::collections::BTreeMap;

use npc::{Event, Game, Term, Ticket, World};

/// What it does depends only on the tick and the tickets, so equal worlds stay equal beside it.
#[derive(Clone)]
pub struct Stage {
    /// If not, it provides nothing, and the script's own clauses and `takes` stand in.
    is_present: bool,
    now: i64,
    /// The tick before which each running action is reported on.
    pub running: BTreeMap<Ticket, i64>,
    /// The tickets that the world has been told of, which it may still cancel.
    reported: Vec<Ticket>,
    pub answers: u32,
    pub starts: u32,
    pub cancels: u32,
}

impl Stage {
    /// Half of all seeds have a game.
    pub fn new(seed: u64) -> Stage {
        Stage {
            is_present: seed.is_multiple_of(2),
            now: 0,
            running: BTreeMap::new(),
            reported: Vec::new(),
            answers: 0,
            starts: 0,
            cancels: 0,
        }
    }

    pub fn tick(&mut self, world: &mut World, budget: Option<u64>) -> Vec<Event> {
        self.report(world);
        world.tick(self, budget)
    }

    /// Reports on the actions that are due before the next tick, of which one in four fails.
    pub fn report(&mut self, world: &mut World) {
        self.now = world.now() + 1;
        for (ticket, _) in self.running.extract_if(.., |_, due| *due <= self.now) {
            world.finish(ticket, !ticket.0.is_multiple_of(4));
            self.reported.push(ticket);
        }
    }
}

impl Game for Stage {
    fn provides(&self, _: &str, _: usize) -> bool {
        self.is_present
    }

    fn answer(&mut self, goal: &Term) -> Vec<Term> {
        self.answers += 1;
        let seen = |room: i64| {
            Term::compound("sees", [goal.args()[0].clone(), Term::compound("room", [room.into()])])
        };
        (0..3).filter(|room| (self.now / 3 + room) % 3 != 0).map(seen).collect()
    }

    fn start(&mut self, ticket: Ticket, _: &Term) {
        self.starts += 1;
        let earlier = self.running.insert(ticket, self.now + 1 + (ticket.0 % 3) as i64);
        assert!(earlier.is_none() && !self.reported.contains(&ticket), "{ticket:?} is used twice");
    }

    fn cancel(&mut self, ticket: Ticket) {
        self.cancels += 1;
        let was_running = self.running.remove(&ticket).is_some();
        assert!(was_running || self.reported.contains(&ticket), "{ticket:?} is not running");
    }
}
