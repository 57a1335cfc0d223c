//! A stealth game: steal the jewel and leave by the door, past guards whose minds are scripts.
//!
//! This file joins the two sides. Each frame moves the bodies, tells the world what changed, and
//! ticks it. Nothing here knows of terminals, so a test can play it.

mod bodies;
pub mod map;
pub mod view;

use npc::{Diagnostic, Diagnostics, EventKind, Term, World};

use bodies::{Bodies, Guard};
use map::{Cell, DOOR, Heading, JEWEL};

/// The inferences that all the minds may use in one frame.
const BUDGET: u64 = 20_000;
/// The thief's frames for a step.
const CREEPING: u32 = 4;
const SPRINTING: u32 = 2;
const EARSHOT: i32 = 9;
const THROW: usize = 8;

const ROUTES: [(&str, &[Cell]); 3] = [
    ("ash", &[Cell(13, 1), Cell(29, 1), Cell(29, 8), Cell(13, 8)]),
    ("birch", &[Cell(29, 15), Cell(13, 15), Cell(13, 10), Cell(29, 10)]),
    ("cedar", &[Cell(33, 1), Cell(43, 5), Cell(43, 14), Cell(33, 8)]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Creep(Heading),
    /// Twice as fast, and loud.
    Sprint(Heading),
    /// A pebble, which makes a noise where it lands.
    Throw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Caught,
    Escaped,
}

pub struct Sneak {
    world: World,
    bodies: Bodies,
    heading: Heading,
    /// The last key pressed, kept until the thief is ready for it.
    input: Option<Input>,
    busy_frames: u32,
    /// Where the last noise was, and on which tick.
    noise: Option<(Cell, i64)>,
    pub has_jewel: bool,
    /// What the guards have said.
    pub log: Vec<String>,
    pub ending: Option<Ending>,
}

impl Sneak {
    pub fn new() -> Result<Sneak, Diagnostics> {
        let mut world = World::from_source("guards.npc", include_str!("../guards.npc"))?;
        let mut guards = Vec::new();
        for (name, posts) in ROUTES {
            let guard = Guard::new(name, posts[0]);
            let route = Term::list(posts.iter().map(|post| post.to_term()));
            world.add(&Term::compound("route", [guard.name.clone(), route]))?;
            world.spawn(&guard.name, &Term::list([]))?;
            guards.push(guard);
        }
        Ok(Sneak {
            world,
            bodies: Bodies { thief: DOOR, guards },
            heading: Heading::East,
            input: None,
            busy_frames: 0,
            noise: None,
            has_jewel: false,
            log: Vec::new(),
            ending: None,
        })
    }

    pub fn press(&mut self, input: Input) {
        self.input = Some(input);
    }

    pub fn thief(&self) -> Cell {
        self.bodies.thief
    }

    /// The name of the goal that each guard is following.
    pub fn goals(&self) -> Vec<String> {
        let tops = self.bodies.guards.iter().map(|guard| self.world.queues(&guard.name));
        tops.map(|queues| queues.first().map(|top| top.goal.to_string()).unwrap_or_default())
            .collect()
    }

    /// Runs one frame, a thirtieth of a second.
    pub fn frame(&mut self) -> Result<(), Diagnostic> {
        if self.ending.is_some() {
            return Ok(());
        }
        self.move_thief()?;
        for guard in &mut self.bodies.guards {
            if let Some((ticket, success)) = guard.work(self.bodies.thief) {
                self.world.finish(ticket, success);
            }
            let at = |place| Term::compound("at", [guard.name.clone(), place]);
            self.world.replace(&at(Term::Var(0)), &at(guard.cell.to_term()))?;
        }
        for event in self.world.tick(&mut self.bodies, Some(BUDGET)) {
            match event.kind {
                EventKind::Output { text, .. } => self.log.extend(text.lines().map(str::to_owned)),
                EventKind::Error { error, .. } => return Err(error),
                _ => {}
            }
        }
        if self.world.holds(&Term::compound("caught", ["thief".into()]))? {
            self.ending = Some(Ending::Caught);
        } else if self.has_jewel && self.thief() == DOOR {
            self.ending = Some(Ending::Escaped);
        }
        Ok(())
    }

    fn move_thief(&mut self) -> Result<(), Diagnostic> {
        self.busy_frames = self.busy_frames.saturating_sub(1);
        match self.input.take_if(|_| self.busy_frames == 0) {
            Some(Input::Creep(heading)) => self.step(heading, CREEPING),
            Some(Input::Sprint(heading)) => {
                self.step(heading, SPRINTING);
                self.make_noise(self.thief())?;
            }
            Some(Input::Throw) => {
                let onward = |cell: &Cell| Some(cell.step(self.heading)).filter(|c| c.is_floor());
                let flight = std::iter::successors(Some(self.thief()), onward).take(THROW + 1);
                self.make_noise(flight.last().unwrap_or(self.thief()))?;
                self.busy_frames = CREEPING;
            }
            None => {}
        }
        Ok(())
    }

    fn step(&mut self, heading: Heading, frames: u32) {
        let next = self.thief().step(heading);
        if next.is_floor() {
            self.bodies.thief = next;
            self.has_jewel |= next == JEWEL;
        }
        (self.heading, self.busy_frames) = (heading, frames);
    }

    fn make_noise(&mut self, place: Cell) -> Result<(), Diagnostic> {
        self.noise = Some((place, self.world.now()));
        let noise = Term::compound("noise", [place.to_term()]);
        let mut hearers = self.bodies.guards.iter().filter(|g| g.cell.distance(place) <= EARSHOT);
        hearers.try_for_each(|guard| self.world.notify(&guard.name, &noise))
    }
}
