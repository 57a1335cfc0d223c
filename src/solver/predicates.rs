//! The two name spaces of predicates: the library's, and the script's, which falls back on it.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::code::{self, Address, Instruction, MOST_ARGUMENTS};
use super::rows::Pin;
use super::{Builtin, Cell, Fault, Machine, builtins};
use crate::facts::{AtomId, Table, TableId};
use crate::term::{Atom, Node, Term};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PredId(u32);

impl PredId {
    pub(super) fn from_index(index: u32) -> PredId {
        PredId(index)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a name means to a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Undefined,
    /// It exists, and has no rules.
    Facts,
    Rules,
    Library {
        protected: bool,
    },
    Host,
}

#[derive(Clone)]
pub(super) enum Definition {
    Builtin(Builtin),
    /// One instruction does all of it.
    Instruction(Instruction),
    Hook(u32),
    /// Clauses of the library.
    Clauses(Arc<super::library::Clauses>),
    /// The rules made from `hide` declarations, whose bodies are the script's.
    Hides(Vec<Node>),
    /// The rows of its table, once the script has defined it.
    Script,
}

#[derive(Clone)]
pub(super) struct Predicate {
    pub name: AtomId,
    pub arity: usize,
    pub definition: Definition,
    pub table: TableId,
    /// The library predicate of the same name, for one of the script's.
    pub shadows: Option<PredId>,
    pub defined: bool,
    pub dynamic: bool,
    /// A character may have other facts of it than the real ones.
    pub hidden: bool,
    /// The numbers of the `remember` declarations that name it.
    pub remembers: Vec<u32>,
    /// Whether its rows have changed since loading.
    pub changed: bool,
    /// Whether its rows have changed or may be imagined to, so that compiled clauses do not serve.
    pub is_kept_in_rows: bool,
    /// Whether its entry reads its rows, and so stays good when they change.
    pub reads_rows: bool,
    /// How often its clauses have been linked. Each time leaves code behind.
    pub links: u8,
    /// Whether some operations were compiled on the strength of its present definition.
    pub is_compiled_in: bool,
    pub host: Option<u32>,
    /// Its entry for when `host` is otherwise, which an inspection with another game uses.
    pub other_entry: Address,
    /// The hook's answers stay the same until [`Machine::outdate`].
    pub is_stable: bool,
    /// It has some if it holds the values of a quantity.
    pub quantities: super::quantities::Declarations,
    /// How often the solver has read such a value.
    pub reads: u64,
    pub pins: Vec<Pin>,
    /// A stamp, and the hash that its rows had then.
    pub checksum: (u64, u64),
}

impl Predicate {
    #[inline(always)]
    pub fn functor(&self) -> Cell {
        Cell::functor(self.name, self.arity)
    }
}

/// The library predicates that the machine itself calls.
#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    pub body: PredId,
    pub catching: PredId,
    pub answers: PredId,
    pub visible: PredId,
    pub remembered: PredId,
    pub hide: PredId,
}

#[derive(Clone, Default)]
pub(super) struct Predicates {
    all: Vec<Predicate>,
    entries: Vec<Address>,
    library: FxHashMap<Cell, PredId>,
    script: FxHashMap<Cell, PredId>,
    by_table: FxHashMap<TableId, PredId>,
    pub known: Known,
    /// Grows with every change but the coming and going of ground facts.
    pub rules_generation: u64,
    /// Grows when a definition changes that operations were compiled for.
    pub definitions: u64,
    /// The last serial given to a choice point.
    pub serial: u32,
}

impl Index<PredId> for Predicates {
    type Output = Predicate;

    #[inline(always)]
    fn index(&self, id: PredId) -> &Predicate {
        &self.all[id.index()]
    }
}

impl IndexMut<PredId> for Predicates {
    #[inline(always)]
    fn index_mut(&mut self, id: PredId) -> &mut Predicate {
        &mut self.all[id.index()]
    }
}

impl Predicates {
    #[inline(always)]
    pub fn entry(&self, id: PredId) -> Address {
        self.entries[id.index()]
    }

    pub fn set_entry(&mut self, id: PredId, entry: Address) {
        self.entries[id.index()] = entry;
    }

