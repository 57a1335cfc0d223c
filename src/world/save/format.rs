//! A [`State`] to and from the text of a save.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use serde_json::error::Category;

use super::fields::{Field, Fields, Writer};
use super::json::{Checksum, Json, write_exact, write_text};
use super::refusal::{Refusal, VERSION};
use super::state::State;
use super::terms::Decoder;
use super::{format1, predicates};
use crate::agent::Scheduler;
use crate::agent::records::Characters;
use crate::limits::{Limit, Limits};
use crate::program::Program;
use crate::term::Atom;
use crate::term::operators::OperatorKind;

const FORMAT: &str = "npc-save";
/// The latest tick that a save may have, which leaves room for any run to count on.
const LAST_TICK: i64 = i64::MAX / 4;

pub(super) fn write(state: &State) -> String {
    let world = write_world(state);
    let mut checksum = Checksum::default();
    checksum.add(&world);
    let (checksum, world) = (checksum.text(), str::from_utf8(&world).expect("JSON is text"));
    let header =
        format!(r#"{{"format":"{FORMAT}","version":{VERSION},"checksum":"{checksum}","world":"#);
    [&header, world, "}"].concat()
}

fn write_world(state: &State) -> Vec<u8> {
    let mut out = Writer::default();
    out.put("{");
    out.field("believers", &state.believers);
    out.field("characters", &state.characters);
    state.extensions.iter().for_each(|all| out.field("extensions", all));
    let flags = state.flags.iter().map(|(name, value)| vec![name.clone(), value.clone()]);
    out.field("flags", &flags.collect::<Vec<_>>());
    let generator: String =
        state.generator.state().iter().map(|byte| format!("{byte:02x}")).collect();
    out.field("generator", &generator);
    write_list("operators", &state.operators, write_operator, &mut out);
    write_list("predicates", &state.predicates, predicates::write, &mut out);
    out.field("scripts", &state.scripts);
    out.field("seed", &state.seed);
    if !out.terms.table.is_empty() {
        out.key("terms");
        out.put("[");
        out.text.append(&mut out.terms.table);
        out.put("]");
    }
    out.field("tick", &state.tick);
    out.put("}");
    out.text
}

fn write_list<T>(key: &str, items: &[T], write: fn(&T, &mut Writer), out: &mut Writer) {
    if !items.is_empty() {
        out.key(key);
        out.put("[");
        for item in items {
            out.item();
            write(item, out);
        }
        out.put("]");
    }
}

fn write_operator((priority, kind, name): &(u16, OperatorKind, Atom), out: &mut Writer) {
    out.put("[");
    write_exact(&mut out.text, (*priority).into());
    for text in [kind.name(), name] {
        out.item();
        write_text(&mut out.text, text);
    }
    out.put("]");
}

/// Only a save of format 1 needs `program` and `scheduler`, as it refers to the scripts by hashes.
pub(super) fn read(
    text: &str,
    limits: &Limits,
    program: &Program,
    scheduler: &Scheduler,
) -> Result<State, Refusal> {
    if text.len() as u64 > limits.world_bytes {
        return Err(Refusal::Limit(Limit::WorldBytes));
    }
    let file = parse(text.strip_prefix('\u{feff}').unwrap_or(text))?;
    let (version, world) = open(&file)?;
    match read_world(version, world, limits, program, scheduler) {
        // No later version adds to format 1.
        Err(Refusal::Unknown(name)) if version == 1 => {
            Err(Refusal::damaged(format!("it has the unknown field {name}")))
        }
        state => state,
    }
}

fn parse(text: &str) -> Result<Json<'_>, Refusal> {
    if text.trim_start().starts_with(|first| first != '{') {
        return Err(Refusal::NotASave);
    }
    serde_json::from_str(text).map_err(|error| match error.classify() {
        Category::Eof => Refusal::CutOff,
        _ => Refusal::damaged(error.to_string()),
    })
}

