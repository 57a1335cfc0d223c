//! Why a save is not loaded.

use crate::diagnostic::{Diagnostic, clip};
use crate::limits::{Limit, Limits};

/// The format that this version writes, and the latest that it reads.
pub(super) const VERSION: i64 = 2;

pub(in crate::world) enum Refusal {
    NotASave,
    CutOff,
    Newer(i64),
    /// It has a field or a kind of record that a later version added.
    Unknown(String),
    Damaged(String),
    Limit(Limit),
    Interrupted,
}

impl Refusal {
    pub fn damaged(reason: impl Into<String>) -> Refusal {
        Refusal::Damaged(reason.into())
    }

    pub fn expected(what: &str) -> Refusal {
        Refusal::Damaged(format!("it has something else where {what} belongs"))
    }

    pub fn missing(key: &str) -> Refusal {
        Refusal::Damaged(format!("it lacks the field {key}"))
    }

    pub fn diagnostic(&self, limits: &Limits) -> Diagnostic {
        const ANOTHER: &str = "load an earlier save, or a copy of this one; the world is unchanged";
        let (code, message, help) = match self {
            Refusal::NotASave => (
                "not-a-save",
                "this is not a saved world".into(),
                "give a file that npc run --save or World::save wrote".into(),
            ),
            Refusal::CutOff => {
                ("damaged-save", "the save is cut off before its end".into(), ANOTHER.into())
            }
            Refusal::Damaged(reason) => (
                "damaged-save",
                format!("the save is damaged: {}", clip(reason, 200)),
                ANOTHER.into(),
            ),
            Refusal::Newer(version) => (
                "newer-save",
                format!(
                    "the save has format version {version}, which is newer than the {VERSION} that this npc reads"
                ),
                "load it with a newer version of npc".into(),
            ),
            Refusal::Unknown(name) => (
                "newer-save",
                format!("the save holds `{}`, which this npc does not know", clip(name, 60)),
                "load it with a newer version of npc".into(),
            ),
            Refusal::Limit(limit) => {
                ("limit", format!("the save passes {}", limit.describe(limits)), limit.help())
            }
            Refusal::Interrupted => (
                "interrupted",
                "loading the save was interrupted".into(),
                "the world is unchanged".to_owned(),
            ),
        };
        Diagnostic::error(code, message).help(help)
    }
}