    /// Makes the next call work out the predicate's code again.
    pub fn unlink(&mut self, id: PredId) {
        self.set_entry(id, code::LINK);
        (self[id].reads_rows, self[id].other_entry) = (false, code::LINK);
        self.definitions += u64::from(std::mem::take(&mut self[id].is_compiled_in));
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = PredId> + use<> {
        (0..self.all.len() as u32).map(PredId)
    }

    pub fn of_table(&self, table: TableId) -> PredId {
        self.by_table[&table]
    }

    pub fn in_library(&self, functor: Cell) -> Option<PredId> {
        self.library.get(&functor).copied()
    }

    #[inline]
    pub fn find_in_script(&self, functor: Cell) -> Option<PredId> {
        self.script.get(&functor).copied()
    }

    /// The script's predicate of the same name, if there is one, or else `id`.
    pub fn in_script(&self, id: PredId) -> PredId {
        self.find_in_script(self[id].functor()).unwrap_or(id)
    }

    /// The predicate that a call of `id` runs as things stand, unless it is undefined.
    pub fn meaning(&self, id: PredId) -> Option<PredId> {
        if self[id].defined { Some(id) } else { self[id].shadows }
    }

    /// Whether it only passes control to a goal that it is given.
    pub fn is_transparent(&self, id: PredId) -> bool {
        let definition = self.meaning(id).map(|id| &self[id].definition);
        matches!(
            definition,
            Some(Definition::Instruction(Instruction::Meta(_) | Instruction::Catch))
        )
    }

    fn add(&mut self, functor: Cell, definition: Definition, table: TableId) -> PredId {
        let in_script = matches!(definition, Definition::Script);
        let id = PredId(self.all.len() as u32);
        self.all.push(Predicate {
            name: functor.name(),
            arity: functor.arity(),
            definition,
            table,
            shadows: self.in_library(functor).filter(|_| in_script),
            defined: !in_script,
            dynamic: false,
            hidden: false,
            remembers: Vec::new(),
            changed: false,
            is_kept_in_rows: false,
            reads_rows: false,
            links: 0,
            is_compiled_in: false,
            host: None,
            other_entry: code::LINK,
            is_stable: false,
            quantities: Vec::new(),
            reads: 0,
            pins: Vec::new(),
            checksum: (0, 0),
        });
        self.entries.push(code::LINK);
        self.by_table.extend(in_script.then_some((table, id)));
        if in_script { &mut self.script } else { &mut self.library }.insert(functor, id);
        id
    }
}

impl Machine {
    pub(super) fn pinned_functor(&mut self, name: &Atom, arity: usize) -> Cell {
        Cell::functor(self.facts.atoms.pinned(name), arity)
    }

    pub(super) fn define(&mut self, name: &Atom, arity: usize, definition: Definition) -> PredId {
        let functor = self.pinned_functor(name, arity);
        self.predicates.add(functor, definition, TableId::NONE)
    }

    /// Adds a predicate to the library that [`super::Context::hook`] answers.
    pub fn define_hook(&mut self, name: &str, arity: usize, hook: u32) {
        let id = self.define(&name.into(), arity, Definition::Hook(hook));
        let own = self.predicates.in_script(id);
        if own != id {
            self.predicates[own].shadows = Some(id);
        }
    }

    /// Makes `alias` call the library's predicate, even where the script has one of that name.
    pub fn alias_library(&mut self, name: &Atom, arity: usize, alias: &Atom) {
        let (functor, id) = (self.pinned_functor(name, arity), self.predicate(alias, arity));
        self.predicates[id].shadows = self.predicates.in_library(functor);
    }

    /// A number that grows when a rule, a fact with variables or a predicate comes or goes.
    pub fn rules_generation(&self) -> u64 {
        self.predicates.rules_generation
    }

    /// Sends calls of a script's predicate to a hook, or with `None`, back to its clauses.
    pub fn set_host_hook(&mut self, id: PredId, hook: Option<u32>) {
        if self.predicates[id].host != hook {
            self.predicates[id].host = hook;
            self.predicates[id].defined = true;
            self.predicates.rules_generation += 1;
            self.predicates.unlink(id);
            self.facts.changes.change_everything();
        }
    }

    /// Says that the hook's answers for this predicate stay the same until [`Machine::outdate`].
    pub fn declare_stable(&mut self, id: PredId) {
        self.predicates[id].is_stable = true;
        self.predicates.rules_generation += 1;
    }

    /// Whether a hook answers it, and may answer differently each time.
    pub fn is_volatile(&self, id: PredId) -> bool {
        self.predicates[id].host.is_some() && !self.predicates[id].is_stable
    }

    /// The script's predicate of this name, which need not be defined.
    pub fn predicate(&mut self, name: &Atom, arity: usize) -> PredId {
        let functor = self.pinned_functor(name, arity);
        self.predicates.find_in_script(functor).unwrap_or_else(|| self.add_predicate(functor))
    }

