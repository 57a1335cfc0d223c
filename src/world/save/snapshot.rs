//! A world's state, copied quickly. All the slow work of a save can then be done on another thread.

use std::sync::Arc;

use rand_xoshiro::Xoshiro256PlusPlus;

use super::extensions::Extension;
use super::format;
use super::state::{Predicate, Scripted, State, clause_terms, compare};
use crate::agent::records::Characters;
use crate::program::Digests;
use crate::solver::{Image, Knowledge, Machine};
use crate::term::Atom;
use crate::term::operators::{OperatorKind, Operators};
use crate::world::World;

/// A world as it was between two ticks. [`World::snapshot`] makes one.
///
/// It does not borrow the world, and it is `Send` and `Sync`, so another thread can write it out
/// while the game goes on.
///
/// ```
/// let mut world = npc::World::from_source("hen.npc", "npc hen steps sleep(2), assert(egg).")?;
/// world.tick(&mut (), None);
/// let snapshot = world.snapshot();
/// let autosave = std::thread::spawn(move || snapshot.save());
/// world.tick(&mut (), None);
///
/// world.restore(&autosave.join().unwrap())?;
/// assert_eq!(world.now(), 1);
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    /// The machine as loading left it, which the world and all its snapshots share.
    loaded: Arc<Machine>,
    scripts: Digests,
    tick: i64,
    generator: Xoshiro256PlusPlus,
    seed: Option<u64>,
    operators: Operators,
    flags: Vec<(String, String)>,
    tables: Vec<Table>,
    extensions: Vec<Extension>,
    characters: Characters,
    believers: Option<Vec<Knowledge>>,
}

/// A predicate that can change at run time.
#[derive(Clone)]
struct Table {
    name: Atom,
    arity: usize,
    is_dynamic: bool,
    /// Its clauses, unless they are as they were loaded.
    image: Option<Image>,
}

impl World {
    /// Copies the state of the world, in a small part of the time that [`World::save`] takes.
    pub fn snapshot(&self) -> Snapshot {
        let (machine, loaded) = (&*self.machine, self.loaded.clone().expect("a world is built"));
        let table = |id| {
            let (name, arity) = machine.indicator(id);
            let image = (!machine.is_as_in(&loaded, id)).then(|| machine.image(id));
            Table { name, arity, is_dynamic: machine.is_dynamic(id), image }
        };
        let changeable = machine.predicates().into_iter().filter(|id| machine.is_changeable(*id));
        Snapshot {
            tables: changeable.map(table).collect(),
            extensions: self.extensions.clone(),
            loaded,
            scripts: self.program.digests,
            tick: machine.now,
            generator: machine.random.clone(),
            seed: self.program.has_variants.then_some(machine.seed),
            operators: machine.operators.clone(),
            flags: machine.settable_flags().collect(),
            characters: self.scheduler.export(&self.program),
            believers: machine.has_beliefs().then(|| machine.all_knowledge()),
        }
    }
}

impl Snapshot {
    /// The text that [`World::save`] would have given when the snapshot was made.
    pub fn save(&self) -> String {
        format::write(&self.clone().into_state())
    }

    /// What [`World::now`] was when the snapshot was made.
    #[cfg(feature = "tools")]
    pub(crate) fn now(&self) -> i64 {
        self.tick
    }

    /// About how much memory it takes, besides what it shares with its world. It needs the feature `tools`.
    #[cfg(feature = "tools")]
    pub fn bytes(&self) -> u64 {
        let facts: u64 = self.tables.iter().flat_map(|own| &own.image).map(Image::weight).sum();
        let strands = self
            .characters
            .npcs
            .iter()
            .flat_map(|npc| &npc.queues)
            .flat_map(|own| own.strand.tree());
        let steps: usize = strands.map(|own| 16 + 8 * own.scopes.len() + own.frames.len()).sum();
        let beliefs: usize = self.believers.iter().flatten().map(|own| 3 * own.beliefs.len()).sum();
        (facts + (beliefs + self.tables.len() + 8 * self.characters.npcs.len() + steps) as u64)
            * crate::solver::SUBTERM_BYTES
    }

    pub(in crate::world) fn into_state(self) -> State {
        let scripted = Scripted::of(&self.loaded);
        let predicate = |Table { name, arity, is_dynamic, image }| {
            let first = scripted.clauses(&name, arity).unwrap_or_default();
            let (clauses, removed) = match &image {
                Some(image) => compare(clause_terms(image), first),
                None => (first.into_iter().map(|clause| (clause, false)).collect(), Vec::new()),
            };
            Predicate { name, arity, is_dynamic, clauses, removed }
        };
        let settings: Vec<_> = self.loaded.settable_flags().collect();
        State {
            scripts: Some(self.scripts),
            tick: self.tick,
            generator: self.generator,
            seed: self.seed,
            operators: changed_operators(&self.operators, &self.loaded.operators),
            flags: self.flags.into_iter().filter(|flag| !settings.contains(flag)).collect(),
            predicates: self.tables.into_iter().map(predicate).collect(),
            extensions: Some(self.extensions),
            characters: self.characters,
            believers: self.believers,
        }
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("now", &self.tick).finish_non_exhaustive()
    }
}

fn changed_operators(present: &Operators, loaded: &Operators) -> Vec<(u16, OperatorKind, Atom)> {
    let only_in = |one: &Operators, other: &Operators| -> Vec<_> {
        let is_in_other = |priority, kind, name: &Atom| {
            let roles = other.roles(name);
            [roles.prefix, roles.infix, roles.postfix]
                .into_iter()
                .flatten()
                .any(|known| (known.priority, known.kind) == (priority, kind))
        };
        let own = one.iter().filter(|(priority, kind, name)| !is_in_other(*priority, *kind, name));
        own.map(|(priority, kind, name)| (priority, kind, name.clone())).collect()
    };
    let removals = only_in(loaded, present).into_iter().map(|(_, kind, name)| (0, kind, name));
    removals.chain(only_in(present, loaded)).collect()
}
