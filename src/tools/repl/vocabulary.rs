//! The names that completion and `:help` offer.

use crate::solver::Reference;
use crate::syntax::declarations;
use crate::world::World;

/// The names that a world has now.
#[derive(Default)]
pub struct Vocabulary {
    pub npcs: Vec<String>,
    /// Of predicates, actions, scripts, goals and steps.
    pub names: Vec<String>,
}

impl Vocabulary {
    pub fn of(world: &World) -> Vocabulary {
        let npcs = world.npcs().iter().map(|npc| world.write(npc)).collect();
        let mut names: Vec<_> = world.predicates().into_iter().map(|(name, _)| name).collect();
        let definitions = world.outline().definitions.into_iter();
        names.extend(definitions.filter(|symbol| symbol.kind != "test").map(|symbol| symbol.name));
        names.extend(Reference::all().iter().map(|one| one.name.to_owned()));
        for (keyword, sections) in declarations() {
            names.extend(sections.iter().chain([&keyword]).map(|word| word.to_string()));
        }
        names.retain(|name| name.starts_with(char::is_lowercase));
        Vocabulary { npcs, names }
    }
}
