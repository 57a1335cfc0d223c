//! The language of a world, and the parts of a line of narration.

use npc::{EventKind, Language, Term};

use crate::event::{NpcEvent, read};
use crate::outcome::{NpcStatus, record_remarks, status};
use crate::raw::{NpcBytes, NpcString, NpcText};
use crate::term::NpcTerm;
use crate::world::NpcWorldRef;

/// Translates all that the world says from now on, by the `count` bytes of a `.po` file that
/// messages call `name`. With `name` NULL it goes back to the scripts' own words. On success the
/// last message is what is wrong with some entries. On failure the language stays as it was.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_set_language(
    world: NpcWorldRef,
    name: NpcText,
    bytes: NpcBytes,
    count: usize,
) -> NpcStatus {
    status(|| {
        let language = match name.is_null() {
            true => None,
            false => Some(Language::parse(name.read("name")?, bytes.read(count)?)?),
        };
        let warnings = language.iter().flat_map(Language::warnings).cloned().collect();
        world.enter()?.world.set_language(language);
        record_remarks(warnings);
        Ok(())
    })
}

/// The id of the line that was narrated, or NULL for any other event. It changes only with the
/// line's template or the name of its action.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_line_id(event: Option<&NpcEvent>) -> NpcString {
    NpcString::new(read(event, |event| match &event.kind {
        EventKind::Narrated { id, .. } => Some(id),
        _ => None,
    }))
}

/// The template of the line that was narrated, as the script has it, or NULL for any other event.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_line_template(event: Option<&NpcEvent>) -> NpcString {
    NpcString::new(read(event, |event| match &event.kind {
        EventKind::Narrated { template, .. } => Some(template),
        _ => None,
    }))
}

/// A new list of `Name = Value` for the variables of that template, or NULL for any other event.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_line_values(event: Option<&NpcEvent>) -> Option<Box<NpcTerm>> {
    let pair = |(name, value): &(String, Term)| {
        Term::compound("=", [Term::atom(name.as_str()), value.clone()])
    };
    read(event, |event| match &event.kind {
        EventKind::Narrated { values, .. } => {
            Some(Box::new(NpcTerm(Term::list(values.iter().map(pair)))))
        }
        _ => None,
    })
}