    fn add_predicate(&mut self, functor: Cell) -> PredId {
        self.facts.atoms.pin(functor.name());
        let table = self.facts.add_table(functor.arity());
        self.predicates.add(functor, Definition::Script, table)
    }

    /// As [`Machine::predicate`], for a running goal, which may not make predicates without end.
    #[inline]
    pub(super) fn resolve(&mut self, functor: Cell) -> Result<PredId, Fault> {
        // Loading may have named a wider predicate, but a look-up has no room for its arguments.
        if functor.arity() > MOST_ARGUMENTS {
            return Err(Fault::representation_error("max_procedure_arity"));
        }
        if let Some(id) = self.predicates.find_in_script(functor) {
            return Ok(id);
        }
        self.check_world_bytes(0)?;
        Ok(self.add_predicate(functor))
    }

    pub fn indicator(&self, id: PredId) -> (Atom, usize) {
        (self.text(self.predicates[id].name).clone(), self.predicates[id].arity)
    }

    /// Whether its name starts with `$`, which keeps it out of listings and messages.
    pub(super) fn is_helper(&self, id: PredId) -> bool {
        self.text(self.predicates[id].name).starts_with('$')
    }

    /// The predicates that the script defines, in the order in which they were first named.
    pub fn predicates(&self) -> Vec<PredId> {
        self.predicates.ids().filter(|id| self.is_the_scripts(*id)).collect()
    }

    /// Whether it is one of [`Machine::predicates`].
    #[cfg(feature = "tools")]
    pub fn defines(&mut self, name: &Atom, arity: usize) -> bool {
        let functor = self.pinned_functor(name, arity);
        self.predicates.find_in_script(functor).is_some_and(|id| self.is_the_scripts(id))
    }

    fn is_the_scripts(&self, id: PredId) -> bool {
        self.predicates[id].defined && matches!(self.predicates[id].definition, Definition::Script)
    }

    /// The library's predicates, without its helpers.
    pub fn library_indicators(&self) -> Vec<(Atom, usize)> {
        let in_library =
            |id: &PredId| !matches!(self.predicates[*id].definition, Definition::Script);
        let ids = self.predicates.ids().filter(in_library).filter(|id| !self.is_helper(*id));
        ids.map(|id| self.indicator(id)).collect()
    }

    pub fn kind(&self, id: PredId) -> Kind {
        let Some(meaning) = self.predicates.meaning(id) else { return Kind::Undefined };
        match &self.predicates[meaning].definition {
            Definition::Script if self.predicates[id].host.is_some() => Kind::Host,
            Definition::Script if self.table(id).rules > 0 => Kind::Rules,
            Definition::Script => Kind::Facts,
            _ => Kind::Library { protected: self.is_protected(id) },
        }
    }

    /// Whether the script defines the predicate of `goal`.
    pub fn is_defined(&mut self, goal: &Term) -> bool {
        goal.functor().is_some_and(|(name, arity)| {
            let predicate = self.predicate(name, arity);
            matches!(self.kind(predicate), Kind::Facts | Kind::Rules | Kind::Host)
        })
    }

    pub(super) fn is_protected(&self, id: PredId) -> bool {
        let (name, arity) = (self.text(self.predicates[id].name), self.predicates[id].arity);
        builtins::is_protected(name, arity)
            || (name.starts_with('$') && self.predicates[id].shadows.is_some())
    }

    #[inline(always)]
    pub(super) fn table(&self, id: PredId) -> &Table {
        self.facts.table(self.predicates[id].table)
    }

    /// Whether it was declared dynamic, or was given a rule at run time.
    pub fn is_dynamic(&self, id: PredId) -> bool {
        self.predicates[id].dynamic
    }

    /// Whether a running world can change the predicate's clauses. Fixed rules belong to the scripts.
    #[inline]
    pub fn is_changeable(&self, id: PredId) -> bool {
        self.is_dynamic(id) || self.table(id).rules == 0
    }

    /// Whether some fact of it has a variable.
    pub fn has_open_facts(&self, id: PredId) -> bool {
        self.table(id).open > self.table(id).rules
    }

    /// Whether a `hide` or a `remember` names it, so that its facts may differ from one character to the next.
    pub fn is_hidden(&self, id: PredId) -> bool {
        self.predicates[id].hidden
    }

    pub fn clause_count(&self, id: PredId) -> usize {
        self.table(id).live as usize
    }
}
