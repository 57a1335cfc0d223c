//! The table of `:commands`, from which dispatch, help and completion all work.

use super::scan;
use super::session::{Done, Session};
use crate::diagnostic::Diagnostic;
use crate::tools::text::{clip, either, nearest};

pub struct Command {
    pub name: &'static str,
    /// Its arguments. Those in brackets may be left out.
    pub usage: &'static str,
    pub summary: &'static str,
    pub example: &'static str,
    pub argument: Argument,
    run: fn(&mut Session, &str) -> Done,
}

/// What completion offers for a command's first argument.
#[derive(Clone, Copy)]
pub enum Argument {
    Npc,
    Path,
    Topic,
    Other,
}

pub const ALL: &[Command] = &[
    Command {
        name: "tick",
        usage: "[N]",
        summary: "run one tick, or N",
        example: "10",
        argument: Argument::Other,
        run: |session, text| session.tick(text),
    },
    Command {
        name: "back",
        usage: "[N]",
        summary: "rewind one tick, or N",
        example: "3",
        argument: Argument::Other,
        run: |session, text| session.back(text),
    },
    Command {
        name: "until",
        usage: "Condition",
        summary: "run until the condition holds",
        example: "at(jim, hall)",
        argument: Argument::Other,
        run: |session, text| session.until(text),
    },
    Command {
        name: "more",
        usage: "[Npc]",
        summary: "show the lines that a long run left out, or one NPC's",
        example: "jim",
        argument: Argument::Npc,
        run: |session, text| session.more(text),
    },
    Command {
        name: "npcs",
        usage: "",
        summary: "list the NPCs and what each is doing",
        example: "",
        argument: Argument::Other,
        run: |session, _| session.npcs(),
    },
    Command {
        name: "queue",
        usage: "Npc",
        summary: "show an NPC's queues, plans and steps",
        example: "jim",
        argument: Argument::Npc,
        run: |session, text| session.queue(text),
    },
    Command {
        name: "why",
        usage: "Npc",
        summary: "explain what an NPC is doing",
        example: "jim",
        argument: Argument::Npc,
        run: |session, text| session.why(text),
    },
    Command {
        name: "whynot",
        usage: "Npc Thing",
        summary: "explain what keeps it from a goal, an action or a condition",
        example: "jim open(jim, desk)",
        argument: Argument::Npc,
        run: |session, text| session.why_not(text),
    },
    Command {
        name: "facts",
        usage: "[Pattern]",
        summary: "list the facts: all, those that match, or those that mention a name",
        example: "at(_, hall)",
        argument: Argument::Other,
        run: |session, text| session.facts(text),
    },
    Command {
        name: "beliefs",
        usage: "Npc [Fact]",
        summary: "list what a character believes, beside the truth",
        example: "jim at(key, _)",
        argument: Argument::Npc,
        run: |session, text| session.beliefs(text),
    },
    Command {
        name: "as",
        usage: "Npc Goal",
        summary: "query the world as an NPC sees it",
        example: "jim at(What, Where)",
        argument: Argument::Npc,
        run: |session, text| {
            let (npc, goal) = session.actor_and_rest(text)?;
            session.query(goal, Some(&npc))
        },
    },
    Command {
        name: "plan",
        usage: "Npc Goals",
        summary: "show the cheapest plan; `protects Conditions` may follow",
        example: "jim opened(desk) protects not(broken(desk))",
        argument: Argument::Npc,
        run: |session, text| session.plan(text),
    },
    Command {
        name: "run",
        usage: "Npc Steps",
        summary: "have an NPC run steps before all else, and tick until they end",
        example: "jim achieve(at(jim, hall))",
        argument: Argument::Npc,
        run: |session, text| session.run(text),
    },
    Command {
        name: "trace",
        usage: "[on|off|Npc]",
        summary: "turn the trace on or off, or follow one NPC",
        example: "jim",
        argument: Argument::Npc,
        run: |session, text| session.trace(text),
    },
    Command {
        name: "add",
        usage: "Fact",
        summary: "add a fact",
        example: "locked(desk)",
        argument: Argument::Other,
        run: |session, text| session.add(text),
    },
    Command {
        name: "remove",
        usage: "Pattern",
        summary: "remove the facts that match",
        example: "at(key, _)",
        argument: Argument::Other,
        run: |session, text| session.remove(text),
    },
    Command {
        name: "load",
        usage: "File",
        summary: "load one more script into this world",
        example: "guards.npc",
        argument: Argument::Path,
        run: |session, text| session.load(text),
    },
    Command {
        name: "reload",
        usage: "",
        summary: "take in edits to the scripts, and keep the world running",
        example: "",
        argument: Argument::Other,
        run: |session, _| session.reload(),
    },
    Command {
        name: "reset",
        usage: "",
        summary: "start again from the scripts, at tick 0",
        example: "",
        argument: Argument::Other,
        run: |session, _| session.reset(),
    },
    Command {
        name: "save",
        usage: "[File]",
        summary: "save the world",
        example: "noon.json",
        argument: Argument::Path,
        run: |session, text| session.save(text),
    },
    Command {
        name: "restore",
        usage: "[File]",
        summary: "go on from a saved world",
        example: "noon.json",
        argument: Argument::Path,
        run: |session, text| session.restore(text),
    },
    Command {
        name: "help",
        usage: "[Name]",
        summary: "list the commands, or describe a command, a keyword or a name",
        example: "findall",
        argument: Argument::Topic,
        run: |session, text| session.help(text),
    },
    Command {
        name: "quit",
        usage: "",
        summary: "leave; so do Ctrl-D and `halt.`",
        example: "",
        argument: Argument::Other,
        run: |session, _| {
            session.repl.has_quit = true;
            Ok(())
        },
    },
];

