//! The bodies in the house. This is the side of the game that scripts ask and command.

use npc::{Game, Term, Ticket};

use crate::map::{Cell, Heading};

const SIGHT: i32 = 7;
/// Frames for a step, and for each quarter of a look around.
const WALKING: u32 = 6;
const RUNNING: u32 = 3;
const TURNING: u32 = 8;

pub struct Bodies {
    pub thief: Cell,
    pub guards: Vec<Guard>,
}

pub struct Guard {
    pub name: Term,
    pub cell: Cell,
    pub heading: Heading,
    last_sighting: Cell,
    job: Option<Job>,
}

/// A host action under way.
struct Job {
    ticket: Ticket,
    task: Task,
    frames: u32,
}

#[derive(Clone, Copy)]
enum Task {
    WalkTo(Cell),
    LookAround,
    RunAfter,
    Grab,
    Unknown,
}

impl Guard {
    pub fn new(name: &str, cell: Cell) -> Guard {
        Guard { name: name.into(), cell, heading: Heading::East, last_sighting: cell, job: None }
    }

    pub fn sees(&self, cell: Cell) -> bool {
        self.cell.distance(cell) <= SIGHT
            && self.cell.faces(self.heading, cell)
            && self.cell.has_line_to(cell)
    }

    fn reaches(&self, cell: Cell) -> bool {
        self.cell.distance(cell) <= 1
    }

    /// Does one frame of the job. If that ends it, gives its ticket and whether it succeeded.
    pub fn work(&mut self, thief: Cell) -> Option<(Ticket, bool)> {
        if self.sees(thief) {
            self.last_sighting = thief;
        }
        let job = self.job.as_mut()?;
        job.frames += 1;
        let (ticket, task, frames) = (job.ticket, job.task, job.frames);
        let every = |period| frames.is_multiple_of(period);
        let success = match task {
            Task::WalkTo(place) if self.cell == place => true,
            Task::WalkTo(place) if every(WALKING) && !self.step_to(place) => false,
            Task::RunAfter if self.reaches(thief) => true,
            Task::RunAfter if every(RUNNING) && !self.step_to(self.last_sighting) => false,
            Task::LookAround if every(TURNING) => {
                self.heading = self.heading.turned();
                (frames == 4 * TURNING).then_some(true)?
            }
            Task::Grab => self.reaches(thief),
            Task::Unknown => false,
            _ => return None,
        };
        self.job = None;
        Some((ticket, success))
    }

    fn step_to(&mut self, target: Cell) -> bool {
        let Some(heading) = self.cell.way_to(target) else { return false };
        (self.cell, self.heading) = (self.cell.step(heading), heading);
        true
    }
}

impl Game for Bodies {
    fn answer(&mut self, goal: &Term) -> Vec<Term> {
        let Some(("sees_thief", [_, _])) = goal.parts() else { return Vec::new() };
        let watchers = self.guards.iter().filter(|guard| guard.sees(self.thief));
        watchers
            .map(|guard| Term::compound("sees_thief", [guard.name.clone(), self.thief.to_term()]))
            .collect()
    }

    fn start(&mut self, ticket: Ticket, action: &Term) {
        let task = match (action.name(), action.args().get(1).and_then(Cell::from_term)) {
            (Some("walk_to"), Some(place)) => Task::WalkTo(place),
            (Some("look_around"), _) => Task::LookAround,
            (Some("run_after"), _) => Task::RunAfter,
            (Some("grab"), _) => Task::Grab,
            _ => Task::Unknown,
        };
        let actor = action.args().first();
        if let Some(guard) = self.guards.iter_mut().find(|guard| Some(&guard.name) == actor) {
            guard.job = Some(Job { ticket, task, frames: 0 });
        }
    }

    fn cancel(&mut self, ticket: Ticket) {
        for guard in &mut self.guards {
            guard.job.take_if(|job| job.ticket == ticket);
        }
    }
}
