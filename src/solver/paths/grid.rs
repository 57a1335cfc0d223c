//! The search of `library(grid)`. It runs by itself, and stops to ask a goal for each price that
//! the tables do not settle. It picks the path that `cheapest_path` would.

use rustc_hash::FxHashMap;

use super::Progress;
use super::frontier::Frontier;
use super::map::{Map, Price, Question, Square};
use crate::footprint::{Footprint, footprints};
use crate::solver::{Builtin, Cell, Fault, Machine, Number, View};

pub(super) const BUILTINS: &[(&str, usize, Builtin)] = &[
    ("$grid_open", 3, open),
    ("$grid_run", 3, |m| on_grid(m, run)),
    ("$grid_price", 1, |m| on_grid(m, price)),
];

/// North, east, south and west, in the order of `neighbour/2`.
const DIRECTIONS: [Square; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
/// No search that starts within this of the origin has the memory to leave the range of a square.
const FARTHEST: i64 = 1 << 30;

#[derive(Clone)]
pub(super) struct Search {
    map: Map,
    to: Square,
    nodes: Vec<Node>,
    numbers: FxHashMap<Square, u32>,
    frontier: Frontier,
    /// How many of the directions have been tried from the way taken last.
    tried: usize,
    /// What a goal has been asked, and for the sake of which node.
    asked: Option<(Question, u32)>,
}

/// A square's entry in `numbers`, with its share of the room that a hash table leaves free.
const BYTES_FOR_A_NUMBER: usize = 24;

#[derive(Clone, Copy)]
struct Node {
    square: Square,
    /// Present once it is known.
    price: Option<Price>,
    /// The cost of the cheapest way to it in the frontier.
    least: i64,
}

footprints!(Node = 32);

enum Stop {
    Arrived,
    NoWay,
    Asking(Question),
}

impl Search {
    pub fn bytes(&self) -> usize {
        self.frontier.bytes()
            + self.map.bytes()
            + self.nodes.capacity() * Node::BYTES
            + self.numbers.len() * BYTES_FOR_A_NUMBER
    }

    fn advance(&mut self, m: &mut Machine) -> Result<Stop, Fault> {
        loop {
            if let Some(way) = self.frontier.taken() {
                let Node { square: (x, y), least, .. } = self.nodes[way.node as usize];
                while let Some((across, down)) = DIRECTIONS.get(self.tried) {
                    let square = (x.wrapping_add(*across), y.wrapping_add(*down));
                    if let Err(question) = self.try_square(m, square, least) {
                        return Ok(Stop::Asking(question));
                    }
                    self.tried += 1;
                }
            }
            m.charge(2)?;
            m.check_search_memory(self.bytes())?;
            let Some(way) = self.frontier.take() else { return Ok(Stop::NoWay) };
            let node = self.nodes[way.node as usize];
            if node.square == self.to {
                return Ok(Stop::Arrived);
            }
            self.tried = if way.cost == Number::Int(node.least) { 0 } else { DIRECTIONS.len() };
        }
    }

    /// Goes on to `square` from a way that has cost `so_far`, unless its price must be asked first.
    /// The end has a price of its own, so that is always asked.
    fn try_square(&mut self, m: &mut Machine, square: Square, so_far: i64) -> Result<(), Question> {
        let number = *self.numbers.entry(square).or_insert_with(|| {
            self.nodes.push(Node { square, price: None, least: i64::MAX });
            self.nodes.len() as u32 - 1
        });
        let node = &mut self.nodes[number as usize];
        if node.price.is_none() {
            let price = match square == self.to {
                true => Err(Question::Square(square)),
                false => self.map.price(m, square),
            };
            node.price =
                Some(price.inspect_err(|question| self.asked = Some((*question, number)))?);
        }
        let cost = node.price.flatten().map_or(i64::MAX, |price| so_far.saturating_add(price));
        if cost < node.least {
            node.least = cost;
            let ((x, y), (to_x, to_y)) = (square, self.to);
            let rest = i64::from(x.abs_diff(to_x)) + i64::from(y.abs_diff(to_y));
            self.frontier.extend(number, Number::Int(cost), Number::Int(cost.saturating_add(rest)));
        }
        Ok(())
    }

    fn put(&self, m: &mut Machine, (x, y): Square) -> Cell {
        m.new_compound(self.map.cell, &[x.into(), y.into()])
    }
}

fn on_grid(
    m: &mut Machine,
    work: fn(&mut Machine, &mut Search) -> Result<Progress, Fault>,
) -> Result<bool, Fault> {
    m.with_search(|m, search| match search {
        super::Search::Grid(search) => work(m, search),
        super::Search::Graph(_) => Ok(Progress::Open(false)),
    })
}

/// `'$grid_open'(From, To, Tariff)`, where movers count unless `Tariff` is an atom. It fails if
/// this search cannot stand in for one over `neighbour/2`: an end is not a `cell/2` of whole
/// numbers, or a `hide` names that predicate.
fn open(m: &mut Machine) -> Result<bool, Fault> {
    let cell = m.pinned_functor(&"cell".into(), 2);
    let (Some(from), Some(to)) = (square(m, cell, m.arg(0)), square(m, cell, m.arg(1))) else {
        return Ok(false);
    };
    let neighbour = m.pinned_functor(&"neighbour".into(), 2);
    if m.predicates.find_in_script(neighbour).is_some_and(|id| m.is_hidden(id)) {
        return Ok(false);
    }
    let has_traffic = !matches!(m.view(m.arg(2)), View::Atom(_));
    let map = Map::new(m, cell.name(), has_traffic);
    m.open_search(super::Search::Grid(Search {
        map,
        to,
        nodes: vec![Node { square: from, price: Some(None), least: 0 }],
        numbers: FxHashMap::from_iter([(from, 0)]),
        frontier: Frontier::new(0),
        tried: 0,
        asked: None,
    }))
}

fn square(m: &Machine, cell: Cell, term: Cell) -> Option<Square> {
    m.callable(term).filter(|(functor, _)| *functor == cell)?;
    let coordinate = |index| match m.view(m.child(term, index)) {
        View::Int(value) if (-FARTHEST..FARTHEST).contains(&value) => Some(value as i32),
        _ => None,
    };
    coordinate(0).zip(coordinate(1))
}

/// `'$grid_run'(Asked, Path, Cost)` searches until it needs the price of `Asked`, which is a cell,
/// `occupied(Mover)` or `reserved(Mover)`. With a path it leaves `Asked` unbound and ends the
/// search. With no way it ends the search, and fails.
fn run(m: &mut Machine, search: &mut Search) -> Result<Progress, Fault> {
    match search.advance(m)? {
        Stop::NoWay => Ok(Progress::Over(false)),
        Stop::Asking(question) => {
            let asked = match question {
                Question::Square(square) => search.put(m, square),
                Question::Occupied(mover) => about(m, "occupied", mover),
                Question::Reserved(mover) => about(m, "reserved", mover),
            };
            m.unify(m.arg(0), asked).map(Progress::Open)
        }
        Stop::Arrived => {
            let mut path = Cell::NIL;
            for node in search.frontier.trail() {
                m.charge(1)?;
                let square = search.put(m, search.nodes[node as usize].square);
                path = m.new_list(&[square], path);
            }
            let cost = m.new_number(search.frontier.taken().map_or(Number::Int(0), |way| way.cost));
            Ok(Progress::Over(m.unify(m.arg(1), path)? && m.unify(m.arg(2), cost)?))
        }
    }
}

fn about(m: &mut Machine, name: &str, mover: Cell) -> Cell {
    let (functor, mover) = (m.pinned_functor(&name.into(), 1), m.key_cell(mover));
    m.new_compound(functor.name(), &[mover])
}

/// `'$grid_price'(Price)` answers what was asked. Anything but a whole number above 0 means closed.
fn price(m: &mut Machine, search: &mut Search) -> Result<Progress, Fault> {
    let price = match m.view(m.arg(0)) {
        View::Int(price @ 1..) => Some(price),
        _ => None,
    };
    match search.asked.take() {
        None => return Ok(Progress::Open(false)),
        Some((Question::Square(_), node)) => search.nodes[node as usize].price = Some(price),
        Some((question, _)) => search.map.learn(question, price),
    }
    Ok(Progress::Open(true))
}
