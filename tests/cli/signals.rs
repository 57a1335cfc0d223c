//! Following and stopping a run from outside.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

use crate::desk::Desk;

const CLOCK: &str = "npc clock steps while(true, [print(tick), nl]).";

/// A process that ends with the test, also if that fails.
struct Running(Child);

impl Running {
    fn start(desk: &Desk, arguments: &str) -> Running {
        let mut command = desk.command(arguments);
        Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    fn send(&self, signal: Signal) {
        kill(Pid::from_raw(self.0.id() as i32), signal).unwrap();
    }

    fn status(&mut self) -> Option<i32> {
        eventually(|| self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[track_caller]
fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        match look() {
            Some(found) => return found,
            None => assert!(start.elapsed() < Duration::from_secs(30), "it did not happen"),
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn await_first_tick(desk: &Desk) {
    let events = || std::fs::read_to_string(desk.path("e.jsonl")).ok();
    eventually(|| events().filter(|text| text.contains("\"output\"") && text.ends_with('\n')));
}

fn last_tick(desk: &Desk) -> i64 {
    let event: Value = serde_json::from_str(desk.read("e.jsonl").lines().last().unwrap()).unwrap();
    event["tick"].as_i64().unwrap()
}

#[test]
fn the_events_of_a_tick_are_in_the_file_before_the_next() {
    let desk = Desk::with(CLOCK);
    let _run = Running::start(&desk, "run a.npc --events e.jsonl --delay 600000");
    await_first_tick(&desk);
    assert_eq!(last_tick(&desk), 1);
}

#[test]
fn sigterm_and_ctrl_c_end_a_run_with_its_files_written() {
    for signal in [Signal::SIGTERM, Signal::SIGINT] {
        let desk = Desk::with(CLOCK);
        let files = "--events e.jsonl --save s.json --report r.html";
        let mut run = Running::start(&desk, &format!("run a.npc --ticks 99999 --delay 5 {files}"));
        await_first_tick(&desk);
        run.send(signal);
        assert_eq!(run.status(), Some(130), "{signal}");
        assert!(desk.read("r.html").contains("clock"));
        let stopped = last_tick(&desk);
        desk.npc("run a.npc --load s.json --ticks 1 --events e.jsonl").prints("tick\n");
        assert_eq!(last_tick(&desk), stopped + 1);
    }
}

#[test]
fn a_later_sigterm_cuts_an_endless_tick_short() {
    let desk = Desk::with("spin :- repeat, fail.  npc a steps print(go), sleep(1), spin.");
    let limit = "--max-work 1000000000000";
    let mut run = Running::start(&desk, &format!("run a.npc --events e.jsonl --save s {limit}"));
    await_first_tick(&desk);
    let status = eventually(|| {
        run.send(Signal::SIGTERM);
        run.0.try_wait().unwrap()
    });
    assert_eq!((status.code(), desk.path("s").exists()), (Some(130), true));
}

#[test]
fn sigterm_at_the_players_prompt_leaves_and_saves() {
    let desk = Desk::with("player(me).  action wave(_).");
    let command = desk.command("play a.npc --save s.json");
    let mut play = rexpect::session::spawn_command(command, Some(30_000)).unwrap();
    play.exp_string(">").unwrap();
    // The line editor sees a signal only while it waits for a key.
    std::thread::sleep(Duration::from_millis(300));
    play.process_mut().signal(rexpect::process::Signal::SIGTERM).unwrap();
    play.exp_eof().unwrap();
    desk.npc("run a.npc --load s.json").prints("");
}

#[test]
fn sigterm_still_ends_the_repl() {
    let desk = Desk::with("");
    let mut command = desk.command("repl a.npc");
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut repl = Running(command.spawn().unwrap());
    std::io::Write::write_all(repl.0.stdin.as_mut().unwrap(), b"X = 1.\n").unwrap();
    std::io::Read::read_exact(repl.0.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    repl.send(Signal::SIGTERM);
    assert_eq!(repl.status(), None);
}
