//! The command on a real pseudo-terminal.

use std::process::Command;

use rexpect::session::{PtySession, spawn_command};

use crate::desk::{Desk, HOUSE};

/// The line editor turns bracketed paste on when it is ready for keys.
const READY: &str = "\x1b[?2004h";

struct Terminal(PtySession);

impl Terminal {
    fn open(command: Command) -> Terminal {
        Terminal(spawn_command(command, Some(30_000)).unwrap())
    }

    /// Waits for `text`, and gives what came before it.
    #[track_caller]
    fn see(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    /// Types at the next prompt.
    #[track_caller]
    fn enter(&mut self, keys: &str) -> &mut Self {
        self.see(READY);
        self.press(keys)
    }
}

#[test]
fn the_repl_answers_completes_and_remembers() {
    let desk = Desk::with(HOUSE);
    let mut repl = Terminal::open(desk.command("a.npc"));
    repl.enter("member(X, [1, 2, 3]).\r").see("X = 1 ");
    repl.press(";").see("X = 2 ");
    repl.press(".").enter("lock\t(What).\r").see("What = desk.");
    repl.enter("Y is 6 *\r").enter("7\r").enter("\r").see("Y = 42.");
    repl.enter(":ti\t\r").see("1: take(jim,key)");
    repl.enter(":que\t j\t\r").see("unlock(jim,desk)");
    desk.write("extras.npc", "extra.");
    repl.enter(":load ext\t\r").see("loaded extras.npc");
    repl.enter("f(\"text\", [Var]").see("\x1b[7m[\x1b[0m\x1b[36mVar");
    repl.press("\x03").enter("atom_length(abc, N).\r").see("N = 3.");
    repl.enter("\x04").0.exp_eof().unwrap();

    let mut again = Terminal::open(desk.command(""));
    again.enter("\x1b[A\r").see("N = 3.");
}

#[test]
fn ctrl_c_stops_a_query_or_a_run_and_keeps_the_world() {
    let desk = Desk::with("npc clock steps while(true, [if(now(3), [print(started), nl])]).");
    let mut repl = Terminal::open(desk.command("a.npc"));
    repl.enter(":add kept(1)\r").enter("X = first ; repeat, fail.\r").see("X = first ");
    repl.press(";").see(";");
    repl.press("\x03").see("interrupted");
    repl.enter(":tick none\r").see("started");
    repl.press("\x03").see("interrupted after tick");
    repl.enter(":npcs\r").see("clock  steps");
    repl.enter("kept(X).\r").see("X = 1.");
}

#[test]
fn the_repl_outlives_a_broken_script_and_reloads_edits() {
    let desk = Desk::with("size(");
    let mut repl = Terminal::open(desk.command("a.npc"));
    repl.see(":reset");
    desk.write("a.npc", "size(X) :- X = 1.");
    repl.enter(":reset\r")
        .enter("twice(Y) :- size(X), Y is 2 * X.\r")
        .enter(":tick 5\r")
        .see("tick 5");
    desk.write("a.npc", "size(X) :- X = 21.");
    repl.enter(":reload\r").enter("twice(Y), now(T).\r").see("Y = 42,\r\nT = 5.");
}

#[test]
fn play_has_line_editing_and_follows_edits() {
    let script = |word| format!("player(me).\naction wave(Who) says \"{{Who}} {word}.\".");
    let desk = Desk::with(script("wave"));
    let mut game = Terminal::open(desk.command("play a.npc --watch"));
    game.enter("ave\x01w\r").see("You wave.");
    game.see(READY);
    desk.write("a.npc", script("salute"));
    game.press("\x1b[A\r").see("You salute.");
    game.enter("quit\r").0.exp_eof().unwrap();
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let desk = Desk::with("a(.");
    let screen = |command| Terminal::open(command).0.exp_eof().unwrap();
    assert!(screen(desk.command("check a.npc")).contains("\x1b[31m"));
    let mut plain = desk.command("check a.npc");
    plain.env("NO_COLOR", "1");
    assert!(!screen(plain).contains('\x1b'));
}

#[test]
fn a_long_run_shows_progress_and_saves_when_stopped() {
    let desk = Desk::with("npc a steps while(true, sleep(1)).");
    let mut run = Terminal::open(desk.command("run a.npc --ticks 1000G --save s.json"));
    run.see(" of 1,000,");
    run.press("\x03").see("stopped after tick");
    run.0.exp_eof().unwrap();
    desk.npc("run a.npc --load s.json --ticks 1").prints("");
}

#[test]
fn a_long_search_shows_progress() {
    let desk = Desk::with(
        "n(0).\naction up(_) needs n(A), B is A + 1 causes not(n(A)), n(B).\ndone :- n(A), A * A =:= 2.",
    );
    let mut plan = Terminal::open(desk.command("plan a.npc --npc a --goal done --max-states none"));
    plan.see("searching: ");
}

#[test]
fn lines_typed_ahead_are_kept() {
    let desk = Desk::with("");
    Terminal::open(desk.command("")).enter("X is 1 + 1.\rY is 2 + 2.\r").see("Y = 4.");
}
