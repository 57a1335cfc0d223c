//! Hashes of what has been loaded, by which a save tells what has been edited since.
//!
//! They are made from terms, so layout, comments, line ends and the names of variables do not count.
//! The standard library has a hash of its own, so that a new version of npc is no edit to the scripts.

use rustc_hash::FxHashMap;

use super::Clause;
use crate::program::{Declared, Program};
use crate::syntax::{Keyword, Section};
use crate::term::{Atom, Term, hash_text, mix};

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

/// Hashes of one action, by which a save tells that it has been renamed.
#[derive(Clone, Copy)]
pub(crate) struct ActionDigest {
    /// Of its name and its arity.
    pub name: u64,
    /// Of all else in its declarations. A `says` counts only where it is the one section.
    pub text: u64,
}

impl ActionDigest {
    pub fn name_of(name: &Atom, arity: usize) -> u64 {
        mix(hash_text(name), arity as u64)
    }
}

impl Program {
    /// The name and the digest of each of the author's actions, in order.
    pub fn action_digests(&self) -> Vec<(&Atom, ActionDigest)> {
        let (mut all, mut places) = (Vec::new(), FxHashMap::default());
        for declared in self.text.actions.iter().filter(|own| !self.is_in_library(own.span)) {
            let Some((name, arity)) = declared.head.term.functor() else { continue };
            let place = *places.entry((name, arity)).or_insert_with(|| {
                all.push((
                    name,
                    ActionDigest { name: ActionDigest::name_of(name, arity), text: 0 },
                ));
                all.len() - 1
            });
            let is_alone = declared.sections.len() == 1;
            let sections =
                declared.sections.iter().filter(|(word, ..)| is_alone || *word != Section::Says);
            let sections = sections
                .map(|(word, _, node)| mix(hash_text(word.name()), node.term.fingerprint()));
            let parts = declared.head.term.args().iter().map(Term::fingerprint).chain(sections);
            all[place].1.text = parts.fold(all[place].1.text, mix);
        }
        all
    }
}
