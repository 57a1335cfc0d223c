//! `npc plan`: prints the cheapest plan, or what stands in the way of any.

use npc::Limits;
use npc::tools::{self, Transcript};

use crate::arguments::Plan;
use crate::console::Console;
use crate::failure::{self, Outcome};
use crate::project::Project;

pub fn main(options: Plan, console: &mut Console) -> Outcome {
    let mut project = Project::open(&options.files, &options.loading, Limits::default())?;
    project.is_quick = options.quick;
    let mut world = project.running(&options.running)?.load(console, false)?;
    let shown = console.options(options.running.trace);
    let events = world.take_events();
    Transcript::new(&shown).show(&mut world, &events, console);
    if let Some(status) = world.halted() {
        return Ok(failure::halted(status));
    }

    let Plan { npc, goal, protect, .. } = &options;
    let found = tools::plan(&mut world, npc, goal, protect.as_deref(), &shown, console)?;
    Ok(failure::verdict(found && !console.has_errors))
}
