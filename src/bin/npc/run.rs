//! `npc run`: ticks until the time is up or nothing more can happen.

use std::process::ExitCode;
use std::time::Duration;

use npc::Detail;
use npc::tools::{Host, Inspector, Transcript};

use crate::arguments::Run;
use crate::console::Console;
use crate::failure::Outcome;
use crate::inspect::Served;
use crate::interrupt;
use crate::simulation::{Simulation, title};
use crate::text::{count, grouped};

const DEFAULT_TICKS: u64 = 1_000;
/// Milliseconds between ticks under `--watch` or `--inspect`: slow enough to read and to edit along.
const WATCHING_DELAY: u64 = 200;

pub fn main(options: Run, console: &mut Console) -> Outcome {
    let watch = options.simulation.watch;
    let is_attended = watch || options.inspect.is_some();
    // Something from outside may give an idle world more to do.
    let may_stir = watch || options.allow_changes;
    let ticks = options.ticks.unwrap_or(if is_attended { u64::MAX } else { DEFAULT_TICKS });
    let delay = options.delay.unwrap_or(if is_attended { WATCHING_DELAY } else { 0 });
    let inspector = Inspector::new(&title(&options.simulation.files));
    let inspector = inspector.may_change(options.allow_changes);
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
    let served = options.inspect.map(|port| Served::start(inspector, port, &mut world));
    let mut served = served.transpose()?;
    if let Some(Served { server, .. }) = &served {
        simulation.console.note(&format!("the inspector is at {}", server.url()));
    }

    let mut done = 0;
    while done < ticks && !simulation.is_over(&world) && !interrupt.is_pressed() {
        simulation.follow_edits(&mut world);
        let Some(events) = simulation.tick(&mut world) else { break };
        transcript.show(&mut world, &events, &mut simulation);
        simulation.check_files()?;
        done += 1;
        let is_idle = world.is_idle();
        if is_idle && !may_stir {
            break;
        }
        let pause = if is_idle { delay.max(WATCHING_DELAY) } else { delay };
        let pause = Duration::from_millis(if done < ticks { pause } else { 0 });
        if !pause.is_zero() {
            simulation.console.flush();
        }
        match &mut served {
            Some(served) => served.attend(&mut world, pause),
            None => std::thread::sleep(pause),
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
    let was_stopped = interrupt.is_pressed();
    if let Some(served) = served.as_mut().filter(|_| !was_stopped) {
        let now = world.now();
        simulation
            .console
            .note(&format!("the run is over at tick {now}; Ctrl-C ends the inspector"));
        while !interrupt.is_pressed() {
            served.attend(&mut world, Duration::from_millis(WATCHING_DELAY));
        }
    }
    let status = simulation.finish(world)?;
    Ok(if was_stopped { ExitCode::from(interrupt::STATUS) } else { status })
}
