//! The reader of format 1, which release 0.1.0 wrote. It is frozen: it has its own copy of every
//! hash and numbering that such a save depends on, and gives the records of the present format.

mod actions;
mod characters;
mod hash;
mod queues;
mod steps;
mod text;
mod values;

pub(super) use text::scripts;

use super::json::{Checksum, Json};
use super::refusal::Refusal;
use super::terms::Decoder;
use crate::agent::Scheduler;
use crate::agent::records::Characters;
use crate::program::Program;

const WORLD_KEYS: [&str; 8] =
    ["scripts", "tick", "generator", "operators", "flags", "terms", "predicates", "characters"];
const PREDICATE_KEYS: [&str; 6] = ["name", "arity", "dynamic", "clauses", "added", "removed"];

/// Adds `world` as format 1 wrote it, with its keys in their own order.
pub(super) fn add_world(checksum: &mut Checksum, world: &Json) {
    add_object(checksum, world, &WORLD_KEYS);
}

fn add_object(checksum: &mut Checksum, object: &Json, keys: &[&str]) {
    for (index, key) in keys.iter().enumerate() {
        checksum.add(format!("{}\"{key}\":", if index == 0 { '{' } else { ',' }).as_bytes());
        match object.get(key).unwrap_or(&Json::Null) {
            Json::List(predicates) if *key == "predicates" => {
                checksum.add(b"[");
                for (index, predicate) in predicates.iter().enumerate() {
                    checksum.add(if index == 0 { b"" } else { b"," });
                    add_object(checksum, predicate, &PREDICATE_KEYS);
                }
                checksum.add(b"]");
            }
            value => checksum.add_json(value),
        }
    }
    checksum.add(b"}");
}

/// The records for the list of terms that format 1 has as its `characters`.
pub(super) fn characters(
    saved: Option<&Json>,
    terms: &mut Decoder,
    program: &Program,
    scheduler: &Scheduler,
) -> Result<Characters, Refusal> {
    let roles = scheduler.declared_roles();
    let mut reader = characters::Reader::new(program, &roles);
    let mut records = Vec::new();
    for json in saved.ok_or_else(|| Refusal::missing("characters"))?.list()? {
        let record = terms.held(json)?;
        // Reading a plan lists all its steps, so its size must be allowed for first.
        if record.is("plan", 2) {
            terms.spell_out(record.size().into())?;
        }
        records.push(record);
    }
    for record in records {
        reader.add(&record).ok_or_else(|| {
            Refusal::damaged(format!("the state of its NPCs cannot be read at {}", record.brief()))
        })?;
    }
    Ok(reader.finish())
}
