//! Hashes of what has been loaded, by which a save tells what has been edited since.
//!
//! They are made from terms, so layout, comments, line ends and the names of variables do not count.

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
}

impl Digests {
    pub(super) fn add_clause(&mut self, clause: &Clause) {
        let parts = [clause.is_directive.into(), clause.node.term.fingerprint()];
        self.clauses = parts.into_iter().fold(self.clauses, mix);
    }

    pub(super) fn add_declaration(&mut self, declared: &Declared) {
        // A template holds the names of variables, and nothing in a save depends on one.
        let sections = declared.sections.iter().filter(|(section, ..)| *section != Section::Says);
        let parts = sections.map(|(section, _, node)| (section.name(), node));
        let digest = match declared.kind {
            Keyword::Npc => &mut self.npcs,
            _ => &mut self.declarations,
        };
        for (word, node) in [(declared.kind.name(), &declared.head)].into_iter().chain(parts) {
            *digest = mix(mix(*digest, hash_text(word)), node.term.fingerprint());
        }
    }
}
