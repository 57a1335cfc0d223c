//! Stands in for the web page: it asks an inspector, and keeps what it is told.

use std::collections::BTreeMap;

use npc::World;
use npc::tools::Inspector;
use serde_json::{Value, json};

pub struct Page {
    pub inspector: Inspector,
    pub update: Value,
    pub live: Value,
    lists: BTreeMap<&'static str, Vec<Value>>,
}

impl Page {
    pub fn open(mut inspector: Inspector, world: &mut World) -> Page {
        inspector.record(world);
        Page { inspector, update: Value::Null, live: Value::Null, lists: BTreeMap::new() }
    }

    pub fn ask(&mut self, world: &mut World, request: Value) -> Value {
        serde_json::from_str(&self.inspector.answer(world, &mut (), &request.to_string())).unwrap()
    }

    /// Turns a watch, a hold or the following of a pattern on or off.
    pub fn set(&mut self, world: &mut World, mut request: Value, is_on: bool) {
        request["isOn"] = is_on.into();
        assert_eq!(self.ask(world, request), json!({}));
    }

    pub fn run(&mut self, world: &mut World, ticks: u32) {
        for _ in 0..ticks {
            world.tick(&mut (), None);
            self.refresh(world);
        }
    }

    pub fn refresh(&mut self, world: &mut World) {
        let request = json!({ "ask": "update", "cursor": self.update["cursor"], "withMap": true });
        let mut answer = self.ask(world, request);
        (self.update, self.live) = (answer["recording"].take(), answer["live"].take());
        if self.update["isWhole"] == true {
            self.lists.clear();
        }
        for name in ["texts", "reasons", "lanes", "queues", "items", "story", "facts", "changes"] {
            let list = self.lists.entry(name).or_default();
            for row in self.update[name].as_array().unwrap() {
                let index = matches!(name, "queues" | "items").then(|| index(&row[0]));
                match index.and_then(|index| list.get_mut(index)) {
                    Some(old) => old.clone_from(row),
                    None => list.push(row.clone()),
                }
            }
        }
    }

    /// Whether a page that opened now would have the same as this one has gathered bit by bit.
    pub fn is_as_if_new(&mut self, world: &mut World) -> bool {
        let gathered = std::mem::take(&mut self.lists);
        self.update = Value::Null;
        self.refresh(world);
        self.lists == gathered
    }

    fn text(&self, link: &Value) -> &str {
        if *link == -1 { "?" } else { self.lists["texts"][index(link)].as_str().unwrap() }
    }

    /// The bars and marks of one kind, each as `LANE LABEL START..END ENDING`.
    pub fn items(&self, kind: i64) -> Vec<String> {
        let show = |row: &Value| {
            let lane = self.text(&self.lists["lanes"][index(&row[1])][0]);
            let end = if row[4] == -1 { String::new() } else { row[4].to_string() };
            let ending = ["", " done", " failed", " cancelled", " interrupted", " handled"];
            format!("{lane} {} {}..{end}{}", self.text(&row[7]), row[3], ending[index(&row[6])])
        };
        self.lists["items"].iter().filter(|row| row[2] == kind).map(show).collect()
    }

    /// Why each queue started, with the line of source.
    pub fn origins(&self) -> Vec<String> {
        let show = |queue: &Value| {
            let reason = &self.lists["reasons"][index(&queue[7])];
            format!("{} (line {})", self.text(&reason[0]), reason[2])
        };
        self.lists["queues"].iter().map(show).collect()
    }

    pub fn story(&self) -> Vec<String> {
        self.lists["story"].iter().map(|row| format!("{} {}", row[0], self.text(&row[2]))).collect()
    }

    /// The changes to the facts of one name, each as `TICK +FACT BY`.
    pub fn changes(&self, name: &str) -> Vec<String> {
        let show = |row: &Value| {
            let (fact, sign) = (&self.lists["facts"][index(&row[1])], ["-", "+"][index(&row[2])]);
            let line = format!("{} {sign}{} {}", row[0], self.text(&fact[0]), self.text(&row[3]));
            (self.text(&fact[1]) == name).then_some(line)
        };
        self.lists["changes"].iter().filter_map(show).collect()
    }
}

fn index(link: &Value) -> usize {
    link.as_u64().unwrap() as usize
}
