//! `npc play`: the player's prompt, on a terminal or a pipe.

use npc::Detail;
use npc::tools::{Play, Status};

use crate::arguments;
use crate::console::Console;
use crate::failure::Outcome;
use crate::prompt::{Prompt, Typed};
use crate::simulation::Simulation;

pub fn main(options: arguments::Play, console: &mut Console) -> Outcome {
    let (mut simulation, mut world) =
        Simulation::start(options.simulation, &options.loading, Detail::Actions, console)?;
    simulation.ticks_left = options.ticks.unwrap_or(u64::MAX);
    let mut play = Play::new(&simulation.shown());
    let mut status = play.begin(&mut world, &mut simulation)?;
    simulation.check_files()?;

    let mut prompt = Prompt::<()>::open(())?;
    if prompt.editor().is_some() {
        crate::interrupt::treat_sigterm_as_ctrl_c();
    }
    while status != Status::Ended && !simulation.console.is_closed() {
        let Typed::Line(line) = prompt.read(">", simulation.console)? else { break };
        if prompt.editor().is_none() {
            simulation.console.line(&format!(">{line}"));
        }
        prompt.remember(&line);
        simulation.follow_edits(&mut world);
        status = play.enter(&mut world, &line, &mut simulation);
        if let Err(failure) = simulation.check_files() {
            simulation.complain(&failure);
        }
    }
    if !simulation.console.is_closed() {
        play.finish(&world, &mut simulation);
    }
    simulation.finish(world)
}
