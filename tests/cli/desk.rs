//! A folder of scripts, and the command run in it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// Jim plans his way to the desk, and a noise can interrupt him.
pub const HOUSE: &str = "\
at(jim, hall).  at(key, hall).  at(desk, study).  at(ghost, study).
exit(hall, study).  exit(study, hall).
locked(desk).

% Walks to the next room.
action move(Who, To)
    needs  at(Who, From), exit(From, To)
    causes not(at(Who, From)), at(Who, To)
    says   \"{Who} {walks|walk} to the {To}.\".
action take(Who, key)
    needs  at(Who, Room), at(key, Room)
    causes not(at(key, Room)), holding(Who, key).
action unlock(Who, Thing)
    needs  holding(Who, key), at(Who, Room), at(Thing, Room), locked(Thing)
    causes not(locked(Thing))
    says   \"{Who} {unlocks|unlock} the {Thing}.\".

hide at(ghost, _) from jim.
goal work for jim wants not(locked(desk)).
reaction listen on noise steps sleep(2).
npc jim.
";

pub struct Desk(TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    /// A folder that holds `a.npc`.
    pub fn with(script: impl AsRef<[u8]>) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        desk.write("a.npc", script);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `npc` with these arguments, in which `~` stands for a space that does not part them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_npc"));
        command.args(arguments.split_whitespace().map(|argument| argument.replace('~', " ")));
        command.current_dir(self.0.path()).env("NPC_HISTORY", self.path("history"));
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env("TERM", "xterm");
        command
    }

    pub fn npc(&self, arguments: &str) -> Ran {
        self.typing(arguments, "")
    }

    pub fn typing(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        run(&mut self.command(arguments), input.as_ref())
    }

    /// Both streams in the order in which a terminal would show them.
    pub fn screen(&self, arguments: &str, input: &str) -> String {
        self.write("input", input);
        let screen = fs::File::create(self.path("screen")).unwrap();
        let mut command = self.command(arguments);
        command.stdin(fs::File::open(self.path("input")).unwrap());
        command.stdout(screen.try_clone().unwrap()).stderr(screen).status().unwrap();
        self.read("screen")
    }
}

pub fn run(command: &mut Command, input: &[u8]) -> Ran {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // The command may end without reading.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

impl Ran {
    /// Checks for a clean run with this output.
    #[track_caller]
    pub fn prints(&self, expected: &str) {
        assert_eq!((self.status, &*self.out, &*self.err), (0, expected, ""));
    }

    /// Checks the exit status, and that standard error has each of `parts`.
    #[track_caller]
    pub fn ends(&self, status: i32, parts: &[&str]) -> &Self {
        assert_eq!(self.status, status, "{}", self.err);
        for part in parts {
            assert!(self.err.contains(part), "{part:?} is not in:\n{}", self.err);
        }
        self
    }
}
