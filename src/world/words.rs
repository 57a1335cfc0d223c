//! The language of a world.

use super::World;
use crate::words::Language;

impl World {
    /// Translates all that the world says from now on, or with `None` goes back to the scripts' own
    /// words. The language is not in a save, and a reload or a restore keeps it.
    pub fn set_language(&mut self, language: Option<Language>) {
        self.machine.language = language;
    }

    #[cfg(feature = "tools")]
    pub(crate) fn language(&self) -> Option<&Language> {
        self.machine.language.as_ref()
    }

    /// Whether a thing may have a name that neither spells it nor stands in a fact.
    #[cfg(feature = "tools")]
    pub(crate) fn works_names_out(&self) -> bool {
        self.machine.language.is_some() || self.program.names_by_rule()
    }
}
