//! Plays a script of the corpus, with the host's part that its header gives.

use std::path::Path;

use npc::{Event, Game, Term, Ticket, World};
use serde_json::Value;

use crate::common::{headers, render};

/// The fields of an event that a run records. Reasons, messages and places are free to improve.
const FIELDS: [&str; 9] =
    ["npc", "event", "action", "goal", "by", "priority", "trigger", "text", "code"];

pub struct Script {
    name: String,
    text: String,
}

/// A game with no memory, so that it needs no save of its own.
struct Host {
    answers: Vec<Term>,
    calls: Vec<String>,
}

impl Game for Host {
    fn answer(&mut self, _: &Term) -> Vec<Term> {
        self.answers.clone()
    }

    fn start(&mut self, ticket: Ticket, action: &Term) {
        self.calls.push(format!("start {} {action}", ticket.0));
    }

    fn cancel(&mut self, ticket: Ticket) {
        self.calls.push(format!("cancel {}", ticket.0));
    }
}

impl Script {
    pub fn read(path: &Path) -> Script {
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        Script { name, text: std::fs::read_to_string(path).unwrap() }
    }

    /// The same script, with its text changed.
    pub fn changed(&self, change: impl FnOnce(&str) -> String) -> Script {
        Script { name: self.name.clone(), text: change(&self.text) }
    }

    /// The lines of an unbroken run under `seed`, for each tick and then for the ending.
    pub fn unbroken(&self, seed: u64) -> Vec<Vec<String>> {
        let mut world = self.load(seed);
        let mut run: Vec<_> = (0..self.last_tick()).map(|_| self.tick(&mut world)).collect();
        run.push(ending(&mut world));
        run
    }

    /// The numbers on the header line `% KEY: ...`.
    fn numbers(&self, key: &str) -> Vec<i64> {
        let words = headers(&self.text, key).into_iter().flat_map(str::split_whitespace);
        words.map(|word| word.parse().unwrap()).collect()
    }

    pub fn saved_ticks(&self) -> Vec<i64> {
        self.numbers("saves")
    }

    pub fn last_tick(&self) -> i64 {
        self.numbers("ticks")[0]
    }

    pub fn load(&self, seed: u64) -> World {
        let built = World::builder().source(&self.name, self.text.as_str()).seed(seed).build();
        built.unwrap_or_else(|errors| panic!("{}", render(&errors)))
    }

    /// Runs one tick and the host's moves after it, and gives a line for each thing that happened.
    pub fn tick(&self, world: &mut World) -> Vec<String> {
        let tick = world.now() + 1;
        let terms = |key: &str| -> Vec<Term> {
            headers(&self.text, key).iter().map(|text| world.parse(text).unwrap()).collect()
        };
        let mut host = Host { answers: terms("game"), calls: Vec::new() };
        let moves = terms(&format!("after {tick}"));
        let budget = self.numbers(&format!("budget {tick}")).first().map(|work| *work as u64);
        let mut events = world.tick(&mut host, budget);
        for call in &moves {
            make_move(world, &mut host, call);
        }
        events.extend(world.take_events());
        let calls = host.calls.iter().map(|call| format!("{tick} game {call}"));
        events.iter().map(line).chain(calls).collect()
    }
}

fn make_move(world: &mut World, host: &mut Host, call: &Term) {
    match (call.name().unwrap(), call.args()) {
        ("order", [npc, steps]) => world.order(npc, steps).unwrap(),
        ("notify", [npc, event]) => world.notify(npc, event).unwrap(),
        ("despawn", [npc]) => assert!(world.despawn(npc)),
        ("perform", [action]) => world.perform(host, action).unwrap(),
        ("start_test", [Term::Int(index)]) => world.start_test(*index as usize).unwrap(),
        ("finish", [Term::Int(ticket), success]) => {
            let is_open = world.finish(Ticket(*ticket as u64), success.name() == Some("true"));
            host.calls.push(format!("finish {ticket} {}", if is_open { "taken" } else { "late" }));
        }
        _ => panic!("the host has no move {call}"),
    }
}

fn line(event: &Event) -> String {
    let json: Value = serde_json::from_str(&event.to_json()).unwrap();
    let words = FIELDS.iter().filter_map(|field| match &json[field] {
        Value::Null => None,
        Value::String(word) if *field != "text" => Some(word.clone()),
        value => Some(value.to_string()),
    });
    format!("{} {}", event.tick, words.collect::<Vec<_>>().join(" "))
}

/// How a run has ended: its NPCs, its test, and the facts of each predicate in their order.
pub fn ending(world: &mut World) -> Vec<String> {
    let mut facts = world.facts().unwrap();
    facts.sort_by_key(|fact| (fact.name().map(str::to_owned), fact.args().len()));
    let npcs = world.npcs().into_iter().map(|npc| format!("end npc {npc}"));
    let test = world.test_result().map(|result| format!("end test passed {}", result.is_ok()));
    npcs.chain(test).chain(facts.iter().map(|fact| format!("end fact {fact}"))).collect()
}