/// The command with this name, or the only one that starts with it.
pub fn find(name: &str) -> Result<&'static Command, Diagnostic> {
    let name = match name.to_lowercase().as_str() {
        "?" => "help".to_owned(),
        "q" | "exit" => "quit".to_owned(),
        "b" => "back".to_owned(),
        "t" => "tick".to_owned(),
        name => name.to_owned(),
    };
    let started: Vec<_> = ALL.iter().filter(|command| command.name.starts_with(&name)).collect();
    let mut guesses = match (started.iter().find(|command| command.name == name), &started[..]) {
        (Some(command), _) | (_, [command]) => return Ok(command),
        _ => started.iter().map(|command| format!(":{}", command.name)).collect::<Vec<_>>(),
    };
    if guesses.is_empty() {
        guesses
            .extend(nearest(&name, ALL.iter().map(|one| one.name)).map(|near| format!(":{near}")));
    }
    let help = match &guesses[..] {
        [] => ":help lists the commands".to_owned(),
        _ => format!("did you mean {}?", either(&guesses)),
    };
    Err(Diagnostic::error("usage", format!("there is no command :{}", clip(&name, 40))).help(help))
}

pub fn run(session: &mut Session, name: &str, text: &str) -> Done {
    let command = find(name)?;
    // Those who know Prolog end everything with a full stop.
    let text = match command.argument {
        Argument::Path => text,
        _ if scan::clause_end(text) == Some(text.len()) => text[..text.len() - 1].trim_end(),
        _ => text,
    };
    let required = command.usage.split_whitespace().filter(|word| !word.starts_with('[')).count();
    let (first, rest) = scan::split_first(text);
    let given = usize::from(!first.is_empty()) + usize::from(!rest.is_empty());
    let Command { name, usage, example, .. } = command;
    if given < required {
        let help = format!("for example, :{name} {example}");
        return Err(Diagnostic::error("usage", format!("write it as :{name} {usage}"))
            .help(help)
            .into());
    }
    if usage.is_empty() && given > 0 {
        return Err(Diagnostic::error("usage", format!(":{name} takes nothing after it")).into());
    }
    (command.run)(session, text)
}
