//! Making a predicate's code on its first call: compiling its clauses and choosing among them.

use rustc_hash::FxHashMap;

use super::code::{self, Address, Cases, Instruction, Register};
use super::compile::{Scope, split_clause};
use super::predicates::Definition;
use super::quantities::FIRST_HOOK;
use super::{Cell, Fault, Machine, PredId};
use crate::diagnostic::Span;
use crate::facts::Tag;
use crate::term::{CONS, Node, Term};

/// With more ground facts than this, a predicate's rows and indexes serve better than code.
const MOST_COMPILED_FACTS: u32 = 256;
/// So they do for one that keeps gaining clauses between calls.
const MOST_LINKS: u8 = 16;
const MOST_SWITCHED_ARGUMENTS: usize = 8;
/// A call goes through at most this many switches that narrow its clauses.
const MOST_SWITCHES: usize = 3;
/// Looking inside a list pays only when it chooses among more clauses than this.
const FEW: usize = 3;

/// Chooses the clauses that a call could match, by its arguments.
struct Selector {
    arity: u8,
    code: Vec<Address>,
    /// For each clause, the key of each argument and then of the first item inside it.
    keys: Vec<Vec<Option<Cell>>>,
    chains: FxHashMap<Vec<usize>, Address>,
    /// How many more clause entries the switches may take, which keeps the code linear in size.
    room: usize,
}

impl Machine {
    /// The entry of a predicate, which is made if it has none.
    #[cold]
    pub(super) fn link(&mut self, id: PredId) -> Result<Address, Fault> {
        if self.predicates.entry(id) != code::LINK {
            return Ok(self.predicates.entry(id));
        }
        self.check_world_bytes(0)?;
        let mut entry = match self.predicates[id].definition.clone() {
            Definition::Builtin(_) => self.code.emit(Instruction::CallBuiltin(id)),
            Definition::Instruction(instruction) => self.code.emit(instruction),
            Definition::Hook(hook) => self.code.emit(Instruction::Hook(id, hook)),
            Definition::Clauses(clauses) => {
                self.link_clauses(id, clauses.nodes(), Scope::Library)?
            }
            Definition::Hides(clauses) => self.link_clauses(id, &clauses, Scope::Script)?,
            Definition::Script => match (self.predicates.meaning(id), self.predicates[id].host) {
                _ if self.is_quantity(id) => self.code.emit(Instruction::Hook(id, FIRST_HOOK)),
                _ if Some(id) == self.believes() => {
                    self.code.emit(Instruction::Hook(id, super::beliefs::HOOK))
                }
                (_, Some(hook)) => self.code.emit(Instruction::Hook(id, hook)),
                (Some(own), _) if own == id => self.link_rows(id)?,
                (Some(library), _) => self.link(library)?,
                (None, _) => return self.unknown(id),
            },
        };
        if self.predicates[id].hidden && !self.is_quantity(id) && Some(id) != self.believes() {
            entry = self.prefixed(Instruction::Hidden(id), entry);
        }
        self.predicates.set_entry(id, entry);
        Ok(entry)
    }

    fn unknown(&mut self, id: PredId) -> Result<Address, Fault> {
        self.note_predicate(id);
        if self.flags.unknown_fails {
            return Ok(code::FAIL);
        }
        Err(self.blaming(Fault::existence_error("procedure", self.indicator_term(id)), id))
    }

    fn prefixed(&mut self, instruction: Instruction, entry: Address) -> Address {
        let start = self.code.emit(instruction);
        self.code.emit(Instruction::Jump(entry));
        start
    }

    fn link_clauses(
        &mut self,
        id: PredId,
        clauses: &[Node],
        scope: Scope,
    ) -> Result<Address, Fault> {
        let compiled =
            clauses.iter().map(|clause| Ok((self.compile(clause, scope)?, clause.clone())));
        let compiled = compiled.collect::<Result<Vec<_>, Fault>>()?;
        Ok(self.select_among(id, &compiled))
    }

    fn link_rows(&mut self, id: PredId) -> Result<Address, Fault> {
        let (table, predicate) = (self.table(id), &self.predicates[id]);
        let may_change = self.is_changeable(id);
        let is_unsettled = predicate.is_kept_in_rows || predicate.links >= MOST_LINKS;
        if is_unsettled || table.open == 0 || table.live - table.open > MOST_COMPILED_FACTS {
            self.predicates[id].reads_rows = true;
            return Ok(self.code.emit(Instruction::Rows(id)));
        }
        let mut compiled = Vec::new();
        for row in table.live_rows().collect::<Vec<u32>>() {
            compiled.push(match self.compiled_row(id, row)? {
                Some(found) => found,
                None => {
                    let fact = Node::at(self.row_terms(id, row)?.0, Span::NOWHERE);
                    (self.compile(&fact, Scope::Script)?, fact)
                }
            });
        }
        self.predicates[id].links += 1;
        let entry = self.select_among(id, &compiled);
        Ok(if may_change { self.prefixed(Instruction::Note(id), entry) } else { entry })
    }

