//! Telling whether a save of format 1 was made with the scripts that are loaded now.
//!
//! Such a save has one hash of all the text that was loaded, the standard library's included. So
//! `stdlib/` here is the library of release 0.1.0, to the byte. It is only ever hashed.

use super::super::json::{Checksum, Json};
use crate::program::{Digests, Program};

const RELEASED: [(&str, &str); 5] = [
    ("drives", include_str!("stdlib/drives.npc")),
    ("grid", include_str!("stdlib/grid.npc")),
    ("paths", include_str!("stdlib/paths.npc")),
    ("rooms", include_str!("stdlib/rooms.npc")),
    ("states", include_str!("stdlib/states.npc")),
];

/// The digests of `program`, if `saved` is the hash of the author's text, with either kind of line
/// end, and of the released library.
pub(in crate::world::save) fn scripts(saved: Option<&Json>, program: &Program) -> Option<Digests> {
    let saved = saved?.text().ok()?;
    let (sources, all) = (&program.sources, 0..program.sources.count());
    let hash = |line_end: Option<&str>| {
        let mut hash = Checksum::default();
        for source in all.clone() {
            let text = sources.text(source);
            match (program.library_part(source).map(released), line_end) {
                (Some(None), _) => continue,
                (Some(Some(then)), _) => hash.add(then.as_bytes()),
                (None, Some(end)) => {
                    hash.add(text.replace("\r\n", "\n").replace('\n', end).as_bytes());
                }
                (None, None) => hash.add(text.as_bytes()),
            }
            hash.add(&[0xff]);
        }
        hash.text()
    };
    let is_as_released = |source: u32| {
        program.library_part(source).is_none_or(|part| released(part) == Some(sources.text(source)))
    };
    let library = if all.clone().all(is_as_released) { program.digests.library } else { 0 };
    let is_same = [None, Some("\n"), Some("\r\n")].into_iter().any(|end| hash(end) == saved);
    is_same.then_some(Digests { library, ..program.digests })
}

fn released(part: &str) -> Option<&'static str> {
    RELEASED.iter().find(|(name, _)| *name == part).map(|(_, text)| *text)
}
