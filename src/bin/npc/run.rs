//! `npc run`: ticks until the time is up or nothing more can happen.

use std::process::ExitCode;
use std::time::Duration;

use npc::Detail;
use npc::tools::{Host, Transcript};

use crate::arguments::Run;
use crate::console::Console;
use crate::failure::Outcome;
use crate::interrupt;
use crate::simulation::Simulation;
use crate::text::{count, grouped};

const DEFAULT_TICKS: u64 = 1_000;
/// Milliseconds between ticks under `--watch`: slow enough to read and to edit along.
const WATCHING_DELAY: u64 = 200;

pub fn main(options: Run, console: &mut Console) -> Outcome {
    let watch = options.simulation.watch;
    let ticks = options.ticks.unwrap_or(if watch { u64::MAX } else { DEFAULT_TICKS });
    let delay = options.delay.unwrap_or(if watch { WATCHING_DELAY } else { 0 });
    let (mut simulation, mut world) =
        Simulation::start(options.simulation, &options.loading, Detail::Output, console)?;
    let mut transcript = Transcript::new(&simulation.shown());
    let events = world.take_events();
    transcript.show(&mut world, &events, &mut simulation);
    simulation.check_files()?;
    let interrupt = simulation.project.interrupt.clone();
    interrupt.be_patient();
    interrupt::treat_sigterm_as_ctrl_c();
    interrupt.listen();
    if watch {
        simulation.console.note("watching the scripts for edits; Ctrl-C ends the run");
    }

    let mut done = 0;
    while done < ticks && !simulation.is_over(&world) && !interrupt.is_pressed() {
        simulation.follow_edits(&mut world);
        let Some(events) = simulation.tick(&mut world) else { break };
        transcript.show(&mut world, &events, &mut simulation);
        simulation.check_files()?;
        done += 1;
        let is_idle = world.is_idle();
        if is_idle && !watch {
            break;
        }
        let pause = if is_idle { delay.max(WATCHING_DELAY) } else { delay };
        if pause > 0 && done < ticks {
            simulation.console.flush();
            std::thread::sleep(Duration::from_millis(pause));
        }
        simulation.console.progress(&|| match ticks {
            u64::MAX => format!("tick {}", grouped(done)),
            _ => format!("tick {} of {}", grouped(done), grouped(ticks)),
        });
    }

    let is_cut_short = done == ticks && !simulation.is_over(&world) && !world.is_idle();
    if interrupt.is_pressed() {
        simulation.console.note(&format!("stopped after tick {}", world.now()));
    } else if is_cut_short && options.ticks.is_none() {
        let ticks = count(ticks, "tick");
        simulation.console.note(&format!("stopped after {ticks}; set another end with --ticks"));
    }
    if !simulation.console.is_closed() {
        transcript.sum_up(&world, &mut simulation);
    }
    let status = simulation.finish(world)?;
    Ok(if interrupt.is_pressed() { ExitCode::from(interrupt::STATUS) } else { status })
}
