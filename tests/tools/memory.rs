//! A host that keeps its script and its saves in memory, and the script that the tests share.

use std::collections::BTreeMap;

use npc::tools::Host;
use npc::{Event, World};

pub const YARD: &str = r#"
player(me).  here(brass_key).  eggs(0).
action take(Who, Thing) needs here(Thing) causes not(here(Thing)), has(Who, Thing) says "Taken.".
action lay(hen) needs eggs(N), M is N + 1 causes not(eggs(N)), eggs(M).
goal laying for hen steps do(lay(hen)).
npc hen.
"#;

pub fn yard() -> World {
    World::from_source("yard.npc", YARD).unwrap()
}

pub fn holds(world: &mut World, goal: &str) -> bool {
    world.holds(&world.parse(goal).unwrap()).unwrap()
}

#[derive(Default)]
pub struct Memory {
    pub printed: String,
    pub said: String,
    pub script: String,
    pub saves: BTreeMap<String, String>,
    pub entries: Vec<String>,
    pub events: Vec<Event>,
    /// No tick after this one is allowed.
    pub last_tick: Option<i64>,
}

impl Host for Memory {
    fn print(&mut self, text: &str) {
        self.printed.print(text);
    }

    fn end_line(&mut self) {
        self.printed.end_line();
    }

    fn say(&mut self, text: &str) {
        self.said.say(text);
    }

    fn begin_entry(&mut self, entry: &str) {
        self.entries.push(entry.to_owned());
    }

    fn tick(&mut self, world: &mut World) -> Option<Vec<Event>> {
        (self.last_tick != Some(world.now())).then(|| world.tick(&mut (), None))
    }

    fn observe(&mut self, _: &World, events: &[Event]) {
        self.events.extend_from_slice(events);
    }

    fn save(&mut self, world: &mut World, name: &str) -> Option<String> {
        self.saves.insert(name.to_owned(), world.save().unwrap());
        Some(format!("slot {name}"))
    }

    fn restore(&mut self, world: &mut World, name: &str) -> Option<String> {
        world.restore(self.saves.get(name)?).unwrap();
        Some(format!("slot {name}"))
    }

    fn scripts(&mut self) -> Option<Vec<(String, Vec<u8>)>> {
        Some(vec![("yard.npc".into(), self.script.clone().into())])
    }
}