/// The version and the `world` of a file, once its header and its checksum are found to be right.
fn open<'a>(file: &'a Json) -> Result<(i64, &'a Json<'a>), Refusal> {
    if !matches!(file.get("format"), Some(Json::Text(format)) if format == FORMAT) {
        return Err(Refusal::NotASave);
    }
    let version = match file.get("version") {
        Some(Json::Int(version @ 1..=VERSION)) => *version,
        Some(Json::Int(version @ 1..)) => return Err(Refusal::Newer(*version)),
        _ => return Err(Refusal::damaged("it has no valid format version")),
    };
    let world = file.get("world").ok_or_else(|| Refusal::missing("world"))?;
    let checksum = file.get("checksum");
    if !matches!(file, Json::Object(entries) if entries.len() == 3 + usize::from(checksum.is_some()))
    {
        return Err(Refusal::damaged("its header has an unknown field"));
    }
    if let Some(expected) = checksum.filter(|json| !matches!(json, Json::Null)) {
        let mut found = Checksum::default();
        match version {
            1 => format1::add_world(&mut found, world),
            _ => found.add_json(world),
        }
        if found.text() != expected.text()? {
            return Err(Refusal::damaged("its contents do not match its checksum"));
        }
    }
    Ok((version, world))
}

fn read_world(
    version: i64,
    world: &Json,
    limits: &Limits,
    program: &Program,
    scheduler: &Scheduler,
) -> Result<State, Refusal> {
    let terms = &mut Decoder::new(world.get("terms").map_or(Ok(&[][..]), Json::list)?, limits)?;
    let mut fields = Fields::of(world)?;
    let believers = if version > 1 { fields.take("believers", terms)? } else { None };
    let characters = fields.json("characters")?;
    let extensions = (version > 1).then(|| fields.take("extensions", terms)).transpose()?;
    let flags = fields.list("flags")?.iter().map(read_flag).collect::<Result<_, _>>()?;
    let generator = read_generator(&fields.take::<String>("generator", terms)?)
        .ok_or_else(|| Refusal::damaged("its generator is not valid"))?;
    let operators = fields.list("operators")?.iter().map(read_operator).collect::<Option<_>>();
    let operators = operators.ok_or_else(|| Refusal::damaged("an operator is not valid"))?;
    let predicates = predicates::read(fields.list("predicates")?, terms, limits)?;
    let scripts = fields.json("scripts")?;
    let seed = if version > 1 { fields.take("seed", terms)? } else { None };
    fields.json("terms")?;
    let tick = fields.take("tick", terms)?;
    fields.finish()?;
    if !(0..=LAST_TICK).contains(&tick) {
        return Err(Refusal::damaged("its tick is out of range"));
    }
    // The formats differ only in these two fields.
    let (scripts, characters) = match version {
        1 => (
            format1::scripts(scripts, program),
            format1::characters(characters, terms, program, scheduler)?,
        ),
        _ => (
            scripts.map_or(Ok(None), |json| Field::read(json, terms))?,
            read_characters(characters, terms)?,
        ),
    };
    Ok(State {
        scripts,
        tick,
        generator,
        seed,
        operators,
        flags,
        predicates,
        extensions,
        characters,
        believers,
    })
}

fn read_characters(json: Option<&Json>, terms: &mut Decoder) -> Result<Characters, Refusal> {
    let characters = json.map_or(Ok(Characters::default()), |json| Field::read(json, terms))?;
    characters.plans.iter().try_for_each(|plan| terms.spell_out(plan.size()))?;
    Ok(characters)
}

fn read_flag(json: &Json) -> Result<(String, String), Refusal> {
    match json.list()? {
        [name, value] => Ok((name.text()?.into(), value.text()?.into())),
        _ => Err(Refusal::damaged("a flag is not valid")),
    }
}

fn read_operator(json: &Json) -> Option<(u16, OperatorKind, Atom)> {
    let [Json::Int(priority), Json::Text(kind), Json::Text(name)] = json.list().ok()? else {
        return None;
    };
    Some((u16::try_from(*priority).ok()?, OperatorKind::named(kind)?, Atom::from(&**name)))
}

fn read_generator(digits: &str) -> Option<Xoshiro256PlusPlus> {
    let byte = |at: usize| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    let bytes: Vec<u8> = (0..digits.len()).step_by(2).map(byte).collect::<Option<_>>()?;
    Some(Xoshiro256PlusPlus::from_seed(bytes.try_into().ok()?))
}
