//! Hashes of what has been loaded, by which a save tells what has been edited since.
//!
//! They are made from terms, so layout, comments, line ends and the names of variables do not count.
//! The standard library has a hash of its own, so that a new version of npc is no edit to the scripts.

use super::Clause;
use crate::program::Declared;
use crate::syntax::{Keyword, Section};
use crate::term::{hash_text, mix};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Digests {
    /// Of the clauses and directives, which make the facts that a world starts with.
    pub clauses: u64,
    /// Of the `npc` declarations.
    pub npcs: u64,
    /// Of all other declarations.
    pub declarations: u64,
    /// Of all that the standard library has loaded, which the other three leave out.
    pub library: u64,
}

impl Digests {
    pub(super) fn add_clause(&mut self, clause: &Clause, in_library: bool) {
        let parts = [clause.is_directive.into(), clause.node.term.fingerprint()];
        let digest = if in_library { &mut self.library } else { &mut self.clauses };
        *digest = parts.into_iter().fold(*digest, mix);
    }

    pub(super) fn add_declaration(&mut self, declared: &Declared, in_library: bool) {
        // A template holds the names of variables, and nothing in a save depends on one.
        let sections = declared.sections.iter().filter(|(section, ..)| *section != Section::Says);
        let parts = sections.map(|(section, _, node)| (section.name(), node));
        let digest = match declared.kind {
            _ if in_library => &mut self.library,
            Keyword::Npc => &mut self.npcs,
            _ => &mut self.declarations,
        };
        for (word, node) in [(declared.kind.name(), &declared.head)].into_iter().chain(parts) {
            *digest = mix(mix(*digest, hash_text(word)), node.term.fingerprint());
        }
    }
}
