//! Shared, immutable text with its hash.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

/// The text of an atom or a string. A clone shares it.
///
/// ```
/// assert_eq!(npc::Atom::from("kitchen").as_str(), "kitchen");
/// ```
#[derive(Clone)]
pub struct Atom(Arc<Text>);

struct Text {
    hash: u64,
    characters: usize,
    text: Box<str>,
}

/// Folds `value` into the hash `state`.
///
/// A save holds fingerprints of the scripts, so after a change to how terms hash, the scripts of
/// every earlier save would count as edited.
#[inline]
pub(crate) fn mix(state: u64, value: u64) -> u64 {
    let wide =
        u128::from(state.rotate_left(23) ^ value ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (wide as u64) ^ ((wide >> 64) as u64)
}

/// The hash that an atom with this text has.
pub(crate) fn hash_text(text: &str) -> u64 {
    let word = |chunk: &[u8]| chunk.iter().fold(0, |word, byte| word << 8 | u64::from(*byte));
    text.as_bytes().chunks(8).map(word).fold(mix(0, text.len() as u64), mix)
}

impl Atom {
    /// An atom that is equal to none that a script, a host or a save can make, whatever its text.
    pub(crate) fn reserved(text: &str) -> Atom {
        let (hash, characters) = (!hash_text(text), text.chars().count());
        Atom(Arc::new(Text { hash, characters, text: text.into() }))
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    #[inline]
    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.hash
    }

    /// Whether the two are clones of one atom, and not only equal.
    #[inline]
    pub(crate) fn is_same(&self, other: &Atom) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// How many characters it has. Takes constant time.
    pub(crate) fn char_count(&self) -> usize {
        self.0.characters
    }

    pub(crate) fn nil() -> Atom {
        static NIL: LazyLock<Atom> = LazyLock::new(|| super::NIL.into());
        NIL.clone()
    }

    pub(crate) fn cons() -> Atom {
        static CONS: LazyLock<Atom> = LazyLock::new(|| super::CONS.into());
        CONS.clone()
    }
}

impl From<String> for Atom {
    fn from(text: String) -> Atom {
        let (hash, characters) = (hash_text(&text), text.chars().count());
        Atom(Arc::new(Text { hash, characters, text: text.into() }))
    }
}

impl From<&str> for Atom {
    fn from(text: &str) -> Atom {
        text.to_owned().into()
    }
}

impl From<&Atom> for Atom {
    fn from(atom: &Atom) -> Atom {
        atom.clone()
    }
}

impl Deref for Atom {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Atom {
    #[inline]
    fn eq(&self, other: &Atom) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.hash == other.0.hash && self.0.text == other.0.text)
    }
}

impl Eq for Atom {}

impl Hash for Atom {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl PartialOrd for Atom {
    fn partial_cmp(&self, other: &Atom) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Atom {
    fn cmp(&self, other: &Atom) -> std::cmp::Ordering {
        self.as_str().cmp(other)
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
