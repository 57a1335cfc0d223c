//! `npc plan`: prints the cheapest plan, or what stands in the way of any.

use npc::{Limits, Term, World};

use crate::arguments::Plan;
use crate::console::Console;
use crate::failure::{self, Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::project::Project;
use crate::render;
use crate::transcript::Transcript;
use crate::wording::count;

/// The work between two looks at the progress line and at Ctrl-C.
const SLICE: u64 = 500_000;

pub fn main(options: Plan, console: &mut Console) -> Outcome {
    let project = Project::open(&options.files, &options.loading, Limits::default())?;
    let mut project = project.running(&options.running);
    let mut world = project.load(console, false)?;
    let mut transcript = Transcript::new(options.running.trace);
    transcript.drain(&mut world, console);
    if let Some(status) = world.halted() {
        return Ok(failure::halted(status));
    }

    let npc = name(&world, &options.npc)?;
    let (goal, protected) = conditions(&world, &options.goal, options.protect.as_deref())?;
    let request = Request { npc, goal, protected, trace: options.running.trace };
    let found = request.answer(&mut world, &project.interrupt, console)?;
    Ok(failure::verdict(found && !transcript.has_errors))
}

/// Reads the name of an NPC.
pub fn name(world: &World, text: &str) -> Result<Term, Failure> {
    let npc = world.parse(text)?;
    if !npc.is_ground() {
        let message = format!("{text} cannot name an NPC: a capital letter starts a variable");
        let help = format!("write {}, or put the name in single quotes", text.to_lowercase());
        return Err(Failure::usage(message, help));
    }
    Ok(npc)
}

/// Reads a goal and a protected list, which share their variables as they do in `achieve`.
pub fn conditions(
    world: &World,
    goal: &str,
    protect: Option<&str>,
) -> Result<(Term, Term), Failure> {
    let protect = protect.unwrap_or("[]");
    // Each is read alone first, so that a syntax error shows what the user typed.
    let apart = (world.parse(goal)?, world.parse(protect)?);
    let [goal, protect] = [goal, protect].map(|text| text.trim_end().trim_end_matches('.'));
    let together = world.parse(&format!("pair(({goal}\n), ({protect}\n))"));
    Ok(match together.as_ref().map(Term::args) {
        Ok([goal, protected]) => (goal.clone(), protected.clone()),
        _ => apart,
    })
}

pub struct Request {
    pub npc: Term,
    pub goal: Term,
    pub protected: Term,
    pub trace: bool,
}

impl Request {
    /// Searches and prints the result. Says whether there is a plan.
    pub fn answer(
        &self,
        world: &mut World,
        interrupt: &Interrupt,
        console: &mut Console,
    ) -> Result<bool, Failure> {
        let heading = format!("[{} {}]", world.now(), world.write(&self.npc));
        if self.trace {
            console.say(&format!("{heading} goal {}", world.write(&self.goal)));
        }
        let work_before = world.work();
        let mut search = world.plan(&self.npc, &self.goal).protect(&self.protected);
        while !search.advance(SLICE)? {
            if interrupt.is_pressed() {
                return Err(Failure::new("interrupted", "the search was interrupted", ""));
            }
            console.beat(|| format!("searching: {}", count(search.states(), "state")));
        }
        let (plan, explanation) = (search.find()?, search.explain());
        drop(search);
        if self.trace {
            let found = plan.as_ref().map(|plan| count(plan.actions.len(), "action"));
            let found = found.map_or("no plan".to_owned(), |size| format!("plan of {size}"));
            let work = count(world.work() - work_before, "inference");
            console.say(&format!("{heading} {found} after {work}"));
        }
        if let Some(plan) = &plan {
            plan.actions.iter().for_each(|action| console.line(&world.write(action)));
            console.line(&format!("cost: {}", plan.cost));
        }
        if let Some(explanation) = explanation {
            console.say(&render::explanation(&explanation, console.paint));
        }
        Ok(plan.is_some())
    }
}