    /// The code and the source of a row that was loaded as a rule, or as a fact with variables.
    pub(super) fn compiled_row(
        &mut self,
        id: PredId,
        row: u32,
    ) -> Result<Option<(Address, Node)>, Fault> {
        let Some(clause) = &self.table(id).row(row).clause else { return Ok(None) };
        let Some(source) = clause.source.clone() else { return Ok(None) };
        let code = clause.code.map_or_else(|| self.compile(&source, Scope::Script), Ok)?;
        let table = self.facts.table_mut(self.predicates[id].table);
        if let Some(clause) = &mut table.row_mut(row).clause {
            clause.code = Some(code);
        }
        Ok(Some((code, source)))
    }

    fn select_among(&mut self, id: PredId, clauses: &[(Address, Node)]) -> Address {
        let mut keys = Vec::new();
        for (_, clause) in clauses {
            let head = split_clause(clause).0.term;
            let args = head.args().iter().take(MOST_SWITCHED_ARGUMENTS);
            let keyed =
                args.flat_map(|arg| [Some(arg), arg.args().first().filter(|_| arg.is(CONS, 2))]);
            keys.push(keyed.map(|term| self.key_of(term?)).collect());
        }
        let mut selector = Selector {
            arity: self.predicates[id].arity as u8,
            code: clauses.iter().map(|clause| clause.0).collect(),
            keys,
            chains: FxHashMap::default(),
            room: 16 * clauses.len() + 256,
        };
        selector.select(self, (0..clauses.len()).collect(), 0, MOST_SWITCHES)
    }

    /// What `switch_key` in `run.rs` gives for terms that match this one.
    fn key_of(&mut self, term: &Term) -> Option<Cell> {
        Some(match term {
            Term::Var(_) => return None,
            Term::Compound(_) if term.is(CONS, 2) => Cell::pointer(Tag::List, 0),
            Term::Compound(compound) => self.pinned_functor(compound.name(), term.args().len()),
            _ => self.constant_for(term).unwrap_or(Cell::pointer(Tag::Boxed, 0)),
        })
    }
}

impl Selector {
    /// Code that tries these clauses, narrowed by their keys from `column` on.
    fn select(
        &mut self,
        m: &mut Machine,
        clauses: Vec<usize>,
        column: usize,
        depth: usize,
    ) -> Address {
        let columns = self.keys.first().map_or(0, Vec::len);
        let tells_apart = |column: &usize| {
            let key = |clause: &usize| self.keys[*clause][*column];
            (column.is_multiple_of(2) || clauses.len() > FEW)
                && clauses.iter().any(|clause| key(clause) != key(&clauses[0]))
        };
        let Some(column) = (column..columns).find(tells_apart).filter(|_| depth > 0) else {
            return self.chain(m, clauses);
        };
        let (mut open, mut groups) =
            (Vec::new(), std::collections::BTreeMap::<Cell, Vec<usize>>::new());
        for clause in &clauses {
            match self.keys[*clause][column] {
                Some(key) => groups.entry(key).or_default().push(*clause),
                None => open.push(*clause),
            }
        }
        let Some(room) = self.room.checked_sub(clauses.len() + groups.len() * open.len()) else {
            return self.select(m, clauses, column + 1, depth);
        };
        self.room = room;
        let mut cases = Vec::new();
        for (key, mut group) in groups {
            group.extend(&open);
            group.sort_unstable();
            cases.push((key, self.select(m, group, column + 1, depth - 1)));
        }
        let cases = Cases::new(cases, self.select(m, open, column + 1, depth - 1));
        let unbound = self.select(m, clauses, column + 1, depth);
        let (argument, table) = ((column / 2) as Register, m.code.cases.len() as u32);
        let list = cases.target(Cell::pointer(Tag::List, 0));
        m.code.cases.push(cases);
        m.code.emit(match column % 2 {
            0 => Instruction::Switch { argument, unbound, list, table },
            _ => Instruction::SwitchInside { argument, unbound, table },
        })
    }

    /// Code that tries each of these clauses in turn.
    fn chain(&mut self, m: &mut Machine, clauses: Vec<usize>) -> Address {
        match clauses[..] {
            [] => code::FAIL,
            [only] => self.code[only],
            _ => *self.chains.entry(clauses).or_insert_with_key(|clauses| {
                let start = m.code.end();
                for (position, clause) in clauses.iter().enumerate() {
                    m.code.emit(match self.code[*clause] {
                        code if position == 0 => Instruction::Try(self.arity, code),
                        code if position + 1 < clauses.len() => Instruction::Retry(code),
                        code => Instruction::Trust(code),
                    });
                }
                start
            }),
        }
    }
}
