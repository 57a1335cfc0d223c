//! `npc query`: proves one goal once.

use npc::Limits;
use npc::tools::Transcript;

use crate::arguments::Query;
use crate::console::Console;
use crate::failure::{self, Outcome};
use crate::project::Project;

pub fn main(options: Query, console: &mut Console) -> Outcome {
    let mut limits = Limits::default();
    limits.turn_work = u64::MAX;
    limits.memory_bytes = 1 << 30;
    let project = Project::open(&options.files, &options.loading, limits)?;
    let mut world = project.running(&options.running)?.load(console, false)?;
    let mut transcript = Transcript::new(&console.options(options.running.trace));
    let events = world.take_events();
    transcript.show(&mut world, &events, console);
    if let Some(status) = world.halted() {
        return Ok(failure::halted(status));
    }

    let answer = world.query_text(&options.goal)?.next();
    let events = world.take_events();
    transcript.show(&mut world, &events, console);
    if let Some(status) = world.halted() {
        return Ok(failure::halted(status));
    }
    let answer = answer.transpose()?;
    match &answer {
        Some(answer) if answer.has_bindings() => console.line(&answer.to_string()),
        Some(_) => {}
        None => console.note("the goal failed"),
    }
    // Freeing a large world piece by piece takes time, and the process is about to end.
    std::mem::forget(world);
    Ok(failure::verdict(answer.is_some() && !console.has_errors))
}
