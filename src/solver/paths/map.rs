//! What it costs to enter a square of a grid, as far as the tables of facts can say.
//!
//! A look-up here sees the rows that a goal would, in an imagined world too, and records its read.
//! It runs no rule, `hide` or host predicate: where one bears on the answer, it has a [`Question`].

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::facts::{Row, Tag, stable_hash};
use crate::footprint::{Footprint, footprints};
use crate::solver::choices::IMAGINING;
use crate::solver::{AtomId, Cell, Machine, PredId};

/// The `X` and `Y` of a `cell(X, Y)`, which is called a square here to tell it from a [`Cell`].
pub(super) type Square = (i32, i32);

/// What it costs to enter a square, or `None` if nobody can.
pub(super) type Price = Option<i64>;

/// A price that only a goal can give. A mover is named by its key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    Square(Square),
    /// Of any square that is not exempt, and has this mover in it.
    Occupied(Cell),
    /// Of any empty square that this mover has reserved.
    Reserved(Cell),
}

footprints!((Question, Price) = 32);

#[derive(Clone)]
pub(super) struct Map {
    /// The name `cell`.
    pub cell: AtomId,
    tile: PredId,
    solid: PredId,
    /// Present if movers make squares dearer.
    traffic: Option<Traffic>,
    /// What goals have said about movers.
    answers: FxHashMap<Question, Price>,
}

#[derive(Clone, Copy)]
struct Traffic {
    position: PredId,
    reserved: PredId,
    exempt: PredId,
}

/// An argument as rows hold it, with the hash by which reads of it are recorded.
#[derive(Clone, Copy)]
struct Key {
    cell: Cell,
    hash: u64,
}

impl Map {
    pub fn new(m: &mut Machine, cell: AtomId, has_traffic: bool) -> Map {
        let mut named = |name: &str, arity| m.predicate(&name.into(), arity);
        let traffic = has_traffic.then(|| Traffic {
            position: named("position", 2),
            reserved: named("reserved", 2),
            exempt: named("exempt", 1),
        });
        let (tile, solid) = (named("tile", 2), named("solid", 1));
        Map { cell, tile, solid, traffic, answers: FxHashMap::default() }
    }

    pub fn bytes(&self) -> usize {
        2 * self.answers.len() * <(Question, Price)>::BYTES
    }

    pub fn learn(&mut self, question: Question, price: Price) {
        self.answers.insert(question, price);
    }

    pub fn price(&self, m: &mut Machine, square: Square) -> Result<Price, Question> {
        let (x, y) = square;
        let flat = [Cell::pointer(Tag::Struct, 1), Cell::functor(self.cell, 2), x.into(), y.into()];
        let hash = stable_hash(&flat, &m.facts.atoms);
        let key = Key { cell: m.facts.values.find(&flat, hash).unwrap_or(Cell::NOTHING), hash };
        let unsure = Question::Square(square);
        let character = match look_up(m, self.tile, 0, key).ok_or(unsure)?[..] {
            [] => return Ok(None),
            [cell] => Key { cell, hash: m.facts.values.hash(cell, &m.facts.atoms) },
            _ => return Err(unsure),
        };
        if !look_up(m, self.solid, 0, character).ok_or(unsure)?.is_empty() {
            return Ok(None);
        }
        let Some(Traffic { position, reserved, exempt }) = self.traffic else { return Ok(Some(1)) };
        let answer = |question| self.answers.get(&question).copied().ok_or(question);
        if let Some(&mover) = look_up(m, position, 1, key).ok_or(unsure)?.first()
            && look_up(m, exempt, 0, key).ok_or(unsure)?.is_empty()
        {
            return answer(Question::Occupied(mover));
        }
        let movers = look_up(m, reserved, 0, key).ok_or(unsure)?;
        let mut prices = movers.into_iter().map(|mover| answer(Question::Reserved(mover)));
        prices.find(|price| *price != Ok(Some(1))).unwrap_or(Ok(Some(1)))
    }
}

/// For each fact with `key` in `column`, in order, its other argument, or its only one. `None` if
/// the answer needs more than ground facts that the viewer is sure to have.
#[inline]
fn look_up(m: &mut Machine, id: PredId, column: usize, key: Key) -> Option<SmallVec<[Cell; 8]>> {
    if m.predicates[id].host.is_some() || !m.predicates[id].defined || m.is_remembered(id) {
        return None;
    }
    let known = 1 << column;
    m.facts.changes.note(m.predicates[id].table, known, |_| key.hash);
    let is_filtered = m.predicates[id].hidden && m.is_filtered(id, m.at.lens);
    m.key[column] = key.cell;
    let mut cursor = m.open_cursor(id, known);
    let mut sight = m.sight();
    sight.imagining = m.at.lens & IMAGINING != 0;
    let (table, key, is_seen) = (m.table(id), (&m.key[..], known), |row: &Row| row.is_seen(sight));
    let (mut found, mut passed) = (SmallVec::new(), 0);
    let is_sure = loop {
        match table.seek(&mut cursor, key, is_seen, &mut passed) {
            None => break true,
            Some(row) if is_filtered || table.row(row).clause.is_some() => break false,
            Some(row) => {
                found.push(table.cells(row)[table.arity - 1 - column]);
                table.pass(&mut cursor, row);
            }
        }
    };
    m.work.fuel -= 1 + found.len() as i64 / 4 + crate::facts::work_to_skip(passed) as i64;
    is_sure.then_some(found)
}
