//! Describing a world and loading it.

use std::ffi::{c_char, c_void};
use std::io;

use npc::{Builder, Detail, Limits};

use crate::outcome::{Failure, NpcStatus, Outcome, guard, record_remarks, required, status};
use crate::raw::{NpcBytes, NpcText, terminated};
use crate::world::{NpcWorld, NpcWorldRef};

/// The sources and settings of a world that is yet to be loaded.
#[derive(Default)]
pub struct NpcBuilder {
    builder: Builder<'static>,
    limits: Limits,
}

/// A file that a loader is reading.
pub struct NpcFile(Vec<u8>);

/// Reads the file at `path` by calling `npc_file_append`, or returns false to refuse it. Scripts
/// choose the path, so the loader decides what they may read.
pub type NpcLoader =
    Option<extern "C" fn(data: *mut c_void, path: *const c_char, file: &mut NpcFile) -> bool>;

fn configure(
    builder: Option<&mut NpcBuilder>,
    change: impl FnOnce(Builder<'static>) -> Builder<'static>,
) -> Outcome<()> {
    let builder = &mut required(builder, "builder")?.builder;
    *builder = change(std::mem::take(builder));
    Ok(())
}

/// A builder with no sources, seed 0 and the default limits.
#[unsafe(no_mangle)]
pub extern "C" fn npc_builder_new() -> Option<Box<NpcBuilder>> {
    guard(|| Ok(Box::default()))
}

/// Frees a builder that will not be built.
#[unsafe(no_mangle)]
pub extern "C" fn npc_builder_free(builder: Option<Box<NpcBuilder>>) {
    drop(builder);
}

/// Adds a script. `name` is what diagnostics call it, and what its includes are relative to.
#[unsafe(no_mangle)]
pub extern "C" fn npc_builder_source(
    builder: Option<&mut NpcBuilder>,
    name: NpcText,
    bytes: NpcBytes,
    count: usize,
) -> NpcStatus {
    status(|| {
        let (name, text) = (name.read("name")?, bytes.read(count)?);
        configure(builder, |builder| builder.source(name, text))
    })
}

/// Sets the function that reads included files. `data` is passed to it during `npc_builder_build`
/// or `npc_world_extend`.
#[unsafe(no_mangle)]
pub extern "C" fn npc_builder_loader(
    builder: Option<&mut NpcBuilder>,
    loader: NpcLoader,
    data: *mut c_void,
) -> NpcStatus {
    status(|| {
        let loader = required(loader, "loader")?;
        let read = move |path: &str| {
            let mut file = NpcFile(Vec::new());
            let found = loader(data, terminated(path).as_ptr(), &mut file);
            if found { Ok(file.0) } else { Err(io::ErrorKind::NotFound.into()) }
        };
        configure(builder, |builder| builder.loader(read))
    })
}

/// Adds to the text of the file that a loader is reading.
#[unsafe(no_mangle)]
pub extern "C" fn npc_file_append(
    file: Option<&mut NpcFile>,
    bytes: NpcBytes,
    count: usize,
) -> NpcStatus {
    status(|| {
        required(file, "file")?.0.extend_from_slice(bytes.read(count)?);
        Ok(())
    })
}

/// Sets the seed of the world's random numbers.
#[unsafe(no_mangle)]
pub extern "C" fn npc_builder_seed(builder: Option<&mut NpcBuilder>, seed: u64) -> NpcStatus {
    status(|| configure(builder, |builder| builder.seed(seed)))
}

/// With true, the world refuses what the scripts do not know: a fact of a predicate that they never
/// name, an event that no reaction could match, and an event for an NPC that does not exist.
/// A call that is refused fails and changes nothing. An answer that is not of the predicate that was
/// asked is an error too, in the turn that asked.
#[unsafe(no_mangle)]
pub extern "C" fn npc_builder_strict(builder: Option<&mut NpcBuilder>, strict: bool) -> NpcStatus {
    status(|| configure(builder, |builder| builder.strict(strict)))
}

/// With true, every search may give a good plan without proving it the cheapest, as if the scripts
/// said `:- planning(quick).`
#[unsafe(no_mangle)]
pub extern "C" fn npc_builder_quick(builder: Option<&mut NpcBuilder>, quick: bool) -> NpcStatus {
    status(|| configure(builder, |builder| builder.quick(quick)))
}

/// Sets which events are reported: 0 for output and errors, 1 (the default) for actions and goals
/// too, 2 for each plan, step and changed fact too. 3 is 1 with each line of narration as data,
/// which 2 has as well.
#[unsafe(no_mangle)]
pub extern "C" fn npc_builder_detail(builder: Option<&mut NpcBuilder>, level: u32) -> NpcStatus {
    status(|| {
        let levels = [Detail::Output, Detail::Actions, Detail::Trace, Detail::Narration];
        let detail = levels.get(level as usize).copied();
        let detail = detail.ok_or_else(|| Failure::misuse("`level` is not 0, 1, 2 or 3"))?;
        configure(builder, |builder| builder.detail(detail))
    })
}

/// Sets a limit by the name that messages give it, such as `turn_work`.
#[unsafe(no_mangle)]
pub extern "C" fn npc_builder_limit(
    builder: Option<&mut NpcBuilder>,
    name: NpcText,
    value: u64,
) -> NpcStatus {
    status(|| {
        let (builder, name) = (required(builder, "builder")?, name.read("name")?);
        let unknown = || Failure::misuse(format!("there is no limit called `{name}`"));
        *builder.limits.get_mut(name).ok_or_else(unknown)? = value;
        Ok(())
    })
}

/// Loads the scripts. The builder is consumed, even on failure. The last message is then every
/// diagnostic, or on success the warnings.
#[unsafe(no_mangle)]
pub extern "C" fn npc_builder_build(builder: Option<Box<NpcBuilder>>) -> Option<Box<NpcWorld>> {
    guard(|| {
        let NpcBuilder { builder, limits } = *required(builder, "builder")?;
        let world = builder.limits(limits).build()?;
        record_remarks(world.warnings().to_vec());
        Ok(Box::new(NpcWorld::new(world)))
    })
}

/// Loads the scripts of `more` into a running world. Of its settings only the loader is used, and
/// it is consumed, even on failure. The last message is then every diagnostic, or on success the
/// warnings. An error in the text or in a directive changes nothing. One in making an NPC or in
/// `initialization` comes after the rest has been loaded.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_extend(world: NpcWorldRef, more: Option<Box<NpcBuilder>>) -> NpcStatus {
    status(|| {
        record_remarks(world.enter()?.world.extend(required(more, "more")?.builder)?);
        Ok(())
    })
}
